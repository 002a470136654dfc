package dev.tarn.internal.vector.function.list;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.failure.Cancellation;

/**
 * Walks over the elements of a column of arrays or maps, a batch at a time, however few or many each row has.
 *
 * <p>Of {@code [a, b], NULL, [c]}, the elements {@code a, b, c} have the owners 0, 0, 2 and the positions 1, 2, 1.
 */
public final class ElementBatches {
    private final Column column;
    private final ListVector lists;
    private final int[] indexes;
    private final int[] owners;
    private long left;
    private int row;
    /** How many elements of that row earlier batches had. */
    private int passed;

    private int firstPosition;
    private int count;
    private Column elements;

    public ElementBatches(Column column, int rows) {
        this.column = column;
        this.lists = (ListVector) column.values();
        for (int i = 0; i < rows; i++) {
            left += length(i);
        }
        this.indexes = new int[(int) Math.min(left, Batch.MAX_ROWS)];
        this.owners = new int[indexes.length];
        this.elements = lists.elementsAt(indexes, 0);
    }

    /** Moves to the next batch, if there is one. */
    public boolean next() {
        if (left == 0) {
            return false;
        }
        Cancellation.check();
        count = (int) Math.min(left, indexes.length);
        left -= count;
        firstPosition = passed + 1;
        for (int taken = 0; taken < count; ) {
            int length = length(row);
            int first = lists.start(column.id(row)) + passed;
            int some = Math.min(length - passed, count - taken);
            for (int i = 0; i < some; i++) {
                indexes[taken + i] = first + i;
                owners[taken + i] = row;
            }
            taken += some;
            passed += some;
            if (passed == length) {
                row++;
                passed = 0;
            }
        }
        elements = lists.elementsAt(indexes, count);
        return true;
    }

    private int length(int ofRow) {
        return column.isNull(ofRow) ? 0 : lists.length(column.id(ofRow));
    }

    public int count() {
        return count;
    }

    public Column elements() {
        return elements;
    }

    /** Returns the row of each element. */
    public int[] owners() {
        return owners;
    }

    /** Returns for each element what a column has in its row. */
    public Column spread(Column ofRows) {
        return ofRows.select(owners, count);
    }

    /** Fills a vector with the place of each element in its array, from 1. */
    Column positions(LongVector room) {
        room.clear();
        room.extend(count);
        long position = firstPosition - 1L;
        for (int i = 0; i < count; i++) {
            position = i == 0 || owners[i] == owners[i - 1] ? position + 1 : 1;
            room.set(i, position);
        }
        return Column.flat(room);
    }

    /** Makes NULL those of the last results whose array is. */
    public static void passNulls(Column lists, int rows, Vector results) {
        if (lists.values().mayHaveNulls()) {
            int first = results.size() - rows;
            for (int i = 0; i < rows; i++) {
                if (lists.isNull(i)) {
                    results.setNull(first + i);
                }
            }
        }
    }
}
