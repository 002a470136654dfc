package dev.tarn.internal.vector.data.batch;

import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.PerValue;

/** A vector whose values all take the same room, so that they can be set in any order. */
public abstract sealed class FixedWidthVector extends Vector permits LongVector, DoubleVector, Int128Vector {
    final Buffer data;
    private final int words;

    FixedWidthVector(int words, Arena arena) {
        super(arena);
        this.words = words;
        this.data = arena.newBuffer();
    }

    public final Buffer data() {
        return data;
    }

    /** Returns the bytes of one value. */
    public final int width() {
        return words * Long.BYTES;
    }

    /** Shows {@code count} values that lie in someone else's memory. The vector is then for reading only. */
    public final void borrow(Buffer values, int count) {
        clear();
        data.borrow(values);
        size = count;
    }

    /** Starts afresh with {@code count} values that are not NULL, and undefined until set. */
    public final void reset(int count) {
        clear();
        extend(count);
    }

    /** Adds {@code count} values that are undefined until set, and returns the index of the first. */
    public final int extend(int count) {
        int start = size;
        int end = Math.addExact(start, count);
        data.ensure((long) end * words * Long.BYTES);
        size = end;
        return start;
    }

    @PerValue
    private void copy(int index, Buffer from, int fromIndex) {
        for (int word = 0; word < words; word++) {
            data.setLong(index * words + word, from.getLong(fromIndex * words + word));
        }
    }

    @Override
    public final void append(Column from, int count) {
        Buffer source = ((FixedWidthVector) from.values()).data;
        int start = extend(count);
        int[] ids = from.ids();
        if (count > 0 && from.isRange(count)) {
            data.write(
                    (long) start * words * Long.BYTES,
                    source,
                    (long) ids[0] * words * Long.BYTES,
                    (long) count * words * Long.BYTES);
        } else if (words == 1) {
            for (int row = 0; row < count; row++) {
                data.setLong(start + row, source.getLong(ids[row]));
            }
        } else {
            for (int row = 0; row < count; row++) {
                copy(start + row, source, ids[row]);
            }
        }
        copyNulls(from, count, start);
    }

    @Override
    @PerValue
    final void appendBlank() {
        int index = extend(1);
        for (int word = 0; word < words; word++) {
            data.setLong(index * words + word, 0);
        }
    }

    @Override
    final void appendPresent(Vector from, int index) {
        copy(extend(1), ((FixedWidthVector) from).data, index);
    }

    @Override
    public final long byteSize() {
        return (long) size * words * Long.BYTES;
    }

    @Override
    public final void close() {
        super.close();
        data.close();
    }
}
