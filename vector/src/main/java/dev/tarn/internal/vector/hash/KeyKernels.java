package dev.tarn.internal.vector.hash;

import dev.tarn.internal.vector.batch.Batch;
import dev.tarn.internal.vector.batch.Column;
import dev.tarn.internal.vector.batch.Hashes;
import dev.tarn.internal.vector.batch.LongVector;
import dev.tarn.internal.vector.batch.Vector;
import java.util.Arrays;

/** Hashes and compares keys, a column at a time. */
public final class KeyKernels {
    private KeyKernels() {}

    /** Writes a hash of each row of {@code keys}. */
    public static void hash(Batch keys, long[] hashes) {
        int rows = keys.rows();
        Arrays.fill(hashes, 0, rows, 0);
        for (Column column : keys.columns()) {
            int[] ids = column.ids();
            Vector values = column.values();
            if (column.isConstant()) {
                long hash = values.hash(0);
                for (int row = 0; row < rows; row++) {
                    hashes[row] = Hashes.combine(hashes[row], hash);
                }
            } else if (values instanceof LongVector longs && !longs.mayHaveNulls()) {
                for (int row = 0; row < rows; row++) {
                    hashes[row] = Hashes.combine(hashes[row], Hashes.of(longs.get(ids[row])));
                }
            } else {
                for (int row = 0; row < rows; row++) {
                    hashes[row] = Hashes.combine(hashes[row], values.hash(ids[row]));
                }
            }
        }
    }

    /** Sets {@code differs[i]} where row {@code rows[i]} of the column is not the stored key with that row's number. */
    static void compare(Column column, int[] rows, int count, Vector stored, int[] numbers, boolean[] differs) {
        int[] ids = column.ids();
        Vector values = column.values();
        if (values instanceof LongVector longs && !longs.mayHaveNulls() && !stored.mayHaveNulls()) {
            LongVector storedLongs = (LongVector) stored;
            for (int i = 0; i < count; i++) {
                differs[i] |= longs.get(ids[rows[i]]) != storedLongs.get(numbers[rows[i]]);
            }
        } else {
            for (int i = 0; i < count; i++) {
                differs[i] |= values.compare(ids[rows[i]], stored, numbers[rows[i]]) != 0;
            }
        }
    }
}
