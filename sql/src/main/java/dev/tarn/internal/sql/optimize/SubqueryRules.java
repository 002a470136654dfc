package dev.tarn.internal.sql.optimize;

import dev.tarn.internal.sql.algebra.Conditions;
import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.rel.RelParts;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.rel.Shared;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.JoinKind;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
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
        if (!semi && !(RelParts.mark(join).equals(Expr.Literal.TRUE) && tests.remove(new Expr.Not(mark)))) {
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

    /**
     * Answers {@code x IN (SELECT y …)} without trying every pair. It is true if the key is found. Otherwise it is
     * NULL if there are rows and x or some y is NULL, which two counts tell; and otherwise false.
     */
    static RelNode markByKey(Join join) {
        int width = Rels.width(join.getLeft());
        Expr.Compare key = Conditions.asKey(RelParts.mark(join), width);
        if (key == null
                || key.comparison() != Comparison.EQUAL
                || !RelParts.conjuncts(join).isEmpty()) {
            return join;
        }
        RelNode right = Shared.unlessRepeatable(join.getRight());
        RelNode counts = Rels.aggregate(
                Rels.project(right, List.of(Expressions.shift(key.right(), -width))),
                List.of(),
                List.of(count(List.of()), count(List.of(0))));
        RelNode joined = Rels.join(
                JoinKind.SINGLE, Rels.join(JoinKind.MARK, join.getLeft(), right, List.of(key)), counts, List.of());
        List<Expr> columns = Rels.columns(joined);
        Expr rows = columns.get(width + 1);
        Expr someNull = new Expr.Or(
                List.of(new Expr.IsNull(key.left()), new Expr.Compare(Comparison.LESS, columns.get(width + 2), rows)));
        Expr unknown = new Expr.And(List.of(
                new Expr.Compare(Comparison.GREATER, rows, Expressions.bigint(0)),
                someNull,
                Expressions.nullOf(Type.Scalar.BOOLEAN)));
        return Rels.project(
                joined,
                Expressions.concat(
                        columns.subList(0, width), List.of(new Expr.Or(List.of(columns.get(width), unknown)))));
    }

    private static AggregateCall count(List<Integer> arguments) {
        return new AggregateCall("count", arguments, false, OptionalInt.empty(), Type.Scalar.BIGINT);
    }
}
