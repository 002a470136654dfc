package dev.tarn.internal.vector.function.aggregate.fold;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.function.aggregate.state.FlatAccumulator;
import dev.tarn.internal.vector.function.aggregate.state.WordsAccumulator;

/** {@code weighted_avg}, and {@code geomean} as a mean of logarithms that all weigh the same. */
public final class WeightedMean extends WordsAccumulator {
    private static final int COUNT = 0;
    private static final int WEIGHT = 1;
    private static final int TOTAL = 2;
    private static final int WORDS = 3;

    private final boolean geometric;

    public WeightedMean(boolean geometric, Arena arena) {
        super(WORDS, arena);
        this.geometric = geometric;
    }

    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        Column values = arguments.column(0);
        Column weights = geometric ? null : arguments.column(1);
        for (int row = 0; row < arguments.rows(); row++) {
            double value = values.doubles().get(values.id(row));
            double weight = weights == null ? 1 : weights.doubles().get(weights.id(row));
            increase(groups[row], 1, weight, geometric ? logarithm(value) : value * weight);
        }
    }

    private static double logarithm(double value) {
        if (value <= 0) {
            throw new TarnException(ErrorKind.OUT_OF_RANGE, "geomean takes numbers above zero, not " + value);
        }
        return Math.log(value);
    }

    @Override
    protected void mergeGroup(FlatAccumulator other, int from, int into) {
        Buffer source = stateOf(other);
        int at = from * WORDS;
        increase(into, source.getLong(at + COUNT), source.getDouble(at + WEIGHT), source.getDouble(at + TOTAL));
    }

    @Override
    public boolean keepsGroupsApart() {
        return true;
    }

    @Override
    protected void finishGroup(int group, Vector into) {
        int at = group * WORDS;
        double mean = state.getDouble(at + TOTAL) / state.getDouble(at + WEIGHT);
        if (state.getLong(at + COUNT) == 0) {
            into.appendNull();
        } else {
            ((DoubleVector) into).append(geometric ? Math.exp(mean) : mean);
        }
    }

    @PerValue
    private void increase(int group, long count, double weight, double total) {
        int at = group * WORDS;
        state.setLong(at + COUNT, state.getLong(at + COUNT) + count);
        state.setDouble(at + WEIGHT, state.getDouble(at + WEIGHT) + weight);
        state.setDouble(at + TOTAL, state.getDouble(at + TOTAL) + total);
    }
}
