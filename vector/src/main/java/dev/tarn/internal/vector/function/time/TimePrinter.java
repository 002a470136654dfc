package dev.tarn.internal.vector.function.time;

import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.TextBuffer;
import java.time.LocalDate;
import java.time.ZoneId;

/** Writes dates, times and intervals as DuckDB does. */
public final class TimePrinter {
    private TimePrinter() {}

    public static String date(LocalDate date) {
        return TextBuffer.string(text -> putDate(date.toEpochDay(), text));
    }

    public static String time(long nanos) {
        return TextBuffer.string(text -> putTime(nanos, text));
    }

    public static String timestamp(long ticks, Type.Timestamp type, ZoneId zone) {
        return TextBuffer.string(text -> putTimestamp(ticks, type, ZoneOffsets.of(type, zone), text));
    }

    public static void putDate(long days, TextBuffer text) {
        long date = Civil.date(days);
        long year = Civil.year(date);
        text.putNumber(year > 0 ? year : 1 - year, 4);
        text.put('-').putTwoDigits(Civil.month(date)).put('-').putTwoDigits(Civil.day(date));
        if (year <= 0) {
            text.put(" (BC)");
        }
    }

    public static void putTime(long nanos, TextBuffer text) {
        putClock((int) (nanos / Ticks.NANOS_PER_SECOND), (int) (nanos % Ticks.NANOS_PER_SECOND), text);
    }

    public static void putTimestamp(long ticks, Type.Timestamp type, ZoneOffsets offsets, TextBuffer text) {
        long seconds = Ticks.seconds(ticks, type);
        int offset = offsets.atInstant(seconds);
        long days = Math.floorDiv(seconds + offset, Ticks.SECONDS_PER_DAY);
        putDate(days, text);
        putClock((int) (seconds + offset - days * Ticks.SECONDS_PER_DAY), Ticks.nanos(ticks, type), text.put(' '));
        if (type.zoned()) {
            putOffset(offset, text);
        }
    }

    /** Writes {@code +08} or {@code +05:30}, and seconds if there are any. */
    static void putOffset(int seconds, TextBuffer text) {
        int size = Math.abs(seconds);
        text.put(seconds < 0 ? '-' : '+').putTwoDigits(size / 3_600);
        if (size % 3_600 != 0) {
            text.put(':').putTwoDigits(size / 60 % 60);
        }
        if (size % 60 != 0) {
            text.put(':').putTwoDigits(size % 60);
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

    private static String counted(long count, String unit) {
        return count == 0 ? "" : count + " " + unit + (Math.abs(count) == 1 ? " " : "s ");
    }

    private static void putClock(int seconds, int nanos, TextBuffer text) {
        text.putTwoDigits(seconds / 3_600)
                .put(':')
                .putTwoDigits(seconds / 60 % 60)
                .put(':')
                .putTwoDigits(seconds % 60);
        if (nanos != 0) {
            boolean millis = nanos % 1_000_000 == 0;
            text.put('.')
                    .putNumber(millis ? nanos / 1_000_000 : nanos, millis ? 3 : 9)
                    .trimZeros();
        }
    }
}
