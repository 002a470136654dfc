package dev.tarn.internal.storage.paimon.merge;

import dev.tarn.internal.storage.paimon.option.EffectiveOptions;
import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.RowType;

/**
 * Merges the records in a bucket's files, for any merge engine and changelog producer.
 *
 * <p>They come in the order of {@link #order}, as columns of the table, the sequence number, the kind, the level and the row id.
 * Retractions are results like any other.
 */
public final class StoredRecords {
    private StoredRecords() {}

    /** Returns whether we can order a table's records as Paimon does. It has its own way with NaN, the two zeros and nested values. */
    public static boolean covers(TableSchema schema) {
        RowType columns = schema.logicalRowType();
        List<String> sequenceFields = new CoreOptions(schema.options()).sequenceField();
        return new EffectiveOptions(schema.options()).allowOurSortedMerge()
                && Stream.concat(schema.trimmedPrimaryKeys().stream(), sequenceFields.stream())
                        .map(name -> columns.getField(name).type())
                        .allMatch(type ->
                                PaimonTypes.isScalar(type) && !type.isAnyOf(DataTypeRoot.FLOAT, DataTypeRoot.DOUBLE));
    }

    /** Returns the order in which records of some columns are merged. */
    public static List<SortKey> order(TableSchema schema, RowType columns) {
        CoreOptions options = new CoreOptions(schema.options());
        List<SortKey> order = new ArrayList<>();
        for (int key : columns.getFieldIndices(schema.trimmedPrimaryKeys())) {
            order.add(new SortKey(key, false, true));
        }
        for (int field : columns.getFieldIndices(options.sequenceField())) {
            order.add(new SortKey(field, !options.sequenceFieldSortOrderIsAscending(), true));
        }
        order.add(new SortKey(columns.getFieldCount(), false, true));
        // Two writers may use the same number, and a delete then counts as the earlier.
        order.add(new SortKey(columns.getFieldCount() + 1, true, true));
        return order;
    }

    /** Returns whether a compaction must be given the runs above its output level too. Otherwise it must not. */
    public static boolean looksUp(TableSchema schema, int outputLevel) {
        CoreOptions options = new CoreOptions(schema.options());
        return options.needLookup() && outputLevel > 0 && !logsFullCompactions(options);
    }

    private static boolean logsFullCompactions(CoreOptions options) {
        return options.changelogProducer() == CoreOptions.ChangelogProducer.FULL_COMPACTION;
    }

    /**
     * Returns the records that a compaction writes. They and the changelog's are all the table's columns, the sequence number and
     * the kind.
     *
     * @param changelog is lent each batch of the changelog, during a poll
     * @param superseded learns the ids of the rows above the output level that its deletion vectors must mark, if it has any
     */
    public static BatchReader compact(
            TableSchema schema,
            BatchReader sorted,
            int outputLevel,
            Consumer<Batch> changelog,
            LongConsumer superseded,
            Arena arena) {
        CoreOptions options = new CoreOptions(schema.options());
        RecordLayout layout = new RecordLayout(schema, schema.logicalRowType());
        boolean tracksChanges = looksUp(schema, outputLevel)
                || (logsFullCompactions(options) && outputLevel >= options.numLevels() - 1);
        RecordMerger.Rule rule = tracksChanges
                ? new ChangelogReduction(schema, layout, outputLevel, changelog, superseded, arena)
                : reduction(schema, layout, false, arena);
        return new RecordMerger(layout, rule, arena).merge(sorted);
    }

    /** Returns the merged records of some columns. Each has the row id of its key's newest record. */
    static BatchReader reduce(TableSchema schema, RecordLayout layout, BatchReader sorted, Arena arena) {
        return new RecordMerger(layout, reduction(schema, layout, true, arena), arena).merge(sorted);
    }

    private static Reduction reduction(TableSchema schema, RecordLayout layout, boolean withRowIds, Arena arena) {
        return new Reduction(
                layout,
                Reduction.functionsOf(schema, layout.columns()).create(layout.columns()),
                new RecordBuffer(layout, withRowIds, arena));
    }
}
