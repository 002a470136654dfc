package dev.tarn.internal.storage.paimon.write;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.inverted.IndexDefinition;
import dev.tarn.internal.storage.paimon.option.EffectiveOptions;
import dev.tarn.internal.storage.paimon.option.Hadoop;
import dev.tarn.internal.storage.paimon.option.Option;
import dev.tarn.internal.storage.paimon.option.OptionChange;
import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.storage.paimon.rows.StoredDefaults;
import dev.tarn.internal.storage.paimon.schema.Clustering;
import dev.tarn.internal.storage.paimon.schema.MemberChanges;
import dev.tarn.internal.storage.paimon.schema.MergeOptions;
import dev.tarn.internal.storage.paimon.schema.OrcInstants;
import dev.tarn.internal.storage.paimon.schema.TableOptions;
import dev.tarn.internal.storage.paimon.table.OwnOptions;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.Coercion;
import dev.tarn.internal.vector.table.ColumnDefault;
import dev.tarn.internal.vector.table.InvertedIndex;
import dev.tarn.internal.vector.table.TableColumn;
import dev.tarn.internal.vector.table.change.Alteration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.schema.SchemaManager;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.utils.LazyField;
import org.jspecify.annotations.Nullable;

/** Works out a table's next schema, and publishes it only if all of the table's rows stay readable and unchanged. */
final class SchemaEdit {
    private static final String NESTED_KEY = "fields.%s.nested-key";

    private final PaimonTable table;
    private final TableSchema before;
    private final List<String> columns;
    private final List<SchemaChange> changes = new ArrayList<>();
    private final List<Alteration.OfMember> memberChanges = new ArrayList<>();
    private final Map<String, String> newOptions = new HashMap<>();
    private final List<InvertedIndex> newIndexes = new ArrayList<>();
    private final Set<String> renamed = new HashSet<>();
    private final Set<String> resetOptions = new HashSet<>();

    SchemaEdit(PaimonTable table) {
        this.table = table;
        this.before = table.definition().stored();
        this.columns = new ArrayList<>(before.fieldNames());
    }

    void commit(List<Alteration> alterations) {
        alterations.forEach(this::translate);
        Hadoop.requireToOpen(table.name(), before.copy(newOptions));
        addCompanions();
        TableSchema after = IndexDefinition.addedTo(IndexDefinition.withoutOrphans(next()), newIndexes);
        if (!newIndexes.isEmpty()
                || (!IndexDefinition.allOf(after).isEmpty()
                        && TableOptions.againstIndexes(before).isEmpty())) {
            TableOptions.checkIndexable(table.name(), after);
        }
        TableOptions.check(newOptions, after);
        new EffectiveOptions(after.options()).checkReadable(table.name());
        checkOptionsFollowColumns(after);
        if (MergeOptions.orderDependentColumns(before).isEmpty()) {
            TableOptions.checkOrderOfMerging(after);
        }
        RowGuard guard = new RowGuard(table.definition(), after);
        guard.check(table.snapshot());
        TableDefinition altered = table.definition().under(after);
        if (TableOptions.isWritable(before)) {
            TableOptions.checkWritable(table.name(), after);
            TrialRun.check(altered);
        }
        publish(after, guard);
    }

    private void publish(TableSchema after, RowGuard guard) {
        try (Transaction transaction = new Transaction(table)) {
            transaction.commitSchema(after, guard.conflictRule());
        } catch (Exception e) {
            throw FileFailures.writing(table.name(), e);
        }
    }

    /** Adds the options without which those given would not do what they seem to. */
    private void addCompanions() {
        Map<String, String> options = next().options();
        Map<String, String> companions = new HashMap<>();
        if (newOptions.containsKey(CoreOptions.CLUSTERING_COLUMNS.key())) {
            companions.putAll(Clustering.companions(options, before.primaryKeys()));
        }
        if (OrcInstants.usesOrc(options) && !RowGuard.hasUsedOrc(table.definition())) {
            companions.putAll(OrcInstants.companions(options));
        }
        // Unless it is set, the number of levels follows the compaction trigger, and the top one must stay where it is.
        int levels = new CoreOptions(before.options()).numLevels();
        String key = CoreOptions.NUM_LEVELS.key();
        if (!before.primaryKeys().isEmpty()
                && table.snapshot() != null
                && !before.options().containsKey(key)
                && !options.containsKey(key)
                && new CoreOptions(options).numLevels() != levels) {
            companions.put(key, Integer.toString(levels));
        }
        companions.forEach((name, value) -> changes.add(SchemaChange.setOption(name, value)));
    }

