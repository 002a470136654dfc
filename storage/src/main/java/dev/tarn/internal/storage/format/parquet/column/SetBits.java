package dev.tarn.internal.storage.format.parquet.column;

import dev.tarn.internal.vector.data.memory.Buffer;

/** Finds a bitmap's set bits by their numbers, which must rise. In {@code 0 1 1 0 1}, the set bit numbered 2 is at 4. */
final class SetBits {
    private final Buffer bitmap;
    private int word;
    /** The set bits of that word that have not been passed, and the number of the lowest. */
    private long bits;

    private int next;

    SetBits(Buffer bitmap) {
        this.bitmap = bitmap;
        this.bits = bitmap.getLong(0);
    }

    /** Replaces some numbers by the positions of their bits. */
    void select(int[] numbers, int count) {
        int at = word;
        long left = bits;
        int lowest = next;
        for (int i = 0; i < count; i++) {
            int skipped = numbers[i] - lowest;
            lowest = numbers[i] + 1;
            while (skipped >= Long.bitCount(left)) {
                skipped -= Long.bitCount(left);
                left = bitmap.getLong(++at);
            }
            for (; skipped > 0; skipped--) {
                left &= left - 1;
            }
            numbers[i] = (at << 6) + Long.numberOfTrailingZeros(left);
            left &= left - 1;
        }
        word = at;
        bits = left;
        next = lowest;
    }

    /** Returns the first set bit at or after a position. There must be one. */
    int from(int position) {
        int at = position >>> 6;
        long left = bitmap.getLong(at) & (-1L << position);
        while (left == 0) {
            left = bitmap.getLong(++at);
        }
        return (at << 6) + Long.numberOfTrailingZeros(left);
    }
}
