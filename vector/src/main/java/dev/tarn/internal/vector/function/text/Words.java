package dev.tarn.internal.vector.function.text;

import dev.tarn.internal.vector.data.memory.Buffer;

/** Looks at eight bytes at once. The first is the lowest of a word, and a test marks a byte by setting its high bit. */
final class Words {
    static final long ONES = 0x0101_0101_0101_0101L;
    static final long HIGH_BITS = ONES << 7;

    private Words() {}

    /** Reads a word, which may reach beyond the text and even the buffer. What lies there means nothing. */
    static long at(Buffer data, long offset) {
        long left = data.capacity() - offset;
        return left >= Long.BYTES ? data.longAt(offset) : data.bytesAt(offset, (int) left);
    }

    /** Reads a word, with zeros from {@code end} on. */
    static long before(Buffer data, long offset, long end) {
        return end - offset >= Long.BYTES ? data.longAt(offset) : data.bytesAt(offset, (int) (end - offset));
    }

    static long repeat(int b) {
        return (b & 0xFF) * ONES;
    }

    /** Marks the zero bytes. Only the first mark is sure: a byte of 1 behind it may get one too. */
    static long zeros(long word) {
        return (word - ONES) & ~word & HIGH_BITS;
    }

    /** Marks the ASCII bytes from {@code first} to {@code last}. */
    static long between(long word, char first, char last) {
        long low = word & ~HIGH_BITS;
        return (low + repeat(0x80 - first)) & ~(low + repeat(0x7F - last)) & ~word & HIGH_BITS;
    }

    /** Marks the bytes that continue a character. */
    static long continuations(long word) {
        return word & ~(word << 1) & HIGH_BITS;
    }

    /** Returns the index of the first marked byte, or 8. */
    static int first(long marks) {
        return Long.numberOfTrailingZeros(marks) >>> 3;
    }

    /** Returns where a byte first stands, or {@code end}. */
    static long find(Buffer data, long from, long end, int wanted) {
        for (long at = from; at < end; at += Long.BYTES) {
            long marks = zeros(at(data, at) ^ repeat(wanted));
            if (marks != 0) {
                return Math.min(end, at + first(marks));
            }
        }
        return end;
    }
}
