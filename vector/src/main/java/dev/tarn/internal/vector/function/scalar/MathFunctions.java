package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.BOOLEAN;
import static dev.tarn.internal.vector.data.type.Type.Scalar.DATE;
import static dev.tarn.internal.vector.data.type.Type.Scalar.DOUBLE;
import static dev.tarn.internal.vector.data.type.Type.Scalar.FLOAT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.TIME;
import static dev.tarn.internal.vector.data.type.Type.Scalar.TINYINT;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS;
import static dev.tarn.internal.vector.function.Definition.Trait.SEES_NULLS;
import static dev.tarn.internal.vector.function.Definition.Trait.VOLATILE;
import static dev.tarn.internal.vector.function.Typing.alike;
import static dev.tarn.internal.vector.function.Typing.returns;
import static dev.tarn.internal.vector.function.Typing.shape;
import static dev.tarn.internal.vector.function.Typing.taking;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Int128Vector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.Coercion;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.expression.kernel.Positions;
import dev.tarn.internal.vector.function.Arguments;
import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.Typing;
import dev.tarn.internal.vector.function.Typing.Shape;
import dev.tarn.internal.vector.function.number.Combinations;
import dev.tarn.internal.vector.function.number.EqualBins;
import dev.tarn.internal.vector.function.number.Gamma;
import dev.tarn.internal.vector.function.number.InverseHyperbolics;
import dev.tarn.internal.vector.function.number.InverseSines;
import dev.tarn.internal.vector.function.number.RoundingKernels;
import dev.tarn.internal.vector.function.number.WidthBuckets;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Functions of numbers. */
final class MathFunctions {
    private static final double LN_2 = Math.log(2);