    private void translate(Alteration alteration) {
        if (alteration instanceof Alteration.AddColumn add) {
            TableColumn column = add.column();
            SchemaChange.Move place = add.position() == 0
                    ? SchemaChange.Move.first(column.name())
                    : SchemaChange.Move.after(column.name(), columns.get(add.position() - 1));
            DataType type = PaimonTypes.toPaimon(column);
            changes.add(SchemaChange.addColumn(column.name(), type, column.comment(), place));
            columns.add(add.position(), column.name());
            if (column.defaultValue() != null) {
                setDefault(column.name(), type, column.defaultValue());
            }
        } else if (alteration instanceof Alteration.SetDefault set) {
            setDefault(
                    set.column(), next().logicalRowType().getField(set.column()).type(), set.value());
        } else if (alteration instanceof Alteration.OfMember member) {
            MemberChanges.obstacle(next(), member).ifPresent(reason -> {
                throw refusal(reason);
            });
            memberChanges.add(member);
        } else if (alteration instanceof Alteration.DropColumn drop) {
            drop(drop.name());
        } else if (alteration instanceof Alteration.RenameColumn rename) {
            rename(rename.name(), rename.newName());
        } else if (alteration instanceof Alteration.ModifyColumn modify) {
            modify(modify.column());
        } else if (alteration instanceof Alteration.AddIndex add) {
            newIndexes.add(add.index());
        } else if (alteration instanceof Alteration.DropIndex drop) {
            newIndexes.removeIf(index -> index.name().equals(drop.name()));
            changes.add(SchemaChange.removeOption(IndexDefinition.optionOf(drop.name())));
        } else if (alteration instanceof Alteration.SetOption set) {
            TableOptions.checkValues(Map.of(set.key(), set.value()));
            newOptions.put(set.key(), set.value());
            changes.add(SchemaChange.setOption(set.key(), set.value()));
        } else {
            reset(((Alteration.ResetOption) alteration).key());
        }
    }

    private void setDefault(String column, DataType type, @Nullable ColumnDefault value) {
        changes.add(SchemaChange.updateColumnDefaultValue(
                new String[] {column}, StoredDefaults.write(column, type, value)));
    }

    /** Options that concern only this column go with it, lest a later column of the same name inherit them. */
    private void drop(String column) {
        changes.add(SchemaChange.dropColumn(column));
        columns.remove(column);
        before.options().forEach((key, value) -> {
            Option option = Option.of(key, value);
            if (option.isAbout(column)) {
                changes.add(SchemaChange.removeOption(key));
            } else if (option.columns().contains(column)) {
                throw refusal("column '%s' is named by the option '%s'".formatted(column, key));
            }
        });
    }

    /** Paimon renames the column in the options that decide how rows merge, but not in all others. */
    private void rename(String column, String newName) {
        if (before.primaryKeys().contains(column)) {
            throw refusal("column '%s' is part of its primary key, and cannot be renamed".formatted(column));
        }
        renamed.add(column);
        changes.add(SchemaChange.renameColumn(column, newName));
        columns.set(columns.indexOf(column), newName);
    }

    private void modify(TableColumn column) {
        DataType from = before.logicalRowType().getField(column.name()).type();
        DataType to = PaimonTypes.toPaimon(column);
        if (from.isNullable() && !to.isNullable()) {
            throw refusal("column '%s' cannot become NOT NULL".formatted(column.name()));
        }
        if (!from.copy(true).asSQLString().equals(to.copy(true).asSQLString())) {
            if (!PaimonTypes.isScalar(from)) {
                throw refusal("column '%s' is %s, and its type cannot be changed"
                        .formatted(column.name(), from.is(DataTypeRoot.VARIANT) ? "a VARIANT" : "nested"));
            }
            if (!widens(from, to)) {
                throw refusal("column '%s' can only be widened, and %s does not hold every value of %s as it is"
                        .formatted(
                                column.name(),
                                to.copy(true).asSQLString(),
                                from.copy(true).asSQLString()));
            }
            if (before.numBuckets() > 0
                    && before.bucketKeys().contains(column.name())
                    && !before.primaryKeys().contains(column.name())) {
                throw refusal("column '%s' is part of its bucket key, and another type would hash to other buckets"
                        .formatted(column.name()));
            }
            changes.add(SchemaChange.updateColumnType(column.name(), to, true));
        }
        if (to.isNullable() && !from.isNullable()) {
            changes.add(SchemaChange.updateColumnNullability(column.name(), true));
        }
        if (column.comment() != null) {
            changes.add(SchemaChange.updateColumnComment(column.name(), column.comment()));
        }
    }

