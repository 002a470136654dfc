package dev.tarn.internal.vector.function.time;

import dev.tarn.internal.vector.data.type.Type;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The quick way to read times by a format that has the common codes, each once. For one thread. */
final class FormatScanner {
    /** The text certainly does not follow the format. */
    static final long MISMATCH = TimeCursor.UNSURE + 1;

    /** Codes that stand for the same field. */
    private static final List<String> FIELDS = List.of("Yy", "mbB", "d", "aA", "HI", "p", "M", "S", "gfn", "z");

    private static final byte[][] HALVES = {{'A', 'M'}, {'P', 'M'}};

    private final TimeCodes.Part[] parts;
    private final byte[][][] words;
    private final TimeFormat.Dialect dialect;
    private final boolean twelveHours;
    private final boolean inHalves;

    private int year = TimeFormat.DEFAULT_YEAR;
    private int month = 1;
    private int day = 1;
    private int half;
    private int hour;
    private int minute;
    private int second;
    private int nanos;
    private int offset = TimeCursor.NO_OFFSET;

    private FormatScanner(List<TimeCodes.Part> parts, String codes, TimeFormat.Dialect dialect) {
        this.parts = parts.toArray(TimeCodes.Part[]::new);
        this.words = parts.stream()
                .map(part -> part.code() == 'p' ? HALVES : TimeCodes.names(part.code()))
                .toArray(byte[][][]::new);
        this.dialect = dialect;
        this.twelveHours = codes.contains("I");
        this.inHalves = codes.contains("p") || (twelveHours && dialect != TimeFormat.Dialect.DUCKDB);
    }

    /** Returns null for a format that only the general parser reads. */
    static @Nullable FormatScanner of(String format, TimeFormat.Dialect dialect) {
        List<TimeCodes.Part> parts = TimeCodes.parts(format);
        String codes = parts.stream()
                .filter(part -> part.code() != TimeCodes.LITERAL)
                .map(part -> String.valueOf(part.code()))
                .collect(Collectors.joining());
        long fields = FIELDS.stream()
                .filter(field -> codes.chars().anyMatch(code -> field.indexOf(code) >= 0))
                .count();
        return fields == codes.length() && format.chars().allMatch(c -> c >= ' ')
                ? new FormatScanner(parts, codes, dialect)
                : null;
    }

    /** Returns ticks, {@link #MISMATCH} or {@link TimeCursor#UNSURE}. */
    long read(TimeCursor text, Type.Timestamp type, ZoneOffsets offsets) {
        for (int i = 0; i < parts.length; i++) {
            if (!read(parts[i], words[i], text)) {
                // White space and other scripts have rules of their own, as have names and offsets.
                boolean plain = words[i].length == 0
                        && parts[i].code() != 'z'
                        && isAscii(parts[i].literal().array());
                return plain && isPlain(text.peek()) ? MISMATCH : TimeCursor.UNSURE;
            }
        }
        if (text.peek() != TimeCursor.END) {
            return dialect != TimeFormat.Dialect.MYSQL && isPlain(text.peek()) ? MISMATCH : TimeCursor.UNSURE;
        }
        long days = TimeCursor.days(year, month, day);
        int seconds = TimeCursor.secondOfDay(inHalves ? hour % 12 + 12 * half : hour, minute, second);
        boolean noHour = (twelveHours && hour == 0) || ((twelveHours || inHalves) && hour > 12);
        return days == TimeCursor.UNSURE || seconds < 0 || noHour
                ? MISMATCH
                : TimeCursor.ticks(days * Ticks.SECONDS_PER_DAY + seconds, nanos, offset, type, offsets);
    }

    private boolean read(TimeCodes.Part part, byte[][] names, TimeCursor text) {
        char code = part.code();
        if (code == TimeCodes.LITERAL) {
            return readLiteral(part.literal().array(), text);
        }
        if (code == 'z') {
            offset = text.offset();
            return offset != TimeCursor.NO_OFFSET;
        }
        int value;
        if (names.length > 0) {
            value = text.word(names);
        } else if (code == 'g' || code == 'f' || code == 'n') {
            value = text.fraction(TimeCodes.fractionDigits(code));
        } else {
            value = text.number(code == 'Y' ? dialect.leastYearDigits() : 1, code == 'Y' ? 4 : 2);
        }
        set(code, value);
        return value >= 0;
    }

    private void set(char code, int value) {
        switch (code) {
            case 'Y' -> year = value;
            case 'y' -> year = dialect.fullYear(value);
            case 'm' -> month = value;
            case 'b', 'B' -> month = value + 1;
            case 'd' -> day = value;
            case 'p' -> half = value;
            case 'H', 'I' -> hour = value;
            case 'M' -> minute = value;
            case 'S' -> second = value;
            case 'g', 'f', 'n' -> nanos = value;
            default -> {
                // The weekday decides nothing.
            }
        }
    }

    private static boolean readLiteral(byte[] literal, TimeCursor text) {
        for (byte expected : literal) {
            int next = text.peek();
            if (next != (expected & 0xFF) && !(isLetter(next) && (next ^ expected) == 0x20)) {
                return false;
            }
            do {
                text.skip();
            } while (expected == ' ' && text.peek() == ' ');
        }
        return true;
    }

    private static boolean isLetter(int b) {
        return (b | 0x20) >= 'a' && (b | 0x20) <= 'z';
    }

    private static boolean isPlain(int b) {
        return b == TimeCursor.END || (b > ' ' && b < 0x7F);
    }

    private static boolean isAscii(byte[] text) {
        for (byte b : text) {
            if (b < 0) {
                return false;
            }
        }
        return true;
    }
}
