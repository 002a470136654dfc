package dev.tarn.internal.vector.batch;

import static java.util.Objects.checkIndex;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Some rows, column by column. Valid until its maker is asked for the next batch. */
public record Batch(List<Column> columns, int rows) {
    public static final int MAX_ROWS = 4096;
    /** Stands for "nothing this time" whatever the columns would have been. */
    public static final Batch EMPTY = new Batch(List.of(), 0);

    public Batch {
        checkIndex(rows, MAX_ROWS + 1);
    }

    /** Views the first {@code rows} values of each vector. */
    public static Batch flat(List<? extends Vector> vectors, int rows) {
        List<Column> columns = new ArrayList<>(vectors.size());
        for (Vector vector : vectors) {
            columns.add(Column.flat(vector));
        }
        return new Batch(columns, rows);
    }

    public Column column(int index) {
        return columns.get(index);
    }

    public boolean isEmpty() {
        return rows == 0;
    }

    /** Returns the rows at the first {@code count} positions, copying no value. It may keep {@code positions}. */
    public Batch select(int[] positions, int count) {
        List<Column> selected = new ArrayList<>(columns.size());
        for (Column column : columns) {
            selected.add(column.select(positions, count));
        }
        return new Batch(selected, count);
    }

    /** Returns {@code count} rows starting at {@code from}. */
    public Batch slice(int from, int count) {
        return from == 0
                ? new Batch(columns, count)
                : select(Arrays.copyOfRange(Column.allRows(), from, from + count), count);
    }
}
