package dev.tarn.internal.vector.expression.cast;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.Int128Vector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.kernel.Int128;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.expression.kernel.Rounding;
import dev.tarn.internal.vector.function.time.Ticks;
import dev.tarn.internal.vector.function.time.ZoneOffsets;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Loops for the common casts between scalars. They give what {@link Conversions} does, and leave it every unusual value. */
final class ScalarCasts {
    private ScalarCasts() {}

    /** Returns {@code general} for a pair that has no loop of its own. */
    static Kernel kernel(Type from, Type to, boolean orNull, ZoneId zone, Kernel general) {
        Kernel quick = quick(from, to, orNull, zone, general);
        return quick == null ? general : quick;
    }

    private static @Nullable Kernel quick(Type from, Type to, boolean orNull, ZoneId zone, Kernel general) {
        Kernels.RowWriter oneRow =
                (in, out) -> general.apply(List.of(new Column(in.vector(0), new int[] {in.id(0)})), 1, out);
        if (to == Scalar.VARCHAR) {
            return from == Scalar.VARCHAR || from == Scalar.VARIANT ? null : Printers.kernel(from, zone);
        }
        if (from == Scalar.VARCHAR) {
            return TextCasts.fromText(to, orNull, zone, oneRow);
        }
        if (from.layout() == Layout.INT128 && to == Scalar.BOOLEAN) {
            Int128 value = new Int128();
            return Kernels.booleans(in -> !value.set(in.vector(0), in.id(0)).isZero());
        }
        if (from.layout() == Layout.DOUBLE) {
            return fromFloating(from, to, oneRow);
        }
        if (from.layout() != Layout.LONG) {
            return null;
        }
        return Numbers.isExact(from) || from == Scalar.BOOLEAN
                ? fromExact(from, to, general)
                : fromTime(from, to, zone, general);
    }

    private static @Nullable Kernel fromFloating(Type from, Type to, Kernels.RowWriter general) {
        if (to == Scalar.BOOLEAN) {
            return Kernels.booleans(in -> in.getDouble(0) != 0);
        }
        if (to == Scalar.FLOAT) {
            return Kernels.eachRow((in, out) -> {
                if (Math.abs(in.getDouble(0)) <= Float.MAX_VALUE) {
                    ((DoubleVector) out).append((float) in.getDouble(0));
                } else {
                    general.write(in, out);
                }
            });
        }
        if (to.isInteger()) {
            double bound = Math.min((double) Numbers.max(to), 0x1p62);
            return Kernels.eachRow((in, out) -> {
                if (Math.abs(in.getDouble(0)) <= bound) {
                    ((LongVector) out).append((long) Math.rint(in.getDouble(0)));
                } else {
                    general.write(in, out);
                }
            });
        }
        if (!(to instanceof Type.Decimal decimal)) {
            return null;
        }
        Kernels.RowWriter byDigits = roundDigits(from, decimal, general);
        return from == Scalar.DOUBLE && decimal.scale() <= Type.Decimal.MAX_LONG_PRECISION
                ? toDecimal(decimal, byDigits)
                : Kernels.eachRow(byDigits);
    }

    /** Rounds the decimal that a number prints as. */
    private static Kernels.RowWriter roundDigits(Type from, Type.Decimal to, Kernels.RowWriter general) {
        ShortestDecimal decimal = new ShortestDecimal(from);
        long max = to.layout() == Layout.LONG ? Numbers.max(to) : Long.MAX_VALUE;
        return (in, out) -> {
            double value = in.getDouble(0);
            long size = decimal.find(value) ? Numbers.movePoint(decimal.digits(), to.scale() - decimal.places()) : -1;
            if (size < 0 || size > max) {
                general.write(in, out);
            } else {
                Numbers.append(value < 0 ? -size : size, out);
            }
        };
    }

    /**
     * Does the same without finding its digits. The midpoint between two results has at most 15 digits, so a double prints
     * as that or more just if it is at least the midpoint's own double.
     */
    private static Kernel toDecimal(Type.Decimal to, Kernels.RowWriter general) {
        double factor = (double) Numbers.powerOfTen(to.scale());
        double bound = (double) (Numbers.powerOfTen(Math.min(to.precision(), 14)) - 1);
        return Kernels.eachRow((in, out) -> {
            double value = in.getDouble(0);
            double below = Math.floor(Math.abs(value) * factor);
            if (!(below < bound)) {
                general.write(in, out);
                return;
            }
            long size = (long) below + (Math.abs(value) >= (below + 0.5) / factor ? 1 : 0);
            Numbers.append(value < 0 ? -size : size, out);
        });
    }

