package dev.tarn.internal.sql.typing;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.vector.data.failure.Suggestions;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.function.Arguments;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.UserFunction;
import dev.tarn.internal.vector.function.aggregate.Aggregates;
import dev.tarn.internal.vector.function.json.JsonFormatter;
import dev.tarn.internal.vector.function.scalar.Functions;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Types calls. All functions are the library's, except those few that evaluate their arguments lazily. */
public final class Calls {
    private static final List<String> LAZY = List.of("coalesce", "if", "ifnull", "nullif", "nvl");
    private static final Set<String> GIVE_JSON = Set.of("json_array", "json_extract", "json_object", "to_json");

    private Calls() {}

    /** Fails unless a scalar function has this lower-case name. */
    public static String checkExists(String name) {
        if (!exists(name)) {
            Set<String> known = new TreeSet<>(LAZY);
            known.addAll(Functions.names());
            known.addAll(Aggregates.names());
            throw new TarnException(
                    ErrorKind.NOT_FOUND, "There is no function '" + name + "'." + Suggestions.didYouMean(name, known));
        }
        return name;
    }

    public static Expr function(String name, List<Expr> arguments) {
        if (TextLists.isShorthand(name, arguments)) {
            return TextLists.expand(name, arguments);
        }
        return switch (name) {
            case "coalesce" -> coalesce(checkCount(arguments, 1, Integer.MAX_VALUE, "coalesce(value, …)"), name);
            case "ifnull", "nvl" -> coalesce(checkCount(arguments, 2, 2, name + "(value, otherwise)"), name);
            case "if" -> choice(checkCount(arguments, 3, 3, "if(condition, then, otherwise)"));
            case "nullif" -> nullIf(checkCount(arguments, 2, 2, "nullif(value, unwanted)"));
            case "array", "array_value", "list_value", "list_pack" ->
                library(name, Coerce.unify(arguments, "an array or a column of VALUES"));
            case "subscript" ->
                library(!arguments.isEmpty() && givesJson(arguments.get(0)) ? "json_extract" : name, arguments);
            case "struct_extract" -> library(name, countingFromOne(arguments));
            case "json_object" -> library(name, embedJson(arguments, 2));
            case "json_array" -> library(name, embedJson(arguments, 1));
            default ->
                ListAggregates.isShorthand(name) || ListAggregates.takesName(name)
                        ? ListAggregates.call(name, arguments)
                        : library(name, VariantPaths.narrow(name, arguments));
        };
    }

    /** Returns the places of the literal arguments whose values, and not just types, {@link #function} would look at. */
    public static BitSet valuesRead(String name, List<Expr> arguments) {
        BitSet read = new BitSet();
        if (LAZY.contains(name)
                || name.equals("array")
                || name.equals("array_value")
                || name.equals("list_value")
                || name.equals("list_pack")
                || TextLists.isShorthand(name, arguments)
                || ListAggregates.isShorthand(name)) {
            return read;
        }
        if (ListAggregates.takesName(name) || name.equals("struct_extract")) {
            read.set(1, arguments.size() > 1);
            return read;
        }
        read.set(1, arguments.size() == 2 && arguments.get(0).type() == Type.Scalar.VARIANT);
        Functions.resolve(name, types(arguments), new AbstractList<@Nullable Object>() {
            @Override
            public @Nullable Object get(int place) {
                read.set(place);
                return arguments.get(place) instanceof Expr.Literal literal ? literal.value() : null;
            }

            @Override
            public int size() {
                return arguments.size();
            }
        });
        return read;
    }

    /** In SQL the members of a row are counted from 1, and in plans from 0. */
    private static List<Expr> countingFromOne(List<Expr> arguments) {
        if (arguments.size() == 2
                && arguments.get(0).type() instanceof Type.RowOf row
                && arguments.get(1) instanceof Expr.Literal literal
                && literal.value() instanceof Long place) {
            if (!literal.type().isInteger() || place < 1 || place > row.fields().size()) {
                throw new TarnException(
                        ErrorKind.NOT_FOUND,
                        "%s has only the members 1 to %d."
                                .formatted(row, row.fields().size()));
            }
            return List.of(arguments.get(0), Expressions.bigint(place - 1));
        }
        return arguments;
    }

