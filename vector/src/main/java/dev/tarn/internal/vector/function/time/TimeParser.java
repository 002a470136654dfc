package dev.tarn.internal.vector.function.time;

import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates, times and intervals in their usual spellings. Each method gives null for text that is none. */
public final class TimeParser {
    private static final int LONGEST_TEXT = 200;
    private static final int SHORTEST_WITH_NANOS = "26-3-1 0:0:0.0000001".length();
    private static final Pattern NANOS = Pattern.compile("\\.\\d{6}0{0,2}[1-9]");
    private static final Pattern INTERVAL_PART = Pattern.compile(
            "\\s*([-+]?)(?:(\\d+):(\\d\\d?)(?::(\\d\\d?(?:\\.\\d+)?))?|(\\d+(?:\\.\\d+)?)\\s*([a-zA-Z]*))");

    private final String text;
    private int at;

    private TimeParser(String text) {
        this.text = text;
    }

    /**
     * A clock reading, with the zone that the text named.
     *
     * @param zone null when the text names none
     */
    public record Reading(LocalDateTime local, @Nullable ZoneId zone) {
        /** Returns the timestamp, or null if the type cannot hold it. A plain one ignores every zone. */
        public @Nullable Long toTicks(Type.Timestamp type, ZoneId defaultZone) {
            try {
                return Ticks.ofClock(local, type, zone == null ? defaultZone : zone);
            } catch (ArithmeticException e) {
                return null;
            }
        }
    }

    /** Reads {@code 2026-03-01}, {@code 2026/3/1} or {@code 20260301}, then perhaps a time of day, then a zone. */
    public static @Nullable Reading timestamp(String text) {
        try {
            return new TimeParser(text.strip()).readTimestamp();
        } catch (DateTimeException e) {
            return null;
        }
    }

    /** Reads the date of a {@link #timestamp} as it is written, so that {@code 24:00} belongs to the day that it ends. */
    public static @Nullable LocalDate date(String text) {
        Reading reading = timestamp(text);
        if (reading == null) {
            return null;
        }
        return text.contains("24:")
                ? new TimeParser(text.strip()).readDate()
                : reading.local().toLocalDate();
    }

    /** Returns whether text is a timestamp with digits below a microsecond, in the years that nanoseconds span. */
    public static boolean needsNanos(Bytes text) {
        int length = text.array().length;
        if (length < SHORTEST_WITH_NANOS
                || length > LONGEST_TEXT
                || !NANOS.matcher(text.toString()).find()) {
            return false;
        }
        Reading reading = timestamp(text.toString());
        return reading != null && reading.toTicks(Type.Timestamp.PLAIN_NANOS, ZoneOffset.UTC) != null;
    }

    /** Reads a time of day, alone or out of a timestamp. {@code 24:00} alone is none, since as midnight it would sort first. */
    public static @Nullable LocalTime time(String text) {
        Reading alone = timestamp("1970-01-01 " + text.strip());
        if (alone != null && alone.local().toLocalDate().isAfter(LocalDate.EPOCH)) {
            return null;
        }
        Reading reading = alone == null || text.isBlank() ? timestamp(text) : alone;
        return reading == null ? null : reading.local().toLocalTime();
    }

    /** Reads the likes of {@code 1 year 2 months} or {@code 3 days 04:00:00}. A number alone is seconds. */
    public static @Nullable MixedInterval interval(String text) {
        String whole = text.strip();
        boolean ago = whole.toLowerCase(Locale.ROOT).endsWith(" ago");
        String parts = whole.substring(whole.startsWith("@") ? 1 : 0, whole.length() - (ago ? "ago".length() : 0))
                .strip();
        if (parts.isEmpty() || parts.length() > LONGEST_TEXT) {
            return null;
        }
        MixedInterval total = new MixedInterval(0, 0, 0);
        Matcher part = INTERVAL_PART.matcher(parts);
        try {
            for (int from = 0; from < parts.length(); from = part.end()) {
                if (!part.region(from, parts.length()).lookingAt()) {
                    return null;
                }
                boolean alone = from == 0 && part.end() == parts.length();
                MixedInterval amount = amount(part, alone);
                if (amount == null) {
                    return null;
                }
                total = total.plus(amount.times(part.group(1).equals("-") == ago ? 1 : -1));
            }
            return total;
        } catch (ArithmeticException e) {
            return null;
        }
    }

