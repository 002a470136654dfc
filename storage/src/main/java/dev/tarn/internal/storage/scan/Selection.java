package dev.tarn.internal.storage.scan;

import dev.tarn.internal.vector.table.Condition;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The rows of a file that its indexes leave.
 *
 * @param rows their positions, deleted ones included, or null for all. Nobody changes them.
 * @param exact for each condition that an index was asked about, whether all these rows pass it
 */
public record Selection(@Nullable RoaringBitmap rows, Map<Condition, Boolean> exact) {
    public static final Selection ALL = new Selection(null, Map.of());

    public boolean isEmpty() {
        return rows != null && rows.isEmpty();
    }

    /** Returns whether it has any row from one position to before another. */
    public boolean intersects(long from, long to) {
        return rows == null || (from < to && rows.intersects(from, to));
    }

    /** Returns whether it leaves fewer than one in so many of the rows between two positions. */
    public boolean isSparserThan(int oneIn, long from, long to) {
        return rows != null && rows.rangeCardinality(from, to) * oneIn < to - from;
    }

    /** Returns whether a condition need not be tested on these rows. */
    public boolean settles(Condition condition) {
        return exact.getOrDefault(condition, false);
    }

    public Selection and(Selection other) {
        if (rows == null || other.rows == null) {
            return rows == null ? other : this;
        }
        Map<Condition, Boolean> both = new HashMap<>(exact);
        both.putAll(other.exact);
        return new Selection(RoaringBitmap.and(rows, other.rows), both);
    }
}
