package dev.tarn.internal.vector.exec;

import dev.tarn.internal.vector.eval.Evaluators;
import dev.tarn.internal.vector.expr.Expr;
import dev.tarn.internal.vector.plan.Plan;
import java.util.List;
import java.util.stream.Stream;

/** Whether the same data always gives the same rows, or at least rows that are as right as those it gave before. */
public final class Determinism {
    private Determinism() {}

    public static boolean holdsFor(Plan plan) {
        return expressions(plan).allMatch(Determinism::holdsFor)
                && plan.inputs().stream().allMatch(Determinism::holdsFor);
    }

    /** A function without arguments has little but the clock to go by, and an application's own may go by anything. */
    static boolean holdsFor(Expr expr) {
        return Evaluators.isRepeatable(expr) && !looksOutside(expr);
    }

    private static boolean looksOutside(Expr expr) {
        return (expr instanceof Expr.Call call && (call.operands().isEmpty() || call.body() != null))
                || expr.operands().stream().anyMatch(Determinism::looksOutside);
    }

    /** Returns all expressions of one node. */
    public static Stream<Expr> expressions(Plan plan) {
        if (plan instanceof Plan.TableScan scan) {
            return scan.filters().stream();
        } else if (plan instanceof Plan.Rows rows) {
            return rows.rows().stream().flatMap(List::stream);
        } else if (plan instanceof Plan.Filter filter) {
            return Stream.of(filter.condition());
        } else if (plan instanceof Plan.Project project) {
            return project.expressions().stream();
        } else if (plan instanceof Plan.Join join) {
            return Stream.of(join.condition(), join.mark());
        } else if (plan instanceof Plan.Expand expand) {
            return expand.projections().stream().flatMap(List::stream);
        }
        return plan instanceof Plan.Limit limit ? Stream.of(limit.offset(), limit.count()) : Stream.empty();
    }
}
