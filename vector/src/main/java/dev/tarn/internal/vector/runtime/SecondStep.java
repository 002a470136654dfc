package dev.tarn.internal.vector.runtime;

import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.function.aggregate.Aggregates;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** The last part of an aggregation that has been rewritten to work on rows that are already partly aggregated. */
public final class SecondStep {
    private SecondStep() {}

    /** Returns whether a call's result follows from its results, or those of its {@link Averages#split}, for parts of a group. */
    public static boolean canCombine(AggregateCall call, List<Field> input) {
        if (call.distinct() || !call.order().isEmpty()) {
            return false;
        }
        Type argument = call.arguments().isEmpty()
                ? Type.Scalar.NULL
                : input.get(call.arguments().get(0)).type();
        return switch (call.function()) {
            case "avg" -> Averages.canSplit(argument);
            case "sum" -> !(argument instanceof Type.Decimal decimal) || decimal.precision() <= Averages.WIDEST_SUMMAND;
            default -> Aggregates.combiner(call.function()).isPresent();
        };
    }

    public static AggregateCall call(String function, List<Integer> arguments, List<Field> input) {
        Type type = Aggregates.resolve(
                        function,
                        arguments.stream()
                                .map(column -> input.get(column).type())
                                .toList())
                .result();
        return new AggregateCall(function, arguments, false, OptionalInt.empty(), type);
    }

    /**
     * Returns a plan with the rows of {@code original}. A sum of sums has a wider type than that wants, and a sum of no
     * counts is NULL, so both are put right.
     *
     * @param first begins with the keys
     * @param calls over {@code first}, one for each of the original's
     */
    public static Plan of(Plan.Aggregate original, Plan first, List<AggregateCall> calls) {
        int keys = original.keys().size();
        List<Integer> keyColumns = IntStream.range(0, keys).boxed().toList();
        List<Field> fields = new ArrayList<>(original.fields());
        List<Expr> results =
                new ArrayList<>(keyColumns.stream().map(original::column).toList());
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
        Plan second = new Plan.Aggregate(first, keyColumns, calls, fields);
        return results.stream().allMatch(Expr.ColumnRef.class::isInstance)
                ? second
                : new Plan.Project(second, results, original.fields());
    }
}
