package dev.tarn.internal.vector.function.aggregate.collect;

import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.List;

/**
 * {@code approx_top_k}, by the summary of Misra and Gries. When a group has more different values than counters, the rarest are
 * dropped and the other counts lowered by as much. No count then falls short by more than the group's rows over the counters.
 */
public final class FrequentValues extends ValueCounts {
    private static final int FEWEST_COUNTERS = 4096;
    private static final int COUNTERS_PER_RESULT = 8;
    private static final List<SortKey> MOST_FREQUENT_FIRST = List.of(new SortKey(1, true, false));

    public FrequentValues(Signature signature, Arena arena) {
        super(signature.parameters().get(0), signature, arena);
    }

    @Override
    void prune(GroupRows values, int group) {
        int counters = Math.max(FEWEST_COUNTERS, COUNTERS_PER_RESULT * TopRows.checkCount((Long) option(group)));
        if (values.count() <= counters) {
            return;
        }
        values.sort(rows, MOST_FREQUENT_FIRST);
        LongVector weights = weights();
        long dropped = weights.get(values.get(counters));
        values.truncate(counters);
        for (int place = 0; place < counters; place++) {
            weights.set(values.get(place), weights.get(values.get(place)) - dropped);
        }
    }

    @Override
    void finishGroup(GroupRows values, int group, Vector into) {
        if (values.count() > 0) {
            values.sort(rows, MOST_FREQUENT_FIRST);
            values.truncate(TopRows.checkCount((Long) option(group)));
        }
        appendArray(values, into);
    }
}
