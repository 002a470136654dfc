package dev.tarn.internal.vector.function.text;

import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.PerValue;

/** Counts and reads the code points of UTF-8 where it lies. */
public final class Utf8 {
    /** What malformed bytes are read as. */
    public static final int REPLACEMENT = 0xFFFD;

    private static final int WIDTH_BITS = 3;
    private static final int MALFORMED = Integer.MIN_VALUE | REPLACEMENT << WIDTH_BITS;

    private Utf8() {}

    public static boolean isContinuation(byte b) {
        return (b & 0xC0) == 0x80;
    }

    @PerValue
    public static boolean isWellFormed(Buffer data, long from, long end) {
        long at = skipAscii(data, from, end);
        while (at < end) {
            int character = read(data, at, end);
            if (character < 0) {
                return false;
            }
            at = skipAscii(data, at + width(character), end);
        }
        return true;
    }

    /** Returns where the first byte that is not ASCII stands, or {@code end}. */
    @PerValue
    static long skipAscii(Buffer data, long from, long end) {
        for (long at = from; at < end; at += Long.BYTES) {
            long others = Words.at(data, at) & Words.HIGH_BITS;
            if (others != 0) {
                return Math.min(end, at + Words.first(others));
            }
        }
        return end;
    }

    public static int codePointAt(Buffer data, long at, long end) {
        return codePoint(read(data, at, end));
    }

    /** Returns a character's {@link #codePoint} and {@link #width} in one number, which is negative if it is malformed. */
    static int read(Buffer data, long at, long end) {
        int lead = data.byteAt(at);
        return lead >= 0 ? lead << WIDTH_BITS | 1 : readSequence(data, at, end, lead & 0xFF);
    }

    static int codePoint(int character) {
        return (character & Integer.MAX_VALUE) >> WIDTH_BITS;
    }

    /** Returns how many bytes a character was read from. */
    static int width(int character) {
        return character & ((1 << WIDTH_BITS) - 1);
    }

    /** A malformed sequence is as long as Java's decoder takes it to be. */
    private static int readSequence(Buffer data, long at, long end, int lead) {
        if (lead < 0xC2 || lead > 0xF4) {
            return MALFORMED | 1;
        }
        int width = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
        int codePoint = lead & (0x7F >> width);
        int lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
        int highest = lead == 0xF4 ? 0x8F : 0xBF;
        for (int i = 1; i < width; i++) {
            int next = at + i < end ? data.byteAt(at + i) & 0xFF : 0;
            if (next < lowest || next > highest) {
                return MALFORMED | i;
            }
            codePoint = codePoint << 6 | (next & 0x3F);
            lowest = 0x80;
            highest = 0xBF;
        }
        boolean surrogate = codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE;
        return (surrogate ? MALFORMED : codePoint << WIDTH_BITS) | width;
    }

    /** Returns the bytes of a code point as the low end of a word. */
    @PerValue
    static long encode(int codePoint) {
        if (codePoint < 0x80) {
            return codePoint;
        }
        int width = encodedWidth(codePoint);
        long word = 0;
        int rest = codePoint;
        for (int i = 1; i < width; i++) {
            word = word << Byte.SIZE | 0x80 | (rest & 0x3F);
            rest >>= 6;
        }
        return word << Byte.SIZE | (0xF00 >> width & 0xFF) | rest;
    }

    static int encodedWidth(int codePoint) {
        return codePoint < 0x80 ? 1 : codePoint < 0x800 ? 2 : codePoint < 0x10000 ? 3 : 4;
    }

    @PerValue
    public static int codePoints(Buffer data, long from, long end) {
        int count = (int) (end - from);
        for (long at = from; at < end; at += Long.BYTES) {
            count -= Long.bitCount(Words.continuations(Words.before(data, at, end)));
        }
        return count;
    }

    /** Returns the offset {@code count} code points on, or {@code end} if there are fewer. */
    public static long skip(Buffer data, long from, long end, long count) {
        if (count <= 0 || count >= end - from) {
            return count <= 0 ? from : end;
        }
        int left = (int) count;
        for (long at = from + 1; at < end; at += Long.BYTES) {
            long starts = Words.continuations(Words.at(data, at)) ^ Words.HIGH_BITS;
            int found = Long.bitCount(starts);
            if (found >= left) {
                // Multiplying sums the marks up to each byte, and the first sum that is enough carries into its high
                // bit.
                long enough = ((starts >>> 7) * Words.ONES + Words.repeat(0x80 - left)) & Words.HIGH_BITS;
                return Math.min(end, at + Words.first(enough));
            }
            left -= found;
        }
        return end;
    }

    /** Returns the offset {@code count} code points before {@code end}, or {@code from} if there are fewer. */
    @PerValue
    public static long skipBack(Buffer data, long from, long end, long count) {
        long at = end;
        long left = count;
        while (left > Long.BYTES && at - from >= Long.BYTES) {
            at -= Long.BYTES;
            left -= Long.BYTES - Long.bitCount(Words.continuations(data.longAt(at)));
        }
        while (left > 0 && at > from) {
            left -= isContinuation(data.byteAt(--at)) ? 0 : 1;
        }
        return at;
    }
}
