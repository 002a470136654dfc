package dev.tarn.internal.storage.format.parquet.writer.chunk;

import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.type.Values;
import dev.tarn.internal.vector.operator.sort.RowOrder;
import org.jspecify.annotations.Nullable;

/** The lowest and highest values of a page, a chunk or a file, and the number of its NULLs. */
public final class Extremes {
    private @Nullable Object min;
    private @Nullable Object max;
    private long nulls;

    @Nullable
    Object min() {
        return min;
    }

    @Nullable
    Object max() {
        return max;
    }

    long nulls() {
        return nulls;
    }

    void addNulls(int count) {
        nulls += count;
    }

    /** Takes in the values with some of these ids, none of them NULL. */
    public void add(Vector values, int[] ids, int from, int to) {
        if (from == to) {
            return;
        }
        if (values instanceof LongVector longs) {
            addLongs(longs, ids, from, to);
        } else {
            addWide(values, ids, from, to);
        }
    }

    /** A prefix settles most values, so only those that share it with an extreme are compared whole. */
    private void addWide(Vector values, int[] ids, int from, int to) {
        int lowest = ids[from];
        int highest = lowest;
        long lowPrefix = RowOrder.risingPrefix(values, lowest);
        long highPrefix = lowPrefix;
        for (int i = from + 1; i < to; i++) {
            int id = ids[i];
            long prefix = RowOrder.risingPrefix(values, id);
            if (prefix > highPrefix || (prefix == highPrefix && values.compare(id, values, highest) > 0)) {
                highest = id;
                highPrefix = prefix;
            } else if (prefix < lowPrefix || (prefix == lowPrefix && values.compare(id, values, lowest) < 0)) {
                lowest = id;
                lowPrefix = prefix;
            }
        }
        widen(values.getValue(lowest), values.getValue(highest));
    }

    private void addLongs(LongVector values, int[] ids, int from, int to) {
        long lowest = Long.MAX_VALUE;
        long highest = Long.MIN_VALUE;
        for (int i = from; i < to; i++) {
            long value = values.get(ids[i]);
            lowest = Math.min(lowest, value);
            highest = Math.max(highest, value);
        }
        widen(lowest, highest);
    }

    public void add(Extremes other) {
        widen(other.min, other.max);
        nulls += other.nulls;
    }

    private void widen(@Nullable Object low, @Nullable Object high) {
        if (low != null && (min == null || Values.compare(low, min) < 0)) {
            min = low;
        }
        if (high != null && (max == null || Values.compare(high, max) > 0)) {
            max = high;
        }
    }
}
