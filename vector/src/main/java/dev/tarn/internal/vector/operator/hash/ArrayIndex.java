package dev.tarn.internal.vector.operator.hash;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;

/** An int for every code: the key's number plus one, or zero. */
final class ArrayIndex implements KeyIndex {
    private final RowStore stored;
    private final Buffer array;

    ArrayIndex(long codes, RowStore stored, Arena arena) {
        this.stored = stored;
        this.array = arena.newBuffer();
        array.ensure(codes * Integer.BYTES);
        array.fill(0, codes * Integer.BYTES, (byte) 0);
    }

    @Override
    public void probe(Batch keys, boolean add, HashBuffers scratch, int[] numbers) {
        if (!find(scratch.words, keys.rows(), numbers) && add) {
            int added = addAbsent(scratch, listAbsent(numbers, keys.rows(), scratch.rows), numbers);
            stored.append(keys.select(scratch.added, added));
        }
    }

    /** Returns whether all were found. No load here waits for another, so their cache misses overlap. */
    private boolean find(long[] codes, int rows, int[] numbers) {
        int signs = 0;
        for (int row = 0; row < rows; row++) {
            int outside = (int) (codes[row] >> 63);
            int number = (array.getInt((int) codes[row] & ~outside) - 1) | outside;
            numbers[row] = number;
            signs |= number;
        }
        return signs >= 0;
    }

    private static int listAbsent(int[] numbers, int rows, int[] absent) {
        int count = 0;
        for (int row = 0; row < rows; row++) {
            absent[count] = row;
            count += numbers[row] >>> 31;
        }
        return count;
    }

    private int addAbsent(HashBuffers scratch, int absent, int[] numbers) {
        int added = 0;
        for (int i = 0; i < absent; i++) {
            int row = scratch.rows[i];
            int code = (int) scratch.words[row];
            int known = array.getInt(code);
            int isNew = (known - 1) >> 31;
            scratch.added[added] = row;
            added -= isNew;
            int entry = known | (isNew & (stored.size() + added));
            array.setInt(code, entry);
            numbers[row] = entry - 1;
        }
        return added;
    }

    @Override
    public void enter(Batch keys, int first, HashBuffers scratch) {
        for (int row = 0; row < keys.rows(); row++) {
            array.setInt((int) scratch.words[row], first + row + 1);
        }
    }

    @Override
    public void close() {
        array.close();
    }
}
