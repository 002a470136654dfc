package dev.tarn.internal.vector.function.aggregate.fold;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.function.aggregate.state.FlatAccumulator;
import dev.tarn.internal.vector.function.aggregate.state.WordsAccumulator;

/** {@code min} and {@code max} of values that fit a word. */
public final class WordExtreme extends WordsAccumulator {
    /*
     * Every value becomes a rank, a long that is higher for better values: doubles by their sortable bits, and all
     * bits flipped for a minimum. Ranks are stored with the sign flipped, so that fresh state holds the worst one.
     */
    private static final int SEEN = 0;
    private static final int BEST = 1;
    private static final int WORDS = 2;

    private final long flip;

    public WordExtreme(boolean highest, Arena arena) {
        super(WORDS, arena);
        this.flip = highest ? 0 : -1;
    }

    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        Column column = arguments.column(0);
        if (column.values() instanceof DoubleVector values) {
            offerDoubles(values, column.ids(), groups, arguments.rows());
        } else {
            offerLongs(column.longs(), column.ids(), groups, arguments.rows());
        }
    }

    private void offerDoubles(DoubleVector values, int[] ids, int[] groups, int rows) {
        for (int row = 0; row < rows; row++) {
            offer(groups[row], rank(values.get(ids[row])));
        }
    }

    private void offerLongs(LongVector values, int[] ids, int[] groups, int rows) {
        for (int row = 0; row < rows; row++) {
            offer(groups[row], values.get(ids[row]) ^ flip);
        }
    }

    @Override
    protected void addAllPresent(Batch arguments) {
        Column column = arguments.column(0);
        int rows = arguments.rows();
        if (rows == 0) {
            return;
        }
        if (column.values() instanceof DoubleVector values) {
            offer(0, bestOfDoubles(values, column.ids(), rows));
        } else {
            offer(
                    0,
                    column.isFlat()
                            ? bestOfFlat(column.longs(), rows)
                            : bestOfLongs(column.longs(), column.ids(), rows));
        }
    }

    private long bestOfDoubles(DoubleVector values, int[] ids, int rows) {
        long best = Long.MIN_VALUE;
        for (int row = 0; row < rows; row++) {
            best = Math.max(best, rank(values.get(ids[row])));
        }
        return best;
    }

    private long bestOfLongs(LongVector values, int[] ids, int rows) {
        long best = Long.MIN_VALUE;
        for (int row = 0; row < rows; row++) {
            best = Math.max(best, values.get(ids[row]) ^ flip);
        }
        return best;
    }

    private long bestOfFlat(LongVector values, int rows) {
        long best = Long.MIN_VALUE;
        for (int row = 0; row < rows; row++) {
            best = Math.max(best, values.get(row) ^ flip);
        }
        return best;
    }

    @Override
    protected void mergeGroup(FlatAccumulator other, int from, int into) {
        if (stateOf(other).getLong(from * WORDS + SEEN) != 0) {
            offer(into, ((WordExtreme) other).best(from));
        }
    }

    @Override
    public boolean keepsGroupsApart() {
        return true;
    }

    @Override
    @PerValue
    protected void finishGroup(int group, Vector into) {
        if (state.getLong(group * WORDS + SEEN) == 0) {
            into.appendNull();
        } else if (into instanceof DoubleVector doubles) {
            doubles.append(Double.longBitsToDouble(sortable(best(group) ^ flip)));
        } else {
            ((LongVector) into).append(best(group) ^ flip);
        }
    }

    private long best(int group) {
        return state.getLong(group * WORDS + BEST) ^ Long.MIN_VALUE;
    }

    private void offer(int group, long rank) {
        state.setLong(group * WORDS + SEEN, 1);
        state.setLong(group * WORDS + BEST, Math.max(best(group), rank) ^ Long.MIN_VALUE);
    }

    private long rank(double value) {
        return sortable(Double.doubleToLongBits(value)) ^ flip;
    }

    /** Makes the bits of doubles order as longs do. It is its own inverse. */
    private static long sortable(long bits) {
        return bits ^ (bits >> 63 >>> 1);
    }
}
