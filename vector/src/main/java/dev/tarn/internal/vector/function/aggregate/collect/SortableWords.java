package dev.tarn.internal.vector.function.aggregate.collect;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Arithmetic;

/** Values that fit a word, as longs that sort as they do, and the arithmetic that percentiles do with them. */
public final class SortableWords {
    private SortableWords() {}

    public static long of(Vector values, int index) {
        return values instanceof DoubleVector doubles ? of(doubles.get(index)) : ((LongVector) values).get(index);
    }

    /** Returns a long that sorts as {@link Double#compare} does. */
    static long of(double value) {
        return flip(Double.doubleToLongBits(value));
    }

    public static void append(long word, Vector into) {
        if (into instanceof DoubleVector doubles) {
            doubles.append(toDouble(word));
        } else {
            ((LongVector) into).append(word);
        }
    }

    /** Returns what lies a share of the way between two values. */
    public static long between(long from, long to, double share, Type type) {
        if (from == to) {
            return from;
        }
        return type.layout() == Layout.DOUBLE
                ? of(Fractions.interpolate(toDouble(from), toDouble(to), share, type))
                : (Long) Fractions.interpolateExact(from, to, share, type);
    }

    public static long distance(long a, long b, Type type) {
        if (type.layout() == Layout.DOUBLE) {
            return of(Arithmetic.narrow(Math.abs(toDouble(a) - toDouble(b)), type));
        }
        long distance = Math.max(a, b) - Math.min(a, b);
        if (distance < 0) {
            throw new TarnException(ErrorKind.OUT_OF_RANGE, "Two values lie too far apart to tell their deviation.");
        }
        return distance;
    }

    private static double toDouble(long word) {
        return Double.longBitsToDouble(flip(word));
    }

    /** It is its own inverse. */
    private static long flip(long bits) {
        return bits ^ (bits >> 63 >>> 1);
    }
}
