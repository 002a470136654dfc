package dev.tarn.internal.vector.data.batch;

import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import java.util.List;
import java.util.function.Consumer;

/** Rows that an operator keeps, column by column. */
public final class RowStore implements AutoCloseable {
    private final List<Vector> vectors;
    /** The same, for the loops that go row by row. */
    private final Vector[] columns;

    private int size;

    public RowStore(List<Type> types, Arena arena) {
        this.vectors = Vector.createAll(types, arena);
        this.columns = vectors.toArray(Vector[]::new);
    }

    public List<Vector> vectors() {
        return vectors;
    }

    public Vector vector(int column) {
        return columns[column];
    }

    public int size() {
        return size;
    }

    public long byteSize() {
        long bytes = 0;
        for (Vector vector : columns) {
            bytes += vector.byteSize();
        }
        return bytes;
    }

    public void append(Batch batch) {
        for (int i = 0; i < vectors.size(); i++) {
            append(vectors.get(i), batch.column(i), batch.rows());
        }
        size = Math.addExact(size, batch.rows());
    }

    /**
     * Appends to each store the rows of a batch at its positions. It goes a column at a time, since the CPU's cache can hold one
     * where it cannot hold the batch.
     */
    public static void scatter(Batch batch, List<RowStore> stores, List<int[]> positions) {
        for (int i = 0; i < batch.columns().size(); i++) {
            Column column = batch.column(i);
            for (int store = 0; store < stores.size(); store++) {
                int[] rows = positions.get(store);
                append(stores.get(store).vector(i), column.select(rows, rows.length), rows.length);
            }
        }
        for (int store = 0; store < stores.size(); store++) {
            stores.get(store).size += positions.get(store).length;
        }
    }

    private static void append(Vector into, Column from, int count) {
        into.append(from, count);
    }

    public void append(RowStore from, int row) {
        for (int i = 0; i < columns.length; i++) {
            columns[i].append(from.columns[i], row);
        }
        size++;
    }

    /** Views the rows with the first {@code count} of these numbers. */
    public Batch select(int[] rows, int count) {
        return Batch.select(vectors, rows, count);
    }

    /** Views as many rows as a batch holds, starting at {@code first}. */
    public Batch batchAt(int first) {
        int count = Math.min(Batch.MAX_ROWS, size - first);
        return select(Column.range(first, count), count);
    }

    /** Returns a reader of all rows, in order. */
    public BatchReader reader() {
        return new BatchReader() {
            private int next;

            @Override
            public Poll poll() {
                if (next == size) {
                    return Poll.Done.DONE;
                }
                Batch batch = batchAt(next);
                next += batch.rows();
                return new Poll.Ready(batch);
            }
        };
    }

    /** Replaces the contents with {@code count} rows that {@code filler} appends to each vector. */
    public void refill(int count, Consumer<List<Vector>> filler) {
        clear();
        filler.accept(vectors);
        size = count;
    }

    public void clear() {
        vectors.forEach(Vector::clear);
        size = 0;
    }

    /** Frees the memory ahead of the arena, leaving an empty store. */
    @Override
    public void close() {
        vectors.forEach(Vector::close);
        size = 0;
    }
}
