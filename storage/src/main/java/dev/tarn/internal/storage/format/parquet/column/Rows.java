package dev.tarn.internal.storage.format.parquet.column;

import dev.tarn.internal.vector.data.batch.Column;
import java.util.Arrays;

/** Up to a batch of a row group's rows: {@code base} plus each of the first {@code count} rising offsets. */
public final class Rows {
    private final long base;
    private final int[] offsets;
    private final int count;

    public Rows(long base, int[] offsets, int count) {
        this.base = base;
        this.offsets = offsets;
        this.count = count;
    }

    public static Rows range(long first, int count) {
        return new Rows(first, Column.allRows(), count);
    }

    public int count() {
        return count;
    }

    public long get(int index) {
        return base + offsets[index];
    }

    /** Returns how many of these lie before a row. */
    int countBefore(long row) {
        if (row > get(count - 1)) {
            return count;
        }
        int found = Arrays.binarySearch(offsets, 0, count, (int) (row - base));
        return found < 0 ? -found - 1 : found;
    }

    /** Returns the last of these before a row, given that there is one. */
    long lastBefore(long row) {
        return get(countBefore(row) - 1);
    }

    boolean areConsecutive(int from, int some) {
        return offsets[from + some - 1] - offsets[from] == some - 1;
    }

    /** Writes how far some of these lie after a row, and returns the array. */
    int[] relativeTo(long row, int from, int some, int[] into) {
        int shift = (int) (base - row);
        for (int i = 0; i < some; i++) {
            into[i] = offsets[from + i] + shift;
        }
        return into;
    }

    /** Returns the rows at some positions, with {@code room}, which may be in use by these, for their offsets. */
    public Rows select(int[] positions, int kept, int[] room) {
        for (int i = 0; i < kept; i++) {
            room[i] = offsets[positions[i]];
        }
        return new Rows(base, room, kept);
    }
}
