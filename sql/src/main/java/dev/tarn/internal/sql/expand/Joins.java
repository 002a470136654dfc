package dev.tarn.internal.sql.expand;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.convert.Lateral;
import dev.tarn.internal.sql.convert.Subquery;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.rel.Shared;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.validate.AsofJoin;
import dev.tarn.internal.sql.validate.SemiJoin;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.JoinKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;

/** Expands the joins of a FROM clause. */
final class Joins {
    private final Expansion expansion;

    Joins(Expansion expansion) {
        this.expansion = expansion;
    }

    RelNode expand(Join join) {
        RelNode left = expansion.expand(join.getLeft());
        RelNode right = expansion.expand(join.getRight());
        RexNode condition = join.getCondition();
        SqlParserPos position = condition instanceof RexCall call ? call.getParserPosition() : SqlParserPos.ZERO;
        CorrelationParameters arguments = new CorrelationParameters(List.of(), List.of());
        if (condition instanceof RexCall call && call.getOperator() instanceof Lateral lateral) {
            arguments = new CorrelationParameters(
                    new Scalars(expansion, left).expand(Util.skip(call.getOperands())), lateral.placeholders());
            condition = call.getOperands().get(0);
        }
        JoinKind kind = JoinKind.valueOf(join.getJoinType().name());
        if (condition instanceof RexCall call && call.getOperator() instanceof AsofJoin) {
            if (!arguments.values().isEmpty() || Scalars.hasSubquery(call)) {
                throw SqlError.unsupported(position, "An ASOF JOIN with LATERAL or UNNEST, or with a subquery in ON,");
            }
            Scalars pairs = new Scalars(expansion, Rels.join(JoinKind.INNER, left, right, List.of()));
            return AsofRanges.join(
                    kind, left, right, pairs.expand(call.getOperands().get(0)), position);
        }
        if (condition instanceof RexCall call && call.getOperator() instanceof SemiJoin semi) {
            kind = semi.isAnti() ? JoinKind.ANTI : JoinKind.SEMI;
            condition = call.getOperands().get(0);
        }
        RelNode joined = arguments.values().isEmpty()
                ? plain(kind, left, right, condition)
                : lateral(kind, left, right, condition, arguments, position);
        // Calcite counts the right columns of a semi-join too, though nothing reads them.
        return kind.returnsBuild()
                ? joined
                : Rels.append(
                        joined,
                        Rels.fields(right).stream()
                                .map(field -> Expressions.nullOf(field.type()))
                                .toList());
    }

    private RelNode plain(JoinKind kind, RelNode left, RelNode right, RexNode condition) {
        if (kind == JoinKind.INNER) {
            return expansion.filter(Rels.join(kind, left, right, List.of()), condition);
        }

        int width = Rels.width(left);
        List<RexCall> subqueries = Scalars.find(List.of(condition), Subquery.class);
        if (subqueries.stream()
                .map(RelOptUtil.InputFinder::bits)
                .anyMatch(read -> read.length() > width && read.nth(0) < width)) {
            return NumberedSides.join(kind, left, right, pairs -> expansion.filter(pairs, condition));
        }
        // Each subquery is answered for the rows of the side that it reads, ahead of the join.
        List<Expr> rightColumns = Rels.columns(right);
        Scalars leftSide = new Scalars(expansion, left);
        Scalars rightSide = new Scalars(expansion, right, Expressions.concat(Rels.columns(left), rightColumns));
        Map<RexNode, Expr> leftAnswers = new HashMap<>();
        Map<RexNode, Expr> rightAnswers = new HashMap<>();
        for (RexCall subquery : subqueries) {
            if (RelOptUtil.InputFinder.bits(subquery).length() <= width) {
                leftAnswers.put(subquery, leftSide.expand(subquery));
            } else {
                rightAnswers.put(subquery, rightSide.expand(subquery));
            }
        }
        int shift = Rels.width(leftSide.input());
        List<Expr> columns = Expressions.concat(Rels.columns(left), Expressions.shift(rightColumns, shift));
        Scalars pairs = new Scalars(expansion, left, columns);
        leftAnswers.forEach(pairs::answer);
        rightAnswers.forEach((subquery, answer) -> pairs.answer(subquery, Expressions.shift(answer, shift)));
        RelNode joined = Rels.join(kind, leftSide.input(), rightSide.input(), List.of(pairs.expand(condition)));
        return Rels.project(joined, kind.returnsBuild() ? columns : columns.subList(0, width));
    }

    private RelNode lateral(
            JoinKind kind,
            RelNode left,
            RelNode right,
            RexNode condition,
            CorrelationParameters arguments,
            SqlParserPos position) {
        RelNode outer = Shared.unlessRepeatable(left);
        SubqueryJoins joins = new SubqueryJoins(outer, outer, arguments);
        if (kind == JoinKind.INNER) {
            RelNode pairs = Unnesting.graft(right, left, arguments, false)
                    .orElseGet(() -> SqlError.at(position, () -> joins.lateral(kind, right, Expr.Literal.TRUE)));
            return expansion.filter(pairs, condition);
        }
        if (kind.keepsUnmatchedBuild() || Scalars.hasSubquery(condition)) {
            throw SqlError.unsupported(
                    position, "LATERAL or UNNEST in a right or full join, or with a subquery in ON,");
        }
        Scalars pairs = new Scalars(expansion, Rels.join(JoinKind.INNER, left, right, List.of()));
        Expr on = pairs.expand(condition);
        Optional<RelNode> grafted = kind == JoinKind.LEFT && on.equals(Expr.Literal.TRUE)
                ? Unnesting.graft(right, left, arguments, true)
                : Optional.empty();
        return grafted.orElseGet(() -> SqlError.at(position, () -> joins.lateral(kind, right, on)));
    }
}
