package dev.tarn.internal.sql.typing;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.expression.cast.Coercion;
import dev.tarn.internal.vector.function.list.Lambda;
import dev.tarn.internal.vector.function.list.Lambda.Operation;
import dev.tarn.internal.vector.function.scalar.Functions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Types the calls that take a lambda. */
public final class LambdaCalls {
    private static final Map<String, Operation> OPERATIONS = Map.of(
            "list_transform",
            Operation.TRANSFORM,
            "transform_keys",
            Operation.TRANSFORM,
            "transform_values",
            Operation.TRANSFORM,
            "list_filter",
            Operation.FILTER,
            "map_filter",
            Operation.FILTER,
            "any_match",
            Operation.ANY,
            "all_match",
            Operation.ALL,
            "list_reduce",
            Operation.REDUCE,
            "try",
            Operation.TRY);

    private final String function;
    private final Operation operation;
    private final List<String> parameters;
    private final List<Expr> arguments;
    private final List<Expr> captured;
    private final Body body;

    /** Types the body of a lambda, given what stands for its parameters and for the values that it captures. */
    @FunctionalInterface
    public interface Body {
        Expr apply(List<Expr> parameters, List<Expr> captured);
    }

    private LambdaCalls(
            String function, List<String> parameters, List<Expr> arguments, List<Expr> captured, Body body) {
        this.function = function;
        this.operation = requireNonNull(OPERATIONS.get(function));
        this.parameters = parameters;
        this.arguments = arguments;
        this.captured = captured;
        this.body = body;
    }

    /** Returns whether a function's second argument is a lambda. */
    public static boolean isTakenBy(String name) {
        return Functions.names().contains(name) && OPERATIONS.containsKey(ownName(name));
    }

    /** Types a call, given all its arguments but the lambda. */
    public static Expr call(
            String name, List<String> parameters, List<Expr> arguments, List<Expr> captured, Body body) {
        return new LambdaCalls(ownName(name), parameters, arguments, captured, body).type();
    }

    private static String ownName(String name) {
        return Functions.library().get(name).names().get(0);
    }

    private Expr type() {
        if (arguments.size() > (operation == Operation.REDUCE ? 2 : operation == Operation.TRY ? 0 : 1)) {
            throw misuse("has too many arguments");
        }
        if (operation == Operation.TRY) {
            Expr value = body.apply(List.of(), columns(Calls.types(captured), 0));
            return close(parameters, arguments, value, value.type());
        }
        Type source = arguments.get(0).type();
        boolean searches = operation == Operation.ANY || operation == Operation.ALL;
        boolean ofArrays = function.startsWith("list_");
        if (source == Scalar.NULL) {
            return Expressions.nullOf(searches ? Scalar.BOOLEAN : Scalar.NULL);
        } else if (source instanceof Type.ArrayOf array && (ofArrays || searches)) {
            return operation == Operation.REDUCE
                    ? reduce(array.element())
                    : each(offer(1, array.element(), Scalar.BIGINT));
        } else if (source instanceof Type.MapOf map && !ofArrays) {
            return each(offer(2, map.key(), map.value()));
        }
        throw misuse("does not take " + source);
    }

    /** Returns a column for each of the lambda's parameters, which may leave out the last of those on offer. */
    private List<Expr> offer(int needed, Type... types) {
        int count = parameters.size();
        if (count < needed || count > types.length) {
            throw misuse("takes no lambda of " + count + (count == 1 ? " parameter" : " parameters"));
        }
        return columns(List.of(types).subList(0, count), 0);
    }

    private static List<Expr> columns(List<Type> types, int first) {
        return IntStream.range(0, types.size())
                .<Expr>mapToObj(i -> new Expr.ColumnRef(first + i, types.get(i)))
                .toList();
    }

    private Expr each(List<Expr> inputs) {
        Expr value = body.apply(inputs, columns(Calls.types(captured), inputs.size()));
        if (operation != Operation.TRANSFORM) {
            Type type = operation == Operation.FILTER ? arguments.get(0).type() : Scalar.BOOLEAN;
            return close(parameters, arguments, Coerce.condition(value), type);
        } else if (function.equals("transform_keys")) {
            Expr entry = Calls.function("row", List.of(value, inputs.get(1)));
            return Calls.function(
                    "map_from_entries", List.of(close(parameters, arguments, entry, new Type.ArrayOf(entry.type()))));
        } else if (function.equals("transform_values")) {
            Expr entry = Calls.function("row", List.of(inputs.get(0), value));
            return close(
                    parameters, arguments, entry, new Type.MapOf(inputs.get(0).type(), value.type()));
        }
        return close(parameters, arguments, value, new Type.ArrayOf(value.type()));
    }

    /** The result has the type in which its first value meets the lambda's. If that is another, the lambda is typed again. */
    private Expr reduce(Type element) {
        boolean hasInitial = arguments.size() > 1;
        Type first = hasInitial ? arguments.get(1).type() : element;
        Expr step = step(first, element);
        List<Type> both = List.of(first, step.type());
        Type result = Coercion.common(both).orElseThrow(() -> Coerce.mismatch(both, "the result of " + function));
        if (!result.equals(first)) {
            // Each step would add digits.
            result = result instanceof Type.Decimal decimal
                    ? new Type.Decimal(Type.Decimal.MAX_PRECISION, decimal.scale())
                    : result;
            step = step(result, element);
        }
        step = Coerce.to(step, result);
        List<String> names =
                List.of(parameters.get(0), parameters.get(1), parameters.size() > 2 ? parameters.get(2) : "position");
        if (hasInitial) {
            return close(names, List.of(arguments.get(0), Coerce.to(arguments.get(1), result)), step, result);
        }
        Expr atFirst = new Expr.Compare(Comparison.EQUAL, new Expr.ColumnRef(2, Scalar.BIGINT), Expressions.bigint(1));
        Expr start = Coerce.to(new Expr.ColumnRef(1, element), result);
        return close(names, arguments, new Expr.Case(List.of(atFirst, start, step), result), result);
    }

    private Expr step(Type soFar, Type element) {
        return body.apply(offer(2, soFar, element, Scalar.BIGINT), columns(Calls.types(captured), 3));
    }

    /** Makes the call. The body captures the statement's parameters too, so that they are bound like any other operand. */
    private Expr close(List<String> names, List<Expr> leading, Expr value, Type type) {
        Map<Expr, Integer> slots = new LinkedHashMap<>();
        int first = names.size() + captured.size();
        Expr closed = Exprs.rewrite(
                value,
                node -> node instanceof Expr.Parameter
                        ? new Expr.ColumnRef(first + slots.computeIfAbsent(node, slot -> slots.size()), node.type())
                        : node);
        return new Expr.Call(
                function,
                Expressions.concat(leading, Expressions.concat(captured, slots.keySet())),
                type,
                new Lambda(operation, names, leading.size(), closed));
    }

    private TarnException misuse(String fault) {
        return new TarnException(
                ErrorKind.INVALID_STATEMENT,
                "'%s' %s. It is used as %s."
                        .formatted(
                                function,
                                fault,
                                Functions.library().get(function).usage()));
    }
}
