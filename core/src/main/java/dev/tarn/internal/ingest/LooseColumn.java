package dev.tarn.internal.ingest;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The latest values of one column, on the heap. Text and integers are put end to end as they come, while they are in the CPU's cache, and then
 * leave the heap in one copy.
 */
final class LooseColumn {
    private final List<@Nullable Object> others = new ArrayList<>();
    private final Layout layout;
    private final BitSet nulls = new BitSet();
    private byte[] joined = new byte[0];
    private int[] ends = new int[0];
    private long[] longs = new long[0];
    private int count;

    LooseColumn(Type type) {
        this.layout = type.layout();
    }

    void add(@Nullable Object value) {
        switch (layout) {
            case LONG -> addLong((Long) value);
            case BYTES -> addText(value);
            default -> others.add(value);
        }
    }

    private void addLong(@Nullable Long value) {
        if (count == longs.length) {
            longs = Arrays.copyOf(longs, 2 * count + 1);
        }
        if (value == null) {
            nulls.set(count);
        }
        longs[count++] = value == null ? 0 : value;
    }

    private void addText(@Nullable Object value) {
        int end = count == 0 ? 0 : ends[count - 1];
        if (value instanceof Bytes text) {
            byte[] bytes = text.array();
            if (end + bytes.length > joined.length) {
                joined = Arrays.copyOf(joined, Math.max(2 * joined.length, end + bytes.length));
            }
            System.arraycopy(bytes, 0, joined, end, bytes.length);
            end += bytes.length;
        } else {
            nulls.set(count);
        }
        if (count == ends.length) {
            ends = Arrays.copyOf(ends, 2 * count + 1);
        }
        ends[count++] = end;
    }

    /** Fills an empty vector. */
    void copyTo(Vector vector) {
        if (vector instanceof BytesVector texts) {
            texts.appendAll(joined, ends, count);
        } else if (vector instanceof LongVector numbers) {
            numbers.reset(count);
            for (int row = 0; row < count; row++) {
                numbers.set(row, longs[row]);
            }
        } else {
            others.forEach(vector::appendValue);
        }
        nulls.stream().forEach(vector::setNull);
    }

    void clear() {
        others.clear();
        nulls.clear();
        count = 0;
    }
}
