package dev.tarn.internal.vector.function.time;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.failure.Suggestions;
import dev.tarn.internal.vector.data.memory.ByteSizes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.TreeSet;
import java.util.function.LongUnaryOperator;

/** Kernels that move and measure timestamps. The timestamp is the first argument. */
public final class TimeArithmetic {
    /** The microseconds of so many months fit a long. */
    private static final long SAFE_MONTHS = 1_000_000;

    private TimeArithmetic() {}

    /** Adds, or with a sign of -1 subtracts, an interval. Months, and whole days, keep the time on the clock. */
    public static Kernel shift(Type.Timestamp type, Type interval, int sign, ZoneId zone) {
        if (interval == Type.Scalar.INTERVAL) {
            ZoneOffsets offsets = ZoneOffsets.of(type, zone);
            return Kernels.longs(
                    in -> plus(in.getLong(0), MixedInterval.read(in, 1).times(sign), type, offsets));
        }
        return shift(
                type,
                interval == Type.Scalar.INTERVAL_YEAR_MONTH ? CalendarUnit.MONTH : CalendarUnit.MICROSECOND,
                true,
                sign,
                zone);
    }

    /** As for an interval, but the second argument is a number of units. Hours and less are elapsed time, however many. */
    public static Kernel shift(Type.Timestamp type, CalendarUnit unit, int sign, ZoneId zone) {
        return shift(type, unit, unit.micros() >= Ticks.MICROS_PER_DAY, sign, zone);
    }

    private static Kernel shift(Type.Timestamp type, CalendarUnit unit, boolean countsDays, int sign, ZoneId zone) {
        if (unit.months() > 0 && type.equals(Type.Timestamp.PLAIN)) {
            return Kernels.longs(
                    in -> plusMonths(in.getLong(0), Math.multiplyExact(in.getLong(1), sign * unit.months())));
        }
        ZoneOffsets offsets = ZoneOffsets.of(type, zone);
        if (unit.months() > 0) {
            return Kernels.longs(in -> {
                long reading = offsets.reading(Ticks.seconds(in.getLong(0), type));
                long days = Math.floorDiv(reading, Ticks.SECONDS_PER_DAY);
                long later = dayAfterMonths(days, Math.multiplyExact(in.getLong(1), sign * unit.months()));
                return withReading(in.getLong(0), reading + (later - days) * Ticks.SECONDS_PER_DAY, type, offsets);
            });
        }
        long perMicro = sign * type.ticksPerSecond() / Ticks.MICROS_PER_SECOND;
        boolean daysVary = countsDays && type.zoned() && !zone.getRules().isFixedOffset();
        return Kernels.longs(in -> {
            long micros = Math.multiplyExact(in.getLong(1), unit.micros());
            long ticks = in.getLong(0);
            if (!daysVary || micros == 0 || micros % Ticks.MICROS_PER_DAY != 0) {
                return Math.addExact(ticks, Math.multiplyExact(micros, perMicro));
            }
            long reading = offsets.reading(Ticks.seconds(ticks, type));
            return withReading(ticks, reading + sign * (micros / Ticks.MICROS_PER_SECOND), type, offsets);
        });
    }

    /** Adds the months and then the days on the clock. The time elapses last, or as in DuckDB first if an instant is moved back. */
    static long plus(long ticks, MixedInterval interval, Type.Timestamp type, ZoneOffsets offsets) {
        long elapsed = Math.multiplyExact(interval.micros(), type.ticksPerSecond() / Ticks.MICROS_PER_SECOND);
        boolean timeFirst = type.zoned() && (interval.months() < 0 || interval.days() < 0 || elapsed < 0);
        long moved = timeFirst ? Math.addExact(ticks, elapsed) : ticks;
        if (interval.months() != 0) {
            moved = next(moved, interval.months(), true, type, offsets);
        }
        if (interval.days() != 0) {
            moved = next(moved, Math.multiplyExact(interval.days(), Ticks.MICROS_PER_DAY), false, type, offsets);
        }
        return timeFirst ? moved : Math.addExact(moved, elapsed);
    }

