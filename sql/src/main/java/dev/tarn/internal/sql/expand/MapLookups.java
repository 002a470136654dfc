package dev.tarn.internal.sql.expand;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.rel.Expand;
import dev.tarn.internal.sql.rel.Leaf;
import dev.tarn.internal.sql.rel.RelParts;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.rel.Window;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.eval.ExprText;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.plan.WindowCall;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.util.Util;

/**
 * Refuses to ask whether {@code element_at(map, key)} is NULL. In DuckDB, and so here, it gives an array, which is empty for a
 * missing key. Those who know it from Spark, Trino or StarRocks expect the value or NULL, and their test would hold for every row.
 */
public final class MapLookups {
    private MapLookups() {}

    /** Follows each lookup through aliases, subqueries and views, in a query that is not yet optimized. */
    public static void check(RelNode plan) {
        if (RelParts.contains(
                plan,
                node -> RelParts.evaluated(node).anyMatch(expr -> Expressions.contains(expr, MapLookups::isLookup)))) {
            checkTree(plan);
        }
    }

    private static boolean isLookup(Expr expr) {
        return expr instanceof Expr.Call call
                && call.function().equals("element_at")
                && call.operands().get(0).type() instanceof Type.MapOf;
    }

    private static void checkTree(RelNode node) {
        node.getInputs().forEach(MapLookups::checkTree);
        Stream<Expr> counted = callsOf(node)
                .filter(call -> call.function().equals("count"))
                .flatMap(call -> call.arguments().stream())
                .map(argument -> Rels.columns(node.getInput(0)).get(argument));
        Stream.concat(counted, RelParts.evaluated(node).flatMap(MapLookups::testedForNull))
                .flatMap(tested -> lookup(tested, node).stream())
                .findFirst()
                .ifPresent(subscript -> {
                    throw new TarnException(
                            ErrorKind.INVALID_STATEMENT,
                            "element_at of a map gives an array, which is empty and not NULL where the key is missing. For the value or NULL, write %s."
                                    .formatted(subscript));
                });
    }

    private static Stream<AggregateCall> callsOf(RelNode node) {
        if (node instanceof Window window) {
            return window.calls().stream().map(WindowCall::call);
        }
        return node instanceof Aggregate aggregate ? RelParts.calls(aggregate).stream() : Stream.empty();
    }

    private static Stream<Expr> testedForNull(Expr expr) {
        List<Expr> operands = expr.operands();
        boolean tests = expr instanceof Expr.IsNull
                || (expr instanceof Expr.Compare compare
                        && (compare.comparison() == Comparison.DISTINCT
                                || compare.comparison() == Comparison.NOT_DISTINCT)
                        && operands.stream()
                                .anyMatch(side -> side instanceof Expr.Literal literal && literal.value() == null));
        List<Expr> own = tests ? operands : expr instanceof Expr.Coalesce ? Util.skipLast(operands) : List.of();
        return Stream.concat(own.stream(), operands.stream().flatMap(MapLookups::testedForNull));
    }

    /** If an expression of a node gives the result of a lookup, returns that lookup written as a subscript. */
    private static Optional<String> lookup(Expr expr, RelNode node) {
        if (isLookup(expr)) {
            List<String> names = node.getInputs().stream()
                    .flatMap(input -> input.getRowType().getFieldNames().stream())
                    .toList();
            Expr map = expr.operands().get(0);
            return Optional.of(ExprText.format(
                    new Expr.Call(
                            "subscript",
                            List.of(
                                    map instanceof Expr.Cast cast ? cast.value() : map,
                                    expr.operands().get(1)),
                            expr.type()),
                    names));
        }
        if (expr instanceof Expr.ColumnRef column) {
            return ofInputs(node.getInputs(), column.index());
        }
        boolean passesOn = expr instanceof Expr.Cast || expr instanceof Expr.Case || expr instanceof Expr.Coalesce;
        return passesOn ? any(expr.operands().stream(), node) : Optional.empty();
    }

    private static Optional<String> any(Stream<Expr> exprs, RelNode node) {
        return exprs.flatMap(expr -> lookup(expr, node).stream()).findFirst();
    }

    /** Takes a column of plans that lie side by side. */
    private static Optional<String> ofInputs(List<RelNode> inputs, int column) {
        if (inputs.isEmpty()) {
            return Optional.empty();
        }
        int width = Rels.width(inputs.get(0));
        return column < width ? ofColumn(inputs.get(0), column) : ofInputs(Util.skip(inputs), column - width);
    }

    /** A function such as {@code max} or {@code lag}, whose result has the type of its argument, passes a lookup on. */
    private static Optional<String> ofCall(RelNode node, int column, int call) {
        RelNode input = node.getInputs().get(0);
        return callsOf(node).toList().get(call).arguments().stream()
                .limit(1)
                .filter(argument -> Rels.columns(input)
                        .get(argument)
                        .type()
                        .equals(Rels.columns(node).get(column).type()))
                .flatMap(argument -> ofColumn(input, argument).stream())
                .findFirst();
    }

    private static Optional<String> ofColumn(RelNode plan, int column) {
        if (plan instanceof Project project) {
            return lookup(RelParts.expressions(project).get(column), plan);
        } else if (plan instanceof Expand expand) {
            return any(expand.projections().stream().map(row -> row.get(column)), plan);
        } else if (plan instanceof Leaf leaf && leaf.plan() instanceof Plan.Rows rows) {
            return any(rows.rows().stream().map(row -> row.get(column)), plan);
        } else if (plan instanceof Union union) {
            return union.getInputs().stream()
                    .flatMap(input -> ofColumn(input, column).stream())
                    .findFirst();
        } else if (plan instanceof Aggregate aggregate) {
            return column < RelParts.keys(aggregate).size()
                    ? ofColumn(aggregate.getInput(), RelParts.keys(aggregate).get(column))
                    : ofCall(
                            aggregate, column, column - RelParts.keys(aggregate).size());
        } else if (plan instanceof Window window && column >= Rels.width(window.getInput())) {
            return ofCall(window, column, column - Rels.width(window.getInput()));
        } else if (plan instanceof Join join && !RelParts.kind(join).returnsBuild()) {
            return ofInputs(List.of(join.getLeft()), column);
        }
        return ofInputs(plan.getInputs(), column);
    }
}
