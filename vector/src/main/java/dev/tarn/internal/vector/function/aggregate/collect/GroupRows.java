package dev.tarn.internal.vector.function.aggregate.collect;

import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.failure.Cancellation;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.operator.sort.RowOrder;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntBinaryOperator;
import java.util.function.IntToLongFunction;

/** The row numbers of one group at a time, off the heap, since one group may have all the rows. */
public final class GroupRows {
    private static final int RADIX_SORT_FROM_RUNS = 128;
    private static final int DIGITS = 1 << Byte.SIZE;

    private final Buffer rows;
    private final Buffer spareRows;
    private final Buffer prefixes;
    private final Buffer sparePrefixes;
    private int count;

    public GroupRows(Arena arena) {
        this.rows = arena.newBuffer();
        this.spareRows = arena.newBuffer();
        this.prefixes = arena.newBuffer();
        this.sparePrefixes = arena.newBuffer();
    }

    GroupRows load(GroupBytes numbers, int group) {
        numbers.copy(group, rows);
        count = (int) (numbers.length(group) / Integer.BYTES);
        return this;
    }

    /** Adds a row at the end. */
    public void add(int row) {
        rows.ensure((count + 1L) * Integer.BYTES);
        rows.setInt(count++, row);
    }

    public int count() {
        return count;
    }

    public int get(int place) {
        return rows.getInt(place);
    }

    void set(int place, int row) {
        rows.setInt(place, row);
    }

    /** Drops all but so many of the first rows. */
    void truncate(int most) {
        count = Math.min(count, most);
    }

    /** Sorts by some columns of a store, and leaves rows that tie in their order. */
    public void sort(RowStore store, List<SortKey> order) {
        SortKey first = order.get(0);
        Vector keys = store.vector(first.column());
        boolean prefixDecides = order.size() == 1
                && !keys.mayHaveNulls()
                && (keys instanceof LongVector || keys instanceof DoubleVector);
        sort(
                row -> RowOrder.prefix(first, keys, row, 0),
                prefixDecides ? (a, b) -> 0 : (a, b) -> compare(store, order, a, b));
    }

    /** Compares two rows of a store. */
    public static int compare(RowStore store, List<SortKey> order, int a, int b) {
        int comparison = 0;
        for (int key = 0; key < order.size() && comparison == 0; key++) {
            Vector values = store.vector(order.get(key).column());
            comparison = RowOrder.compare(order.get(key), values, a, values, b);
        }
        return comparison;
    }

    /**
     * Sorts, and leaves rows that tie in their order.
     *
     * @param prefix abridges a row, so that {@code order} is asked only about rows with equal prefixes
     */
    private void sort(IntToLongFunction prefix, IntBinaryOperator order) {
        prefixes.ensure((long) count * Long.BYTES);
        sparePrefixes.ensure((long) count * Long.BYTES);
        spareRows.ensure((long) count * Integer.BYTES);
        long varying = 0;
        int descents = 0;
        for (int place = 0; place < count; place++) {
            Cancellation.checkAt(place);
            long word = prefix.applyAsLong(get(place));
            prefixes.setLong(place, word);
            varying |= word ^ prefixes.getLong(0);
            descents += place > 0 && word < prefixes.getLong(place - 1) ? 1 : 0;
        }
        if (descents < RADIX_SORT_FROM_RUNS) {
            mergeRuns(0, count, order);
            return;
        }
        for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
            if ((byte) (varying >>> shift) != 0) {
                sortByDigit(shift);
            }
        }
        for (int from = 0, to = 1; from < count; from = to++) {
            while (to < count && prefixes.getLong(to) == prefixes.getLong(from)) {
                to++;
            }
            Cancellation.checkAt(from);
            mergeRuns(from, to, order);
        }
    }

    private void sortByDigit(int shift) {
        Cancellation.check();
        int[] starts = new int[DIGITS + 1];
        for (int place = 0; place < count; place++) {
            starts[digit(place, shift) + 1]++;
        }
        for (int digit = 1; digit < DIGITS; digit++) {
            starts[digit] += starts[digit - 1];
        }
        for (int place = 0; place < count; place++) {
            moveToSpare(place, starts[digit(place, shift)]++);
        }
        takeFromSpare(0, count);
    }

    private int digit(int place, int shift) {
        return (int) ((prefixes.getLong(place) ^ Long.MIN_VALUE) >>> shift) & (DIGITS - 1);
    }

    /** A merge sort of the runs that it finds. Each thread's rows often are one. */
    private void mergeRuns(int first, int end, IntBinaryOperator order) {
        while (endOfRun(first, end, order) < end) {
            for (int from = first, to; from < end; from = to) {
                int middle = endOfRun(from, end, order);
                to = endOfRun(middle, end, order);
                merge(from, middle, to, order);
            }
            takeFromSpare(first, end);
        }
    }

    private int endOfRun(int from, int limit, IntBinaryOperator order) {
        int end = Math.min(limit, from + 1);
        while (end < limit && inOrder(end - 1, end, order)) {
            Cancellation.checkAt(end++);
        }
        return end;
    }

    private void moveToSpare(int from, int to) {
        spareRows.setInt(to, get(from));
        sparePrefixes.setLong(to, prefixes.getLong(from));
    }

    private void takeFromSpare(long from, long to) {
        rows.write(from * Integer.BYTES, spareRows, from * Integer.BYTES, (to - from) * Integer.BYTES);
        prefixes.write(from * Long.BYTES, sparePrefixes, from * Long.BYTES, (to - from) * Long.BYTES);
    }

    private void merge(int from, int middle, int to, IntBinaryOperator order) {
        int left = from;
        int right = middle;
        for (int place = from; place < to; place++) {
            Cancellation.checkAt(place);
            int taken = left < middle && (right == to || inOrder(left, right, order)) ? left++ : right++;
            moveToSpare(taken, place);
        }
    }

    private boolean inOrder(int a, int b, IntBinaryOperator order) {
        long first = prefixes.getLong(a);
        long second = prefixes.getLong(b);
        return first == second ? order.applyAsInt(get(a), get(b)) <= 0 : first < second;
    }

    /** Moves the rows of some rising ranks to those places, by quickselect. Random pivots leave no input that is always slow. */
    void select(int[] ranks, IntBinaryOperator order) {
        select(0, count, ranks, 0, ranks.length, order);
    }

    private void select(int from, int to, int[] ranks, int firstRank, int endRank, IntBinaryOperator order) {
        if (firstRank == endRank || to - from < 2) {
            return;
        }
        int pivot = get(ThreadLocalRandom.current().nextInt(from, to));
        int below = from;
        int above = to;
        for (int place = from, step = 0; place < above; step++) {
            Cancellation.checkAt(step);
            int comparison = order.applyAsInt(get(place), pivot);
            if (comparison < 0) {
                swap(below++, place++);
            } else if (comparison > 0) {
                swap(place, --above);
            } else {
                place++;
            }
        }
        select(from, below, ranks, firstRank, firstAtLeast(below, ranks, firstRank, endRank), order);
        select(above, to, ranks, firstAtLeast(above, ranks, firstRank, endRank), endRank, order);
    }

    private static int firstAtLeast(int place, int[] ranks, int from, int to) {
        int found = from;
        while (found < to && ranks[found] < place) {
            found++;
        }
        return found;
    }

    private void swap(int a, int b) {
        int row = get(a);
        rows.setInt(a, get(b));
        rows.setInt(b, row);
    }
}
