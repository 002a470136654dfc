package dev.tarn.internal.vector.aggregate;

import static dev.tarn.internal.vector.function.Typing.alike;
import static dev.tarn.internal.vector.function.Typing.returns;
import static dev.tarn.internal.vector.function.Typing.shape;
import static dev.tarn.internal.vector.function.Typing.taking;
import static dev.tarn.internal.vector.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.type.Type.Scalar.BOOLEAN;
import static dev.tarn.internal.vector.type.Type.Scalar.DOUBLE;
import static dev.tarn.internal.vector.type.Type.Scalar.NULL;
import static dev.tarn.internal.vector.type.Type.Scalar.VARCHAR;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.Typing;
import dev.tarn.internal.vector.function.Typing.Shape;
import dev.tarn.internal.vector.kernel.Numbers;
import dev.tarn.internal.vector.memory.Arena;
import dev.tarn.internal.vector.type.Layout;
import dev.tarn.internal.vector.type.Type;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** The aggregate functions. */
final class AggregateFunctions {
    private AggregateFunctions() {}

    static void define(Library<AccumulatorFactory> library) {
        library.section("Aggregates");
        defineTotals(library);
        defineChoices(library);
        defineCollections(library);
        defineStatistics(library);
    }

    private static void defineTotals(Library<AccumulatorFactory> library) {
        library.define("count(*), count(x)", "The number of rows, or of values that are not NULL.")
                .example("count(x)", "3")
                .form(
                        arguments -> arguments.count() <= 1 ? new Shape(arguments.types(), BIGINT) : null,
                        (signature, arena) -> new Count(false, arena));
        library.define("count_if(condition)", "The number of rows for which the condition is true.")
                .alias("countif")
                .example("count_if(x > 1)", "2")
                .form(returns(BIGINT, BOOLEAN), (signature, arena) -> new Count(true, arena));
        library.define("sum(x)", "The total: BIGINT for integers up to INTEGER, and 38 digits for BIGINT and DECIMAL.")
                .example("sum(x)", "9")
                .form(
                        taking(1, arguments -> exact(arguments.type(0), sumType(arguments.type(0)))),
                        (signature, arena) -> new ExactSum(signature, arena))
                .form(returns(DOUBLE, DOUBLE), (signature, arena) -> new DoubleSum(false, arena));
        library.define("avg(x)", "The mean, as a DOUBLE.")
                .alias("mean")
                .example("avg(x)", "3.0")
                .form(
                        taking(1, arguments -> exact(arguments.type(0), DOUBLE)),
                        (signature, arena) -> new ExactSum(signature, arena))
                .form(returns(DOUBLE, DOUBLE), (signature, arena) -> new DoubleSum(true, arena));
    }

    private static void defineChoices(Library<AccumulatorFactory> library) {
        library.define("min(x)", "The lowest value.")
                .example("min(x)", "1")
                .form(taking(1, alike(1)), (signature, arena) -> extreme(signature, false, arena));
        library.define("max(x)", "The highest value. NaN is above all other numbers.")
                .example("max(x)", "6")
                .form(taking(1, alike(1)), (signature, arena) -> extreme(signature, true, arena));
        library.define("bool_and(condition)", "Whether the condition is true wherever it is not NULL.")
                .alias("every")
                .example("bool_and(x > 1)", "false")
                .form(returns(BOOLEAN, BOOLEAN), (signature, arena) -> extreme(signature, false, arena));
        library.define("bool_or(condition)", "Whether the condition is true for some row.")
                .example("bool_or(x > 1)", "true")
                .form(returns(BOOLEAN, BOOLEAN), (signature, arena) -> extreme(signature, true, arena));
        library.define("any_value(x)", "Some value that is not NULL.")
                .example("any_value(x * 0)", "0")
                .form(taking(1, alike(1)), (signature, arena) -> new Choice(signature, Choice.Rule.ANY, arena));
        Typing byKey = taking(2, arguments -> new Shape(arguments.types(), arguments.type(0)));
        library.define("min_by(x, key)", "The value in the row with the lowest key, of the rows where neither is NULL.")
                .alias("arg_min")
                .example("min_by(x, -x)", "6")
                .form(byKey, (signature, arena) -> new Choice(signature, Choice.Rule.LOWEST, arena));
        library.define(
                        "max_by(x, key)",
                        "The value in the row with the highest key, of the rows where neither is NULL.")
                .alias("arg_max")
                .example("max_by(x, -x)", "1")
                .form(byKey, (signature, arena) -> new Choice(signature, Choice.Rule.HIGHEST, arena));
    }

