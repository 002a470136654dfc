package dev.tarn.internal.storage.paimon.keyed;

import dev.tarn.internal.storage.paimon.merge.Keys;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import java.util.List;
import java.util.function.Consumer;

/** The {@code deduplicate} engine: passes on the last of each key's records, which come in order. For one thread. */
final class LastOfKey {
    private final List<Integer> keys;
    private final Consumer<Batch> output;

    /** The last record so far, whose key may go on in the next batch. */
    private final RowStore held;

    private final int[] winners = new int[Batch.MAX_ROWS];

    LastOfKey(List<Type> types, List<Integer> keys, Consumer<Batch> output, Arena arena) {
        this.keys = keys;
        this.output = output;
        this.held = new RowStore(types, arena);
    }

    void add(Batch records) {
        Batch ownKeys = records.project(keys);
        if (held.size() > 0 && !Keys.areEqual(held.batchAt(0).project(keys), 0, ownKeys, 0)) {
            finish();
        }
        int last = records.rows() - 1;
        int count = 0;
        for (int row = 0; row < last; row++) {
            winners[count] = row;
            count += Keys.areEqual(ownKeys, row, ownKeys, row + 1) ? 0 : 1;
        }
        output.accept(records.select(count == last ? Column.allRows() : winners, count));
        held.clear();
        held.append(records.slice(last, 1));
    }

    void finish() {
        output.accept(held.batchAt(0));
    }
}
