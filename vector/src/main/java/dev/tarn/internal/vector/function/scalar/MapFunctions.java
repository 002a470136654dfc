package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BOOLEAN;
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
import static dev.tarn.internal.vector.function.list.Lists.list;
import static dev.tarn.internal.vector.function.list.Lists.start;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.StructVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.Coercion;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.Arguments;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.Typing;
import dev.tarn.internal.vector.function.Typing.Shape;
import dev.tarn.internal.vector.function.list.ElementSet;
import dev.tarn.internal.vector.function.list.Lists;
import dev.tarn.internal.vector.function.list.MapConcatenation;
import dev.tarn.internal.vector.function.list.MapSplitter;
import dev.tarn.internal.vector.function.list.Picks;
import dev.tarn.internal.vector.function.number.OtherBin;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Functions of maps. */
final class MapFunctions {
    private MapFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.section("Maps");
        defineConstructors(library);
        defineParts(library);
        defineLookups(library);
    }

    private static void defineConstructors(Library<KernelFactory> library) {
        KernelFactory ofPairs = site -> building(MapFunctions::appendPairs);
        KernelFactory ofArrays = site -> building(MapFunctions::appendArrays);
        library.define("map_of", "MAP[key, value, …]", "A map of the pairs. Keys must differ, and not be NULL.")
                .trait(SEES_NULLS)
                .example("MAP['a', 1, 'b', 2]", "{a=1, b=2}")
                .form(MapFunctions::pairs, ofPairs);
        library.define("map(keys, values)", "The map of two arrays. Other arguments are pairs, as in `MAP[…]`.")
                .trait(SEES_NULLS)
                .example("map(ARRAY['a'], ARRAY[1])", "{a=1}")
                .form(MapFunctions::arrays, ofArrays)
                .form(arguments -> arrays(arguments) == null ? pairs(arguments) : null, ofPairs);
        library.define("map_from_arrays(keys, values)", "The map of two arrays.")
                .example("map_from_arrays(ARRAY['a'], ARRAY[1])", "{a=1}")
                .form(MapFunctions::arrays, ofArrays);
        library.define("map_from_entries(array)", "The map of an array of rows, each a key and its value.")
                .example("map_from_entries(ARRAY[ROW('a', 1)])", "{a=1}")
                .form(taking(1, MapFunctions::entries), site -> building(MapFunctions::appendEntries));
        library.define(
                        "map_concat(map, …)",
                        "The entries of all maps that are not NULL. Of equal keys the last counts.")
                .trait(SEES_NULLS, NEVER_FAILS)
                .example("map_concat(MAP['a', 1, 'b', 2], MAP['a', 3])", "{a=3, b=2}")
                .form(
                        arguments -> {
                            Shape alike = alike(1).apply(arguments);
                            return alike != null && alike.result() instanceof Type.MapOf ? alike : null;
                        },
                        site -> Kernels.eachRow(new MapConcatenation()))
                .form(Lists::onlyNulls, site -> Kernels.identity());
        Type textMap = new Type.MapOf(VARCHAR, VARCHAR);
        KernelFactory parse = site -> Kernels.eachRow(new MapSplitter(site.arena()));
        library.define(
                        "str_to_map(text[, pair_separator[, key_separator]])",
                        "The map that text spells out; the separators are `,` and `:` unless given. Of equal keys the last counts.")
                .trait(NEVER_FAILS)
                .example("str_to_map('a=1&b=2', '&', '=')", "{a=1, b=2}")
                .form(returns(textMap, VARCHAR), parse)
                .form(returns(textMap, VARCHAR, VARCHAR), parse)
                .form(returns(textMap, VARCHAR, VARCHAR, VARCHAR), parse);
    }

    private static void defineParts(Library<KernelFactory> library) {
        library.define("map_keys(map)", "The array of the keys.")
                .trait(NEVER_FAILS)
                .example("map_keys(MAP['a', 1])", "[a]")
                .form(toArrayOf(Type.MapOf::key), site -> entryMembers(0));
        library.define("map_values(map)", "The array of the values.")
                .trait(NEVER_FAILS)
                .example("map_values(MAP['a', 1])", "[1]")
                .form(toArrayOf(Type.MapOf::value), site -> entryMembers(1));
        library.define("map_entries(map)", "The array of the entries, as rows of `key` and `value`.")
                .trait(NEVER_FAILS)
                .example("map_entries(MAP['a', 1])", "[{'key': a, 'value': 1}]")
                .form(toArrayOf(Type.MapOf::entry), site -> Kernels.identity());
    }

    private static void defineLookups(Library<KernelFactory> library) {
        Typing hasKey = arguments -> keyed(arguments, map -> BOOLEAN);
        KernelFactory findKey = site -> Kernels.booleans(in -> indexOfKey(in) >= 0);
        library.extend("contains").form(hasKey, findKey);
        library.extend("array_contains").form(hasKey, findKey);
        library.define(
                        "map_contains(map, key)",
                        "Whether the map has the key. `contains(map, key)` and `key IN map` tell the same.")
                .alias("map_contains_key")
                .trait(NEVER_FAILS)
                .example("map_contains(MAP['a', 1], 'b')", "false")
                .form(hasKey, findKey);
        library.define("map_contains_value(map, value)", "Whether some key has the value.")
                .trait(NEVER_FAILS)
                .example("map_contains_value(MAP['a', 1], 1)", "true")
                .form(
                        taking(2, MapFunctions::valued),
                        site -> Kernels.booleans(in -> find(in, entryMember(in, 1)) >= 0));
        library.define("map_extract(map, key)", "An array of the key's value, or an empty one.")
                .trait(NEVER_FAILS)
                .example("map_extract(MAP['a', 1], 'a')", "[1]")
                .form(MapFunctions::extracted, site -> extract());
        library.define(
                        "is_histogram_other_bin(key)",
                        "Whether a key of a `histogram` is the one for the values outside its bins.")
                .trait(NEVER_FAILS)
                .example("is_histogram_other_bin(2147483647)", "true")
                .form(
                        taking(
                                1,
                                arguments -> arguments.type(0).isInteger() || arguments.type(0) == VARCHAR
                                        ? shape(BOOLEAN, arguments.type(0))
                                        : returns(BOOLEAN, Type.Scalar.DOUBLE).apply(arguments)),
                        MapFunctions::isOtherBin);
    }

    private static Kernel isOtherBin(KernelFactory.Site site) {
        Vector other = Vector.create(site.parameter(0), site.arena());
        Kernel test = Kernels.booleans(in -> Lists.same(in.vector(0), in.id(0), other, 0));
        return (arguments, rows, out) -> {
            other.clear();
            other.appendValue(OtherBin.key(site.parameter(0)));
            test.apply(arguments, rows, out);
        };
    }

    static Kernel value() {
        return Kernels.eachRow((in, out) -> appendOrNull(entryMember(in, 1), indexOfKey(in), out));
    }

    static @Nullable Shape extracted(Arguments arguments) {
        return keyed(arguments, map -> new Type.ArrayOf(map.value()));
    }

    static Kernel extract() {
        return Kernels.lists((in, elements) -> {
            int index = indexOfKey(in);
            if (index >= 0) {
                elements.append(entryMember(in, 1), index);
            }
        });
    }

    private static int indexOfKey(ArgumentRow in) {
        return find(in, entryMember(in, 0));
    }

    private static @Nullable Shape arrays(Arguments arguments) {
        List<Type> types = arguments.types().stream()
                .map(type -> type == Type.Scalar.NULL ? new Type.ArrayOf(type) : type)
                .toList();
        return types.size() == 2
                        && types.get(0) instanceof Type.ArrayOf keys
                        && types.get(1) instanceof Type.ArrayOf values
                ? new Shape(types, new Type.MapOf(keys.element(), values.element()))
                : null;
    }

    /** Appends the keys and values of one row's map, or returns false for NULL. */
    @FunctionalInterface
    private interface EntryWriter {
        boolean write(ArgumentRow in, Vector keys, Vector values);
    }

    private static Kernel building(EntryWriter writer) {
        ElementSet distinct = new ElementSet();
        return Kernels.eachRow((in, out) -> {
            ListVector maps = (ListVector) out;
            StructVector entries = (StructVector) maps.elements();
            Vector keys = entries.members().get(0);
            Vector values = entries.members().get(1);
            int first = entries.size();
            if (!writer.write(in, keys, values)) {
                maps.appendNull();
                return;
            }
            distinct.clear();
            for (int index = first; index < keys.size(); index++) {
                if (keys.isNull(index) || !distinct.add(keys, index)) {
                    throw new TarnException(ErrorKind.INVALID_DATA, "The keys of a map must differ, and not be NULL");
                }
            }
            if (keys.size() != values.size()) {
                throw new TarnException(
                        ErrorKind.INVALID_DATA,
                        "A map cannot be made of %d keys and %d values"
                                .formatted(keys.size() - first, values.size() - first));
            }
            entries.extend(keys.size() - first);
            maps.endList();
        });
    }

    private static boolean appendPairs(ArgumentRow in, Vector keys, Vector values) {
        for (int i = 0; i < in.count(); i++) {
            (i % 2 == 0 ? keys : values).append(in.vector(i), in.id(i));
        }
        return true;
    }

    private static boolean appendArrays(ArgumentRow in, Vector keys, Vector values) {
        if (in.isNull(0) || in.isNull(1)) {
            return false;
        }
        Lists.appendElements((ListVector) in.vector(0), in.id(0), keys);
        Lists.appendElements((ListVector) in.vector(1), in.id(1), values);
        return true;
    }

    private static boolean appendEntries(ArgumentRow in, Vector keys, Vector values) {
        for (int index = start(in); index < end(in); index++) {
            appendOrNull(entryMember(in, 0), list(in).elements().isNull(index) ? -1 : index, keys);
            values.append(entryMember(in, 1), index);
        }
        return true;
    }

    private static @Nullable Shape entries(Arguments arguments) {
        Type.MapOf ofNull = arguments.type(0) == Type.Scalar.NULL ? Lists.asMap(Type.Scalar.NULL) : null;
        if (ofNull != null) {
            return shape(ofNull, new Type.ArrayOf(ofNull.entry()));
        }
        return arguments.type(0) instanceof Type.ArrayOf array
                        && array.element() instanceof Type.RowOf row
                        && row.fields().size() == 2
                ? shape(
                        new Type.MapOf(
                                row.fields().get(0).type(), row.fields().get(1).type()),
                        array)
                : null;
    }

    private static @Nullable Shape valued(Arguments arguments) {
        return arguments.type(0) instanceof Type.MapOf map
                ? Coercion.comparable(map.value(), arguments.type(1))
                        .map(value -> shape(BOOLEAN, new Type.MapOf(map.key(), value), value))
                        .orElse(null)
                : null;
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

    /** Takes a map, and gives an array of one part of each entry. */
    private static Typing toArrayOf(Function<Type.MapOf, Type> part) {
        return taking(1, arguments -> {
            Type.MapOf map = Lists.asMap(arguments.type(0));
            return map == null ? null : shape(new Type.ArrayOf(part.apply(map)), map);
        });
    }

    /** Takes a map and a key. */
    static @Nullable Shape keyed(Arguments arguments, Function<Type.MapOf, Type> result) {
        Type.MapOf map = arguments.count() == 2 ? Lists.asMap(arguments.type(0)) : null;
        return map != null
                ? Coercion.comparable(map.key(), arguments.type(1))
                        .map(key -> shape(result.apply(map), new Type.MapOf(key, map.value()), key))
                        .orElse(null)
                : null;
    }

    private static Vector entryMember(ArgumentRow in, int member) {
        return ((StructVector) list(in).elements()).members().get(member);
    }

    private static Kernel entryMembers(int member) {
        return Picks.kernel((in, picks) -> picks.addRange(entryMember(in, member), start(in), end(in)));
    }
}
