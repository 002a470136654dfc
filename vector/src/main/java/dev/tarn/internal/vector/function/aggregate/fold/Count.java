package dev.tarn.internal.vector.function.aggregate.fold;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.function.aggregate.state.FlatAccumulator;
import dev.tarn.internal.vector.function.aggregate.state.WordsAccumulator;

/** {@code count}. */
public final class Count extends WordsAccumulator {
    public Count(Arena arena) {
        super(1, arena);
    }

    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        if (comeInRuns(groups, arguments.rows())) {
            addRuns(groups, arguments.rows());
        } else {
            addEach(groups, arguments.rows());
        }
    }

    private void addRuns(int[] groups, int rows) {
        for (int from = 0, to; from < rows; from = to) {
            to = endOfRun(groups, from, rows);
            increase(groups[from], to - from);
        }
    }

    private void addEach(int[] groups, int rows) {
        for (int row = 0; row < rows; row++) {
            increase(groups[row], 1);
        }
    }

    @Override
    protected void addAllPresent(Batch arguments) {
        increase(0, arguments.rows());
    }

    @Override
    protected void mergeGroup(FlatAccumulator other, int from, int into) {
        increase(into, stateOf(other).getLong(from));
    }

    @Override
    public boolean keepsGroupsApart() {
        return true;
    }

    @Override
    protected void finishGroup(int group, Vector into) {
        ((LongVector) into).append(state.getLong(group));
    }

    private void increase(int group, long by) {
        state.setLong(group, state.getLong(group) + by);
    }
}
