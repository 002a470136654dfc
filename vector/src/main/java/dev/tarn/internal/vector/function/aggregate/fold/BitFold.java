package dev.tarn.internal.vector.function.aggregate.fold;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.function.aggregate.state.FlatAccumulator;
import java.util.function.LongBinaryOperator;

/** {@code bit_and}, {@code bit_or} and {@code bit_xor}. */
public final class BitFold extends FlatAccumulator {
    private static final int SEEN = 0;
    private static final int BITS = 1;
    private static final int WORDS = 2;

    private final LongBinaryOperator operation;

    public BitFold(LongBinaryOperator operation, Arena arena) {
        super(WORDS, arena);
        this.operation = operation;
    }

    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        LongVector values = arguments.column(0).longs();
        int[] ids = arguments.column(0).ids();
        for (int row = 0; row < arguments.rows(); row++) {
            fold(groups[row], values.get(ids[row]));
        }
    }

    @Override
    protected void mergeGroup(FlatAccumulator other, int from, int into) {
        if (stateOf(other).getLong(from * WORDS + SEEN) != 0) {
            fold(into, stateOf(other).getLong(from * WORDS + BITS));
        }
    }

    @Override
    public boolean keepsGroupsApart() {
        return true;
    }

    @Override
    protected void finishGroup(int group, Vector into) {
        into.appendValue(state.getLong(group * WORDS + SEEN) == 0 ? null : state.getLong(group * WORDS + BITS));
    }

    private void fold(int group, long bits) {
        int at = group * WORDS;
        state.setLong(
                at + BITS,
                state.getLong(at + SEEN) == 0 ? bits : operation.applyAsLong(state.getLong(at + BITS), bits));
        state.setLong(at + SEEN, 1);
    }
}
