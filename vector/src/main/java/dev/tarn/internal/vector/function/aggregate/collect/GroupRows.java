package dev.tarn.internal.vector.function.aggregate.collect;

import dev.tarn.internal.vector.data.failure.Cancellation;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import java.util.function.IntBinaryOperator;

/** The row numbers of one group at a time, off the heap, since one group may have all the rows. */
final class GroupRows {
    private Buffer rows;
    private Buffer spare;
    private int count;

    GroupRows(Arena arena) {
        this.rows = arena.newBuffer();
        this.spare = arena.newBuffer();
    }

    /** Takes so many rows of a chain, in which {@code links} has each row's successor. */
    GroupRows load(int first, int length, Buffer links) {
        rows.ensure((long) length * Integer.BYTES);
        count = length;
        for (int i = 0, row = first; i < length; i++) {
            Cancellation.checkAt(i);
            row = i == 0 ? first : links.getInt(row);
            rows.setInt(i, row);
        }
        return this;
    }

    int count() {
        return count;
    }

    /** Returns the row at a place. A loop over many places ends when its statement is stopped. */
    int get(int place) {
        Cancellation.checkAt(place);
        return rows.getInt(place);
    }

    /** A merge sort, which leaves rows that tie in their order. */
    void sort(IntBinaryOperator order) {
        spare.ensure((long) count * Integer.BYTES);
        for (long width = 1; width < count; width *= 2) {
            for (long from = 0; from < count; from += 2 * width) {
                merge((int) from, (int) Math.min(count, from + width), (int) Math.min(count, from + 2 * width), order);
            }
            Buffer merged = spare;
            spare = rows;
            rows = merged;
        }
    }

    private void merge(int from, int middle, int to, IntBinaryOperator order) {
        boolean inOrder = middle == to || order.applyAsInt(rows.getInt(middle - 1), rows.getInt(middle)) <= 0;
        int left = from;
        int right = middle;
        for (int i = from; i < to; i++) {
            Cancellation.checkAt(i);
            boolean takesLeft = left < middle
                    && (inOrder || right == to || order.applyAsInt(rows.getInt(left), rows.getInt(right)) <= 0);
            spare.setInt(i, rows.getInt(takesLeft ? left++ : right++));
        }
    }
}
