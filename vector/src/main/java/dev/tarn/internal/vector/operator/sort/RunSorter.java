package dev.tarn.internal.vector.operator.sort;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.failure.Cancellation;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.Arrays;
import java.util.List;

/**
 * Sorts the rows of a store, a key at a time. It sorts row numbers by a word that abridges the first key, and then each
 * stretch of equal words by the next eight bytes of that key, or by the next key. Whole rows are compared only in short
 * stretches.
 */
public final class RunSorter {
    private static final int SHORT_STRETCH = 8;
    private static final int RADIX_SORT_FROM = 96;
    private static final int MAX_LEVELS = 16;
    private static final int DIGITS = 1 << Byte.SIZE;

    private final RowOrder order;
    private final RowStore rows;
    private final int[] numbers;
    private final long[] words;
    private final int[] spareNumbers;
    private final long[] spareWords;

    private RunSorter(RowOrder order, RowStore rows) {
        this.order = order;
        this.rows = rows;
        this.numbers = new int[rows.size()];
        this.words = new long[rows.size()];
        this.spareNumbers = new int[rows.size()];
        this.spareWords = new long[rows.size()];
        Arrays.setAll(numbers, row -> row);
    }

    /** Appends the first {@code limit} of the rows to {@code into}, in order, and returns that. */
    static RowStore sort(RowStore rows, RowOrder order, int limit, RowStore into) {
        RunSorter sorter = new RunSorter(order, rows);
        sorter.sort(0, rows.size(), 0, 0, 0);
        int count = Math.min(limit, rows.size());
        for (int first = 0; first < count; first += Batch.MAX_ROWS) {
            Cancellation.check();
            int end = Math.min(count, first + Batch.MAX_ROWS);
            into.append(rows.select(Arrays.copyOfRange(sorter.numbers, first, end), end - first));
        }
        return into;
    }

    /** Returns the numbers of the rows in order. Those that tie stay as they are. */
    public static int[] order(RowStore rows, List<SortKey> keys) {
        RunSorter sorter = new RunSorter(new RowOrder(keys), rows);
        sorter.sort(0, rows.size(), 0, 0, 0);
        return sorter.numbers;
    }

    /**
     * Moves rows into an empty store in order, leaving those that tie as they are. It copies one column after another, which
     * the CPU's cache can often hold, and frees each at once.
     */
    public static RowStore move(RowStore rows, List<SortKey> keys, RowStore into) {
        int[] order = order(rows, keys);
        into.refill(rows.size(), sorted -> {
            for (int column = 0; column < sorted.size(); column++) {
                Cancellation.check();
                Vector unsorted = rows.vector(column);
                if (unsorted instanceof BytesVector bytes && sorted.get(column) instanceof BytesVector room) {
                    room.reserve(rows.size(), bytes.start(rows.size()));
                }
                sorted.get(column).append(new Column(unsorted, order), rows.size());
                unsorted.close();
            }
        });
        rows.close();
        return into;
    }

    /** Sorts rows that agree on the keys before {@code key}, and on the word of that key before {@code offset}. */
    private void sort(int from, int to, int key, int offset, int level) {
        if (to - from < 2 || key == order.width()) {
            return;
        }
        if (to - from <= SHORT_STRETCH || level == MAX_LEVELS) {
            sortByComparing(from, to, key);
            return;
        }
        Cancellation.check();
        abridge(from, to, order.key(key), offset);
        sortByWords(from, to);
        for (int start = from, end = from + 1; start < to; start = end++) {
            while (end < to && words[end] == words[start]) {
                end++;
            }
            if (end - start > 1) {
                int first = start;
                int last = end;
                sortTies(first, last, key, offset, level + 1);
            }
        }
    }

    private void abridge(int from, int to, SortKey by, int offset) {
        Vector values = rows.vector(by.column());
        for (int i = from; i < to; i++) {
            words[i] = RowOrder.prefix(by, values, numbers[i], offset);
        }
    }

    /** Sorts rows that have the same word at an offset of a key. */
    private void sortTies(int from, int to, int key, int offset, int level) {
        Vector values = rows.vector(order.key(key).column());
        if (allEqual(values, from, to)) {
            sort(from, to, key + 1, 0, level);
        } else if (values instanceof BytesVector && words[from] != Long.MIN_VALUE && words[from] != Long.MAX_VALUE) {
            // The extreme words are left out: NULLs share them, and more bytes cannot tell those from values.
            sort(from, to, key, offset + Long.BYTES, level);
        } else {
            sortByComparing(from, to, key);
        }
    }

    private boolean allEqual(Vector values, int from, int to) {
        for (int i = from + 1; i < to; i++) {
            if (!values.isSame(numbers[from], numbers[i])) {
                return false;
            }
        }
        return true;
    }

    /** Both ways keep equal words in their order. */
    private void sortByWords(int from, int to) {
        if (to - from < RADIX_SORT_FROM) {
            for (int i = from + 1; i < to; i++) {
                insert(from, i);
            }
            return;
        }
        long varying = 0;
        boolean sorted = true;
        for (int i = from + 1; i < to; i++) {
            varying |= words[i] ^ words[from];
            sorted &= words[i - 1] <= words[i];
        }
        for (int shift = 0; shift < Long.SIZE && !sorted; shift += Byte.SIZE) {
            if (((varying >>> shift) & (DIGITS - 1)) != 0) {
                Cancellation.check();
                sortByDigit(from, to, shift);
            }
        }
    }

    private void insert(int from, int at) {
        long word = words[at];
        int number = numbers[at];
        int place = at;
        for (; place > from && words[place - 1] > word; place--) {
            words[place] = words[place - 1];
            numbers[place] = numbers[place - 1];
        }
        words[place] = word;
        numbers[place] = number;
    }

    private void sortByDigit(int from, int to, int shift) {
        int[] starts = new int[DIGITS + 1];
        starts[0] = from;
        for (int i = from; i < to; i++) {
            starts[digit(words[i], shift) + 1]++;
        }
        for (int digit = 1; digit < DIGITS; digit++) {
            starts[digit] += starts[digit - 1];
        }
        for (int i = from; i < to; i++) {
            int place = starts[digit(words[i], shift)]++;
            spareWords[place] = words[i];
            spareNumbers[place] = numbers[i];
        }
        System.arraycopy(spareWords, from, words, from, to - from);
        System.arraycopy(spareNumbers, from, numbers, from, to - from);
    }

    private static int digit(long word, int shift) {
        return (int) ((word ^ Long.MIN_VALUE) >>> shift) & (DIGITS - 1);
    }

    /** A merge sort, which has little to do for rows that are in order. */
    private void sortByComparing(int from, int to, int key) {
        if (to - from < 2) {
            return;
        }
        if (to - from > RADIX_SORT_FROM) {
            Cancellation.check();
        }
        int middle = (from + to) >>> 1;
        sortByComparing(from, middle, key);
        sortByComparing(middle, to, key);
        if (inOrder(numbers[middle - 1], numbers[middle], key)) {
            return;
        }
        System.arraycopy(numbers, from, spareNumbers, from, to - from);
        int left = from;
        int right = middle;
        for (int i = from; i < to; i++) {
            boolean takeLeft = right == to || (left < middle && inOrder(spareNumbers[left], spareNumbers[right], key));
            numbers[i] = takeLeft ? spareNumbers[left++] : spareNumbers[right++];
        }
    }

    private boolean inOrder(int a, int b, int key) {
        return order.compare(rows, a, rows, b, key) <= 0;
    }
}
