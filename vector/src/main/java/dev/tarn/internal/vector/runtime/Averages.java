package dev.tarn.internal.vector.runtime;

import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.Plan;
import java.util.ArrayList;
import java.util.List;

/** Computes averages from sums and counts, which unlike them can be added up over parts of a group. */
public final class Averages {
    /** With more digits, a part's sum might overflow where the whole group's does not. */
    static final int WIDEST_SUMMAND = 28;

    private Averages() {}

    /** Returns whether the average of a type comes out the same in this way. */
    static boolean canSplit(Type argument) {
        return argument.isInteger()
                || argument == Type.Scalar.DOUBLE
                || (argument instanceof Type.Decimal decimal
                        && decimal.precision() + decimal.scale() <= WIDEST_SUMMAND);
    }

    /** Puts a sum and a count in the place of each average that is not DISTINCT. */
    public static Plan.Aggregate split(Plan.Aggregate plan) {
        List<AggregateCall> calls = new ArrayList<>();
        List<Field> fields =
                new ArrayList<>(plan.fields().subList(0, plan.keys().size()));
        for (AggregateCall call : plan.calls()) {
            for (String function : isSplit(call) ? List.of("sum", "count") : List.of(call.function())) {
                Type type = isSplit(call)
                        ? SecondStep.call(
                                        function, call.arguments(), plan.input().fields())
                                .type()
                        : call.type();
                calls.add(new AggregateCall(function, call.arguments(), call.distinct(), call.filter(), type));
                fields.add(new Field(function, type));
            }
        }
        return new Plan.Aggregate(plan.input(), plan.keys(), calls, fields);
    }

    /** Returns a plan with the rows of {@code original}, given one with those of its {@link #split}. */
    public static Plan restore(Plan.Aggregate original, Plan summed) {
        List<Expr> results = new ArrayList<>();
        int column = 0;
        while (column < original.keys().size()) {
            results.add(summed.column(column++));
        }
        for (AggregateCall call : original.calls()) {
            Expr value = summed.column(column++);
            results.add(isSplit(call) ? quotient(value, summed.column(column++)) : value);
        }
        return column == results.size() ? summed : new Plan.Project(summed, results, original.fields());
    }

    /** {@code avg} divides the unscaled sum of decimals, and so must this to round alike. */
    private static Expr quotient(Expr sum, Expr count) {
        int scale = Numbers.scale(sum.type());
        Expr dividend = sum;
        Expr divisor = asDouble(count);
        if (scale > 0) {
            Expr power = new Expr.Literal(Numbers.powerOfTen(scale), new Type.Decimal(scale + 1, 0));
            dividend = new Expr.Call("*", List.of(sum, power), sum.type());
            divisor = new Expr.Call("*", List.of(divisor, asDouble(power)), Type.Scalar.DOUBLE);
        }
        return new Expr.Call("/", List.of(asDouble(dividend), divisor), Type.Scalar.DOUBLE);
    }

    private static boolean isSplit(AggregateCall call) {
        return call.function().equals("avg") && !call.distinct();
    }

    private static Expr asDouble(Expr value) {
        return value.type() == Type.Scalar.DOUBLE ? value : new Expr.Cast(value, Type.Scalar.DOUBLE, false);
    }
}
