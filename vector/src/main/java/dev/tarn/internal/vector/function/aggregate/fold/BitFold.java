package dev.tarn.internal.vector.function.aggregate.fold;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.function.aggregate.state.FlatAccumulator;
import dev.tarn.internal.vector.function.aggregate.state.WordsAccumulator;

/** {@code bit_and}, {@code bit_or} and {@code bit_xor}. */
public final class BitFold extends WordsAccumulator {
    private static final int SEEN = 0;
    private static final int BITS = 1;
    private static final int WORDS = 2;

    public enum Operation {
        AND,
        OR,
        XOR
    }

    /** AND is OR of the complements, so that fresh state is neutral for all three. */
    private final long flip;

    private final boolean exclusive;

    public BitFold(Operation operation, Arena arena) {
        super(WORDS, arena);
        this.flip = operation == Operation.AND ? -1 : 0;
        this.exclusive = operation == Operation.XOR;
    }

    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        LongVector values = arguments.column(0).longs();
        int[] ids = arguments.column(0).ids();
        for (int row = 0; row < arguments.rows(); row++) {
            fold(groups[row], values.get(ids[row]) ^ flip);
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
        if (state.getLong(group * WORDS + SEEN) == 0) {
            into.appendNull();
        } else {
            ((LongVector) into).append(state.getLong(group * WORDS + BITS) ^ flip);
        }
    }

    private void fold(int group, long bits) {
        int at = group * WORDS;
        long before = state.getLong(at + BITS);
        state.setLong(at + BITS, exclusive ? before ^ bits : before | bits);
        state.setLong(at + SEEN, 1);
    }
}
