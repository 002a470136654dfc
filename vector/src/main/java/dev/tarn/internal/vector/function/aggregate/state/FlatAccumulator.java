package dev.tarn.internal.vector.function.aggregate.state;

import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.failure.Cancellation;
import dev.tarn.internal.vector.data.memory.Arena;

/** An accumulator that merges and finishes one group at a time. */
public abstract class FlatAccumulator extends AbstractAccumulator {
    /** Merging branches on each group, and so would take its cache misses one by one. Touching the groups first overlaps them. */
    private static final int TOUCHED_TOGETHER = 128;

    private static final int FINISHED_PER_CHECK = 64;

    @SuppressWarnings("UnusedVariable") // It keeps the JIT from dropping the loads.
    private long touched;

    protected FlatAccumulator(int words, Arena arena) {
        super(words, arena);
    }

    /** Folds a group of another accumulator of the same class into one of this. */
    protected abstract void mergeGroup(FlatAccumulator other, int from, int into);

    /** Appends a group's result. */
    protected abstract void finishGroup(int group, Vector into);

    @Override
    public final void merge(Accumulator other, int[] from, int[] into, int count) {
        FlatAccumulator source = (FlatAccumulator) other;
        for (int start = 0; start < count; start += TOUCHED_TOGETHER) {
            int end = Math.min(count, start + TOUCHED_TOGETHER);
            Cancellation.check();
            touch(into, start, end);
            mergeGroups(source, from, into, start, end);
        }
    }

    private void mergeGroups(FlatAccumulator source, int[] from, int[] into, int start, int end) {
        for (int i = start; i < end; i++) {
            mergeGroup(source, from[i], into[i]);
        }
    }

    private void touch(int[] groups, int start, int end) {
        long sum = 0;
        for (int i = start; i < end; i++) {
            sum += state.getLong(groups[i] * words);
        }
        touched = sum;
    }

    @Override
    public final void finish(int first, int count, Vector into) {
        for (int group = first; group < first + count; group++) {
            if (group % FINISHED_PER_CHECK == 0) {
                Cancellation.check();
            }
            finishGroup(group, into);
        }
    }
}
