package dev.tarn.internal.sql.optimize;

import dev.tarn.internal.sql.algebra.Conditions;
import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.rel.RelParts;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.JoinKind;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.util.Util;

/** Replaces the general joins that subqueries became with ones that can use keys, and so prune. */
final class SubqueryRules {
    private SubqueryRules() {}

    /** Simplifies the join below a filter that tests its result. */
    static RelNode filter(Filter filter) {
        if (!(filter.getInput().stripped() instanceof Join join)) {
            return filter;
        }
        return switch (RelParts.kind(join)) {
            case MARK -> testedMark(filter, join);
            case SINGLE -> comparedValue(filter, join);
            default -> filter;
        };
    }

    /** IN and EXISTS become a semi-join, and NOT EXISTS an anti-join. */
    private static RelNode testedMark(Filter filter, Join join) {
        Expr mark = Util.last(Rels.columns(join));
        List<Expr> tests = new ArrayList<>(RelParts.conjuncts(filter));
        boolean semi = tests.remove(mark);
        if (semi
                ? MarkJoins.needsOnlyTotals(join)
                : !(RelParts.mark(join).equals(Expr.Literal.TRUE) && tests.remove(new Expr.Not(mark)))) {
            return filter;
        }
        List<Expr> on = Expressions.concat(RelParts.conjuncts(join), List.of(RelParts.mark(join)));
        RelNode rows = Rels.join(semi ? JoinKind.SEMI : JoinKind.ANTI, join.getLeft(), join.getRight(), on);
        return Rels.filter(Rels.append(rows, List.of(semi ? Expr.Literal.TRUE : Expr.Literal.FALSE)), tests);
    }

    /** In {@code x = (SELECT …)}, the value becomes the one row of an inner join's small side. */
    private static RelNode comparedValue(Filter filter, Join join) {
        int width = Rels.width(join.getLeft());
        boolean isKey = RelParts.conjuncts(filter).stream()
                .map(conjunct -> Conditions.asKey(conjunct, width))
                .anyMatch(key -> key != null && Expressions.readsColumn(key.left()));
        if (!isKey || !join.getCondition().isAlwaysTrue()) {
            return filter;
        }
        RelNode value = Rels.join(JoinKind.SINGLE, Rels.oneRow(join.getCluster()), join.getRight(), List.of());
        return Rels.filter(
                Rels.join(
                        JoinKind.INNER, join.getLeft(), Rels.project(value, Util.skip(Rels.columns(value))), List.of()),
                RelParts.conjuncts(filter));
    }
}
