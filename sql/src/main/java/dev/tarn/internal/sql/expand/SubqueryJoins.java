package dev.tarn.internal.sql.expand;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.rel.RelParts;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.rel.RowCount;
import dev.tarn.internal.sql.typing.Comparisons;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.JoinKind;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.util.Util;

/** Joins one subquery to the rows around it. The optimizer later turns the marks that filters test into semi-joins. */
final class SubqueryJoins {
    private final RelNode input;
    private final RelNode outer;
    private final CorrelationParameters arguments;
    private final int width;

    /** The input with more columns, and the subquery's answer in terms of them. */
    record Answer(RelNode plan, Expr value) {}

    /** @param outer the input as it was before any subquery was joined to it */
    SubqueryJoins(RelNode input, RelNode outer, CorrelationParameters arguments) {
        this.input = input;
        this.outer = outer;
        this.arguments = arguments;
        this.width = Rels.width(input);
    }

    Answer exists(RelNode subquery) {
        RelNode rows = subquery;
        while (rows instanceof Project
                || RelParts.onlySorts(rows)
                || (rows instanceof Sort limit && keepsSomeRow(limit) && arguments.appearIn(rows))) {
            rows = rows.getInputs().get(0);
        }
        if (!arguments.appearIn(rows)) {
            rows = Rels.sort(rows, List.of(), Expressions.nullOf(Type.Scalar.BIGINT), Expressions.bigint(1));
        }
        return mark(decorrelate(rows), Expr.Literal.TRUE);
    }

    private static boolean keepsSomeRow(Sort limit) {
        return limit.offset == null
                && RowCount.valueOf(limit.fetch) instanceof Expr.Literal count
                && count.value() instanceof Long rows
                && rows > 0;
    }

    /** Answers {@code values comparison ANY (subquery)}, of which IN is a case. */
    Answer any(List<Expr> values, Comparison comparison, RelNode subquery) {
        Decorrelated inner = decorrelate(subquery);
        return mark(inner, Comparisons.compare(comparison, values, restate(inner.outputs())));
    }

    private Answer mark(Decorrelated inner, Expr mark) {
        RelNode joined = Rels.join(JoinKind.MARK, input, inner.rows(), restate(inner.conditions()), mark);
        return new Answer(joined, new Expr.ColumnRef(width, Type.Scalar.BOOLEAN));
    }

    Answer value(RelNode subquery) {
        Optional<Answer> total = total(subquery);
        if (total.isPresent()) {
            return total.get();
        }
        RelNode joined = lateral(JoinKind.SINGLE, subquery, Expr.Literal.TRUE);
        return new Answer(joined, Rels.columns(joined).get(width));
    }

    /**
     * Joins each row to the subquery's rows for it.
     *
     * @param on over the input's columns followed by the subquery's
     */
    RelNode lateral(JoinKind kind, RelNode subquery, Expr on) {
        Decorrelated inner = decorrelate(subquery);
        List<Expr> own = Rels.columns(input);
        List<Expr> outputs = restate(inner.outputs());
        List<Expr> conditions = Expressions.concat(
                restate(inner.conditions()), List.of(Expressions.substitute(on, Expressions.concat(own, outputs))));
        if (!kind.returnsBuild()) {
            return Rels.join(kind, input, inner.rows(), conditions);
        }
        if (kind == JoinKind.INNER || Plans.picksOnly(inner.outputs())) {
            return Rels.project(Rels.join(kind, input, inner.rows(), conditions), Expressions.concat(own, outputs));
        }
        // Without a row the outputs are NULL, whatever their expressions would make of NULL columns.
        RelNode joined = Rels.join(kind, input, Rels.append(inner.rows(), List.of(Expr.Literal.TRUE)), conditions);
        Expr matched = Util.last(Rels.columns(joined));
        return Rels.project(
                joined,
                Expressions.concat(
                        own,
                        outputs.stream()
                                .map(output -> new Expr.Case(
                                        List.of(matched, output, Expressions.nullOf(output.type())), output.type()))
                                .toList()));
    }

    /** Answers a correlated aggregate without GROUP BY by grouping on the values that it is correlated by. */
    private Optional<Answer> total(RelNode subquery) {
        RelNode below = RelParts.belowProjection(subquery);
        Expr output = RelParts.outputs(subquery).get(0);
        if (!(below instanceof Aggregate aggregate)
                || !RelParts.keys(aggregate).isEmpty()
                || !arguments.appearIn(below)) {
            return Optional.empty();
        }
        return Decorrelated.pullUp(aggregate.getInput(), arguments)
                .flatMap(rows -> rows.aggregate(aggregate, arguments))
                .map(groups -> Totals.join(input, groups.rows(), restate(groups.conditions()), aggregate))
                .map(totals -> new Answer(
                        totals.plan(),
                        arguments.fill(Expressions.substitute(output, totals.results()), arguments.values())));
    }

    private Decorrelated decorrelate(RelNode subquery) {
        return Decorrelated.pullUp(subquery, arguments)
                .orElseGet(() -> DomainJoin.decorrelate(subquery, outer, arguments));
    }

    /** Restates expressions of the subquery over the pair of an outer row and an inner one. */
    private List<Expr> restate(List<Expr> expressions) {
        return expressions.stream()
                .map(expr -> arguments.fill(Expressions.shift(expr, width), arguments.values()))
                .toList();
    }
}
