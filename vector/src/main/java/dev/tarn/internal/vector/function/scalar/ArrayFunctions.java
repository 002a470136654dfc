package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.BOOLEAN;
import static dev.tarn.internal.vector.data.type.Type.Scalar.DOUBLE;
import static dev.tarn.internal.vector.data.type.Type.Scalar.INTEGER;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS;
import static dev.tarn.internal.vector.function.Definition.Trait.SEES_NULLS;
import static dev.tarn.internal.vector.function.Typing.alike;
import static dev.tarn.internal.vector.function.Typing.returns;
import static dev.tarn.internal.vector.function.Typing.shape;
import static dev.tarn.internal.vector.function.Typing.taking;
import static dev.tarn.internal.vector.function.list.Lists.appendOrNull;
import static dev.tarn.internal.vector.function.list.Lists.elements;
import static dev.tarn.internal.vector.function.list.Lists.end;
import static dev.tarn.internal.vector.function.list.Lists.find;
import static dev.tarn.internal.vector.function.list.Lists.indexAt;
import static dev.tarn.internal.vector.function.list.Lists.likeArrays;
import static dev.tarn.internal.vector.function.list.Lists.list;
import static dev.tarn.internal.vector.function.list.Lists.searched;
import static dev.tarn.internal.vector.function.list.Lists.size;
import static dev.tarn.internal.vector.function.list.Lists.start;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.Int128Vector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.ByteSizes;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Int128;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.Typing;
import dev.tarn.internal.vector.function.Typing.Shape;
import dev.tarn.internal.vector.function.list.ElementSet;
import dev.tarn.internal.vector.function.list.Lists;
import java.math.BigInteger;
import java.util.DoubleSummaryStatistics;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Functions that look into arrays. */
final class ArrayFunctions {
    private ArrayFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.section("Reading arrays");
        defineAccess(library);
        defineSearches(library);
        defineTotals(library);
        defineOverlaps(library);
    }

    private static void defineAccess(Library<KernelFactory> library) {
        Typing position = arguments -> Lists.arrayThen(arguments, Type.ArrayOf::element, BIGINT);
        KernelFactory element = site ->
                Kernels.eachRow((in, out) -> appendOrNull(list(in).elements(), indexAt(in, in.getLong(1)), out));
        library.define(
                        "subscript",
                        "array[n], map[key], text[n]",
                        "An array's element, counted from 1 or back from -1, or a map's value; NULL if there is none. Of text, a character or the empty string.")
                .alias("list_extract", "array_extract", "list_element", "map_extract_value")
                .trait(NEVER_FAILS)
                .example("ARRAY[10, 20][-1]", "20")
                .form(position, element)
                .form(arguments -> MapFunctions.keyed(arguments, Type.MapOf::value), site -> MapFunctions.value());
        library.define(
                        "element_at(array, n)",
                        "As `array[n]`. Of a map it is `map_extract`, which gives an array, so testing it for NULL is refused; `map[key]` gives the value.")
                .trait(NEVER_FAILS)
                .example("element_at(ARRAY[10, 20], 1)", "10")
                .form(position, element)
                .form(MapFunctions::extracted, site -> MapFunctions.extract());
        library.define(
                        "cardinality(array or map)",
                        "The number of elements or entries. A dimension may follow, which must be 1.")
                .alias("array_length", "array_size", "size", "map_size")
                .trait(NEVER_FAILS)
                .example("cardinality(ARRAY[1, 2])", "2")
                .form(taking(1, Lists::sized), site -> size())
                .form(
                        taking(
                                2,
                                arguments -> arguments.type(1).isInteger()
                                                && Long.valueOf(1).equals(arguments.constant(1))
                                        ? Lists.arrayThen(arguments, array -> BIGINT, arguments.type(1))
                                        : null),
                        site -> size());
    }

    private static void defineSearches(Library<KernelFactory> library) {
        library.define("array_contains(array, value)", "Whether some element equals the value.")
                .alias("list_contains", "array_has", "list_has")
                .trait(NEVER_FAILS)
                .example("array_contains(ARRAY[1, 2], 2)", "true")
                .form(arguments -> searched(arguments, BOOLEAN), site -> contains());
        library.define("array_position(array, value)", "Where the value first occurs, or NULL.")
                .alias("list_position", "list_indexof", "array_indexof")
                .trait(SEES_NULLS, NEVER_FAILS)
                .example("array_position(ARRAY[5, 7], 7)", "2")
                .form(arguments -> searched(arguments, INTEGER), site -> Kernels.eachRow(ArrayFunctions::position));
        Typing toElement = arguments -> Lists.arrayThen(arguments, Type.ArrayOf::element);
        library.define("array_min(array)", "The lowest element that is not NULL.")
                .alias("list_min")
                .trait(NEVER_FAILS)
                .example("array_min(ARRAY[2, 1])", "1")
                .form(toElement, site -> extreme(-1));
        library.define("array_max(array)", "The highest element that is not NULL.")
                .alias("list_max")
                .trait(NEVER_FAILS)
                .example("array_max(ARRAY[2, 1])", "2")
                .form(toElement, site -> extreme(1));
    }

    private static void defineTotals(Library<KernelFactory> library) {
        Type doubles = new Type.ArrayOf(DOUBLE);
        library.define("array_sum(array)", "The total of the elements that are not NULL, or NULL if there are none.")
                .alias("list_sum")
                .example("array_sum(ARRAY[1, 2])", "3")
                .form(
                        taking(
                                1,
                                arguments -> arguments.type(0) instanceof Type.ArrayOf array
                                                && Numbers.isExact(array.element())
                                        ? shape(Numbers.sumType(array.element()), array)
                                        : null),
                        ArrayFunctions::exactSum)
                .form(returns(DOUBLE, doubles), site -> ofDoubles(DoubleSummaryStatistics::getSum));
        library.define("array_avg(array)", "Their mean.")
                .alias("list_avg")
                .trait(NEVER_FAILS)
                .example("array_avg(ARRAY[1, 2])", "1.5")
                .form(returns(DOUBLE, doubles), site -> ofDoubles(DoubleSummaryStatistics::getAverage));
        library.define("array_unique(array)", "The number of different elements that are not NULL.")
                .alias("list_unique")
                .trait(NEVER_FAILS)
                .example("array_unique(ARRAY[1, 1, NULL])", "1")
                .form(arguments -> Lists.arrayThen(arguments, array -> BIGINT), site -> countDistinct());
        library.define(
                        "array_aggregate(array, name, …)",
                        "Any aggregate, by its constant name, of the elements and further arguments. `list_count(array)`, `list_median(array)` and so on are short for it.")
                .alias("list_aggregate", "list_aggr", "array_aggr", "aggregate")
                .trait(SEES_NULLS)
                .example("array_aggregate(ARRAY['a', 'b'], 'string_agg', '-')", "a-b");
        Typing joined = taking(
                2,
                arguments -> Lists.asArray(arguments.type(0)) != null
                        ? shape(VARCHAR, new Type.ArrayOf(VARCHAR), VARCHAR)
                        : null);
        library.define("array_join(array, separator)", "Joins the elements that are not NULL as text.")
                .example("array_join(ARRAY[1, 2], '-')", "1-2")
                .form(joined, site -> join(false));
        library.define(
                        "array_to_string(array, separator)",
                        "As `array_join`, but NULL for an array of nothing but NULLs.")
                .example("array_to_string(ARRAY[NULL], '-')", "NULL")
                .form(joined, site -> join(true));
    }

    private static void defineOverlaps(Library<KernelFactory> library) {
        Typing twoArrays = taking(2, arguments -> {
            Shape alike = likeArrays(arguments);
            return alike == null ? null : new Shape(alike.parameters(), BOOLEAN);
        });
        library.define("array_has_any(array, other)", "Whether the arrays share a value other than NULL.")
                .alias("list_has_any")
                .trait(NEVER_FAILS)
                .example("array_has_any(ARRAY[1, 2], ARRAY[2, 3])", "true")
                .form(twoArrays, site -> overlap(false, false));
        library.define(
                        "array_has_all(array, other)",
                        "Whether the array holds every value of the other that is not NULL.")
                .alias("list_has_all")
                .trait(NEVER_FAILS)
                .example("array_has_all(ARRAY[1, 2], ARRAY[2, 3])", "false")
                .form(twoArrays, site -> Kernels.swapped(overlap(true, false)));
        library.define("arrays_overlap(array, other)", "As `array_has_any`, but NULL is a value like any other.")
                .trait(NEVER_FAILS)
                .example("arrays_overlap(ARRAY[1, NULL], ARRAY[NULL])", "true")
                .form(twoArrays, site -> overlap(false, true));
        library.define("array_contains_all(array, other)", "As `array_has_all`, but NULL is a value like any other.")
                .trait(NEVER_FAILS)
                .example("array_contains_all(ARRAY[1, 2], ARRAY[1, NULL])", "false")
                .form(twoArrays, site -> Kernels.swapped(overlap(true, true)));
    }

    static Kernel contains() {
        return Kernels.booleans(in -> find(in, list(in).elements()) >= 0);
    }

    private static void position(ArgumentRow in, Vector out) {
        int index = in.isNull(0) ? -1 : find(in, elements(in));
        if (index < 0) {
            out.appendNull();
        } else {
            ((LongVector) out).append(index - start(in) + 1L);
        }
    }

    private static Kernel countDistinct() {
        ElementSet seen = new ElementSet();
        return Kernels.longs(in -> {
            seen.clear();
            Vector elements = elements(in);
            int end = end(in);
            for (int index = start(in); index < end; index++) {
                if (!elements.isNull(index)) {
                    seen.add(elements, index);
                }
            }
            return seen.size();
        });
    }

    private static Kernel extreme(int sign) {
        return Kernels.eachRow((in, out) -> {
            Vector elements = elements(in);
            int end = end(in);
            int best = -1;
            for (int index = start(in); index < end; index++) {
                if (!elements.isNull(index) && (best < 0 || Lists.compare(elements, index, elements, best) == sign)) {
                    best = index;
                }
            }
            appendOrNull(elements, best, out);
        });
    }

    /** Tells whether any element of the first array, or each, is in the second. */
    private static Kernel overlap(boolean each, boolean nullsCount) {
        ElementSet second = new ElementSet();
        return Kernels.booleans(in -> {
            Lists.fill(second, in, 1);
            Vector elements = elements(in);
            int end = end(in);
            for (int index = start(in); index < end; index++) {
                if ((nullsCount || !elements.isNull(index)) && (second.find(elements, index) >= 0) != each) {
                    return !each;
                }
            }
            return each;
        });
    }

    private static Kernel exactSum(KernelFactory.Site site) {
        return ((Type.ArrayOf) site.parameter(0)).element().layout() == Layout.LONG
                ? Kernels.eachRow(ArrayFunctions::sumLongs)
                : sumWide(site.result());
    }

    private static Kernel sumWide(Type result) {
        Int128 total = new Int128();
        Int128 term = new Int128();
        return Kernels.eachRow((in, out) -> {
            Vector elements = elements(in);
            int end = end(in);
            boolean any = false;
            boolean valid = true;
            total.set(0);
            for (int index = start(in); index < end; index++) {
                if (!elements.isNull(index)) {
                    valid &= total.add(term.set(elements, index));
                    any = true;
                }
            }
            if (!any) {
                out.appendNull();
            } else if (valid && total.fits(result)) {
                total.appendTo(out);
            } else {
                // Later terms may have brought the total back into range.
                BigInteger exact = IntStream.range(start(in), end)
                        .filter(index -> !elements.isNull(index))
                        .mapToObj(((Int128Vector) elements)::get)
                        .reduce(BigInteger.ZERO, BigInteger::add);
                out.appendValue(Numbers.checked(Numbers.toBigDecimal(exact, result), result));
            }
        });
    }

    /** No array is long enough for this to overflow {@link Numbers#sumType}. */
    private static void sumLongs(ArgumentRow in, Vector out) {
        LongVector elements = (LongVector) elements(in);
        int end = end(in);
        boolean any = false;
        long low = 0;
        long high = 0;
        for (int index = start(in); index < end; index++) {
            if (!elements.isNull(index)) {
                long term = elements.get(index);
                low += term;
                high += (term >> 63) + (Long.compareUnsigned(low, term) < 0 ? 1 : 0);
                any = true;
            }
        }
        if (!any) {
            out.appendNull();
        } else if (out instanceof Int128Vector wide) {
            wide.set(wide.extend(1), high, low);
        } else {
            ((LongVector) out).append(low);
        }
    }

    private static Kernel ofDoubles(ToDoubleFunction<DoubleSummaryStatistics> measure) {
        return Kernels.eachRow((in, out) -> {
            DoubleVector elements = (DoubleVector) elements(in);
            DoubleSummaryStatistics statistics = new DoubleSummaryStatistics();
            int end = end(in);
            for (int index = start(in); index < end; index++) {
                if (!elements.isNull(index)) {
                    statistics.accept(elements.get(index));
                }
            }
            if (statistics.getCount() == 0) {
                out.appendNull();
            } else {
                ((DoubleVector) out).append(measure.applyAsDouble(statistics));
            }
        });
    }

    private static Kernel join(boolean nullForOnlyNulls) {
        return Kernels.eachRow((in, out) -> {
            BytesVector texts = (BytesVector) elements(in);
            int end = end(in);
            int count = 0;
            long bytes = 0;
            for (int index = start(in); index < end; index++) {
                if (!texts.isNull(index)) {
                    bytes += texts.length(index) + (count++ == 0 ? 0L : in.length(1));
                }
            }
            if (nullForOnlyNulls && count == 0 && end > start(in)) {
                out.appendNull();
            } else {
                BytesVector results = (BytesVector) out;
                writeJoined(in, results.data(), results.extend(ByteSizes.checkLength(bytes)));
            }
        });
    }

    private static void writeJoined(ArgumentRow in, Buffer into, long offset) {
        BytesVector texts = (BytesVector) elements(in);
        int end = end(in);
        boolean first = true;
        long at = offset;
        for (int index = start(in); index < end; index++) {
            if (!texts.isNull(index)) {
                if (!first) {
                    into.writeLast(at, in.data(1), in.start(1), in.length(1));
                    at += in.length(1);
                }
                into.writeLast(at, texts.data(), texts.start(index), texts.length(index));
                at += texts.length(index);
                first = false;
            }
        }
    }
}
