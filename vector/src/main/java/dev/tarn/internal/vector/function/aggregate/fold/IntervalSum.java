package dev.tarn.internal.vector.function.aggregate.fold;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.function.aggregate.state.FlatAccumulator;
import dev.tarn.internal.vector.function.aggregate.state.WordsAccumulator;
import dev.tarn.internal.vector.function.time.MixedInterval;

/** {@code sum} and {@code avg} of intervals whose months, days and microseconds are added up apart. */
public final class IntervalSum extends WordsAccumulator {
    private static final int WORDS = 4;

    private final boolean mean;

    public IntervalSum(boolean mean, Arena arena) {
        super(WORDS, arena);
        this.mean = mean;
    }

    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        Column values = arguments.column(0);
        for (int row = 0; row < arguments.rows(); row++) {
            increase(groups[row], 1, MixedInterval.read(values.values(), values.id(row)));
        }
    }

    @Override
    protected void mergeGroup(FlatAccumulator other, int from, int into) {
        increase(into, stateOf(other).getLong(from * WORDS), ((IntervalSum) other).total(from));
    }

    @Override
    protected void finishGroup(int group, Vector into) {
        long count = state.getLong(group * WORDS);
        if (count == 0) {
            into.appendNull();
            return;
        }
        try {
            (mean ? total(group).mean(count) : total(group)).appendTo(into);
        } catch (ArithmeticException e) {
            throw Numbers.overflow(Type.Scalar.INTERVAL);
        }
    }

    private MixedInterval total(int group) {
        int at = group * WORDS;
        return new MixedInterval(state.getLong(at + 1), state.getLong(at + 2), state.getLong(at + 3));
    }

    private void increase(int group, long count, MixedInterval value) {
        int at = group * WORDS;
        try {
            MixedInterval total = total(group).plus(value);
            state.setLong(at, state.getLong(at) + count);
            state.setLong(at + 1, total.months());
            state.setLong(at + 2, total.days());
            state.setLong(at + 3, total.micros());
        } catch (ArithmeticException e) {
            throw Numbers.overflow(Type.Scalar.INTERVAL);
        }
    }
}
