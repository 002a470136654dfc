package dev.tarn.internal.vector.function.aggregate.fold;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.function.aggregate.state.FlatAccumulator;
import dev.tarn.internal.vector.function.aggregate.state.WordsAccumulator;

/** {@code sum} and {@code avg} in floating point. */
public final class DoubleSum extends WordsAccumulator {
    private static final int COUNT = 0;
    private static final int TOTAL = 1;
    private static final int WORDS = 2;

    private final boolean mean;

    public DoubleSum(boolean mean, Arena arena) {
        super(WORDS, arena);
        this.mean = mean;
    }

    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        DoubleVector values = arguments.column(0).doubles();
        int[] ids = arguments.column(0).ids();
        for (int row = 0; row < arguments.rows(); row++) {
            increase(groups[row], 1, values.get(ids[row]));
        }
    }

    @Override
    protected void addAllPresent(Batch arguments) {
        DoubleVector values = arguments.column(0).doubles();
        int[] ids = arguments.column(0).ids();
        double total = 0;
        for (int row = 0; row < arguments.rows(); row++) {
            total += values.get(ids[row]);
        }
        increase(0, arguments.rows(), total);
    }

    @Override
    protected void mergeGroup(FlatAccumulator other, int from, int into) {
        increase(
                into,
                stateOf(other).getLong(from * WORDS + COUNT),
                stateOf(other).getDouble(from * WORDS + TOTAL));
    }

    @Override
    public boolean keepsGroupsApart() {
        return true;
    }

    @Override
    protected void finishGroup(int group, Vector into) {
        long count = state.getLong(group * WORDS + COUNT);
        if (count == 0) {
            into.appendNull();
        } else {
            ((DoubleVector) into).append(state.getDouble(group * WORDS + TOTAL) / (mean ? count : 1));
        }
    }

    private void increase(int group, long count, double value) {
        int at = group * WORDS;
        state.setLong(at + COUNT, state.getLong(at + COUNT) + count);
        state.setDouble(at + TOTAL, state.getDouble(at + TOTAL) + value);
    }
}
