package dev.tarn.internal.vector.operator.hash;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Hashes;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.PerValue;
import java.util.Arrays;

/**
 * Open addressing with linear probing, at most half full.
 *
 * <p>With 8 slots, a key whose tag ends in binary 101 starts at slot 5. If that holds another tag, it tries 6, 7, 0 and so on. A free
 * slot means that the key is new; a slot with its own tag is a candidate, and only then is the stored key read. So a miss seldom
 * touches more than one cache line.
 */
final class HashIndex implements KeyIndex {
    /*
     * A slot is one long: a tag of 32 bits, then the key's number plus one; zero is free. The tag also picks the slot, so
     * growing never looks at a key. It is half of the key's hash or, if the keys are packed, a one-to-one scramble of the
     * code, and then an equal tag settles it.
     *
     * A batch is probed in rounds, so that each loop is short and of one type: walk every pending row to a free slot or one
     * with its tag; compare those candidates with their keys, a column at a time; go round again with the few that differed.
     */
    private static final long TAG = 0xFFFFFFFF00000000L;
    private static final int MAX_SLOTS = 1 << 30;

    /** A walk branches on each slot, and so would take its cache misses one by one. Touching the slots first overlaps them. */
    private static final int TOUCHED_TOGETHER = 128;

    private static final int CACHED_SLOTS = 1 << 15;

    private final RowStore stored;
    private final boolean packed;
    private final Arena arena;
    private Buffer slots;
    private int mask = -1;

    HashIndex(boolean packed, long expectedKeys, RowStore stored, Arena arena) {
        this.stored = stored;
        this.packed = packed;
        this.arena = arena;
        this.slots = arena.newBuffer();
        makeRoom(Math.max(1, expectedKeys));
    }

    @Override
    public void probe(Batch keys, boolean add, HashBuffers scratch, int[] numbers) {
        if (add) {
            makeRoom(stored.size() + (long) keys.rows());
        }
        int pending = start(keys, scratch);
        if (pending < keys.rows()) {
            Arrays.fill(numbers, 0, keys.rows(), KeyTable.ABSENT);
        }
        while (pending > 0) {
            int candidates = findCandidates(keys, add, scratch, pending, numbers);
            pending = packed ? 0 : keepDiffering(keys, scratch, candidates, numbers);
        }
    }

    /** Turns the words into tags, lists the rows that can be in the table, and counts them. */
    private int start(Batch keys, HashBuffers scratch) {
        long[] words = scratch.words;
        if (!packed) {
            Hashes.ofRows(keys, words);
        }
        int pending = 0;
        for (int row = 0; row < keys.rows(); row++) {
            long word = words[row];
            words[row] = packed ? (long) scramble((int) word) << Integer.SIZE : word & TAG;
            scratch.places[row] = (int) (words[row] >>> Integer.SIZE);
            scratch.rows[pending] = row;
            pending += packed && word < 0 ? 0 : 1;
        }
        return pending;
    }

    private static int scramble(int code) {
        int mixed = code * 0x9E3779B1;
        mixed = (mixed ^ (mixed >>> 15)) * 0x85EBCA6B;
        return mixed ^ (mixed >>> 16);
    }

    /** Settles the pending rows that reach a free slot, and leaves in the list those that reach their own tag. */
    private int findCandidates(Batch keys, boolean add, HashBuffers scratch, int pending, int[] numbers) {
        long[] tags = scratch.words;
        int[] rows = scratch.rows;
        int[] places = scratch.places;
        int candidates = 0;
        int added = 0;
        for (int i = 0; i < pending; i++) {
            if (i % TOUCHED_TOGETHER == 0 && mask > CACHED_SLOTS) {
                touch(scratch, i, Math.min(pending, i + TOUCHED_TOGETHER));
            }
            int row = rows[i];
            int place = places[row] & mask;
            long slot = slots.getLong(place);
            while (slot != 0 && (slot & TAG) != tags[row]) {
                place = (place + 1) & mask;
                slot = slots.getLong(place);
            }
            if (slot != 0) {
                places[row] = place;
                rows[candidates++] = row;
            } else if (add) {
                scratch.added[added++] = row;
                slot = tags[row] | (stored.size() + added);
                slots.setLong(place, slot);
            }
            numbers[row] = (int) slot - 1;
        }
        if (added > 0) {
            stored.append(keys.select(scratch.added, added));
        }
        return candidates;
    }

    private void touch(HashBuffers scratch, int from, int to) {
        long sum = 0;
        for (int i = from; i < to; i++) {
            sum += slots.getLong(scratch.places[scratch.rows[i]] & mask);
        }
        scratch.touched = sum;
    }

    private int keepDiffering(Batch keys, HashBuffers scratch, int candidates, int[] numbers) {
        Arrays.fill(scratch.differs, 0, candidates, false);
        for (int i = 0; i < keys.columns().size(); i++) {
            Column given = keys.column(i);
            Vector known = stored.vector(i);
            KeyKernels.compare(given, known, numbers, scratch, candidates);
        }
        int pending = 0;
        for (int i = 0; i < candidates; i++) {
            if (scratch.differs[i]) {
                scratch.places[scratch.rows[i]]++;
                scratch.rows[pending++] = scratch.rows[i];
            }
        }
        return pending;
    }

    @Override
    public void enter(Batch keys, int first, HashBuffers scratch) {
        touch(scratch, 0, start(keys, scratch));
        for (int row = 0; row < keys.rows(); row++) {
            place(scratch.words[row] | (first + row + 1), slots, mask);
        }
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
                place(slot, grown, capacity - 1);
            }
        }
        slots.close();
        slots = grown;
        mask = capacity - 1;
    }

    @PerValue
    private static void place(long slot, Buffer into, int mask) {
        int place = (int) (slot >>> Integer.SIZE) & mask;
        while (into.getLong(place) != 0) {
            place = (place + 1) & mask;
        }
        into.setLong(place, slot);
    }

    @Override
    public void close() {
        slots.close();
    }
}