    private static @Nullable Kernel fromExact(Type from, Type to, Kernel general) {
        if (to == Scalar.DOUBLE) {
            return toDouble(Numbers.scale(from));
        }
        if (to == Scalar.BOOLEAN) {
            return Kernels.mapLongs(value -> (value | -value) >>> 63);
        }
        if (to == Scalar.FLOAT) {
            return toFloat(Numbers.scale(from), general);
        }
        int shift = Numbers.scale(to) - Numbers.scale(from);
        if (Numbers.isExact(to) && to.layout() == Layout.LONG && shift < 0) {
            long divisor = Numbers.powerOfTen(-shift);
            long bound = Numbers.max(to) > Long.MAX_VALUE / divisor ? Long.MAX_VALUE : Numbers.max(to) * divisor;
            return within(
                    bound, Kernels.mapLongs(value -> Rounding.divide(value, divisor, RoundingMode.HALF_UP)), general);
        }
        if (!Numbers.isExact(to) || shift < 0 || shift > Type.Decimal.MAX_LONG_PRECISION) {
            return null;
        }
        long factor = Numbers.powerOfTen(shift);
        if (from == Scalar.BOOLEAN && to.isInteger()) {
            return Kernels.identity();
        }
        if (to.layout() == Layout.LONG) {
            return within(Numbers.max(to) / factor, Kernels.mapLongs(value -> value * factor), general);
        }
        return Coercion.isLossless(from, to) ? toWide(factor) : null;
    }

    private static @Nullable Kernel fromTime(Type from, Type to, ZoneId zone, Kernel general) {
        if (from == Scalar.DATE && to instanceof Type.Timestamp target) {
            long perSecond = target.ticksPerSecond();
            long perDay = perSecond * Ticks.SECONDS_PER_DAY;
            ZoneOffsets offsets = ZoneOffsets.of(target, zone);
            Kernel midnights = Kernels.mapLongs(
                    days -> days * perDay - offsets.atReading(days * Ticks.SECONDS_PER_DAY) * perSecond);
            return within(Long.MAX_VALUE / perDay - 1, midnights, general);
        }
        if (!(from instanceof Type.Timestamp source)) {
            return null;
        }
        Kernel fixed =
                !source.zoned() || zone.getRules().isFixedOffset() ? atFixedOffset(source, to, zone, general) : null;
        return fixed == null ? onClock(source, to, zone, general) : fixed;
    }

    private static @Nullable Kernel atFixedOffset(Type.Timestamp source, Type to, ZoneId zone, Kernel general) {
        long offset = ZoneOffsets.of(source, zone).atInstant(0) * source.ticksPerSecond();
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

    /** Casts a timestamp by way of what the session's clock shows. */
    private static @Nullable Kernel onClock(Type.Timestamp source, Type to, ZoneId zone, Kernel general) {
        boolean staysZoned = source.zoned() && to instanceof Type.Timestamp target && target.zoned();
        ZoneId clock = staysZoned ? ZoneOffset.UTC : zone;
        ZoneOffsets shown = ZoneOffsets.of(source, clock);
        LongUnaryOperator reading = ticks -> {
            long seconds = Ticks.seconds(ticks, source);
            return seconds + shown.atInstant(seconds);
        };
        if (to == Scalar.DATE) {
            return Kernels.mapLongs(ticks -> Math.floorDiv(reading.applyAsLong(ticks), Ticks.SECONDS_PER_DAY));
        }
        if (to == Scalar.TIME) {
            return Kernels.mapLongs(
                    ticks -> Math.floorMod(reading.applyAsLong(ticks), Ticks.SECONDS_PER_DAY) * Ticks.NANOS_PER_SECOND
                            + Ticks.nanos(ticks, source));
        }
        if (!(to instanceof Type.Timestamp target)) {
            return null;
        }
        ZoneOffsets read = ZoneOffsets.of(target, clock);
        long safeSeconds =
                Long.MAX_VALUE / Math.max(source.ticksPerSecond(), target.ticksPerSecond()) - Ticks.SECONDS_PER_DAY;
        Kernel quick = Kernels.mapLongs(ticks -> {
            long seconds = reading.applyAsLong(ticks);
            return Ticks.of(seconds - read.atReading(seconds), Ticks.nanos(ticks, source), target);
        });
        return within(safeSeconds * source.ticksPerSecond(), quick, general);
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

    /** One division rounds correctly where a float holds both operands. */
    private static Kernel toFloat(int scale, Kernel general) {
        float factor = (float) Numbers.powerOfTen(scale);
        Kernel quick = Kernels.doubles(in -> (float) in.getLong(0) / factor);
        return scale == 0 ? quick : scale <= 10 ? within(1 << 24, quick, general) : general;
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
