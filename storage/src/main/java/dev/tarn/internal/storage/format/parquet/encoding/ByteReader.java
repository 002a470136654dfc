package dev.tarn.internal.storage.format.parquet.encoding;

import dev.tarn.internal.storage.format.parquet.meta.Damage;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.memory.Buffer;

/** Moves forward through a section of a page, and refuses to leave it. */
public final class ByteReader {
    private static final String CUT_SHORT = "a page ends before its values do";

    private final Buffer bytes;
    private final long end;
    private long position;

    public ByteReader(Buffer bytes, long start, long end) {
        this.bytes = bytes;
        this.position = start;
        this.end = end;
    }

    public Buffer bytes() {
        return bytes;
    }

    public long position() {
        return position;
    }

    public long remaining() {
        return end - position;
    }

    /** Passes over some bytes, and returns where they begin. */
    public long take(long length) {
        Damage.check(length >= 0 && length <= end - position, CUT_SHORT);
        long start = position;
        position += length;
        return start;
    }

    /** Passes over a section that is led by its length, and returns a reader of it. */
    public ByteReader section() {
        return section(readInt());
    }

    public ByteReader section(long length) {
        long start = take(length);
        return new ByteReader(bytes, start, start + length);
    }

    public int readByte() {
        return Byte.toUnsignedInt(bytes.byteAt(take(1)));
    }

    public int readInt() {
        return bytes.intAt(take(Integer.BYTES));
    }

    /** Appends some values that are each led by their length. */
    void readPrefixed(int count, BytesVector into) {
        long reached = into.appendPrefixed(bytes, position, end, count);
        Damage.check(reached >= 0, CUT_SHORT);
        position = reached;
    }

    long readVarint() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int next = readByte();
            value |= (long) (next & 0x7f) << shift;
            if (next < 0x80) {
                return value;
            }
        }
        throw new Damage("a number in a page never ends");
    }

    long readZigZag() {
        long value = readVarint();
        return (value >>> 1) ^ -(value & 1);
    }
}
