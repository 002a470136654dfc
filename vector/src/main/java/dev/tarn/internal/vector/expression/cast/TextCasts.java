package dev.tarn.internal.vector.expression.cast;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.Int128Vector;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.function.text.TextBuilder;
import dev.tarn.internal.vector.function.time.TimeCursor;
import dev.tarn.internal.vector.function.time.TimePrinter;
import dev.tarn.internal.vector.function.time.ZoneOffsets;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The loops of {@link ScalarCasts} for numbers and times to and from text. They work on the bytes, with no object for a row. */
final class TextCasts {
    private static final byte[] TRUE = "true".getBytes(UTF_8);
    private static final byte[] FALSE = "false".getBytes(UTF_8);
    private static final byte[] NULL = "NULL".getBytes(UTF_8);

    /** The bytes of "true" and "false", the first lowest. */
    private static final long TRUE_WORD = 0x65_75_72_74L;

    private static final long FALSE_WORD = 0x65_73_6C_61_66L;

    /** Writes a value that is not NULL. */
    @FunctionalInterface
    private interface Printer {
        void print(Vector values, int index, TextBuilder text);
    }

    private TextCasts() {}

    /** Returns null for a type that has no loop. */
    static @Nullable Kernel toText(Type from, ZoneId zone) {
        Printer printer = printer(from, zone);
        return printer == null
                ? null
                : TextBuilder.kernel((in, text) -> printer.print(in.vector(0), in.id(0), text));
    }

    private static @Nullable Printer printer(Type type, ZoneId zone) {
        if (type instanceof Type.ArrayOf array) {
            // Numbers never need quotes.
            Printer element = array.element().isNumeric() ? printer(array.element(), zone) : null;
            return element == null
                    ? null
                    : (values, index, text) -> printArray((ListVector) values, index, element, text);
        }
        if (type instanceof Type.Timestamp timestamp) {
            ZoneOffsets offsets = ZoneOffsets.of(timestamp, zone);
            return (values, index, text) -> TimePrinter.putTimestamp(word(values, index), timestamp, offsets, text);
        }
        int scale = Numbers.scale(type);
        if (type.layout() == Layout.INT128) {
            return (values, index, text) -> printWide((Int128Vector) values, index, scale, text);
        }
        if (Numbers.isExact(type)) {
            return (values, index, text) -> text.appendDecimal(word(values, index), scale);
        }
        if (!(type instanceof Scalar scalar)) {
            return null;
        }
        return switch (scalar) {
            case BOOLEAN -> (values, index, text) -> text.append(word(values, index) != 0 ? TRUE : FALSE);
            case FLOAT, DOUBLE ->
                (values, index, text) -> NumberText.putFloating(((DoubleVector) values).get(index), type, text);
            case DATE -> (values, index, text) -> TimePrinter.putDate(word(values, index), text);
            case TIME -> (values, index, text) -> TimePrinter.putTime(word(values, index), text);
            default -> null;
        };
    }

    private static long word(Vector values, int index) {
        return ((LongVector) values).get(index);
    }

    private static void printWide(Int128Vector values, int index, int scale, TextBuilder text) {
        long low = values.low(index);
        if (values.high(index) == low >> 63 && low != Long.MIN_VALUE) { text.appendDecimal(low, scale);
        } else {
            text.append(new BigDecimal(values.get(index), scale).toPlainString());
        }
    }

    private static void printArray(ListVector arrays, int index, Printer element, TextBuilder text) {
        int start = arrays.start(index);
        text.append('[');
        for (int i = start; i < start + arrays.length(index); i++) {
            if (i > start) {
                text.append(',').append(' ');
            }
            if (arrays.elements().isNull(i)) {
                text.append(NULL);
            } else {
                element.print(arrays.elements(), i, text);
            }
        }
        text.append(']');
    }

    /** Returns null for a type that has no loop. */
    static @Nullable Kernel fromText(Type to, boolean orNull, ZoneId zone, Kernels.RowWriter general) {
        TimeCursor cursor = new TimeCursor();
        if (to instanceof Type.Timestamp timestamp) {
            ZoneOffsets offsets = ZoneOffsets.of(timestamp, zone);
            return words(in -> cursor.isoTimestamp(in.data(0), in.start(0), in.length(0), timestamp, offsets), general);
        }
        if (to == Scalar.DATE) {
            return words(in -> cursor.isoDate(in.data(0), in.start(0), in.length(0)), general);
        }
        if (to == Scalar.TIME) {
            return words(in -> cursor.timeOfDay(in.data(0), in.start(0), in.length(0)), general);
        }
        if (to == Scalar.BOOLEAN) {
            return words(TextCasts::truth, general);
        }
        if (!to.isNumeric() || Numbers.scale(to) > Type.Decimal.MAX_LONG_PRECISION) {
            return null;
        }
        NumberScanner number = new NumberScanner();
        Kernels.RowWriter scanned = to.layout() == Layout.DOUBLE ? floating(number, to) : exact(number, to, general);
        return Kernels.eachRow((in, out) -> {
            if (number.scan(in.data(0), in.start(0), in.length(0))) {
                scanned.write(in, out);
            } else if (orNull && number.isNoNumber()) {
                out.appendNull();
            } else {
                general.write(in, out);
            }
        });
    }

    private static long truth(ArgumentRow in) {
        int length = in.length(0);
        long word = length < Long.BYTES ? in.data(0).bytesAt(in.start(0), length) : 0;
        if (length == 1 && (word == '0' || word == '1')) {
            return word - '0';
        }
        if (length == TRUE.length && (word | 0x2020_2020L) == TRUE_WORD) {
            return 1;
        }
        return length == FALSE.length && (word | 0x20_2020_2020L) == FALSE_WORD ? 0 : TimeCursor.UNSURE;
    }

    /** For a type of the LONG layout, whose reader may give {@link TimeCursor#UNSURE}. */
    private static Kernel words(ToLongFunction<ArgumentRow> reader, Kernels.RowWriter general) {
        return Kernels.eachRow((in, out) -> {
            long value = reader.applyAsLong(in);
            if (value == TimeCursor.UNSURE) {
                general.write(in, out);
            } else {
                ((LongVector) out).append(value);
            }
        });
    }

    private static Kernels.RowWriter floating(NumberScanner number, Type to) {
        return (in, out) -> ((DoubleVector) out)
                .append(
                        to == Scalar.FLOAT
                                ? number.toFloat(in.data(0), in.start(0), in.length(0))
                                : number.toDouble(in.data(0), in.start(0), in.length(0)));
    }

    private static Kernels.RowWriter exact(NumberScanner number, Type to, Kernels.RowWriter general) {
        int scale = Numbers.scale(to);
        // A wide decimal holds any long.
        long max = to.layout() == Layout.LONG ? Numbers.max(to) : Long.MAX_VALUE;
        return (in, out) -> {
            long value = number.toExact(scale);
            if (value < -max || value > max) {
                general.write(in, out);
            } else if (out instanceof Int128Vector wide) {
                wide.set(wide.extend(1), value >> 63, value);
            } else {
                ((LongVector) out).append(value);
            }
        };
    }
}
