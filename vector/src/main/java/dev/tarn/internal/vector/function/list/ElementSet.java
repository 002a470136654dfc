package dev.tarn.internal.vector.function.list;

import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.PerValue;
import java.util.Arrays;

/** The distinct values of one row's array, numbered as they came, and left where they lie. NULL is a value like any other. */
public final class ElementSet {
    /** So few are compared one by one, which costs less than hashing them. */
    private static final int FEW = 8;

    private Vector[] vectors = new Vector[FEW];
    private int[] indexes = new int[FEW];
    private int size;

    /** Open addressing, of numbers plus one. It is in use once there are more than a few values. */
    private int[] slots = new int[0];

    private int mask;

    public void clear() {
        size = 0;
    }

    public int size() {
        return size;
    }

    /** Returns whether the value is new. */
    public boolean add(Vector vector, int index) {
        if (find(vector, index) >= 0) {
            return false;
        }
        if (size == indexes.length) {
            vectors = Arrays.copyOf(vectors, 2 * size);
            indexes = Arrays.copyOf(indexes, 2 * size);
        }
        vectors[size] = vector;
        indexes[size++] = index;
        if (size == FEW + 1 || (size > FEW && 2 * size > mask)) {
            rehash();
        } else if (size > FEW) {
            place(size - 1);
        }
        return true;
    }

    /** Returns a value's number, or -1. */
    @PerValue
    public int find(Vector vector, int index) {
        if (size <= FEW) {
            for (int number = 0; number < size; number++) {
                if (Lists.same(vectors[number], indexes[number], vector, index)) {
                    return number;
                }
            }
            return -1;
        }
        int slot = (int) vector.hash(index) & mask;
        while (slots[slot] != 0 && !Lists.same(vectors[slots[slot] - 1], indexes[slots[slot] - 1], vector, index)) {
            slot = (slot + 1) & mask;
        }
        return slots[slot] - 1;
    }

    private void rehash() {
        int capacity = 4 * Integer.highestOneBit(size);
        if (slots.length < capacity) {
            slots = new int[capacity];
        }
        Arrays.fill(slots, 0, capacity, 0);
        mask = capacity - 1;
        for (int number = 0; number < size; number++) {
            place(number);
        }
    }

    private void place(int number) {
        int slot = (int) vectors[number].hash(indexes[number]) & mask;
        while (slots[slot] != 0) {
            slot = (slot + 1) & mask;
        }
        slots[slot] = number + 1;
    }
}
