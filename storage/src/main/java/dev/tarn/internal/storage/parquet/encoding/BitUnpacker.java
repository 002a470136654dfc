package dev.tarn.internal.storage.parquet.encoding;

import dev.tarn.internal.vector.memory.Buffer;

/** Reads integers that are packed end to end, lowest bit first. Positions count in bits. */
final class BitUnpacker {
    private BitUnpacker() {}

    /** Returns one value of up to 32 bits. */
    static int get(Buffer bytes, long bit, int width) {
        return (int) ((bytes.longAt(bit >>> 3) >>> (bit & 7)) & ((1L << width) - 1));
    }

    /** Returns one value of up to 64 bits. */
    static long getLong(Buffer bytes, long bit, int width) {
        return width <= Integer.SIZE
                ? Integer.toUnsignedLong(get(bytes, bit, width))
                : Integer.toUnsignedLong(get(bytes, bit, Integer.SIZE))
                        | ((long) get(bytes, bit + Integer.SIZE, width - Integer.SIZE) << Integer.SIZE);
    }

    static void unpack(Buffer bytes, long firstBit, int width, int[] into, int at, int count) {
        long bit = firstBit;
        int next = at;
        int end = at + count;
        for (; next < end && (bit & 7) != 0; bit += width) {
            into[next++] = get(bytes, bit, width);
        }
        // Eight values fill a whole number of bytes, and as many as fit a word come from one load.
        int groups = (end - next) >>> 3;
        if (width <= 8) {
            unpackByEights(bytes, bit >>> 3, width, into, next, groups);
        } else if (width <= 16) {
            unpackByFours(bytes, bit >>> 3, width, into, next, groups);
        } else if (width <= 28) {
            unpackByTwos(bytes, bit, width, into, next, groups);
        } else {
            groups = 0;
        }
        bit += 8L * groups * width;
        for (next += 8 * groups; next < end; bit += width) {
            into[next++] = get(bytes, bit, width);
        }
    }

    private static void unpackByEights(Buffer bytes, long offset, int width, int[] into, int at, int groups) {
        int mask = (1 << width) - 1;
        for (int group = 0; group < groups; group++) {
            long word = bytes.longAt(offset + (long) group * width);
            spreadFour(word, width, mask, into, at + 8 * group);
            spreadFour(word >>> (4 * width), width, mask, into, at + 8 * group + 4);
        }
    }

    private static void unpackByFours(Buffer bytes, long offset, int width, int[] into, int at, int groups) {
        int mask = (1 << width) - 1;
        int half = width >>> 1;
        int shift = 4 * (width & 1);
        for (int group = 0; group < groups; group++) {
            long start = offset + (long) group * width;
            spreadFour(bytes.longAt(start), width, mask, into, at + 8 * group);
            spreadFour(bytes.longAt(start + half) >>> shift, width, mask, into, at + 8 * group + 4);
        }
    }

    private static void unpackByTwos(Buffer bytes, long firstBit, int width, int[] into, int at, int groups) {
        int mask = (1 << width) - 1;
        for (int pair = 0; pair < 4 * groups; pair++) {
            long bit = firstBit + 2L * pair * width;
            long word = bytes.longAt(bit >>> 3) >>> (bit & 7);
            into[at + 2 * pair] = (int) word & mask;
            into[at + 2 * pair + 1] = (int) (word >>> width) & mask;
        }
    }

    private static void spreadFour(long word, int width, int mask, int[] into, int at) {
        into[at] = (int) word & mask;
        into[at + 1] = (int) (word >>> width) & mask;
        into[at + 2] = (int) (word >>> (2 * width)) & mask;
        into[at + 3] = (int) (word >>> (3 * width)) & mask;
    }
}
