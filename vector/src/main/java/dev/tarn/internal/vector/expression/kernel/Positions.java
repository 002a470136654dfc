package dev.tarn.internal.vector.expression.kernel;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import java.util.List;

/** A reusable array of row positions, no longer than it has had to be, and the loops over such arrays. */
public final class Positions {
    private int[] array = new int[0];

    /** Returns room for {@code count} positions, with undefined contents. */
    public int[] ensure(int count) {
        if (array.length < count) {
            array = new int[Math.max(count, Math.min(2 * array.length, Batch.MAX_ROWS))];
        }
        return array;
    }

    /** Sets {@code into[i]} to {@code from[at[i]]}, and returns it. It may be the same array as {@code at}. */
    public static int[] gather(int[] from, int[] at, int count, int[] into) {
        for (int i = 0; i < count; i++) {
            into[i] = from[at[i]];
        }
        return into;
    }

    public static boolean mayHaveNulls(List<Column> columns) {
        for (Column column : columns) {
            if (column.values().mayHaveNulls()) {
                return true;
            }
        }
        return false;
    }

    /** Writes the rows in which no column is NULL, and returns how many. */
    public static int withoutNulls(List<Column> columns, int rows, int[] into) {
        int[] candidates = Column.allRows();
        int count = rows;
        for (Column column : columns) {
            if (column.values().mayHaveNulls()) {
                count = keepPresent(column, candidates, count, into);
                candidates = into;
            }
        }
        System.arraycopy(candidates, 0, into, 0, count);
        return count;
    }

    /** Writes those of {@code rows} in which the column is not NULL, perhaps in place, and returns how many. */
    public static int keepPresent(Column column, int[] rows, int count, int[] into) {
        if (column.isConstant() && count > 0) {
            System.arraycopy(rows, 0, into, 0, count);
            return column.isNull(0) ? 0 : count;
        }
        Vector values = column.values();
        int[] ids = column.ids();
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            into[kept] = row;
            kept += values.isNull(ids[row]) ? 0 : 1;
        }
        return kept;
    }

    /** Removes from rising {@code positions} those at the rising indexes {@code taken}, and returns how many remain. */
    public static int removeAt(int[] positions, int count, int[] taken, int takenCount) {
        int kept = 0;
        int next = 0;
        for (int i = 0; i < count; i++) {
            int hit = next < takenCount && taken[next] == i ? 1 : 0;
            positions[kept] = positions[i];
            kept += 1 - hit;
            next += hit;
        }
        return kept;
    }
}
