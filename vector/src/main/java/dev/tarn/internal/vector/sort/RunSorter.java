package dev.tarn.internal.vector.sort;

import dev.tarn.internal.vector.batch.Batch;
import dev.tarn.internal.vector.batch.RowStore;
import java.util.Arrays;

/** Sorts the rows of a store: a merge sort of row numbers, in which most comparisons read only two prefixes. */
final class RunSorter {
    private final RowOrder order;
    private final RowStore rows;
    private final long[] prefixes;

    private RunSorter(RowOrder order, RowStore rows) {
        this.order = order;
        this.rows = rows;
        this.prefixes = new long[rows.size()];
        Arrays.setAll(prefixes, row -> order.prefix(rows, row));
    }

    /** Appends the first {@code limit} of the rows to {@code into}, in order, and returns that. */
    static RowStore sort(RowStore rows, RowOrder order, int limit, RowStore into) {
        int[] numbers = new int[rows.size()];
        Arrays.setAll(numbers, row -> row);
        new RunSorter(order, rows).sort(numbers.clone(), numbers, 0, numbers.length);
        int count = Math.min(limit, numbers.length);
        for (int first = 0; first < count; first += Batch.MAX_ROWS) {
            int end = Math.min(count, first + Batch.MAX_ROWS);
            into.append(rows.select(Arrays.copyOfRange(numbers, first, end), end - first));
        }
        return into;
    }

    /** Both arrays hold the same numbers in the range; afterwards {@code target} holds them in order. */
    private void sort(int[] spare, int[] target, int from, int to) {
        if (to - from < 2) {
            return;
        }
        int middle = (from + to) >>> 1;
        sort(target, spare, from, middle);
        sort(target, spare, middle, to);
        int left = from;
        int right = middle;
        for (int i = from; i < to; i++) {
            boolean takeLeft = right == to || (left < middle && inOrder(spare[left], spare[right]));
            target[i] = takeLeft ? spare[left++] : spare[right++];
        }
    }

    private boolean inOrder(int a, int b) {
        return prefixes[a] != prefixes[b] ? prefixes[a] < prefixes[b] : order.compare(rows, a, rows, b) <= 0;
    }
}
