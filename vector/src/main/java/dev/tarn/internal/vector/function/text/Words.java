package dev.tarn.internal.vector.function.text;

import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.PerValue;

/** Looks at eight bytes at once. The first is the lowest of a word, and a test marks a byte by setting its high bit. */
@PerValue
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

    /** Spells a number from 0 to 99. */
    static long twoDigits(int number) {
        int tens = (number * 103) >>> 10;
        return ('0' + tens) | ((long) ('0' + number - 10 * tens) << Byte.SIZE);
    }

    /** Returns the digits of a number below 10⁸ as bytes from 0 to 9. Each step divides all parts at once, by multiplying. */
    static long eightDigits(int number) {
        long fours = number / 10_000 | (long) (number % 10_000) << Integer.SIZE;
        long hundreds = (fours * 10_486) >>> 20 & 0x0000_007F_0000_007FL;
        long pairs = hundreds | (fours - 100 * hundreds) << Short.SIZE;
        long tens = (pairs * 103) >>> 10 & 0x000F_000F_000F_000FL;
        return tens | (pairs - 10 * tens) << Byte.SIZE;
    }
}
