package dev.tarn.internal.vector.aggregate;

import dev.tarn.internal.vector.batch.Batch;
import dev.tarn.internal.vector.batch.LongVector;
import dev.tarn.internal.vector.batch.Vector;
import dev.tarn.internal.vector.memory.Arena;

/** {@code count} and {@code count_if}. */
final class Count extends FlatAccumulator {
    private final boolean onlyTrue;

    Count(boolean onlyTrue, Arena arena) {
        super(1, arena);
        this.onlyTrue = onlyTrue;
    }

    @Override
    void addPresent(Batch arguments, int[] groups) {
        int rows = arguments.rows();
        if (onlyTrue) {
            LongVector truths = arguments.column(0).longs();
            int[] ids = arguments.column(0).ids();
            for (int row = 0; row < rows; row++) {
                increase(groups[row], truths.get(ids[row]));
            }
        } else {
            for (int row = 0; row < rows; row++) {
                increase(groups[row], 1);
            }
        }
    }

    @Override
    void addAllPresent(Batch arguments) {
        if (onlyTrue) {
            super.addAllPresent(arguments);
        } else {
            increase(0, arguments.rows());
        }
    }

    @Override
    void mergeGroup(FlatAccumulator other, int from, int into) {
        increase(into, other.state.getLong(from));
    }

    @Override
    void finishGroup(int group, Vector into) {
        ((LongVector) into).append(state.getLong(group));
    }

    private void increase(int group, long by) {
        state.setLong(group, state.getLong(group) + by);
    }
}
