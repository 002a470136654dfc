package dev.tarn.internal.storage.paimon.shuffle;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.operator.sort.RowOrder;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A place in the order of {@link SortedRuns}: before all rows of a destination, or before those of one key in it.
 *
 * @param key a row that has that key
 */
record Bound(long destination, @Nullable Batch key) {
    static final Bound START = before(0);
    static final Bound END = before(Long.MAX_VALUE);

    static Bound before(long destination) {
        return new Bound(destination, null);
    }

    /** Returns whether a row comes before this place. */
    boolean follows(Batch rows, int row, List<SortKey> keys) {
        long theirs = Run.destinationOf(rows, row);
        if (theirs != destination || key == null) {
            return theirs < destination;
        }
        for (SortKey by : keys) {
            Column other = rows.column(by.column());
            Column own = key.column(by.column());
            int order = RowOrder.compare(by, other.values(), other.id(row), own.values(), own.id(0));
            if (order != 0) {
                return order < 0;
            }
        }
        return false;
    }
}
