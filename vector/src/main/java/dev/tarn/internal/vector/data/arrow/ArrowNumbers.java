package dev.tarn.internal.vector.data.arrow;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.FixedWidthVector;
import dev.tarn.internal.vector.data.batch.Int128Vector;
import dev.tarn.internal.vector.data.memory.Buffer;

/** The kernels that bring numbers to the widths of Arrow's types. */
final class ArrowNumbers {
    private ArrowNumbers() {}

    /** Writes the first rows of a column, at least one, to the start of a buffer, in {@code width} bytes each. */
    static void copy(Column from, int count, int width, Buffer to) {
        Buffer values = ((FixedWidthVector) from.values()).data();
        int[] ids = from.ids();
        boolean wide = from.values() instanceof Int128Vector;
        if (width == (wide ? 2 * Long.BYTES : Long.BYTES) && from.isRange(count)) {
            to.write(0, values, (long) ids[0] * width, (long) count * width);
        } else if (wide) {
            wides(values, ids, count, to);
        } else if (width == Float.BYTES && from.values() instanceof DoubleVector) {
            floats(values, ids, count, to);
        } else {
            switch (width) {
                case Byte.BYTES -> bytes(values, ids, count, to);
                case Short.BYTES -> shorts(values, ids, count, to);
                case Integer.BYTES -> ints(values, ids, count, to);
                case Long.BYTES -> longs(values, ids, count, to);
                default -> widened(values, ids, count, to);
            }
        }
    }

    private static void bytes(Buffer values, int[] ids, int count, Buffer to) {
        for (int row = 0; row < count; row++) {
            to.putByteAt(row, (byte) values.getLong(ids[row]));
        }
    }

    private static void shorts(Buffer values, int[] ids, int count, Buffer to) {
        for (int row = 0; row < count; row++) {
            long value = values.getLong(ids[row]);
            to.putByteAt(2L * row, (byte) value);
            to.putByteAt(2L * row + 1, (byte) (value >> Byte.SIZE));
        }
    }

    private static void ints(Buffer values, int[] ids, int count, Buffer to) {
        for (int row = 0; row < count; row++) {
            to.setInt(row, (int) values.getLong(ids[row]));
        }
    }

    private static void longs(Buffer values, int[] ids, int count, Buffer to) {
        for (int row = 0; row < count; row++) {
            to.setLong(row, values.getLong(ids[row]));
        }
    }

    private static void floats(Buffer values, int[] ids, int count, Buffer to) {
        for (int row = 0; row < count; row++) {
            to.setInt(row, Float.floatToRawIntBits((float) values.getDouble(ids[row])));
        }
    }

    private static void widened(Buffer values, int[] ids, int count, Buffer to) {
        for (int row = 0; row < count; row++) {
            long value = values.getLong(ids[row]);
            to.setLong(2 * row, value);
            to.setLong(2 * row + 1, value >> 63);
        }
    }

    private static void wides(Buffer values, int[] ids, int count, Buffer to) {
        for (int row = 0; row < count; row++) {
            to.setLong(2 * row, values.getLong(2 * ids[row]));
            to.setLong(2 * row + 1, values.getLong(2 * ids[row] + 1));
        }
    }

    /** Writes zeros in place of some values. */
    static void erase(boolean[] which, int count, int width, Buffer values) {
        for (int row = 0; row < count; row++) {
            if (which[row]) {
                switch (width) {
                    case Integer.BYTES -> values.setInt(row, 0);
                    case Long.BYTES -> values.setLong(row, 0);
                    default -> values.fill((long) row * width, width, (byte) 0);
                }
            }
        }
    }
}
