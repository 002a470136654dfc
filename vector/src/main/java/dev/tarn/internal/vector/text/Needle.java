package dev.tarn.internal.vector.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.internal.vector.memory.Buffer;

/** Bytes to look for. */
public final class Needle {
    /*
     * Eight places are tried at once, by comparing one word with the needle's first byte and another with its last;
     * only where both agree are the rest compared (Wojciech Muła, "SIMD-friendly algorithms for substring searching").
     * That is quadratic at worst, so long needles use Knuth, Morris and Pratt instead.
     */
    private static final int LONGEST_SHORT = 32;
    private static final long ONES = 0x0101_0101_0101_0101L;
    private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

    private final byte[] bytes;
    /** For each prefix of a long needle, the length of its longest proper suffix that is a prefix too. */
    private final int[] borders;

    public Needle(byte[] bytes) {
        this.bytes = bytes;
        this.borders = new int[bytes.length > LONGEST_SHORT ? bytes.length : 0];
        for (int i = 1; i < borders.length; i++) {
            borders[i] = extend(borders[i - 1], bytes[i]);
        }
    }

    public static Needle of(String text) {
        return new Needle(text.getBytes(UTF_8));
    }

    public int length() {
        return bytes.length;
    }

    /** Returns whether the needle lies at {@code at}, where the caller knows there to be room for it. */
    public boolean isAt(Buffer data, long at) {
        for (int i = 0; i < bytes.length; i++) {
            if (data.byteAt(at + i) != bytes[i]) {
                return false;
            }
        }
        return true;
    }

    /** Returns where the needle first lies wholly between {@code from} and {@code end}, or -1. */
    public long find(Buffer data, long from, long end) {
        if (bytes.length == 0) {
            return from <= end ? from : -1;
        }
        return bytes.length > LONGEST_SHORT ? findLong(data, from, end) : findShort(data, from, end - bytes.length);
    }

    private long findShort(Buffer data, long from, long latest) {
        int last = bytes.length - 1;
        long firsts = (bytes[0] & 0xFF) * ONES;
        long lasts = (bytes[last] & 0xFF) * ONES;
        // A word may reach past the value, though not past the buffer.
        long latestWord = Math.min(latest, data.capacity() - last - Long.BYTES);
        long at = from;
        for (; at <= latestWord; at += Long.BYTES) {
            long differences = (data.longAt(at) ^ firsts) | (data.longAt(at + last) ^ lasts);
            for (long zeros = (differences - ONES) & ~differences & HIGH_BITS; zeros != 0; zeros &= zeros - 1) {
                long candidate = at + (Long.numberOfTrailingZeros(zeros) >>> 3);
                if (candidate <= latest && isAt(data, candidate)) {
                    return candidate;
                }
            }
        }
        for (; at <= latest; at++) {
            if (isAt(data, at)) {
                return at;
            }
        }
        return -1;
    }

    private long findLong(Buffer data, long from, long end) {
        int matched = 0;
        for (long at = from; at < end; at++) {
            matched = extend(matched, data.byteAt(at));
            if (matched == bytes.length) {
                return at + 1 - matched;
            }
        }
        return -1;
    }

    private int extend(int matched, byte next) {
        int length = matched;
        while (length > 0 && bytes[length] != next) {
            length = borders[length - 1];
        }
        return bytes[length] == next ? length + 1 : 0;
    }
}
