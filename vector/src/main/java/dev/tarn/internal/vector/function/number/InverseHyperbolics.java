package dev.tarn.internal.vector.function.number;

/** The inverse hyperbolic functions, written so that they neither lose small arguments nor overflow on large ones. */
public final class InverseHyperbolics {
    /** From here on, adding 1 to the square changes nothing. */
    private static final double LARGE = 1 << 28;

    private InverseHyperbolics() {}

    public static double asinh(double x) {
        double size = Math.abs(x);
        return Math.copySign(
                size > LARGE ? logOfTwice(size) : Math.log1p(size + x * x / (1 + Math.sqrt(1 + x * x))), x);
    }

    public static double acosh(double x) {
        if (x < 1) {
            return Double.NaN;
        }
        return x > LARGE ? logOfTwice(x) : Math.log1p(x - 1 + Math.sqrt((x - 1) * (x + 1)));
    }

    public static double atanh(double x) {
        double size = Math.abs(x);
        return size > 1 ? Double.NaN : Math.copySign(Math.log1p(2 * size / (1 - size)) / 2, x);
    }

    private static double logOfTwice(double x) {
        return Math.log(x) + Math.log(2);
    }
}
