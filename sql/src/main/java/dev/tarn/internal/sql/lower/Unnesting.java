package dev.tarn.internal.sql.lower;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.Plan;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.util.Util;

/** Lowers {@code unnest}. UNNEST in FROM arrives as a lateral subquery that selects it from no table. */
final class Unnesting {
    private Unnesting() {}

    /** Adds the elements of the calls of one select list, side by side. */
    static void addAll(List<RexCall> calls, Scalars scalars) {
        if (calls.isEmpty()) {
            return;
        }
        List<RexCall> withLists =
                calls.stream().filter(call -> !call.getOperands().isEmpty()).toList();
        List<Expr> lists = withLists.stream().map(call -> list(call, scalars)).toList();
        int width = Plans.width(scalars.input());
        Plan rows = Plans.unnest(Plans.append(scalars.input(), lists), Plans.range(width, width + lists.size()), false);
        List<Expr> added = Util.skip(Plans.columns(rows), width + lists.size());
        scalars.extend(rows);
        calls.forEach(call ->
                scalars.answer(call, added.get(withLists.contains(call) ? withLists.indexOf(call) : lists.size())));
    }

    private static Expr list(RexCall call, Scalars scalars) {
        Expr list = scalars.lower(call.getOperands().get(0));
        Type type = list.type();
        if (type == Type.Scalar.NULL) {
            return Expressions.nullOf(new Type.ArrayOf(Type.Scalar.INTEGER));
        }
        if (!(type instanceof Type.ArrayOf || type instanceof Type.MapOf)) {
            throw SqlError.invalid(call.getParserPosition(), "unnest takes an array or a map, not " + type + ".");
        }
        return list;
    }

    /**
     * Runs a subquery that reads no table directly on the outer rows, which takes no join.
     *
     * @param keepsEmpty whether an outer row that gives nothing is returned once, with NULLs
     * @return the outer columns followed by the subquery's, or nothing if it has another form
     */
    static Optional<Plan> graft(Plan subquery, Plan outer, CorrelationParameters arguments, boolean keepsEmpty) {
        int width = Plans.width(outer);
        Function<Expr, Expr> restate = expr -> arguments.fill(Expressions.shift(expr, width), arguments.values());
        if (subquery == Plans.ONE_ROW) {
            return Optional.of(Plans.append(outer, List.of(Expr.Literal.TRUE)));
        } else if (subquery instanceof Plan.Filter filter && !keepsEmpty) {
            return graft(filter.input(), outer, arguments, false)
                    .map(rows -> Plans.filter(rows, List.of(restate.apply(filter.condition()))));
        } else if (subquery instanceof Plan.Project project && (!keepsEmpty || keepsNulls(project))) {
            List<Expr> columns = Expressions.concat(
                    Plans.columns(outer),
                    project.expressions().stream().map(restate).toList());
            return graft(project.input(), outer, arguments, keepsEmpty).map(rows -> Plans.project(rows, columns));
        } else if (subquery instanceof Plan.Unnest unnest && (!keepsEmpty || isOneRow(unnest.input()))) {
            List<Integer> lists =
                    unnest.lists().stream().map(list -> list + width).toList();
            return graft(unnest.input(), outer, arguments, false).map(rows -> Plans.unnest(rows, lists, keepsEmpty));
        }
        return Optional.empty();
    }

    /** Returns whether a projection gives only what its unnest adds, which is NULL in a row that stands for none. */
    private static boolean keepsNulls(Plan.Project project) {
        return project.input() instanceof Plan.Unnest unnest
                && project.expressions().stream().allMatch(expr -> isWithin(expr, Plans.width(unnest.input())));
    }

    /** Returns whether an expression is a column from {@code first} on, or a member of one. */
    private static boolean isWithin(Expr expr, int first) {
        if (expr instanceof Expr.Call call) {
            return call.function().equals("field") && isWithin(call.operands().get(0), first);
        }
        return expr instanceof Expr.ColumnRef column && column.index() >= first;
    }

    private static boolean isOneRow(Plan plan) {
        return plan instanceof Plan.Project project ? isOneRow(project.input()) : plan == Plans.ONE_ROW;
    }
}
