package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS;
import static dev.tarn.internal.vector.function.Definition.Trait.SEES_NULLS;
import static dev.tarn.internal.vector.function.Typing.taking;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.StructVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.failure.Suggestions;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.Arguments;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.Typing.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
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
        library.define("typeof(value)", "The name of the value's type.")
                .trait(SEES_NULLS, NEVER_FAILS)
                .example("typeof(1.5)", "DECIMAL(2, 1)")
                .form(
                        taking(1, arguments -> new Shape(arguments.types(), VARCHAR)),
                        site -> Kernels.strings(in -> site.parameter(0).toString()));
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
