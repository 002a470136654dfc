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

import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.Coercion;
import dev.tarn.internal.vector.function.Arguments;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.Typing;
import dev.tarn.internal.vector.function.Typing.Shape;
import dev.tarn.internal.vector.function.aggregate.collect.BinnedHistogram;
import dev.tarn.internal.vector.function.aggregate.collect.Entropy;
import dev.tarn.internal.vector.function.aggregate.collect.Fractions.Rule;
import dev.tarn.internal.vector.function.aggregate.collect.FrequentValues;
import dev.tarn.internal.vector.function.aggregate.collect.Histogram;
import dev.tarn.internal.vector.function.aggregate.collect.MedianDeviation;
import dev.tarn.internal.vector.function.aggregate.collect.Mode;
import dev.tarn.internal.vector.function.aggregate.collect.RowPercentiles;
import dev.tarn.internal.vector.function.aggregate.collect.WordPercentiles;
import dev.tarn.internal.vector.function.aggregate.fold.Covariance;
import dev.tarn.internal.vector.function.aggregate.fold.Moments;
import dev.tarn.internal.vector.function.aggregate.fold.Variance;
import dev.tarn.internal.vector.function.aggregate.sketch.ApproximatePercentile;
import dev.tarn.internal.vector.function.aggregate.sketch.HyperLogLog;
import dev.tarn.internal.vector.function.aggregate.state.Accumulator;
import dev.tarn.internal.vector.function.aggregate.state.AccumulatorFactory;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The aggregates that describe how values are spread. */
final class StatisticalFunctions {
    private static final Type FRACTIONS = new Type.ArrayOf(DOUBLE);

    private StatisticalFunctions() {}

    static void define(Library<AccumulatorFactory> library) {
        library.section("Statistical aggregates");
        defineSpread(library);
        defineShape(library);
        defineFrequencies(library);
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
    }

    private static void defineShape(Library<AccumulatorFactory> library) {
        Typing ofNumber = returns(DOUBLE, DOUBLE);
        library.define("sem(x)", "The standard error of the mean, from `stddev_pop`.")
                .example("round(sem(x), 2)", "1.25")
                .form(ofNumber, (signature, arena) -> new Moments(Moments.Measure.STANDARD_ERROR, arena));
        library.define("skewness(x)", "The skewness of a sample.")
                .example("round(skewness(x), 2)", "1.46")
                .form(ofNumber, (signature, arena) -> new Moments(Moments.Measure.SKEWNESS, arena));
        library.define("kurtosis(x)", "The excess kurtosis of a sample of four or more values.")
                .example("round(kurtosis(coalesce(x, 0)), 2)", "2.23")
                .form(ofNumber, (signature, arena) -> new Moments(Moments.Measure.SAMPLE_KURTOSIS, arena));
        library.define("kurtosis_pop(x)", "The excess kurtosis of a population.")
                .example("round(kurtosis_pop(x), 2)", "-1.5")
                .form(ofNumber, (signature, arena) -> new Moments(Moments.Measure.POPULATION_KURTOSIS, arena));
        library.define("mad(x)", "The median of the distances from the median. Of times, it is an interval.")
                .example("mad(x)", "1.0")
                .form(taking(1, arguments -> deviation(arguments.type(0))), MedianDeviation::new);
    }

    private static @Nullable Shape deviation(Type type) {
        if (type == DATE || type == TIME || type instanceof Type.Timestamp) {
            return shape(INTERVAL_DAY_TIME, type == TIME || type.equals(Type.Timestamp.ZONED) ? type : PLAIN);
        }
        if (type == Type.Scalar.FLOAT || (type instanceof Type.Decimal && type.layout() == Layout.LONG)) {
            return shape(type, type);
        }
        return type.isNumeric() || type == NULL ? shape(DOUBLE, DOUBLE) : null;
    }

    private static void defineFrequencies(Library<AccumulatorFactory> library) {
        library.define("mode(x)", "The most frequent value, or one of them.")
                .example("mode(x % 2)", "0")
                .form(taking(1, alike(1)), Mode::new);
        library.define(
                        "histogram(x[, bounds])",
                        "A map from each value, in rising order, to how often it comes. Given an array of bounds, it counts each number or text under the lowest that is not below it, and what is above them all under the highest value of the type or the empty string.")
                .example("histogram(x, ARRAY[2, 10])", "{2=2, 10=1}")
                .form(
                        taking(1, arguments -> shape(new Type.MapOf(arguments.type(0), BIGINT), arguments.type(0))),
                        Histogram::new)
                .form(
                        taking(2, StatisticalFunctions::binned),
                        (signature, arena) -> new BinnedHistogram(signature, false, arena));
        library.define(
                        "histogram_exact(x, values)",
                        "As `histogram` with bounds, but each bin counts only what equals it, and one more counts the rest.")
                .example("histogram_exact(x, [2, 3])", "{2=1, 3=0, 2147483647=2}")
                .form(
                        taking(2, StatisticalFunctions::binned),
                        (signature, arena) -> new BinnedHistogram(signature, true, arena));
        library.define("entropy(x)", "Shannon's entropy of how often the values come, in bits.")
                .example("round(entropy(x % 2), 2)", "0.92")
                .form(taking(1, arguments -> shape(DOUBLE, arguments.type(0))), Entropy::new);
    }

