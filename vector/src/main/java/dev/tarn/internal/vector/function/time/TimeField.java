package dev.tarn.internal.vector.function.time;

import java.util.Locale;

/** A number that can be read off a plain timestamp of microseconds. */
public enum TimeField {
    MICROSECOND,
    MILLISECOND,
    SECOND,
    MINUTE,
    HOUR,
    DAY,
    WEEK,
    MONTH,
    QUARTER,
    YEAR,
    DECADE,
    CENTURY,
    MILLENNIUM,
    DOW,
    ISODOW,
    DOY,
    ISOYEAR,
    YEARWEEK;

    /** Accepts the spellings of {@link CalendarUnit} too. */
    public static TimeField named(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "dow", "dayofweek", "weekday" -> DOW;
            case "isodow" -> ISODOW;
            case "doy", "dayofyear" -> DOY;
            case "isoyear" -> ISOYEAR;
            case "yearweek" -> YEARWEEK;
            default -> valueOf(CalendarUnit.named(name).name());
        };
    }

    public long of(long timestamp) {
        return switch (this) {
            case MICROSECOND -> Math.floorMod(timestamp, Ticks.MICROS_PER_MINUTE);
            case MILLISECOND -> Math.floorMod(timestamp, Ticks.MICROS_PER_MINUTE) / 1000;
            case SECOND -> Math.floorMod(timestamp, Ticks.MICROS_PER_MINUTE) / Ticks.MICROS_PER_SECOND;
            case MINUTE -> Math.floorMod(timestamp, Ticks.MICROS_PER_HOUR) / Ticks.MICROS_PER_MINUTE;
            case HOUR -> Math.floorMod(timestamp, Ticks.MICROS_PER_DAY) / Ticks.MICROS_PER_HOUR;
            case DAY -> Civil.day(date(timestamp));
            case WEEK -> Civil.isoWeek(Ticks.days(timestamp));
            case MONTH -> Civil.month(date(timestamp));
            case QUARTER -> (Civil.month(date(timestamp)) + 2) / 3;
            case YEAR -> Civil.year(date(timestamp));
            case DECADE -> Civil.year(date(timestamp)) / 10;
            case CENTURY -> ordinal(Civil.year(date(timestamp)), 100);
            case MILLENNIUM -> ordinal(Civil.year(date(timestamp)), 1000);
            case DOW -> Civil.dayOfWeek(Ticks.days(timestamp)) % 7;
            case ISODOW -> Civil.dayOfWeek(Ticks.days(timestamp));
            case DOY -> Civil.dayOfYear(Ticks.days(timestamp));
            case ISOYEAR -> Civil.isoYear(Ticks.days(timestamp));
            case YEARWEEK -> {
                long year = Civil.isoYear(Ticks.days(timestamp));
                yield year * 100 + (year > 0 ? 1L : -1L) * Civil.isoWeek(Ticks.days(timestamp));
            }
        };
    }

    /** Returns whether a time of day has this field. */
    public boolean isWithinDay() {
        return compareTo(HOUR) <= 0;
    }

    /** Returns whether an interval has this field. */
    public boolean measuresIntervals() {
        return compareTo(MILLENNIUM) <= 0 && this != WEEK;
    }

    private static long date(long timestamp) {
        return Civil.date(Ticks.days(timestamp));
    }

    /** The first century is the years 1 to 100, and the one before it is -1. */
    private static long ordinal(long year, int length) {
        return year > 0 ? (year - 1) / length + 1 : year / length - 1;
    }
}
