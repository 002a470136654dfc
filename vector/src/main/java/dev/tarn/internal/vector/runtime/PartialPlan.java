package dev.tarn.internal.vector.runtime;

import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.function.aggregate.Aggregates;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Words an aggregation of one table as a {@link Plan.PartialAggregate}.
 */
final class PartialPlan {
    private PartialPlan() {}

    /** Returns nothing unless the partials can be kept, and have not proved too large. */
    static Optional<Plan> of(Plan.Aggregate plan, Assembly assembly) {
        QueryCache cache = assembly.query().cache();
        List<Object> shape = new ArrayList<>();
        if (cache == null
                || !assembly.query().uses(Shortcut.PARTIAL_CACHE)
                || PartialGroups.tableBytes(assembly) < PartialGroups.SMALLEST_TABLE_BYTES
                || !plan.calls().stream()
                        .allMatch(
                                call -> SecondStep.canCombine(call, plan.input().fields()))
                || !describe(plan.input(), assembly, shape)) {
            return Optional.empty();
        }
        Plan.Aggregate summed = Averages.split(plan);
        shape.addAll(List.of(
                summed.keys(),
                summed.calls(),
                assembly.environment().zone(),
                assembly.query().shortcuts()));
        // A bucket's groups are too many for the cache.
        if (cache.aggregation(shape).hasTooManyGroups
                || BucketGroups.of(plan.input(), plan.keys(), Pushdown.NONE, assembly)
                        .isPresent()) {
            return Optional.empty();
        }
        List<AggregateCall> second = new ArrayList<>();
        for (AggregateCall call : summed.calls()) {
            second.add(SecondStep.call(
                    Aggregates.combiner(call.function()).orElseThrow(),
                    List.of(plan.keys().size() + second.size()),
                    summed.fields()));
        }
        return Optional.of(Averages.restore(plan, new Plan.PartialAggregate(summed, second, shape)));
    }

    /** Adds all that decides what an input makes of a part's rows, or returns false if more than the part does. */
    private static boolean describe(Plan input, Assembly assembly, List<Object> shape) {
        if (input instanceof Plan.TableScan scan) {
            Optional<Table.Version> version =
                    assembly.query().tables().get(scan.table()).version();
            if (version.isEmpty() || scan.columns().stream().anyMatch(column -> column < 0)) {
                return false;
            }
            shape.addAll(List.of(version.get().definition(), scan.columns()));
        } else if (!(input instanceof Plan.Filter || input instanceof Plan.Project)
                || !describe(input.inputs().get(0), assembly, shape)) {
            return false;
        }
        List<Expr> bound = input.evaluated().map(assembly::bind).toList();
        shape.addAll(List.of(input.getClass(), bound));
        return bound.stream().allMatch(Determinism::holdsFor);
    }
}
