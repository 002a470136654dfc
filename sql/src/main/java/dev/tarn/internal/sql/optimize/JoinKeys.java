package dev.tarn.internal.sql.optimize;

import dev.tarn.internal.sql.algebra.Conditions;
import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.cost.Costs;
import dev.tarn.internal.sql.rel.BuildLeftJoin;
import dev.tarn.internal.sql.rel.RelParts;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.expression.cast.Coercion;
import dev.tarn.internal.vector.plan.JoinKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;

/**
 * Has each join collect its smaller side. The larger is then the probe, whose scan the executor prunes by the other's keys. The sides of
 * each equality are computed below the join, so that its keys are columns.
 */
final class JoinKeys {
    /** Any but an inner join stays as it was written unless its left side is smaller by this factor. */
    private static final double CLEARLY_SMALLER = 3;

    private JoinKeys() {}

    static RelNode apply(RelNode rel, Costs costs) {
        List<RelNode> inputs =
                rel.getInputs().stream().map(input -> apply(input, costs)).toList();
        if (rel instanceof Join join) {
            return withKeys(join, inputs.get(0), inputs.get(1), buildsLeft(join, costs));
        }
        return inputs.equals(rel.getInputs()) ? rel : RelParts.rebuild(rel, inputs, UnaryOperator.identity());
    }

    private static boolean buildsLeft(Join join, Costs costs) {
        JoinKind kind = RelParts.kind(join);
        double factor = kind == JoinKind.INNER ? 1 : CLEARLY_SMALLER;
        return kind != JoinKind.SINGLE
                && kind != JoinKind.MARK
                && costs.getRowCount(join.getLeft()) * factor < costs.getRowCount(join.getRight());
    }

    private static RelNode withKeys(Join join, RelNode leftInput, RelNode rightInput, boolean buildsLeft) {
        List<Expr> left = new ArrayList<>(Rels.columns(leftInput));
        List<Expr> right = new ArrayList<>(Rels.columns(rightInput));
        int width = left.size();
        List<Expr.Compare> keys = new ArrayList<>();
        List<Expr> rest = new ArrayList<>();
        for (Expr conjunct : RelParts.conjuncts(join)) {
            Expr.Compare key = Conditions.asKey(conjunct, width);
            if (key == null) {
                rest.add(conjunct);
            } else {
                key = buildsLeft ? mirrored(inLeftType(mirrored(key))) : inLeftType(key);
                keys.add(new Expr.Compare(
                        key.comparison(),
                        column(key.left(), left),
                        column(Expressions.shift(key.right(), -width), right)));
            }
        }
        UnaryOperator<Expr> restate =
                expr -> Exprs.remap(expr, column -> column < width ? column : column + left.size() - width);
        List<Expr> conditions = Stream.concat(
                        keys.stream()
                                .map(key -> key.withOperands(
                                        List.of(key.left(), Expressions.shift(key.right(), left.size())))),
                        rest.stream().map(restate))
                .toList();
        Join keyed = Rels.join(
                RelParts.kind(join),
                Rels.project(leftInput, left),
                Rels.project(rightInput, right),
                conditions,
                restate.apply(RelParts.mark(join)));
        return Rels.project(
                buildsLeft
                        ? new BuildLeftJoin(
                                keyed.getLeft(), keyed.getRight(), keyed.getCondition(), keyed.getJoinType())
                        : keyed,
                Rels.columns(join).stream().map(restate).toList());
    }

    private static Expr column(Expr value, List<Expr> projection) {
        return new Expr.ColumnRef(Plans.place(value, projection), value.type());
    }

    private static Expr.Compare mirrored(Expr.Compare key) {
        return new Expr.Compare(key.comparison(), /* left= */ key.right(), /* right= */ key.left());
    }

    /** Narrows the other side's integers in place of widening the probe's, so that the keys can prune by the bare column. */
    private static Expr.Compare inLeftType(Expr.Compare key) {
        if (key.comparison() == Comparison.EQUAL
                && key.left() instanceof Expr.Cast cast
                && cast.type().isInteger()
                && cast.value().type().isInteger()
                && Coercion.isLossless(cast.value().type(), cast.type())) {
            return new Expr.Compare(
                    Comparison.EQUAL,
                    cast.value(),
                    new Expr.Cast(key.right(), cast.value().type(), true));
        }
        return key;
    }
}
