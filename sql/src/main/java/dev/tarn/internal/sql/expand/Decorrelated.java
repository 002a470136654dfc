package dev.tarn.internal.sql.expand;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.rel.RelParts;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.rel.Rex;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.util.Util;

/**
 * A subquery taken apart: for one outer row, its result is {@code outputs} over the {@code rows} that meet the
 * {@code conditions}. Only the outputs and conditions hold placeholders, so {@code rows} is computed once for all.
 */
record Decorrelated(RelNode rows, List<Expr> conditions, List<Expr> outputs) {
    /** Pulls the correlated expressions up to the top of a plan, if the operators on the way allow it. */
    static Optional<Decorrelated> pullUp(RelNode plan, CorrelationParameters arguments) {
        if (!arguments.appearIn(plan)) {
            return Optional.of(new Decorrelated(plan, List.of(), Rels.columns(plan)));
        }
        if (plan instanceof Filter filter) {
            return pullUp(filter.getInput(), arguments)
                    .map(input -> input.filter(Rex.toExpr(filter.getCondition()), arguments));
        } else if (plan instanceof Project project) {
            return pullUp(project.getInput(), arguments)
                    .map(input -> new Decorrelated(
                            input.rows,
                            input.conditions,
                            Expressions.substitute(RelParts.expressions(project), input.outputs)));
        } else if (RelParts.onlySorts(plan)) {
            return pullUp(plan.getInput(0), arguments);
        } else if (plan instanceof Aggregate aggregate
                && !RelParts.keys(aggregate).isEmpty()) {
            return pullUp(aggregate.getInput(), arguments).flatMap(input -> input.aggregate(aggregate, arguments));
        }
        return Optional.empty();
    }

    private Decorrelated filter(Expr condition, CorrelationParameters arguments) {
        List<Expr> conjuncts = Exprs.conjuncts(Expressions.substitute(condition, outputs));
        RelNode fewer = Rels.filter(
                rows,
                conjuncts.stream()
                        .filter(conjunct -> !arguments.appearIn(conjunct))
                        .toList());
        return new Decorrelated(
                fewer,
                Expressions.concat(
                        conditions,
                        conjuncts.stream().filter(arguments::appearIn).toList()),
                outputs);
    }

    /** Turns each condition {@code inner = outer} into one more grouping key. An empty group gives no row. */
    Optional<Decorrelated> aggregate(Aggregate aggregate, CorrelationParameters arguments) {
        if (outputs.stream().anyMatch(arguments::appearIn)) {
            return Optional.empty();
        }
        List<Expr> columns = new ArrayList<>(outputs);
        List<Integer> keys = new ArrayList<>();
        List<Expr> matches = new ArrayList<>();
        for (Expr condition : conditions) {
            if (!(condition instanceof Expr.Compare compare) || compare.comparison() != Comparison.EQUAL) {
                return Optional.empty();
            }
            Expr inner = arguments.appearIn(compare.left()) ? compare.right() : compare.left();
            Expr outer = arguments.appearIn(compare.left()) ? compare.left() : compare.right();
            if (arguments.appearIn(inner) || Expressions.readsColumn(outer)) {
                return Optional.empty();
            }
            matches.add(new Expr.Compare(Comparison.EQUAL, outer, new Expr.ColumnRef(keys.size(), inner.type())));
            keys.add(columns.size());
            columns.add(inner);
        }
        keys.addAll(RelParts.keys(aggregate));
        RelNode grouped = Rels.aggregate(Rels.project(rows, columns), keys, RelParts.calls(aggregate));
        return Optional.of(new Decorrelated(grouped, matches, Util.skip(Rels.columns(grouped), matches.size())));
    }
}
