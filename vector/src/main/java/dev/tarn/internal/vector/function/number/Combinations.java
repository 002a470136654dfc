package dev.tarn.internal.vector.function.number;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Int128Vector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import java.math.BigInteger;

/** Factorials and binomial coefficients, of up to 38 digits. Those that fit a long need no object. */
public final class Combinations {
    public static final Type.Decimal RESULT = new Type.Decimal(Type.Decimal.MAX_PRECISION, 0);

    private static final BigInteger TOO_LARGE = BigInteger.TEN.pow(Type.Decimal.MAX_PRECISION);

    private Combinations() {}

    public static void factorial(ArgumentRow in, Vector out) {
        multiply(0, checkSign(in.getLong(0), "factorial"), false, out);
    }

    public static void binomial(ArgumentRow in, Vector out) {
        long all = checkSign(in.getLong(0), "binom");
        long chosen = checkSign(in.getLong(1), "binom");
        if (chosen > all) {
            append(0, out);
        } else {
            long fewer = Math.min(chosen, all - chosen);
            multiply(all - fewer, fewer, true, out);
        }
    }

    /** Multiplies so many numbers after a base. If it {@code divides} by 1, 2, 3 … as it goes, each quotient is whole and no smaller than the last. */
    private static void multiply(long base, long count, boolean divides, Vector out) {
        long product = 1;
        long step = 1;
        for (; step <= count && product <= Long.MAX_VALUE / (base + step); step++) {
            product = product * (base + step) / (divides ? step : 1);
        }
        if (step > count) {
            append(product, out);
            return;
        }
        BigInteger wide = BigInteger.valueOf(product);
        for (; step <= count; step++) {
            wide = wide.multiply(BigInteger.valueOf(base + step)).divide(BigInteger.valueOf(divides ? step : 1));
            if (wide.compareTo(TOO_LARGE) >= 0) {
                throw Numbers.overflow(RESULT);
            }
        }
        out.appendValue(wide);
    }

    private static void append(long value, Vector out) {
        Int128Vector results = (Int128Vector) out;
        results.set(results.extend(1), 0, value);
    }

    private static long checkSign(long value, String function) {
        if (value < 0) {
            throw new TarnException(
                    ErrorKind.OUT_OF_RANGE, function + " takes no negative number, such as " + value + ".");
        }
        return value;
    }
}
