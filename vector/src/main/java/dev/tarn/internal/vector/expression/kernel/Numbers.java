package dev.tarn.internal.vector.expression.kernel;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Int128Vector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The ranges of the exact number types, and their physical values as {@link BigDecimal}s. */
public final class Numbers {
    private static final long[] POWERS = LongStream.iterate(1, power -> power * 10)
            .limit(Type.Decimal.MAX_LONG_PRECISION + 1)
            .toArray();

    private Numbers() {}

    /** Returns ten to a power of at most 18. */
    public static long powerOfTen(int exponent) {
        return POWERS[exponent];
    }

    /** Counts the digits of a number that is not negative, of which zero has none. */
    public static int countDigits(long number) {
        // 1233 / 4096 is just under log10(2).
        int estimate = ((Long.SIZE - Long.numberOfLeadingZeros(number)) * 1233) >>> 12;
        return estimate + (int) ((POWERS[estimate] - 1 - number) >>> 63);
    }

    /** Multiplies a number that is not negative by a power of ten, rounding half up. Returns -1 if a long cannot do that. */
    @PerValue
    public static long movePoint(long number, int exponent) {
        if (exponent < -Type.Decimal.MAX_LONG_PRECISION || exponent > Type.Decimal.MAX_LONG_PRECISION) {
            return -1;
        }
        if (exponent < 0) {
            return Rounding.divide(number, POWERS[-exponent], RoundingMode.HALF_UP);
        }
        long product = number * POWERS[exponent];
        return product < 0 || Math.multiplyHigh(number, POWERS[exponent]) != 0 ? -1 : product;
    }

    /** Appends to a vector of longs or of wide decimals. */
    public static void append(long value, Vector out) {
        if (out instanceof Int128Vector wide) {
            wide.set(wide.extend(1), value >> 63, value);
        } else {
            ((LongVector) out).append(value);
        }
    }

    public static boolean isExact(Type type) {
        return type.isInteger() || type instanceof Type.Decimal;
    }

    public static int scale(Type type) {
        return type instanceof Type.Decimal decimal ? decimal.scale() : 0;
    }

    /** Returns the narrowest decimal that holds every value of an exact type. */
    public static Type.Decimal asDecimal(Type type) {
        return type instanceof Type.Decimal decimal
                ? decimal
                : new Type.Decimal(Long.toString(max(type)).length(), 0);
    }

    /** Returns the type of a total of exact numbers: 38 digits, unless a BIGINT is bound to do. */
    public static Type sumType(Type term) {
        return term == Type.Scalar.BIGINT || term instanceof Type.Decimal
                ? new Type.Decimal(Type.Decimal.MAX_PRECISION, scale(term))
                : Type.Scalar.BIGINT;
    }

    /** Returns the highest physical value of a type of the LONG layout. */
    @PerValue
    public static long max(Type type) {
        if (type instanceof Type.Decimal decimal) {
            return POWERS[decimal.precision()] - 1;
        }
        if (!(type instanceof Type.Scalar scalar)) {
            return Long.MAX_VALUE;
        }
        return switch (scalar) {
            case NULL, BOOLEAN -> 1;
            case TINYINT -> Byte.MAX_VALUE;
            case SMALLINT -> Short.MAX_VALUE;
            case INTEGER, DATE, INTERVAL_YEAR_MONTH -> Integer.MAX_VALUE;
            default -> Long.MAX_VALUE;
        };
    }

    /** Returns the lowest physical value of a type of the LONG layout. */
    public static long min(Type type) {
        return type instanceof Type.Decimal ? -max(type) : -max(type) - 1;
    }

    /** Returns {@code value} if the type holds it. */
    public static long checked(long value, Type type) {
        if (value < min(type) || value > max(type)) {
            throw overflow(type);
        }
        return value;
    }

    public static BigDecimal toBigDecimal(Object value, Type type) {
        return value instanceof Long small
                ? BigDecimal.valueOf(small, scale(type))
                : new BigDecimal((BigInteger) value, scale(type));
    }

    /** Rounds half away from zero to an exact type, and returns the physical value, or null if it does not fit. */
    public static @Nullable Object fit(BigDecimal value, Type type) {
        Type.Decimal room = asDecimal(type);
        // Judged before rounding, which would take very long for an exponent like that of 1e999999999.
        long wholeDigits = (long) value.precision() - value.scale();
        if (value.signum() != 0 && wholeDigits > room.precision() - room.scale()) {
            return null;
        }
        BigDecimal rounded =
                (wholeDigits < -room.scale() ? BigDecimal.ZERO : value).setScale(room.scale(), RoundingMode.HALF_UP);
        if (rounded.precision() > room.precision()) {
            return null;
        }
        BigInteger unscaled = rounded.unscaledValue();
        if (type.layout() == Layout.INT128) {
            return unscaled;
        }
        long small = unscaled.longValue();
        return unscaled.bitLength() < Long.SIZE && small >= min(type) && small <= max(type) ? small : null;
    }

    /** As {@link #fit}, but a value that does not fit is an error. */
    public static Object checked(BigDecimal value, Type type) {
        Object fitted = fit(value, type);
        if (fitted == null) {
            throw overflow(type);
        }
        return fitted;
    }

    public static TarnException overflow(Type type) {
        return new TarnException(
                ErrorKind.OUT_OF_RANGE,
                "Overflow: a result is out of range for " + type
                        + (type.isNumeric() ? ". Cast the operands to a wider type." : ""));
    }
}