    private static void defineCollections(Library<AccumulatorFactory> library) {
        library.define("array_agg(x)", "The array of all values, NULLs included, in no set order.")
                .alias("list")
                .example("array_sort(array_agg(x))", "[1, 2, 6, NULL]")
                .form(
                        taking(1, arguments -> shape(new Type.ArrayOf(arguments.type(0)), arguments.type(0))),
                        (signature, arena) -> new Collected(signature, true, Finishers::array, arena));
        library.define(
                        "string_agg(x[, separator])",
                        "Joins the values as text, in no set order; by commas unless a separator is given.")
                .alias("group_concat", "listagg")
                .example("string_agg(x * 0, '-')", "0-0-0")
                .form(
                        arguments -> arguments.count() == 1 || arguments.count() == 2
                                ? new Shape(Collections.nCopies(arguments.count(), VARCHAR), VARCHAR)
                                : null,
                        (signature, arena) -> new Collected(signature, false, Finishers::joined, arena));
        library.define(
                        "approx_count_distinct(x)",
                        "The number of different values, typically within 1%, in at most 16 KiB per group.")
                .alias("ndv", "approx_distinct")
                .example("approx_count_distinct(x)", "3")
                .form(
                        taking(1, arguments -> new Shape(arguments.types(), BIGINT)),
                        (signature, arena) -> new Sketched.DistinctCount(arena));
    }

    private static void defineStatistics(Library<AccumulatorFactory> library) {
        Typing ofNumber = returns(DOUBLE, DOUBLE);
        library.define("var_samp(x)", "The variance of a sample.")
                .alias("variance")
                .example("var_samp(x)", "7.0")
                .form(ofNumber, (signature, arena) -> new Variance(true, false, arena));
        library.define("var_pop(x)", "The variance of a population.")
                .example("round(var_pop(x), 2)", "4.67")
                .form(ofNumber, (signature, arena) -> new Variance(false, false, arena));
        library.define("stddev_samp(x)", "The standard deviation of a sample.")
                .alias("stddev")
                .example("round(stddev_samp(x), 2)", "2.65")
                .form(ofNumber, (signature, arena) -> new Variance(true, true, arena));
        library.define("stddev_pop(x)", "The standard deviation of a population.")
                .example("round(stddev_pop(x), 2)", "2.16")
                .form(ofNumber, (signature, arena) -> new Variance(false, true, arena));
        AccumulatorFactory continuous =
                (signature, arena) -> new Collected(signature, false, Finishers.percentile(true, arena), arena);
        AccumulatorFactory discrete =
                (signature, arena) -> new Collected(signature, false, Finishers.percentile(false, arena), arena);
        library.define("median(x)", "The middle number, or the mean of the middle two, as a DOUBLE.")
                .example("median(x)", "2.0")
                .form(ofNumber, continuous);
        library.define(
                        "quantile_cont(x, fraction)",
                        "The exact percentile, between two values if need be, as a DOUBLE.")
                .alias("percentile", "percentile_cont")
                .example("quantile_cont(x, 0.75)", "4.0")
                .form(returns(DOUBLE, DOUBLE, DOUBLE), continuous);
        library.define(
                        "quantile_disc(x, fraction)",
                        "The lowest number or time at or below which that fraction of the values lies.")
                .alias("quantile", "percentile_disc")
                .example("quantile_disc(x, 0.75)", "6")
                .form(
                        taking(
                                2,
                                arguments -> arguments.type(0).layout() == Layout.LONG
                                        ? returns(arguments.type(0), arguments.type(0), DOUBLE)
                                                .apply(arguments)
                                        : null),
                        discrete)
                .form(returns(DOUBLE, DOUBLE, DOUBLE), discrete);
        library.define(
                        "approx_quantile(x, fraction)",
                        "As `quantile_disc`, as a DOUBLE, with a rank typically within 1% and 10 KiB per group.")
                .alias("percentile_approx", "approx_percentile")
                .example("approx_quantile(x, 0.5)", "2.0")
                .form(returns(DOUBLE, DOUBLE, DOUBLE), (signature, arena) -> new Sketched.Percentile(arena));
    }

    static TarnException optionVaries() {
        return new TarnException(
                ErrorKind.INVALID_DATA,
                "The separator or fraction of an aggregate must be the same in all rows. Make it a constant.");
    }

    private static @Nullable Shape exact(Type argument, Type result) {
        return Numbers.isExact(argument) || argument == BOOLEAN || argument == NULL ? shape(result, argument) : null;
    }

    private static Type sumType(Type argument) {
        return argument == BIGINT || argument instanceof Type.Decimal
                ? new Type.Decimal(Type.Decimal.MAX_PRECISION, Numbers.scale(argument))
                : BIGINT;
    }

    private static Accumulator extreme(Signature signature, boolean highest, Arena arena) {
        Layout layout = signature.result().layout();
        return layout == Layout.LONG || layout == Layout.DOUBLE
                ? new WordExtreme(highest, arena)
                : new Choice(signature, highest ? Choice.Rule.HIGHEST : Choice.Rule.LOWEST, arena);
    }
}
