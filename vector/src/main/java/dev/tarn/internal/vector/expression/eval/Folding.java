package dev.tarn.internal.vector.expression.eval;

import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.expression.cast.Conversions;
import dev.tarn.internal.vector.function.list.Lambda;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Constant folding, by the very kernels that would otherwise run. */
final class Folding {
    private Folding() {}

    /** Folds a node whose operands are folded already. */
    static Expr fold(Expr node, Environment environment, Arena arena) {
        Expr expr = node instanceof Expr.Call call && call.body() instanceof Lambda lambda
                ? new Expr.Call(
                        call.function(),
                        call.operands(),
                        call.type(),
                        foldBody(lambda, call.operands(), environment, arena))
                : node;
        if (expr instanceof Expr.And) {
            return connective(expr, Expr.Literal.TRUE, Expr.Literal.FALSE);
        }
        if (expr instanceof Expr.Or) {
            return connective(expr, Expr.Literal.FALSE, Expr.Literal.TRUE);
        }
        if (expr instanceof Expr.Call call
                && call.body() == null
                && call.function().equals("typeof")) {
            return new Expr.Literal(Bytes.utf8(call.operands().get(0).type().toString()), call.type());
        }
        boolean leaf = expr instanceof Expr.ColumnRef || expr instanceof Expr.Literal || expr instanceof Expr.Parameter;
        if (leaf || !expr.operands().stream().allMatch(Expr.Literal.class::isInstance) || Evaluators.isVolatile(expr)) {
            return expr;
        }
        try {
            return new Expr.Literal(value(expr, environment, arena), expr.type());
        } catch (TarnException e) {
            return expr;
        }
    }

    /** Puts the constants that a lambda captures into its body, where an IN list or a pattern can be prepared once. */
    private static Lambda foldBody(Lambda lambda, List<Expr> operands, Environment environment, Arena arena) {
        int parameters = lambda.parameters().size();
        Expr body = Exprs.rewrite(
                lambda.body(),
                node -> node instanceof Expr.ColumnRef column
                                && column.index() >= parameters
                                && operands.get(lambda.arguments() + column.index() - parameters)
                                        instanceof Expr.Literal constant
                        ? constant
                        : node);
        return lambda.withBody(Exprs.rewrite(body, node -> fold(node, environment, arena)));
    }

    private static @Nullable Object value(Expr expr, Environment environment, Arena arena) {
        // Long IN lists are full of casts, which need no vectors.
        if (expr instanceof Expr.Cast cast
                && !cast.orNull()
                && !cast.type().isNested()
                && cast.value() instanceof Expr.Literal literal) {
            Object value = literal.value();
            return value == null ? null : Conversions.convert(value, literal.type(), cast.type(), environment.zone());
        }
        return Evaluators.valueOf(expr, environment, arena);
    }

    private static Expr connective(Expr expr, Expr neutral, Expr decisive) {
        List<Expr> operands = expr.operands().stream()
                .filter(operand -> !operand.equals(neutral))
                .toList();
        if (operands.contains(decisive)) {
            return decisive;
        }
        return switch (operands.size()) {
            case 0 -> neutral;
            case 1 -> operands.get(0);
            default -> expr.withOperands(operands);
        };
    }
}
