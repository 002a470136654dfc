package dev.tarn.internal.vector.function.aggregate.collect;

import dev.tarn.internal.vector.data.failure.Cancellation;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import java.util.Arrays;
import java.util.function.IntToLongFunction;

/**
 * Finds 64-bit words by their rank, without ever sorting many at once or holding them on the heap.
 *
 * <p>The words are sorted in short runs. The word of rank r is then the lowest that more than r words do not exceed, which a
 * binary search over all 2^64 finds by counting in each run.
 */
final class RankedWords {
    private static final int RUN = 1 << 15;

    private final Arena arena;
    private final Buffer runs;
    private long[] run = {};
    private int count;

    RankedWords(Arena arena) {
        this.arena = arena;
        this.runs = arena.newBuffer();
    }

    /** Returns a word that orders doubles as {@link Double#compare} does. */
    static long wordOf(double value) {
        return flip(Double.doubleToLongBits(value));
    }

    static double doubleOf(long word) {
        return Double.longBitsToDouble(flip(word));
    }

    private static long flip(long bits) {
        return bits ^ ((bits >> 63) & Long.MAX_VALUE);
    }

    void load(int length, IntToLongFunction words) {
        count = length;
        if (run.length < Math.min(RUN, length)) {
            int room = (int) Math.min(RUN, 2L * length);
            arena.reserveHeap((long) (room - run.length) * Long.BYTES);
            run = new long[room];
        }
        runs.ensure(length > RUN ? (long) length * Long.BYTES : 0);
        for (int first = 0, size; first < length; first += size) {
            size = Math.min(RUN, length - first);
            for (int i = 0; i < size; i++) {
                run[i] = words.applyAsLong(first + i);
            }
            Arrays.sort(run, 0, size);
            for (int i = 0; i < size && length > RUN; i++) {
                runs.setLong(first + i, run[i]);
            }
        }
    }

    /** Ranks count from 0. */
    long at(int rank) {
        if (count <= RUN) {
            return run[rank];
        }
        long low = Long.MIN_VALUE;
        long high = Long.MAX_VALUE;
        while (low < high) {
            long middle = low + ((high - low) >>> 1);
            if (countUpTo(middle) > rank) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    private int countUpTo(long word) {
        Cancellation.check();
        int total = 0;
        for (int first = 0, size; first < count; first += size) {
            size = Math.min(RUN, count - first);
            int low = first;
            int high = first + size;
            while (low < high) {
                int middle = (low + high) >>> 1;
                if (runs.getLong(middle) <= word) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            total += low - first;
        }
        return total;
    }
}
