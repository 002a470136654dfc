package dev.tarn.internal.vector.runtime.distributed;

import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.function.aggregate.Aggregates;
import dev.tarn.internal.vector.function.aggregate.TwoSteps;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.runtime.Averages;
import dev.tarn.internal.vector.runtime.SecondStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An aggregation as a first step that each task takes on its own rows, and a second that merges their results. The columns that
 * DISTINCT calls read join the keys of the first, and those calls stay in the second.
 */
final class SplitAggregate {
    private final Plan.Aggregate whole;
    private final Plan.Aggregate summed;
    private final List<Integer> keys;
    private final List<AggregateCall> partials = new ArrayList<>();

    /** The name of a call that cannot be split, if there is one. */
    private @Nullable String obstacle;

    SplitAggregate(Plan.Aggregate plan, Arena scratch) {
        List<Field> input = plan.input().fields();
        this.whole = plan;
        // A sum and a count travel as plain columns.
        boolean splitsAverages = plan.calls().stream()
                .allMatch(call -> call.order().isEmpty()
                        && (!call.function().equals("avg") || SecondStep.canCombine(call, input)));
        this.summed = splitsAverages ? Averages.split(plan) : plan;
        this.keys = new ArrayList<>(plan.keys());
        for (AggregateCall call : summed.calls()) {
            if (call.distinct()) {
                call.columns().filter(column -> !keys.contains(column)).forEach(keys::add);
            } else if (isCombined(call)) {
                partials.add(call);
            } else {
                List<Type> operands = call.operands().stream()
                        .map(column -> input.get(column).type())
                        .toList();
                TwoSteps.first(call, operands, scratch)
                        .ifPresentOrElse(partials::add, () -> obstacle = call.function());
            }
        }
    }

    private boolean isCombined(AggregateCall call) {
        // The total of some intervals may overflow where that of all does not.
        return Aggregates.combiner(call.function()).isPresent()
                && SecondStep.canCombine(call, whole.input().fields())
                && !(call.function().equals("sum") && call.type().isInterval());
    }

    Optional<String> obstacle() {
        return Optional.ofNullable(obstacle);
    }

    /** Returns the first step over a plan with the input's columns. It begins with the aggregation's keys. */
    Plan first(Plan input) {
        List<Field> fields = Stream.concat(
                        keys.stream().map(input.fields()::get),
                        partials.stream().map(call -> new Field(call.function(), call.type())))
                .toList();
        return new Plan.Aggregate(input, keys, partials, fields);
    }

    /** Returns the aggregation's rows, given a plan with those of the first step. */
    Plan second(Plan parts) {
        List<Expr> columns = new ArrayList<>(IntStream.range(0, parts.fields().size())
                .mapToObj(parts::column)
                .toList());
        List<Field> fields = new ArrayList<>(parts.fields());
        List<AggregateCall> calls = new ArrayList<>();
        int partial = keys.size();
        for (AggregateCall call : summed.calls()) {
            if (call.distinct()) {
                calls.add(call.remap(keys::indexOf));
            } else if (isCombined(call)) {
                calls.add(SecondStep.call(
                        Aggregates.combiner(call.function()).orElseThrow(), List.of(partial++), fields));
            } else {
                calls.add(TwoSteps.second(call, partial++, operand -> {
                    Field like = whole.input().fields().get(operand);
                    columns.add(new Expr.Literal(null, like.type()));
                    fields.add(like);
                    return fields.size() - 1;
                }));
            }
        }
        Plan merged = SecondStep.of(
                summed,
                fields.size() == parts.fields().size() ? parts : new Plan.Project(parts, columns, fields),
                calls);
        return summed.calls().size() == whole.calls().size() ? merged : Averages.restore(whole, merged);
    }
}
