package dev.tarn.internal.vector.function;

import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS;
import static dev.tarn.internal.vector.function.Definition.Trait.SEES_NULLS;
import static dev.tarn.internal.vector.function.Typing.alike;
import static dev.tarn.internal.vector.function.Typing.returns;
import static dev.tarn.internal.vector.function.Typing.shape;
import static dev.tarn.internal.vector.function.Typing.taking;
import static dev.tarn.internal.vector.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.type.Type.Scalar.BOOLEAN;
import static dev.tarn.internal.vector.type.Type.Scalar.INTEGER;
import static dev.tarn.internal.vector.type.Type.Scalar.VARCHAR;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.batch.BytesVector;
import dev.tarn.internal.vector.batch.Column;
import dev.tarn.internal.vector.batch.ListVector;
import dev.tarn.internal.vector.batch.StructVector;
import dev.tarn.internal.vector.batch.Vector;
import dev.tarn.internal.vector.cast.Coercion;
import dev.tarn.internal.vector.failure.Suggestions;
import dev.tarn.internal.vector.function.Typing.Shape;
import dev.tarn.internal.vector.kernel.Cursor;
import dev.tarn.internal.vector.kernel.Kernel;
import dev.tarn.internal.vector.kernel.Kernels;
import dev.tarn.internal.vector.text.Texts;
import dev.tarn.internal.vector.type.Bytes;
import dev.tarn.internal.vector.type.Field;
import dev.tarn.internal.vector.type.Layout;
import dev.tarn.internal.vector.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions of arrays, maps and rows. */
final class NestedFunctions {
    private NestedFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.section("Arrays, maps and rows");
        defineConstructors(library);
        defineAccess(library);
        defineArrayQueries(library);
        defineArrayChanges(library);
        defineMapQueries(library);
    }

    private static void defineConstructors(Library<KernelFactory> library) {
        library.define("array", "ARRAY[value, …]", "An array of the values.")
                .alias("list_value")
                .trait(SEES_NULLS, NEVER_FAILS)
                .example("ARRAY[1, NULL]", "[1, NULL]")
                .form(
                        arguments -> {
                            Shape alike = alike(0).apply(arguments);
                            return alike == null
                                    ? null
                                    : new Shape(alike.parameters(), new Type.ArrayOf(alike.result()));
                        },
                        site -> Kernels.lists((in, elements) ->
                                IntStream.range(0, in.count()).forEach(i -> elements.append(in.vector(i), in.id(i)))));
        library.define("map", "MAP[key, value, …]", "A map of the pairs. Keys must differ, and not be NULL.")
                .trait(SEES_NULLS)
                .example("MAP['a', 1, 'b', 2]", "{a=1, b=2}")
                .form(NestedFunctions::pairs, site -> Kernels.values(NestedFunctions::entries));
        library.define("row", "ROW(value, …)", "A row of the values, whose members are named `v1`, `v2` and so on.")
                .trait(SEES_NULLS, NEVER_FAILS)
                .example("ROW(1, 'a')", "{'v1': 1, 'v2': a}")
                .form(
                        arguments -> new Shape(
                                arguments.types(),
                                new Type.RowOf(IntStream.range(0, arguments.count())
                                        .mapToObj(i -> new Field("v" + (i + 1), arguments.type(i)))
                                        .toList())),
                        site -> (arguments, rows, out) -> {
                            StructVector results = (StructVector) out;
                            for (int i = 0; i < arguments.size(); i++) {
                                results.members().get(i).append(arguments.get(i), rows);
                            }
                            results.extend(rows);
                        });
        Type textMap = new Type.MapOf(VARCHAR, VARCHAR);
        library.define(
                        "str_to_map(text[, pair_separator[, key_separator]])",
                        "The map that text spells out; the separators are `,` and `:` unless given. Of equal keys the last counts.")
                .trait(NEVER_FAILS)
                .example("str_to_map('a=1&b=2', '&', '=')", "{a=1, b=2}")
                .form(returns(textMap, VARCHAR), site -> Kernels.values(in -> parseMap(in.getString(0), ",", ":")))
                .form(
                        returns(textMap, VARCHAR, VARCHAR),
                        site -> Kernels.values(in -> parseMap(in.getString(0), in.getString(1), ":")))
                .form(
                        returns(textMap, VARCHAR, VARCHAR, VARCHAR),
                        site -> Kernels.values(in -> parseMap(in.getString(0), in.getString(1), in.getString(2))));
    }

    private static void defineAccess(Library<KernelFactory> library) {
        library.define(
                        "element_at",
                        "array[n], map[key], element_at(…)",
                        "An array's element, counted from 1 or back from -1, or a map's value; NULL if there is none.")
                .alias("list_extract", "array_extract")
                .trait(NEVER_FAILS)
                .example("element_at(ARRAY[10, 20], -1)", "20")
                .form(
                        taking(
                                2,
                                arguments -> arguments.type(0) instanceof Type.ArrayOf array
                                        ? returns(array.element(), array, BIGINT)
                                                .apply(arguments)
                                        : null),
                        site -> Kernels.eachRow(
                                (in, out) -> appendOrNull(list(in).elements(), indexAt(in, in.getLong(1)), out)))
                .form(
                        taking(2, arguments -> keyed(arguments, null)),
                        site -> Kernels.eachRow(
                                (in, out) -> appendOrNull(entryMember(in, 1), find(in, entryMember(in, 0)), out)));
        library.define("field", "row.name", "A member of a row.")
                .alias("struct_extract")
                .trait(NEVER_FAILS)
                .example("field(ROW(1, 'a'), 'v2')", "a")
                .form(taking(2, NestedFunctions::member), site -> (arguments, rows, out) -> {
                    Column rowValues = arguments.get(0);
                    int index = memberIndex(
                            (Type.RowOf) site.parameter(0), arguments.get(1).getValue(0));
                    out.append(
                            new Column(
                                    ((StructVector) rowValues.values())
                                            .members()
                                            .get(index),
                                    rowValues.ids()),
                            rows);
                });
        library.define("cardinality(array or map)", "The number of elements or entries.")
                .alias("array_length", "size", "map_size")
                .trait(NEVER_FAILS)
                .example("cardinality(ARRAY[1, 2])", "2")
                .form(taking(1, NestedFunctions::sized), site -> size());
    }

    private static void defineArrayQueries(Library<KernelFactory> library) {
        library.define("array_contains(array, value)", "Whether some element equals the value.")
                .alias("list_contains", "array_has")
                .trait(NEVER_FAILS)
                .example("array_contains(ARRAY[1, 2], 2)", "true")
                .form(
                        taking(2, arguments -> searched(arguments, BOOLEAN)),
                        site -> Kernels.booleans(in -> find(in, list(in).elements()) >= 0));
        library.define("array_position(array, value)", "Where the value first occurs, or NULL.")
                .alias("list_position")
                .trait(NEVER_FAILS)
                .example("array_position(ARRAY[5, 7], 7)", "2")
                .form(
                        taking(2, arguments -> searched(arguments, INTEGER)),
                        site -> Kernels.values(in -> {
                            int index = find(in, list(in).elements());
                            return index < 0 ? null : index - list(in).start(in.id(0)) + 1L;
                        }));
        Typing toElement = taking(
                1, arguments -> arguments.type(0) instanceof Type.ArrayOf array ? shape(array.element(), array) : null);
        library.define("array_min(array)", "The lowest element that is not NULL.")
                .alias("list_min")
                .trait(NEVER_FAILS)
                .example("array_min(ARRAY[2, 1])", "1")
                .form(
                        toElement,
                        site -> Kernels.eachRow((in, out) -> appendOrNull(
                                list(in).elements(), present(in).min(order(in)).orElse(-1), out)));
        library.define("array_max(array)", "The highest element that is not NULL.")
                .alias("list_max")
                .trait(NEVER_FAILS)
                .example("array_max(ARRAY[2, 1])", "2")
                .form(
                        toElement,
                        site -> Kernels.eachRow((in, out) -> appendOrNull(
                                list(in).elements(), present(in).max(order(in)).orElse(-1), out)));
        library.define("array_join(array, separator)", "Joins the elements that are not NULL as text.")
                .alias("array_to_string")
                .example("array_join(ARRAY[1, 2], '-')", "1-2")
                .form(
                        taking(
                                2,
                                arguments -> arguments.type(0) instanceof Type.ArrayOf
                                        ? shape(VARCHAR, new Type.ArrayOf(VARCHAR), VARCHAR)
                                        : null),
                        site -> Kernels.strings(in -> {
                            StringJoiner text = new StringJoiner(in.getString(1));
                            present(in)
                                    .forEach(index -> Texts.checkLength(
                                            text.add(((BytesVector) list(in).elements()).getString(index))
                                                    .length()));
                            return text.toString();
                        }));
    }

    private static void defineArrayChanges(Library<KernelFactory> library) {
        Typing same = taking(1, NestedFunctions::likeArrays);
        library.define("array_concat(array, …)", "The elements of all the arrays, skipping NULL arrays.")
                .alias("list_concat", "array_cat")
                .trait(SEES_NULLS)
                .example("array_concat(ARRAY[1], ARRAY[2])", "[1, 2]")
                .form(NestedFunctions::likeArrays, site -> concatenate());
        library.define("array_sort(array)", "The elements in rising order, NULLs last.")
                .alias("list_sort")
                .trait(NEVER_FAILS)
                .example("array_sort(ARRAY[2, NULL, 1])", "[1, 2, NULL]")
                .form(same, site -> picking(in -> indexes(in).sorted(order(in))));
        library.define("array_distinct(array)", "The first of each value that is not NULL.")
                .alias("list_distinct")
                .trait(NEVER_FAILS)
                .example("array_distinct(ARRAY[1, 1, NULL])", "[1]")
                .form(same, site -> picking(in -> present(in).filter(new TreeSet<>(order(in))::add)));
        library.define("array_reverse(array)", "The elements in reverse order.")
                .alias("list_reverse")
                .trait(NEVER_FAILS)
                .example("array_reverse(ARRAY[1, 2])", "[2, 1]")
                .form(same, site -> picking(in -> indexes(in).sorted(Comparator.reverseOrder())));
        library.define(
                        "array_slice(array, first, last)",
                        "The elements from one position to another, both included; negative ones count from the end.")
                .alias("list_slice")
                .trait(NEVER_FAILS)
                .example("array_slice(ARRAY[1, 2, 3], 2, -1)", "[2, 3]")
                .form(
                        taking(
                                3,
                                arguments -> arguments.type(0) instanceof Type.ArrayOf array
                                        ? returns(array, array, BIGINT, BIGINT).apply(arguments)
                                        : null),
                        site -> picking(in -> indexes(in)
                                .limit(Math.max(0, fromStart(in, in.getLong(2))))
                                .skip(Math.max(1, fromStart(in, in.getLong(1))) - 1)));
    }

    private static void defineMapQueries(Library<KernelFactory> library) {
        library.define("map_keys(map)", "The array of the keys.")
                .trait(NEVER_FAILS)
                .example("map_keys(MAP['a', 1])", "[a]")
                .form(
                        taking(
                                1,
                                arguments -> arguments.type(0) instanceof Type.MapOf map
                                        ? shape(new Type.ArrayOf(map.key()), map)
                                        : null),
                        site -> entryMembers(0));
        library.define("map_values(map)", "The array of the values.")
                .trait(NEVER_FAILS)
                .example("map_values(MAP['a', 1])", "[1]")
                .form(
                        taking(
                                1,
                                arguments -> arguments.type(0) instanceof Type.MapOf map
                                        ? shape(new Type.ArrayOf(map.value()), map)
                                        : null),
                        site -> entryMembers(1));
        library.define("map_contains(map, key)", "Whether the map has the key.")
                .alias("map_contains_key")
                .trait(NEVER_FAILS)
                .example("map_contains(MAP['a', 1], 'b')", "false")
                .form(
                        taking(2, arguments -> keyed(arguments, BOOLEAN)),
                        site -> Kernels.booleans(in -> find(in, entryMember(in, 0)) >= 0));
    }

    static @Nullable Shape likeArrays(Arguments arguments) {
        Shape alike = alike(1).apply(arguments);
        return alike != null && alike.result() instanceof Type.ArrayOf ? alike : null;
    }

    static @Nullable Shape sized(Arguments arguments) {
        return arguments.type(0).layout() == Layout.LIST ? shape(BIGINT, arguments.type(0)) : null;
    }

    static Kernel size() {
        return Kernels.longs(in -> list(in).length(in.id(0)));
    }

    static Kernel concatenate() {
        return Kernels.lists((in, elements) -> {
            for (int i = 0; i < in.count(); i++) {
                ListVector list = (ListVector) in.vector(i);
                int length = in.isNull(i) ? 0 : list.length(in.id(i));
                for (int j = 0; j < length; j++) {
                    elements.append(list.elements(), list.start(in.id(i)) + j);
                }
            }
        });
    }

    private static @Nullable Shape pairs(Arguments arguments) {
        List<Optional<Type>> sides = IntStream.of(0, 1)
                .mapToObj(side -> Coercion.common(IntStream.range(0, arguments.count() / 2)
                        .mapToObj(i -> arguments.type(2 * i + side))
                        .toList()))
                .toList();
        if (arguments.count() % 2 != 0 || sides.contains(Optional.empty())) {
            return null;
        }
        return new Shape(
                IntStream.range(0, arguments.count())
                        .mapToObj(i -> sides.get(i % 2).orElseThrow())
                        .toList(),
                new Type.MapOf(sides.get(0).orElseThrow(), sides.get(1).orElseThrow()));
    }

    private static @Nullable Shape searched(Arguments arguments, Type result) {
        return arguments.type(0) instanceof Type.ArrayOf array
                ? Coercion.comparable(array.element(), arguments.type(1))
                        .map(type -> shape(result, new Type.ArrayOf(type), type))
                        .orElse(null)
                : null;
    }

    /** Takes a map and a key. Without a result type, it gives the map's value. */
    private static @Nullable Shape keyed(Arguments arguments, @Nullable Type result) {
        return arguments.type(0) instanceof Type.MapOf map
                ? Coercion.comparable(map.key(), arguments.type(1))
                        .map(key -> shape(result == null ? map.value() : result, new Type.MapOf(key, map.value()), key))
                        .orElse(null)
                : null;
    }

    private static @Nullable Shape member(Arguments arguments) {
        return arguments.type(0) instanceof Type.RowOf row && arguments.constant(1) != null
                ? new Shape(
                        arguments.types(),
                        row.fields()
                                .get(memberIndex(row, arguments.constant(1)))
                                .type())
                : null;
    }

    /** Finds a member by its name, or by its index from 0. */
    private static int memberIndex(Type.RowOf row, @Nullable Object member) {
        List<String> names = Field.names(row.fields());
        return IntStream.range(0, names.size())
                .filter(i -> member instanceof Long index
                        ? index == i
                        : names.get(i).equalsIgnoreCase(String.valueOf(member)))
                .findFirst()
                .orElseThrow(() -> new TarnException(
                        ErrorKind.NOT_FOUND,
                        row + " has no member '" + member + "'."
                                + Suggestions.didYouMean(String.valueOf(member), names)));
    }

    private static Object entries(Cursor in) {
        Set<Object> keys = new HashSet<>();
        List<Object> entries = new ArrayList<>();
        for (int i = 0; i < in.count(); i += 2) {
            if (in.isNull(i) || !keys.add(in.getValue(i))) {
                throw new TarnException(ErrorKind.INVALID_DATA, "The keys of a map must differ, and not be NULL");
            }
            entries.add(Arrays.asList(in.getValue(i), in.vector(i + 1).getValue(in.id(i + 1))));
        }
        return entries;
    }

    private static Object parseMap(String text, String pairSeparator, String keySeparator) {
        Map<String, List<?>> entries = new LinkedHashMap<>();
        for (String pair : text.split(Pattern.quote(pairSeparator), -1)) {
            int at = pair.indexOf(keySeparator);
            String key = at < 0 ? pair : pair.substring(0, at);
            entries.put(
                    key,
                    Arrays.asList(
                            Bytes.utf8(key), at < 0 ? null : Bytes.utf8(pair.substring(at + keySeparator.length()))));
        }
        return List.copyOf(entries.values());
    }

    private static ListVector list(Cursor in) {
        return (ListVector) in.vector(0);
    }

    private static Vector entryMember(Cursor in, int member) {
        return ((StructVector) list(in).elements()).members().get(member);
    }

    /** Returns where in the elements those of the first argument lie. */
    private static Stream<Integer> indexes(Cursor in) {
        return IntStream.range(list(in).start(in.id(0)), list(in).start(in.id(0) + 1))
                .boxed();
    }

    private static Stream<Integer> present(Cursor in) {
        return indexes(in).filter(index -> !list(in).elements().isNull(index));
    }

    private static Comparator<Integer> order(Cursor in) {
        Vector elements = list(in).elements();
        return (a, b) -> elements.compare(a, elements, b);
    }

    private static long fromStart(Cursor in, long position) {
        return position < 0 ? list(in).length(in.id(0)) + position + 1 : position;
    }

    private static int indexAt(Cursor in, long position) {
        long number = fromStart(in, position);
        return number < 1 || number > list(in).length(in.id(0)) ? -1 : list(in).start(in.id(0)) + (int) number - 1;
    }

    /** Returns the first of the list's indexes at which {@code candidates} holds the second argument, or -1. */
    private static int find(Cursor in, Vector candidates) {
        int end = list(in).start(in.id(0) + 1);
        for (int index = list(in).start(in.id(0)); index < end; index++) {
            if (candidates.compare(index, in.vector(1), in.id(1)) == 0) {
                return index;
            }
        }
        return -1;
    }

    private static void appendOrNull(Vector from, int index, Vector out) {
        if (index < 0) {
            out.appendNull();
        } else {
            out.append(from, index);
        }
    }

    private static Kernel picking(Function<Cursor, Stream<Integer>> picks) {
        return Kernels.lists(
                (in, elements) -> picks.apply(in).forEachOrdered(index -> elements.append(list(in).elements(), index)));
    }

    private static Kernel entryMembers(int member) {
        return Kernels.lists((in, elements) ->
                indexes(in).forEachOrdered(index -> elements.append(entryMember(in, member), index)));
    }
}
