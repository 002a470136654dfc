package dev.tarn.internal.vector.expression.kernel;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.data.type.Type;

/** The loops of {@code + - *} over two arguments of one layout. Overflow is an error. */
public final class Arithmetic {
    /*
     * The integer loops do not branch on overflow. They gather its evidence in the sign bit of one word, which is
     * looked at when the batch is done.
     */

    private Arithmetic() {}

    /** Adds, or subtracts, values of one scale. */
    public static Kernel add(Type result, boolean subtract) {
        return switch (result.layout()) {
            case LONG ->
                (arguments, rows, out) ->
                        addLongs(arguments.get(0), arguments.get(1), subtract, rows, (LongVector) out, result);
            case DOUBLE ->
                (arguments, rows, out) -> addDoubles(
                        arguments.get(0), arguments.get(1), subtract ? -1 : 1, rows, (DoubleVector) out, result);
            default -> WideDecimals.add(result, subtract);
        };
    }

    /** Multiplies values whose scales add up to the result's. */
    public static Kernel multiply(Type result) {
        return switch (result.layout()) {
            case LONG ->
                (arguments, rows, out) ->
                        multiplyLongs(arguments.get(0), arguments.get(1), rows, (LongVector) out, result);
            case DOUBLE ->
                (arguments, rows, out) ->
                        multiplyDoubles(arguments.get(0), arguments.get(1), rows, (DoubleVector) out, result);
            default -> WideDecimals.multiply(result);
        };
    }

    /** Divides in floating point. */
    public static Kernel divide(Type result) {
        return (arguments, rows, out) -> {
            DoubleVector a = arguments.get(0).doubles();
            DoubleVector b = arguments.get(1).doubles();
            int[] aIds = arguments.get(0).ids();
            int[] bIds = arguments.get(1).ids();
            DoubleVector results = (DoubleVector) out;
            int start = results.extend(rows);
            for (int row = 0; row < rows; row++) {
                results.set(start + row, narrow(a.get(aIds[row]) / b.get(bIds[row]), result));
            }
        };
    }

    /** Returns what {@code %} does. That calls a slow routine, which a quotient of less than 2^52 does not need. */
    @PerValue
    public static double remainder(double a, double b) {
        double dividend = Math.abs(a);
        double divisor = Math.abs(b);
        double quotient = Math.floor(dividend / divisor);
        if (!(quotient < 0x1p52 && divisor < Double.POSITIVE_INFINITY)) {
            return a % b;
        }
        // The quotient may have been rounded up to a whole number.
        double rest = Math.fma(-quotient, divisor, dividend);
        return Math.copySign(rest < 0 ? Math.fma(1 - quotient, divisor, dividend) : rest, a);
    }

    public static void checkDivisor(boolean nonZero) {
        if (!nonZero) {
            throw new TarnException(
                    ErrorKind.OUT_OF_RANGE, "Division by zero. Divide by nullif(x, 0) to get NULL instead.");
        }
    }

    /** Rounds to what a FLOAT holds, if that is the type. */
    public static double narrow(double value, Type type) {
        return type == Type.Scalar.FLOAT ? (float) value : value;
    }

    private static void addLongs(Column left, Column right, boolean subtract, int rows, LongVector out, Type type) {
        LongVector a = left.longs();
        LongVector b = right.longs();
        int[] aIds = left.ids();
        int[] bIds = right.ids();
        int start = out.extend(rows);
        long flip = subtract ? -1 : 0;
        long overflow = 0;
        for (int row = 0; row < rows; row++) {
            long x = a.get(aIds[row]);
            long y = b.get(bIds[row]) ^ flip;
            long sum = x + y - flip;
            overflow |= (x ^ sum) & (y ^ sum);
            out.set(start + row, sum);
        }
        checkRange(out, start, overflow < 0, type);
    }

    private static void multiplyLongs(Column left, Column right, int rows, LongVector out, Type type) {
        LongVector a = left.longs();
        LongVector b = right.longs();
        int[] aIds = left.ids();
        int[] bIds = right.ids();
        int start = out.extend(rows);
        long overflow = 0;
        for (int row = 0; row < rows; row++) {
            long x = a.get(aIds[row]);
            long y = b.get(bIds[row]);
            long product = x * y;
            overflow |= Math.multiplyHigh(x, y) ^ (product >> 63);
            out.set(start + row, product);
        }
        checkRange(out, start, overflow != 0, type);
    }

    private static void checkRange(LongVector results, int start, boolean wrapped, Type type) {
        long min = Numbers.min(type);
        long max = Numbers.max(type);
        long outside = wrapped ? -1 : 0;
        if (max != Long.MAX_VALUE) {
            for (int i = start; i < results.size(); i++) {
                outside |= (results.get(i) - min) | (max - results.get(i));
            }
        }
        if (outside < 0) {
            throw Numbers.overflow(type);
        }
    }

    private static void addDoubles(Column left, Column right, double sign, int rows, DoubleVector out, Type type) {
        DoubleVector a = left.doubles();
        DoubleVector b = right.doubles();
        int[] aIds = left.ids();
        int[] bIds = right.ids();
        int start = out.extend(rows);
        for (int row = 0; row < rows; row++) {
            out.set(start + row, narrow(a.get(aIds[row]) + sign * b.get(bIds[row]), type));
        }
    }

    private static void multiplyDoubles(Column left, Column right, int rows, DoubleVector out, Type type) {
        DoubleVector a = left.doubles();
        DoubleVector b = right.doubles();
        int[] aIds = left.ids();
        int[] bIds = right.ids();
        int start = out.extend(rows);
        for (int row = 0; row < rows; row++) {
            out.set(start + row, narrow(a.get(aIds[row]) * b.get(bIds[row]), type));
        }
    }
}
