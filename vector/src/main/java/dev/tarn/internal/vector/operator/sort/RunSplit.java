package dev.tarn.internal.vector.operator.sort;

import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.failure.Cancellation;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Finds where the first so many rows of a merge end in each of its runs, without merging them. */
final class RunSplit {
    /*
     * Each run has a range in which its cut must lie. A row from those ranges is looked up in every run, which gives its rank, and so
     * rules out either all rows before it or all after. Rows that tie are in the order of their runs, as in RunMerger. The row is
     * drawn at random, so the rounds are about as many as a binary search over all rows would take.
     */

    private RunSplit() {}

    /** Returns how many of the first {@code count} rows each run has. */
    static int[] of(List<RowStore> runs, RowOrder order, long count) {
        int[] low = new int[runs.size()];
        int[] high = runs.stream().mapToInt(RowStore::size).toArray();
        for (long open = total(high); open > 0; open = total(high) - total(low)) {
            Cancellation.check();
            int run = 0;
            long drawn = ThreadLocalRandom.current().nextLong(open);
            for (; drawn >= high[run] - low[run]; run++) {
                drawn -= high[run] - low[run];
            }
            int row = low[run] + (int) drawn;
            int[] before = new int[runs.size()];
            for (int other = 0; other < runs.size(); other++) {
                before[other] = other == run
                        ? row
                        : search(runs.get(other), low[other], high[other], other < run, runs.get(run), row, order);
            }
            if (total(before) < count) {
                before[run]++;
                low = before;
            } else {
                high = before;
            }
        }
        return low;
    }

    /** Returns the first row in a range of a run that does not precede a row of another. */
    private static int search(
            RowStore run, int from, int to, boolean winsTies, RowStore other, int row, RowOrder order) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (order.compare(run, middle, other, row, 0) < (winsTies ? 1 : 0)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private static long total(int[] counts) {
        return Arrays.stream(counts).asLongStream().sum();
    }
}
