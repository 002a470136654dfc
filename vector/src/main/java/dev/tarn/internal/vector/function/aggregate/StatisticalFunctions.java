package dev.tarn.internal.vector.function.aggregate;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.DATE;
import static dev.tarn.internal.vector.data.type.Type.Scalar.DOUBLE;
import static dev.tarn.internal.vector.data.type.Type.Scalar.INTERVAL_DAY_TIME;
import static dev.tarn.internal.vector.data.type.Type.Scalar.NULL;
import static dev.tarn.internal.vector.data.type.Type.Scalar.TIME;
import static dev.tarn.internal.vector.data.type.Type.Timestamp.PLAIN;
import static dev.tarn.internal.vector.function.Typing.alike;
import static dev.tarn.internal.vector.function.Typing.returns;
import static dev.tarn.internal.vector.function.Typing.shape;
import static dev.tarn.internal.vector.function.Typing.taking;

import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.function.Arguments;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.Typing;
import dev.tarn.internal.vector.function.Typing.Shape;
import dev.tarn.internal.vector.function.aggregate.collect.Fractions.Rule;
import dev.tarn.internal.vector.function.aggregate.collect.Mode;
import dev.tarn.internal.vector.function.aggregate.collect.RowPercentiles;
import dev.tarn.internal.vector.function.aggregate.collect.WordPercentiles;
import dev.tarn.internal.vector.function.aggregate.fold.Covariance;
import dev.tarn.internal.vector.function.aggregate.fold.Variance;
import dev.tarn.internal.vector.function.aggregate.sketch.ApproximatePercentile;
import dev.tarn.internal.vector.function.aggregate.sketch.HyperLogLog;
import dev.tarn.internal.vector.function.aggregate.state.AccumulatorFactory;
import org.jspecify.annotations.Nullable;

/** The aggregates that describe how values are spread. */
final class StatisticalFunctions {
    private static final Type FRACTIONS = new Type.ArrayOf(DOUBLE);

    private StatisticalFunctions() {}

    static void define(Library<AccumulatorFactory> library) {
        library.section("Statistical aggregates");
        defineSpread(library);
        definePercentiles(library);
        defineSketches(library);
    }

    private static void defineSpread(Library<AccumulatorFactory> library) {
        Typing ofNumber = returns(DOUBLE, DOUBLE);
        library.define("var_samp(x)", "The variance of a sample.")
                .alias("variance", "variance_samp")
                .example("var_samp(x)", "7.0")
                .form(ofNumber, (signature, arena) -> new Variance(true, false, arena));
        library.define("var_pop(x)", "The variance of a population.")
                .alias("variance_pop")
                .example("round(var_pop(x), 2)", "4.67")
                .form(ofNumber, (signature, arena) -> new Variance(false, false, arena));
        library.define("stddev_samp(x)", "The standard deviation of a sample.")
                .alias("stddev")
                .example("round(stddev_samp(x), 2)", "2.65")
                .form(ofNumber, (signature, arena) -> new Variance(true, true, arena));
        library.define("stddev_pop(x)", "The standard deviation of a population.")
                .alias("std")
                .example("round(stddev_pop(x), 2)", "2.16")
                .form(ofNumber, (signature, arena) -> new Variance(false, true, arena));
        Typing ofPair = returns(DOUBLE, DOUBLE, DOUBLE);
        library.define("covar_samp(x, y)", "The covariance of a sample.")
                .example("round(covar_samp(x, -x), 2)", "-7.0")
                .form(ofPair, (signature, arena) -> new Covariance(Covariance.Measure.SAMPLE, arena));
        library.define("covar_pop(x, y)", "The covariance of a population.")
                .example("round(covar_pop(x, -x), 2)", "-4.67")
                .form(ofPair, (signature, arena) -> new Covariance(Covariance.Measure.POPULATION, arena));
        library.define("corr(x, y)", "Pearson's correlation coefficient.")
                .example("round(corr(x, x * x), 2)", "0.99")
                .form(ofPair, (signature, arena) -> new Covariance(Covariance.Measure.CORRELATION, arena));
        library.define("mode(x)", "The most frequent value, or one of them.")
                .example("mode(x % 2)", "0")
                .form(taking(1, alike(1)), Mode::new);
    }

