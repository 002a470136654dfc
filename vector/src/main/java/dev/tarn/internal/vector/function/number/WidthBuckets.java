package dev.tarn.internal.vector.function.number;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Int128Vector;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Finds a number's bucket among equally wide ones. The arguments are the number, two bounds and the count of buckets. */
public final class WidthBuckets {
    private WidthBuckets() {}

    /** Exact numbers get exact arithmetic, since 0.57 lies below the 57th hundredth as a double. */
    public static Kernel kernel(Type type) {
        return Kernels.longs(
                switch (type.layout()) {
                    case DOUBLE -> WidthBuckets::ofDoubles;
                    default -> in -> ofExact(in, type);
                });
    }

    private static long ofDoubles(ArgumentRow in) {
        // Halves, so that no difference overflows.
        double offset = in.getDouble(0) / 2 - in.getDouble(1) / 2;
        double span = in.getDouble(2) / 2 - in.getDouble(1) / 2;
        long count = count(in, span != 0 && Double.isFinite(span) && !Double.isNaN(offset));
        if (offset * Math.signum(span) < 0) {
            return 0;
        }
        if (span > 0 ? in.getDouble(0) >= in.getDouble(2) : in.getDouble(0) <= in.getDouble(2)) {
            return count + 1;
        }
        double product = offset * (double) count;
        return Math.min(count, (long) (Double.isFinite(product) ? product / span : offset / span * (double) count) + 1);
    }

    private static long ofExact(ArgumentRow in, Type type) {
        long x = small(in, 0);
        long low = small(in, 1);
        long high = small(in, 2);
        long count = count(in, in.vector(1).compare(in.id(1), in.vector(2), in.id(2)) != 0);
        long offset = high > low ? x - low : low - x;
        boolean fits = x != Long.MIN_VALUE && low != Long.MIN_VALUE && high != Long.MIN_VALUE;
        if (fits && Math.abs(offset) <= Long.MAX_VALUE / count) {
            return offset < 0 ? 0 : Math.min(count, offset * count / Math.abs(high - low)) + 1;
        }
        BigDecimal start = Numbers.toBigDecimal(in.getValue(1), type);
        BigDecimal before = Numbers.toBigDecimal(in.getValue(0), type)
                .subtract(start)
                .multiply(BigDecimal.valueOf(count))
                .divide(Numbers.toBigDecimal(in.getValue(2), type).subtract(start), 0, RoundingMode.FLOOR);
        return before.signum() < 0 ? 0 : before.min(BigDecimal.valueOf(count)).longValue() + 1;
    }

    /** Returns an unscaled value, or the lowest long if a difference of two such might overflow. */
    private static long small(ArgumentRow in, int argument) {
        long value;
        if (in.vector(argument) instanceof Int128Vector wide) {
            value = wide.low(in.id(argument));
            value = wide.high(in.id(argument)) == value >> 63 ? value : Long.MIN_VALUE;
        } else {
            value = in.getLong(argument);
        }
        return value > Long.MIN_VALUE / 2 && value < Long.MAX_VALUE / 2 ? value : Long.MIN_VALUE;
    }

    private static long count(ArgumentRow in, boolean hasSpan) {
        long count = in.getLong(3);
        if (!hasSpan || count <= 0 || count == Long.MAX_VALUE) {
            throw new TarnException(
                    ErrorKind.INVALID_DATA,
                    "width_bucket takes a number that is not NaN, two finite bounds that differ, and a positive count");
        }
        return count;
    }
}
