package dev.tarn.internal.vector.function.time;

import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.function.text.TextBuilder;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;

/** Writes dates, times and intervals as DuckDB does: one as a string, or those of a batch into a vector. */
public final class TimePrinter {
    private static final DateTimeFormatter OFFSET =
            new DateTimeFormatterBuilder().appendOffset("+HH:mm:ss", "+00").toFormatter(Locale.ROOT);

    private static final byte[] YEARS = " years".getBytes(StandardCharsets.UTF_8);
    private static final byte[] MONTHS = " months".getBytes(StandardCharsets.UTF_8);
    private static final byte[] DAYS = " days".getBytes(StandardCharsets.UTF_8);

    private TimePrinter() {}

    public static String date(LocalDate date) {
        int year = date.getYear();
        StringBuilder text = padded(year > 0 ? year : 1 - year, 4, new StringBuilder());
        padded(date.getMonthValue(), 2, text.append('-'));
        padded(date.getDayOfMonth(), 2, text.append('-'));
        return text.append(year > 0 ? "" : " (BC)").toString();
    }

    public static String time(long nanos) {
        int seconds = (int) (nanos / Ticks.NANOS_PER_SECOND);
        StringBuilder text = padded(seconds / 3_600, 2, new StringBuilder());
        padded(seconds / 60 % 60, 2, text.append(':'));
        padded(seconds % 60, 2, text.append(':'));
        int fraction = (int) (nanos % Ticks.NANOS_PER_SECOND);
        int places = 9;
        for (; fraction != 0 && fraction % 10 == 0; places--) {
            fraction /= 10;
        }
        return (fraction == 0 ? text : padded(fraction, places, text.append('.'))).toString();
    }

    public static String timestamp(long ticks, Type.Timestamp type, ZoneId zone) {
        ZonedDateTime clock = Ticks.toClock(ticks, type, zone);
        String reading =
                date(clock.toLocalDate()) + " " + time(clock.toLocalTime().toNanoOfDay());
        return type.zoned() ? reading + OFFSET.format(clock) : reading;
    }

    private static StringBuilder padded(int number, int leastDigits, StringBuilder text) {
        String digits = Integer.toString(number);
        return text.append("0".repeat(Math.max(0, leastDigits - digits.length())))
                .append(digits);
    }

    @PerValue
    public static void putDate(long days, TextBuilder text) {
        long date = Civil.date(days);
        long year = Civil.year(date);
        text.appendNumber(year > 0 ? year : 1 - year, 4);
        text.appendTwoDigits('-', Civil.month(date)).appendTwoDigits('-', Civil.day(date));
        if (year <= 0) {
            text.append(" (BC)");
        }
    }

    public static void putTime(long nanos, TextBuilder text) {
        putClock((int) (nanos / Ticks.NANOS_PER_SECOND), (int) (nanos % Ticks.NANOS_PER_SECOND), text);
    }

    public static void putTimestamp(long ticks, Type.Timestamp type, ZoneOffsets offsets, TextBuilder text) {
        long seconds = Ticks.seconds(ticks, type);
        int offset = offsets.atInstant(seconds);
        long days = Math.floorDiv(seconds + offset, Ticks.SECONDS_PER_DAY);
        putDate(days, text);
        putClock((int) (seconds + offset - days * Ticks.SECONDS_PER_DAY), Ticks.nanos(ticks, type), text.append(' '));
        if (type.zoned()) {
            putOffset(offset, text);
        }
    }

    /** Writes {@code +08} or {@code +05:30}, and seconds if there are any. */
    static void putOffset(int seconds, TextBuilder text) {
        int size = Math.abs(seconds);
        text.appendTwoDigits(seconds < 0 ? '-' : '+', size / 3_600);
        if (size % 3_600 != 0) {
            text.appendTwoDigits(':', size / 60 % 60);
        }
        if (size % 60 != 0) {
            text.appendTwoDigits(':', size % 60);
        }
    }

