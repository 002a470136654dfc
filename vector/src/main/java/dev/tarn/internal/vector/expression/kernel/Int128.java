package dev.tarn.internal.vector.expression.kernel;

import dev.tarn.internal.vector.data.batch.Int128Vector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.data.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * A 128-bit integer that is worked on in place, so that a loop over wide decimals makes no objects. An operation that returns false
 * has overflowed, and leaves a value that means nothing. The lowest value, which has no negation, counts as an overflow.
 */
@PerValue
public final class Int128 {
    private static final long HALF = 0xFFFF_FFFFL;
    private static final int DOUBLE_BITS = 53;

    /** Doubles hold the powers of ten up to this one exactly. */
    public static final int EXACT_POWERS = 22;

    private static final double[] DOUBLE_POWERS =
            DoubleStream.iterate(1, power -> power * 10).limit(EXACT_POWERS + 1).toArray();

    private static final Int128[] POWERS = IntStream.rangeClosed(0, Type.Decimal.MAX_PRECISION)
            .mapToObj(BigInteger.TEN::pow)
            .map(power -> new Int128().set(power.shiftRight(Long.SIZE).longValue(), power.longValue()))
            .toArray(Int128[]::new);

    private long high;
    private long low;

    public Int128 set(long newHigh, long newLow) {
        high = newHigh;
        low = newLow;
        return this;
    }

    public Int128 set(long value) {
        return set(value >> 63, value);
    }

    /** Takes a value of a vector of longs or of wide decimals. */
    public Int128 set(Vector values, int index) {
        return values instanceof Int128Vector wide
                ? set(wide.high(index), wide.low(index))
                : set(((LongVector) values).get(index));
    }

    public Int128 setPowerOfTen(int exponent) {
        return set(POWERS[exponent].high, POWERS[exponent].low);
    }

    public boolean isZero() {
        return (high | low) == 0;
    }

    private boolean fitsLong() {
        return high == low >> 63;
    }

    public Int128 negate() {
        return set(low == 0 ? -high : ~high, -low);
    }

    private Int128 negateIf(boolean condition) {
        return condition ? negate() : this;
    }

    public boolean add(Int128 other) {
        long sum = low + other.low;
        long carry = ((low & other.low) | ((low | other.low) & ~sum)) >>> 63;
        long upper = high + other.high + carry;
        boolean wrapped = ((high ^ upper) & (other.high ^ upper)) < 0;
        set(upper, sum);
        return !wrapped && (upper != Long.MIN_VALUE || sum != 0);
    }

    public boolean multiply(Int128 other) {
        if (fitsLong() && other.fitsLong()) {
            set(Math.multiplyHigh(low, other.low), low * other.low);
            return true;
        }
        boolean negative = (high ^ other.high) < 0;
        long otherHigh = other.magnitudeHigh();
        long otherLow = other.magnitudeLow();
        negateIf(high < 0);
        if (high != 0 && otherHigh != 0) {
            return false;
        }
        long upperWord = high | otherHigh;
        long factor = high == 0 ? low : otherLow;
        long cross = upperWord * factor;
        long carried = unsignedMultiplyHigh(low, otherLow);
        if (unsignedMultiplyHigh(upperWord, factor) != 0 || (cross | carried | (cross + carried)) < 0) {
            return false;
        }
        set(cross + carried, low * otherLow).negateIf(negative);
        return true;
    }

    private static long unsignedMultiplyHigh(long a, long b) {
        return Math.multiplyHigh(a, b) + ((a >> 63) & b) + ((b >> 63) & a);
    }

    private long magnitudeHigh() {
        return high >= 0 ? high : low == 0 ? -high : ~high;
    }

    private long magnitudeLow() {
        return high >= 0 ? low : -low;
    }

    /** Divides by a value other than zero, rounding toward zero. The remainder gets this value's sign. */
    public void divide(Int128 divisor, Int128 remainder) {
        if (fitsLong() && divisor.fitsLong() && low != Long.MIN_VALUE) {
            long quotient = low / divisor.low;
            remainder.set(low - quotient * divisor.low);
            set(quotient);
            return;
        }
        boolean negative = high < 0;
        negateIf(negative);
        if (divisor.magnitudeHigh() == 0 && divisor.magnitudeLow() >>> (Integer.SIZE - 1) == 0) {
            divideByDigits(divisor.magnitudeLow(), remainder);
        } else {
            divideByBits(divisor.magnitudeHigh(), divisor.magnitudeLow(), remainder);
        }
        remainder.negateIf(negative);
        negateIf(negative != (divisor.high < 0));
    }

