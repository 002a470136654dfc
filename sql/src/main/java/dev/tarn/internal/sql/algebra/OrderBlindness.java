package dev.tarn.internal.sql.algebra;

import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.WindowCall;
import java.util.List;
import java.util.Set;

/** Which aggregates and window functions give the same in whatever order their rows arrive. */
public final class OrderBlindness {
    private static final Set<String> ORDER_BLIND = Set.of(
            "count",
            "count_if",
            "min",
            "max",
            "bool_and",
            "bool_or",
            "bit_and",
            "bit_or",
            "bit_xor",
            "fsum",
            "favg",
            "median",
            "quantile_cont",
            "quantile_disc",
            "quantile_cont_desc",
            "quantile_disc_desc",
            "percentile_disc",
            "mad",
            "min_n",
            "max_n",
            "histogram",
            "histogram_exact",
            "regr_count",
            "bitmap_union",
            "bitmap_union_count",
            "bitmap_union_int",
            "bitmap_agg",
            "window_funnel",
            "retention",
            "sequence_match",
            "sequence_count",
            "next_steps",
            "previous_steps");

    private static final Set<String> RANKINGS = Set.of("rank", "dense_rank", "percent_rank", "cume_dist", "sessionize");

    private OrderBlindness() {}

    /** Returns whether a window function gives each row the same in whatever order the rows that tie come. */
    public static boolean holdsFor(WindowCall call, List<Field> input) {
        boolean sameFrame = countsPeersAlike(call.start()) && countsPeersAlike(call.end());
        return RANKINGS.contains(call.call().function())
                ? call.call().order().isEmpty() || sameFrame
                : holdsFor(call.call(), input) && sameFrame;
    }

    /** Returns whether an aggregate gives the same in whatever order its rows come. */
    public static boolean holdsFor(AggregateCall call, List<Field> input) {
        // The last digit of a sum of doubles follows the order of its terms, and an equality would see it.
        if (call.function().equals("sum") || call.function().equals("avg")) {
            return input.get(call.arguments().get(0)).type().layout() != Layout.DOUBLE;
        }
        return ORDER_BLIND.contains(call.function());
    }

    private static boolean countsPeersAlike(WindowCall.Bound bound) {
        return bound != WindowCall.Edge.CURRENT_ROW && !(bound instanceof WindowCall.RowsAway);
    }
}
