package dev.tarn.internal.sql.optimize;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.cost.Costs;
import dev.tarn.internal.sql.rel.RelParts;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.plan.JoinKind;
import java.util.BitSet;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;

/**
 * Moves an IN or EXISTS with few rows down to the one table that it tests. In a lookup that also joins other tables,
 * the order of those joins is then chosen knowing that little of the log is left. Calcite's rule for this moves
 * every semi-join, whatever its size.
 */
final class SemiJoins {
    private SemiJoins() {}

    static RelNode sink(RelNode plan, Costs costs) {
        RelNode rewritten = RelParts.mapInputs(plan, input -> sink(input, costs));
        return rewritten instanceof Join join
                        && RelParts.kind(join) == JoinKind.SEMI
                        && !Expressions.isVolatile(Expressions.and(RelParts.conjuncts(join)))
                ? place(join.getLeft(), join.getRight(), Expressions.and(RelParts.conjuncts(join)), costs)
                : rewritten;
    }

    /** Returns the semi-join of {@code rows} with {@code wanted}. */
    private static RelNode place(RelNode rows, RelNode wanted, Expr condition, Costs costs) {
        int width = Rels.width(rows);
        if (rows instanceof Project project && Plans.picksOnly(RelParts.expressions(project))) {
            List<Expr> pair = Expressions.concat(
                    RelParts.expressions(project),
                    Expressions.shift(Rels.columns(wanted), Rels.width(project.getInput())));
            return RelParts.mapInputs(
                    project, input -> place(input, wanted, Expressions.substitute(condition, pair), costs));
        }
        if (rows instanceof Join join
                && (RelParts.kind(join) == JoinKind.INNER || RelParts.kind(join) == JoinKind.LEFT)) {
            int left = Rels.width(join.getLeft());
            BitSet read = Exprs.columns(condition).get(0, width);
            double few = costs.getRowCount(wanted);
            if (read.length() <= left && few < costs.getRowCount(join.getLeft())) {
                Expr restated = Exprs.remap(condition, column -> column < left ? column : column - (width - left));
                return Rels.join(
                        RelParts.kind(join),
                        place(join.getLeft(), wanted, restated, costs),
                        join.getRight(),
                        RelParts.conjuncts(join));
            }
            if (RelParts.kind(join) == JoinKind.INNER
                    && read.nextSetBit(0) >= left
                    && few < costs.getRowCount(join.getRight())) {
                return Rels.join(
                        RelParts.kind(join),
                        join.getLeft(),
                        place(join.getRight(), wanted, Expressions.shift(condition, -left), costs),
                        RelParts.conjuncts(join));
            }
        }
        return Rels.join(JoinKind.SEMI, rows, wanted, List.of(condition));
    }
}
