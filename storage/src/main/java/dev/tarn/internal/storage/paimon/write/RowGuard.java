package dev.tarn.internal.storage.paimon.write;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.paimon.mergeengine.SumBounds;
import dev.tarn.internal.storage.paimon.option.OptionChange;
import dev.tarn.internal.storage.paimon.option.OptionRule;
import dev.tarn.internal.storage.paimon.option.OptionRule.Alter;
import dev.tarn.internal.storage.paimon.option.OptionRule.Trait;
import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.storage.paimon.schema.MemberChanges;
import dev.tarn.internal.storage.paimon.schema.MergeOptions;
import dev.tarn.internal.storage.paimon.schema.OrcInstants;
import dev.tarn.internal.storage.paimon.snapshot.Commits;
import dev.tarn.internal.storage.paimon.table.Generation;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.transaction.Bucket;
import dev.tarn.internal.storage.paimon.transaction.ConflictRule;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataTypeFamily;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Keeps stored records from being read under a schema that would make other rows of them.
 *
 * <p>Paimon applies today's options to every file. A key whose records are an insert and a delete has no row, until
 * {@code ignore-delete} is set. So such a change waits until compaction has left each key one record, in the latest
 * snapshot and in every tag. Earlier snapshots need not be compacted: time travel reads them under their own schema, and
 * a rollback to one is checked here too. Its methods block.
 */
final class RowGuard {
    private final TableDefinition table;
    private final TableSchema after;
    private final List<Hazard> hazards = new ArrayList<>();

    /** The hazards of sums that become wider but stay exact, and so change only where they overflow. By their present names. */
    private final Map<Hazard, String> exactSums = new HashMap<>();

    /**
     * A difference between the two schemas that some records do not survive.
     *
     * @param columns the ids of the columns that it concerns, or none if it concerns whole rows
     */
    private record Hazard(String what, Alter allowed, Set<Integer> columns, boolean decidesRows) {}

    /** @param table under the schema that its records are read with so far */
    RowGuard(TableDefinition table, TableSchema after) {
        this.table = table;
        this.after = after;
        for (OptionChange change : OptionChange.between(table.stored(), after)) {
            if (change.alter() != Alter.ANY && matters(change)) {
                hazards.add(new Hazard(
                        "the option '%s'".formatted(change.key()),
                        change.alter(),
                        change.columns(),
                        change.rule().decidesRows()));
            }
        }
        addColumnHazards();
    }

    private boolean matters(OptionChange change) {
        TableSchema before = table.stored();
        CoreOptions options = new CoreOptions(before.options());
        OptionRule rule = change.rule();
        boolean keyed = !before.primaryKeys().isEmpty();
        boolean combining = keyed
                && (options.mergeEngine() != CoreOptions.MergeEngine.DEDUPLICATE
                        || !options.sequenceField().isEmpty());
        // A log table's files need no vectors to be right, so it may begin to have them.
        boolean beginsVectors = !keyed
                && change.key().equals(CoreOptions.DELETION_VECTORS_ENABLED.key())
                && !options.deletionVectorsEnabled();
        boolean goesWithItsColumn = !change.columns().isEmpty()
                && change.columns().stream().noneMatch(after.logicalRowType()::containsField);
        return !beginsVectors
                && !goesWithItsColumn
                && (keyed || !rule.has(Trait.KEYED))
                && (combining || !rule.has(Trait.COMBINING))
                && (!before.partitionKeys().isEmpty() || !rule.has(Trait.PARTITIONED))
                && (!rule.has(Trait.ORC) || hasUsedOrc(table));
    }

    /** A wider sum or product rounds and overflows elsewhere, and a new column's function may be unable to retract. */
    private void addColumnHazards() {
        List<@Nullable String> functions = MergeOptions.aggregateFunctions(after);
        for (int position = 0; position < functions.size(); position++) {
            DataField column = after.fields().get(position);
            String function = functions.get(position);
            if (function == null || function.startsWith("last_")) {
                continue;
            }
            RowType before = table.stored().logicalRowType();
            Hazard hazard =
                    new Hazard("the column '%s'".formatted(column.name()), Alter.MERGED, Set.of(column.id()), true);
            if (!before.containsField(column.id())) {
                hazards.add(hazard);
            } else if (List.of("sum", "product").contains(function)
                    && !before.getField(column.id()).type().equalsIgnoreNullable(column.type())) {
                hazards.add(hazard);
                if (column.type().is(DataTypeFamily.EXACT_NUMERIC)) {
                    exactSums.put(hazard, before.getField(column.id()).name());
                }
            }
        }
    }

