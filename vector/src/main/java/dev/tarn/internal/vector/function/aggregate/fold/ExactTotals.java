package dev.tarn.internal.vector.function.aggregate.fold;

import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.Int128Vector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Int128;
import dev.tarn.internal.vector.expression.kernel.Numbers;

/** Makes the result of {@code sum} or {@code avg} from an exact total. */
public final class ExactTotals {
    private final double unit;
    private final Type result;
    private final boolean mean;
    private final boolean takesAnyWord;

    public ExactTotals(Type argument, Type result, boolean mean) {
        this.unit = Math.pow(10, Numbers.scale(argument));
        this.result = result;
        this.mean = mean;
        this.takesAnyWord = !mean && result.layout() == Layout.INT128;
    }

    /** Appends a sum that fits a word if the result is wide enough for any such, and says whether it did. */
    @PerValue
    boolean appendIfShort(long total, Vector into) {
        if (takesAnyWord) {
            Int128Vector sums = (Int128Vector) into;
            sums.set(sums.extend(1), total >> 63, total);
        }
        return takesAnyWord;
    }

    /** Appends the result for so many values, and spoils their total. */
    @PerValue
    public void append(long count, Int128 total, Vector into) {
        if (count == 0) {
            into.appendNull();
        } else if (into instanceof DoubleVector means) {
            means.append(total.toDouble(0) / (count * unit));
        } else {
            boolean time = result instanceof Type.Timestamp || result == Type.Scalar.TIME;
            if (time && total.toDouble(0) > 0) {
                // DuckDB takes the nearest time from 1970 on, and the earlier of two.
                total.add(new Int128().set((count - 1) / 2));
            }
            if (mean) {
                total.divide(new Int128().set(count), new Int128());
            }
            if (!time && !total.fits(result)) {
                throw Numbers.overflow(result);
            }
            total.appendTo(into);
        }
    }
}
