package dev.tarn.internal.storage.scan;

import dev.tarn.internal.vector.table.Condition;
import dev.tarn.internal.vector.table.ScanRequest;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The rows of a file that its indexes leave.
 *
 * @param rows their positions, deleted ones included, or null for all. Nobody changes them.
 * @param settled the conditions that all these rows pass
 * @param narrowed the conditions for which an index chose them, so that most will pass
 */
public record Selection(@Nullable RoaringBitmap rows, Set<Condition> settled, Set<Condition> narrowed) {
    public static final Selection ALL = new Selection(null);

    /** Creates one that says nothing of any condition. */
    public Selection(@Nullable RoaringBitmap rows) {
        this(rows, Set.of(), Set.of());
    }

    public boolean isEmpty() {
        return rows != null && rows.isEmpty();
    }

    public long heapBytes() {
        return rows == null ? 0 : rows.getLongSizeInBytes();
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
        return settled.contains(condition);
    }

    /** Returns whether a request wants no more than the number of these rows. */
    public boolean isCountedFor(ScanRequest request) {
        return rows != null && request.columns().isEmpty() && settled.containsAll(request.conditions());
    }

    /** Settles further conditions. */
    public Selection settling(Collection<Condition> conditions) {
        return new Selection(rows, union(settled, conditions), narrowed);
    }

    public Selection and(Selection other) {
        if (rows == null || other.rows == null) {
            return rows == null ? other : this;
        }
        return new Selection(
                RoaringBitmap.and(rows, other.rows), union(settled, other.settled), union(narrowed, other.narrowed));
    }

    private static Set<Condition> union(Collection<Condition> some, Collection<Condition> others) {
        Set<Condition> all = new HashSet<>(some);
        all.addAll(others);
        return all;
    }
}
