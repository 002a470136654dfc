package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.INTEGER;
import static dev.tarn.internal.vector.data.type.Type.Scalar.TINYINT;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS;
import static dev.tarn.internal.vector.function.Typing.returns;
import static dev.tarn.internal.vector.function.Typing.shape;
import static dev.tarn.internal.vector.function.Typing.taking;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.function.Arguments;
import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.Typing;
import dev.tarn.internal.vector.function.Typing.Shape;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collections;
import java.util.function.BinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Functions of the bits of integers. */
final class BitFunctions {
    private static final int WIDE_BITS = 128;

    private BitFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.section("Bits");
        bitwise(
                library.define("bitand(a, b), a & b", "The bits set in both integers.")
                        .example("6 & 3", "2"),
                (a, b) -> a & b,
                BigInteger::and);
        bitwise(
                library.define("bitor(a, b), a | b", "The bits set in either.").example("6 | 3", "7"),
                (a, b) -> a | b,
                BigInteger::or);
        bitwise(
                library.define("bitxor(a, b)", "The bits set in just one.")
                        .alias("xor")
                        .example("bitxor(6, 3)", "5"),
                (a, b) -> a ^ b,
                BigInteger::xor);
        library.define("bitnot(a)", "Every bit flipped.")
                .trait(NEVER_FAILS)
                .example("bitnot(5)", "-6")
                .form(integers(1), site -> Kernels.mapLongs(value -> ~value));
        library.define("bit_count(a)", "The number of bits that are set, in the width of the integer's type.")
                .trait(NEVER_FAILS)
                .example("bit_count(-1)", "32")
                .form(
                        taking(
                                1,
                                arguments -> arguments.type(0).isInteger() ? shape(TINYINT, arguments.type(0)) : null),
                        site -> Kernels.mapLongs(
                                value -> Long.bitCount(value << (Long.SIZE - width(site.parameter(0))))));
        defineShifts(library);
    }

    private static void defineShifts(Library<KernelFactory> library) {
        library.define(
                        "<<",
                        "a << count",
                        "Multiplies by a power of two. A negative argument or an overflow is an error.")
                .example("3 << 4", "48")
                .form(
                        integers(2),
                        site -> Kernels.longs(in -> {
                            checkLeftShift(in.getLong(0), in.getLong(1));
                            return shiftLeft(in.getLong(0), in.getLong(1), site.result());
                        }))
                .form(BitFunctions::wideIntegers, site -> wide(BitFunctions::wideShiftLeft));
        library.define(
                        ">>",
                        "a >> count",
                        "Divides by a power of two, rounding down. A count outside the type's width gives 0.")
                .alias("bit_shift_right")
                .trait(NEVER_FAILS)
                .example("-7 >> 1", "-4")
                .form(
                        integers(2),
                        site -> Kernels.longs(in -> in.getLong(1) < 0 || in.getLong(1) >= width(site.result())
                                ? 0
                                : in.getLong(0) >> in.getLong(1)))
                .form(BitFunctions::wideIntegers, site -> wide(BitFunctions::wideShiftRight));
        library.define("bit_shift_left(a, count)", "As `<<`, but `a` may be negative, and a negative count gives 0.")
                .example("bit_shift_left(-2, 1)", "-4")
                .form(
                        integers(2),
                        site -> Kernels.longs(
                                in -> in.getLong(1) < 0 ? 0 : shiftLeft(in.getLong(0), in.getLong(1), site.result())));
        library.define(
                        "shiftleft(a, count)",
                        "As Java's `<<` on an INTEGER or a BIGINT: bits fall off, and the count wraps round.")
                .trait(NEVER_FAILS)
                .example("shiftleft(1, 33)", "2")
                .form(
                        returns(INTEGER, INTEGER, BIGINT),
                        site -> Kernels.longs(in -> (int) in.getLong(0) << (int) in.getLong(1)))
                .form(returns(BIGINT, BIGINT, BIGINT), site -> Kernels.longs(in -> in.getLong(0) << in.getLong(1)));
        library.define("shiftright(a, count)", "As Java's `>>`.")
                .trait(NEVER_FAILS)
                .example("shiftright(-8, 33)", "-4")
                .form(
                        returns(INTEGER, INTEGER, BIGINT),
                        site -> Kernels.longs(in -> (int) in.getLong(0) >> (int) in.getLong(1)))
                .form(returns(BIGINT, BIGINT, BIGINT), site -> Kernels.longs(in -> in.getLong(0) >> in.getLong(1)));
    }

    /** Takes so many integers in their common type, which is the result's too. */
    static Typing integers(int count) {
        return taking(count, arguments -> {
            Type type = ArithmeticFunctions.commonNumber(arguments.types());
            return type != null && type.isInteger() ? new Shape(Collections.nCopies(count, type), type) : null;
        });
    }

    private static void bitwise(
            Definition<KernelFactory> function, LongBinaryOperator operation, BinaryOperator<BigInteger> wide) {
        function.trait(Definition.Trait.NEVER_FAILS_ON_INTEGERS)
                .form(integers(2), site -> Kernels.longs(in -> operation.applyAsLong(in.getLong(0), in.getLong(1))))
                .form(BitFunctions::wideIntegers, site -> wide(wide));
    }

    /** Takes two integers of which one is the decimal that stands for a HUGEINT. */
    private static @Nullable Shape wideIntegers(Arguments arguments) {
        Type wide = Numbers.sumType(BIGINT);
        return arguments.count() == 2 && wide.equals(ArithmeticFunctions.commonNumber(arguments.types()))
                ? shape(wide, wide, wide)
                : null;
    }

    private static Kernel wide(BinaryOperator<BigInteger> operation) {
        return Kernels.values(in -> Numbers.checked(
                new BigDecimal(operation.apply((BigInteger) in.getValue(0), (BigInteger) in.getValue(1))),
                Numbers.sumType(BIGINT)));
    }

    private static BigInteger wideShiftLeft(BigInteger value, BigInteger count) {
        checkLeftShift(value.signum(), count.signum());
        return value.shiftLeft(count.min(BigInteger.valueOf(WIDE_BITS)).intValue());
    }

    private static BigInteger wideShiftRight(BigInteger value, BigInteger count) {
        return count.signum() < 0 || count.compareTo(BigInteger.valueOf(WIDE_BITS)) >= 0
                ? BigInteger.ZERO
                : value.shiftRight(count.intValue());
    }

    private static void checkLeftShift(long value, long count) {
        if (value < 0 || count < 0) {
            throw new TarnException(ErrorKind.OUT_OF_RANGE, "A shift to the left takes no negative number");
        }
    }

    private static int width(Type type) {
        return Long.bitCount(Numbers.max(type)) + 1;
    }

    private static long shiftLeft(long value, long count, Type type) {
        if (value != 0 && count >= Long.numberOfLeadingZeros(value < 0 ? ~value : value)) {
            throw Numbers.overflow(type);
        }
        return Numbers.checked(value << count, type);
    }
}
