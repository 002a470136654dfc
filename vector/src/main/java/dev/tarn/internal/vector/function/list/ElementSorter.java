package dev.tarn.internal.vector.function.list;

import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;

/** Picks an array's elements in order, by a stable merge sort of their indexes. */
public final class ElementSorter implements Picks.Picker {
    private static final int FEW = 12;

    private final int direction;
    private final boolean nullsFirst;
    private int[] order = new int[FEW];
    private int[] spare = new int[FEW];

    public ElementSorter(boolean rising, boolean nullsFirst) {
        this.nullsFirst = nullsFirst;
        this.direction = rising ? 1 : -1;
    }

    @Override
    public void pick(ArgumentRow in, Picks picks) {
        Vector elements = Lists.elements(in);
        int start = Lists.start(in);
        int end = Lists.end(in);
        if (order.length < end - start) {
            order = new int[end - start];
            spare = new int[end - start];
        }
        int present = 0;
        for (int index = start; index < end; index++) {
            order[present] = index;
            present += elements.isNull(index) ? 0 : 1;
        }
        sort(elements, 0, present);
        if (nullsFirst && present < end - start) {
            pickNulls(elements, start, end, picks);
        }
        for (int i = 0; i < present; i++) {
            picks.add(elements, order[i]);
        }
        if (!nullsFirst && present < end - start) {
            pickNulls(elements, start, end, picks);
        }
    }

    private static void pickNulls(Vector elements, int start, int end, Picks picks) {
        for (int index = start; index < end; index++) {
            if (elements.isNull(index)) {
                picks.add(elements, index);
            }
        }
    }

    private void sort(Vector elements, int from, int to) {
        if (to - from <= FEW) {
            sortFew(elements, from, to);
            return;
        }
        int middle = (from + to) >>> 1;
        sort(elements, from, middle);
        sort(elements, middle, to);
        System.arraycopy(order, from, spare, from, middle - from);
        int right = middle;
        for (int left = from, next = from; left < middle; next++) {
            order[next] = right < to && precedes(elements, order[right], spare[left]) ? order[right++] : spare[left++];
        }
    }

    private void sortFew(Vector elements, int from, int to) {
        for (int i = from + 1; i < to; i++) {
            int moved = order[i];
            int place = i;
            for (; place > from && precedes(elements, moved, order[place - 1]); place--) {
                order[place] = order[place - 1];
            }
            order[place] = moved;
        }
    }

    private boolean precedes(Vector elements, int a, int b) {
        return direction * Lists.compare(elements, a, elements, b) < 0;
    }
}
