package dev.tarn.internal.vector.runtime;

import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.eval.Evaluators;
import dev.tarn.internal.vector.function.UserFunction;
import dev.tarn.internal.vector.function.list.Lambda;
import dev.tarn.internal.vector.plan.Plan;

/** Whether the same data always gives the same rows, or at least rows that are as right as those it gave before. */
public final class Determinism {
    private Determinism() {}

    public static boolean holdsFor(Plan plan) {
        return plan.evaluated().allMatch(Determinism::holdsFor)
                && plan.inputs().stream().allMatch(Determinism::holdsFor);
    }

    /** A function without arguments has little but the clock to go by, and an application's own may go by anything. */
    static boolean holdsFor(Expr expr) {
        return Evaluators.isRepeatable(expr) && !looksOutside(expr);
    }

    private static boolean looksOutside(Expr expr) {
        return (expr instanceof Expr.Call call
                        && (call.operands().isEmpty()
                                || call.body() instanceof UserFunction
                                || (call.body() instanceof Lambda lambda && looksOutside(lambda.body()))))
                || expr.operands().stream().anyMatch(Determinism::looksOutside);
    }
}
