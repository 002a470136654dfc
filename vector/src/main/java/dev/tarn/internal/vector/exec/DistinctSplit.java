package dev.tarn.internal.vector.exec;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.aggregate.Aggregates;
import dev.tarn.internal.vector.expr.Expr;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.type.Field;
import dev.tarn.internal.vector.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Turns an aggregation with one DISTINCT argument into two without. {@code count(DISTINCT d), count(*) by p} becomes
 * {@code count(*) by p, d} and then {@code count(d), sum(…) by p}. The distinct values are then groups like any other,
 * which are merged in parallel and can spill.
 */
final class DistinctSplit {
    /** The aggregates that can be taken in two steps, each with its second. */
    private static final Map<String, String> SECOND_STEPS =
            Map.of("count", "sum", "sum", "sum", "min", "min", "max", "max");

    private DistinctSplit() {}

    static Optional<Plan> of(Plan.Aggregate plan) {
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
                second.add(call(call.function(), range(plan.keys().size(), keys.size()), fields));
            } else {
                first.add(call);
                fields.add(new Field(call.function(), call.type()));
                second.add(call(requireNonNull(SECOND_STEPS.get(call.function())), List.of(fields.size() - 1), fields));
            }
        }
        return Optional.of(finish(plan, new Plan.Aggregate(plan.input(), keys, first, fields), second));
    }

    private static boolean canSplit(AggregateCall call) {
        return call.order().isEmpty()
                && (call.distinct() ? call.filter().isEmpty() : SECOND_STEPS.containsKey(call.function()));
    }

    private static AggregateCall call(String function, List<Integer> arguments, List<Field> input) {
        Type type = Aggregates.resolve(
                        function,
                        arguments.stream()
                                .map(column -> input.get(column).type())
                                .toList())
                .result();
        return new AggregateCall(function, arguments, false, OptionalInt.empty(), type);
    }

    /** A sum of sums has a wider type than the original, and a sum of no counts is NULL. */
    private static Plan finish(Plan.Aggregate original, Plan first, List<AggregateCall> calls) {
        int keys = original.keys().size();
        List<Field> fields = new ArrayList<>(original.fields());
        List<Expr> results = new ArrayList<>(range(0, keys).stream()
                .map(key -> Pushdown.column(original, key))
                .toList());
        for (int i = 0; i < calls.size(); i++) {
            AggregateCall wanted = original.calls().get(i);
            Type type = calls.get(i).type();
            fields.set(keys + i, new Field(fields.get(keys + i).name(), type));
            Expr result = new Expr.ColumnRef(keys + i, type);
            result = type.equals(wanted.type()) ? result : new Expr.Cast(result, wanted.type(), false);
            boolean sumsCounts = !wanted.distinct() && wanted.function().equals("count");
            results.add(
                    sumsCounts
                            ? new Expr.Coalesce(List.of(result, new Expr.Literal(0L, wanted.type())), wanted.type())
                            : result);
        }
        Plan second = new Plan.Aggregate(first, range(0, keys), calls, fields);
        return results.stream().allMatch(Expr.ColumnRef.class::isInstance)
                ? second
                : new Plan.Project(second, results, original.fields());
    }

    private static List<Integer> range(int from, int to) {
        return IntStream.range(from, to).boxed().toList();
    }
}
