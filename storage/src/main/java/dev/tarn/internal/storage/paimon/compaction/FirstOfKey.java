package dev.tarn.internal.storage.paimon.compaction;

import dev.tarn.internal.storage.paimon.merge.Keys;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.RowFilter;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import java.util.List;

/** Passes the first record of each key, of a stream that is sorted by key. */
final class FirstOfKey implements RowFilter {
    private final List<Integer> keys;

    /** The key that the last batch ended with. */
    private final RowStore last;

    FirstOfKey(RecordColumns columns, Arena arena) {
        this.keys = columns.keyColumns();
        this.last = new RowStore(keys.stream().map(columns.types()::get).toList(), arena);
    }

    @Override
    public int select(Batch records, int[] positions) {
        Batch batch = records.project(keys);
        positions[0] = 0;
        int count = last.size() > 0 && Keys.areEqual(last.batchAt(0), 0, batch, 0) ? 0 : 1;
        for (int row = 1; row < batch.rows(); row++) {
            positions[count] = row;
            count += Keys.areEqual(batch, row - 1, batch, row) ? 0 : 1;
        }
        last.clear();
        last.append(batch.slice(batch.rows() - 1, 1));
        return count;
    }
}
