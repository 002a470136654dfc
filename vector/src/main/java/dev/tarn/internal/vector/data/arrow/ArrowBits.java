package dev.tarn.internal.vector.data.arrow;

import dev.tarn.internal.vector.data.memory.Buffer;
import org.jspecify.annotations.Nullable;

/** Fills one of Arrow's bitmaps, a word at a time. The bits beyond the last are set. */
final class ArrowBits {
    private final ArrowBytes bytes;
    private int size;
    private int zeros;

    ArrowBits(ArrowBytes bytes) {
        this.bytes = bytes;
    }

    int zeros() {
        return zeros;
    }

    /** @param clear says which of the new bits are zero, if any is */
    void append(boolean @Nullable [] clear, int count) {
        long filled = bytesFor(size);
        Buffer words = bytes.ensure(bytesFor(size + count));
        words.fill(filled, bytesFor(size + count) - filled, (byte) -1);
        for (int row = 0; clear != null && row < count; ) {
            int bit = size + row;
            int length = Math.min(count - row, Long.SIZE - bit % Long.SIZE);
            long mask = pack(clear, row, length) << bit;
            words.setLong(bit / Long.SIZE, words.getLong(bit / Long.SIZE) & ~mask);
            zeros += Long.bitCount(mask);
            row += length;
        }
        size += count;
    }

    private static long pack(boolean[] flags, int from, int length) {
        long word = 0;
        for (int i = 0; i < length; i++) {
            word |= (flags[from + i] ? 1L : 0L) << i;
        }
        return word;
    }

    private static long bytesFor(int bits) {
        return (bits + Long.SIZE - 1L) / Long.SIZE * Long.BYTES;
    }
}