    /** Lists the timestamps from the first argument to the second. Each is the one before it, shifted by the third. */
    public static Kernel series(Type.Timestamp type, Type interval, boolean withStop, ZoneId zone) {
        ZoneOffsets offsets = ZoneOffsets.of(type, zone);
        boolean months = interval == Type.Scalar.INTERVAL_YEAR_MONTH;
        return Kernels.lists((in, elements) -> {
            long stop = in.getLong(1);
            MixedInterval mixed = interval == Type.Scalar.INTERVAL ? oneWay(MixedInterval.read(in, 2)) : null;
            long step = mixed == null ? in.getLong(2) : mixed.length();
            if (step == 0) {
                throw new TarnException(ErrorKind.INVALID_DATA, "The step of a series cannot be 0.");
            }
            int direction = Long.signum(step);
            double ticksPerStep = (months ? 31.0 * Ticks.MICROS_PER_DAY : 1.0)
                    * step
                    * type.ticksPerSecond()
                    / Ticks.MICROS_PER_SECOND;
            ByteSizes.checkLength((long) Math.max(0, ((double) stop - in.getLong(0)) / ticksPerStep * Long.BYTES));
            long ticks = in.getLong(0);
            while (ticks == stop ? withStop : Long.compare(stop, ticks) == direction) {
                ((LongVector) elements).append(ticks);
                long next =
                        mixed == null ? next(ticks, step, months, type, offsets) : plus(ticks, mixed, type, offsets);
                if (Long.compare(next, ticks) != direction) {
                    // A zone has skipped the whole day that the step leads back to.
                    next = mixed == null
                            ? next(ticks, 2 * step, months, type, offsets)
                            : plus(ticks, mixed.times(2), type, offsets);
                }
                ticks = next;
            }
        });
    }

    private static MixedInterval oneWay(MixedInterval step) {
        if (Math.min(step.months(), Math.min(step.days(), step.micros())) < 0
                && Math.max(step.months(), Math.max(step.days(), step.micros())) > 0) {
            throw new TarnException(ErrorKind.INVALID_DATA, "The parts of the step of a series cannot differ in sign.");
        }
        return step;
    }

    private static long next(long ticks, long step, boolean months, Type.Timestamp type, ZoneOffsets offsets) {
        if (!months && step % Ticks.MICROS_PER_DAY != 0) {
            return Math.addExact(ticks, Math.multiplyExact(step, type.ticksPerSecond() / Ticks.MICROS_PER_SECOND));
        }
        long reading = offsets.reading(Ticks.seconds(ticks, type));
        long day = Math.floorDiv(reading, Ticks.SECONDS_PER_DAY);
        long days = months ? dayAfterMonths(day, step) - day : step / Ticks.MICROS_PER_DAY;
        return withReading(ticks, reading + days * Ticks.SECONDS_PER_DAY, type, offsets);
    }

    /** Moves a timestamp to a second on its clock, and keeps its fraction. */
    private static long withReading(long ticks, long reading, Type.Timestamp type, ZoneOffsets offsets) {
        return Ticks.ofExact(reading - offsets.atReading(reading), Ticks.nanos(ticks, type), type);
    }

    private static long dayAfterMonths(long days, long months) {
        return months < -SAFE_MONTHS || months > SAFE_MONTHS
                ? LocalDate.ofEpochDay(days).plusMonths(months).toEpochDay()
                : Civil.plusMonths(days, months);
    }

    /** Gives what a clock in one zone shows when one in another shows a plain timestamp. */
    public static Kernel moveClock(Type.Timestamp type, ZoneId from, ZoneId to) {
        ZoneOffsets source = ZoneOffsets.of(from);
        ZoneOffsets target = ZoneOffsets.of(to);
        return Kernels.mapLongs(ticks -> {
            long reading = Ticks.seconds(ticks, type);
            return Ticks.ofExact(
                    target.reading(reading - source.atFirstReading(reading)), Ticks.nanos(ticks, type), type);
        });
    }

