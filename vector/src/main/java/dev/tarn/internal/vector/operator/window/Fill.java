package dev.tarn.internal.vector.operator.window;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.Int128Vector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.function.time.Ticks;
import dev.tarn.internal.vector.plan.AggregateCall;
import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * {@code fill}: puts each NULL on the line through the nearest values before and after it, or at the ends of a partition through the
 * nearest two. Its arguments are the value and the sort key. Rows in which either is NULL or not finite carry no line.
 */
final class Fill implements WindowFunction {
    /** Below this, doubles have digits to spare for the fraction. */
    private static final long EXACT = 1L << 52;

    private final Vector values;
    private final Vector keys;
    private final Type type;
    private final Vector result;

    /** The rows that a line may go through. */
    private final LongVector points;

    /** How many of them lie before the current row. */
    private int passed;

    Fill(AggregateCall call, RowStore rows, int count, Arena arena) {
        this.values = rows.vector(call.arguments().get(0));
        this.keys = rows.vector(call.arguments().get(1));
        this.type = call.type();
        this.result = Vector.create(type, arena);
        this.points = new LongVector(arena);
        for (int row = 0; row < count; row++) {
            if (isFinite(values, row) && isFinite(keys, row)) {
                points.append(row);
            }
        }
    }

    private static boolean isFinite(Vector vector, int row) {
        return !vector.isNull(row) && (!(vector instanceof DoubleVector doubles) || Double.isFinite(doubles.get(row)));
    }

    @Override
    public Column evaluate(Places places) {
        result.clear();
        for (int i = 0; i < places.count; i++) {
            int row = places.first + i;
            while (passed < points.size() && points.get(passed) < row) {
                passed++;
            }
            if (values.isNull(row) && isFinite(keys, row)) {
                fill(row, places.partitionStart[i], places.partitionEnd[i]);
            } else {
                result.append(values, row);
            }
        }
        return Column.flat(result);
    }

    private void fill(int row, int start, int end) {
        int first = passed - 1;
        if (!isWithin(first, start, end)) {
            first++;
        } else if (!isWithin(passed, start, end) && isWithin(first - 1, start, end)) {
            first--;
        }
        if (!isWithin(first, start, end)) {
            result.appendNull();
        } else if (!isWithin(first + 1, start, end)) {
            result.append(values, (int) points.get(first));
        } else {
            int from = (int) points.get(first);
            int to = (int) points.get(first + 1);
            double span = halfDistance(from, to);
            append(from, to, span == 0 ? 0 : halfDistance(from, row) / span);
        }
    }

    private boolean isWithin(int point, int start, int end) {
        return point >= 0 && point < points.size() && points.get(point) >= start && points.get(point) < end;
    }

    /** Halves cannot overflow. */
    private double halfDistance(int from, int to) {
        if (keys instanceof LongVector longs) {
            return (double) ((longs.get(to) >> 1) - (longs.get(from) >> 1))
                    + ((longs.get(to) & 1) - (longs.get(from) & 1)) / 2.0;
        }
        return ((DoubleVector) keys).get(to) / 2 - ((DoubleVector) keys).get(from) / 2;
    }

    /** As in DuckDB, an exact value is cut off, except that one of 64 bits is rounded beyond its two points. An overflow is NULL. */
    private void append(int from, int to, double part) {
        boolean between = part >= 0 && part <= 1;
        if (values instanceof DoubleVector doubles) {
            double value = doubles.get(from) * (1 - part) + doubles.get(to) * part;
            ((DoubleVector) result).append(type == Type.Scalar.FLOAT ? (float) value : value);
        } else if (!Double.isFinite(part)) {
            result.appendNull();
        } else if (values instanceof LongVector longs && isSmall(longs.get(from)) && isSmall(longs.get(to))) {
            double value = longs.get(from) + (longs.get(to) - longs.get(from)) * part;
            appendIfFits((long) (between ? value : Math.rint(value)), Math.abs(value) < 0x1p63);
        } else {
            BigDecimal low = new BigDecimal(String.valueOf(values.getValue(from)));
            BigDecimal high = new BigDecimal(String.valueOf(values.getValue(to)));
            appendLarge(low.add(high.subtract(low).multiply(BigDecimal.valueOf(part)))
                    .setScale(
                            0, between || values instanceof Int128Vector ? RoundingMode.DOWN : RoundingMode.HALF_EVEN));
        }
    }

    private static boolean isSmall(long value) {
        return value > -EXACT && value < EXACT;
    }

    private void appendLarge(BigDecimal value) {
        if (type instanceof Type.Decimal decimal && result instanceof Int128Vector) {
            result.appendValue(value.precision() <= decimal.precision() ? value.toBigInteger() : null);
        } else {
            appendIfFits(value.longValue(), value.toBigInteger().bitLength() < Long.SIZE);
        }
    }

    private void appendIfFits(long value, boolean isLong) {
        boolean fits;
        if (type.isNumeric()) {
            fits = value <= Numbers.max(type) && value >= -Numbers.max(type) - (type.isInteger() ? 1 : 0);
        } else if (type == Type.Scalar.TIME) {
            fits = value >= 0 && value < Ticks.SECONDS_PER_DAY * Ticks.NANOS_PER_SECOND;
        } else {
            fits = type != Type.Scalar.DATE || value == (int) value;
        }
        if (isLong && fits) {
            ((LongVector) result).append(value);
        } else {
            result.appendNull();
        }
    }
}
