package dev.tarn.internal.sql.typing;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.vector.data.failure.Suggestions;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.aggregate.Aggregates;
import dev.tarn.internal.vector.function.events.Spans;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Types the functions that need a window. */
public final class Windows {
    public static final Set<String> NAMES = Set.of(
            "row_number",
            "rank",
            "dense_rank",
            "percent_rank",
            "cume_dist",
            "ntile",
            "lag",
            "lead",
            "first_value",
            "last_value",
            "nth_value",
            "fill",
            "sessionize");

    /** A call whose arguments have the types that the executor takes. */
    public record Call(String function, List<Expr> arguments, Type type) {}

    private Windows() {}

    /** Types a call of one of {@link #NAMES}, or of an aggregate, over a window with some sort keys. */
    public static Call call(String name, List<Expr> arguments, List<Expr> order) {
        return switch (name) {
            case "sessionize" ->
                sessions(
                        Calls.checkCount(arguments, 1, 1, "sessionize(gap) OVER (… ORDER BY time)")
                                .get(0),
                        order);
            case "fill" ->
                fill(
                        Calls.checkCount(arguments, 1, 1, "fill(value) OVER (… ORDER BY key)")
                                .get(0),
                        order);
            case "row_number", "rank", "dense_rank" ->
                new Call(name, Calls.checkCount(arguments, 0, 0, name + "()"), Type.Scalar.BIGINT);
            case "percent_rank", "cume_dist" ->
                new Call(name, Calls.checkCount(arguments, 0, 0, name + "()"), Type.Scalar.DOUBLE);
            case "ntile" ->
                new Call(
                        name,
                        List.of(count(Calls.checkCount(arguments, 1, 1, "ntile(tiles)")
                                .get(0))),
                        Type.Scalar.BIGINT);
            case "first_value", "last_value" ->
                new Call(
                        name,
                        Calls.checkCount(arguments, 1, 1, name + "(value)"),
                        arguments.get(0).type());
            case "nth_value" -> {
                Expr value =
                        Calls.checkCount(arguments, 2, 2, "nth_value(value, n)").get(0);
                yield new Call(name, List.of(value, count(arguments.get(1))), value.type());
            }
            case "lag", "lead" -> shift(name, Calls.checkCount(arguments, 1, 3, name + "(value[, rows[, otherwise]])"));
            default -> aggregate(name, arguments);
        };
    }

    private static Call sessions(Expr gap, List<Expr> order) {
        Type type = order.isEmpty()
                ? null
                : Spans.parameter(gap.type(), order.get(0).type());
        if (type == null) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "sessionize needs an ORDER BY of a timestamp, date or integer, and a gap that is a whole number or, for a timestamp, an interval.");
        }
        return new Call("sessionize", List.of(order.get(0), Coerce.to(gap, type)), Type.Scalar.BIGINT);
    }

    private static Call fill(Expr value, List<Expr> order) {
        if (order.size() != 1
                || !isLinear(value.type())
                || !isLinear(order.get(0).type())) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "fill needs a value and an ORDER BY of one key, each a number, a date, a time or a timestamp.");
        }
        Expr key = order.get(0);
        // What lies between two coarse timestamps has more digits than they.
        Type type = value.type() instanceof Type.Timestamp time
                ? new Type.Timestamp(time.countsNanos() ? 9 : 6, time.zoned())
                : value.type();
        return new Call(
                "fill",
                List.of(
                        Coerce.to(value, type),
                        key.type().layout() == Layout.INT128 ? Coerce.to(key, Type.Scalar.DOUBLE) : key),
                type);
    }

    private static boolean isLinear(Type type) {
        return type.isNumeric()
                || type instanceof Type.Timestamp
                || type == Type.Scalar.DATE
                || type == Type.Scalar.TIME;
    }

    private static Call shift(String name, List<Expr> arguments) {
        Type type = arguments.get(0).type();
        Expr rows = arguments.size() > 1 ? count(arguments.get(1)) : Expressions.bigint(1);
        Expr otherwise = arguments.size() > 2 ? arguments.get(2) : Expressions.nullOf(type);
        type = type == Type.Scalar.NULL ? otherwise.type() : type;
        return new Call(name, List.of(Coerce.to(arguments.get(0), type), rows, Coerce.to(otherwise, type)), type);
    }

    private static Call aggregate(String name, List<Expr> arguments) {
        if (!Aggregates.names().contains(name)) {
            Set<String> known = new TreeSet<>(NAMES);
            known.addAll(Aggregates.names());
            throw new TarnException(
                    ErrorKind.NOT_FOUND,
                    "There is no window function or aggregate '" + name + "'." + Suggestions.didYouMean(name, known));
        }
        Signature signature = Aggregates.resolve(name, Calls.types(arguments));
        return new Call(signature.name(), Calls.convert(arguments, signature), signature.result());
    }

    /** Converts a number of rows. */
    public static Expr count(Expr value) {
        return Coerce.to(value, Type.Scalar.BIGINT);
    }
}
