package dev.tarn.internal.vector.function.aggregate.fold;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.function.aggregate.state.FlatAccumulator;
import dev.tarn.internal.vector.function.aggregate.state.WordsAccumulator;
import java.math.BigInteger;

/** {@code fsum} and {@code favg}: a floating-point total that is the same, to the last bit, in whatever order its terms come. */
public final class BinnedSum extends WordsAccumulator {
    /*
     * The bits of all doubles lie on one axis, which is cut into bins of 24. A term is split at those fixed cuts, and each piece is
     * added to its bin as an integer, with no carry from bin to bin. A group keeps the highest bin that any term reached and the four
     * below, so at least 96 bits below its largest term. What lies lower is dropped, and it makes no difference whether that happens
     * before the largest term comes or after. A bin has room for 2^39 terms.
     */
    private static final int BIN_BITS = 24;
    private static final long BIN_MASK = (1L << BIN_BITS) - 1;
    private static final int BINS = 5;
    private static final int FRACTION_BITS = 52;
    private static final int LOWEST_EXPONENT = Double.MIN_EXPONENT - FRACTION_BITS;

    private static final int COUNT = 0;
    private static final int NOT_FINITE = 1;
    private static final int TOP_BIN = 2;
    /** The bins follow, from the top one down. */
    private static final int FIRST_BIN = 3;

    private static final int WORDS = FIRST_BIN + BINS;

    private final boolean mean;

    public BinnedSum(boolean mean, Arena arena) {
        super(WORDS, arena);
        this.mean = mean;
    }

    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        DoubleVector values = arguments.column(0).doubles();
        int[] ids = arguments.column(0).ids();
        for (int row = 0; row < arguments.rows(); row++) {
            int at = groups[row] * WORDS;
            double value = values.get(ids[row]);
            increase(at + COUNT, 1);
            if (Double.isFinite(value)) {
                addFinite(at, value);
            } else {
                state.setDouble(at + NOT_FINITE, state.getDouble(at + NOT_FINITE) + value);
            }
        }
    }

    @PerValue
    private void addFinite(int at, double value) {
        long bits = Double.doubleToRawLongBits(value);
        int exponent = Math.getExponent(value) + Double.MAX_EXPONENT;
        long significand = (bits & ((1L << FRACTION_BITS) - 1)) | (exponent == 0 ? 0 : 1L << FRACTION_BITS);
        int highestBit = Math.max(exponent - 1, 0) + FRACTION_BITS;
        int highest = highestBit / BIN_BITS;
        if (highest > top(at)) {
            raiseTop(at, highest);
        }
        // A term spans four bins at most. These are the upper two, and the lower two.
        int shift = 3 * BIN_BITS - FRACTION_BITS + highestBit % BIN_BITS;
        long upper = significand >>> (2 * BIN_BITS - shift);
        long lower = significand << shift;
        long sign = (bits >> 63) | 1;
        addToBin(at, highest, sign * (upper >>> BIN_BITS));
        addToBin(at, highest - 1, sign * (upper & BIN_MASK));
        addToBin(at, highest - 2, sign * ((lower >>> BIN_BITS) & BIN_MASK));
        addToBin(at, highest - 3, sign * (lower & BIN_MASK));
    }

    private void raiseTop(int at, int top) {
        int rise = top - top(at);
        if (rise > 0) {
            for (int depth = BINS - 1; depth >= 0; depth--) {
                state.setLong(at + FIRST_BIN + depth, depth < rise ? 0 : state.getLong(at + FIRST_BIN + depth - rise));
            }
            state.setLong(at + TOP_BIN, top);
        }
    }

    private void addToBin(int at, int bin, long amount) {
        int depth = top(at) - bin;
        if (depth < BINS) {
            increase(at + FIRST_BIN + depth, amount);
        }
    }

    @Override
    protected void mergeGroup(FlatAccumulator other, int from, int into) {
        int source = from * WORDS;
        int at = into * WORDS;
        increase(at + COUNT, stateOf(other).getLong(source + COUNT));
        state.setDouble(
                at + NOT_FINITE,
                state.getDouble(at + NOT_FINITE) + stateOf(other).getDouble(source + NOT_FINITE));
        int top = ((BinnedSum) other).top(source);
        raiseTop(at, top);
        for (int depth = 0; depth < BINS; depth++) {
            addToBin(at, top - depth, stateOf(other).getLong(source + FIRST_BIN + depth));
        }
    }

    @Override
    public boolean keepsGroupsApart() {
        return true;
    }

    @Override
    protected void finishGroup(int group, Vector into) {
        int at = group * WORDS;
        long count = state.getLong(at + COUNT);
        if (count == 0) {
            into.appendNull();
            return;
        }
        BigInteger total = BigInteger.ZERO;
        for (int depth = 0; depth < BINS; depth++) {
            total = total.shiftLeft(BIN_BITS).add(BigInteger.valueOf(state.getLong(at + FIRST_BIN + depth)));
        }
        double finite =
                Math.scalb(total.doubleValue() / (mean ? count : 1), (top(at) - BINS + 1) * BIN_BITS + LOWEST_EXPONENT);
        double notFinite = state.getDouble(at + NOT_FINITE);
        ((DoubleVector) into).append(notFinite == 0 ? finite : notFinite);
    }

    private int top(int at) {
        return (int) state.getLong(at + TOP_BIN);
    }

    private void increase(int word, long amount) {
        state.setLong(word, state.getLong(word) + amount);
    }
}
