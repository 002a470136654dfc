package dev.tarn.internal.vector.expression.cast;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.Int128Vector;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.StructVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.function.text.Hex;
import dev.tarn.internal.vector.function.text.TextBuilder;
import dev.tarn.internal.vector.function.text.Utf8;
import dev.tarn.internal.vector.function.time.MixedInterval;
import dev.tarn.internal.vector.function.time.TimePrinter;
import dev.tarn.internal.vector.function.time.ZoneOffsets;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;

/** Casts values to text as {@link ValueText#format} does, but straight from their vectors. */
final class Printers {

    private static final byte[] NULL = "NULL".getBytes(UTF_8);

    /** The bytes of "null", the first lowest. */
    private static final int NULL_WORD = 0x6C_6C_75_6E;

    /** What each byte asks of a text inside another value. */
    private static final int[] KINDS =
            IntStream.range(0, 256).map(Printers::kind).toArray();

    private static final int QUOTED = 1;
    private static final int ESCAPED = 2;
    private static final int FOREIGN = 4;

    /** Writes a value that is not NULL. */
    @FunctionalInterface
    private interface Printer {
        void print(Vector values, int index, TextBuilder text);
    }

    private Printers() {}

    static Kernel kernel(Type from, ZoneId zone) {
        Printer printer = printer(from, zone);
        return (arguments, rows, out) -> {
            Vector values = arguments.get(0).values();
            int[] ids = arguments.get(0).ids();
            TextBuilder text = new TextBuilder(out);
            for (int row = 0; row < rows; row++) {
                printer.print(values, ids[row], text);
                text.finish();
            }
        };
    }

    private static Printer printer(Type type, ZoneId zone) {
        if (type instanceof Type.ArrayOf array) {
            return list('[', item(array.element(), zone), ']');
        }
        if (type instanceof Type.MapOf map) {
            return list('{', members(List.of("", "="), map.entry().fields(), zone), '}');
        }
        if (type instanceof Type.RowOf row) {
            return row(row, zone);
        }
        if (type instanceof Type.Timestamp timestamp) {
            ZoneOffsets offsets = ZoneOffsets.of(timestamp, zone);
            return (values, index, text) -> TimePrinter.putTimestamp(word(values, index), timestamp, offsets, text);
        }
        int scale = Numbers.scale(type);
        if (type.layout() == Layout.INT128 && type.isNumeric()) {
            return (values, index, text) -> printWide((Int128Vector) values, index, scale, text);
        }
        return Numbers.isExact(type)
                ? (values, index, text) -> text.appendDecimal(word(values, index), scale)
                : scalar((Scalar) type, zone);
    }

    private static Printer scalar(Scalar type, ZoneId zone) {
        return switch (type) {
            case BOOLEAN -> (values, index, text) -> printBoolean(word(values, index), text);
            case FLOAT, DOUBLE -> {
                ShortestDecimal decimal = new ShortestDecimal(type);
                yield (values, index, text) ->
                        NumberText.putFloating(((DoubleVector) values).get(index), type, decimal, text);
            }
            case DATE -> (values, index, text) -> TimePrinter.putDate(word(values, index), text);
            case TIME -> (values, index, text) -> TimePrinter.putTime(word(values, index), text);
            case INTERVAL_DAY_TIME -> (values, index, text) -> TimePrinter.putMicros(word(values, index), text);
            case INTERVAL -> (values, index, text) -> TimePrinter.putInterval(MixedInterval.read(values, index), text);
            case VARBINARY -> (values, index, text) -> printBinary((BytesVector) values, index, text);
            default -> (values, index, text) -> text.append(ValueText.format(values.getValue(index), type, zone));
        };
    }

    private static long word(Vector values, int index) {
        return ((LongVector) values).get(index);
    }

    /** Has no branch to mispredict. */
    private static void printBoolean(long bit, TextBuilder text) {
        text.appendWord(
                TextCasts.FALSE_WORD + bit * (TextCasts.TRUE_WORD - TextCasts.FALSE_WORD),
                "false".length() - (int) bit);
    }

    private static void printWide(Int128Vector values, int index, int scale, TextBuilder text) {
        long low = values.low(index);
        if (values.high(index) == low >> 63 && low != Long.MIN_VALUE) {
            text.appendDecimal(low, scale);
        } else {
            text.append(new BigDecimal(values.get(index), scale).toPlainString());
        }
    }

