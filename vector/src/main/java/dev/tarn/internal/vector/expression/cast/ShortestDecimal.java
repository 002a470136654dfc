package dev.tarn.internal.vector.expression.cast;

import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import java.util.stream.LongStream;

/**
 * Finds the shortest decimal that reads back as a floating-point number, with no object for it. For one thread.
 *
 * <p>It is only the quick way, for numbers of usual sizes: {@link NumberText#formatFloating} defines the digits.
 */
public final class ShortestDecimal {
    /*
     * The number is mantissa * 2^exponent, and all within half of 2^exponent reads back as it. Of the multiples of the next higher
     * power of ten at most one lies that near, and is then the shortest but for its zeros. If none does, the nearest multiple of the next
     * lower power is the answer. The idea is from Giulietti, "The Schubfach way to render doubles". Here the arithmetic is exact.
     */

    private static final int LOWEST_EXPONENT = -88;
    private static final long[] POWERS_OF_FIVE =
            LongStream.iterate(1, power -> power * 5).limit(28).toArray();

    private final int fractionBits;
    private long digits;
    private int places;
    private boolean exact;

    public ShortestDecimal(Type type) {
        fractionBits = type == Type.Scalar.FLOAT ? 23 : 52;
    }

    /** Takes a number's absolute value, or returns false if that is left to the general way. */
    public boolean find(double value) {
        if (value == 0) {
            digits = 0;
            places = 0;
            return true;
        }
        int exponent = Math.getExponent(value) - fractionBits;
        if (exponent < LOWEST_EXPONENT || !(Math.abs(value) < 0x1p62)) {
            return false;
        }
        long fraction = (Double.doubleToRawLongBits(value) & ((1L << 52) - 1)) >>> (52 - fractionBits);
        long mantissa = 1L << fractionBits | fraction;
        // 1233 / 4096 is just under log10(2).
        int tens = (Math.abs(exponent) * 1233) >>> 12;
        boolean whole = exponent > 0;
        boolean found = whole ? roundWhole(mantissa, exponent, tens + 1) : roundFraction(mantissa, exponent, tens);
        if (fraction == 0) {
            // Below a power of two the numbers lie closer together, so only its exact value is sure.
            return found && exact;
        }
        return found || (whole ? roundWhole(mantissa, exponent, tens) : roundFraction(mantissa, exponent, tens + 1));
    }

    /** Returns the digits, which may end in zeros. */
    public long digits() {
        return digits;
    }

    /** Returns how many of the digits lie behind the point. It is negative if zeros follow them. */
    public int places() {
        return places;
    }

    /** Rounds to so many places, and returns whether the result reads back. */
    private boolean roundFraction(long mantissa, int exponent, int wanted) {
        long factor = POWERS_OF_FIVE[wanted];
        int shift = -exponent - wanted;
        long low = mantissa * factor;
        digits = Math.multiplyHigh(mantissa, factor) << 1 << (Long.SIZE - 1 - shift) | low >>> shift;
        places = wanted;
        return round(low & ((1L << shift) - 1), 1L << shift, factor, mantissa);
    }

    /** Rounds to a number that ends in so many zeros, and returns whether the result reads back. */
    private boolean roundWhole(long mantissa, int exponent, int zeros) {
        long unit = Numbers.powerOfTen(zeros);
        digits = (mantissa << exponent) / unit;
        places = -zeros;
        return round((mantissa << exponent) - digits * unit, unit, 1L << exponent, mantissa);
    }

    /** Rounds half to even. {@code rest} is what was cut off, and {@code gap} the distance to the next number, both in parts of {@code unit}. */
    private boolean round(long rest, long unit, long gap, long mantissa) {
        exact = rest == 0;
        digits += (unit - 2 * rest - (digits & 1)) >>> 63;
        return 2 * Math.min(rest, unit - rest) + (mantissa & 1) <= gap;
    }
}