    /** Marks those values, the last of every {@code stride} arguments, that come straight from a function which gives JSON. */
    private static List<Expr> embedJson(List<Expr> arguments, int stride) {
        List<Expr> marked = new ArrayList<>(arguments);
        for (int i = stride - 1; i < marked.size(); i += stride) {
            if (givesJson(marked.get(i))) {
                marked.set(i, new Expr.Call("row", List.of(marked.get(i)), JsonFormatter.EMBEDDED));
            }
        }
        return marked;
    }

    private static boolean givesJson(Expr value) {
        return value instanceof Expr.Call call
                && call.body() == null
                && call.type() == Type.Scalar.VARCHAR
                && GIVE_JSON.contains(call.function());
    }

    public static boolean exists(String name) {
        return LAZY.contains(name) || Functions.names().contains(name) || ListAggregates.isShorthand(name);
    }

    public static Expr user(UserFunction function, List<Expr> arguments) {
        Signature signature = function.definition()
                .match(new Arguments(types(arguments), List.of()))
                .signature();
        return new Expr.Call(signature.name(), convert(arguments, signature), signature.result(), function);
    }

    private static Expr library(String name, List<Expr> arguments) {
        List<@Nullable Object> constants = new ArrayList<>();
        arguments.forEach(argument -> constants.add(argument instanceof Expr.Literal literal ? literal.value() : null));
        Signature signature = Functions.resolve(name, types(arguments), constants);
        Comparables.check(signature);
        return ElapsedTime.of(new Expr.Call(signature.name(), convert(arguments, signature), signature.result()));
    }

    /** Types CASE, whose operands are WHEN, THEN, WHEN, THEN … ELSE. */
    public static Expr choice(List<Expr> operands) {
        Iterator<Expr> branches = branches(operands).iterator();
        List<Expr> typed = new ArrayList<>();
        for (int i = 0; i < operands.size(); i++) {
            typed.add(isBranch(i, operands) ? branches.next() : Coerce.condition(operands.get(i)));
        }
        return new Expr.Case(typed, Util.last(typed).type());
    }

    /** Types {@code CASE value WHEN …} so that the value is evaluated once. The other operands are those of {@link #choice}. */
    public static Expr switchOn(Expr value, List<Expr> operands) {
        List<Expr> compared = new ArrayList<>(List.of(value));
        IntStream.range(0, operands.size())
                .filter(i -> !isBranch(i, operands))
                .forEach(i -> compared.add(operands.get(i)));
        List<Expr> aligned = Comparisons.align(compared, false);
        List<Expr> branches = branches(operands);
        return new Expr.Switch(
                Expressions.concat(aligned, branches), branches.get(0).type());
    }

    private static List<Expr> branches(List<Expr> operands) {
        return Coerce.unify(
                IntStream.range(0, operands.size())
                        .filter(i -> isBranch(i, operands))
                        .mapToObj(operands::get)
                        .toList(),
                "CASE");
    }

    private static boolean isBranch(int index, List<Expr> operands) {
        return index % 2 == 1 || index == operands.size() - 1;
    }

    public static List<Type> types(List<Expr> arguments) {
        return arguments.stream().map(Expr::type).toList();
    }

    /** Converts arguments to the parameters of a signature. */
    public static List<Expr> convert(List<Expr> arguments, Signature signature) {
        return IntStream.range(0, arguments.size())
                .mapToObj(
                        i -> Coerce.to(arguments.get(i), signature.parameters().get(i)))
                .toList();
    }

    private static Expr coalesce(List<Expr> arguments, String name) {
        List<Expr> values = Coerce.unify(arguments, name);
        return values.size() == 1
                ? values.get(0)
                : new Expr.Coalesce(values, values.get(0).type());
    }

    private static Expr nullIf(List<Expr> arguments) {
        Expr value = arguments.get(0);

        return new Expr.Case(
                List.of(
                        Comparisons.compare(Comparison.EQUAL, value, arguments.get(1)),
                        Expressions.nullOf(value.type()),
                        value),
                value.type());
    }

    static List<Expr> checkCount(List<Expr> arguments, int least, int most, String usage) {
        if (arguments.size() < least || arguments.size() > most) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT, "The number of arguments is wrong. It is used as " + usage + ".");
        }
        return arguments;
    }
}
