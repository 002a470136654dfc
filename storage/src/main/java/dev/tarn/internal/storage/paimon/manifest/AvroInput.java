package dev.tarn.internal.storage.paimon.manifest;

import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;

/** A position in bytes of Avro's binary encoding. Reading past their end throws {@link EOFException}. */
final class AvroInput {
    private final byte[] bytes;
    private int position;

    AvroInput(byte[] bytes) {
        this.bytes = bytes;
    }

    boolean isAtEnd() {
        return position == bytes.length;
    }

    long readLong() throws IOException {
        long zigzag = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            byte next = bytes[skip(1)];
            zigzag |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return (zigzag >>> 1) ^ -(zigzag & 1);
            }
        }
        throw new IOException("a number in it is too long");
    }

    byte[] readBytes() throws IOException {
        return readFixed(readLong());
    }

    byte[] readFixed(long length) throws EOFException {
        int start = skip(length);
        return Arrays.copyOfRange(bytes, start, position);
    }

    /** Returns how many items the next block of an array or a map has, which is 0 at its end. */
    long readBlockCount() throws IOException {
        long count = readLong();
        if (count < 0) {
            // The block's size follows, for those who skip it.
            readLong();
        }
        return Math.abs(count);
    }

    /** Returns the position before. */
    int skip(long length) throws EOFException {
        if (length < 0 || length > bytes.length - position) {
            throw new EOFException("it is truncated");
        }
        int start = position;
        position += (int) length;
        return start;
    }
}
