package dev.tarn.internal.vector.operator.window;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.plan.WindowCall;
import java.util.Set;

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
        return Set.of("row_number", "rank", "dense_rank").contains(function)
                || (function.equals("lead") && call.call().operands().size() == 1 && !call.ignoreNulls());
    }

    /** Sets a call up for the first {@code count} rows. */
    static WindowFunction create(WindowCall call, Plan.Window plan, RowStore rows, int count, Arena arena) {
        Frames frames = new Frames(call, plan.order(), rows);
        return switch (call.call().function()) {
            case "row_number" -> Rankings.counting(places -> places.rowNumber, arena);
            case "rank" -> Rankings.counting(places -> places.rank, arena);
            case "dense_rank" -> Rankings.counting(places -> places.denseRank, arena);
            case "percent_rank" -> Rankings.percentRank(arena);
            case "cume_dist" -> Rankings.cumulativeDistribution(arena);
            case "ntile" -> Rankings.tiles(rows.vector(call.call().arguments().get(0)), arena);
            case "sessionize" -> new Sessions(call.call().arguments(), plan, rows, arena);
            case "lag", "lead", "first_value", "last_value", "nth_value" ->
                new Navigation(call, frames, rows, count, arena);
            default ->
                FrameTotal.suits(call.call(), plan)
                        ? new FrameTotal(call.call(), plan, frames, rows, count, arena)
                        : new FrameAggregate(call.call(), plan, frames, rows, count, arena);
        };
    }
}
