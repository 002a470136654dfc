package dev.tarn.internal.vector.function.aggregate;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.BOOLEAN;
import static dev.tarn.internal.vector.data.type.Type.Scalar.DOUBLE;
import static dev.tarn.internal.vector.data.type.Type.Scalar.INTERVAL;
import static dev.tarn.internal.vector.data.type.Type.Scalar.INTERVAL_DAY_TIME;
import static dev.tarn.internal.vector.data.type.Type.Scalar.NULL;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.function.Typing.alike;
import static dev.tarn.internal.vector.function.Typing.returns;
import static dev.tarn.internal.vector.function.Typing.shape;
import static dev.tarn.internal.vector.function.Typing.taking;

import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.function.Arguments;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.Typing;
import dev.tarn.internal.vector.function.Typing.Shape;
import dev.tarn.internal.vector.function.aggregate.collect.ArrayAggregate;
import dev.tarn.internal.vector.function.aggregate.collect.StringAggregate;
import dev.tarn.internal.vector.function.aggregate.collect.TopRows;
import dev.tarn.internal.vector.function.aggregate.fold.BinnedSum;
import dev.tarn.internal.vector.function.aggregate.fold.BitFold;
import dev.tarn.internal.vector.function.aggregate.fold.Count;
import dev.tarn.internal.vector.function.aggregate.fold.DoubleSum;
import dev.tarn.internal.vector.function.aggregate.fold.ExactSum;
import dev.tarn.internal.vector.function.aggregate.fold.IntervalSum;
import dev.tarn.internal.vector.function.aggregate.fold.Product;
import dev.tarn.internal.vector.function.aggregate.fold.RowChoice;
import dev.tarn.internal.vector.function.aggregate.fold.WeightedMean;
import dev.tarn.internal.vector.function.aggregate.fold.WordExtreme;
import dev.tarn.internal.vector.function.aggregate.state.Accumulator;
import dev.tarn.internal.vector.function.aggregate.state.AccumulatorFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The aggregate functions. */
final class AggregateFunctions {
    private AggregateFunctions() {}

    static void define(Library<AccumulatorFactory> library) {
        library.section("Aggregates");
        defineTotals(library);
        defineChoices(library);
        defineCollections(library);
        defineBits(library);
    }

    private static void defineTotals(Library<AccumulatorFactory> library) {
        AccumulatorFactory total = (signature, arena) -> new ExactSum(signature, false, arena);
        AccumulatorFactory mean = (signature, arena) -> new ExactSum(signature, true, arena);
        Typing ofMonths = taking(1, arguments -> arguments.type(0).isInterval() ? shape(INTERVAL, INTERVAL) : null);
        Typing ofInterval = taking(
                1,
                arguments ->
                        arguments.type(0) == INTERVAL_DAY_TIME ? shape(INTERVAL_DAY_TIME, INTERVAL_DAY_TIME) : null);
        library.define("count(*), count(x, …)", "The number of rows, or of those in which no argument is NULL.")
                .example("count(x)", "3")
                .form(arguments -> new Shape(arguments.types(), BIGINT), (signature, arena) -> new Count(arena));
        library.define(
                        "count_if(condition)",
                        "The number of rows for which the condition is true; NULL if it is never true or false.")
                .alias("countif")
                .example("count_if(x > 1)", "2")
                .form(returns(BIGINT, BOOLEAN), total);
        library.define("sum(x)", "The total: BIGINT for integers up to INTEGER, and 38 digits for BIGINT and DECIMAL.")
                .example("sum(x)", "9")
                .form(taking(1, arguments -> exact(arguments.type(0), Numbers.sumType(arguments.type(0)))), total)
                .form(ofInterval, total)
                .form(ofMonths, (signature, arena) -> new IntervalSum(false, arena))
                .form(returns(DOUBLE, DOUBLE), (signature, arena) -> new DoubleSum(false, arena));
        library.define(
                        "avg(x)",
                        "The mean: of numbers a DOUBLE, of dates a timestamp, and of intervals, timestamps and times of day the same again.")
                .alias("mean")
                .example("avg(x)", "3.0")
                .form(taking(1, arguments -> exact(arguments.type(0), DOUBLE)), mean)
                .form(ofInterval, mean)
                .form(taking(1, AggregateFunctions::ofTimes), mean)
                .form(ofMonths, (signature, arena) -> new IntervalSum(true, arena))
                .form(returns(DOUBLE, DOUBLE), (signature, arena) -> new DoubleSum(true, arena));
        library.define(
                        "fsum(x)",
                        "The total as a DOUBLE. It is slower than `sum` but more accurate, and its last digit does not depend on the order of the rows.")
                .alias("kahan_sum", "sumkahan")
                .example("fsum(x / 10)", "0.9")
                .form(returns(DOUBLE, DOUBLE), (signature, arena) -> new BinnedSum(false, arena));
        library.define("favg(x)", "The mean, from `fsum`.")
                .example("favg(x)", "3.0")
                .form(returns(DOUBLE, DOUBLE), (signature, arena) -> new BinnedSum(true, arena));
        library.define("weighted_avg(x, weight)", "The mean in which each value counts by its weight.")
                .alias("wavg")
                .example("weighted_avg(x, 7 - x)", "1.8333333333333333")
                .form(returns(DOUBLE, DOUBLE, DOUBLE), (signature, arena) -> new WeightedMean(false, arena));
        library.define("product(x)", "The product, as a DOUBLE.")
                .example("product(x)", "12.0")
                .form(returns(DOUBLE, DOUBLE), (signature, arena) -> new Product(arena));
        library.define("geomean(x)", "The geometric mean of numbers above zero.")
                .alias("geometric_mean")
                .example("round(geomean(x), 2)", "2.29")
                .form(returns(DOUBLE, DOUBLE), (signature, arena) -> new WeightedMean(true, arena));
    }