    /** Long division in digits of 32 bits, for a divisor of less than one. */
    private void divideByDigits(long divisor, Int128 remainder) {
        long upper = (high % divisor) << Integer.SIZE | low >>> Integer.SIZE;
        long lower = (upper % divisor) << Integer.SIZE | (low & HALF);
        remainder.set(lower % divisor);
        set(high / divisor, (upper / divisor) << Integer.SIZE | lower / divisor);
    }

    /** Long division in binary, with a step for each bit of the quotient. */
    private void divideByBits(long divisorHigh, long divisorLow, Int128 remainder) {
        int steps = Math.max(0, bitLength(high, low) - bitLength(divisorHigh, divisorLow));
        long partHigh = steps >= Long.SIZE
                ? divisorLow << steps
                : divisorHigh << steps | divisorLow >>> 1 >>> (Long.SIZE - 1 - steps);
        long partLow = steps >= Long.SIZE ? 0 : divisorLow << steps;
        long restHigh = high;
        long restLow = low;
        set(0);
        for (; steps >= 0; steps--) {
            long lessLow = restLow - partLow;
            long borrow = ((~restLow & partLow) | (~(restLow ^ partLow) & lessLow)) >>> 63;
            long lessHigh = restHigh - partHigh - borrow;
            long fits = ~lessHigh >> 63;
            restHigh ^= (restHigh ^ lessHigh) & fits;
            restLow ^= (restLow ^ lessLow) & fits;
            set(high << 1 | low >>> 63, low << 1 | (fits & 1));
            partLow = partLow >>> 1 | partHigh << 63;
            partHigh >>>= 1;
        }
        remainder.set(restHigh, restLow);
    }

    private static int bitLength(long upper, long lower) {
        return upper == 0
                ? Long.SIZE - Long.numberOfLeadingZeros(lower)
                : 2 * Long.SIZE - Long.numberOfLeadingZeros(upper);
    }

    /** Divides by a positive even value, rounding half away from zero. */
    public void divideAndRound(Int128 divisor, Int128 scratch) {
        long sign = (high >> 63) | 1;
        divide(divisor, scratch);
        if (!scratch.isNearerToZeroThan(divisor.high >>> 1, divisor.high << 63 | divisor.low >>> 1)) {
            add(scratch.set(sign));
        }
    }

    private boolean isNearerToZeroThan(long boundHigh, long boundLow) {
        long upper = magnitudeHigh();
        return upper == boundHigh ? Long.compareUnsigned(magnitudeLow(), boundLow) < 0 : upper < boundHigh;
    }

    /** Returns whether this is a physical value of a type that is held in a long or as a wide decimal. */
    public boolean fits(Type type) {
        if (type instanceof Type.Decimal decimal) {
            Int128 bound = POWERS[decimal.precision()];
            return isNearerToZeroThan(bound.high, bound.low);
        }
        return fitsLong() && low >= Numbers.min(type) && low <= Numbers.max(type);
    }

    /** Appends to a vector of longs or of wide decimals, whose type it {@link #fits}. */
    public void appendTo(Vector values) {
        if (values instanceof Int128Vector wide) {
            wide.set(wide.extend(1), high, low);
        } else {
            ((LongVector) values).append(low);
        }
    }

    /** Returns the double nearest to a decimal with this unscaled value. */
    public double toDouble(int scale) {
        long upper = magnitudeHigh();
        long lower = magnitudeLow();
        int dropped = bitLength(upper, lower) - DOUBLE_BITS;
        if (scale <= EXACT_POWERS) {
            double power = DOUBLE_POWERS[scale];
            if (dropped <= 0 || (scale == 0 && fitsLong())) {
                return low / power;
            }
            // The leading bits divide with a known error. With the other bits, that corrects the quotient.
            long restUpper = dropped > Long.SIZE ? upper & ~(-1L << dropped) : 0;
            long restLower = dropped < Long.SIZE ? lower & ~(-1L << dropped) : lower;
            double leading = approximate(upper - restUpper, lower - restLower);
            double quotient = leading / power;
            double correction = (Math.fma(-quotient, power, leading) + approximate(restUpper, restLower)) / power;
            double nearest = quotient + correction * (1 + 1e-9);
            if (nearest == quotient + correction * (1 - 1e-9)) {
                return high < 0 ? -nearest : nearest;
            }
        }
        // It is too near to a tie to tell, or has more places than is usual.
        byte[] bytes =
                ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low).array();
        return new BigDecimal(new BigInteger(bytes), scale).doubleValue();
    }

    /** It is exact if no more than 53 bits lie from the highest 1 to the lowest. */
    private static double approximate(long upper, long lower) {
        return upper * 0x1p64 + (lower >>> Integer.SIZE) * 0x1p32 + (lower & HALF);
    }
}
