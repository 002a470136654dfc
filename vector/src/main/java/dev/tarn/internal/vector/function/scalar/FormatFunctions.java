package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.DOUBLE;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS;
import static dev.tarn.internal.vector.function.Typing.returns;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.Coercion;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.Arguments;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.Typing;
import dev.tarn.internal.vector.function.format.ByteCounts;
import dev.tarn.internal.vector.function.format.Template;
import dev.tarn.internal.vector.function.text.TextBuilder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions that write values for people to read. */
final class FormatFunctions {
    private static final String[] BINARY_UNITS = {" KiB", " MiB", " GiB", " TiB", " PiB"};
    private static final String[] DECIMAL_UNITS = {" kB", " MB", " GB", " TB", " PB"};
    private static final int FULL_BLOCK = 0x2588;
    private static final int EIGHTHS = 8;
    private static final int WIDEST_BAR = 1_000;

    private FormatFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.section("Formatting");
        library.define(
                        "printf(format, value, …)",
                        "Fills in `%[n$][flags][width][.precision]letter` as C does. The letters are `s` for text, `d`, `x`, `o`, `b` and `c` for integers, and `f`, `e` and `g` for numbers. The flag `,` parts thousands.")
                .example("printf('%s: %05d, %,.2f', 'a', 42, 1234.5)", "a: 00042, 1,234.50")
                .form(FormatFunctions::filled, template(Template::ofPercents));
        library.define(
                        "format(format, value, …)",
                        "Fills in `{}` or `{[n][:[[fill]align][sign][,][#][0][width][.precision][letter]]}` as Python does, with the letters of `printf`. `n` counts from 0.")
                .example("format('{}: {:*>5}, {:,.2f}', 'a', 42, 1234.5)", "a: ***42, 1,234.50")
                .form(FormatFunctions::filled, template(Template::ofBraces));
        library.define("format_bytes(count)", "A number of bytes in units of 1,024, cut to one place.")
                .alias("formatreadablesize", "pg_size_pretty")
                .trait(NEVER_FAILS)
                .example("format_bytes(1600000)", "1.5 MiB")
                .form(returns(VARCHAR, BIGINT), site -> bytes(1024, BINARY_UNITS));
        library.define("formatreadabledecimalsize(count)", "The same in units of 1,000.")
                .trait(NEVER_FAILS)
                .example("formatReadableDecimalSize(1600000)", "1.6 MB")
                .form(returns(VARCHAR, BIGINT), site -> bytes(1000, DECIMAL_UNITS));
        library.define(
                        "parse_formatted_bytes(text)",
                        "The bytes in a size whose unit is `B`, `KB` to `TB`, or `KiB` to `TiB`.")
                .example("parse_formatted_bytes('1.5 KiB')", "1536")
                .form(returns(BIGINT, VARCHAR), site -> Kernels.longs(ByteCounts::parse));
        library.define(
                        "to_base(number, base[, length])",
                        "A number that is not negative, in a base from 2 to 36, filled with zeros to a length.")
                .example("to_base(255, 16, 4)", "00FF")
                .form(returns(VARCHAR, BIGINT, BIGINT), site -> inBase())
                .form(returns(VARCHAR, BIGINT, BIGINT, BIGINT), site -> inBase());
        library.define(
                        "bar(x, low, high[, width])",
                        "A bar that shows where x lies between two bounds, filled with spaces to a width of 80 unless told otherwise.")
                .example("bar(7, 0, 8, 2)", "█▊")
                .form(returns(VARCHAR, DOUBLE, DOUBLE, DOUBLE), site -> TextBuilder.kernel(FormatFunctions::bar))
                .form(
                        returns(VARCHAR, DOUBLE, DOUBLE, DOUBLE, DOUBLE),
                        site -> TextBuilder.kernel(FormatFunctions::bar));
    }

    /** The format must be text itself, so that MySQL's {@code format(1234, 2)} is refused. */
    private static Typing.@Nullable Shape filled(Arguments arguments) {
        return arguments.count() > 0 && Coercion.isImplicit(arguments.type(0), VARCHAR)
                ? new Typing.Shape(
                        arguments.types().stream().map(Template::parameter).toList(), VARCHAR)
                : null;
    }

    private static KernelFactory template(BiFunction<String, List<Type>, Kernel> compiler) {
        return site -> Kernels.compiling(
                0,
                source -> compiler.apply(
                        source, site.parameters().subList(1, site.parameters().size())));
    }

    private static Kernel bytes(long step, String[] names) {
        byte[][] units = Stream.of(names)
                .map(name -> name.getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new);
        byte[] bytes = " bytes".getBytes(StandardCharsets.UTF_8);
        return TextBuilder.kernel((in, out) -> {
            long count = in.getLong(0);
            if (count > -step && count < step) {
                out.appendNumber(count, 1).append(bytes, bytes.length - (Math.abs(count) == 1 ? 1 : 0));
                return;
            }
            int unit = 0;
            for (; unit < units.length - 1 && Math.abs(count / step) >= step; unit++) {
                count /= step;
            }
            out.appendDecimal(count / step * 10 + count % step * 10 / step, 1).append(units[unit]);
        });
    }

    private static Kernel inBase() {
        byte[] digits = new byte[Long.SIZE];
        return TextBuilder.kernel((in, out) -> {
            long base = in.getLong(1);
            long least = in.count() > 2 ? in.getLong(2) : 1;
            if (in.getLong(0) < 0 || base < 2 || base > Character.MAX_RADIX || least < 0 || least > digits.length) {
                throw new TarnException(
                        ErrorKind.OUT_OF_RANGE,
                        "to_base takes a number that is not negative, a base from 2 to 36 and a length from 0 to 64");
            }
            int count = 0;
            for (long rest = in.getLong(0); rest > 0 || count < Math.max(1, least); rest /= base) {
                digits[count++] = (byte) (rest % base + (rest % base < 10 ? '0' : 'A' - 10));
            }
            while (count > 0) {
                out.append(digits[--count]);
            }
        });
    }

    private static void bar(ArgumentRow in, TextBuilder out) {
        double x = in.getDouble(0);
        double low = in.getDouble(1);
        double high = in.getDouble(2);
        double width = in.count() > 3 ? in.getDouble(3) : 80;
        double length = !(x > low) || Double.isNaN(high) ? 0 : x >= high ? width : width * (x - low) / (high - low);
        if (!(width >= 1 && width <= WIDEST_BAR) || !Double.isFinite(length)) {
            throw new TarnException(
                    ErrorKind.OUT_OF_RANGE, "bar takes finite bounds and a width from 1 to " + WIDEST_BAR);
        }
        int eighths = (int) (length * EIGHTHS);
        for (int cell = 0; eighths > 0 || cell < (int) width; cell++, eighths -= EIGHTHS) {
            // The blocks follow each other in Unicode, from the full one to the thinnest.
            out.appendCodePoint(eighths <= 0 ? ' ' : FULL_BLOCK + Math.max(0, EIGHTHS - eighths));
        }
    }
}
