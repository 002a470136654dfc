package dev.tarn.internal.vector.operator.hash;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.expression.kernel.Positions;

/** Compares keys, a column at a time. */
final class KeyKernels {
    private KeyKernels() {}

    /** Marks in {@code differs} those of the scratch's first rows that are not the stored key with the row's number. */
    static void compare(Column column, Vector stored, int[] numbers, HashBuffers scratch, int count) {
        int[] ids = column.ids();
        int[] rows = scratch.rows;
        boolean[] differs = scratch.differs;
        Vector values = column.values();
        boolean present = !values.mayHaveNulls() && !stored.mayHaveNulls();
        if (present && values instanceof LongVector longs) {
            LongVector storedLongs = (LongVector) stored;
            for (int i = 0; i < count; i++) {
                differs[i] |= longs.get(ids[rows[i]]) != storedLongs.get(numbers[rows[i]]);
            }
        } else if (present && values instanceof BytesVector bytes) {
            BytesVector storedBytes = (BytesVector) stored;
            scratch.touched = storedBytes.touch(Positions.gather(numbers, rows, count, scratch.added), count);
            for (int i = 0; i < count; i++) {
                differs[i] |= !bytes.isEqual(ids[rows[i]], storedBytes, scratch.added[i]);
            }
        } else {
            for (int i = 0; i < count; i++) {
                differs[i] |= values.compare(ids[rows[i]], stored, numbers[rows[i]]) != 0;
            }
        }
    }
}
