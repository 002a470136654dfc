package dev.tarn.internal.sql.algebra;

import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.plan.WindowCall;
import dev.tarn.internal.vector.type.Layout;
import java.util.Set;

/** A plan that is used twice is computed twice, unless the two results could differ. Then its readers share one. */
public final class SameRows {
    private static final Set<String> ORDER_BLIND = Set.of(
            "count",
            "count_if",
            "min",
            "max",
            "bool_and",
            "bool_or",
            "rank",
            "dense_rank",
            "sessionize",
            "window_funnel",
            "retention",
            "sequence_match",
            "sequence_count",
            "next_steps",
            "previous_steps");

    private SameRows() {}

    /** Returns a plan that gives the same rows wherever in a query it is used. */
    public static Plan of(Plan plan) {
        return isRepeatable(plan) ? plan : new Plan.Shared(plan, new Object());
    }

    private static boolean isRepeatable(Plan plan) {
        return plan instanceof Plan.Shared
                || (!dependsOnArrival(plan)
                        && plan.evaluated().noneMatch(Expressions::isVolatile)
                        && plan.inputs().stream().allMatch(SameRows::isRepeatable));
    }

    /** Threads deliver rows in any order, which decides between ties and which of several values comes first. */
    private static boolean dependsOnArrival(Plan plan) {
        if (plan instanceof Plan.Window window) {
            return window.calls().stream()
                    .anyMatch(call -> !isOrderBlind(call.call(), window.input())
                            || !countsPeersAlike(call.start())
                            || !countsPeersAlike(call.end()));
        }
        return plan instanceof Plan.Limit
                || (plan instanceof Plan.Aggregate aggregate
                        && !aggregate.calls().stream().allMatch(call -> isOrderBlind(call, aggregate.input())));
    }

    /** The last digit of a sum of doubles follows the order of its terms, and an equality would see it. */
    private static boolean isOrderBlind(AggregateCall call, Plan input) {
        if (call.function().equals("sum") || call.function().equals("avg")) {
            return input.fields().get(call.arguments().get(0)).type().layout() != Layout.DOUBLE;
        }
        return ORDER_BLIND.contains(call.function());
    }

    private static boolean countsPeersAlike(WindowCall.Bound bound) {
        return bound != WindowCall.Edge.CURRENT_ROW && !(bound instanceof WindowCall.RowsAway);
    }
}