    private static void printBinary(BytesVector values, int index, TextBuilder text) {
        long end = values.start(index + 1);
        long plain = values.start(index);
        for (long at = plain; at < end; at++) {
            byte b = values.data().byteAt(at);
            if (!ValueText.isShownAsItIs(b)) {
                text.append(values.data(), plain, at);
                Hex.encodeByte(b, text.append('\\').append('x'));
                plain = at + 1;
            }
        }
        text.append(values.data(), plain, end);
    }

    private static Printer list(char open, Printer item, char close) {
        return (values, index, text) -> {
            ListVector lists = (ListVector) values;
            int start = lists.start(index);
            int end = lists.start(index + 1);
            text.append(open);
            for (int i = start; i < end; i++) {
                if (i > start) {
                    text.append(',').append(' ');
                }
                item.print(lists.elements(), i, text);
            }
            text.append(close);
        };
    }

    private static Printer row(Type.RowOf row, ZoneId zone) {
        List<String> labels = IntStream.range(0, row.fields().size())
                .mapToObj(i -> (i == 0 ? "" : ", ") + ValueText.label(row, i))
                .toList();
        Printer members = members(labels, row.fields(), zone);
        char open = row.named() ? '{' : '(';
        byte[] close = ValueText.closing(row).getBytes(UTF_8);
        return (values, index, text) -> {
            members.print(values, index, text.append(open));
            text.append(close);
        };
    }

    /** Writes each member behind its label. */
    private static Printer members(List<String> labels, List<Field> fields, ZoneId zone) {
        byte[][] before = labels.stream().map(label -> label.getBytes(UTF_8)).toArray(byte[][]::new);
        Printer[] items = fields.stream().map(field -> item(field.type(), zone)).toArray(Printer[]::new);
        return (values, index, text) -> {
            for (int i = 0; i < items.length; i++) {
                text.append(before[i]);
                items[i].print(((StructVector) values).members().get(i), index, text);
            }
        };
    }

    /** Writes a value inside another, where it may be NULL or need quotes. */
    private static Printer item(Type type, ZoneId zone) {
        Printer present;
        if (type.isNested() || type.isNumeric() || type == Scalar.BOOLEAN) {
            present = printer(type, zone);
        } else if (type == Scalar.VARCHAR) {
            present = (values, index, text) -> printText((BytesVector) values, index, zone, text);
        } else if (type instanceof Type.Timestamp || type == Scalar.TIME) {
            Printer clock = printer(type, zone);
            present = (values, index, text) -> {
                clock.print(values, index, text.append('\''));
                text.append('\'');
            };
        } else {
            present = (values, index, text) -> text.append(ValueText.formatItem(values.getValue(index), type, zone));
        }
        return (values, index, text) -> {
            if (values.isNull(index)) {
                text.append(NULL);
            } else {
                present.print(values, index, text);
            }
        };
    }

    private static void printText(BytesVector values, int index, ZoneId zone, TextBuilder text) {
        Buffer data = values.data();
        long start = values.start(index);
        long end = values.start(index + 1);
        int kinds = 0;
        for (long at = start; at < end; at++) {
            kinds |= KINDS[data.byteAt(at) & 0xFF];
        }
        if ((kinds & ESCAPED) != 0 || ((kinds & FOREIGN) != 0 && !Utf8.isWellFormed(data, start, end))) {
            text.append(ValueText.formatItem(values.getValue(index), Scalar.VARCHAR, zone));
        } else if ((kinds & QUOTED) != 0 || needsQuotes(data, start, end)) {
            text.append('\'').append(data, start, end);
            text.append('\'');
        } else {
            text.append(data, start, end);
        }
    }

    /** Returns whether a text is empty, spells NULL, or has white space at an end. */
    private static boolean needsQuotes(Buffer data, long start, long end) {
        return start == end
                || (end - start == NULL.length && (data.intAt(start) | 0x2020_2020) == NULL_WORD)
                || Character.isWhitespace(Utf8.codePointAt(data, start, end))
                || Character.isWhitespace(Utf8.codePointAt(data, Utf8.skipBack(data, start, end, 1), end));
    }

    private static int kind(int b) {
        if (b == '\\' || b == '\'') {
            return ESCAPED;
        }
        return b >= 0x80 ? FOREIGN : ValueText.STRUCTURE.indexOf(b) >= 0 ? QUOTED : 0;
    }
}
