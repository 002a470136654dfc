package dev.tarn.internal.vector.function.format;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Int128Vector;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.function.text.TextBuilder;
import dev.tarn.internal.vector.function.text.Utf8;
import java.util.List;

/** Text with placeholders, ready to be filled with values of known types. For one thread. */
public final class Template {
    private final byte[][] texts;
    private final Placeholder[] placeholders;
    private final Type[] types;
    private final Digits digits = new Digits();
    private final Numeral numeral = new Numeral();

    /** There is a text before each placeholder, and one at the end. */
    Template(List<byte[]> texts, List<Placeholder> placeholders, List<Type> types) {
        this.texts = texts.toArray(byte[][]::new);
        this.placeholders = placeholders.toArray(Placeholder[]::new);
        this.types = types.toArray(Type[]::new);
    }

    /** Returns the type in which a value is given to a template. A DECIMAL(38, 0) stays whole, since it is the sum of BIGINTs. */
    public static Type parameter(Type type) {
        if (type == Type.Scalar.BOOLEAN || type.equals(Numbers.sumType(Type.Scalar.BIGINT))) {
            return type;
        }
        return type.isInteger() ? Type.Scalar.BIGINT : type.isNumeric() ? Type.Scalar.DOUBLE : Type.Scalar.VARCHAR;
    }

    public static Kernel ofPercents(String source, List<Type> types) {
        return TextBuilder.kernel(new TemplateParser(source, types).percents()::fill);
    }

    public static Kernel ofBraces(String source, List<Type> types) {
        return TextBuilder.kernel(new TemplateParser(source, types).braces()::fill);
    }

    private void fill(ArgumentRow in, TextBuilder out) {
        for (int i = 0; i < placeholders.length; i++) {
            out.append(texts[i]);
            write(placeholders[i], in, out);
        }
        out.append(texts[placeholders.length]);
    }

    private void write(Placeholder placeholder, ArgumentRow in, TextBuilder out) {
        int argument = placeholder.argument();
        Type type = types[argument];
        char style = placeholder.style();
        int precision = placeholder.precision().in(in);
        if (type == Type.Scalar.VARCHAR) {
            writeText(placeholder, precision, in, out);
        } else if (type == Type.Scalar.BOOLEAN && (style == 0 || style == 's')) {
            numeral.setWord(in.getLong(argument) != 0 ? "true" : "false");
            writeNumeral(placeholder, false, in, out);
        } else if (style == 'c') {
            writeCharacter(placeholder, in, out);
        } else {
            if (type == Type.Scalar.DOUBLE) {
                numeral.setFloating(in.getDouble(argument), placeholder, precision, digits);
            } else {
                setInteger(placeholder, precision, in);
            }
            writeNumeral(placeholder, type != Type.Scalar.DOUBLE || Double.isFinite(in.getDouble(argument)), in, out);
        }
    }

    private void setInteger(Placeholder placeholder, int precision, ArgumentRow in) {
        int argument = placeholder.argument();
        int id = in.id(argument);
        if (!(in.vector(argument) instanceof Int128Vector wide)) {
            numeral.setInteger(in.getLong(argument), placeholder, precision, digits);
        } else if (wide.high(id) == wide.low(id) >> 63) {
            numeral.setInteger(wide.low(id), placeholder, precision, digits);
        } else {
            numeral.setInteger(wide.get(id), placeholder, precision, digits);
        }
    }

    private static void writeText(Placeholder placeholder, int precision, ArgumentRow in, TextBuilder out) {
        Buffer data = in.data(placeholder.argument());
        long start = in.start(placeholder.argument());
        long whole = start + in.length(placeholder.argument());
        long end = precision < 0 ? whole : Utf8.skip(data, start, whole, precision);
        int after = placeholder.width().in(in) == 0
                ? 0
                : padBefore(placeholder, false, Utf8.codePoints(data, start, end), in, out);
        out.append(data, start, end);
        pad(placeholder, after, out);
    }

    private void writeCharacter(Placeholder placeholder, ArgumentRow in, TextBuilder out) {
        long code = types[placeholder.argument()].isInteger() ? in.getLong(placeholder.argument()) : -1;
        if (code < 0 || code > Byte.MAX_VALUE) {
            throw new TarnException(
                    ErrorKind.OUT_OF_RANGE,
                    "The format c takes an integer from 0 to 127. For other characters, use chr.");
        }
        int after = padBefore(placeholder, false, 1, in, out);
        out.append((byte) code);
        pad(placeholder, after, out);
    }

    private void writeNumeral(Placeholder placeholder, boolean isNumber, ArgumentRow in, TextBuilder out) {
        int prefix = placeholder.alignment() == Placeholder.Alignment.AFTER_SIGN ? numeral.prefixLength() : 0;
        numeral.copy(0, prefix, out);
        int after = padBefore(placeholder, isNumber, numeral.length(), in, out);
        numeral.copy(prefix, numeral.length(), out);
        pad(placeholder, after, out);
    }

    /** Writes the padding that goes before a value, and returns how much goes after it. */
    private static int padBefore(
            Placeholder placeholder, boolean isNumber, int length, ArgumentRow in, TextBuilder out) {
        int width = placeholder.width().in(in);
        int padding = Math.max(0, Math.abs(width) - length);
        int before = switch (width < 0 ? Placeholder.Alignment.LEFT : placeholder.alignment()) {
            case DEFAULT, AFTER_SIGN -> isNumber ? padding : 0;
            case LEFT -> 0;
            case CENTER -> padding / 2;
            case RIGHT -> padding;
        };
        pad(placeholder, before, out);
        return padding - before;
    }

    @PerValue
    private static void pad(Placeholder placeholder, int count, TextBuilder out) {
        for (int i = 0; i < count; i++) {
            out.appendCodePoint(placeholder.fill());
        }
    }
}
