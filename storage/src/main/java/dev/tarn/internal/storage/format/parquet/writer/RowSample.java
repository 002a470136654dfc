package dev.tarn.internal.storage.format.parquet.writer;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.RowWidths;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import java.io.IOException;
import java.util.List;

/** A copy of a file's first rows, which wait until they have decided its schema. */
final class RowSample implements AutoCloseable {
    private static final long MAX_BYTES = 8 << 20;

    private final Arena arena;
    private final List<Vector> columns;
    private final RowWidths widths = new RowWidths();
    private int rowsLeft;
    private long bytesLeft;

    RowSample(FileLayout layout, Arena parent) {
        this.arena = parent.newChild();
        this.columns = Vector.createAll(
                layout.columns().stream().map(OutputColumn::type).toList(), arena);
        this.rowsLeft = layout.shredding().sampleRows();
        this.bytesLeft = Math.min(MAX_BYTES, layout.sizes().rowGroupBytes() / 2);
    }

    /** Takes the rows from {@code from} up to {@code to} or until it is full, and returns the first that it left. */
    int add(Batch batch, int from, int to) {
        Batch slice = batch.slice(from, Math.min(rowsLeft, to - from));
        int count = widths.rowsReaching(slice, bytesLeft);
        for (int column = 0; column < columns.size(); column++) {
            columns.get(column).append(slice.column(column), count);
        }
        rowsLeft -= count;
        bytesLeft -= widths.bytesTaken();
        return from + count;
    }

    boolean isFull() {
        return rowsLeft == 0 || bytesLeft <= 0;
    }

    boolean isEmpty() {
        return columns.get(0).size() == 0;
    }

    List<Vector> columns() {
        return columns;
    }

    void writeTo(RowGroupWriter writer) throws IOException {
        int rows = columns.get(0).size();
        for (int next = 0; next < rows; ) {
            int count = Math.min(Batch.MAX_ROWS, rows - next);
            next += writer.write(Batch.select(columns, Column.range(next, count), count), 0, count);
        }
    }

    @Override
    public void close() {
        arena.close();
    }
}
