package dev.tarn.internal.vector.operator.join;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.eval.Evaluator;
import dev.tarn.internal.vector.expression.eval.Evaluators;
import dev.tarn.internal.vector.operator.hash.KeyTable;
import dev.tarn.internal.vector.operator.sort.RowOrder;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One task's search of a {@link RangeIndex}, for a batch of probe rows at a time. */
final class RangeSearch {
    private final RangeIndex index;
    private final List<Limit> limits = new ArrayList<>();

    /** By probe row, the positions that are yet to be listed. */
    private final Stretches positions = new Stretches();

    private final Stretches ranks = new Stretches();
    private final boolean ranked;

    /** @param starts whether the values that pass come after the limit in their order, and not before it */
    private record Limit(
            RangeCondition.Bound bound,
            Evaluator evaluator,
            Vector sorted,
            SortKey order,
            boolean starts,
            Stretches narrowed) {}

    private static final class Stretches {
        final int[] from = new int[Batch.MAX_ROWS];
        final int[] to = new int[Batch.MAX_ROWS];
    }

    RangeSearch(RangeCondition condition, RangeIndex index, Environment environment, Arena arena) {
        this.index = index;
        this.ranked = condition.ranges().size() > 1;
        for (int i = 0; i < condition.ranges().size(); i++) {
            RangeCondition.Range range = condition.ranges().get(i);
            SortKey order = range.order(0);
            for (RangeCondition.Bound bound : range.bounds()) {
                limits.add(new Limit(
                        bound,
                        Evaluators.evaluator(bound.limit(), environment, arena),
                        index.sorted(i),
                        order,
                        bound.isLower() != order.descending(),
                        i == 0 ? positions : ranks));
            }
        }
    }

    /** Takes probe rows and the numbers of their keys. Returns false if some row's limit cannot be computed. */
    boolean start(Batch batch, int[] keys) {
        for (int row = 0; row < batch.rows(); row++) {
            boolean known = keys[row] != KeyTable.ABSENT;
            positions.from[row] = known ? index.start(keys[row]) : 0;
            positions.to[row] = known ? index.start(keys[row] + 1) : 0;
        }
        if (ranked) {
            System.arraycopy(positions.from, 0, ranks.from, 0, batch.rows());
            System.arraycopy(positions.to, 0, ranks.to, 0, batch.rows());
        }
        for (Limit limit : limits) {
            Column values = RangeCondition.tryEvaluate(limit.evaluator(), batch);
            if (values == null) {
                return false;
            }
            narrow(limit, values, batch.rows());
        }
        return true;
    }

    private static void narrow(Limit limit, Column values, int rows) {
        int[] from = limit.narrowed().from;
        int[] to = limit.narrowed().to;
        int[] moved = limit.starts() ? from : to;
        boolean pastEqual = limit.starts() == limit.bound().isStrict();
        for (int row = 0; row < rows; row++) {
            if (!values.isNull(row)) {
                moved[row] = search(limit, values.values(), values.id(row), from[row], to[row], pastEqual);
            } else if (limit.bound().open() == RangeCondition.Open.VALUE) {
                // Only the NULLs pass, which come last.
                from[row] = search(limit, values.values(), values.id(row), from[row], to[row], false);
            } else if (limit.bound().open() == RangeCondition.Open.NEITHER) {
                from[row] = to[row];
            }
        }
    }

    /** Returns the first place whose value comes after a limit or, unless {@code pastEqual}, equals it. */
    private static int search(Limit limit, Vector values, int id, int from, int to, boolean pastEqual) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (RowOrder.compare(limit.order(), limit.sorted(), middle, values, id) < (pastEqual ? 1 : 0)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    boolean hasMore(int row) {
        return positions.from[row] < positions.to[row];
    }

    /**
     * Writes the next build rows for a probe row into {@code [at, end)}, and returns where they end.
     *
     * @param settled if given, the build rows that have matched in it are dropped from the index, so that no probe meets them again
     */
    int list(int row, int[] buildRows, int at, int end, @Nullable JoinTable settled) {
        MaxTree tree = index.ranks();
        int to = positions.to[row];
        int least = ranks.from[row];
        int count = at;
        int position = tree.next(positions.from[row], to, least);
        for (; position < to && count < end; position = tree.next(position + 1, to, least)) {
            int buildRow = index.rowAt(position);
            if (settled != null && settled.isMatched(buildRow)) {
                tree.remove(position);
            } else {
                buildRows[count++] = buildRow;
            }
        }
        positions.from[row] = position;
        return count;
    }
}