    private static void defineChoices(Library<AccumulatorFactory> library) {
        library.define("min(x)", "The lowest value.")
                .example("min(x)", "1")
                .form(taking(1, alike(1)), (signature, arena) -> extreme(signature, false, arena));
        library.define("max(x)", "The highest value. NaN is above all other numbers.")
                .example("max(x)", "6")
                .form(taking(1, alike(1)), (signature, arena) -> extreme(signature, true, arena));
        Typing several = taking(2, arguments -> best(arguments, arguments.type(0)));
        library.define("min_n(x, n)", "The array of the n lowest values, lowest first. It is also written `min(x, n)`.")
                .example("min_n(x, 2)", "[1, 2]")
                .form(several, (signature, arena) -> new TopRows(signature, false, arena));
        library.define(
                        "max_n(x, n)",
                        "The array of the n highest values, highest first. It is also written `max(x, n)`.")
                .example("max_n(x, 2)", "[6, 2]")
                .form(several, (signature, arena) -> new TopRows(signature, true, arena));
        library.define("bool_and(condition)", "Whether the condition is true wherever it is not NULL.")
                .alias("every")
                .example("bool_and(x > 1)", "false")
                .form(returns(BOOLEAN, BOOLEAN), (signature, arena) -> extreme(signature, false, arena));
        library.define("bool_or(condition)", "Whether the condition is true for some row.")
                .example("bool_or(x > 1)", "true")
                .form(returns(BOOLEAN, BOOLEAN), (signature, arena) -> extreme(signature, true, arena));
        library.define("any_value(x)", "Some value that is not NULL.")
                .example("any_value(x * 0)", "0")
                .form(taking(1, alike(1)), (signature, arena) -> RowChoice.any(signature.parameters(), arena));
        library.define("first(x ORDER BY …)", "The value in the first row, NULL or not.")
                .alias("arbitrary")
                .example("first(x) FILTER (WHERE x > 2)", "6")
                .form(
                        taking(1, alike(1)),
                        (signature, arena) -> RowChoice.atEnd(false, signature.parameters(), List.of(), arena));
        library.define("last(x ORDER BY …)", "The value in the last row, NULL or not.")
                .example("last(x) FILTER (WHERE x < 2)", "1")
                .form(
                        taking(1, alike(1)),
                        (signature, arena) -> RowChoice.atEnd(true, signature.parameters(), List.of(), arena));
        Typing byKey = taking(2, arguments -> new Shape(arguments.types(), arguments.type(0)));
        Typing severalByKey = taking(3, arguments -> best(arguments, arguments.type(0), arguments.type(1)));
        library.define(
                        "min_by(x, key[, n])",
                        "The value in the row with the lowest key, of the rows where neither is NULL. With n, the array of those in the n such rows.")
                .alias("arg_min", "argmin")
                .example("min_by(x, -x)", "6")
                .form(byKey, (signature, arena) -> RowChoice.extreme(false, signature.parameters(), arena))
                .form(severalByKey, (signature, arena) -> new TopRows(signature, false, arena));
        library.define(
                        "max_by(x, key[, n])",
                        "The value in the row with the highest key, of the rows where neither is NULL. With n, the array of those in the n such rows.")
                .alias("arg_max", "argmax")
                .example("max_by(x, -x)", "1")
                .form(byKey, (signature, arena) -> RowChoice.extreme(true, signature.parameters(), arena))
                .form(severalByKey, (signature, arena) -> new TopRows(signature, true, arena));
        defineChoicesOfNulls(library, byKey, severalByKey);
    }

