package dev.tarn.internal.vector.expression.cast;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.function.bitmap.Bitmaps;
import dev.tarn.internal.vector.function.time.MixedInterval;
import dev.tarn.internal.vector.function.time.TimeParser;
import dev.tarn.internal.vector.function.time.TimePrinter;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Physical values to and from text, exactly as CAST has them. The zone matters to zoned timestamps only. */
public final class ValueText {
    /** The characters that put an item of a nested value in quotes. */
    static final String STRUCTURE = "[]{}(),:='\"\\";

    private static final int LONGEST_QUOTATION = 100;
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private ValueText() {}

    /** Writes a value; NULL is written as that word. */
    public static String format(@Nullable Object value, Type type, ZoneId zone) {
        if (value == null) {
            return "NULL";
        }
        if (type.isNested()) {
            return formatNested((List<?>) value, type, zone);
        }
        if (type instanceof Type.Timestamp timestamp) {
            return TimePrinter.timestamp((Long) value, timestamp, zone);
        }
        if (!(type instanceof Scalar scalar)) {
            return Numbers.toBigDecimal(value, type).toPlainString();
        }
        return switch (scalar) {
            case BOOLEAN -> Boolean.toString((Long) value != 0);
            case FLOAT, DOUBLE -> NumberText.formatFloating((Double) value, type);
            case DATE -> TimePrinter.date(LocalDate.ofEpochDay((Long) value));
            case TIME -> TimePrinter.time((Long) value);
            case INTERVAL_YEAR_MONTH -> TimePrinter.months((Long) value);
            case INTERVAL_DAY_TIME -> TimePrinter.micros((Long) value);
            case INTERVAL -> TimePrinter.interval(MixedInterval.of(value, type));
            case VARBINARY -> formatBinary(((Bytes) value).array());
            case BITMAP -> Bitmaps.format((Bytes) value);
            case VARIANT -> VariantPrinter.format((Bytes) value, zone);
            case NULL, TINYINT, SMALLINT, INTEGER, BIGINT, VARCHAR -> value.toString();
        };
    }

    /**
     * Reads a value of a type that is not nested.
     *
     * @throws TarnException when the text is no such value
     */
    public static Object parse(String text, Type type, ZoneId zone) {
        Object value = tryParse(text, type, zone);
        if (value == null) {
            throw new TarnException(ErrorKind.INVALID_DATA, "Cannot read " + quote(text) + " as " + type);
        }
        return value;
    }

    /** As {@link #parse}, but gives null when the text is no such value. */
    public static @Nullable Object tryParse(String text, Type type, ZoneId zone) {
        if (type instanceof Type.Timestamp timestamp) {
            return parseTimestamp(text, timestamp, zone);
        }
        if (!(type instanceof Scalar scalar)) {
            return type.isNested() ? null : NumberText.parseExact(text.strip(), type);
        }
        return switch (scalar) {
            case NULL -> null;
            case BOOLEAN -> parseBoolean(text);
            case TINYINT, SMALLINT, INTEGER, BIGINT -> NumberText.parseExact(text.strip(), type);
            case FLOAT, DOUBLE -> NumberText.parseFloating(text.strip(), type);
            case DATE -> {
                LocalDate date = TimeParser.date(text);
                yield date == null ? null : Numbers.fit(BigDecimal.valueOf(date.toEpochDay()), type);
            }
            case TIME -> {
                LocalTime time = TimeParser.time(text);
                yield time == null ? null : time.toNanoOfDay();
            }
            case INTERVAL_YEAR_MONTH, INTERVAL_DAY_TIME, INTERVAL -> {
                MixedInterval interval = TimeParser.interval(text);
                yield interval == null ? null : interval.to(type);
            }
            case VARCHAR -> Bytes.utf8(text);
            case BITMAP -> Bitmaps.parse(text);
            case VARIANT -> VariantParser.parse(Bytes.utf8(text), true);
            case VARBINARY -> parseBinary(text.getBytes(UTF_8));
        };
    }

    /** Quotes text for a message, cutting it short if it is long. */
    public static String quote(String text) {
        return "'" + (text.length() > LONGEST_QUOTATION ? text.substring(0, LONGEST_QUOTATION) + "…" : text) + "'";
    }

    private static @Nullable Long parseBoolean(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> 1L;
            case "false", "f", "no", "n", "0" -> 0L;
            default -> null;
        };
    }

    private static @Nullable Long parseTimestamp(String text, Type.Timestamp type, ZoneId zone) {
        TimeParser.Reading reading = TimeParser.timestamp(text);
        return reading == null ? null : reading.toTicks(type, zone);
    }

    static boolean isShownAsItIs(byte b) {
        return b >= ' ' && b <= '~' && b != '\\' && b != '\'' && b != '"';
    }

    private static String formatBinary(byte[] bytes) {
        StringBuilder text = new StringBuilder();
        for (byte b : bytes) {
            if (isShownAsItIs(b)) {
                text.append((char) b);
            } else {
                text.append("\\x").append(HEX.toHexDigits(b));
            }
        }
        return text.toString();
    }

    private static @Nullable Bytes parseBinary(byte[] text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length);
        int at = 0;
        while (at < text.length) {
            if (text[at] != '\\') {
                bytes.write(text[at++]);
            } else if (at + 3 < text.length
                    && text[at + 1] == 'x'
                    && HexFormat.isHexDigit(text[at + 2])
                    && HexFormat.isHexDigit(text[at + 3])) {
                bytes.write(HexFormat.fromHexDigit(text[at + 2]) << 4 | HexFormat.fromHexDigit(text[at + 3]));
                at += 4;
            } else {
                return null;
            }
        }
        return new Bytes(bytes.toByteArray());
    }

    private static String formatNested(List<?> items, Type type, ZoneId zone) {
        StringJoiner text = type instanceof Type.RowOf row
                ? new StringJoiner(", ", row.named() ? "{" : "(", closing(row))
                : type instanceof Type.ArrayOf ? new StringJoiner(", ", "[", "]") : new StringJoiner(", ", "{", "}");
        for (int i = 0; i < items.size(); i++) {
            if (type instanceof Type.ArrayOf array) {
                text.add(formatItem(items.get(i), array.element(), zone));
            } else if (type instanceof Type.MapOf map) {
                List<?> entry = (List<?>) items.get(i);
                text.add(formatItem(entry.get(0), map.key(), zone) + "=" + formatItem(entry.get(1), map.value(), zone));
            } else {
                Type.RowOf row = (Type.RowOf) type;
                text.add(label(row, i)
                        + formatItem(items.get(i), row.fields().get(i).type(), zone));
            }
        }
        return text.toString();
    }

    /** Returns what is written before a member of a row. */
    static String label(Type.RowOf row, int member) {
        return row.named() ? "'" + row.fields().get(member).name() + "': " : "";
    }

    /** Returns what ends a row. A comma tells a lone member from a value in parentheses. */
    static String closing(Type.RowOf row) {
        return row.named() ? "}" : row.fields().size() == 1 ? ",)" : ")";
    }

    /** Quotes an item that could be mistaken for part of the structure around it. */
    static String formatItem(@Nullable Object value, Type type, ZoneId zone) {
        String text = format(value, type, zone);
        boolean plain = value == null
                || type.isNested()
                || (!text.isEmpty()
                        && text.equals(text.strip())
                        && !text.equalsIgnoreCase("null")
                        && text.chars().noneMatch(c -> STRUCTURE.indexOf(c) >= 0));
        return plain ? text : "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
    }
}
