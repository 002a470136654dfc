package dev.tarn.internal.storage.paimon.merge;

import dev.tarn.internal.vector.data.batch.Batch;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.KeyValue;
import org.apache.paimon.mergetree.compact.LookupMergeFunction;
import org.apache.paimon.mergetree.compact.MergeFunction;
import org.apache.paimon.mergetree.compact.MergeFunctionFactory;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.PrimaryKeyTableUtils;
import org.apache.paimon.types.RowType;

/** Gives each key's merged record, and no changelog. A key's only record is its result, as in Paimon. */
final class Reduction implements RecordMerger.Rule {
    private final RecordLayout layout;
    private final MergeFunction<KeyValue> function;
    private final RecordBuffer output;
    /** A result has the id of its key's newest record. */
    private long rowId;

    Reduction(RecordLayout layout, MergeFunction<KeyValue> function, RecordBuffer output) {
        this.layout = layout;
        this.function = function;
        this.output = output;
        function.reset();
    }

    /**
     * Returns how a table merges stored records. Where compaction looks keys up, a record above level 0 already includes all
     * those in higher levels, which these functions therefore leave out.
     */
    static MergeFunctionFactory<KeyValue> functionsOf(TableSchema schema, RowType columns) {
        CoreOptions options = new CoreOptions(schema.options());
        MergeFunctionFactory<KeyValue> functions = PrimaryKeyTableUtils.createMergeFunctionFactory(schema);
        return options.needLookup() ? LookupMergeFunction.wrap(functions, options, RowType.of(), columns) : functions;
    }

    @Override
    public void addOnly(Batch records, int row) {
        output.add(records, row);
    }

    @Override
    public void add(Batch records, int row) {
        function.add(layout.toPaimon(records, row));
        rowId = layout.rowId(records, row);
    }

    @Override
    public void endKey() {
        KeyValue result = function.getResult();
        // With 'ignore-delete', a key that has only retractions has no result.
        if (result != null) {
            output.add(result, rowId);
        }
        function.reset();
    }

    @Override
    public Batch flush() {
        return output.build();
    }

    @Override
    public void clear() {
        output.clear();
    }
}
