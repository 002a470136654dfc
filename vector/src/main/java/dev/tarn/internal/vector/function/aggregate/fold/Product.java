package dev.tarn.internal.vector.function.aggregate.fold;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.function.aggregate.state.FlatAccumulator;
import dev.tarn.internal.vector.function.aggregate.state.WordsAccumulator;

/** {@code product}, in floating point. */
public final class Product extends WordsAccumulator {
    private static final int STARTED = 0;
    private static final int PRODUCT = 1;
    private static final int WORDS = 2;

    public Product(Arena arena) {
        super(WORDS, arena);
    }

    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        Column values = arguments.column(0);
        for (int row = 0; row < arguments.rows(); row++) {
            multiply(groups[row], values.doubles().get(values.id(row)));
        }
    }

    @Override
    protected void mergeGroup(FlatAccumulator other, int from, int into) {
        if (stateOf(other).getLong(from * WORDS + STARTED) != 0) {
            multiply(into, stateOf(other).getDouble(from * WORDS + PRODUCT));
        }
    }

    @Override
    public boolean keepsGroupsApart() {
        return true;
    }

    @Override
    protected void finishGroup(int group, Vector into) {
        int at = group * WORDS;
        into.appendValue(state.getLong(at + STARTED) == 0 ? null : state.getDouble(at + PRODUCT));
    }

    @PerValue
    private void multiply(int group, double factor) {
        int at = group * WORDS;
        state.setDouble(
                at + PRODUCT, state.getLong(at + STARTED) == 0 ? factor : state.getDouble(at + PRODUCT) * factor);
        state.setLong(at + STARTED, 1);
    }
}
