package dev.tarn.internal.vector.function.number;

import dev.tarn.internal.vector.data.batch.Int128Vector;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Arithmetic;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.expression.kernel.Rounding;
import dev.tarn.internal.vector.function.KernelFactory;
import java.math.RoundingMode;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** The kernels of {@code round} and its kin. The number of places, if given, is the second argument. */
public final class RoundingKernels {
    /** Rounding to more places than this, either way, is the same as rounding to so many. */
    private static final int MOST_PLACES = 400;

    private static final double[] POWERS_OF_TEN = IntStream.rangeClosed(0, MOST_PLACES)
            .mapToDouble(power -> Math.pow(10, power))
            .toArray();

    private RoundingKernels() {}

    /** Returns the kernel for a mode, by which {@code toWhole} must round a double too. */
    public static Kernel round(KernelFactory.Site site, RoundingMode mode, DoubleUnaryOperator toWhole) {
        Type type = site.parameter(0);
        return type.layout() == Layout.DOUBLE ? floating(type, toWhole) : exact(type, site.result(), mode);
    }

    public static double halfUp(double x) {
        double size = Math.abs(x);
        double whole = Math.floor(size);
        // Twice the fraction is exact, and reaches 1 at a half.
        return Double.isFinite(x) ? Math.copySign(whole + Math.floor(2 * (size - whole)), x) : x;
    }

    public static int places(ArgumentRow in) {
        return in.count() == 1 ? 0 : (int) Math.max(-MOST_PLACES, Math.min(MOST_PLACES, in.getLong(1)));
    }

    private static Kernel floating(Type type, DoubleUnaryOperator toWhole) {
        return Kernels.doubles(in -> {
            double value = in.getDouble(0);
            int places = places(in);
            double factor = POWERS_OF_TEN[Math.abs(places)];
            double result = places >= 0
                    ? toWhole.applyAsDouble(value * factor) / factor
                    : toWhole.applyAsDouble(value / factor) * factor;
            return Double.isFinite(result)
                    ? Arithmetic.narrow(result, type)
                    : places >= 0 || !Double.isFinite(value) ? value : 0;
        });
    }

    private static Kernel exact(Type type, Type result, RoundingMode mode) {
        int scale = Numbers.scale(type);
        int resultScale = Numbers.scale(result);
        long max = result.layout() == Layout.LONG ? Numbers.max(result) : Long.MAX_VALUE;
        return Kernels.eachRow((in, out) -> {
            int places = Math.min(places(in), scale);
            long value = shortValue(in);
            if (value != Long.MIN_VALUE && scale - places <= Type.Decimal.MAX_LONG_PRECISION) {
                long rounded = Rounding.divide(value, Numbers.powerOfTen(scale - places), mode)
                        * Numbers.powerOfTen(resultScale - places);
                if (Math.abs(rounded) <= max) {
                    Numbers.append(rounded, out);
                    return;
                }
            }
            out.appendValue(
                    Numbers.checked(Numbers.toBigDecimal(in.getValue(0), type).setScale(places, mode), result));
        });
    }

    /** Returns the first argument if rounding it cannot overflow a long, and else {@link Long#MIN_VALUE}. */
    @PerValue
    private static long shortValue(ArgumentRow in) {
        int id = in.id(0);
        if (in.vector(0) instanceof Int128Vector wide) {
            return wide.high(id) == wide.low(id) >> 63 ? ifSmall(wide.low(id)) : Long.MIN_VALUE;
        }
        return ifSmall(in.getLong(0));
    }

    private static long ifSmall(long value) {
        return value >> 62 == value >> 63 ? value : Long.MIN_VALUE;
    }
}
