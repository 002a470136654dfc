package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS;
import static dev.tarn.internal.vector.function.Definition.Trait.SEES_NULLS;
import static dev.tarn.internal.vector.function.Typing.taking;
import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.StructVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.failure.Suggestions;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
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
import dev.tarn.internal.vector.function.list.Lists;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Functions of rows. */
final class RowFunctions {
    private RowFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.section("Rows and types");
        library.define(
                        "row",
                        "ROW(value, …)",
                        "A row of the values, which fills another [by position](#rows). Its members can be read as `v1`, `v2` and so on.")
                .trait(SEES_NULLS, NEVER_FAILS)
                .example("ROW(1, 'a')", "(1, a)")
                .form(RowFunctions::numbered, site -> rows(i -> i));
        library.define("named_struct(name, value, …)", "A row whose members have the given, constant names.")
                .trait(SEES_NULLS, NEVER_FAILS)
                .example("named_struct('id', 7)", "{'id': 7}")
                .form(RowFunctions::named, site -> rows(i -> 2 * i + 1));
        library.define(
                        "struct_pack(name := value, …)",
                        "The same, also written `{'name': value, …}` or `{name: value, …}`. A column needs no `name :=`.")
                .example("struct_pack(id := 7, place := {city: 'Oslo'})", "{'id': 7, 'place': {'city': Oslo}}");
        library.define("field", "row.name, row[n]", "A member of a row, by its name or its place from 1.")
                .alias("struct_extract")
                .trait(NEVER_FAILS)
                .example("struct_extract(ROW(1, 'a'), 'v2')", "a")
                .form(taking(2, RowFunctions::member), site -> (arguments, rows, out) -> {
                    List<Vector> members = ((StructVector) arguments.get(0).values()).members();
                    int index = memberIndex(
                            (Type.RowOf) site.parameter(0), arguments.get(1).getValue(0));
                    out.append(new Column(members.get(index), arguments.get(0).ids()), rows);
                });
        defineChanges(library);
        defineContents(library);
        library.define("typeof(value)", "The name of the value's type.")
                .trait(SEES_NULLS, NEVER_FAILS)
                .example("typeof(1.5)", "DECIMAL(2, 1)")
                .form(
                        taking(1, arguments -> new Shape(arguments.types(), VARCHAR)),
                        site -> Kernels.strings(in -> site.parameter(0).toString()));
    }

    private static void defineChanges(Library<KernelFactory> library) {
        library.define(
                        "struct_insert(row, name := value, …)",
                        "The row with more members. A NULL row counts as one of NULLs.")
                .trait(SEES_NULLS, NEVER_FAILS)
                .example("struct_insert({a: 1}, b := 2)", "{'a': 1, 'b': 2}")
                .form(taking(2, arguments -> merged(arguments, false)), RowFunctions::merge);
        library.define(
                        "struct_update(row, name := value, …)",
                        "The same, but a member that the row has already is replaced.")
                .trait(SEES_NULLS, NEVER_FAILS)
                .example("struct_update({a: 1, b: 2}, a := 'z')", "{'a': z, 'b': 2}")
                .form(taking(2, arguments -> merged(arguments, true)), RowFunctions::merge);
        library.define(
                        "struct_concat(row, …)",
                        "The members of all the rows. Either all have names, which must differ, or none has.")
                .trait(SEES_NULLS, NEVER_FAILS)
                .example("struct_concat({a: 1}, {b: 2})", "{'a': 1, 'b': 2}")
                .form(arguments -> merged(arguments, false), RowFunctions::merge);
    }

    private static void defineContents(Library<KernelFactory> library) {
        library.define("struct_keys(row)", "The array of the members' names.")
                .trait(NEVER_FAILS)
                .example("struct_keys({a: 1, b: 2})", "[a, b]")
                .form(
                        taking(
                                1,
                                arguments -> asRow(arguments.type(0)) == null
                                        ? null
                                        : Typing.shape(new Type.ArrayOf(VARCHAR), arguments.type(0))),
                        RowFunctions::keys);
        library.define("struct_values(row)", "The row without its names.")
                .trait(NEVER_FAILS)
                .example("struct_values({a: 1, b: 2})", "(1, 2)")
                .form(taking(1, RowFunctions::unnamed), site -> Kernels.identity());
        library.define(
                        "struct_contains(row, value)",
                        "Whether some member equals the value. Members of another kind do not.")
                .alias("struct_has")
                .trait(NEVER_FAILS)
                .example("struct_contains(ROW('a', 2), 2)", "true")
                .form(taking(2, arguments -> searched(arguments, Type.Scalar.BOOLEAN)), site -> {
                    ToIntFunction<ArgumentRow> finder = finder(site);
                    return Kernels.booleans(in -> finder.applyAsInt(in) > 0);
                });
        library.define(
                        "struct_position(row, value)",
                        "The place of the first such member, or NULL. The value may be NULL.")
                .alias("struct_indexof")
                .trait(SEES_NULLS, NEVER_FAILS)
                .example("struct_position(ROW('a', 2), 2)", "2")
                .form(taking(2, arguments -> searched(arguments, Type.Scalar.INTEGER)), site -> {
                    ToIntFunction<ArgumentRow> finder = finder(site);
                    return Kernels.eachRow((in, out) -> {
                        int place = finder.applyAsInt(in);
                        if (place == 0) {
                            out.appendNull();
                        } else {
                            ((LongVector) out).append(place);
                        }
                    });
                });
    }

    /** Returns the type of a row of these members, whose names must differ. */
    static Type.RowOf rowOf(List<Field> fields) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Field field : fields) {
            if (!names.add(field.name())) {
                throw new TarnException(
                        ErrorKind.INVALID_STATEMENT, "The row has two members called '" + field.name() + "'.");
            }
        }
        return new Type.RowOf(fields);
    }

    /** Returns the type of an argument that is a row, or a bare NULL that stands for one. */
    private static Type.@Nullable RowOf asRow(Type type) {
        return type == Type.Scalar.NULL
                ? Type.RowOf.positional(List.of(type))
                : type instanceof Type.RowOf row ? row : null;
    }

    private static @Nullable Shape unnamed(Arguments arguments) {
        Type.RowOf row = asRow(arguments.type(0));
        return row == null ? null : Typing.shape(Type.RowOf.positional(Field.types(row.fields())), row);
    }

    private static Kernel keys(KernelFactory.Site site) {
        byte[][] names = requireNonNull(asRow(site.parameter(0))).fields().stream()
                .map(field -> field.name().getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new);
        return Kernels.lists((in, elements) -> {
            for (byte[] name : names) {
                ((BytesVector) elements).append(name, 0, name.length);
            }
        });
    }

    private static @Nullable Shape merged(Arguments arguments, boolean replaces) {
        if (arguments.count() == 0 || !(arguments.type(0) instanceof Type.RowOf first)) {
            return null;
        }
        List<Field> fields = new ArrayList<>();
        for (Type type : arguments.types()) {
            if (!(type instanceof Type.RowOf row) || row.named() != first.named()) {
                return null;
            }
            List<Field> earlier = replaces ? List.copyOf(fields) : List.of();
            for (Field field : row.fields()) {
                int place = Field.indexOf(field.name(), earlier);
                if (place < 0) {
                    fields.add(field);
                } else {
                    fields.set(place, field);
                }
            }
        }
        return new Shape(arguments.types(), first.named() ? rowOf(fields) : Type.RowOf.positional(Field.types(fields)));
    }

    /** Takes each member from the last argument that has one of its name, or without names all in turn. */
    private static Kernel merge(KernelFactory.Site site) {
        Type.RowOf result = (Type.RowOf) site.result();
        int[] arguments = new int[result.fields().size()];
        int[] members = new int[arguments.length];
        int next = 0;
        for (int argument = 0; argument < site.parameters().size(); argument++) {
            List<Field> fields = ((Type.RowOf) site.parameter(argument)).fields();
            for (int member = 0; member < fields.size(); member++) {
                int place = result.named() ? Field.indexOf(fields.get(member).name(), result.fields()) : next++;
                arguments[place] = argument;
                members[place] = member;
            }
        }
        return (columns, rows, out) -> {
            StructVector results = (StructVector) out;
            for (int i = 0; i < members.length; i++) {
                appendMember(
                        columns.get(arguments[i]),
                        members[i],
                        rows,
                        results.members().get(i));
            }
            results.extend(rows);
        };
    }

    private static void appendMember(Column column, int member, int rows, Vector out) {
        int first = out.size();
        out.append(new Column(((StructVector) column.values()).members().get(member), column.ids()), rows);
        for (int row = 0; row < rows && column.values().mayHaveNulls(); row++) {
            if (column.isNull(row)) {
                out.setNull(first + row);
            }
        }
    }

    /** Takes a row and a value. The value, and the members that it can meet, come in their common type. */
    private static @Nullable Shape searched(Arguments arguments, Type result) {
        Type.RowOf row = asRow(arguments.type(0));
        if (row == null) {
            return null;
        }
        Type common = arguments.type(1);
        for (Field field : row.fields()) {
            common = Coercion.common(common, field.type()).orElse(common);
        }
        List<Field> fields = new ArrayList<>();
        for (Field field : row.fields()) {
            fields.add(
                    Coercion.common(common, field.type()).equals(Optional.of(common))
                            ? new Field(field.name(), common)
                            : field);
        }
        return Typing.shape(result, new Type.RowOf(fields, row.named()), common);
    }

    /** Returns what gives the place of the value among the members, from 1, or 0. */
    private static ToIntFunction<ArgumentRow> finder(KernelFactory.Site site) {
        List<Field> fields = ((Type.RowOf) site.parameter(0)).fields();
        BitSet alike = new BitSet();
        IntStream.range(0, fields.size())
                .filter(i -> fields.get(i).type().equals(site.parameter(1)))
                .forEach(alike::set);
        return in -> {
            List<Vector> members = ((StructVector) in.vector(0)).members();
            for (int i = 0; i < members.size() && !in.isNull(0); i++) {
                if ((alike.get(i) || in.isNull(1)) && Lists.same(members.get(i), in.id(0), in.vector(1), in.id(1))) {
                    return i + 1;
                }
            }
            return 0;
        };
    }

    private static Shape numbered(Arguments arguments) {
        return new Shape(arguments.types(), Type.RowOf.positional(arguments.types()));
    }

    private static @Nullable Shape named(Arguments arguments) {
        List<Field> fields = new ArrayList<>();
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (int i = 0; i < arguments.count(); i += 2) {
            if (!(arguments.constant(i) instanceof Bytes name)
                    || !names.add(name.toString())
                    || i + 1 == arguments.count()) {
                return null;
            }
            fields.add(new Field(name.toString(), arguments.type(i + 1)));
        }
        return fields.isEmpty() ? null : new Shape(arguments.types(), new Type.RowOf(fields));
    }

    private static Kernel rows(IntUnaryOperator argumentOfMember) {
        return (arguments, rows, out) -> {
            StructVector results = (StructVector) out;
            for (int i = 0; i < results.members().size(); i++) {
                results.members().get(i).append(arguments.get(argumentOfMember.applyAsInt(i)), rows);
            }
            results.extend(rows);
        };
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
        long index = member instanceof Long place ? place : Field.indexOf(String.valueOf(member), row.fields());
        if (index >= 0 && index < row.fields().size()) {
            return (int) index;
        }
        throw new TarnException(
                ErrorKind.NOT_FOUND,
                row + " has no member '" + member + "'."
                        + Suggestions.didYouMean(String.valueOf(member), Field.names(row.fields())));
    }
}
