package dev.tarn.internal.sql.typing;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.vector.aggregate.Aggregates;
import dev.tarn.internal.vector.expr.Comparison;
import dev.tarn.internal.vector.expr.Expr;
import dev.tarn.internal.vector.failure.Suggestions;
import dev.tarn.internal.vector.function.Arguments;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.UserFunction;
import dev.tarn.internal.vector.scalar.Functions;
import dev.tarn.internal.vector.type.Type;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Types calls. All functions are the library's, except those few that evaluate their arguments lazily. */
public final class Calls {
    private static final List<String> LAZY = List.of("coalesce", "if", "ifnull", "nullif", "nvl");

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
        return switch (name) {
            case "coalesce" -> coalesce(checkCount(arguments, 1, Integer.MAX_VALUE, "coalesce(value, …)"), name);
            case "ifnull", "nvl" -> coalesce(checkCount(arguments, 2, 2, name + "(value, otherwise)"), name);
            case "if" -> choice(checkCount(arguments, 3, 3, "if(condition, then, otherwise)"));
            case "nullif" -> nullIf(checkCount(arguments, 2, 2, "nullif(value, unwanted)"));
            default -> library(name, arguments);
        };
    }

    public static boolean exists(String name) {
        return LAZY.contains(name) || Functions.names().contains(name);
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
        return new Expr.Call(signature.name(), convert(arguments, signature), signature.result());
    }

    /** Types CASE, whose operands are WHEN, THEN, WHEN, THEN … ELSE. */
    public static Expr choice(List<Expr> operands) {
        int last = operands.size() - 1;
        IntPredicate isBranch = i -> i % 2 == 1 || i == last;
        Iterator<Expr> branches = Coerce.unify(
                        IntStream.rangeClosed(0, last)
                                .filter(isBranch)
                                .mapToObj(operands::get)
                                .toList(),
                        "CASE")
                .iterator();
        List<Expr> typed = new ArrayList<>();
        for (int i = 0; i <= last; i++) {
            typed.add(isBranch.test(i) ? branches.next() : Coerce.condition(operands.get(i)));
        }
        return new Expr.Case(typed, typed.get(last).type());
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
