package dev.tarn.internal.vector.function.aggregate.collect;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.function.aggregate.state.AbstractAccumulator;
import dev.tarn.internal.vector.function.aggregate.state.Accumulator;
import java.util.List;

/** Keeps every row. Those of all groups share one store, and each group has the numbers of its own, in the order they came. */
abstract class RowCollector extends AbstractAccumulator {
    final RowStore rows;
    final GroupBytes numbers;

    private final GroupRows loaded;

    RowCollector(List<Type> types, Arena arena) {
        super(GroupBytes.WORDS, arena);
        this.rows = new RowStore(types, arena);
        this.numbers = new GroupBytes(state, arena);
        this.loaded = new GroupRows(arena);
    }

    /** Keeps the first columns of a batch, as many as there are types. */
    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        keep(arguments, groups);
    }

    private void keep(Batch more, int[] groups) {
        int start = rows.size();
        rows.append(more);
        for (int row = 0; row < more.rows(); row++) {
            numbers.appendInt(groups[row], start + row);
        }
    }

    @Override
    public void merge(Accumulator other, int[] from, int[] into, int count) {
        RowCollector source = (RowCollector) other;
        RowQueue merging = new RowQueue(source.rows.vectors(), this::keep);
        for (int i = 0; i < count; i++) {
            merging.add(loaded.load(source.numbers, from[i]), into[i]);
        }
        merging.flush();
    }

    @Override
    public final boolean keepsValues() {
        return true;
    }

    /** Returns a group's rows, valid until the next call. */
    final GroupRows load(int group) {
        return loaded.load(numbers, group);
    }
}
