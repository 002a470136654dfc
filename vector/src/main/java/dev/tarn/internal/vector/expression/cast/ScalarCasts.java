package dev.tarn.internal.vector.expression.cast;

import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.Int128Vector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.function.time.Ticks;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Loops for the common casts between scalars. They give what {@link Conversions} does, and leave it every unusual value. */
final class ScalarCasts {
    private ScalarCasts() {}

    /** Returns {@code general} for a pair that has no loop of its own. */
    static Kernel kernel(Type from, Type to, boolean orNull, ZoneId zone, Kernel general) {
        if (from.layout() != Layout.LONG) {
            return general;
        }
        if (from.isInteger() && to == Scalar.VARCHAR) {
            return Kernels.strings(in -> Long.toString(in.getLong(0)));
        }
        Kernel quick = Numbers.isExact(from) ? fromExact(from, to, general) : fromTime(from, to, zone, general);
        return quick == null ? general : quick;
    }

    private static @Nullable Kernel fromExact(Type from, Type to, Kernel general) {
        if (to == Scalar.DOUBLE) {
            return toDouble(Numbers.scale(from));
        }
        int shift = Numbers.scale(to) - Numbers.scale(from);
        if (!Numbers.isExact(to) || shift < 0 || shift > Type.Decimal.MAX_LONG_PRECISION) {
            return null;
        }
        long factor = Numbers.powerOfTen(shift);
        if (to.layout() == Layout.LONG) {
            return within(Numbers.max(to) / factor, Kernels.mapLongs(value -> value * factor), general);
        }
        return Coercion.isLossless(from, to) ? toWide(factor) : null;
    }

    private static @Nullable Kernel fromTime(Type from, Type to, ZoneId zone, Kernel general) {
        if (from == Scalar.DATE && to instanceof Type.Timestamp target && !target.zoned()) {
            long perDay = target.ticksPerSecond() * Ticks.SECONDS_PER_DAY;
            return within(Long.MAX_VALUE / perDay, Kernels.mapLongs(days -> days * perDay), general);
        }
        if (!(from instanceof Type.Timestamp source)
                || (source.zoned() && !zone.getRules().isFixedOffset())) {
            return null;
        }
        long offset = source.zoned()
                ? zone.getRules().getOffset(Instant.EPOCH).getTotalSeconds() * source.ticksPerSecond()
                : 0;
        long perDay = source.ticksPerSecond() * Ticks.SECONDS_PER_DAY;
        long safe = Long.MAX_VALUE - perDay;
        if (to == Scalar.DATE) {
            return within(safe, Kernels.mapLongs(ticks -> Math.floorDiv(ticks + offset, perDay)), general);
        }
        long perMicro = source.ticksPerSecond() / Ticks.MICROS_PER_SECOND;
        return to.equals(Type.Timestamp.PLAIN)
                ? within(safe, Kernels.mapLongs(ticks -> Math.floorDiv(ticks + offset, perMicro)), general)
                : null;
    }

    /** Takes the quick way for batches in which no value is further from zero than {@code bound}. */
    private static Kernel within(long bound, Kernel quick, Kernel general) {
        return (arguments, rows, out) -> {
            LongVector values = arguments.get(0).longs();
            int[] ids = arguments.get(0).ids();
            boolean outside = false;
            for (int row = 0; row < rows; row++) {
                long value = values.get(ids[row]);
                outside |= value > bound || value < -bound;
            }
            (outside ? general : quick).apply(arguments, rows, out);
        };
    }

    private static Kernel toDouble(int scale) {
        return (arguments, rows, out) -> {
            LongVector values = arguments.get(0).longs();
            int[] ids = arguments.get(0).ids();
            DoubleVector results = (DoubleVector) out;
            int start = results.extend(rows);
            for (int row = 0; row < rows; row++) {
                results.set(start + row, Conversions.toDouble(values.get(ids[row]), scale));
            }
        };
    }

    private static Kernel toWide(long factor) {
        return (arguments, rows, out) -> {
            LongVector values = arguments.get(0).longs();
            int[] ids = arguments.get(0).ids();
            Int128Vector results = (Int128Vector) out;
            int start = results.extend(rows);
            for (int row = 0; row < rows; row++) {
                long value = values.get(ids[row]);
                results.set(start + row, Math.multiplyHigh(value, factor), value * factor);
            }
        };
    }
}
