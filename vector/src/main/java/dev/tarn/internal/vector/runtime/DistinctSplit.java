package dev.tarn.internal.vector.runtime;

import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.function.aggregate.Aggregates;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Turns an aggregation with one DISTINCT argument into two without. {@code count(DISTINCT d), count(*) by p} becomes
 * {@code count(*) by p, d} and then {@code count(d), sum(…) by p}. The distinct values are then groups like any other,
 * which are merged in parallel and can spill.
 */
public final class DistinctSplit {

    private DistinctSplit() {}

    public static Optional<Plan> of(Plan.Aggregate plan) {
        List<List<Integer>> arguments = plan.calls().stream()
                .filter(AggregateCall::distinct)
                .map(AggregateCall::arguments)
                .distinct()
                .toList();
        if (arguments.size() != 1 || !plan.calls().stream().allMatch(DistinctSplit::canSplit)) {
            return Optional.empty();
        }
        List<Integer> keys =
                Stream.concat(plan.keys().stream(), arguments.get(0).stream()).toList();
        List<Field> fields =
                new ArrayList<>(keys.stream().map(plan.input().fields()::get).toList());
        List<AggregateCall> first = new ArrayList<>();
        List<AggregateCall> second = new ArrayList<>();
        for (AggregateCall call : plan.calls()) {
            if (call.distinct()) {
                second.add(SecondStep.call(call.function(), range(plan.keys().size(), keys.size()), fields));
            } else {
                first.add(call);
                fields.add(new Field(call.function(), call.type()));
                second.add(SecondStep.call(
                        Aggregates.combiner(call.function()).orElseThrow(), List.of(fields.size() - 1), fields));
            }
        }
        return Optional.of(SecondStep.of(plan, new Plan.Aggregate(plan.input(), keys, first, fields), second));
    }

    private static boolean canSplit(AggregateCall call) {
        return call.order().isEmpty()
                && (call.distinct()
                        ? call.filter().isEmpty()
                        : Aggregates.combiner(call.function()).isPresent());
    }

    private static List<Integer> range(int from, int to) {
        return IntStream.range(from, to).boxed().toList();
    }
}
