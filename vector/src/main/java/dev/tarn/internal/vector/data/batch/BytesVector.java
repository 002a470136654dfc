package dev.tarn.internal.vector.data.batch;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.failure.Limits;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.ByteSizes;
import dev.tarn.internal.vector.data.type.Bytes;
import java.nio.charset.StandardCharsets;

/** Text and binary values, end to end in one buffer: value i spans offsets i to i + 1. */
public final class BytesVector extends Vector {
    private static final long CACHED_BYTES = 256 << 10;

    private final Buffer offsets;
    private final Buffer data;
    private long end;
    private long generation;

    /** Keeps reads that only fill the CPU's cache from being optimized away. */
    @SuppressWarnings("UnusedVariable")
    private long touched;

    public BytesVector(Arena arena) {
        super(arena);
        this.offsets = arena.newBuffer();
        this.data = arena.newBuffer();
    }

    public Buffer data() {
        return data;
    }

    /** Returns the offsets, as longs: one more than there are values, once there is a value. */
    public Buffer offsets() {
        return offsets;
    }

    /** Shows {@code count} values that lie in someone else's memory. The vector is then for reading only. */
    public void borrow(Buffer theirOffsets, Buffer theirData, int count) {
        clear();
        offsets.borrow(theirOffsets);
        data.borrow(theirData);
        size = count;
        end = start(count);
    }

    /** Returns how often the vector has been emptied. For as long as that stays the same, so do the values that it has. */
    public long generation() {
        return generation;
    }

    /** Returns where a value begins in {@link #data}. */
    public long start(int index) {
        return offsets.getLong(index);
    }

    public int length(int index) {
        return (int) (offsets.getLong(index + 1) - offsets.getLong(index));
    }

    /** Returns a copy of a value. */
    public byte[] get(int index) {
        byte[] bytes = new byte[length(index)];
        data.read(start(index), bytes, 0, bytes.length);
        return bytes;
    }

    public String getString(int index) {
        return new String(get(index), StandardCharsets.UTF_8);
    }

    /** Compares two values that are not NULL. */
    public boolean isEqual(int index, BytesVector other, int otherIndex) {
        int length = length(index);
        return length == other.length(otherIndex)
                && data.isEqual(start(index), other.data, other.start(otherIndex), length);
    }

    /** Brings scattered values into the CPU's cache, all at once. The caller keeps the result from being optimized away. */
    public long touch(int[] indexes, int count) {
        long sum = 0;
        for (int i = 0; i < count && end > CACHED_BYTES; i++) {
            sum += data.byteAt(Math.min(start(indexes[i]), end - 1))
                    + data.byteAt(Math.max(0, start(indexes[i] + 1) - 1));
        }
        return sum;
    }

    /** Adds a value of {@code length} bytes, and returns where in {@link #data} to write them. */
    public long extend(int length) {
        checkLength(length);
        reserve(1, length);
        long start = end;
        end += length;
        offsets.setLong(++size, end);
        return start;
    }

    private static void checkLength(int length) {
        if (length < 0 || length > Limits.VALUE_BYTES) {
            throw new TarnException(
                    ErrorKind.LIMIT_EXCEEDED,
                    "A value of %d bytes is past the limit of %s"
                            .formatted(length, ByteSizes.format(Limits.VALUE_BYTES)));
        }
    }

    /** Makes room for {@code count} more values of {@code bytes} in all. */
    public void reserve(int count, long bytes) {
        offsets.ensure((size + 1L + count) * Long.BYTES);
        data.ensure(end + bytes);
        if (size == 0) {
            offsets.setLong(0, 0);
        }
    }

    public void append(byte[] from, int at, int length) {
        data.write(extend(length), from, at, length);
    }

    public void append(Buffer from, long at, int length) {
        data.writeLast(extend(length), from, at, length);
    }

    /** Appends values that lie end to end from the start of an array. */
    public void appendAll(byte[] from, int[] ends, int count) {
        int bytes = count == 0 ? 0 : ends[count - 1];
        reserve(count, bytes);
        data.write(end, from, 0, bytes);
        for (int i = 0; i < count; i++) {
            offsets.setLong(size + 1 + i, end + ends[i]);
        }
        size += count;
        end += bytes;
    }

