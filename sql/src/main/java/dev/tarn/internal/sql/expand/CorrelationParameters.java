package dev.tarn.internal.sql.expand;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.rel.RelParts;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/**
 * What a correlated subquery takes from the query around it. Until the subquery has become a join, each value appears
 * in its plan as a placeholder: a parameter with a negative index of its own.
 *
 * @param values over the columns of the enclosing query
 *
 */
record CorrelationParameters(List<Expr> values, List<Expr> placeholders) {

    boolean appearIn(Expr expr) {
        return Expressions.contains(expr, node -> indexOf(node) >= 0);
    }

    boolean appearIn(RelNode plan) {
        return !values.isEmpty()
                && RelParts.contains(plan, node -> RelParts.evaluated(node).anyMatch(this::appearIn));
    }

    /** Puts expressions in the place of the placeholders. */
    Expr fill(Expr expr, List<Expr> replacements) {
        return Exprs.rewrite(expr, node -> indexOf(node) >= 0 ? replacements.get(indexOf(node)) : node);
    }

    /** SQL gives such an aggregate to the outer query. */
    static boolean aggregatesOuterRows(List<Expr> operands) {
        return operands.stream().noneMatch(Expressions::readsColumn)
                && operands.stream().anyMatch(CorrelationParameters::holdsPlaceholder);
    }

    /** Returns whether a plan reads a column of any enclosing query. */
    static boolean isCorrelated(RelNode plan) {
        return RelParts.contains(
                plan, node -> RelParts.evaluated(node).anyMatch(CorrelationParameters::holdsPlaceholder));
    }

    private static boolean holdsPlaceholder(Expr expr) {
        return Expressions.contains(expr, node -> node instanceof Expr.Parameter parameter && parameter.index() < 0);
    }

    private int indexOf(Expr node) {
        return node instanceof Expr.Parameter ? placeholders.indexOf(node) : -1;
    }
}
