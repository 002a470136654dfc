package dev.tarn.internal.vector.runtime;

import dev.tarn.internal.vector.plan.Plan;

/**
 * Puts into a plan the shortcuts that depend on one run: on its settings, its values and what its tables can do. Each becomes a node,
 * or other nodes, so the assemblers need not look ahead.
 */
final class Shortcuts {
    private final Assembly assembly;

    private Shortcuts(Assembly assembly) {
        this.assembly = assembly;
    }

    static Plan apply(Assembly assembly) {
        return new Shortcuts(assembly).rewrite(assembly.query().plan());
    }

    private Plan rewrite(Plan plan) {
        if (plan instanceof Plan.Aggregate aggregate) {
            return FinestGrouping.of(aggregate, assembly.query())
                    .or(() -> DistinctSplit.of(aggregate))
                    .or(() -> Summarizing.of(aggregate, assembly))
                    .map(this::rewrite)
                    .or(() -> PartialPlan.of(aggregate, assembly))
                    .orElseGet(() -> plan.mapInputs(this::rewrite));
        }
        Plan rewritten = plan.mapInputs(this::rewrite);
        return rewritten instanceof Plan.Limit limit
                ? LateFetch.of(limit, assembly).orElse(limit)
                : rewritten;
    }
}