    private static void definePercentiles(Library<AccumulatorFactory> library) {
        library.define("median(x)", "The middle value, or for numbers and times the mean of the middle two.")
                .example("median(x)", "2.0")
                .form(
                        taking(1, arguments -> percentile(arguments, between(arguments.type(0)))),
                        percentiles(Rule.CONTINUOUS))
                .form(
                        taking(
                                1,
                                arguments -> between(arguments.type(0)) == null
                                        ? percentile(arguments, arguments.type(0))
                                        : null),
                        percentiles(Rule.DISCRETE));
        library.define(
                        "quantile_cont(x, fraction)",
                        "The exact percentile, between two values if need be. An array of fractions gives an array.")
                .alias("percentile", "percentile_cont")
                .example("quantile_cont(x, ARRAY[0.25, 0.75])", "[1.5, 4.0]")
                .form(
                        taking(2, arguments -> percentile(arguments, between(arguments.type(0)))),
                        percentiles(Rule.CONTINUOUS));
        library.define(
                        "quantile_disc(x, fraction)",
                        "The lowest value at or below which that fraction of the values lies.")
                .alias("quantile")
                .example("quantile_disc(x, 0.75)", "6")
                .form(taking(2, arguments -> percentile(arguments, arguments.type(0))), percentiles(Rule.DISCRETE));
        library.define(
                        "percentile_disc(x, fraction)",
                        "The higher of the two values that `quantile_cont` lies between. The form with `WITHIN GROUP` is `quantile_disc`.")
                .example("percentile_disc(x, 0.25)", "2")
                .form(taking(2, arguments -> percentile(arguments, arguments.type(0))), percentiles(Rule.HIGHER));
    }

    private static void defineSketches(Library<AccumulatorFactory> library) {
        library.define(
                        "approx_count_distinct(x)",
                        "The number of different values, with a standard error of 0.8%, in at most 16 KiB per group.")
                .alias("ndv", "approx_distinct")
                .example("approx_count_distinct(x)", "3")
                .form(
                        taking(1, arguments -> new Shape(arguments.types(), BIGINT)),
                        (signature, arena) -> new HyperLogLog(arena));
        library.define(
                        "approx_quantile(x, fraction)",
                        "As `quantile_disc`, as a DOUBLE, with a rank typically within 1% and 10 KiB per group.")
                .alias("percentile_approx", "approx_percentile")
                .example("approx_quantile(x, 0.5)", "2.0")
                .form(returns(DOUBLE, DOUBLE, DOUBLE), (signature, arena) -> new ApproximatePercentile(arena));
    }

    private static AccumulatorFactory percentiles(Rule rule) {
        return (signature, arena) -> switch (signature.parameters().get(0).layout()) {
            case LONG, DOUBLE -> new WordPercentiles(signature, rule, arena);
            default -> new RowPercentiles(signature, rule, arena);
        };
    }

    /** Takes values of a type, if there is one, and perhaps a fraction or an array of them. */
    private static @Nullable Shape percentile(Arguments arguments, @Nullable Type type) {
        if (type == null) {
            return null;
        }
        if (arguments.count() == 1) {
            return shape(type, type);
        }
        return (arguments.type(1).isNested()
                        ? returns(new Type.ArrayOf(type), type, FRACTIONS)
                        : returns(type, type, DOUBLE))
                .apply(arguments);
    }

    /** Returns the type of what lies between two values of a type, or null if nothing does. */
    private static @Nullable Type between(Type type) {
        if (type.isInteger() || type == NULL) {
            return DOUBLE;
        }
        if (type == DATE) {
            return PLAIN;
        }
        return type.isNumeric() || type instanceof Type.Timestamp || type == TIME || type == INTERVAL_DAY_TIME
                ? type
                : null;
    }
}
