package dev.tarn.internal.vector.expression.eval;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.type.Values;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Positions;
import java.util.List;

/** The comparison operators, for every layout. */
final class ComparisonKernel implements Kernel {
    private static final int LESS = 0b001;
    private static final int EQUAL = 0b010;
    private static final int GREATER = 0b100;

    /** The orders for which the operator is true, a bit each. */
    private final int accepted;

    private final boolean seesNulls;

    ComparisonKernel(Comparison comparison) {
        this.seesNulls = seesNulls(comparison);
        this.accepted = switch (comparison) {
            case EQUAL, NOT_DISTINCT -> EQUAL;
            case NOT_EQUAL, DISTINCT -> LESS | GREATER;
            case LESS -> LESS;
            case LESS_OR_EQUAL -> LESS | EQUAL;
            case GREATER -> GREATER;
            case GREATER_OR_EQUAL -> GREATER | EQUAL;
        };
    }

    static boolean seesNulls(Comparison comparison) {
        return comparison == Comparison.DISTINCT || comparison == Comparison.NOT_DISTINCT;
    }

    @Override
    public void apply(List<Column> arguments, int rows, Vector out) {
        Column left = arguments.get(0);
        Column right = arguments.get(1);
        LongVector results = (LongVector) out;
        int start = results.extend(rows);
        boolean present = !seesNulls || !Positions.mayHaveNulls(arguments);
        if (present && left.values() instanceof LongVector) {
            compareLongs(left, right, rows, results, start);
        } else if (present && left.values() instanceof DoubleVector) {
            compareDoubles(left, right, rows, results, start);
        } else if (present && left.values() instanceof BytesVector && isEquality()) {
            equateBytes(left, right, rows, results, start);
        } else if (present && left.values() instanceof BytesVector) {
            compareBytes(left, right, rows, results, start);
        } else {
            for (int row = 0; row < rows; row++) {
                results.set(start + row, verdict(left.values().compare(left.id(row), right.values(), right.id(row))));
            }
        }
    }

    private long verdict(int order) {
        return accepted >> (Integer.signum(order) + 1) & 1;
    }

    private void compareLongs(Column left, Column right, int rows, LongVector results, int start) {
        LongVector a = left.longs();
        LongVector b = right.longs();
        int[] aIds = left.ids();
        int[] bIds = right.ids();
        for (int row = 0; row < rows; row++) {
            long x = a.get(aIds[row]);
            long y = b.get(bIds[row]);
            results.set(start + row, (accepted >> (1 + isLess(y, x) - isLess(x, y))) & 1);
        }
    }

    /** Gives 1 or 0 without a branch: the sign of the difference, corrected for overflow. */
    private static int isLess(long x, long y) {
        long difference = x - y;
        return (int) ((difference ^ ((x ^ y) & (difference ^ x))) >>> 63);
    }

    private void compareDoubles(Column left, Column right, int rows, LongVector results, int start) {
        DoubleVector a = left.doubles();
        DoubleVector b = right.doubles();
        int[] aIds = left.ids();
        int[] bIds = right.ids();
        for (int row = 0; row < rows; row++) {
            results.set(start + row, verdict(Values.compareDoubles(a.get(aIds[row]), b.get(bIds[row]))));
        }
    }

    private boolean isEquality() {
        return accepted == EQUAL || accepted == (LESS | GREATER);
    }

    private void equateBytes(Column left, Column right, int rows, LongVector results, int start) {
        BytesVector a = left.bytes();
        BytesVector b = right.bytes();
        int[] aIds = left.ids();
        int[] bIds = right.ids();
        int ifUnequal = accepted & LESS;
        for (int row = 0; row < rows; row++) {
            results.set(start + row, a.isEqual(aIds[row], b, bIds[row]) ? 1 - ifUnequal : ifUnequal);
        }
    }

    private void compareBytes(Column left, Column right, int rows, LongVector results, int start) {
        BytesVector a = left.bytes();
        BytesVector b = right.bytes();
        for (int row = 0; row < rows; row++) {
            int x = left.id(row);
            int y = right.id(row);
            results.set(
                    start + row, verdict(a.data().compare(a.start(x), a.length(x), b.data(), b.start(y), b.length(y))));
        }
    }
}
