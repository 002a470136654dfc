package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS_ON_FIRST;
import static dev.tarn.internal.vector.function.Definition.Trait.SEES_NULLS;
import static dev.tarn.internal.vector.function.Typing.alike;
import static dev.tarn.internal.vector.function.Typing.returns;
import static dev.tarn.internal.vector.function.Typing.shape;
import static dev.tarn.internal.vector.function.Typing.taking;
import static dev.tarn.internal.vector.function.list.Lists.elements;
import static dev.tarn.internal.vector.function.list.Lists.end;
import static dev.tarn.internal.vector.function.list.Lists.list;
import static dev.tarn.internal.vector.function.list.Lists.searched;
import static dev.tarn.internal.vector.function.list.Lists.start;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.ByteSizes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.ValueText;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.expression.kernel.Positions;
import dev.tarn.internal.vector.function.Arguments;
import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.Typing;
import dev.tarn.internal.vector.function.Typing.Shape;
import dev.tarn.internal.vector.function.list.ElementSet;
import dev.tarn.internal.vector.function.list.ElementSorter;
import dev.tarn.internal.vector.function.list.Lists;
import dev.tarn.internal.vector.function.list.Picks;
import dev.tarn.internal.vector.function.text.Texts;
import dev.tarn.internal.vector.function.time.TimeArithmetic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Functions that give arrays. */
final class ArrayBuildingFunctions {
    private static final Typing ONE_ARRAY = Lists.reshaping();

