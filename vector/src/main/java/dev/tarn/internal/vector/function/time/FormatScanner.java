package dev.tarn.internal.vector.function.time;

import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.data.type.Type;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The quick way to read times by a format that has the common codes, each once. For one thread. */
final class FormatScanner {
    /** The text certainly does not follow the format. */
    static final long MISMATCH = TimeCursor.UNSURE + 1;

    /** Codes that stand for the same field. */
    private static final List<String> FIELDS = List.of("Yy", "mbB", "d", "aA", "HI", "p", "M", "S", "gfn", "z");

    private static final int YEAR = field('Y');
    private static final int MONTH = field('m');
    private static final int DAY = field('d');
    private static final int HOUR = field('H');
    private static final int HALF = field('p');
    private static final int MINUTE = field('M');
    private static final int SECOND = field('S');
    private static final int NANOS = field('n');
    private static final int OFFSET = field('z');

    private static final byte[][] HALVES = {{'A', 'M'}, {'P', 'M'}};

    /** What a step reads for text that does not fit. */
    private static final int UNREAD = TimeCursor.NO_OFFSET;

    private final byte[] prefix;
    private final Step[] steps;
    private final TimeFormat.Dialect dialect;
    private final boolean twelveHours;
    private final boolean inHalves;

    /** By field. Those that the format lacks keep their defaults. */
    private final int[] values = new int[FIELDS.size()];

    /**
     * A code, and the text that follows it.
     *
     * @param width the digits of a number that stands for itself, or 0 for any other code
     */
    @SuppressWarnings("ArrayRecordComponent") // Steps are never compared.
    private record Step(char code, int field, int width, byte[][] names, byte[] suffix) {}

    private FormatScanner(List<TimeCodes.Part> parts, String codes, TimeFormat.Dialect dialect) {
        this.prefix = textFrom(parts, 0);
        this.steps = IntStream.range(0, parts.size())
                .filter(i -> parts.get(i).code() != TimeCodes.LITERAL)
                .mapToObj(i -> step(parts.get(i).code(), textFrom(parts, i + 1)))
                .toArray(Step[]::new);
        this.dialect = dialect;
        this.twelveHours = codes.contains("I");
        this.inHalves = codes.contains("p") || (twelveHours && dialect != TimeFormat.Dialect.DUCKDB);
        values[YEAR] = TimeFormat.DEFAULT_YEAR;
        values[MONTH] = 1;
        values[DAY] = 1;
        values[OFFSET] = TimeCursor.NO_OFFSET;
    }

    private static int field(char code) {
        return IntStream.range(0, FIELDS.size())
                .filter(field -> FIELDS.get(field).indexOf(code) >= 0)
                .findFirst()
                .orElseThrow();
    }

    private static Step step(char code, byte[] suffix) {
        int width = code == 'Y' ? 4 : "mdHIMS".indexOf(code) >= 0 ? 2 : 0;
        return new Step(code, field(code), width, code == 'p' ? HALVES : TimeCodes.names(code), suffix);
    }

    /** Returns the text from a part up to the next code. */
    private static byte[] textFrom(List<TimeCodes.Part> parts, int first) {
        return parts.stream()
                .skip(first)
                .takeWhile(part -> part.code() == TimeCodes.LITERAL)
                .map(part -> part.literal().toString())
                .collect(Collectors.joining())
                .getBytes(StandardCharsets.UTF_8);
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
        if (!readLiteral(prefix, text)) {
            return failure(isAscii(prefix), text);
        }
        for (Step step : steps) {
            int value = step.width() > 0 ? text.digits(step.width()) : -1;
            if (value < 0) {
                value = read(step, text);
                if (value == UNREAD) {
                    return failure(step.names().length == 0 && step.code() != 'z', text);
                }
            }
            values[step.field()] = value;
            byte[] suffix = step.suffix();
            if (!text.acceptSeparator(suffix) && !readLiteral(suffix, text)) {
                return failure(isAscii(suffix), text);
            }
        }
        return text.peek() == TimeCursor.END
                ? ticks(type, offsets)
                : failure(dialect != TimeFormat.Dialect.MYSQL, text);
    }

    /** White space and other scripts have rules of their own, as have names and offsets. */
    private static long failure(boolean expectedPlain, TimeCursor text) {
        return expectedPlain && isPlain(text.peek()) ? MISMATCH : TimeCursor.UNSURE;
    }

    private long ticks(Type.Timestamp type, ZoneOffsets offsets) {
        int hour = values[HOUR];
        long days = TimeCursor.days(values[YEAR], values[MONTH], values[DAY]);
        int seconds =
                TimeCursor.secondOfDay(inHalves ? hour % 12 + 12 * values[HALF] : hour, values[MINUTE], values[SECOND]);
        boolean noHour = (twelveHours && hour == 0) || ((twelveHours || inHalves) && hour > 12);
        return days == TimeCursor.UNSURE || seconds < 0 || noHour
                ? MISMATCH
                : TimeCursor.ticks(
                        days * Ticks.SECONDS_PER_DAY + seconds, values[NANOS], values[OFFSET], type, offsets);
    }

    private int read(Step step, TimeCursor text) {
        char code = step.code();
        if (code == 'z') {
            return text.offset();
        }
        int value;
        if (step.field() == NANOS) {
            value = text.fraction(TimeCodes.fractionDigits(code));
        } else if (step.names().length == 0) {
            value = text.number(code == 'Y' ? dialect.leastYearDigits() : 1, code == 'Y' ? 4 : 2);
        } else {
            value = text.word(step.names());
        }
        if (value < 0) {
            return UNREAD;
        }
        return code == 'y' ? dialect.fullYear(value) : code == 'b' || code == 'B' ? value + 1 : value;
    }

    @PerValue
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
