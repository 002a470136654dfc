package dev.tarn.internal.vector.operator.sort;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.Int128Vector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.List;

/** The order that some sort keys give to rows. */
public final class RowOrder {
    private final SortKey[] keys;

    RowOrder(List<SortKey> keys) {
        this.keys = keys.toArray(SortKey[]::new);
    }

    int width() {
        return keys.length;
    }

    SortKey key(int index) {
        return keys[index];
    }

    /** Compares two rows by the keys from {@code firstKey} on. */
    @PerValue
    int compare(RowStore a, int rowA, RowStore b, int rowB, int firstKey) {
        for (int i = firstKey; i < keys.length; i++) {
            int order = compare(keys[i], a.vector(keys[i].column()), rowA, b.vector(keys[i].column()), rowB);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    /** Writes the rows of a batch that precede a stored row, and returns how many. */
    int selectPreceding(Batch batch, RowStore other, int otherRow, int[] positions) {
        Column first = batch.column(keys[0].column());
        long bound = prefix(other, otherRow);
        int found = 0;
        for (int row = 0; row < batch.rows(); row++) {
            long prefix = prefix(keys[0], first.values(), first.id(row), 0);
            if (prefix < bound || (prefix == bound && precedes(batch, row, other, otherRow))) {
                positions[found++] = row;
            }
        }
        return found;
    }

    @PerValue
    private boolean precedes(Batch batch, int row, RowStore other, int otherRow) {
        for (SortKey key : keys) {
            Column column = batch.column(key.column());
            int order = compare(key, column.values(), column.id(row), other.vector(key.column()), otherRow);
            if (order != 0) {
                return order < 0;
            }
        }
        return false;
    }

    /** Orders two values as one sort key does. */
    public static int compare(SortKey key, Vector a, int indexA, Vector b, int indexB) {
        int order = a.compare(indexA, b, indexB);
        boolean reversed = (a.isNull(indexA) || b.isNull(indexB)) ? key.nullsFirst() : key.descending();
        return reversed ? -order : order;
    }

    /** Abridges a row's first key. Rows with different prefixes are in the prefixes' order; equal ones say nothing. */
    long prefix(RowStore rows, int row) {
        return keys.length == 0 ? 0 : prefix(keys[0], rows.vector(keys[0].column()), row, 0);
    }

    /** Abridges one key, from an offset if it is bytes. */
    @PerValue
    public static long prefix(SortKey key, Vector values, int row, int offset) {
        if (values.isNull(row)) {
            return key.nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
        }
        long rising = offset == 0 ? risingPrefix(values, row) : wordAt((BytesVector) values, row, offset);
        return key.descending() ? ~rising : rising;
    }

    @PerValue
    private static long wordAt(BytesVector bytes, int row, int offset) {
        int rest = bytes.length(row) - offset;
        long start = bytes.start(row) + offset;
        long word =
                rest >= Long.BYTES ? bytes.data().longAt(start) : bytes.data().bytesAt(start, Math.max(0, rest));
        return Long.reverseBytes(word) ^ Long.MIN_VALUE;
    }

    /** Abridges a value that is not NULL in the same way. An integer is its own prefix. */
    @PerValue
    public static long risingPrefix(Vector values, int row) {
        if (values instanceof LongVector longs) {
            return longs.get(row);
        }
        if (values instanceof BytesVector bytes) {
            return wordAt(bytes, row, 0);
        }
        if (values instanceof DoubleVector doubles) {
            long bits = Double.doubleToLongBits(doubles.get(row) + 0.0);
            return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
        }
        if (values instanceof Int128Vector wide) {
            boolean fitsLong = wide.high(row) == wide.low(row) >> 63;
            return fitsLong ? wide.low(row) : (wide.high(row) >> 63) ^ Long.MAX_VALUE;
        }
        return 0;
    }
}
