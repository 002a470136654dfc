package dev.tarn.internal.vector.operator.window;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.operator.hash.KeyLookup;
import dev.tarn.internal.vector.operator.hash.KeyTable;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.Plan;

/**
 * The different arguments in a frame that moves, which are numbered from 0, with how often each is there and where first. A move
 * takes time by the rows that enter and leave.
 */
final class FrameValues {
    private static final int NONE = -1;

    private final AggregateCall call;
    private final boolean keepsNulls;
    private final RowStore rows;
    private final int rowCount;
    private final KeyTable table;
    private final KeyLookup numbering;
    /** For each row, the number of its value, and the next row that has the same. */
    private final Buffer valueOfRow;

    private final Buffer nextRows;
    /** For each value. */
    private final Buffer counts;

    private final Buffer firstRows;
    private int numbered;
    private Frame frame = Frame.EMPTY;

    /** Is told of each row that has entered or left. */
    @FunctionalInterface
    interface Listener {
        /** Takes the row's value, how often it was in the frame before, and its first row then, if it had any. */
        void changed(int value, int countBefore, int firstBefore);
    }

    FrameValues(AggregateCall call, boolean keepsNulls, Plan.Window plan, RowStore rows, int count, Arena arena) {
        this.call = call;
        this.keepsNulls = keepsNulls;
        this.rows = rows;
        this.rowCount = count;
        this.table = new KeyTable(
                call.arguments().stream()
                        .map(column -> plan.input().fields().get(column).type())
                        .toList(),
                arena);
        this.numbering = table.newAdder();
        this.valueOfRow = arena.newBuffer();
        this.nextRows = arena.newBuffer();
        this.counts = arena.newBuffer();
        this.firstRows = arena.newBuffer();
        valueOfRow.ensure((long) count * Integer.BYTES);
        nextRows.ensure((long) count * Integer.BYTES);
    }

    /** Numbers a batch of rows, and returns true when none is left. */
    boolean prepareStep() {
        if (numbered == rowCount) {
            return true;
        }
        int count = Math.min(Batch.MAX_ROWS, rowCount - numbered);
        Batch arguments = rows.select(Column.range(numbered, count), count).project(call.arguments());
        int[] numbers = new int[count];
        numbering.lookUp(arguments, numbers);
        for (int i = 0; i < count; i++, numbered++) {
            boolean admitted = Admission.passes(call, rows, numbered) && (keepsNulls || !hasNull(arguments, i));
            valueOfRow.setInt(numbered, admitted ? numbers[i] : NONE);
        }
        if (numbered == rowCount) {
            table.dropIndex();
            link();
        }
        return false;
    }

    private static boolean hasNull(Batch arguments, int row) {
        for (Column column : arguments.columns()) {
            if (column.isNull(row)) {
                return true;
            }
        }
        return false;
    }

    private void link() {
        long bytes = (long) size() * Integer.BYTES;
        counts.ensure(bytes);
        counts.fill(0, bytes, (byte) 0);
        firstRows.ensure(bytes);
        firstRows.fill(0, bytes, (byte) NONE);
        for (int row = rowCount - 1; row >= 0; row--) {
            int value = valueOfRow.getInt(row);
            if (value != NONE) {
                nextRows.setInt(row, first(value));
                firstRows.setInt(value, row);
            }
        }
    }

    /** Returns how many values have a number. */
    int size() {
        return table.size();
    }

    int count(int value) {
        return counts.getInt(value);
    }

    /** Returns the frame's first row with a value that it has, and some row with one that has been in it. */
    int first(int value) {
        return firstRows.getInt(value);
    }

    void moveTo(Frame target, Listener listener) {
        target.visitRowsOutside(frame, row -> enter(row, listener));
        frame.visitRowsOutside(target, row -> leave(row, target, listener));
        frame = target;
    }

    private void enter(int row, Listener listener) {
        int value = valueOfRow.getInt(row);
        if (value != NONE) {
            int count = count(value);
            int first = first(value);
            counts.setInt(value, count + 1);
            firstRows.setInt(value, count == 0 ? row : Math.min(first, row));
            listener.changed(value, count, first);
        }
    }

    private void leave(int row, Frame target, Listener listener) {
        int value = valueOfRow.getInt(row);
        if (value == NONE) {
            return;
        }
        int count = count(value);
        int first = first(value);
        counts.setInt(value, count - 1);
        if (first == row && count > 1) {
            // Rows leave in order, so the later ones of both frames are there.
            int next = nextRows.getInt(row);
            while (!frame.contains(next) && !target.contains(next)) {
                next = nextRows.getInt(next);
            }
            firstRows.setInt(value, next);
        }
        listener.changed(value, count, first);
    }
}