    private ArrayBuildingFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.section("Building arrays");
        defineConstructors(library);
        defineJoins(library);
        defineOrders(library);
        defineSelections(library);
    }

    private static void defineConstructors(Library<KernelFactory> library) {
        library.define("array", "ARRAY[value, …]", "An array of the values.")
                .alias("list_value", "list_pack", "array_value")
                .trait(SEES_NULLS, NEVER_FAILS)
                .example("ARRAY[1, NULL]", "[1, NULL]")
                .form(
                        arguments -> {
                            Shape alike = alike(0).apply(arguments);
                            return alike == null
                                    ? null
                                    : new Shape(alike.parameters(), new Type.ArrayOf(alike.result()));
                        },
                        ArrayBuildingFunctions::ofArguments);
        series(
                library.define(
                                "range([start, ]stop[, step])",
                                "The integers from the start, or 0, to just before the stop. With an interval as the step, timestamps.")
                        .example("range(5, 1, -2)", "[5, 3]"),
                false);
        series(
                library.define("generate_series([start, ]stop[, step])", "As `range`, with the stop.")
                        .example("generate_series(1, 3)", "[1, 2, 3]"),
                true);
        Type integers = new Type.ArrayOf(BIGINT);
        library.define(
                        "sequence(start, stop[, step])",
                        "As `generate_series`, but it counts down if the stop is lower. A step that leads away is an error.")
                .example("sequence(3, 1)", "[3, 2, 1]")
                .form(returns(integers, BIGINT, BIGINT), site -> Kernels.lists(ArrayBuildingFunctions::sequence))
                .form(
                        returns(integers, BIGINT, BIGINT, BIGINT),
                        site -> Kernels.lists(ArrayBuildingFunctions::sequence));
    }

    private static void defineJoins(Library<KernelFactory> library) {
        library.define("array_concat(array, …)", "The elements of all the arrays, skipping NULL arrays.")
                .alias("list_concat", "array_cat", "list_cat")
                .trait(SEES_NULLS)
                .example("array_concat(ARRAY[1], ARRAY[2])", "[1, 2]")
                .form(Lists::likeArrays, site -> concatenate())
                .form(Lists::onlyNulls, site -> Kernels.identity());
        library.define("array_append(array, value)", "The array with one more element at its end.")
                .alias("list_append", "array_push_back")
                .trait(SEES_NULLS)
                .example("array_append(ARRAY[1], 2)", "[1, 2]")
                .form(
                        arguments -> searched(arguments, null),
                        site -> Kernels.lists((in, elements) -> {
                            Lists.appendElements(list(in), in.id(0), elements);
                            elements.append(in.vector(1), in.id(1));
                        }));
        library.define("array_prepend(value, array)", "The array with one more element at its start.")
                .alias("list_prepend")
                .trait(SEES_NULLS)
                .example("array_prepend(0, ARRAY[1])", "[0, 1]")
                .form(
                        taking(2, arguments -> {
                            Shape shape = searched(
                                    new Arguments(List.of(arguments.type(1), arguments.type(0)), List.of()), null);
                            return shape == null
                                    ? null
                                    : shape(shape.result(), shape.parameters().get(1), shape.result());
                        }),
                        site -> Kernels.swapped(prepend()));
        library.define("array_push_front(array, value)", "The same, with the array first.")
                .trait(SEES_NULLS)
                .example("array_push_front(ARRAY[1], 0)", "[0, 1]")
                .form(arguments -> searched(arguments, null), site -> prepend());
        library.define("flatten(arrays)", "The elements of an array of arrays.")
                .alias("array_flatten")
                .trait(NEVER_FAILS)
                .example("flatten(ARRAY[ARRAY[1], ARRAY[2, 3]])", "[1, 2, 3]")
                .form(
                        taking(1, ArrayBuildingFunctions::flattened),
                        site -> Picks.kernel(ArrayBuildingFunctions::flatten));
    }

    private static void defineOrders(Library<KernelFactory> library) {
        library.define(
                        "array_sort(array[, direction[, nulls]])",
                        "The elements in rising order, NULLs last, unless told `'DESC'` or `'NULLS FIRST'`.")
                .alias("list_sort")
                .trait(NEVER_FAILS_ON_FIRST)
                .example("array_sort(ARRAY[2, NULL, 1])", "[1, 2, NULL]")
                .form(ONE_ARRAY, site -> sort(true, false))
                .form(
                        Lists.reshaping(VARCHAR),
                        site -> Kernels.compiling(1, direction -> sort(isRising(direction), false)))
                .form(
                        Lists.reshaping(VARCHAR, VARCHAR),
                        site -> Kernels.compiling(1, direction -> sortPlacingNulls(isRising(direction))));
        library.define("array_reverse_sort(array[, nulls])", "The same in falling order.")
                .alias("list_reverse_sort")
                .trait(NEVER_FAILS_ON_FIRST)
                .example("array_reverse_sort(ARRAY[1, NULL, 2])", "[2, 1, NULL]")
                .form(ONE_ARRAY, site -> sort(false, false))
                .form(Lists.reshaping(VARCHAR), site -> sortPlacingNulls(false));
        library.define("array_reverse(array)", "The elements in reverse order.")
                .alias("list_reverse")
                .trait(NEVER_FAILS)
                .example("array_reverse(ARRAY[1, 2])", "[2, 1]")
                .form(ONE_ARRAY, site -> reverse());
    }

    private static void defineSelections(Library<KernelFactory> library) {
        library.define("array_distinct(array)", "The first of each value that is not NULL.")
                .alias("list_distinct")
                .trait(NEVER_FAILS)
                .example("array_distinct(ARRAY[1, 1, NULL])", "[1]")
                .form(ONE_ARRAY, site -> distinct(false));
        library.define(
                        "array_intersect(array, other)",
                        "As `array_distinct`, of the values that the other array holds too.")
                .alias("list_intersect")
                .trait(NEVER_FAILS)
                .example("array_intersect(ARRAY[3, 1, 2], ARRAY[2, 3])", "[3, 2]")
                .form(taking(2, Lists::likeArrays), site -> distinct(true));
        library.define("array_remove(array, value)", "The elements that differ from the value, which may be NULL.")
                .trait(SEES_NULLS, NEVER_FAILS)
                .example("array_remove(ARRAY[1, NULL, 2], NULL)", "[1, 2]")
                .form(arguments -> searched(arguments, null), site -> Kernels.eachRow(ArrayBuildingFunctions::remove));
    }

    static Kernel concatenate() {
        return Kernels.lists((in, elements) -> {
            for (int i = 0; i < in.count(); i++) {
                Lists.appendElements((ListVector) in.vector(i), in.id(i), elements);
            }
        });
    }

    private static Kernel prepend() {
        return Kernels.lists((in, elements) -> {
            elements.append(in.vector(1), in.id(1));
            Lists.appendElements(list(in), in.id(0), elements);
        });
    }

    private static Kernel sort(boolean rising, boolean nullsFirst) {
        return Picks.kernel(new ElementSorter(rising, nullsFirst));
    }

    /** Sorts with NULLs where the second argument says. */
    private static Kernel sortPlacingNulls(boolean rising) {
        return Kernels.compiling(1, place -> sort(rising, isFirstOf(place, "NULLS FIRST", "NULLS LAST")));
    }

    private static boolean isRising(String direction) {
        return isFirstOf(direction, "ASC", "DESC");
    }

    private static boolean isFirstOf(String words, String first, String second) {
        if (!words.equalsIgnoreCase(first) && !words.equalsIgnoreCase(second)) {
            throw new TarnException(
                    ErrorKind.INVALID_DATA,
                    "An array is sorted with '%s' or '%s', not %s.".formatted(first, second, ValueText.quote(words)));
        }
        return words.equalsIgnoreCase(first);
    }

    static void repeat(ArgumentRow in, Picks picks) {
        long times = start(in) == end(in) ? 0 : Math.max(0, Texts.clamp(in.getLong(1)));
        ByteSizes.checkLength(Texts.clamp(times * (end(in) - start(in))) * Long.BYTES);
        for (long i = 0; i < times; i++) {
            picks.addRange(elements(in), start(in), end(in));
        }
    }

    static Kernel reverse() {
        return Picks.kernel((in, picks) -> {
            int start = start(in);
            for (int index = end(in) - 1; index >= start; index--) {
                picks.add(elements(in), index);
            }
        });
    }

    /** Copies the arguments into one vector and picks from that, as two copies in bulk cost less than one by the value. */
    private static Kernel ofArguments(KernelFactory.Site site) {
        Vector all = Vector.create(((Type.ArrayOf) site.result()).element(), site.arena());
        Positions room = new Positions();
        return (arguments, rows, out) -> {
            ListVector lists = (ListVector) out;
            int first = lists.elements().size();
            for (int row = 1; row <= rows; row++) {
                lists.endListAt(Math.addExact(first, row * arguments.size()));
            }
            all.clear();
            arguments.forEach(argument -> all.append(argument, rows));
            interleave(all, rows, room, lists.elements());
        };
    }

    /** Appends the first value of each column, then the second, and so on, given the columns end to end. */
    private static void interleave(Vector columns, int rows, Positions room, Vector out) {
        int total = columns.size();
        int next = 0;
        for (int done = 0; done < total; done += Batch.MAX_ROWS) {
            int count = Math.min(Batch.MAX_ROWS, total - done);
            int[] ids = room.ensure(count);
            for (int i = 0; i < count; i++) {
                ids[i] = next;
                next += next + rows < total ? rows : rows + 1 - total;
            }
            out.append(new Column(columns, ids), count);
        }
    }

    private static @Nullable Shape flattened(Arguments arguments) {
        Type.ArrayOf outer = Lists.asArray(arguments.type(0));
        Type.ArrayOf inner = outer == null ? null : Lists.asArray(outer.element());
        return inner == null ? null : shape(inner, new Type.ArrayOf(inner));
    }

    private static void flatten(ArgumentRow in, Picks picks) {
        ListVector arrays = (ListVector) elements(in);
        int start = start(in);
        int end = end(in);
        if (start < end && !arrays.mayHaveNulls()) {
            picks.addRange(arrays.elements(), arrays.start(start), arrays.start(end));
            return;
        }
        for (int index = start; index < end; index++) {
            picks.addAll(arrays, index);
        }
    }

    /** Picks the first of each value that is not NULL, and if {@code shared} only of those in the second array. */
    private static Kernel distinct(boolean shared) {
        ElementSet seen = new ElementSet();
        ElementSet second = new ElementSet();
        return Picks.kernel((in, picks) -> {
            if (shared) {
                Lists.fill(second, in, 1);
            }
            seen.clear();
            Vector elements = elements(in);
            int end = end(in);
            for (int index = start(in); index < end; index++) {
                if (!elements.isNull(index)
                        && (!shared || second.find(elements, index) >= 0)
                        && seen.add(elements, index)) {
                    picks.add(elements, index);
                }
            }
        });
    }

    private static void remove(ArgumentRow in, Vector out) {
        if (in.isNull(0)) {
            out.appendNull();
            return;
        }
        ListVector results = (ListVector) out;
        int end = end(in);
        for (int index = start(in); index < end; index++) {
            if (!Lists.same(elements(in), index, in.vector(1), in.id(1))) {
                results.elements().append(elements(in), index);
            }
        }
        results.endList();
    }

    private static void sequence(ArgumentRow in, Vector elements) {
        int direction = Long.compare(in.getLong(1), in.getLong(0));
        long step = in.count() > 2 && direction != 0 ? in.getLong(2) : direction < 0 ? -1 : 1;
        if (direction != 0 && Long.signum(step) != direction) {
            throw new TarnException(
                    ErrorKind.INVALID_DATA,
                    "A sequence cannot go from %d to %d in steps of %d.".formatted(in.getLong(0), in.getLong(1), step));
        }
        appendSeries(in.getLong(0), in.getLong(1), step, true, elements);
    }

    private static void appendSeries(long start, long stop, long step, boolean withStop, Vector elements) {
        long distance = Math.subtractExact(stop, start);
        if (step != 0 && (distance == 0 || (distance > 0) == (step > 0))) {
            long count = Texts.clamp(Math.absExact(distance / step)) + (withStop || distance % step != 0 ? 1 : 0);
            ByteSizes.checkLength(count * Long.BYTES);
            LongVector integers = (LongVector) elements;
            int first = integers.extend((int) count);
            for (int i = 0; i < count; i++) {
                integers.set(first + i, start + i * step);
            }
        }
    }

    private static void series(Definition<KernelFactory> function, boolean withStop) {
        KernelFactory kernel = site -> Kernels.lists((in, elements) -> appendSeries(
                in.count() > 1 ? in.getLong(0) : 0,
                in.getLong(in.count() > 1 ? 1 : 0),
                in.count() > 2 ? in.getLong(2) : 1,
                withStop,
                elements));
        Type integers = new Type.ArrayOf(BIGINT);
        function.form(returns(integers, BIGINT), kernel)
                .form(returns(integers, BIGINT, BIGINT), kernel)
                .form(returns(integers, BIGINT, BIGINT, BIGINT), kernel);
        for (Type.Timestamp time : Type.Timestamp.WIDEST) {
            for (Type interval :
                    List.of(Type.Scalar.INTERVAL_DAY_TIME, Type.Scalar.INTERVAL_YEAR_MONTH, Type.Scalar.INTERVAL)) {
                function.form(
                        returns(new Type.ArrayOf(time), time, time, interval),
                        site -> TimeArithmetic.series(time, interval, withStop, site.zone()));
            }
        }
    }
}
