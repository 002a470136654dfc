package dev.tarn.internal.vector.function.aggregate.fold;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Int128Vector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Int128;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.aggregate.state.FlatAccumulator;
import dev.tarn.internal.vector.function.aggregate.state.WordsAccumulator;

/** {@code sum} and {@code avg} of integers, decimals and intervals, added up in 128 bits. */
public final class ExactSum extends WordsAccumulator {
    /*
     * A total is LOW + HIGH * 2^64 with both words signed. Unlike two's complement, this leaves HIGH alone until LOW
     * overflows, so a row costs one addition and a branch that is almost never taken.
     */
    private static final int COUNT = 0;
    private static final int LOW = 1;
    private static final int HIGH = 2;
    private static final int WORDS = 3;

    private static final int LANES = 4;
    private static final int ROWS_PER_LANE = 16;
    private static final int LANE_COUNT_BITS = Integer.numberOfTrailingZeros(Batch.MAX_ROWS / LANES) + 1;
    private static final int LANE_VALUE_BITS = Long.SIZE - 2 * LANE_COUNT_BITS;

    private final int scale;
    private final ExactTotals totals;
    private boolean hasLargeValues;

    public ExactSum(Signature signature, boolean mean, Arena arena) {
        super(WORDS, arena);
        this.scale = Numbers.scale(signature.parameters().get(0));
        this.totals = new ExactTotals(signature.parameters().get(0), signature.result(), mean);
    }

    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        int rows = arguments.rows();
        Column column = arguments.column(0);
        if (column.values() instanceof Int128Vector values) {
            addWide(values, column.ids(), groups, rows);
        } else if (comeInRuns(groups, rows)) {
            addRuns(column, groups, rows);
        } else if (!addInLanes(column.longs(), column.ids(), groups, rows)) {
            addEach(column.longs(), column.ids(), groups, rows);
        }
    }

    private void addWide(Int128Vector values, int[] ids, int[] groups, int rows) {
        for (int row = 0; row < rows; row++) {
            long low = values.low(ids[row]);
            increase(groups[row], 1, low);
            long high = values.high(ids[row]) + (low >>> 63);
            if (high != 0) {
                carry(groups[row], high);
            }
        }
    }

    private void addRuns(Column column, int[] groups, int rows) {
        for (int from = 0, to; from < rows; from = to) {
            to = endOfRun(groups, from, rows);
            addRun(column, from, to, groups[from]);
        }
    }

    private void addEach(LongVector values, int[] ids, int[] groups, int rows) {
        for (int row = 0; row < rows; row++) {
            increase(groups[row], 1, values.get(ids[row]));
        }
    }

    /**
     * With few groups, each addition would wait for the one before it. So neighbouring rows add to different words, which hold a
     * count beneath a total. Returns false, having added nothing, if the groups are too many or the values too large for that.
     */
    private boolean addInLanes(LongVector values, int[] ids, int[] groups, int rows) {
        if (hasLargeValues || groupCount() > rows / (LANES * ROWS_PER_LANE)) {
            return false;
        }
        long[] lanes = new long[groupCount() * LANES];
        hasLargeValues = fillLanes(values, ids, groups, rows, lanes) >>> LANE_VALUE_BITS != 0;
        for (int lane = 0; lane < lanes.length && !hasLargeValues; lane++) {
            increase(lane / LANES, lanes[lane] & ((1 << LANE_COUNT_BITS) - 1), lanes[lane] >> LANE_COUNT_BITS);
        }
        return !hasLargeValues;
    }

    /** Returns the bits that the values' magnitudes take. */
    private static long fillLanes(LongVector values, int[] ids, int[] groups, int rows, long[] lanes) {
        long bits = 0;
        for (int row = 0; row < rows; row++) {
            long value = values.get(ids[row]);
            bits |= value ^ (value >> 63);
            lanes[groups[row] * LANES + (row & (LANES - 1))] += (value << LANE_COUNT_BITS) + 1;
        }
        return bits;
    }

    @Override
    protected void addAllPresent(Batch arguments) {
        if (arguments.column(0).values() instanceof LongVector) {
            addRun(arguments.column(0), 0, arguments.rows(), 0);
        } else {
            super.addAllPresent(arguments);
        }
    }

    private void addRun(Column column, int from, int to, int group) {
        if (column.isFlat()) {
            addFlat(column.longs(), from, to, group);
        } else {
            addSelected(column.longs(), column.ids(), from, to, group);
        }
    }

    private void addFlat(LongVector values, int from, int to, int group) {
        long wrapped = 0;
        long upper = 0;
        for (int row = from; row < to; row++) {
            wrapped += values.get(row);
            upper += values.get(row) >> 32;
        }
        addTotal(group, to - from, wrapped, upper);
    }

    private void addSelected(LongVector values, int[] ids, int from, int to, int group) {
        long wrapped = 0;
        long upper = 0;
        for (int row = from; row < to; row++) {
            long value = values.get(ids[row]);
            wrapped += value;
            upper += value >> 32;
        }
        addTotal(group, to - from, wrapped, upper);
    }

    /** Takes a sum that may have wrapped around, and the sum of the upper half words. A batch is too short for those of half words to overflow. */
    private void addTotal(int group, int count, long wrapped, long upper) {
        increase(group, count, wrapped - (upper << 32));
        increase(group, 0, upper << 32);
        carry(group, (upper >> 32) + (upper << 32 >>> 63));
    }

    @Override
    protected void mergeGroup(FlatAccumulator other, int from, int into) {
        increase(
                into,
                stateOf(other).getLong(from * WORDS + COUNT),
                stateOf(other).getLong(from * WORDS + LOW));
        carry(into, stateOf(other).getLong(from * WORDS + HIGH));
    }

    @Override
    public boolean keepsGroupsApart() {
        return true;
    }

    @Override
    @PerValue
    protected void finishGroup(int group, Vector into) {
        long count = state.getLong(group * WORDS + COUNT);
        long low = state.getLong(group * WORDS + LOW);
        long high = state.getLong(group * WORDS + HIGH);
        if (count == 0) {
            into.appendNull();
            return;
        }
        if (high == 0 && totals.appendIfShort(low, into)) {
            return;
        }
        if (high == Long.MIN_VALUE && low < 0) {
            throw Numbers.overflow(new Type.Decimal(Type.Decimal.MAX_PRECISION, scale));
        }
        totals.append(count, new Int128().set(high + (low >> 63), low), into);
    }

    @PerValue
    private void increase(int group, long count, long value) {
        int at = group * WORDS;
        long before = state.getLong(at + LOW);
        long after = before + value;
        state.setLong(at + LOW, after);
        state.setLong(at + COUNT, state.getLong(at + COUNT) + count);
        if (((before ^ after) & (value ^ after)) < 0) {
            carry(group, Long.signum(value));
        }
    }

    private void carry(int group, long value) {
        long before = state.getLong(group * WORDS + HIGH);
        long after = before + value;
        if (((before ^ after) & (value ^ after)) < 0) {
            throw Numbers.overflow(new Type.Decimal(Type.Decimal.MAX_PRECISION, scale));
        }
        state.setLong(group * WORDS + HIGH, after);
    }
}
