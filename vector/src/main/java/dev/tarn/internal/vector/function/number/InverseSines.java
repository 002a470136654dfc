package dev.tarn.internal.vector.function.number;

import dev.tarn.internal.vector.data.memory.PerValue;

/**
 * {@code asin} and {@code acos}, equal to the bit to {@link StrictMath}'s, whose method and coefficients are fdlibm's.
 *
 * <p>On Java 17 those are native calls that take their square roots in software, at five times the cost.
 */
@PerValue
public final class InverseSines {
    private static final double HALF_PI = Math.PI / 2;

    /** What {@link #HALF_PI} falls short by. */
    private static final double HALF_PI_REST = 6.123233995736766e-17;

    private static final double TINY = 0x1p-26;
    private static final double NEAR_ONE = 0x1.f3333p-1;

    private InverseSines() {}

    public static double asin(double x) {
        double size = Math.abs(x);
        if (!(size > TINY && size < 1)) {
            return StrictMath.asin(x);
        }
        if (size < 0.5) {
            return x + x * excess(x * x);
        }
        // asin(x) = pi/2 - 2 asin(sqrt((1 - x) / 2))
        double square = (1 - size) * 0.5;
        double root = Math.sqrt(square);
        if (size >= NEAR_ONE) {
            return Math.copySign(HALF_PI - (2 * (root + root * excess(square)) - HALF_PI_REST), x);
        }
        double head = head(root);
        double small = 2 * root * excess(square) - (HALF_PI_REST - 2 * tail(square, root, head));
        return Math.copySign(HALF_PI / 2 - (small - (HALF_PI / 2 - 2 * head)), x);
    }

    public static double acos(double x) {
        double size = Math.abs(x);
        if (!(size > TINY && size < 1)) {
            return StrictMath.acos(x);
        }
        if (size < 0.5) {
            return HALF_PI - (x - (HALF_PI_REST - x * excess(x * x)));
        }
        double square = (1 - size) * 0.5;
        double root = Math.sqrt(square);
        if (x < 0) {
            return Math.PI - 2 * (root + (excess(square) * root - HALF_PI_REST));
        }
        double head = head(root);
        return 2 * (head + (excess(square) * root + tail(square, root, head)));
    }

    /** Returns {@code asin(x) / x - 1} for the square of an x of at most a half. */
    private static double excess(double square) {
        double above = 7.915349942898145e-4 + square * 3.479331075960212e-5;
        above = -0.04005553450067941 + square * above;
        above = 0.20121253213486293 + square * above;
        above = -0.3255658186224009 + square * above;
        above = 0.16666666666666666 + square * above;
        double below = -0.6882839716054533 + square * 0.07703815055590194;
        below = 2.0209457602335057 + square * below;
        below = -2.403394911734414 + square * below;
        return square * above / (1 + square * below);
    }

    /** Keeps so few bits that their square is exact. */
    private static double head(double root) {
        return Double.longBitsToDouble(Double.doubleToRawLongBits(root) & 0xFFFF_FFFF_0000_0000L);
    }

    /** Returns what the head lacks of the true root. */
    private static double tail(double square, double root, double head) {
        return (square - head * head) / (root + head);
    }
}