    /**
     * Appends values that each follow their length, as four bytes. Returns where they end, or -1, having appended none, if that is past
     * {@code limit}.
     */
    public long appendPrefixed(Buffer from, long at, long limit, int count) {
        reserve(count, 0);
        long reached = measurePrefixed(from, at, limit, count);
        if (reached >= 0 && count > 0) {
            data.ensure(start(size + count));
            copyPrefixed(from, at - end, count);
            size += count;
            end = start(size);
        }
        return reached;
    }

    private long measurePrefixed(Buffer from, long at, long limit, int count) {
        long next = at;
        long offset = end;
        for (int i = size + 1; i <= size + count; i++) {
            int length = next + Integer.BYTES > limit ? -1 : from.intAt(next);
            next += Integer.BYTES + (long) length;
            if (length < 0 || next > limit) {
                return -1;
            }
            checkLength(length);
            offset += length;
            offsets.setLong(i, offset);
        }
        return next;
    }

    /** @param shift how much later than in {@link #data} the first value's prefix lies */
    private void copyPrefixed(Buffer from, long shift, int count) {
        long start = end;
        for (int i = 1; i <= count; i++) {
            long next = start(size + i);
            data.writeLast(start, from, start + shift + (long) i * Integer.BYTES, (int) (next - start));
            start = next;
        }
    }

    public void append(String text) {
        appendBoxed(Bytes.utf8(text));
    }

    @Override
    public void append(Column from, int count) {
        if (count == 0) {
            return;
        }
        reserve(count, 0);
        if (from.isRange(count)) {
            copyRange(from.bytes(), from.id(0), count);
        } else {
            gather(from.bytes(), from.ids(), count);
        }
        copyNulls(from, count, size);
        size += count;
        end = start(size);
    }

    private void copyRange(BytesVector source, int first, int count) {
        long start = source.start(first);
        long bytes = source.start(first + count) - start;
        data.ensure(end + bytes);
        data.write(end, source.data, start, bytes);
        for (int row = 1; row <= count; row++) {
            offsets.setLong(size + row, end - start + source.start(first + row));
        }
    }

    private void gather(BytesVector source, int[] ids, int count) {
        data.ensure(measure(source, ids, count));
        touched = source.touch(ids, count);
        copyScattered(source, ids, count);
    }

    private long measure(BytesVector source, int[] ids, int count) {
        long next = end;
        for (int row = 0; row < count; row++) {
            next += source.length(ids[row]);
            offsets.setLong(size + row + 1, next);
        }
        return next;
    }

    private void copyScattered(BytesVector source, int[] ids, int count) {
        long at = end;
        for (int row = 0; row < count; row++) {
            long start = source.start(ids[row]);
            int length = (int) (source.start(ids[row] + 1) - start);
            data.writeLast(at, source.data, start, length);
            at += length;
        }
    }

    @Override
    public void clear() {
        super.clear();
        generation++;
        end = 0;
    }

    @Override
    public long byteSize() {
        return end + (long) size * Long.BYTES;
    }

    @Override
    void appendBlank() {
        extend(0);
    }

    @Override
    void appendBoxed(Object value) {
        byte[] bytes = ((Bytes) value).array();
        append(bytes, 0, bytes.length);
    }

    @Override
    void appendPresent(Vector from, int index) {
        BytesVector source = (BytesVector) from;
        append(source.data, source.start(index), source.length(index));
    }

    @Override
    Object box(int index) {
        return new Bytes(get(index));
    }

    @Override
    int comparePresent(int index, Vector other, int otherIndex) {
        BytesVector that = (BytesVector) other;
        return data.compare(start(index), length(index), that.data, that.start(otherIndex), that.length(otherIndex));
    }

    @Override
    long hashPresent(int index) {
        return Hashes.of(data, start(index), length(index));
    }

    @Override
    public void close() {
        super.close();
        offsets.close();
        data.close();
    }
}