    private static @Nullable Shape binned(Arguments arguments) {
        Type value = arguments.type(0);
        if (!(arguments.type(1) instanceof Type.ArrayOf bounds)) {
            return null;
        }
        if (value == Type.Scalar.VARCHAR && !bounds.element().isNested()) {
            return shape(new Type.MapOf(value, BIGINT), value, new Type.ArrayOf(value));
        }
        Type type = Coercion.common(List.of(value, bounds.element())).orElse(NULL);
        Type key = type.isInteger() ? type : DOUBLE;
        return type.isNumeric() ? shape(new Type.MapOf(key, BIGINT), key, new Type.ArrayOf(key)) : null;
    }

    private static void definePercentiles(Library<AccumulatorFactory> library) {
        library.define("median(x)", "The middle value, or for numbers and times the mean of the middle two.")
                .example("median(x)", "2.0")
                .form(
                        taking(1, arguments -> percentile(arguments, between(arguments.type(0)))),
                        StatisticalFunctions::percentiles)
                .form(
                        taking(
                                1,
                                arguments -> between(arguments.type(0)) == null
                                        ? percentile(arguments, arguments.type(0))
                                        : null),
                        StatisticalFunctions::percentiles);
        library.define(
                        "quantile_cont(x, fraction)",
                        "The exact percentile, between two values if need be. An array of fractions gives an array.")
                .alias("percentile", "percentile_cont")
                .example("quantile_cont(x, ARRAY[0.25, 0.75])", "[1.5, 4.0]")
                .form(
                        taking(2, arguments -> percentile(arguments, between(arguments.type(0)))),
                        StatisticalFunctions::percentiles);
        library.define(
                        "quantile_disc(x, fraction)",
                        "The lowest value at or below which that fraction of the values lies.")
                .alias("quantile")
                .example("quantile_disc(x, 0.75)", "6")
                .form(
                        taking(2, arguments -> percentile(arguments, arguments.type(0))),
                        StatisticalFunctions::percentiles);
        library.define(
                        "quantile_cont_desc(x, fraction)",
                        "As `quantile_cont`, from the top. It is `percentile_cont(fraction) WITHIN GROUP (ORDER BY x DESC)`.")
                .example("quantile_cont_desc(x, 0.25)", "4.0")
                .form(
                        taking(2, arguments -> percentile(arguments, between(arguments.type(0)))),
                        StatisticalFunctions::percentiles);
        library.define("quantile_disc_desc(x, fraction)", "As `quantile_disc`, from the top.")
                .example("quantile_disc_desc(x, 0.25)", "6")
                .form(
                        taking(2, arguments -> percentile(arguments, arguments.type(0))),
                        StatisticalFunctions::percentiles);
        library.define(
                        "percentile_disc(x, fraction)",
                        "The higher of the two values that `quantile_cont` lies between. The form with `WITHIN GROUP` is `quantile_disc`.")
                .example("percentile_disc(x, 0.25)", "2")
                .form(
                        taking(2, arguments -> percentile(arguments, arguments.type(0))),
                        StatisticalFunctions::percentiles);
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
                .form(returns(DOUBLE, DOUBLE, DOUBLE), ApproximatePercentile::new)
                .form(returns(FRACTIONS, DOUBLE, FRACTIONS), ApproximatePercentile::new);
        library.define(
                        "approx_top_k(x, k)",
                        "The array of the k most frequent values, most frequent first. It is exact for up to 4,096 different values; beyond that, a count may be short by a 4,096th of the rows.")
                .example("approx_top_k(x % 2, 1)", "[0]")
                .form(
                        taking(2, arguments -> AggregateFunctions.best(arguments, arguments.type(0))),
                        FrequentValues::new);
    }

    /** Returns how a function picks its values, if it is an exact percentile. */
    static Optional<Rule> ruleOf(String function, Type type) {
        return Optional.ofNullable(
                switch (function) {
                    case "median" -> between(type) == null ? Rule.DISCRETE : Rule.CONTINUOUS;
                    case "quantile_cont" -> Rule.CONTINUOUS;
                    case "quantile_disc" -> Rule.DISCRETE;
                    case "quantile_cont_desc" -> Rule.CONTINUOUS_DESCENDING;
                    case "quantile_disc_desc" -> Rule.DISCRETE_DESCENDING;
                    case "percentile_disc" -> Rule.HIGHER;
                    default -> null;
                });
    }

    private static Accumulator percentiles(Signature signature, Arena arena) {
        Type type = signature.parameters().get(0);
        Rule rule = ruleOf(signature.name(), type).orElseThrow();
        return switch (type.layout()) {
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
        if (type == Type.Scalar.INTERVAL) {
            return INTERVAL_DAY_TIME;
        }
        if (type == DATE) {
            return PLAIN;
        }
        return type.isNumeric() || type instanceof Type.Timestamp || type == TIME || type == INTERVAL_DAY_TIME
                ? type
                : null;
    }
}
