package dev.tarn.internal.vector.function.aggregate.fold;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.function.aggregate.state.FlatAccumulator;
import dev.tarn.internal.vector.function.aggregate.state.WordsAccumulator;

/** Variance and standard deviation, by Welford's updates and Chan's merge, which do not cancel as sums of squares do. */
public final class Variance extends WordsAccumulator {
    private static final int COUNT = 0;
    private static final int MEAN = 1;
    private static final int SQUARES = 2;
    private static final int WORDS = 3;

    private final boolean ofSample;
    private final boolean root;

    public Variance(boolean ofSample, boolean root, Arena arena) {
        super(WORDS, arena);
        this.ofSample = ofSample;
        this.root = root;
    }

    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        DoubleVector values = arguments.column(0).doubles();
        int[] ids = arguments.column(0).ids();
        for (int row = 0; row < arguments.rows(); row++) {
            absorb(groups[row], 1, values.get(ids[row]), 0);
        }
    }

    @Override
    protected void mergeGroup(FlatAccumulator other, int from, int into) {
        long count = stateOf(other).getLong(from * WORDS + COUNT);
        if (count > 0) {
            absorb(
                    into,
                    count,
                    stateOf(other).getDouble(from * WORDS + MEAN),
                    stateOf(other).getDouble(from * WORDS + SQUARES));
        }
    }

    @Override
    public boolean keepsGroupsApart() {
        return true;
    }

    @Override
    protected void finishGroup(int group, Vector into) {
        long freedom = state.getLong(group * WORDS + COUNT) - (ofSample ? 1 : 0);
        double variance = state.getDouble(group * WORDS + SQUARES) / freedom;
        if (freedom <= 0) {
            into.appendNull();
        } else {
            ((DoubleVector) into).append(root ? Math.sqrt(variance) : variance);
        }
    }

    @PerValue
    private void absorb(int group, long count, double mean, double squares) {
        int at = group * WORDS;
        long before = state.getLong(at + COUNT);
        double distance = mean - state.getDouble(at + MEAN);
        double shift = distance * count / (before + count);
        state.setLong(at + COUNT, before + count);
        state.setDouble(at + MEAN, state.getDouble(at + MEAN) + shift);
        state.setDouble(at + SQUARES, state.getDouble(at + SQUARES) + squares + before * shift * distance);
    }
}
