package dev.tarn.internal.vector.function.time;

import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;

/** Moves between {@code java.time} and the counts that vectors hold. Overflow is an {@link ArithmeticException}. */
@PerValue
public final class Ticks {
    public static final long MICROS_PER_SECOND = 1_000_000L;
    public static final long MICROS_PER_MINUTE = 60 * MICROS_PER_SECOND;
    public static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;
    public static final long MICROS_PER_DAY = 24 * MICROS_PER_HOUR;
    public static final long NANOS_PER_MICRO = 1_000L;
    public static final long NANOS_PER_SECOND = 1_000_000_000L;
    public static final long SECONDS_PER_DAY = 86_400L;

    private Ticks() {}

    /** Reads ticks as if they were counted in UTC. */
    public static Instant toInstant(long ticks, Type.Timestamp type) {
        long perSecond = type.ticksPerSecond();
        return Instant.ofEpochSecond(
                Math.floorDiv(ticks, perSecond), Math.floorMod(ticks, perSecond) * (NANOS_PER_SECOND / perSecond));
    }

    /** Drops the digits that the type's precision has no room for. */
    public static long of(Instant instant, Type.Timestamp type) {
        return ofExact(instant.getEpochSecond(), instant.getNano(), type);
    }

    /** As for an instant. */
    static long ofExact(long seconds, int nanos, Type.Timestamp type) {
        long perSecond = type.ticksPerSecond();
        // Counting back from the next second keeps the product in range for the very lowest values.
        long borrow = seconds < 0 ? 1 : 0;
        return Math.addExact(Math.multiplyExact(seconds + borrow, perSecond), of(0, nanos, type) - borrow * perSecond);
    }

    /** As for an instant, which the caller knows the type to hold. */
    public static long of(long seconds, int nanos, Type.Timestamp type) {
        int kept = type.precision() == 6 ? nanos : nanos - nanos % (int) Numbers.powerOfTen(9 - type.precision());
        return type.countsNanos() ? seconds * NANOS_PER_SECOND + kept : seconds * MICROS_PER_SECOND + kept / 1_000;
    }

    /** Returns the whole seconds of {@link #toInstant}. Each branch divides by a constant, which is far cheaper. */
    public static long seconds(long ticks, Type.Timestamp type) {
        return type.countsNanos() ? Math.floorDiv(ticks, NANOS_PER_SECOND) : Math.floorDiv(ticks, MICROS_PER_SECOND);
    }

    /** Returns the nanoseconds beyond {@link #seconds}. */
    public static int nanos(long ticks, Type.Timestamp type) {
        return (int)
                (type.countsNanos()
                        ? Math.floorMod(ticks, NANOS_PER_SECOND)
                        : Math.floorMod(ticks, MICROS_PER_SECOND) * NANOS_PER_MICRO);
    }

    /** Returns the day of a plain timestamp of microseconds. */
    public static long days(long micros) {
        return Math.floorDiv(micros, MICROS_PER_DAY);
    }

    /** Returns what a clock shows: for a zoned timestamp one in {@code zone}, for a plain one the value itself. */
    public static ZonedDateTime toClock(long ticks, Type.Timestamp type, ZoneId zone) {
        return toInstant(ticks, type).atZone(type.zoned() ? zone : ZoneOffset.UTC);
    }

    /** Undoes {@link #toClock}. Of a reading that occurs twice it takes the later, as DuckDB does. */
    public static long ofClock(LocalDateTime reading, Type.Timestamp type, ZoneId zone) {
        return of(
                reading.atZone(type.zoned() ? zone : ZoneOffset.UTC)
                        .withLaterOffsetAtOverlap()
                        .toInstant(),
                type);
    }

    /** Reads a plain timestamp of microseconds. */
    public static LocalDateTime toLocal(long micros) {
        return LocalDateTime.ofEpochSecond(
                Math.floorDiv(micros, MICROS_PER_SECOND),
                (int) (Math.floorMod(micros, MICROS_PER_SECOND) * NANOS_PER_MICRO),
                ZoneOffset.UTC);
    }

    /** Undoes {@link #toLocal}. */
    public static long ofLocal(LocalDateTime reading) {
        return of(reading.toInstant(ZoneOffset.UTC), Type.Timestamp.PLAIN);
    }

    /** Returns the nearest number of microseconds. */
    public static long ofSeconds(double seconds) {
        return round(seconds * MICROS_PER_SECOND);
    }

    /** Returns the nearest whole number of ticks. */
    public static long round(double ticks) {
        if (Double.isNaN(ticks) || Math.abs(ticks) >= 0x1p63) {
            throw new ArithmeticException(ticks + " microseconds");
        }
        return (long) Math.rint(ticks);
    }
}