    private static boolean widens(DataType from, DataType to) {
        if (!PaimonTypes.isScalar(to) || to.isAnyOf(DataTypeRoot.CHAR, DataTypeRoot.BINARY)) {
            return false;
        }
        if (from.is(DataTypeRoot.TIME_WITHOUT_TIME_ZONE) && to.is(DataTypeRoot.TIME_WITHOUT_TIME_ZONE)) {
            return PaimonTypes.precision(from) < PaimonTypes.precision(to);
        }
        Type old = PaimonTypes.toTarn(from, "");
        Type wider = PaimonTypes.toTarn(to, "");
        return Coercion.isLossless(old, wider) && PaimonTypes.maxLength(from) <= PaimonTypes.maxLength(to);
    }

    private void reset(String key) {
        OwnOptions.checkNotOne(key);
        if (!before.options().containsKey(key)) {
            TableOptions.checkSpelling(key);
        }
        resetOptions.add(key);
        changes.add(SchemaChange.removeOption(key));
        // Paimon's compaction would go on clustering, by no column.
        if (key.equals(CoreOptions.CLUSTERING_COLUMNS.key())) {
            changes.add(SchemaChange.removeOption(CoreOptions.CLUSTERING_INCREMENTAL.key()));
        }
    }

    private TableSchema next() {
        LazyField<Identifier> name = new LazyField<>(() ->
                SchemaManager.identifierFromPath(table.definition().location().toString(), true));
        try {
            // These come first, since they name columns as the table did before the statement.
            TableSchema next = before;
            for (Alteration.OfMember member : memberChanges) {
                next = MemberChanges.apply(next, member, name);
            }
            next = SchemaManager.generateTableSchema(
                    next, changes, new LazyField<>(() -> table.snapshot() != null), name);
            return TableSchema.fromJson(withNestedKeysRestored(next).toString());
        } catch (Catalog.ColumnAlreadyExistException | Catalog.ColumnNotExistException | RuntimeException e) {
            throw refusal(FileFailures.reason(e).replaceFirst("\\.$", ""));
        }
    }

    /** A nested key names members of a column's rows, yet Paimon renames it with a column of the same name. */
    private TableSchema withNestedKeysRestored(TableSchema next) {
        Map<String, String> options = new HashMap<>(next.options());
        for (DataField column : next.fields()) {
            String key = NESTED_KEY.formatted(column.name());
            if (before.logicalRowType().containsField(column.id()) && !newOptions.containsKey(key)) {
                String oldName = before.logicalRowType().getField(column.id()).name();
                options.computeIfPresent(
                        key, (same, value) -> before.options().getOrDefault(NESTED_KEY.formatted(oldName), value));
            }
        }
        return next.copy(options);
    }

    /** An option that the statement leaves alone must still mean the columns that it did, whatever they are called. */
    private void checkOptionsFollowColumns(TableSchema after) {
        for (OptionChange change : OptionChange.between(before, after)) {
            String value = before.options().get(change.key());
            if (value == null || newOptions.containsKey(change.key()) || resetOptions.contains(change.key())) {
                continue;
            }
            for (String column : Option.of(change.key(), value).columns()) {
                if (renamed.contains(column)) {
                    throw refusal("its option '%s' names the column '%s', which it would no longer have. Reset it first"
                            .formatted(change.key(), column));
                }
            }
        }
    }

    private TarnException refusal(String reason) {
        return new TarnException(
                ErrorKind.INVALID_STATEMENT, "Cannot alter table %s: %s.".formatted(table.name(), reason));
    }
}