    private MathFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.section("Mathematics");
        defineSigns(library);
        defineRounding(library);
        definePowers(library);
        defineAngles(library);
        defineDivisors(library);
        defineFloating(library);
        defineCounting(library);
    }

    private static void defineSigns(Library<KernelFactory> library) {
        library.define("abs(x)", "The distance from zero.")
                .example("abs(-1.5)", "1.5")
                .form(taking(1, ArithmeticFunctions::signed), site -> switch (site.result()
                        .layout()) {
                    case LONG -> abs(site.result());
                    case DOUBLE -> Kernels.mapDoubles(Math::abs);
                    default -> Kernels.eachRow(MathFunctions::absOfWide);
                });
        library.define("sign(x)", "-1, 0 or 1.")
                .trait(NEVER_FAILS)
                .example("sign(-5)", "-1")
                .form(returns(TINYINT, DOUBLE), site -> Kernels.longs(in -> (long) Math.signum(in.getDouble(0))));
        library.define("isnan(x)", "Whether the number is NaN.")
                .trait(NEVER_FAILS)
                .example("isnan(0 / 0)", "true")
                .form(returns(BOOLEAN, DOUBLE), site -> Kernels.booleans(in -> Double.isNaN(in.getDouble(0))));
        library.define("isinf(x)", "Whether the number is infinite.")
                .trait(NEVER_FAILS)
                .example("isinf(1 / 0)", "true")
                .form(returns(BOOLEAN, DOUBLE), site -> Kernels.booleans(in -> Double.isInfinite(in.getDouble(0))));
        library.define("isfinite(x)", "Whether the number is neither infinite nor NaN.")
                .trait(NEVER_FAILS)
                .example("isfinite(1 / 0)", "false")
                .form(returns(BOOLEAN, DOUBLE), site -> Kernels.booleans(in -> Double.isFinite(in.getDouble(0))));
        library.define("signbit(x)", "Whether the number is negative, as -0.0 is too.")
                .trait(NEVER_FAILS)
                .example("signbit(-2)", "true")
                .form(returns(BOOLEAN, DOUBLE), site -> Kernels.booleans(in -> Double.compare(in.getDouble(0), 0) < 0));
        library.define("greatest(value, …)", "The highest value that is not NULL.")
                .trait(SEES_NULLS, NEVER_FAILS)
                .example("greatest(1, NULL, 3)", "3")
                .form(MathFunctions::compared, site -> extreme(site.result(), 1));
        library.define("least(value, …)", "The lowest value that is not NULL.")
                .trait(SEES_NULLS, NEVER_FAILS)
                .example("least('b', 'a')", "a")
                .form(MathFunctions::compared, site -> extreme(site.result(), -1));
        library.define("random()", "A random number from 0 up to 1.")
                .alias("rand")
                .trait(VOLATILE, NEVER_FAILS)
                .example("random() < 1", "true")
                .form(
                        returns(DOUBLE),
                        site -> Kernels.doubles(
                                in -> ThreadLocalRandom.current().nextDouble()));
    }

    private static void defineRounding(Library<KernelFactory> library) {
        Typing toPlaces = arguments -> arguments.count() == 1 || arguments.count() == 2 ? rounded(arguments) : null;
        library.define(
                        "round(x[, places])",
                        "Rounds half away from zero. Negative places round to tens, hundreds and so on.")
                .example("round(2.345, 2)", "2.35")
                .form(toPlaces, site -> RoundingKernels.round(site, RoundingMode.HALF_UP, RoundingKernels::halfUp));
        library.define("round_even(x[, places])", "Rounds half to the even neighbour.")
                .alias("bround", "roundbankers")
                .example("round_even(2.5, 0)", "2")
                .form(toPlaces, site -> RoundingKernels.round(site, RoundingMode.HALF_EVEN, Math::rint));
        library.define(
                        "trunc(x[, places])",
                        "Rounds toward zero. It also cuts the seconds of a TIME, as a cast to `TIME(places)` does.")
                .alias("truncate")
                .example("trunc(-2.7)", "-2")
                .form(
                        toPlaces,
                        site -> RoundingKernels.round(
                                site, RoundingMode.DOWN, x -> x < 0 ? Math.ceil(x) : Math.floor(x)))
                .form(
                        taking(
                                2,
                                arguments -> arguments.type(0) == TIME
                                        ? returns(TIME, TIME, BIGINT).apply(arguments)
                                        : null),
                        site -> Kernels.longs(in -> in.getLong(0)
                                - in.getLong(0)
                                        % Numbers.powerOfTen(
                                                9 - Math.max(0, Math.min(9, RoundingKernels.places(in))))));
        Typing toWhole =
                taking(1, arguments -> arguments.type(0).isInteger() ? shape(DOUBLE, DOUBLE) : rounded(arguments));
        library.define("floor(x)", "Rounds down.")
                .trait(NEVER_FAILS)
                .example("floor(-2.5)", "-3")
                .form(toWhole, site -> RoundingKernels.round(site, RoundingMode.FLOOR, Math::floor));
        library.define("ceil(x)", "Rounds up.")
                .alias("ceiling")
                .trait(NEVER_FAILS)
                .example("ceil(2.1)", "3")
                .form(toWhole, site -> RoundingKernels.round(site, RoundingMode.CEILING, Math::ceil));
        unary(
                library.define("even(x)", "Rounds away from zero to an even number.")
                        .example("even(2.1)", "4.0"),
                x -> Math.copySign(2 * Math.ceil(Math.ceil(Math.abs(x)) / 2), x));
        library.define(
                        "width_bucket(x, low, high, count)",
                        "Which of so many equal buckets from `low` up to `high` holds x, from 1. Before them it is 0, and from `high` on `count + 1`.")
                .example("width_bucket(35, 0, 100, 10)", "4")
                .form(taking(4, MathFunctions::bucketed), site -> WidthBuckets.kernel(site.parameter(0)));
        Definition<KernelFactory> bins = library.define(
                        "equi_width_bins(low, high, count, nice)",
                        "The upper bounds of so many equal bins of numbers, dates or timestamps, for `histogram`. With `nice` they are round, and there may be more or fewer.")
                .example("equi_width_bins(0, 93, 4, true)", "[20, 40, 60, 80, 100]");
        for (Type type : List.of(BIGINT, DOUBLE, DATE, Type.Timestamp.PLAIN)) {
            bins.form(
                    returns(new Type.ArrayOf(type), type, type, BIGINT, BOOLEAN),
                    site -> EqualBins.kernel(type, site.arena()));
        }
    }

    private static void definePowers(Library<KernelFactory> library) {
        library.define("power(x, y), x ^ y, x ** y", "x to the power of y.")
                .alias("pow")
                .trait(NEVER_FAILS)
                .example("2 ^ 10", "1024.0")
                .form(
                        returns(DOUBLE, DOUBLE, DOUBLE),
                        site -> Kernels.doubles(in -> power(in.getDouble(0), in.getDouble(1))));
        unary(library.define("sqrt(x)", "The square root.").example("sqrt(9)", "3.0"), Math::sqrt);
        unary(library.define("cbrt(x)", "The cube root.").example("cbrt(27)", "3.0"), Math::cbrt);
        unary(library.define("exp(x)", "e to the power of x.").example("exp(0)", "1.0"), Math::exp);
        unary(library.define("ln(x)", "The natural logarithm.").example("ln(1)", "0.0"), Math::log);
        unary(
                library.define("log2(x)", "The logarithm to base 2.").example("log2(8)", "3.0"),
                x -> isPowerOfTwo(x) ? Math.getExponent(x) : Math.log(x) / LN_2);
        unary(
                        library.define("log([base, ]x)", "The logarithm, to base 10 unless another is given.")
                                .alias("log10")
                                .example("log(1000)", "3.0"),
                        Math::log10)
                .form(
                        returns(DOUBLE, DOUBLE, DOUBLE),
                        site -> Kernels.doubles(in -> Math.log10(in.getDouble(1)) / Math.log10(in.getDouble(0))));
    }

    private static void defineAngles(Library<KernelFactory> library) {
        library.define("pi()", "The number π.")
                .trait(NEVER_FAILS)
                .example("pi()", "3.141592653589793")
                .form(returns(DOUBLE), site -> Kernels.doubles(in -> Math.PI));
        unary(library.define("degrees(x)", "Radians as degrees.").example("degrees(pi())", "180.0"), Math::toDegrees);
        unary(
                library.define("radians(x)", "Degrees as radians.").example("radians(180)", "3.141592653589793"),
                Math::toRadians);
        unary(library.define("sin(x)", "The sine.").example("sin(0)", "0.0"), Math::sin);
        unary(library.define("cos(x)", "The cosine.").example("cos(0)", "1.0"), Math::cos);
        unary(library.define("tan(x)", "The tangent.").example("tan(0)", "0.0"), Math::tan);
        unary(library.define("cot(x)", "The cotangent.").example("round(cot(1), 2)", "0.64"), x -> 1 / Math.tan(x));
        unary(library.define("asin(x)", "The inverse sine.").example("asin(0)", "0.0"), InverseSines::asin);
        unary(library.define("acos(x)", "The inverse cosine.").example("acos(1)", "0.0"), InverseSines::acos);
        unary(library.define("atan(x)", "The inverse tangent.").example("atan(0)", "0.0"), Math::atan);
        unary(library.define("sinh(x)", "The hyperbolic sine.").example("sinh(0)", "0.0"), Math::sinh);
        unary(library.define("cosh(x)", "The hyperbolic cosine.").example("cosh(0)", "1.0"), Math::cosh);
        unary(library.define("tanh(x)", "The hyperbolic tangent.").example("tanh(0)", "0.0"), Math::tanh);
        unary(
                library.define("asinh(x)", "The inverse hyperbolic sine.").example("asinh(0)", "0.0"),
                InverseHyperbolics::asinh);
        unary(
                library.define("acosh(x)", "The inverse hyperbolic cosine.").example("acosh(1)", "0.0"),
                InverseHyperbolics::acosh);
        unary(
                library.define("atanh(x)", "The inverse hyperbolic tangent.").example("atanh(1)", "inf"),
                InverseHyperbolics::atanh);
        library.define("atan2(y, x)", "The angle of a point.")
                .trait(NEVER_FAILS)
                .example("atan2(0, 1)", "0.0")
                .form(
                        returns(DOUBLE, DOUBLE, DOUBLE),
                        site -> Kernels.doubles(in -> Math.atan2(in.getDouble(0), in.getDouble(1))));
    }

    private static void defineDivisors(Library<KernelFactory> library) {
        Typing ofIntegers = returns(BIGINT, BIGINT, BIGINT);
        library.define("pmod(a, b)", "The remainder with the sign of `b`, or NULL if that is zero.")
                .trait(NEVER_FAILS)
                .example("pmod(-7, 3)", "2")
                .form(
                        ofIntegers,
                        site -> Kernels.longsOrNull(
                                in -> in.getLong(1) != 0, in -> Math.floorMod(in.getLong(0), in.getLong(1))));
        library.define("gcd(a, b)", "The greatest common divisor.")
                .example("gcd(-4, 6)", "2")
                .form(ofIntegers, site -> Kernels.longs(in -> gcd(in.getLong(0), in.getLong(1))));
        library.define("lcm(a, b)", "The least common multiple.")
                .example("lcm(-4, 6)", "12")
                .form(ofIntegers, site -> Kernels.longs(in -> lcm(in.getLong(0), in.getLong(1))));
    }

    private static void defineFloating(Library<KernelFactory> library) {
        binary(
                library.define("fdiv(a, b)", "The quotient rounded down, in floating point.")
                        .example("fdiv(-7, 2)", "-4.0"),
                (a, b) -> Math.floor(a / b),
                (a, b) -> Math.floor((float) (a / b)));
        binary(
                library.define("fmod(a, b)", "What `fdiv` leaves over, which has the sign of `b`.")
                        .example("fmod(-7, 2)", "1.0"),
                (a, b) -> a - b * Math.floor(a / b),
                (a, b) -> a - (float) (b * Math.floor((float) (a / b))));
        binary(
                library.define("nextafter(x, toward)", "The next FLOAT or DOUBLE after x in the direction of another.")
                        .example("nextafter(1, 2)", "1.0000000000000002"),
                Math::nextAfter,
                (a, b) -> Math.nextAfter((float) a, b));
    }

    private static void defineCounting(Library<KernelFactory> library) {
        library.define("factorial(n)", "The product of 1 to n, of up to 38 digits.")
                .example("factorial(5)", "120")
                .form(returns(Combinations.RESULT, BIGINT), site -> Kernels.eachRow(Combinations::factorial));
        library.define("binom(n, k)", "In how many ways k things can be chosen from n, of up to 38 digits.")
                .example("binom(6, 2)", "15")
                .form(returns(Combinations.RESULT, BIGINT, BIGINT), site -> Kernels.eachRow(Combinations::binomial));
        unary(
                library.define("gamma(x)", "The gamma function, which for a whole x is the factorial of x - 1.")
                        .example("gamma(5)", "24.0"),
                Gamma::of);
        unary(
                library.define("lgamma(x)", "The natural logarithm of its absolute value.")
                        .example("round(lgamma(1000))", "5905.0"),
                Gamma::log);
    }

    private static void binary(
            Definition<KernelFactory> function, DoubleBinaryOperator ofDoubles, DoubleBinaryOperator ofFloats) {
        function.trait(NEVER_FAILS)
                .form(
                        returns(DOUBLE, DOUBLE, DOUBLE),
                        site -> Kernels.doubles(in -> ofDoubles.applyAsDouble(in.getDouble(0), in.getDouble(1))))
                .form(
                        returns(FLOAT, FLOAT, FLOAT),
                        site -> Kernels.doubles(
                                in -> (float) ofFloats.applyAsDouble(in.getDouble(0), in.getDouble(1))));
    }

    private static Definition<KernelFactory> unary(Definition<KernelFactory> function, DoubleUnaryOperator operation) {
        return function.trait(NEVER_FAILS).form(returns(DOUBLE, DOUBLE), site -> Kernels.mapDoubles(operation));
    }

    private static @Nullable Shape rounded(Arguments arguments) {
        Type type = ArithmeticFunctions.commonNumber(List.of(arguments.type(0)));
        if (type == null) {
            return null;
        }
        Object places = arguments.count() == 1 ? Long.valueOf(0) : arguments.constant(1);
        Type result = type instanceof Type.Decimal decimal && places instanceof Long count
                ? new Type.Decimal(decimal.precision(), (int) Math.max(0, Math.min(count, decimal.scale())))
                : type;
        return (arguments.count() == 1 ? returns(result, type) : returns(result, type, BIGINT)).apply(arguments);
    }

    private static @Nullable Shape bucketed(Arguments arguments) {
        Type common = ArithmeticFunctions.commonNumber(arguments.types().subList(0, 3));
        Type type = common != null && Numbers.isExact(common) ? common : DOUBLE;
        return returns(BIGINT, type, type, type, BIGINT).apply(arguments);
    }

    private static Kernel abs(Type type) {
        long max = Numbers.max(type);
        return Kernels.mapLongs(value -> value >= -max ? Math.abs(value) : Numbers.checked(Math.absExact(value), type));
    }

    private static void absOfWide(ArgumentRow in, Vector out) {
        Int128Vector values = (Int128Vector) in.vector(0);
        long high = values.high(in.id(0));
        long low = values.low(in.id(0));
        Int128Vector results = (Int128Vector) out;
        results.set(results.extend(1), high >= 0 ? high : low == 0 ? -high : ~high, high >= 0 ? low : -low);
    }

    private static boolean isPowerOfTwo(double x) {
        return Double.doubleToRawLongBits(x) << 13 == 0
                && x == Math.scalb(1.0, Math.getExponent(x))
                && Double.isFinite(x);
    }

    /** Euclid's method, on negative numbers, which reach one further. */
    private static long gcd(long a, long b) {
        long divisor = -Math.abs(a);
        long rest = -Math.abs(b);
        while (rest != 0) {
            long next = divisor % rest;
            divisor = rest;
            rest = next;
        }
        return Math.negateExact(divisor);
    }

    private static long lcm(long a, long b) {
        return a == 0 || b == 0 ? 0 : Math.absExact(Math.multiplyExact(a / gcd(a, b), b));
    }

    /** Java gives NaN for two cases in which C, and so DuckDB, gives 1. */
    private static double power(double base, double exponent) {
        return base == 1 || (base == -1 && Double.isInfinite(exponent)) ? 1 : Math.pow(base, exponent);
    }

    /** Takes values in their common type. Quoted text is read as whatever the others are. */
    private static @Nullable Shape compared(Arguments arguments) {
        Shape alike = alike(1).apply(arguments);
        List<Type> others = IntStream.range(0, arguments.count())
                .filter(i -> !(arguments.constant(i) instanceof Bytes))
                .mapToObj(arguments::type)
                .toList();
        return alike != null || others.isEmpty()
                ? alike
                : Coercion.common(others)
                        .map(type -> new Shape(Collections.nCopies(arguments.count(), type), type))
                        .orElse(null);
    }

    private static Kernel extreme(Type type, int sign) {
        Kernel general = extremeOfAny(sign);
        return (arguments, rows, out) -> {
            if (type.layout() != Layout.LONG || Positions.mayHaveNulls(arguments)) {
                general.apply(arguments, rows, out);
                return;
            }
            int start = out.size();
            out.append(arguments.get(0), rows);
            for (Column other : arguments.subList(1, arguments.size())) {
                keepExtreme(other, sign > 0, (LongVector) out, start);
            }
        };
    }

    private static void keepExtreme(Column other, boolean highest, LongVector results, int start) {
        LongVector values = other.longs();
        int[] ids = other.ids();
        for (int i = start; i < results.size(); i++) {
            long value = values.get(ids[i - start]);
            results.set(i, highest ? Math.max(value, results.get(i)) : Math.min(value, results.get(i)));
        }
    }

    private static Kernel extremeOfAny(int sign) {
        return Kernels.eachRow((in, out) -> {
            int best = 0;
            for (int i = 1; i < in.count(); i++) {
                if (!in.isNull(i)
                        && (in.isNull(best)
                                || Integer.signum(in.vector(i).compare(in.id(i), in.vector(best), in.id(best)))
                                        == sign)) {
                    best = i;
                }
            }
            out.append(in.vector(best), in.id(best));
        });
    }
}
