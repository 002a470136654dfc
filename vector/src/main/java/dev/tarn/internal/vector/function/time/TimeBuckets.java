package dev.tarn.internal.vector.function.time;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;

/** The kernel of {@code time_bucket}, whose arguments are a width, a time, and perhaps an origin or an offset. */
public final class TimeBuckets {
    private static final long FIRST_BUCKET =
            Ticks.ofLocal(LocalDate.of(2000, 1, 3).atStartOfDay());

    private TimeBuckets() {}

    public static Kernel kernel(List<Type> parameters, Type result) {
        boolean mixed = parameters.get(0) == Type.Scalar.INTERVAL;
        boolean onlyMonths = parameters.get(0) == Type.Scalar.INTERVAL_YEAR_MONTH;
        Type third = parameters.size() > 2 ? parameters.get(2) : Type.Scalar.NULL;
        boolean hasOrigin = third.equals(result);
        long firstMonth = CalendarUnit.MONTH.count(FIRST_BUCKET);
        return Kernels.longs(in -> {
            boolean ofMonths = mixed ? countsMonths(MixedInterval.read(in, 0)) : onlyMonths;
            long width = !mixed
                    ? in.getLong(0)
                    : ofMonths
                            ? MixedInterval.read(in, 0).months()
                            : MixedInterval.read(in, 0).length();
            if (width <= 0) {
                throw new TarnException(ErrorKind.INVALID_DATA, "The interval of time_bucket must be positive");
            }
            long time = moved(micros(in.getLong(1), result), third, in, -1);
            long origin = hasOrigin ? micros(in.getLong(2), result) : FIRST_BUCKET;
            long start = ofMonths
                    ? CalendarUnit.startOfMonth(floor(
                            CalendarUnit.MONTH.count(time),
                            width,
                            hasOrigin ? CalendarUnit.MONTH.count(origin) : firstMonth))
                    : floor(time, width, origin);
            long bucket = moved(start, third, in, 1);
            if (result == Type.Scalar.TIME) {
                return Math.floorMod(bucket, Ticks.MICROS_PER_DAY) * Ticks.NANOS_PER_MICRO;
            }
            return result == Type.Scalar.DATE ? Ticks.days(bucket) : bucket;
        });
    }

    private static boolean countsMonths(MixedInterval width) {
        if (width.months() != 0 && (width.days() != 0 || width.micros() != 0)) {
            throw new TarnException(
                    ErrorKind.INVALID_DATA, "The interval of time_bucket cannot have both months and days or time");
        }
        return width.months() != 0;
    }

    /** A time of day lies in 1970-01-01. */
    private static long micros(long time, Type type) {
        if (type == Type.Scalar.TIME) {
            return time / Ticks.NANOS_PER_MICRO;
        }
        return type == Type.Scalar.DATE ? Math.multiplyExact(time, Ticks.MICROS_PER_DAY) : time;
    }

    private static long floor(long value, long width, long origin) {
        return Math.subtractExact(value, Math.floorMod(Math.subtractExact(value, origin), width));
    }

    /** Moves a time by the third argument, if that is an offset. */
    private static long moved(long time, Type third, ArgumentRow in, int sign) {
        if (third == Type.Scalar.INTERVAL) {
            return TimeArithmetic.plus(
                    time, MixedInterval.read(in, 2).times(sign), Type.Timestamp.PLAIN, ZoneOffsets.of(ZoneOffset.UTC));
        }
        if (third == Type.Scalar.INTERVAL_DAY_TIME) {
            return Math.addExact(time, Math.multiplyExact(in.getLong(2), sign));
        }
        return third == Type.Scalar.INTERVAL_YEAR_MONTH ? TimeArithmetic.plusMonths(time, sign * in.getLong(2)) : time;
    }
}
