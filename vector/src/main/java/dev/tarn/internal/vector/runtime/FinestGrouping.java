package dev.tarn.internal.vector.runtime;

import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.expression.eval.Evaluators;
import dev.tarn.internal.vector.function.aggregate.Aggregates;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.table.Shortcut;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Computes grouping sets from the finest grouping, so that its groups are repeated for each set, and not the rows.
 *
 * <p>{@code count(*) by CUBE (a, b)} becomes {@code count(*) by a, b}, and then the sum of those counts by the cube. What a DISTINCT
 * call reads joins the keys of the first step, and the call itself stays in the second. The first step is pushed down through what
 * lies between the aggregation and its {@link Plan.Expand}: conditions of HAVING, and a union with the rows that stand for empty sets.
 */
public final class FinestGrouping {
    /** A grouping that is finer than every set may have far more groups than all of them. For fewer sets it could gain little. */
    private static final int FEWEST_UNRELATED_SETS = 3;

    private FinestGrouping() {}

    public static Optional<Plan> of(Plan.Aggregate plan, Query query) {
        if (!query.uses(Shortcut.FINEST_GROUPING)
                || !expands(plan.input())
                || !plan.calls().stream()
                        .allMatch(call -> canSplit(call, plan.input().fields()))) {
            return Optional.empty();
        }
        Plan.Aggregate summed = Averages.split(plan);
        List<Integer> keys = new ArrayList<>(plan.keys());
        List<AggregateCall> partials = new ArrayList<>();
        for (AggregateCall call : summed.calls()) {
            if (call.distinct()) {
                columnsOf(call).filter(column -> !keys.contains(column)).forEach(keys::add);
            } else {
                partials.add(call);
            }
        }
        return push(plan.input(), keys, partials).map(first -> {
            List<AggregateCall> second = new ArrayList<>();
            int partial = keys.size();
            for (AggregateCall call : summed.calls()) {
                second.add(
                        call.distinct()
                                ? remap(call, keys::indexOf)
                                : SecondStep.call(
                                        Aggregates.combiner(call.function()).orElseThrow(),
                                        List.of(partial++),
                                        first.fields()));
            }
            return Averages.restore(plan, SecondStep.of(summed, first, second));
        });
    }

    private static boolean expands(Plan plan) {
        return plan instanceof Plan.Expand
                || ((plan instanceof Plan.Filter || plan instanceof Plan.Project || plan instanceof Plan.UnionAll)
                        && expands(plan.inputs().get(0)));
    }

    private static boolean canSplit(AggregateCall call, List<Field> input) {
        // The total of some intervals may overflow where that of all does not.
        return call.distinct()
                ? call.order().isEmpty()
                : SecondStep.canCombine(call, input)
                        && !(call.function().equals("sum") && call.type().isInterval());
    }

    /** Returns a plan of some keys and of the results of calls for parts of their groups, unless that gains nothing. */
    private static Optional<Plan> push(Plan plan, List<Integer> keys, List<AggregateCall> calls) {
        if (plan instanceof Plan.Expand expand) {
            return belowExpand(expand, keys, calls);
        } else if (plan instanceof Plan.Filter filter) {
            return belowFilter(filter, keys, calls);
        } else if (plan instanceof Plan.Project project) {
            if (!project.expressions().stream().allMatch(Expr.ColumnRef.class::isInstance)) {
                return Optional.empty();
            }
            IntUnaryOperator source =
                    column -> ((Expr.ColumnRef) project.expressions().get(column)).index();
            return push(
                    project.input(),
                    keys.stream().map(source::applyAsInt).toList(),
                    calls.stream().map(call -> remap(call, source)).toList());
        }
        return push(plan.inputs().get(0), keys, calls).map(first -> {
            Stream<Plan> others = plan.inputs().stream().skip(1).map(other -> aggregate(other, keys, calls));
            return new Plan.UnionAll(Stream.concat(Stream.of(first), others).toList(), first.fields());
        });
    }

