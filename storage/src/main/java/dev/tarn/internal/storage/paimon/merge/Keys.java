package dev.tarn.internal.storage.paimon.merge;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import java.util.Objects;

/** Tells primary keys apart as Paimon does. */
public final class Keys {
    private Keys() {}

    /** Compares rows of two batches of key columns. The last column is the likeliest to differ. */
    public static boolean areEqual(Batch one, int row, Batch other, int otherRow) {
        for (int key = one.columns().size() - 1; key >= 0; key--) {
            Column mine = one.column(key);
            Column theirs = other.column(key);
            // To Paimon, the two zeros are two keys.
            if (mine.values().compare(mine.id(row), theirs.values(), theirs.id(otherRow)) != 0
                    || (mine.values() instanceof DoubleVector
                            && !Objects.equals(mine.getValue(row), theirs.getValue(otherRow)))) {
                return false;
            }
        }
        return true;
    }
}
