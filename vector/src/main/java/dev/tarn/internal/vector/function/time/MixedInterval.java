package dev.tarn.internal.vector.function.time;

import dev.tarn.internal.vector.data.batch.Int128Vector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Period;
import java.time.temporal.ChronoUnit;
import java.util.function.DoubleUnaryOperator;
import org.apache.arrow.vector.PeriodDuration;
import org.jspecify.annotations.Nullable;

/**
 * A value of the type INTERVAL: months, days and microseconds, each with its own sign.
 *
 * <p>It is held in 128 bits. The high word is its {@link #length}, so that intervals sort by that. The low one is the months above the
 * days, from which the microseconds follow. Whatever does not fit throws {@link ArithmeticException}.
 */
public record MixedInterval(long months, long days, long micros) {
    static final int DAYS_PER_MONTH = 30;
    private static final double DAYS_PER_YEAR = 365.25;

    /** Reads a physical value of any interval type. Whole days of microseconds become days. */
    public static MixedInterval of(Object value, Type type) {
        if (value instanceof BigInteger wide) {
            return unpack(wide.shiftRight(Long.SIZE).longValue(), wide.longValue());
        }
        long count = (Long) value;
        return type == Scalar.INTERVAL_YEAR_MONTH
                ? new MixedInterval(count, 0, 0)
                : new MixedInterval(0, count / Ticks.MICROS_PER_DAY, count % Ticks.MICROS_PER_DAY);
    }

    public static MixedInterval of(PeriodDuration amount) {
        return new MixedInterval(
                amount.getPeriod().toTotalMonths(),
                amount.getPeriod().get(ChronoUnit.DAYS),
                amount.getDuration().dividedBy(ChronoUnit.MICROS.getDuration()));
    }

    public static MixedInterval read(ArgumentRow in, int argument) {
        return read(in.vector(argument), in.id(argument));
    }

    public static MixedInterval read(Vector values, int index) {
        Int128Vector wide = (Int128Vector) values;
        return unpack(wide.high(index), wide.low(index));
    }

    private static MixedInterval unpack(long length, long calendar) {
        long months = calendar >> Integer.SIZE;
        long days = (int) calendar;
        return new MixedInterval(months, days, length - (months * DAYS_PER_MONTH + days) * Ticks.MICROS_PER_DAY);
    }

    /** Returns the microseconds by which intervals compare, in which a month is 30 days. */
    public long length() {
        return Math.addExact(Math.multiplyExact(months * DAYS_PER_MONTH + days, Ticks.MICROS_PER_DAY), micros);
    }

    private long calendar() {
        return (long) Math.toIntExact(months) << Integer.SIZE | Integer.toUnsignedLong(Math.toIntExact(days));
    }

    public void appendTo(Vector out) {
        long calendar = calendar();
        long length = length();
        Int128Vector wide = (Int128Vector) out;
        wide.set(wide.extend(1), length, calendar);
    }

    /** Returns the physical value in an interval type, or null if that cannot hold it. */
    public @Nullable Object to(Type type) {
        try {
            if (type == Scalar.INTERVAL_YEAR_MONTH) {
                return days == 0 && micros == 0 ? (Object) (long) Math.toIntExact(months) : null;
            } else if (type == Scalar.INTERVAL_DAY_TIME) {
                return months == 0 ? (Object) length() : null;
            }
            return new BigInteger(ByteBuffer.allocate(2 * Long.BYTES)
                    .putLong(length())
                    .putLong(calendar())
                    .array());
        } catch (ArithmeticException e) {
            return null;
        }
    }

    public PeriodDuration toJava() {
        return new PeriodDuration(
                Period.of(0, (int) months, (int) days).normalized(), Duration.of(micros, ChronoUnit.MICROS));
    }

    /** Returns the seconds, in which a year is 365.25 days. */
    public double epoch() {
        long years = months / 12;
        return (years * DAYS_PER_YEAR + months % 12 * DAYS_PER_MONTH + days) * Ticks.SECONDS_PER_DAY
                + (double) micros / Ticks.MICROS_PER_SECOND;
    }

