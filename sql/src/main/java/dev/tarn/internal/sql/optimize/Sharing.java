package dev.tarn.internal.sql.optimize;

import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.vector.plan.Plan;
import java.util.HashMap;
import java.util.Map;

/** Removes each {@link Plan.Shared} that turned out to have one reader, since it is in the way of the other passes. */
final class Sharing {
    private Sharing() {}

    static Plan dropUnneeded(Plan plan) {
        Map<Object, Integer> readers = new HashMap<>();
        countReaders(plan, readers);
        return readers.containsValue(1) ? drop(plan, readers) : plan;
    }

    private static void countReaders(Plan plan, Map<Object, Integer> readers) {
        if (!(plan instanceof Plan.Shared shared) || readers.merge(shared.identity(), 1, Integer::sum) == 1) {
            plan.inputs().forEach(input -> countReaders(input, readers));
        }
    }

    private static Plan drop(Plan plan, Map<Object, Integer> readers) {
        return plan instanceof Plan.Shared shared && readers.getOrDefault(shared.identity(), 1) == 1
                ? drop(shared.input(), readers)
                : Plans.mapInputs(plan, input -> drop(input, readers));
    }
}
