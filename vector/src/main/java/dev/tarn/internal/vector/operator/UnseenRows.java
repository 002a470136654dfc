package dev.tarn.internal.vector.operator;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.operator.hash.KeyLookup;
import dev.tarn.internal.vector.operator.hash.KeyTable;
import java.util.BitSet;
import java.util.List;

/** Drops the rows that it has seen before. All that it has seen stay in memory. For one thread at a time. */
public final class UnseenRows {
    private final KeyTable seen;
    private final KeyLookup adder;
    private final int[] numbers = new int[Batch.MAX_ROWS];
    private final int[] positions = new int[Batch.MAX_ROWS];

    public UnseenRows(List<Type> types, Arena arena) {
        this.seen = new KeyTable(types, arena);
        this.adder = seen.newAdder();
    }

    /** Returns the first copy of each new row. The result is valid until the next call. */
    public Batch among(Batch batch) {
        int known = seen.size();
        adder.lookUp(batch, numbers);
        BitSet taken = new BitSet();
        int count = 0;
        for (int row = 0; row < batch.rows(); row++) {
            int added = numbers[row] - known;
            if (added >= 0 && !taken.get(added)) {
                taken.set(added);
                positions[count++] = row;
            }
        }
        return batch.select(positions, count);
    }
}
