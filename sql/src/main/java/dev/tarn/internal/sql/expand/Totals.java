package dev.tarn.internal.sql.expand;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.rel.Leaf;
import dev.tarn.internal.sql.rel.RelParts;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.JoinKind;
import dev.tarn.internal.vector.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.util.Util;

/**
 * The results of an aggregate without GROUP BY, for each row of an outer query. It has a result even for an outer row
 * that matches nothing: 0 for a count, and NULL for a sum.
 *
 * @param plan starts with the columns of the outer rows
 */
record Totals(RelNode plan, List<Expr> results) {
    private static final Set<String> NULL_WITHOUT_ROWS = Set.of("sum", "avg", "min", "max");

    /**
     * Looks up each outer row's group.
     *
     * @param groups ends with the aggregate's results
     * @param matches over an outer row followed by a group
     */
    static Totals join(RelNode outer, RelNode groups, List<Expr> matches, Aggregate aggregate) {
        List<AggregateCall> calls = RelParts.calls(aggregate);
        if (calls.stream()
                .allMatch(call -> call.function().equals("count") || NULL_WITHOUT_ROWS.contains(call.function()))) {
            RelNode joined = Rels.join(JoinKind.LEFT, outer, groups, matches);
            List<Expr> results = new ArrayList<>();
            for (Expr found : Util.last(Rels.columns(joined), calls.size())) {
                boolean counts = calls.get(results.size()).function().equals("count");
                results.add(counts ? new Expr.Coalesce(List.of(found, Expressions.bigint(0)), found.type()) : found);
            }
            return new Totals(joined, results);
        }

        // What any other aggregate makes of no rows is found by running it on none.
        RelNode matched = Rels.join(JoinKind.LEFT, outer, Rels.append(groups, List.of(Expr.Literal.TRUE)), matches);
        RelNode none = Rels.aggregate(
                new Leaf(outer.getCluster(), new Plan.Rows(List.of(), Rels.fields(aggregate.getInput()))),
                List.of(),
                calls);
        RelNode joined = Rels.join(JoinKind.SINGLE, matched, none, List.of());
        List<Expr> columns = Rels.columns(joined);
        int found = Rels.width(matched) - 1;
        return new Totals(
                joined,
                IntStream.range(0, calls.size())
                        .<Expr>mapToObj(i -> new Expr.Case(
                                List.of(
                                        columns.get(found),
                                        columns.get(found - calls.size() + i),
                                        columns.get(found + 1 + i)),
                                calls.get(i).type()))
                        .toList());
    }
}