    public MixedInterval plus(MixedInterval other) {
        return new MixedInterval(
                Math.addExact(months, other.months),
                Math.addExact(days, other.days),
                Math.addExact(micros, other.micros));
    }

    public MixedInterval times(long factor) {
        return new MixedInterval(
                Math.multiplyExact(months, factor),
                Math.multiplyExact(days, factor),
                Math.multiplyExact(micros, factor));
    }

    /** Multiplies or divides each part. What is left of a month becomes days, and what is left of a day time. */
    public MixedInterval scaled(DoubleUnaryOperator scale) {
        double newMonths = scale.applyAsDouble((double) months);
        double newDays = scale.applyAsDouble((double) days);
        double spareDays = toMillionths(newMonths % 1 * DAYS_PER_MONTH);
        double spareSeconds = toMillionths((newDays % 1 + spareDays % 1) * Ticks.SECONDS_PER_DAY);
        double newMicros = Math.rint(
                scale.applyAsDouble((double) micros) + spareSeconds % Ticks.SECONDS_PER_DAY * Ticks.MICROS_PER_SECOND);
        if (!(Math.abs(newMicros) < 0x1p63 && Math.abs(newDays) < 0x1p31)) {
            throw new ArithmeticException("interval overflow");
        }
        return new MixedInterval(
                (long) newMonths,
                (long) newDays + (long) spareDays + (long) (spareSeconds / Ticks.SECONDS_PER_DAY),
                (long) newMicros);
    }

    private static double toMillionths(double value) {
        return Math.rint(value * 1e6) / 1e6;
    }

    /** Divides a total exactly, but for the last microsecond. */
    public MixedInterval mean(long count) {
        long spareDays = months % count * DAYS_PER_MONTH;
        long spareMicros = Math.multiplyExact(days % count + spareDays % count, Ticks.MICROS_PER_DAY);
        return new MixedInterval(
                months / count,
                days / count + spareDays / count,
                micros / count + spareMicros / count + (micros % count + spareMicros % count) / count);
    }

    public MixedInterval truncated(CalendarUnit unit) {
        if (unit.months() > 0) {
            return new MixedInterval(months - months % unit.months(), 0, 0);
        }
        return unit.micros() >= Ticks.MICROS_PER_DAY
                ? new MixedInterval(months, days - days % (unit.micros() / Ticks.MICROS_PER_DAY), 0)
                : new MixedInterval(months, days, micros - micros % unit.micros());
    }

    public long get(TimeField field) {
        return switch (field) {
            case MICROSECOND, MILLISECOND, SECOND, MINUTE ->
                Long.signum(micros) * field.of(Math.abs(micros % Ticks.MICROS_PER_DAY));
            case HOUR -> micros / Ticks.MICROS_PER_HOUR;
            case DAY -> days;
            case MONTH -> months % 12;
            case QUARTER -> months % 12 / 3 + 1;
            case YEAR -> months / 12;
            case DECADE -> months / 120;
            case CENTURY -> months / 1_200;
            case MILLENNIUM -> months / 12_000;
            case WEEK, DOW, ISODOW, DOY, ISOYEAR, YEARWEEK ->
                throw new IllegalArgumentException("An INTERVAL has no " + field);
        };
    }

    /** Subtracts plain timestamps field by field. Days are borrowed from the month of the earlier one. */
    public static MixedInterval age(long end, long start) {
        if (end < start) {
            return between(end, start).times(-1);
        }
        return between(start, end);
    }

    private static MixedInterval between(long early, long late) {
        long from = Civil.date(Ticks.days(early));
        long micros = Math.floorMod(late, Ticks.MICROS_PER_DAY) - Math.floorMod(early, Ticks.MICROS_PER_DAY);
        long days = TimeField.DAY.of(late) - Civil.day(from) - (micros < 0 ? 1 : 0);
        return new MixedInterval(
                CalendarUnit.MONTH.count(late) - CalendarUnit.MONTH.count(early) - (days < 0 ? 1 : 0),
                days < 0 ? days + Civil.lengthOfMonth(Civil.year(from), Civil.month(from)) : days,
                Math.floorMod(micros, Ticks.MICROS_PER_DAY));
    }
}
