package dev.tarn.internal.sql.expand;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.convert.Subquery;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.rel.Rex;
import dev.tarn.internal.sql.rel.Shared;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.validate.VolatileItem;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Expands expressions over one input. A subquery is joined to the input, and its answer read from the new columns. */
final class Scalars {
    private final Expansion expansion;

    private final List<Expr> columns;
    private final Map<RexNode, Expr> answers = new HashMap<>();
    private final Map<SqlOperator, Expr> drawn = new HashMap<>();
    private RelNode input;

    /** The input as it was before the first subquery was joined to it. */
    private @Nullable RelNode original;

    Scalars(Expansion expansion, RelNode input) {
        this(expansion, input, Rels.columns(input));
    }

    /** @param columns what each of Calcite's column numbers stands for */
    Scalars(Expansion expansion, RelNode input, List<Expr> columns) {
        this.expansion = expansion;

        this.columns = columns;
        this.input = input;
    }

    /** Takes a plan that starts with the input's columns as the new input. */
    void extend(RelNode wider) {
        input = wider;
    }

    /** Says where the value of a call is to be read. */
    void answer(RexNode call, Expr value) {
        answers.put(call, value);
    }

    /** Returns the different calls of one kind of operator, leaving out those inside another. */
    static List<RexCall> find(List<RexNode> nodes, Class<? extends SqlOperator> kind) {
        return nodes.stream()
                .filter(RexCall.class::isInstance)
                .map(RexCall.class::cast)
                .flatMap(call ->
                        kind.isInstance(call.getOperator()) ? Stream.of(call) : find(call.getOperands(), kind).stream())
                .distinct()
                .toList();
    }

    /** Returns the input, with the columns that the subqueries expanded so far have added. */
    RelNode input() {
        return input;
    }

    static boolean hasSubquery(RexNode node) {
        return !find(List.of(node), Subquery.class).isEmpty();
    }

    /** Drops the rows of the input that fail a condition. */
    void filter(List<RexNode> conjuncts) {
        List<Expr> conditions = expand(conjuncts);
        input = Rels.filter(input, conditions);
        original = null;
    }

    List<Expr> expand(List<RexNode> nodes) {
        List<Expr> expanded = new ArrayList<>(nodes.size());
        for (RexNode node : nodes) {
            expanded.add(expand(node));
        }
        return expanded;
    }

    Expr expand(RexNode node) {
        return Rex.toExpr(
                node,
                other -> other instanceof RexInputRef column ? columns.get(column.getIndex()) : call((RexCall) other));
    }

    private Expr call(RexCall call) {
        Expr answer = call.getOperator() instanceof VolatileItem ? drawn.get(call.getOperator()) : answers.get(call);
        if (answer != null) {
            return answer;
        }
        List<Expr> operands = expand(call.getOperands());
        if (call.getOperator() instanceof VolatileItem item) {
            input = Rels.append(input, operands);
            // A correlated subquery may read the new column.
            original = null;
            answer = Util.last(Rels.columns(input));
            drawn.put(item, answer);
        } else if (call.getOperator() instanceof Subquery subquery) {
            answer = SqlError.at(subquery.position(), () -> subquery(subquery, operands));
            answers.put(call, answer);
        } else {
            throw SqlError.unsupported(
                    call.getParserPosition(), call.getOperator().getName());
        }
        return answer;
    }

    private Expr subquery(Subquery subquery, List<Expr> operands) {
        List<Expr> compared = Util.skipLast(operands, subquery.placeholders().size());
        if (compared.stream().anyMatch(Expressions::isVolatile)) {
            // Drawn once for the row, and not for each pair that the join tries.
            input = Rels.append(input, compared);
            original = null;
            compared = Util.last(Rels.columns(input), compared.size());
        }
        CorrelationParameters arguments =
                new CorrelationParameters(Util.skip(operands, compared.size()), subquery.placeholders());
        RelNode rows = expansion.expand(subquery.rel());
        if (original == null) {
            original = Shared.unlessRepeatable(input);
            input = original;
        }
        SubqueryJoins joins = new SubqueryJoins(input, original, arguments);
        SqlOperator use = subquery.use();
        Comparison comparison = use instanceof SqlQuantifyOperator quantifier
                ? requireNonNull(Rex.comparison(quantifier.comparisonKind))
                : Comparison.EQUAL;
        SubqueryJoins.Answer answer = switch (use.getKind()) {
            case SCALAR_QUERY -> joins.value(rows);
            case EXISTS -> joins.exists(rows);
            default -> joins.any(compared, use.getKind() == SqlKind.ALL ? comparison.negated() : comparison, rows);
        };
        input = answer.plan();
        return use.getKind() == SqlKind.NOT_IN || use.getKind() == SqlKind.ALL
                ? new Expr.Not(answer.value())
                : answer.value();
    }
}
