package dev.tarn.internal.vector.hash;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.batch.Batch;
import dev.tarn.internal.vector.batch.Column;
import dev.tarn.internal.vector.batch.Vector;
import dev.tarn.internal.vector.memory.Arena;
import dev.tarn.internal.vector.memory.Buffer;
import dev.tarn.internal.vector.type.Type;
import java.util.Arrays;
import java.util.List;

/** Numbers distinct keys 0, 1, 2 … in the order of their arrival. NULL is a value like any other here. */
public final class KeyTable {
    /*
     * Open addressing with linear probing, at most half full. A slot is one long: the upper half of the key's hash,
     * then its number plus one; zero is free. The same upper half picks the slot, so growing never looks at a key.
     * The keys lie apart, column by column, in the order of their numbers.
     *
     * A batch is probed in rounds, so that each loop is short and of one type: walk every pending row to a free slot or
     * one with its hash; compare those candidates with their keys, a column at a time; go round again with the few that
     * differed.
     */

    public static final int ABSENT = -1;

    private static final long TAG = 0xFFFFFFFF00000000L;
    private static final int MAX_SLOTS = 1 << 30;

    private final Arena arena;
    private final List<Vector> keys;
    private Buffer slots;
    private int mask = -1;
    private int size;

    public KeyTable(List<Type> types, Arena arena) {
        this.arena = arena;
        this.keys = Vector.createAll(types, arena);
        this.slots = arena.newBuffer();
    }

    public int size() {
        return size;
    }

    /** Returns the key columns, in which a key's number is its index. */
    public List<Vector> keys() {
        return keys;
    }

    /** Frees all but the keys. Nothing can be looked up afterwards. */
    public void dropIndex() {
        slots.close();
    }

    /** Returns a cursor for one thread. Any number may look keys up at once, while none adds any. */
    public KeyCursor newCursor() {
        return new KeyCursor(this);
    }

    /** Numbers the rows of a batch of keys, adding the new keys or else answering {@link #ABSENT} for them. */
    void probe(Batch batch, boolean add, Scratch scratch, int[] numbers) {
        int pending = batch.rows();
        if (add) {
            makeRoom(size + (long) pending);
        } else if (size == 0) {
            Arrays.fill(numbers, 0, pending, ABSENT);
            return;
        }
        scratch.ensure(pending);
        long[] hashes = scratch.hashes;
        int[] rows = scratch.rows;
        int[] places = scratch.places;
        KeyKernels.hash(batch, hashes);
        for (int row = 0; row < pending; row++) {
            rows[row] = row;
            places[row] = (int) (hashes[row] >>> 32);
        }
        while (pending > 0) {
            int candidates = findCandidates(batch, add, scratch, pending, numbers);
            Arrays.fill(scratch.differs, 0, candidates, false);
            for (int i = 0; i < keys.size(); i++) {
                KeyKernels.compare(batch.column(i), rows, candidates, keys.get(i), numbers, scratch.differs);
            }
            pending = 0;
            for (int i = 0; i < candidates; i++) {
                if (scratch.differs[i]) {
                    places[rows[i]]++;
                    rows[pending++] = rows[i];
                }
            }
        }
    }

    /** Settles the pending rows that reach a free slot, and leaves in the list those that reach their own hash. */
    private int findCandidates(Batch batch, boolean add, Scratch scratch, int pending, int[] numbers) {
        int candidates = 0;
        for (int i = 0; i < pending; i++) {
            int row = scratch.rows[i];
            long tag = scratch.hashes[row] & TAG;
            int place = scratch.places[row] & mask;
            long slot = slots.getLong(place);
            while (slot != 0 && (slot & TAG) != tag) {
                place = (place + 1) & mask;
                slot = slots.getLong(place);
            }
            if (slot != 0) {
                numbers[row] = (int) slot - 1;
                scratch.places[row] = place;
                scratch.rows[candidates++] = row;
            } else if (add) {
                for (int key = 0; key < keys.size(); key++) {
                    Column column = batch.column(key);
                    keys.get(key).append(column.values(), column.id(row));
                }
                numbers[row] = size++;
                slots.setLong(place, tag | size);
            } else {
                numbers[row] = ABSENT;
            }
        }
        return candidates;
    }

    private void makeRoom(long keyCount) {
        if (2 * keyCount <= mask + 1L) {
            return;
        }
        if (2 * keyCount > MAX_SLOTS) {
            throw new TarnException(
                    ErrorKind.LIMIT_EXCEEDED, "A hash table holds at most %d distinct keys".formatted(MAX_SLOTS / 2));
        }
        int capacity = Integer.highestOneBit((int) (2 * keyCount - 1)) << 1;
        Buffer grown = arena.newBuffer();
        grown.ensure((long) capacity * Long.BYTES);
        grown.fill(0, (long) capacity * Long.BYTES, (byte) 0);
        for (int old = 0; old <= mask; old++) {
            long slot = slots.getLong(old);
            if (slot != 0) {
                int place = (int) (slot >>> 32) & (capacity - 1);
                while (grown.getLong(place) != 0) {
                    place = (place + 1) & (capacity - 1);
                }
                grown.setLong(place, slot);
            }
        }
        slots.close();
        slots = grown;
        mask = capacity - 1;
    }

    /** One thread's working arrays, as long as its longest batch. */
    static final class Scratch {
        private long[] hashes = {};
        private int[] rows = {};
        private int[] places = {};
        private boolean[] differs = {};

        private void ensure(int count) {
            if (hashes.length < count) {
                int length = Math.min(Batch.MAX_ROWS, 2 * count);
                hashes = new long[length];
                rows = new int[length];
                places = new int[length];
                differs = new boolean[length];
            }
        }
    }
}
