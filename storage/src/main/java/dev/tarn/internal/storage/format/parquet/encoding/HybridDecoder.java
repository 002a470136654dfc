package dev.tarn.internal.storage.format.parquet.encoding;

import dev.tarn.internal.storage.format.parquet.meta.Damage;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.expression.simd.Loops;
import java.util.Arrays;

/** Decodes levels and dictionary ids: a series of runs, each either one repeated value or packed values. Moves only forward. */
public final class HybridDecoder {
    private final ByteReader input;
    private final Buffer bytes;
    private final int width;
    private final Loops loops;
    private long runStart;
    private long runEnd;
    private boolean packed;
    private int repeated;
    private long firstBit;

    /** For levels, whose packed runs are too short for SIMD. */
    public HybridDecoder(ByteReader input, int width) {
        this(input, width, Loops.get(false));
    }

    public HybridDecoder(ByteReader input, int width, Loops loops) {
        Damage.check(width <= Integer.SIZE, "a page has an impossible bit width");
        this.input = input;
        this.bytes = input.bytes();
        this.width = width;
        this.loops = loops;
    }

    /** Returns the bits that levels up to {@code maxLevel} take. */
    public static int widthOf(int maxLevel) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(maxLevel);
    }

    /** Returns whether the first run alone shows that the first {@code count} values are all {@code value}. */
    public boolean startsWith(int value, int count) {
        reach(0);
        return !packed && repeated == value && runEnd >= count;
    }

    /** Decodes {@code count} values from the one numbered {@code first}. */
    public void read(int first, int count, int[] into, int at) {
        for (int done = 0; done < count; ) {
            int index = first + done;
            reach(index);
            int some = (int) Math.min(count - done, runEnd - index);
            if (packed) {
                BitUnpacker.unpack(loops, bytes, firstBit + (index - runStart) * width, width, into, at + done, some);
            } else {
                Arrays.fill(into, at + done, at + done + some, repeated);
            }
            done += some;
        }
    }

    /** Decodes only the values at some rising indexes. */
    public void gather(int[] indexes, int count, int[] into, int at) {
        for (int i = 0; i < count; i++) {
            into[at + i] = get(indexes[i]);
        }
    }

    /** Returns the value at an index. */
    public int get(int index) {
        reach(index);
        return packed ? BitUnpacker.get(bytes, firstBit + (index - runStart) * width, width) : repeated;
    }

    /**
     * Writes a bit for each of the first {@code count} values, set where it is {@code value}, in {@code count / 64 + 1} words from an
     * offset. Returns how many are set.
     */
    public int mark(int value, int count, Buffer into, long offset) {
        int marked = 0;
        long word = 0;
        for (int index = 0; index < count; ) {
            reach(index);
            int some = (int) Math.min(Math.min(runEnd, count) - index, Long.SIZE - (index & 63));
            long bits = packed ? markPacked(value, index, some) : repeated == value ? -1L : 0;
            word |= (bits & (-1L >>> -some)) << index;
            index += some;
            if ((index & 63) == 0) {
                into.putLongAt(offset + index / Byte.SIZE - Long.BYTES, word);
                marked += Long.bitCount(word);
                word = 0;
            }
        }
        into.putLongAt(offset + (long) count / Long.SIZE * Long.BYTES, word);
        return marked + Long.bitCount(word);
    }

    private long markPacked(int value, int index, int count) {
        long bit = firstBit + (index - runStart) * width;
        if (width == 1) {
            return BitUnpacker.getLong(bytes, bit, count) ^ (value - 1L);
        }
        long bits = 0;
        for (int i = 0; i < count; i++) {
            bits |= ((BitUnpacker.get(bytes, bit + (long) i * width, width) ^ value) - 1L) >>> 63 << i;
        }
        return bits;
    }

    @PerValue
    private void reach(int index) {
        while (index >= runEnd) {
            nextRun();
        }
    }

    private void nextRun() {
        long header = input.readVarint();
        Damage.check(header >>> Integer.SIZE == 0, "a page has an impossibly long run");
        long length = header >>> 1;
        runStart = runEnd;
        packed = (header & 1) == 1;
        if (packed) {
            // Some writers leave out the padding of the last run.
            long size = Math.min(length * width, input.remaining());
            firstBit = input.take(size) * Byte.SIZE;
            runEnd += size == length * width ? length * Byte.SIZE : size * Byte.SIZE / width;
        } else {
            repeated = BitUnpacker.get(bytes, input.take((width + 7) / Byte.SIZE) * Byte.SIZE, width);
            runEnd += length;
        }
    }
}
