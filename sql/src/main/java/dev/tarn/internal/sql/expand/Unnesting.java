package dev.tarn.internal.sql.expand;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.rel.RelParts;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.rel.Rex;
import dev.tarn.internal.sql.rel.Unnest;
import dev.tarn.internal.sql.validate.UnnestFunction;
import dev.tarn.internal.vector.expression.Expr;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.util.Util;

/** Expands {@code unnest}. UNNEST in FROM arrives as a lateral subquery that selects it from no table. */
final class Unnesting {
    private Unnesting() {}

    /** Adds the elements of the calls of one select list, side by side. */
    static void addAll(List<RexCall> calls, Scalars scalars) {
        if (calls.isEmpty()) {
            return;
        }
        List<RexCall> withLists =
                calls.stream().filter(call -> !call.getOperands().isEmpty()).toList();
        List<Expr> lists = withLists.stream()
                .map(call ->
                        UnnestFunction.list(scalars.expand(call.getOperands().get(0))))
                .toList();
        int width = Rels.width(scalars.input());
        RelNode rows = new Unnest(Rels.append(scalars.input(), lists), Plans.range(width, width + lists.size()), false);
        List<Expr> added = Util.skip(Rels.columns(rows), width + lists.size());
        scalars.extend(rows);
        calls.forEach(call ->
                scalars.answer(call, added.get(withLists.contains(call) ? withLists.indexOf(call) : lists.size())));
    }

    /**
     * Runs a subquery that reads no table directly on the outer rows, which takes no join.
     *
     * @param keepsEmpty whether an outer row that gives nothing is returned once, with NULLs
     * @return the outer columns followed by the subquery's, or nothing if it has another form
     */
    static Optional<RelNode> graft(
            RelNode subquery, RelNode outer, CorrelationParameters arguments, boolean keepsEmpty) {
        int width = Rels.width(outer);
        Function<Expr, Expr> restate = expr -> arguments.fill(Expressions.shift(expr, width), arguments.values());
        if (Rels.isOneRow(subquery)) {
            return Optional.of(Rels.append(outer, List.of(Expr.Literal.TRUE)));
        } else if (subquery instanceof Filter filter && !keepsEmpty) {
            return graft(filter.getInput(), outer, arguments, false)
                    .map(rows -> Rels.filter(rows, List.of(restate.apply(Rex.toExpr(filter.getCondition())))));
        } else if (subquery instanceof Project project && (!keepsEmpty || keepsNulls(project))) {
            List<Expr> columns = Expressions.concat(
                    Rels.columns(outer),
                    RelParts.expressions(project).stream().map(restate).toList());
            return graft(project.getInput(), outer, arguments, keepsEmpty).map(rows -> Rels.project(rows, columns));
        } else if (subquery instanceof Unnest unnest && (!keepsEmpty || isOneRow(unnest.getInput()))) {
            List<Integer> lists =
                    unnest.lists().stream().map(list -> list + width).toList();
            return graft(unnest.getInput(), outer, arguments, false).map(rows -> new Unnest(rows, lists, keepsEmpty));
        }
        return Optional.empty();
    }

    /** Returns whether a projection gives only what its unnest adds, which is NULL in a row that stands for none. */
    private static boolean keepsNulls(Project project) {
        return project.getInput() instanceof Unnest unnest
                && RelParts.expressions(project).stream()
                        .allMatch(expr -> isWithin(expr, Rels.width(unnest.getInput())));
    }

    /** Returns whether an expression is a column from {@code first} on, or a member of one. */
    private static boolean isWithin(Expr expr, int first) {
        if (expr instanceof Expr.Call call) {
            return call.function().equals("field") && isWithin(call.operands().get(0), first);
        }
        return expr instanceof Expr.ColumnRef column && column.index() >= first;
    }

    private static boolean isOneRow(RelNode plan) {
        return plan instanceof Project project ? isOneRow(project.getInput()) : Rels.isOneRow(plan);
    }
}