    /** Moves a plain timestamp of microseconds. */
    public static long plusMonths(long micros, long months) {
        if (months < -SAFE_MONTHS || months > SAFE_MONTHS) {
            return Ticks.ofLocal(Ticks.toLocal(micros).plusMonths(months));
        }
        long days = Ticks.days(micros);
        return Math.addExact(micros, (Civil.plusMonths(days, months) - days) * Ticks.MICROS_PER_DAY);
    }

    /** Moves a time of day, wrapping around midnight. */
    public static Kernel shiftTimeOfDay(int sign) {
        return Kernels.longs(in -> plusMicros(in.getLong(0), in.getLong(1), sign));
    }

    public static long plusMicros(long timeOfDay, long micros, int sign) {
        return Math.floorMod(
                timeOfDay + sign * (micros % Ticks.MICROS_PER_DAY) * Ticks.NANOS_PER_MICRO,
                Ticks.MICROS_PER_DAY * Ticks.NANOS_PER_MICRO);
    }

    /** Truncates timestamps of microseconds; zoned ones by the clock in {@code zone}. */
    public static Kernel truncate(CalendarUnit unit, boolean zoned, ZoneId zone) {
        if (!zoned) {
            return Kernels.mapLongs(rememberingLast(unit));
        }
        ZoneOffsets offsets = ZoneOffsets.of(zone);
        LongUnaryOperator truncation = rememberingLast(unit);
        return Kernels.mapLongs(micros -> {
            int offset = offsets.atInstant(Math.floorDiv(micros, Ticks.MICROS_PER_SECOND));
            long start = truncation.applyAsLong(Math.addExact(micros, offset * Ticks.MICROS_PER_SECOND));
            long reading = Math.floorDiv(start, Ticks.MICROS_PER_SECOND);
            // Within the hour that occurs twice, a value stays in its own occurrence.
            int atStart = offsets.atInstant(reading - offset) == offset ? offset : offsets.atFirstReading(reading);
            return Math.subtractExact(start, atStart * Ticks.MICROS_PER_SECOND);
        });
    }

    /** Logs come nearly in order of time, so a row is mostly in the unit of the one before, which spares a division. */
    private static LongUnaryOperator rememberingLast(CalendarUnit unit) {
        long shortest = unit.micros() > 0 ? unit.micros() : 28 * Ticks.MICROS_PER_DAY * unit.months();
        return new LongUnaryOperator() {
            private long start = unit.truncate(0);

            @Override
            public long applyAsLong(long timestamp) {
                if (timestamp < start || Long.compareUnsigned(timestamp - start, shortest) >= 0) {
                    start = unit.truncate(timestamp);
                }
                return start;
            }
        };
    }

    /** Counts the whole units from one plain timestamp to another. */
    public static long wholeUnits(CalendarUnit unit, long from, long to) {
        if (unit.months() == 0) {
            return Math.subtractExact(to, from) / unit.micros();
        }
        long months = Math.abs(CalendarUnit.MONTH.count(to) - CalendarUnit.MONTH.count(from));
        long whole = plusMonths(Math.min(from, to), months) > Math.max(from, to) ? months - 1 : months;
        return (from <= to ? whole : -whole) / unit.months();
    }

    /** As {@link #wholeUnits}, but as in MySQL the end of a shorter month does not stand for the days that it lacks. */
    public static long elapsedUnits(CalendarUnit unit, long from, long to) {
        return unit.months() == 0
                ? wholeUnits(unit, from, to)
                : Long.signum(Long.compare(to, from))
                        * elapsedMonths(Math.min(from, to), Math.max(from, to))
                        / unit.months();
    }

    private static long elapsedMonths(long early, long late) {
        CalendarUnit month = CalendarUnit.MONTH;
        return month.count(late)
                - month.count(early)
                - (late - month.truncate(late) < early - month.truncate(early) ? 1 : 0);
    }

    /**
     * Finds a zone by its name or offset.
     *
     * @throws TarnException when there is none
     */
    public static ZoneId zone(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException e) {
            throw new TarnException(
                    ErrorKind.INVALID_DATA,
                    "There is no time zone '" + name + "'."
                            + Suggestions.didYouMean(name, new TreeSet<>(ZoneId.getAvailableZoneIds())),
                    e);
        }
    }
}
