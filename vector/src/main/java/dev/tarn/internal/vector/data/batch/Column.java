package dev.tarn.internal.vector.data.batch;

import dev.tarn.internal.vector.data.memory.PerValue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A vector seen through ids: row {@code i} has the value {@code values[ids[i]]}, and is NULL if that value is.
 *
 * <p>With values {@code [a, b, NULL]}, ids {@code [0, 1, 2]} are the plain vector, {@code [1]} is a selection,
 * {@code [1, 1, 2, 0]} a dictionary encoding and {@code [0, 0, 0]} a constant. Kernels need only the general form, and
 * may look for the special ones to go faster. The batch knows the row count; {@code ids} may be longer.
 */
public final class Column {
    private static final int[] IDENTITY = IntStream.range(0, Batch.MAX_ROWS).toArray();
    private static final int[] ZEROS = new int[Batch.MAX_ROWS];

    private static final int SHORT_RANGE = 8;

    private final Vector values;
    private final int[] ids;

    public Column(Vector values, int[] ids) {
        this.values = values;
        this.ids = ids;
    }

    /** Row i is value i. */
    public static Column flat(Vector values) {
        return new Column(values, IDENTITY);
    }

    /** Every row is value 0. */
    public static Column constant(Vector value) {
        return new Column(value, ZEROS);
    }

    /** Returns the positions 0, 1, 2 … of a whole batch, for reading only. */
    public static int[] allRows() {
        return IDENTITY;
    }

    /** Returns ids that begin with {@code count} numbers rising from {@code first}, for reading only. */
    public static int[] range(int first, int count) {
        if (first == 0) {
            return IDENTITY;
        }
        int[] ids = new int[count];
        fillRange(ids, 0, first, count);
        return ids;
    }

    /** Writes {@code count} numbers rising from {@code first}. What lies behind them may be overwritten. */
    @PerValue
    public static void fillRange(int[] ids, int at, int first, int count) {
        // A loop of fixed length is unrolled, where a short one of any length would cost several branches.
        if (count <= SHORT_RANGE && at + SHORT_RANGE <= ids.length) {
            for (int i = 0; i < SHORT_RANGE; i++) {
                ids[at + i] = first + i;
            }
            return;
        }
        for (int i = 0; i < count; i++) {
            ids[at + i] = first + i;
        }
    }

    public Vector values() {
        return values;
    }

    /** Returns the ids themselves, for reading only. */
    public int[] ids() {
        return ids;
    }

    public int id(int row) {
        return ids[row];
    }

    public boolean isFlat() {
        return ids == IDENTITY;
    }

    /** Returns whether the first {@code count} rows, at least one, are values that follow one another. */
    public boolean isRange(int count) {
        int first = ids[0];
        if (isFlat() || ids[count - 1] - first != count - 1) {
            return isFlat();
        }
        int strays = 0;
        for (int row = 1; row < count; row++) {
            strays |= ids[row] - first - row;
        }
        return strays == 0;
    }

    public boolean isConstant() {
        return ids == ZEROS;
    }

    public boolean isNull(int row) {
        return values.isNull(ids[row]);
    }

    /** Returns a row's physical value. */
    public @Nullable Object getValue(int row) {
        return values.getValue(ids[row]);
    }

    public LongVector longs() {
        return (LongVector) values;
    }

    public DoubleVector doubles() {
        return (DoubleVector) values;
    }

    public BytesVector bytes() {
        return (BytesVector) values;
    }

    /** Returns the rows at the first {@code count} positions, copying no value. It may keep {@code positions}. */
    public Column select(int[] positions, int count) {
        if (isConstant() || positions == IDENTITY) {
            return this;
        }
        if (isFlat()) {
            return new Column(values, positions);
        }
        int[] selected = new int[count];
        for (int row = 0; row < count; row++) {
            selected[row] = ids[positions[row]];
        }
        return new Column(values, selected);
    }
}