    private static Optional<Plan> belowFilter(Plan.Filter filter, List<Integer> keys, List<AggregateCall> calls) {
        if (!Evaluators.isRepeatable(filter.condition())) {
            return Optional.empty();
        }
        List<Integer> finer = new ArrayList<>(keys);
        Exprs.columns(filter.condition()).stream()
                .filter(column -> !keys.contains(column))
                .forEach(finer::add);
        return push(filter.input(), finer, calls).map(groups -> {
            List<Integer> kept = IntStream.range(0, groups.fields().size())
                    .filter(column -> column < keys.size() || column >= finer.size())
                    .boxed()
                    .toList();
            return new Plan.Project(
                    new Plan.Filter(groups, Exprs.remap(filter.condition(), finer::indexOf)),
                    kept.stream().<Expr>map(groups::column).toList(),
                    kept.stream().map(groups.fields()::get).toList());
        });
    }

    private static Optional<Plan> belowExpand(Plan.Expand expand, List<Integer> keys, List<AggregateCall> calls) {
        List<List<Expr>> sets = expand.projections();
        List<BitSet> setKeys = new ArrayList<>();
        BitSet finest = new BitSet();
        for (List<Expr> set : sets) {
            BitSet read = new BitSet();
            keys.forEach(key -> read.or(Exprs.columns(set.get(key))));
            setKeys.add(read);
            finest.or(read);
        }
        List<Integer> finestKeys = finest.stream().boxed().toList();
        List<AggregateCall> restated =
                calls.stream().flatMap(call -> restate(call, sets).stream()).toList();
        // Without keys, the first step would make up a group for no rows. The last test finds a plan that is already
        // rewritten.
        if (finest.isEmpty()
                || restated.size() < calls.size()
                || (sets.size() < FEWEST_UNRELATED_SETS && !setKeys.contains(finest))
                || (expand.input() instanceof Plan.Aggregate grouped
                        && finest.nextClearBit(0) >= grouped.keys().size())) {
            return Optional.empty();
        }
        Plan groups = aggregate(expand.input(), finestKeys, restated);
        List<List<Expr>> projections = sets.stream()
                .map(set -> Stream.concat(
                                keys.stream().map(key -> Exprs.remap(set.get(key), finestKeys::indexOf)),
                                IntStream.range(
                                                finestKeys.size(),
                                                groups.fields().size())
                                        .mapToObj(groups::column))
                        .toList())
                .toList();
        return Optional.of(new Plan.Expand(groups, projections, fieldsOf(expand, keys, calls)));
    }

    /** Returns a call over the input of an expansion, if all sets give it the same columns. A filter of TRUE is dropped. */
    private static Optional<AggregateCall> restate(AggregateCall call, List<List<Expr>> sets) {
        List<Expr> first = sets.get(0);
        if (columnsOf(call)
                .anyMatch(
                        column -> sets.stream().anyMatch(set -> !set.get(column).equals(first.get(column))))) {
            return Optional.empty();
        }
        AggregateCall needed =
                call.filter().isPresent() && first.get(call.filter().getAsInt()).equals(Expr.Literal.TRUE)
                        ? new AggregateCall(call.function(), call.arguments(), false, OptionalInt.empty(), call.type())
                        : call;
        return columnsOf(needed).allMatch(column -> first.get(column) instanceof Expr.ColumnRef)
                ? Optional.of(remap(needed, column -> ((Expr.ColumnRef) first.get(column)).index()))
                : Optional.empty();
    }

    private static Plan aggregate(Plan input, List<Integer> keys, List<AggregateCall> calls) {
        return new Plan.Aggregate(input, keys, calls, fieldsOf(input, keys, calls));
    }

    private static List<Field> fieldsOf(Plan input, List<Integer> keys, List<AggregateCall> calls) {
        return Stream.concat(
                        keys.stream().map(input.fields()::get),
                        calls.stream().map(call -> new Field(call.function(), call.type())))
                .toList();
    }

    private static IntStream columnsOf(AggregateCall call) {
        return IntStream.concat(call.arguments().stream().mapToInt(Integer::intValue), call.filter().stream());
    }

    private static AggregateCall remap(AggregateCall call, IntUnaryOperator mapping) {
        return new AggregateCall(
                call.function(),
                call.arguments().stream().map(mapping::applyAsInt).toList(),
                call.distinct(),
                call.filter().stream().map(mapping).findAny(),
                call.type());
    }
}
