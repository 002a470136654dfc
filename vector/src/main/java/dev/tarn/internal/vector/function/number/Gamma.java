package dev.tarn.internal.vector.function.number;

/** The gamma function, by Stirling's series. Small arguments are first raised to where that is accurate, and negative ones reflected. */
public final class Gamma {
    private static final double SERIES_FROM = 12;

    /** Beyond this, gamma is too large for a double. */
    private static final double LARGEST = 172;

    /** Below this, gamma is 1 / x to the last digit. */
    private static final double TINY = 1e-17;

    private static final double ROOT_OF_TWO_PI = Math.sqrt(2 * Math.PI);
    private static final double LOG_OF_THAT_ROOT = Math.log(ROOT_OF_TWO_PI);

    /** The Bernoulli numbers B(2k), each divided by 2k (2k - 1). */
    private static final double[] TERMS = {
        1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680, 1.0 / 1188, -691.0 / 360_360, 1.0 / 156
    };

    private Gamma() {}

    public static double of(double x) {
        boolean whole = x == Math.rint(x);
        if (Math.abs(x) < TINY) {
            return 1 / x;
        } else if (x < 0) {
            return whole ? Double.NaN : Math.PI / sinOfHalfTurns(x) / of(1 - x);
        } else if (x > LARGEST) {
            return Double.POSITIVE_INFINITY;
        }
        double product = 1;
        if (whole) {
            for (int factor = 2; factor < x; factor++) {
                product *= factor;
            }
            return product;
        }
        double raised = x;
        while (raised < SERIES_FROM) {
            product *= raised;
            raised += 1;
        }
        // The whole power would overflow before the result does.
        double halfPower = Math.pow(raised, (raised - 0.5) / 2);
        return ROOT_OF_TWO_PI * Math.exp(series(raised)) * (halfPower / Math.exp(raised)) * halfPower / product;
    }

    /** Returns the natural logarithm of gamma's absolute value. */
    public static double log(double x) {
        if (Double.isInfinite(x)) {
            return Double.POSITIVE_INFINITY;
        } else if (Math.abs(x) < TINY) {
            return -Math.log(Math.abs(x));
        } else if (x < 0) {
            return Math.log(Math.PI / Math.abs(sinOfHalfTurns(x))) - log(1 - x);
        }
        return x < SERIES_FROM ? Math.log(of(x)) : (x - 0.5) * Math.log(x) - x + LOG_OF_THAT_ROOT + series(x);
    }

    private static double series(double x) {
        double step = 1 / (x * x);
        double sum = 0;
        for (int i = TERMS.length - 1; i >= 0; i--) {
            sum = sum * step + TERMS[i];
        }
        return sum / x;
    }

    /** Returns sin(πx). Taking the whole part off first keeps the digits that a large product would lose. */
    private static double sinOfHalfTurns(double x) {
        double whole = Math.rint(x);
        return Math.sin(Math.PI * (x - whole)) * (whole % 2 == 0 ? 1 : -1);
    }
}
