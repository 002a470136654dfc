package dev.tarn.internal.vector.expression.kernel;

import dev.tarn.internal.vector.data.memory.PerValue;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Rounds short decimals as {@link BigDecimal} does. */
@PerValue
public final class Rounding {
    private Rounding() {}

    /** Divides by a power of ten. */
    public static long divide(long value, long divisor, RoundingMode mode) {
        long quotient = value / divisor;
        long rest = value - quotient * divisor;
        long twice = 2 * Math.abs(rest);
        long away = (rest >> 63) | 1;
        // These go by sign bits, as a branch would be mispredicted for half the rows.
        return switch (mode) {
            case DOWN -> quotient;
            case FLOOR -> quotient + (rest >> 63);
            case CEILING -> quotient + (-rest >>> 63);
            case HALF_UP -> quotient + (away & ((divisor - 1 - twice) >> 63));
            case HALF_EVEN -> quotient + (away & ((divisor - (quotient & 1) - twice) >> 63));
            default -> throw new IllegalArgumentException("No function rounds " + mode);
        };
    }
}
