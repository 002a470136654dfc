package dev.tarn.internal.vector.expression.kernel;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.type.Type;
import java.util.List;

/** The loops over decimals of more than 18 digits. An argument may be a short one. */
public final class WideDecimals {
    private WideDecimals() {}

    static Kernel add(Type result, boolean subtract) {
        return (arguments, rows, out) -> {
            Column left = arguments.get(0);
            Column right = arguments.get(1);
            Int128 sum = new Int128();
            Int128 term = new Int128();
            for (int row = 0; row < rows; row++) {
                sum.set(left.values(), left.id(row));
                term.set(right.values(), right.id(row));
                append(sum.add(subtract ? term.negate() : term), sum, result, out);
            }
        };
    }

    static Kernel multiply(Type result) {
        return (arguments, rows, out) -> {
            Column left = arguments.get(0);
            Column right = arguments.get(1);
            Int128 product = new Int128();
            Int128 factor = new Int128();
            for (int row = 0; row < rows; row++) {
                product.set(left.values(), left.id(row));
                append(product.multiply(factor.set(right.values(), right.id(row))), product, result, out);
            }
        };
    }

    private static void append(boolean isValid, Int128 value, Type type, Vector out) {
        if (!isValid || !value.fits(type)) {
            throw Numbers.overflow(type);
        }
        value.appendTo(out);
    }

    /** Divides unscaled values, rounding toward zero, and gives the quotient or the remainder. */
    public static Kernel divide(boolean givesRemainder) {
        return (arguments, rows, out) -> {
            Column left = arguments.get(0);
            Column right = arguments.get(1);
            Int128 quotient = new Int128();
            Int128 divisor = new Int128();
            Int128 remainder = new Int128();
            for (int row = 0; row < rows; row++) {
                Arithmetic.checkDivisor(
                        !divisor.set(right.values(), right.id(row)).isZero());
                quotient.set(left.values(), left.id(row)).divide(divisor, remainder);
                (givesRemainder ? remainder : quotient).appendTo(out);
            }
        };
    }

    public static Kernel negate() {
        return (arguments, rows, out) -> {
            Column column = arguments.get(0);
            Int128 value = new Int128();
            for (int row = 0; row < rows; row++) {
                value.set(column.values(), column.id(row)).negate().appendTo(out);
            }
        };
    }

    public static Kernel toDouble(int scale) {
        return (arguments, rows, out) -> {
            Column column = arguments.get(0);
            DoubleVector results = (DoubleVector) out;
            int start = results.extend(rows);
            Int128 value = new Int128();
            for (int row = 0; row < rows; row++) {
                results.set(
                        start + row, value.set(column.values(), column.id(row)).toDouble(scale));
            }
        };
    }

    /** Casts between exact types. A value that does not fit is left to {@code general}, which fails or gives NULL. */
    public static Kernel rescale(Type from, Type to, Kernel general) {
        int shift = Numbers.scale(to) - Numbers.scale(from);
        return (arguments, rows, out) -> {
            Column column = arguments.get(0);
            Int128 power = new Int128().setPowerOfTen(Math.abs(shift));
            Int128 value = new Int128();
            Int128 scratch = new Int128();
            for (int row = 0; row < rows; row++) {
                value.set(column.values(), column.id(row));
                if (shift < 0) {
                    value.divideAndRound(power, scratch);
                }
                if ((shift <= 0 || value.multiply(power)) && value.fits(to)) {
                    value.appendTo(out);
                } else {
                    general.apply(List.of(column.select(new int[] {row}, 1)), 1, out);
                }
            }
        };
    }
}
