package dev.tarn.internal.vector.sort;

import dev.tarn.internal.vector.batch.Batch;
import dev.tarn.internal.vector.batch.BytesVector;
import dev.tarn.internal.vector.batch.Column;
import dev.tarn.internal.vector.batch.DoubleVector;
import dev.tarn.internal.vector.batch.Int128Vector;
import dev.tarn.internal.vector.batch.LongVector;
import dev.tarn.internal.vector.batch.RowStore;
import dev.tarn.internal.vector.batch.Vector;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.List;

/** The order that some sort keys give to rows. */
public final class RowOrder {
    private final List<SortKey> keys;

    RowOrder(List<SortKey> keys) {
        this.keys = keys;
    }

    int compare(RowStore a, int rowA, RowStore b, int rowB) {
        for (SortKey key : keys) {
            int order = compare(key, a.vector(key.column()), rowA, b.vector(key.column()), rowB);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    boolean precedes(Batch batch, int row, RowStore other, int otherRow) {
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
        if (keys.isEmpty()) {
            return 0;
        }
        SortKey key = keys.get(0);
        Vector values = rows.vector(key.column());
        if (values.isNull(row)) {
            return key.nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
        }
        return key.descending() ? ~risingPrefix(values, row) : risingPrefix(values, row);
    }

    /** Abridges a value that is not NULL in the same way. An integer is its own prefix. */
    public static long risingPrefix(Vector values, int row) {
        if (values instanceof LongVector longs) {
            return longs.get(row);
        }
        if (values instanceof BytesVector bytes) {
            if (bytes.length(row) >= Long.BYTES) {
                return Long.reverseBytes(bytes.data().longAt(bytes.start(row))) ^ Long.MIN_VALUE;
            }
            long word = 0;
            for (int i = 0; i < Long.BYTES; i++) {
                word = word << 8 | (i < bytes.length(row) ? bytes.data().byteAt(bytes.start(row) + i) & 0xFF : 0);
            }
            return word ^ Long.MIN_VALUE;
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
