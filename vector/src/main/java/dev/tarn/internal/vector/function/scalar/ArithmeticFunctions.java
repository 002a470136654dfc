package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.DATE;
import static dev.tarn.internal.vector.data.type.Type.Scalar.DOUBLE;
import static dev.tarn.internal.vector.data.type.Type.Scalar.FLOAT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.INTEGER;
import static dev.tarn.internal.vector.data.type.Type.Scalar.INTERVAL;
import static dev.tarn.internal.vector.data.type.Type.Scalar.INTERVAL_DAY_TIME;
import static dev.tarn.internal.vector.data.type.Type.Scalar.NULL;
import static dev.tarn.internal.vector.data.type.Type.Scalar.TIME;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.data.type.Type.Timestamp.PLAIN;
import static dev.tarn.internal.vector.data.type.Type.Timestamp.ZONED;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS_ON_FIRST;
import static dev.tarn.internal.vector.function.Typing.alike;
import static dev.tarn.internal.vector.function.Typing.returns;
import static dev.tarn.internal.vector.function.Typing.shape;
import static dev.tarn.internal.vector.function.Typing.taking;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.Coercion;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Arithmetic;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.expression.kernel.WideDecimals;
import dev.tarn.internal.vector.function.Arguments;
import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.Typing;
import dev.tarn.internal.vector.function.Typing.Shape;
import dev.tarn.internal.vector.function.time.Ticks;
import dev.tarn.internal.vector.function.time.TimeArithmetic;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** The arithmetic operators. */
final class ArithmeticFunctions {
    private ArithmeticFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.section("Arithmetic");
        defineSums(library);
        defineProducts(library);
    }

    private static void defineSums(Library<KernelFactory> library) {
        Definition<KernelFactory> plus = library.define(
                        "+", "a + b", "Adds numbers, days to a date, or an interval to a time. Overflow is an error.")
                .example("1 + 2.5", "3.5")
                .form(
                        taking(2, ArithmeticFunctions::sum),
                        site -> site.result() == INTERVAL
                                ? IntervalFunctions.add(1)
                                : Arithmetic.add(site.result(), false));
        DurationFunctions.shifting(plus, 1, byDays(DATE, BIGINT))
                .form(byDays(BIGINT, DATE), site -> Arithmetic.add(DATE, false))
                .form(
                        taking(2, ArithmeticFunctions::intervalFirst),
                        site -> Kernels.swapped(TimeArithmetic.shift(
                                (Type.Timestamp) site.result(), site.parameter(0), 1, site.zone())))
                .form(
                        returns(PLAIN, DATE, TIME),
                        site -> Kernels.longs(in -> Math.addExact(
                                Math.multiplyExact(in.getLong(0), Ticks.MICROS_PER_DAY),
                                in.getLong(1) / Ticks.NANOS_PER_MICRO)));
        Definition<KernelFactory> minus = library.define(
                        "-", "a - b", "Subtracts. Two dates differ by a number of days, two timestamps by an interval.")
                .example("1 - 2.5", "-1.5")
                .form(
                        taking(2, ArithmeticFunctions::sum),
                        site -> site.result() == INTERVAL
                                ? IntervalFunctions.add(-1)
                                : Arithmetic.add(site.result(), true));
        DurationFunctions.shifting(minus, -1, byDays(DATE, BIGINT))
                .form(returns(BIGINT, DATE, DATE), site -> Arithmetic.add(BIGINT, true))
                .form(returns(INTERVAL_DAY_TIME, PLAIN, PLAIN), site -> Arithmetic.add(INTERVAL_DAY_TIME, true))
                .form(returns(INTERVAL_DAY_TIME, ZONED, ZONED), site -> Arithmetic.add(INTERVAL_DAY_TIME, true));
    }

    /** Text beside a number is read as a number, so {@code hh + 1} moves no date. */
    private static Typing byDays(Type first, Type second) {
        Typing typing = returns(DATE, first, second);
        return arguments -> arguments.types().contains(DATE) ? typing.apply(arguments) : null;
    }

    private static void defineProducts(Library<KernelFactory> library) {
        library.define("*", "a * b", "Multiplies numbers, or an interval by a number.")
                .example("1.5 * 1.5", "2.25")
                .form(taking(2, ArithmeticFunctions::product), site -> Arithmetic.multiply(site.result()))
                .form(
                        taking(2, ArithmeticFunctions::scaledInterval),
                        site -> site.result() == INTERVAL
                                ? IntervalFunctions.multiply(site.parameter(0) == INTERVAL)
                                : Arithmetic.multiply(site.result()))
                .form(
                        returns(INTERVAL_DAY_TIME, INTERVAL_DAY_TIME, DOUBLE),
                        site -> Kernels.longs(in -> Ticks.round(in.getLong(0) * in.getDouble(1))));
        library.define(
                        "/",
                        "a / b",
                        "Divides, keeping the fraction. Division by zero gives infinity or NaN, or for an interval NULL.")
                .trait(NEVER_FAILS)
                .example("7 / 2", "3.5")
                .form(taking(2, ArithmeticFunctions::quotient), site -> Arithmetic.divide(site.result()))
                .form(
                        taking(
                                2,
                                arguments -> arguments.type(0) == INTERVAL_DAY_TIME
                                        ? returns(INTERVAL_DAY_TIME, INTERVAL_DAY_TIME, DOUBLE)
                                                .apply(arguments)
                                        : null),
                        site -> Kernels.values(ArithmeticFunctions::partOfInterval));
        library.define(
                        "//",
                        "a // b",
                        "Divides integers, rounding toward zero; other numbers divide as with `/`. Division by zero is an error.")
                .example("7 // 2", "3")
                .form(taking(2, ArithmeticFunctions::wholeQuotient), site -> divide(site.result()));
        library.define("div(a, b), a DIV b", "As `//`, but the quotient of any numbers is cut to a whole one.")
                .example("7.5 DIV 2", "3")
                .form(taking(2, ArithmeticFunctions::cutQuotient), ArithmeticFunctions::divideAndCut);
        library.define(
                        "%",
                        "a % b",
                        "The remainder, with the sign of `a`. A divisor of zero is an error, or gives NaN in floating point.")
                .alias("mod")
                .trait(NEVER_FAILS_ON_FIRST)
                .example("-7 % 3", "-1")
                .form(
                        taking(2, arguments -> alikeIn(commonNumber(arguments.types()))),
                        site -> remainder(site.result()));
        library.define("negate", "-a", "Changes the sign of a number or an interval.")
                .example("-(1 + 2)", "-3")
                .form(taking(1, ArithmeticFunctions::signed), site -> negate(site.result()));
    }

    /** Returns the number type in which all meet, or null. Text is read as a DOUBLE. */
    static @Nullable Type commonNumber(List<Type> given) {
        List<Type> types =
                given.stream().map(type -> type == VARCHAR ? DOUBLE : type).toList();
        return Coercion.common(types)
                .map(type -> type == NULL ? INTEGER : type)
                .filter(Type::isNumeric)
                .orElse(null);
    }

    private static @Nullable Shape alikeIn(@Nullable Type type) {
        return type == null ? null : shape(type, type, type);
    }

    private static @Nullable Shape intervalFirst(Arguments arguments) {
        Shape shape =
                DurationFunctions.shifted(new Arguments(List.of(arguments.type(1), arguments.type(0)), List.of()));
        return shape == null ? null : shape(shape.result(), arguments.type(0), shape.result());
    }

    private static @Nullable Shape scaledInterval(Arguments arguments) {
        Type first = arguments.type(0);
        Type second = arguments.type(1);
        if (first.isInterval()) {
            return returns(first, first, BIGINT).apply(arguments);
        }
        return second.isInterval() ? returns(second, BIGINT, second).apply(arguments) : null;
    }

    private static @Nullable Shape sum(Arguments arguments) {
        if (arguments.type(0).isInterval() || arguments.type(1).isInterval()) {
            return alike(2).apply(arguments);
        }
        Type type = commonNumber(arguments.types());
        if (type instanceof Type.Decimal decimal) {
            int withCarry = Math.min(decimal.precision() + 1, Type.Decimal.MAX_PRECISION);
            return shape(new Type.Decimal(withCarry, decimal.scale()), type, type);
        }
        return alikeIn(type);
    }

    private static @Nullable Shape product(Arguments arguments) {
        Type type = commonNumber(arguments.types());
        if (!(type instanceof Type.Decimal)) {
            return alikeIn(type);
        }
        Type.Decimal a = Numbers.asDecimal(arguments.type(0));
        Type.Decimal b = Numbers.asDecimal(arguments.type(1));
        int scale = a.scale() + b.scale();
        if (scale > Type.Decimal.MAX_PRECISION) {
            throw new TarnException(
                    ErrorKind.OUT_OF_RANGE,
                    "The product of %s and %s needs more than 38 decimal places. Cast a factor to DOUBLE, or to fewer places."
                            .formatted(a, b));
        }
        boolean staysShort =
                a.layout() == Layout.LONG && b.layout() == Layout.LONG && scale < Type.Decimal.MAX_LONG_PRECISION;
        int most = staysShort ? Type.Decimal.MAX_LONG_PRECISION : Type.Decimal.MAX_PRECISION;
        return shape(new Type.Decimal(Math.min(most, a.precision() + b.precision()), scale), a, b);
    }

    private static @Nullable Shape quotient(Arguments arguments) {
        Type type = commonNumber(arguments.types());
        return alikeIn(type == null || type == FLOAT ? type : DOUBLE);
    }

    private static @Nullable Shape wholeQuotient(Arguments arguments) {
        Type type = commonNumber(arguments.types());
        // The sum of BIGINTs is a DECIMAL, but divides as the integer that it is.
        boolean whole = type != null && (type.isInteger() || type.equals(Numbers.sumType(BIGINT)));
        return whole ? alikeIn(type) : quotient(arguments);
    }

    private static @Nullable Shape cutQuotient(Arguments arguments) {
        Shape whole = wholeQuotient(arguments);
        Type type = commonNumber(arguments.types());
        return whole == null || type == null || whole.result().layout() != Layout.DOUBLE
                ? whole
                : shape(BIGINT, type, type);
    }

    private static Kernel divideAndCut(KernelFactory.Site site) {
        Type type = site.parameter(0);
        if (type.equals(site.result())) {
            return divide(type);
        }
        return Kernels.values(in -> {
            BigDecimal divisor = exact(in.getValue(1), type);
            Arithmetic.checkDivisor(divisor.signum() != 0);
            return Numbers.checked(exact(in.getValue(0), type).divideToIntegralValue(divisor), BIGINT);
        });
    }

    private static BigDecimal exact(Object number, Type type) {
        if (number instanceof Double value && !Double.isFinite(value)) {
            throw Numbers.overflow(BIGINT);
        }
        return number instanceof Double value ? BigDecimal.valueOf(value) : Numbers.toBigDecimal(number, type);
    }

    static @Nullable Shape signed(Arguments arguments) {
        Type given = arguments.type(0);
        Type type = given.isInterval() ? given : commonNumber(arguments.types());
        return type == null ? null : shape(type, type);
    }

    private static Kernel divide(Type type) {
        if (type.layout() == Layout.DOUBLE) {
            return Kernels.doubles(in -> {
                Arithmetic.checkDivisor(in.getDouble(1) != 0);
                return Arithmetic.narrow(in.getDouble(0) / in.getDouble(1), type);
            });
        }
        return type.layout() == Layout.INT128
                ? WideDecimals.divide(false)
                : dividing((a, b) -> b == -1 ? Numbers.checked(Math.negateExact(a), type) : a / b);
    }

    private static @Nullable Long partOfInterval(ArgumentRow in) {
        double micros = in.getLong(0) / in.getDouble(1);
        return Math.abs(micros) < 0x1p63 ? Ticks.round(micros) : null;
    }

    private static Kernel remainder(Type type) {
        return switch (type.layout()) {
            case LONG -> dividing((a, b) -> a % b);
            case DOUBLE -> Kernels.doubles(in -> Arithmetic.remainder(in.getDouble(0), in.getDouble(1)));
            default -> WideDecimals.divide(true);
        };
    }

    private static Kernel dividing(LongBinaryOperator operation) {
        return Kernels.longs(in -> {
            Arithmetic.checkDivisor(in.getLong(1) != 0);
            return operation.applyAsLong(in.getLong(0), in.getLong(1));
        });
    }

    private static Kernel negate(Type type) {
        return switch (type.layout()) {
            case LONG -> Kernels.mapLongs(value -> Numbers.checked(Math.negateExact(value), type));
            case DOUBLE -> Kernels.doubles(in -> -in.getDouble(0));
            default -> type == INTERVAL ? IntervalFunctions.negate() : WideDecimals.negate();
        };
    }
}
