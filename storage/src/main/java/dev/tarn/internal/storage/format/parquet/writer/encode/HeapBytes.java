package dev.tarn.internal.storage.format.parquet.writer.encode;

import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growable, little-endian array that is charged to an arena. Codecs, Thrift and file systems all want arrays. */
public final class HeapBytes extends OutputStream {
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private final Arena arena;
    private byte[] array = {};
    private int size;

    public HeapBytes(Arena arena) {
        this.arena = arena;
    }

    /** Returns the bytes, and spare room after them. It is replaced when more are added. */
    public byte[] array() {
        return array;
    }

    public int size() {
        return size;
    }

    public void truncate(int length) {
        size = length;
    }

    /** Adds {@code length} undefined bytes, and returns the index of the first. */
    public int extend(int length) {
        int start = size;
        if (length > array.length - start) {
            grow(Math.addExact(start, length));
        }
        size = start + length;
        return start;
    }

    private void grow(int needed) {
        int before = array.length;
        int capacity = Math.max(needed, before + before / 2 + 64);
        arena.reserveHeap(capacity);
        array = Arrays.copyOf(array, capacity);
        arena.releaseHeap(before);
    }

    @Override
    public void write(int value) {
        int at = extend(1);
        array[at] = (byte) value;
    }

    @Override
    public void write(byte[] bytes, int from, int length) {
        int at = extend(length);
        System.arraycopy(bytes, from, array, at, length);
    }

    public void write(Buffer bytes, long from, int length) {
        int at = extend(length);
        bytes.read(from, array, at, length);
    }

    public void writeInt(int value) {
        setInt(extend(Integer.BYTES), value);
    }

    public void setInt(int at, int value) {
        INTS.set(array, at, value);
    }
}