    private static void defineChoicesOfNulls(Library<AccumulatorFactory> library, Typing byKey, Typing severalByKey) {
        library.define("arg_min_null(x, key)", "As `min_by`, but the value may be NULL.")
                .example("arg_min_null(nullif(x, 1), x)", "NULL")
                .form(byKey, choosing(false, RowChoice.Nulls.WITH_KEY));
        library.define("arg_max_null(x, key)", "The same for `max_by`.")
                .example("arg_max_null(nullif(x, 6), x)", "NULL")
                .form(byKey, choosing(true, RowChoice.Nulls.WITH_KEY));
        library.define(
                        "arg_min_nulls_last(x, key[, n])",
                        "As `min_by`, but the value may be NULL, and rows with a NULL key come last.")
                .example("arg_min_nulls_last(x, x, 4)", "[1, 2, 6, NULL]")
                .form(byKey, choosing(false, RowChoice.Nulls.ALL))
                .form(severalByKey, (signature, arena) -> new TopRows(signature, false, true, arena));
        library.define("arg_max_nulls_last(x, key[, n])", "The same for `max_by`.")
                .example("arg_max_nulls_last(x, x, 4)", "[6, 2, 1, NULL]")
                .form(byKey, choosing(true, RowChoice.Nulls.ALL))
                .form(severalByKey, (signature, arena) -> new TopRows(signature, true, true, arena));
    }

    private static AccumulatorFactory choosing(boolean highest, RowChoice.Nulls nulls) {
        return (signature, arena) -> RowChoice.extreme(highest, nulls, signature.parameters(), arena);
    }

    private static void defineCollections(Library<AccumulatorFactory> library) {
        library.define("array_agg(x)", "The array of all values, NULLs included, in no set order.")
                .alias("list")
                .example("array_sort(array_agg(x))", "[1, 2, 6, NULL]")
                .form(
                        taking(1, arguments -> shape(new Type.ArrayOf(arguments.type(0)), arguments.type(0))),
                        ArrayAggregate::new);
        library.define(
                        "string_agg(x[, separator])",
                        "Joins the values as text, in no set order; by commas unless a separator is given.")
                .alias("group_concat", "listagg")
                .example("string_agg(x * 0, '-')", "0-0-0")
                .form(
                        arguments -> arguments.count() == 1 || arguments.count() == 2
                                ? new Shape(Collections.nCopies(arguments.count(), VARCHAR), VARCHAR)
                                : null,
                        (signature, arena) -> new StringAggregate(arena));
    }

    private static void defineBits(Library<AccumulatorFactory> library) {
        Typing ofInteger = taking(
                1,
                arguments -> arguments.type(0).isInteger()
                        ? shape(arguments.type(0), arguments.type(0))
                        : returns(BIGINT, BIGINT).apply(arguments));
        library.define("bit_and(x)", "The bits set in all integers.")
                .example("bit_and(x)", "0")
                .form(ofInteger, (signature, arena) -> new BitFold(BitFold.Operation.AND, arena));
        library.define("bit_or(x)", "The bits set in any.")
                .example("bit_or(x)", "7")
                .form(ofInteger, (signature, arena) -> new BitFold(BitFold.Operation.OR, arena));
        library.define("bit_xor(x)", "The bits set in an odd number of them.")
                .example("bit_xor(x)", "5")
                .form(ofInteger, (signature, arena) -> new BitFold(BitFold.Operation.XOR, arena));
    }

    /** Takes values of some types and then a count, and gives an array of the first. */
    static @Nullable Shape best(Arguments arguments, Type... types) {
        List<Type> parameters = new ArrayList<>(List.of(types));
        parameters.add(BIGINT);
        return Typing.accepts(BIGINT, arguments.type(types.length))
                ? new Shape(parameters, new Type.ArrayOf(types[0]))
                : null;
    }

    private static @Nullable Shape ofTimes(Arguments arguments) {
        Type given = arguments.type(0) == Type.Scalar.DATE ? Type.Timestamp.PLAIN : arguments.type(0);
        Type type = given instanceof Type.Timestamp time
                ? new Type.Timestamp(time.countsNanos() ? 9 : 6, time.zoned())
                : given;
        return type instanceof Type.Timestamp || type == Type.Scalar.TIME ? shape(type, type) : null;
    }

    private static @Nullable Shape exact(Type argument, Type result) {
        return Numbers.isExact(argument) || argument == BOOLEAN || argument == NULL ? shape(result, argument) : null;
    }

    private static Accumulator extreme(Signature signature, boolean highest, Arena arena) {
        Layout layout = signature.result().layout();
        return layout == Layout.LONG || layout == Layout.DOUBLE
                ? new WordExtreme(highest, arena)
                : RowChoice.extreme(highest, signature.parameters(), arena);
    }
}
