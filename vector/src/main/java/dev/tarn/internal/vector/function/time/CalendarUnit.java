package dev.tarn.internal.vector.function.time;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.memory.PerValue;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A length of time: a fixed number of either microseconds or months. */
public enum CalendarUnit {
    MICROSECOND(1, 0, "us", "usec"),
    MILLISECOND(1_000, 0, "ms", "msec"),
    SECOND(Ticks.MICROS_PER_SECOND, 0, "s", "sec"),
    MINUTE(Ticks.MICROS_PER_MINUTE, 0, "m", "min"),
    HOUR(Ticks.MICROS_PER_HOUR, 0, "h", "hr"),
    DAY(Ticks.MICROS_PER_DAY, 0, "d", "dayofmonth"),
    WEEK(7 * Ticks.MICROS_PER_DAY, 0, "w", "weekofyear"),
    MONTH(0, 1, "mon", "mons"),
    QUARTER(0, 3, "q", "qtr"),
    YEAR(0, 12, "y", "yr"),
    DECADE(0, 120, "dec", "decs"),
    CENTURY(0, 1_200, "cent", "centuries"),
    MILLENNIUM(0, 12_000, "mil", "millennia");

    /** Weeks begin on Monday, and 1970 began on a Thursday. */
    private static final long FIRST_MONDAY = 4 * Ticks.MICROS_PER_DAY;

    private final long micros;
    private final long months;
    private final String abbreviation;
    private final String alias;

    CalendarUnit(long micros, long months, String abbreviation, String alias) {
        this.micros = micros;
        this.months = months;
        this.abbreviation = abbreviation;
        this.alias = alias;
    }

    public static Optional<CalendarUnit> find(String name) {
        return Stream.of(values())
                .filter(unit -> Stream.of(
                                unit.name(), unit.name() + "s", unit.abbreviation, unit.alias, unit.alias + "s")
                        .anyMatch(name::equalsIgnoreCase))
                .findFirst();
    }

    public static CalendarUnit named(String name) {
        return find(name)
                .orElseThrow(() -> new TarnException(
                        ErrorKind.INVALID_DATA,
                        "'%s' is not a unit of time. Use one of %s."
                                .formatted(
                                        name,
                                        Stream.of(values())
                                                .map(unit -> unit.name().toLowerCase(Locale.ROOT))
                                                .collect(Collectors.joining(", ")))));
    }

    /** Returns 0 for a unit of months. */
    public long micros() {
        return micros;
    }

    /** Returns 0 for a unit of microseconds. */
    public long months() {
        return months;
    }

    /** Returns the start of the unit in which a plain timestamp lies. */
    public long truncate(long timestamp) {
        if (months == 0) {
            return Math.subtractExact(timestamp, Math.floorMod(timestamp - (this == WEEK ? FIRST_MONDAY : 0), micros));
        }
        return startOfMonth(count(timestamp) * months);
    }

    /** Returns the plain timestamp at which a month begins, given its {@link #count}. */
    public static long startOfMonth(long month) {
        return Math.multiplyExact(
                Civil.days(Math.floorDiv(month, 12), Math.floorMod(month, 12) + 1, 1), Ticks.MICROS_PER_DAY);
    }

    /** Numbers the unit in which a plain timestamp lies, so that a difference counts the boundaries crossed. */
    @PerValue
    public long count(long timestamp) {
        if (months == 0) {
            return Math.floorDiv(timestamp, micros);
        }
        long date = Civil.date(Ticks.days(timestamp));
        long month = Civil.year(date) * 12 + Civil.month(date) - 1;
        return months == 1 ? month : Math.floorDiv(month, months);
    }
}