    public static String months(long months) {
        return months == 0 ? micros(0) : (counted(months / 12, "year") + counted(months % 12, "month")).strip();
    }

    public static String micros(long micros) {
        String days = counted(micros / Ticks.MICROS_PER_DAY, "day");
        long rest = Math.abs(micros % Ticks.MICROS_PER_DAY);
        return rest == 0 && micros != 0
                ? days.strip()
                : days + (micros < 0 ? "-" : "") + time(rest * Ticks.NANOS_PER_MICRO);
    }

    public static String interval(MixedInterval interval) {
        String calendar = counted(interval.months() / 12, "year")
                + counted(interval.months() % 12, "month")
                + counted(interval.days(), "day");
        if (interval.micros() == 0 && !calendar.isEmpty()) {
            return calendar.strip();
        }
        StringBuilder text = new StringBuilder(calendar).append(interval.micros() < 0 ? "-" : "");
        long hours = Math.abs(interval.micros() / Ticks.MICROS_PER_HOUR);
        String rest = time(Math.abs(interval.micros() % Ticks.MICROS_PER_HOUR) * Ticks.NANOS_PER_MICRO);
        return text.append(hours < 10 ? "0" : "")
                .append(hours)
                .append(rest.substring("00".length()))
                .toString();
    }

    public static void putInterval(MixedInterval interval, TextBuilder text) {
        boolean begun = putCounted(interval.months() / 12, YEARS, false, text);
        begun = putCounted(interval.months() % 12, MONTHS, begun, text);
        begun = putCounted(interval.days(), DAYS, begun, text);
        if (begun && interval.micros() == 0) {
            return;
        }
        if (begun) {
            text.append(' ');
        }
        if (interval.micros() < 0) {
            text.append('-');
        }
        long nanos = Math.abs(interval.micros() % Ticks.MICROS_PER_HOUR) * Ticks.NANOS_PER_MICRO;
        text.appendNumber(Math.abs(interval.micros() / Ticks.MICROS_PER_HOUR), 2);
        putWithinHour((int) (nanos / Ticks.NANOS_PER_SECOND), (int) (nanos % Ticks.NANOS_PER_SECOND), text);
    }

    /** Writes a count that is not zero, with its unit, and returns whether anything has been written by then. */
    private static boolean putCounted(long count, byte[] plural, boolean begun, TextBuilder text) {
        if (count != 0) {
            (begun ? text.append(' ') : text)
                    .appendNumber(count, 1)
                    .append(plural, Math.abs(count) == 1 ? plural.length - 1 : plural.length);
        }
        return begun || count != 0;
    }

    public static void putMicros(long micros, TextBuilder text) {
        long days = micros / Ticks.MICROS_PER_DAY;
        long rest = Math.abs(micros % Ticks.MICROS_PER_DAY);
        if (days != 0) {
            text.appendNumber(days, 1).append(DAYS, Math.abs(days) == 1 ? DAYS.length - 1 : DAYS.length);
        }
        if (days != 0 && rest != 0) {
            text.append(' ');
        }
        if (days == 0 || rest != 0) {
            putTime(rest * Ticks.NANOS_PER_MICRO, micros < 0 ? text.append('-') : text);
        }
    }

    private static String counted(long count, String unit) {
        return count == 0 ? "" : count + " " + unit + (Math.abs(count) == 1 ? " " : "s ");
    }

    @PerValue
    private static void putClock(int seconds, int nanos, TextBuilder text) {
        putWithinHour(seconds, nanos, text.appendTwoDigits(seconds / 3_600));
    }

    @PerValue
    private static void putWithinHour(int seconds, int nanos, TextBuilder text) {
        text.appendTwoDigits(':', seconds / 60 % 60).appendTwoDigits(':', seconds % 60);
        if (nanos != 0) {
            boolean millis = nanos % 1_000_000 == 0;
            text.append('.')
                    .appendNumber(millis ? nanos / 1_000_000 : nanos, millis ? 3 : 9)
                    .trimZeros();
        }
    }
}
