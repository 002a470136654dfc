package dev.tarn.internal.vector.function.time;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import java.time.LocalDate;
import java.util.List;

/** The kernel of {@code time_bucket}, whose arguments are a width, a time, and perhaps an origin or an offset. */
public final class TimeBuckets {
    private static final long FIRST_BUCKET =
            Ticks.ofLocal(LocalDate.of(2000, 1, 3).atStartOfDay());

    private TimeBuckets() {}

    public static Kernel kernel(List<Type> parameters, Type result) {
        boolean ofMonths = parameters.get(0) == Type.Scalar.INTERVAL_YEAR_MONTH;
        boolean ofDates = result == Type.Scalar.DATE;
        Type third = parameters.size() > 2 ? parameters.get(2) : Type.Scalar.NULL;
        boolean hasOrigin = third.equals(result);
        long firstMonth = CalendarUnit.MONTH.count(FIRST_BUCKET);
        return Kernels.longs(in -> {
            long width = in.getLong(0);
            if (width <= 0) {
                throw new TarnException(ErrorKind.INVALID_DATA, "The interval of time_bucket must be positive");
            }
            long time = moved(micros(in.getLong(1), ofDates), third, in, -1);
            long origin = hasOrigin ? micros(in.getLong(2), ofDates) : FIRST_BUCKET;
            long start = ofMonths
                    ? CalendarUnit.startOfMonth(floor(
                            CalendarUnit.MONTH.count(time),
                            width,
                            hasOrigin ? CalendarUnit.MONTH.count(origin) : firstMonth))
                    : floor(time, width, origin);
            long bucket = moved(start, third, in, 1);
            return ofDates ? Ticks.days(bucket) : bucket;
        });
    }

    private static long micros(long time, boolean isDate) {
        return isDate ? Math.multiplyExact(time, Ticks.MICROS_PER_DAY) : time;
    }

    private static long floor(long value, long width, long origin) {
        return Math.subtractExact(value, Math.floorMod(Math.subtractExact(value, origin), width));
    }

    /** Moves a time by the third argument, if that is an offset. */
    private static long moved(long time, Type third, ArgumentRow in, int sign) {
        if (third == Type.Scalar.INTERVAL_DAY_TIME) {
            return Math.addExact(time, Math.multiplyExact(in.getLong(2), sign));
        }
        return third == Type.Scalar.INTERVAL_YEAR_MONTH ? TimeArithmetic.plusMonths(time, sign * in.getLong(2)) : time;
    }
}
