package dev.tarn.internal.vector.function.aggregate.collect;

import dev.tarn.internal.vector.data.failure.Cancellation;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntBinaryOperator;
import java.util.function.IntToLongFunction;

/** The row numbers of one group at a time, off the heap, since one group may have all the rows. */
final class GroupRows {
    private Buffer rows;
    private Buffer spareRows;
    private Buffer prefixes;
    private Buffer sparePrefixes;
    private int count;

    GroupRows(Arena arena) {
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

    int count() {
        return count;
    }

    int get(int place) {
        return rows.getInt(place);
    }

    /**
     * A merge sort, which leaves rows that tie in their order. It merges the runs that it finds, and each thread's rows often are one.
     *
     * @param prefix abridges a row, so that {@code order} is asked only about rows with equal prefixes
     */
    void sort(IntToLongFunction prefix, IntBinaryOperator order) {
        prefixes.ensure((long) count * Long.BYTES);
        for (int place = 0; place < count; place++) {
            Cancellation.checkAt(place);
            prefixes.setLong(place, prefix.applyAsLong(get(place)));
        }
        while (count > 1 && endOfRun(0, order) < count) {
            spareRows.ensure((long) count * Integer.BYTES);
            sparePrefixes.ensure((long) count * Long.BYTES);
            for (int from = 0, to; from < count; from = to) {
                int middle = endOfRun(from, order);
                to = middle == count ? count : endOfRun(middle, order);
                merge(from, middle, to, order);
            }
            Buffer merged = spareRows;
            spareRows = rows;
            rows = merged;
            merged = sparePrefixes;
            sparePrefixes = prefixes;
            prefixes = merged;
        }
    }

    private int endOfRun(int from, IntBinaryOperator order) {
        int end = from + 1;
        while (end < count && inOrder(end - 1, end, order)) {
            Cancellation.checkAt(end++);
        }
        return end;
    }

    private void merge(int from, int middle, int to, IntBinaryOperator order) {
        int left = from;
        int right = middle;
        for (int place = from; place < to; place++) {
            Cancellation.checkAt(place);
            int taken = left < middle && (right == to || inOrder(left, right, order)) ? left++ : right++;
            spareRows.setInt(place, get(taken));
            sparePrefixes.setLong(place, prefixes.getLong(taken));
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
