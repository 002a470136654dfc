package dev.tarn.internal.vector.operator.window;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.plan.SortKey;
import dev.tarn.internal.vector.plan.WindowCall;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** One call, over one block of rows. */
@FunctionalInterface
interface WindowFunction {
    /** Takes one short step of what must precede {@link #evaluate}. Returns true when none is left. */
    default boolean prepareStep() {
        return true;
    }

    /** Returns the values of a batch of rows, which are valid until the next call. */
    Column evaluate(Places places);

    /** Returns whether a call looks only at the row before or the row after, so that it needs no whole partition in memory. */
    static boolean streams(WindowCall call) {
        String function = call.call().function();
        return (Set.of("row_number", "rank", "dense_rank").contains(function)
                        && call.call().order().isEmpty())
                || (function.equals("lead") && call.call().operands().size() == 1 && !call.ignoreNulls());
    }

    /** Sets a call up for the first {@code count} rows. */
    static WindowFunction create(WindowCall call, Plan.Window plan, WindowBlock block, int count, Arena arena) {
        RowStore rows = block.rows();
        Frames frames = new Frames(call, plan.order(), block, count, arena);
        List<SortKey> order = call.call().order();
        UnaryOperator<WindowFunction> ranking =
                plain -> order.isEmpty() ? plain : new FrameRanking(plain, order, frames, rows, count, arena);
        return switch (call.call().function()) {
            case "row_number" -> ranking.apply(Rankings.counting(places -> places.rowNumber, arena));
            case "rank" -> ranking.apply(Rankings.counting(places -> places.rank, arena));
            case "dense_rank" -> Rankings.counting(places -> places.denseRank, arena);
            case "percent_rank" -> ranking.apply(Rankings.percentRank(arena));
            case "cume_dist" -> ranking.apply(Rankings.cumulativeDistribution(arena));
            case "ntile" ->
                ranking.apply(Rankings.tiles(rows.vector(call.call().arguments().get(0)), arena));
            case "fill" -> new Fill(call.call(), rows, count, arena);
            case "sessionize" -> new Sessions(call.call().arguments(), plan, rows, arena);
            case "lag", "lead", "first_value", "last_value", "nth_value" ->
                new Navigation(call, frames, rows, count, arena);
            default -> aggregate(call, plan, frames, rows, count, arena);
        };
    }

    private static WindowFunction aggregate(
            WindowCall window, Plan.Window plan, Frames frames, RowStore rows, int count, Arena arena) {
        AggregateCall call = window.call();
        if (SlidingAggregate.suits(window, plan)) {
            return SlidingAggregate.create(call, plan, frames, rows, count, arena);
        } else if (!Admission.serves(window)) {
            return new DistinctAggregate(call, plan, frames, rows, count, arena);
        } else if (FrameTotal.suits(call, plan)) {
            return new FrameTotal(call, plan, frames, rows, count, arena);
        }
        return FramePercentile.suits(call, plan)
                ? new FramePercentile(call, plan, frames, rows, count, arena)
                : new FrameAggregate(call, plan, frames, rows, count, arena);
    }
}
