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
        Vector values = column.values();
        boolean present = !values.mayHaveNulls() && !stored.mayHaveNulls();
        int[] keys = Positions.gather(numbers, scratch.rows, count, scratch.added);
        if (present && values instanceof LongVector longs) {
            compareLongs(longs, column.ids(), (LongVector) stored, keys, scratch, count);
        } else if (present && values instanceof BytesVector bytes) {
            scratch.touched = ((BytesVector) stored).touch(keys, count);
            compareBytes(bytes, column.ids(), (BytesVector) stored, keys, scratch, count);
        } else {
            compareAny(values, column.ids(), stored, keys, scratch, count);
        }
    }

    private static void compareLongs(
            LongVector values, int[] ids, LongVector stored, int[] keys, HashBuffers scratch, int count) {
        for (int i = 0; i < count; i++) {
            scratch.differs[i] |= values.get(ids[scratch.rows[i]]) != stored.get(keys[i]);
        }
    }

    private static void compareBytes(
            BytesVector values, int[] ids, BytesVector stored, int[] keys, HashBuffers scratch, int count) {
        for (int i = 0; i < count; i++) {
            scratch.differs[i] |= !values.isEqual(ids[scratch.rows[i]], stored, keys[i]);
        }
    }

    private static void compareAny(
            Vector values, int[] ids, Vector stored, int[] keys, HashBuffers scratch, int count) {
        for (int i = 0; i < count; i++) {
            scratch.differs[i] |= values.compare(ids[scratch.rows[i]], stored, keys[i]) != 0;
        }
    }
}
