package dev.tarn.internal.vector.expression.simd;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.memory.Buffer;

/** The loops that run anywhere. */
final class PlainLoops implements Loops {
    static final PlainLoops INSTANCE = new PlainLoops();

    private PlainLoops() {}

    @Override
    public int findAny(int[] values, int count, int[] wanted, int[] positions) {
        return findAny(values, 0, count, wanted, positions, 0);
    }

    /** Carries on a search that has found {@code foundBefore} positions below {@code from}. */
    static int findAny(int[] values, int from, int to, int[] wanted, int[] positions, int foundBefore) {
        // One word rules out nearly every value, however many are wanted.
        long sieve = 0;
        for (int value : wanted) {
            sieve |= 1L << value;
        }
        int found = foundBefore;
        for (int i = from; i < to; i++) {
            if (((sieve >>> values[i]) & 1) != 0 && contains(wanted, values[i])) {
                positions[found++] = i;
            }
        }
        return found;
    }

    private static boolean contains(int[] wanted, int value) {
        for (int each : wanted) {
            if (each == value) {
                return true;
            }
        }
        return false;
    }

    /** As many values as fit a word come from one load. */
    @Override
    public void unpack(Buffer bytes, long offset, int width, int groups, int[] into, int at) {
        if (width <= 8) {
            unpackByEights(bytes, offset, width, groups, into, at);
        } else if (width <= 16) {
            unpackByFours(bytes, offset, width, groups, into, at);
        } else {
            unpackByTwos(bytes, offset, width, groups, into, at);
        }
    }

    private static void unpackByEights(Buffer bytes, long offset, int width, int groups, int[] into, int at) {
        int mask = (1 << width) - 1;
        for (int group = 0; group < groups; group++) {
            long word = bytes.longAt(offset + (long) group * width);
            spreadFour(word, width, mask, into, at + 8 * group);
            spreadFour(word >>> (4 * width), width, mask, into, at + 8 * group + 4);
        }
    }

    private static void unpackByFours(Buffer bytes, long offset, int width, int groups, int[] into, int at) {
        int mask = (1 << width) - 1;
        int half = width >>> 1;
        int shift = 4 * (width & 1);
        for (int group = 0; group < groups; group++) {
            long start = offset + (long) group * width;
            spreadFour(bytes.longAt(start), width, mask, into, at + 8 * group);
            spreadFour(bytes.longAt(start + half) >>> shift, width, mask, into, at + 8 * group + 4);
        }
    }

    private static void unpackByTwos(Buffer bytes, long offset, int width, int groups, int[] into, int at) {
        int mask = (1 << width) - 1;
        for (int pair = 0; pair < 4 * groups; pair++) {
            long bit = 2L * pair * width;
            long word = bytes.longAt(offset + (bit >>> 3)) >>> (bit & 7);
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

    @Override
    public int selectRange(Column column, int count, long low, long span, boolean inside, int[] positions) {
        int flip = inside ? 1 : 0;
        return column.isFlat()
                ? selectFlat(column.longs(), count, low, span, flip, positions)
                : selectByIds(column.longs(), column.ids(), count, low, span, flip, positions);
    }

    private static int selectFlat(LongVector values, int count, long low, long span, int flip, int[] positions) {
        int passed = 0;
        for (int i = 0; i < count; i++) {
            positions[passed] = i;
            passed += exceeds(values.get(i) - low, span) ^ flip;
        }
        return passed;
    }

    private static int selectByIds(
            LongVector values, int[] ids, int count, long low, long span, int flip, int[] positions) {
        int passed = 0;
        for (int i = 0; i < count; i++) {
            positions[passed] = i;
            passed += exceeds(values.get(ids[i]) - low, span) ^ flip;
        }
        return passed;
    }

    /** Returns 1 if an unsigned distance is more than the span, which is when subtracting it borrows, and else 0. */
    private static int exceeds(long distance, long span) {
        return (int) (((~span & distance) | (~(span ^ distance) & (span - distance))) >>> 63);
    }

    @Override
    public long findPair(Buffer data, long from, long latest, byte first, byte second, int gap, byte ignored) {
        return data.findPair(from, latest, first, second, gap, ignored);
    }
}
