package dev.tarn.internal.storage.format.parquet.writer.encode;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;

/**
 * Doubles as longs in the same order, with -0.0 below 0.0 and NaN on top. Dictionaries and bounds then need no code of
 * their own for floating-point values, and keep the sign of a zero.
 */
public final class Ranks {
    public static final long NAN = of(Double.NaN);

    private Ranks() {}

    public static long of(double value) {
        return flip(Double.doubleToLongBits(value));
    }

    public static double toDouble(long rank) {
        return Double.longBitsToDouble(flip(rank));
    }

    private static long flip(long bits) {
        return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }

    public static Column of(Column doubles, int count, LongVector into) {
        into.reset(count);
        for (int row = 0; row < count; row++) {
            if (doubles.isNull(row)) {
                into.setNull(row);
            } else {
                into.set(row, of(doubles.doubles().get(doubles.id(row))));
            }
        }
        return Column.flat(into);
    }
}
