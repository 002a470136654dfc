package dev.tarn.internal.storage.format.parquet.writer.encode;

import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import java.io.IOException;
import java.io.OutputStream;

/** Growable, little-endian bytes outside the heap, where a page may be as large as its one row needs. */
public final class PageBytes extends OutputStream {
    private static final int COPIED_AT_ONCE = 256 << 10;

    private final Buffer buffer;
    private long size;

    public PageBytes(Arena arena) {
        this.buffer = arena.newBuffer();
    }

    public Buffer buffer() {
        return buffer;
    }

    public long size() {
        return size;
    }

    /** Empties this, keeping its memory, and returns it. */
    public PageBytes cleared() {
        size = 0;
        return this;
    }

    /** Adds {@code length} undefined bytes, and returns the offset of the first. */
    public long extend(long length) {
        long start = size;
        // A word to spare lets a narrower value be stored as a long.
        buffer.ensure(start + length + Long.BYTES);
        size = start + length;
        return start;
    }

    @Override
    public void write(int value) {
        buffer.putByteAt(extend(1), (byte) value);
    }

    @Override
    public void write(byte[] bytes, int from, int length) {
        buffer.write(extend(length), bytes, from, length);
    }

    public void write(Buffer bytes, long from, long length) {
        buffer.write(extend(length), bytes, from, length);
    }

    public void writeInt(int value) {
        buffer.putLongAt(extend(Integer.BYTES), value);
    }

    /** Replaces four bytes that were written before. */
    public void setInt(long at, int value) {
        for (int i = 0; i < Integer.BYTES; i++) {
            buffer.putByteAt(at + i, (byte) (value >>> (i * Byte.SIZE)));
        }
    }

    public void writeLong(long value) {
        buffer.putLongAt(extend(Long.BYTES), value);
    }

    public void writeVarInt(int value) {
        int rest = value;
        for (; rest >= 0x80; rest >>>= 7) {
            write(rest | 0x80);
        }
        write(rest);
    }

    /** Writes all the bytes to a stream, a piece at a time through {@code window}. */
    public void copyTo(OutputStream out, HeapBytes window) throws IOException {
        for (long at = 0; at < size; at += COPIED_AT_ONCE) {
            window.truncate(0);
            window.write(buffer, at, (int) Math.min(COPIED_AT_ONCE, size - at));
            out.write(window.array(), 0, window.size());
        }
    }

    public byte[] toArray() {
        byte[] bytes = new byte[Math.toIntExact(size)];
        buffer.read(0, bytes, 0, bytes.length);
        return bytes;
    }
}
