package dev.tarn.internal.storage.paimon.mergeengine;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.paimon.schema.MergeOptions;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.vector.table.change.RowAction;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.CoreOptions.MergeEngine;
import org.apache.paimon.KeyValue;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.mergetree.compact.MergeFunction;
import org.apache.paimon.mergetree.compact.aggregate.FieldSumAgg;
import org.apache.paimon.options.Options;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.PrimaryKeyTableUtils;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.RowKind;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.UserDefinedSeqComparator;
import org.jspecify.annotations.Nullable;

/**
 * Finds the records that make a merge engine turn a row into what a statement asks for.
 *
 * <p>Only {@code deduplicate} takes a row as it comes. To set a summed column from 10 to 3, the record must hold -7,
 * and a column that keeps its maximum cannot be lowered at all. So each record is tried on the table's own merge
 * function, and a change that would not come out exactly is refused.
 */
public final class ChangeRecords {
    private final String table;
    private final RowType type;
    private final CoreOptions options;
    private final MergeEngine engine;
    private final MergeFunction<KeyValue> merge;
    private final @Nullable UserDefinedSeqComparator sequence;
    private final Set<String> ordering;

    private final List<@Nullable String> functions;
    private final int rowKindColumn;

    /** Refuses at once an action that the table cannot take for any row. */
    public ChangeRecords(TableDefinition definition, Set<RowAction> actions) {
        TableSchema schema = definition.stored();
        this.table = definition.name();
        this.type = schema.logicalRowType();
        this.options = new CoreOptions(schema.options());
        this.engine = options.mergeEngine();
        this.merge = PrimaryKeyTableUtils.createMergeFunctionFactory(schema).create();
        this.sequence = UserDefinedSeqComparator.create(type, options);
        this.ordering = MergeOptions.orderingColumns(schema);

        this.functions = MergeOptions.aggregateFunctions(schema);
        this.rowKindColumn = options.rowkindField().map(type::getFieldIndex).orElse(-1);
        if (engine == MergeEngine.FIRST_ROW && !actions.equals(Set.of(RowAction.INSERT))) {
            throw refusal("its merge engine is first-row, which never changes or deletes a row");
        }
        if (actions.contains(RowAction.DELETE)) {
            checkDeletable();
        }
    }

    private void checkDeletable() {
        if (options.ignoreDelete()) {
            throw refusal("it has 'ignore-delete' = 'true', so its rows cannot be deleted");
        }
        Options set = options.toConfiguration();
        if (engine == MergeEngine.AGGREGATE && !options.aggregationRemoveRecordOnDelete()) {
            throw refusal(
                    "its merge engine deletes rows only if it was created with 'aggregation.remove-record-on-delete' = 'true'");
        }
        if (engine == MergeEngine.PARTIAL_UPDATE
                && !set.get(CoreOptions.PARTIAL_UPDATE_REMOVE_RECORD_ON_DELETE)
                && !set.contains(CoreOptions.PARTIAL_UPDATE_REMOVE_RECORD_ON_SEQUENCE_GROUP)) {
            throw refusal(
                    "its merge engine deletes rows only if it was created with 'partial-update.remove-record-on-delete' = 'true' or, if it has sequence groups, with 'partial-update.remove-record-on-sequence-group'");
        }
    }

    /**
     * Returns whether a delete must reach the oldest file at once, lest the key's next row depend on when compaction runs.
     * The other engines fold a delete and a later insert into one insert, which a partial compaction would then merge with
     * the deleted row. And a delete that still exists hides any row whose sequence field is lower.
     */
    public boolean needsFullCompactionAfterDelete() {
        return engine != MergeEngine.DEDUPLICATE || sequence != null;
    }

    public InternalRow deleting(GenericRow before) {
        GenericRow record = copy(before, RowKind.DELETE);
        if (engine != MergeEngine.DEDUPLICATE) {
            // The values of a delete would be the start of the key's next row.
            for (int column = 0; column < type.getFieldCount(); column++) {
                if (type.getTypeAt(column).isNullable() && !ordering.contains(nameOf(column))) {
                    record.setField(column, null);
                }
            }
            if (merged(before, record).isAdd()) {
                throw refusal("a row whose sequence group is NULL cannot be deleted");
            }
        }
        if (rowKindColumn >= 0) {
            record.setField(rowKindColumn, BinaryString.fromString(RowKind.DELETE.shortString()));
        }
        return record;
    }

    public List<InternalRow> updating(GenericRow before, GenericRow after) {
        if (sequence != null && sequence.compare(after, before) < 0) {
            throw refusal("its 'sequence.field' (%s) cannot go back, since the row would count as older and be ignored"
                    .formatted(String.join(", ", options.sequenceField())));
        }
        GenericRow record = copy(after, RowKind.UPDATE_AFTER);
        if (engine == MergeEngine.DEDUPLICATE) {
            // With this producer the records are the changelog, whose readers need the old row too.
            boolean logged = options.changelogProducer() == CoreOptions.ChangelogProducer.INPUT && rowKindColumn < 0;
            return logged ? List.of(copy(before, RowKind.UPDATE_BEFORE), record) : List.of(record);
        }
        for (int column = 0; column < type.getFieldCount(); column++) {
            record.setField(column, input(column, before.getField(column), after.getField(column)));
        }
        GenericRow result = (GenericRow) merged(before, record).value();
        for (int column = 0; column < type.getFieldCount(); column++) {
            if (!Objects.deepEquals(result.getField(column), after.getField(column))) {
                throw refusal("column '%s' cannot be set to that value, because %s"
                        .formatted(nameOf(column), obstacle(column, after)));
            }
        }
        return List.of(record);
    }

    /** Returns the likeliest input that takes a column from one value to another. */
    private @Nullable Object input(int column, @Nullable Object before, @Nullable Object after) {
        String function = functions.get(column);
        if (function == null || function.equals("last_value") || before == null || after == null) {
            return after;
        }
        DataType declared = type.getTypeAt(column);
        if (declared.isNullable() && Objects.deepEquals(before, after)) {
            return null;
        }
        return function.equals("sum") ? new FieldSumAgg(function, declared, true).retract(after, before) : after;
    }

    private String obstacle(int column, GenericRow after) {
        if (functions.get(column) != null) {
            return "it is merged by the aggregate function " + functions.get(column);
        }
        return after.isNullAt(column) ? "partial-update ignores NULL" : "its sequence group is NULL or would go back";
    }

    private KeyValue merged(GenericRow before, GenericRow record) {
        merge.reset();
        merge.add(new KeyValue().replace(BinaryRow.EMPTY_ROW, 0, RowKind.INSERT, before));
        merge.add(new KeyValue().replace(BinaryRow.EMPTY_ROW, 1, record.getRowKind(), record));
        return merge.getResult();
    }

    private static GenericRow copy(GenericRow row, RowKind kind) {
        GenericRow copy = new GenericRow(kind, row.getFieldCount());
        for (int column = 0; column < row.getFieldCount(); column++) {
            copy.setField(column, row.getField(column));
        }
        return copy;
    }

    private String nameOf(int column) {
        return type.getFields().get(column).name();
    }

    private TarnException refusal(String reason) {
        return new TarnException(
                ErrorKind.UNSUPPORTED, "Cannot change table %s in this way: %s.".formatted(table, reason));
    }
}
