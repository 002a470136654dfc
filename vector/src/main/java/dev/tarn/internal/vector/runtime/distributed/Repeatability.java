package dev.tarn.internal.vector.runtime.distributed;

import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.expression.eval.Evaluators;
import dev.tarn.internal.vector.function.aggregate.Aggregates;
import dev.tarn.internal.vector.plan.Plan;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows a query's fragments in their order, and says which may have a lost task run again by itself. */
final class Repeatability {
    /** The fragments whose tasks give the same rows each time. */
    private final BitSet exact = new BitSet();

    /** @param sources the numbers of the fragments that it reads */
    boolean add(int number, Plan plan, List<Integer> sources, Fragment.@Nullable Routing routing) {
        boolean sameInput = sources.stream().allMatch(exact::get);
        exact.set(number, sameInput && isExact(plan));
        if (routing == null || routing.kind() != Fragment.Routing.Kind.BY_KEYS) {
            return exact.get(number);
        }
        // One task takes all the rows, or all of a group, and any run's are right.
        return exact.get(number)
                || routing.targets() == 1
                || (sameInput
                        && plan instanceof Plan.Aggregate groups
                        && routing.keys().stream()
                                .allMatch(key -> key < groups.keys().size())
                        && isExact(groups.input()));
    }

    /** Limits, windows and most aggregates go by the order in which rows happen to come, as does the last digit of a double's sum. */
    private static boolean isExact(Plan plan) {
        return !(plan instanceof Plan.Limit || plan instanceof Plan.Window)
                && !(plan instanceof Plan.Aggregate groups
                        && groups.calls().stream()
                                .anyMatch(call ->
                                        Aggregates.combiner(call.function()).isEmpty()
                                                || call.type().layout() == Layout.DOUBLE))
                && plan.evaluated().allMatch(Evaluators::isRepeatable)
                && plan.inputs().stream().allMatch(Repeatability::isExact);
    }
}