    /** Part of a year is rounded to months, and part of a quarter to days. Part of a month or a day is kept as time. */
    private static @Nullable MixedInterval amount(Matcher part, boolean alone) {
        if (part.group(2) != null) {
            return new MixedInterval(
                    0,
                    0,
                    whole(times(part.group(2), Ticks.MICROS_PER_HOUR)
                            .add(times(part.group(3), Ticks.MICROS_PER_MINUTE))
                            .add(times(part.group(4), Ticks.MICROS_PER_SECOND))));
        }
        CalendarUnit unit = CalendarUnit.find(alone && part.group(6).isEmpty() ? "second" : part.group(6))
                .orElse(null);
        if (unit == null) {
            return null;
        }
        if (unit.months() >= CalendarUnit.YEAR.months()) {
            return new MixedInterval(whole(times(part.group(5), unit.months())), 0, 0);
        }
        if (unit.months() > 0) {
            BigDecimal months = times(part.group(5), unit.months());
            BigDecimal days =
                    months.remainder(BigDecimal.ONE).multiply(BigDecimal.valueOf(MixedInterval.DAYS_PER_MONTH));
            long rest = unit == CalendarUnit.QUARTER
                    ? whole(days) * Ticks.MICROS_PER_DAY
                    : whole(days.multiply(BigDecimal.valueOf(Ticks.MICROS_PER_DAY)));
            return new MixedInterval(
                    months.toBigInteger().longValueExact(), rest / Ticks.MICROS_PER_DAY, rest % Ticks.MICROS_PER_DAY);
        }
        BigDecimal micros = times(part.group(5), unit.micros());
        long count = unit == CalendarUnit.MICROSECOND ? micros.toBigInteger().longValueExact() : whole(micros);
        return unit.micros() < Ticks.MICROS_PER_DAY
                ? new MixedInterval(0, 0, count)
                : MixedInterval.of(count, Type.Scalar.INTERVAL_DAY_TIME);
    }

    private static long whole(BigDecimal micros) {
        return micros.setScale(0, RoundingMode.HALF_UP).longValueExact();
    }

    private static BigDecimal times(@Nullable String number, long factor) {
        return number == null ? BigDecimal.ZERO : new BigDecimal(number).multiply(BigDecimal.valueOf(factor));
    }

    private @Nullable Reading readTimestamp() {
        LocalDate date = readDate();
        if (date == null) {
            return null;
        }
        if (at == text.length()) {
            return new Reading(date.atStartOfDay(), null);
        }
        if (!accept('T') && !skipSpaces()) {
            return null;
        }
        long nanos = readTimeOfDay();
        if (nanos < 0) {
            return null;
        }
        skipSpaces();
        String zone = text.substring(at);
        // Java alone takes an offset of one digit.
        if (zone.length() == 2 && Character.isDigit(zone.charAt(1))) {
            return null;
        }
        return new Reading(
                date.atStartOfDay().plusNanos(nanos),
                zone.isEmpty() ? null : ZoneId.of(zone.equalsIgnoreCase("utc") || zone.equals("z") ? "Z" : zone));
    }

    private @Nullable LocalDate readDate() {
        boolean negative = accept('-');
        int start = at;
        int year = readNumber(8);
        if (at - start == 8 && !negative) {
            return LocalDate.of(year / 10_000, year / 100 % 100, year % 100);
        }
        if (at - start < 2 || at == text.length() || "-/ ".indexOf(text.charAt(at)) < 0) {
            return null;
        }
        char separator = text.charAt(at++);
        int month = readNumber(2);
        int day = accept(separator) ? readNumber(2) : -1;
        if (text.regionMatches(true, at, " (BC)", 0, " (BC)".length())) {
            at += " (BC)".length();
            year = 1 - year;
        }
        return day < 0 ? null : LocalDate.of(negative ? -year : year, month, day);
    }

    /** Returns nanoseconds since midnight, or -1. */
    private long readTimeOfDay() {
        int hour = readNumber(2);
        int minute = accept(':') ? readNumber(2) : -1;
        int second = accept(':') ? readNumber(2) : 0;
        if (hour < 0 || minute < 0 || minute > 59 || second < 0 || second > 59) {
            return -1;
        }
        long nanos = (hour * 3600L + minute * 60L + second) * Ticks.NANOS_PER_SECOND;
        if (accept('.')) {
            for (long weight = Ticks.NANOS_PER_SECOND / 10; atDigit(); weight /= 10) {
                nanos += weight * (text.charAt(at++) - '0');
            }
        }
        return nanos <= Ticks.SECONDS_PER_DAY * Ticks.NANOS_PER_SECOND ? nanos : -1;
    }

    /** Returns -1 when there is no digit. */
    private int readNumber(int mostDigits) {
        int start = at;
        int number = 0;
        while (at - start < mostDigits && atDigit()) {
            number = number * 10 + text.charAt(at++) - '0';
        }
        return at == start ? -1 : number;
    }

    private boolean atDigit() {
        return at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
    }

    private boolean accept(char expected) {
        boolean found = at < text.length() && text.charAt(at) == expected;
        at += found ? 1 : 0;
        return found;
    }

    private boolean skipSpaces() {
        int start = at;
        while (at < text.length() && text.charAt(at) == ' ') {
            at++;
        }
        return at > start;
    }
}
