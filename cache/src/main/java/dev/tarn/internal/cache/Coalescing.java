package dev.tarn.internal.cache;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * Which blocks share one read of their source.
 *
 * @param gap the most unwanted blocks between two wanted ones
 * @param longest the most blocks in all, which bounds the heap that an I/O thread holds
 */
record Coalescing(int gap, int longest) {
    /** Under half a megabyte. G1 may take a larger array for humongous, and mark the whole heap because of it. */
    static final Coalescing ADJACENT = new Coalescing(0, 60);
    /** A request to an object store takes about as long to start as a megabyte takes to arrive. */
    private static final Coalescing REMOTE = new Coalescing(32, 512);

    static Coalescing of(ByteSource source) {
        return source.isRemote() ? REMOTE : ADJACENT;
    }

    <T> List<List<T>> runs(List<T> rising, ToLongFunction<T> block) {
        List<List<T>> runs = new ArrayList<>();
        int start = 0;
        for (int i = 1; i <= rising.size(); i++) {
            if (i == rising.size()
                    || block.applyAsLong(rising.get(i)) - block.applyAsLong(rising.get(start)) >= longest
                    || block.applyAsLong(rising.get(i)) - block.applyAsLong(rising.get(i - 1)) > gap + 1) {
                runs.add(rising.subList(start, i));
                start = i;
            }
        }
        return runs;
    }
}
