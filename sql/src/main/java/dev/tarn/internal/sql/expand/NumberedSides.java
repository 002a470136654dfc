package dev.tarn.internal.sql.expand;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.rel.Shared;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.JoinKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.Util;

/**
 * Words a join whose matches no condition on one pair can tell. The rows of both sides are numbered, the matching pairs are worked
 * out as for an inner join, and the sides are then joined by way of those pairs' numbers, which brings back the unmatched rows.
 */
final class NumberedSides {
    private NumberedSides() {}

    /** @param matches filters rows that have the left columns, the right columns, the left row's number and the right row's */
    static RelNode join(JoinKind kind, RelNode left, RelNode right, UnaryOperator<RelNode> matches) {
        int leftWidth = Rels.width(left);
        int rightWidth = Rels.width(right);
        RelNode lefts = numbered(left);
        RelNode rights = numbered(right);
        RelNode all = Rels.join(JoinKind.INNER, lefts, rights, List.of());
        List<Expr> columns = new ArrayList<>(Rels.columns(all));
        columns.add(leftWidth + rightWidth, columns.remove(leftWidth));
        RelNode pairs = matches.apply(Rels.project(all, columns));
        if (kind == JoinKind.INNER) {
            return Rels.keep(pairs, leftWidth + rightWidth);
        }
        RelNode numbers = Rels.project(pairs, Util.last(Rels.columns(pairs), 2));
        List<Expr> ofLeft = List.of(equal(leftWidth, leftWidth + 1));
        if (!kind.returnsBuild()) {
            return Rels.keep(Rels.join(kind, lefts, numbers, ofLeft), leftWidth);
        }
        RelNode half = Rels.join(kind == JoinKind.RIGHT ? JoinKind.INNER : JoinKind.LEFT, lefts, numbers, ofLeft);
        int width = Rels.width(half);
        RelNode whole = Rels.join(kind, half, rights, List.of(equal(width - 1, width + rightWidth)));
        return Rels.project(
                whole, Expressions.concat(Rels.columns(left), Expressions.shift(Rels.columns(right), width)));
    }

    private static RelNode numbered(RelNode side) {
        return Shared.unlessRepeatable(Rels.numberRows(side, List.of(), List.of()));
    }

    private static Expr equal(int first, int second) {
        return new Expr.Compare(
                Comparison.EQUAL,
                new Expr.ColumnRef(first, Type.Scalar.BIGINT),
                new Expr.ColumnRef(second, Type.Scalar.BIGINT));
    }
}