    static boolean hasUsedOrc(TableDefinition table) {
        return table.paimon().schemaManager().listAll().stream()
                .anyMatch(schema ->
                        Generation.of(schema).equals(table.generation()) && OrcInstants.usesOrc(schema.options()));
    }

    /** Refuses an ALTER that would change the rows of the latest snapshot or of a tag. */
    void check(@Nullable Snapshot latest) {
        if (latest == null) {
            return;
        }
        if (mayNotFitOrc(latest)) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "Cannot have table %s compacted into ORC files: it may hold a time within the last second of 1969, which ORC would change. CREATE TABLE … AS SELECT checks each value."
                            .formatted(table.name()));
        }
        misreadMembers(latest).ifPresent(misreading -> {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "Cannot alter table %s: %s".formatted(table.name(), misreading.explanation()));
        });
        if (wouldMissDefault(latest)) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    "Cannot add column '%s' with a DEFAULT to table %s: it has rows, and Paimon would read NULL in them. Add the column without one, run ALTER COLUMN … SET DEFAULT, and fill the old rows with %s."
                            .formatted(
                                    addedWithDefault().orElseThrow().name(),
                                    table.name(),
                                    new CoreOptions(after.options()).mergeEngine() == CoreOptions.MergeEngine.FIRST_ROW
                                            ? "an INSERT OVERWRITE of the other columns"
                                            : "UPDATE … SET … = DEFAULT"));
        }
        for (Hazard hazard : hazards) {
            boolean needsNoRows = hazard.allowed() == Alter.EMPTY;
            if (strikes(hazard, latest)) {
                throw needsNoRows
                        ? refusal(hazard, "it has rows", "Copy them to a new table with CREATE TABLE … AS SELECT")
                        : refusal(
                                hazard,
                                "it has rows that are not merged yet, and they would be merged by other rules",
                                "First run CALL sys.compact('%s'), while nothing else writes".formatted(table.name()));
            }
            table.paimon().tagManager().tags().forEach((tagged, names) -> {
                if (strikes(hazard, tagged)) {
                    throw refusal(
                            hazard,
                            "its tag '%s' has rows that would change".formatted(names.get(0)),
                            "First remove that with sys.delete_tag");
                }
            });
            // Expiry finds the files of earlier snapshots by today's options.
            if (needsNoRows && hazard.columns().isEmpty() && hadRowsBefore(latest)) {
                throw refusal(
                        hazard,
                        "its earlier snapshots have rows",
                        "First run CALL sys.expire_snapshots('%s', retain_max => 1)".formatted(table.name()));
            }
        }
    }

    /** Returns the commits that, coming after the check, would have made it fail. */
    ConflictRule conflictRule() {
        return (hazards.isEmpty() && !beginsOrc() && addedWithDefault().isEmpty() && !changesMembers())
                ? ConflictRule.NONE
                : commit -> mayNotFitOrc(commit.snapshot())
                        || wouldMissDefault(commit.snapshot())
                        || misreadMembers(commit.snapshot()).isPresent()
                        || hazards.stream().anyMatch(hazard -> strikes(hazard, commit.snapshot()));
    }

    /** Refuses a rollback to a snapshot whose rows today's schema would change. */
    static void checkRollback(PaimonTable current, Snapshot target) {
        TableDefinition today = current.definition();
        if (target.id() < today.generation().firstSnapshot()) {
            throw new TarnException(
                    ErrorKind.NOT_FOUND,
                    "Snapshot %d is of a table that %s has replaced.".formatted(target.id(), today.name()));
        }
        if (target.schemaId() == today.stored().id()) {
            return;
        }
        RowGuard guard =
                new RowGuard(today.under(today.paimon().schemaManager().schema(target.schemaId())), today.stored());
        guard.hazards.stream()
                .filter(hazard -> hazard.decidesRows() && guard.strikes(hazard, target))
                .map(Hazard::what)
                .findFirst()
                .or(() -> guard.misreadMembers(target).map(misreading -> "'" + misreading.path() + "'"))
                .ifPresent(what -> {
                    throw new TarnException(
                            ErrorKind.INVALID_STATEMENT,
                            "Cannot roll table %s back to snapshot %d: %s has been altered since, which would change its rows. Copy them back instead, with INSERT OVERWRITE and VERSION AS OF."
                                    .formatted(today.name(), target.id(), what));
                });
    }

    private boolean strikes(Hazard hazard, Snapshot snapshot) {
        if (snapshot.totalRecordCount() == 0) {
            return false;
        }
        if (hazard.allowed() == Alter.EMPTY && hazard.columns().isEmpty()) {
            return true;
        }
        PaimonTable version = new PaimonTable(table, snapshot);
        String sum = exactSums.get(hazard);
        if (sum != null && cannotOverflow(version, sum)) {
            return false;
        }
        return hasHiddenRecords(version)
                || ((hazard.allowed() == Alter.EMPTY || version.needsMerge())
                        && (hazard.columns().isEmpty() || version.hasRetractions() || hasValues(version, hazard)));
    }

    private boolean cannotOverflow(PaimonTable version, String sum) {
        SumBounds bounds = new SumBounds(table.paimon());
        return version.listFiles().plan().files().stream()
                .collect(
                        Collectors.groupingBy(Bucket::of, Collectors.mapping(ManifestEntry::file, Collectors.toList())))
                .values()
                .stream()
                .allMatch(files -> bounds.fit(sum, files));
    }

    /** Looks for records that readers pass over under either schema: those without a bucket, or in level 0. */
    private boolean hasHiddenRecords(PaimonTable version) {
        boolean hidesLevelZero = new CoreOptions(table.stored().options()).batchScanSkipLevel0()
                || new CoreOptions(after.options()).batchScanSkipLevel0();
        List<ManifestEntry> fresh =
                version.listFiles().withLevel(0).dropStats().plan().files();
        return fresh.stream().anyMatch(file -> hidesLevelZero || file.bucket() < 0);
    }

    private boolean hasValues(PaimonTable version, Hazard hazard) {
        List<DataField> columns = table.stored().fields();
        return IntStream.range(0, columns.size())
                .filter(column -> hazard.columns().contains(columns.get(column).id()))
                .anyMatch(column -> version.statsOf(column).anyMatch(ColumnStats::mayHaveValues));
    }

    private boolean changesMembers() {
        return !PaimonTypes.memberIds(after.fields())
                .equals(PaimonTypes.memberIds(table.stored().fields()));
    }

    /** Other merge rules may also meet files that have the members of long ago. */
    private Optional<MemberChanges.Misreading> misreadMembers(Snapshot snapshot) {
        if (!changesMembers()
                && (hazards.isEmpty() || PaimonTypes.memberIds(after.fields()).isEmpty())) {
            return Optional.empty();
        }
        return new PaimonTable(table, snapshot)
                .listFiles().dropStats().plan().files().stream()
                        .map(entry -> entry.file().schemaId())
                        .distinct()
                        .flatMap(id ->
                                MemberChanges.misreading(
                                        table.paimon().schemaManager().schema(id), after)
                                        .stream())
                        .findFirst();
    }

    private Optional<DataField> addedWithDefault() {
        RowType before = table.stored().logicalRowType();
        return after.fields().stream()
                .filter(column -> column.defaultValue() != null && !before.containsField(column.id()))
                .findFirst();
    }

    private boolean wouldMissDefault(Snapshot snapshot) {
        return snapshot.totalRecordCount() > 0 && addedWithDefault().isPresent();
    }

    private boolean beginsOrc() {
        return OrcInstants.usesOrc(after.options())
                && !OrcInstants.usesOrc(table.stored().options());
    }

    private boolean mayNotFitOrc(Snapshot snapshot) {
        List<DataField> columns = table.stored().fields();
        PaimonTable version = new PaimonTable(table, snapshot);
        return beginsOrc()
                && IntStream.range(0, columns.size())
                        .anyMatch(column -> OrcInstants.mayChange(columns.get(column), version.statsOf(column)));
    }

    private boolean hadRowsBefore(Snapshot latest) {
        Optional<Snapshot> snapshot = Optional.of(latest);
        while (snapshot.isPresent() && snapshot.get().totalRecordCount() == 0) {
            snapshot = Commits.find(table, snapshot.get().id() - 1);
        }
        return snapshot.isPresent();
    }

    private TarnException refusal(Hazard hazard, String reason, String remedy) {
        return new TarnException(
                ErrorKind.INVALID_STATEMENT,
                "Cannot alter %s of table %s: %s. %s.".formatted(hazard.what(), table.name(), reason, remedy));
    }
}
