package dev.tarn.internal.vector.operator.hash;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Hashes;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.failure.Cancellation;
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

    private static final int MOVED_TOGETHER = 512;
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
        if (packed) {
            return tagCodes(scratch.words, keys.rows(), scratch.places, scratch.rows);
        }
        Hashes.ofRows(keys, scratch.words);
        tagHashes(scratch.words, keys.rows(), scratch.places);
        System.arraycopy(Column.allRows(), 0, scratch.rows, 0, keys.rows());
        return keys.rows();
    }

    private static int tagCodes(long[] words, int count, int[] places, int[] rows) {
        int pending = 0;
        for (int row = 0; row < count; row++) {
            long code = words[row];
            int tag = scramble((int) code);
            words[row] = (long) tag << Integer.SIZE;
            places[row] = tag;
            rows[pending] = row;
            pending += (int) (~code >>> 63);
        }
        return pending;
    }

    private static void tagHashes(long[] words, int count, int[] places) {
        for (int row = 0; row < count; row++) {
            places[row] = (int) (words[row] >>> Integer.SIZE);
            words[row] &= TAG;
        }
    }

    private static int scramble(int code) {
        int mixed = code * 0x9E3779B1;
        mixed = (mixed ^ (mixed >>> 15)) * 0x85EBCA6B;
        return mixed ^ (mixed >>> 16);
    }

    /** Settles the pending rows that reach a free slot, and leaves in the list those that reach their own tag. */
    private int findCandidates(Batch keys, boolean add, HashBuffers scratch, int pending, int[] numbers) {
        int stride = mask > CACHED_SLOTS ? TOUCHED_TOGETHER : pending;
        int candidates = 0;
        for (int from = 0; from < pending; from += stride) {
            int to = Math.min(pending, from + stride);
            if (mask > CACHED_SLOTS) {
                touch(scratch, from, to);
            }
            candidates = add
                    ? walkAdding(scratch, from, to, candidates, numbers)
                    : walk(scratch, from, to, candidates, numbers);
        }
        if (add && candidates < pending) {
            stored.append(keys.select(scratch.added, pending - candidates));
        }
        return candidates;
    }

    private int walk(HashBuffers scratch, int from, int to, int earlier, int[] numbers) {
        int[] rows = scratch.rows;
        int candidates = earlier;
        for (int i = from; i < to; i++) {
            int row = rows[i];
            int place = placeOf(scratch.words[row], scratch.places[row]);
            int number = (int) slots.getLong(place) - 1;
            scratch.places[row] = place;
            numbers[row] = number;
            rows[candidates] = row;
            candidates += ~number >>> 31;
        }
        return candidates;
    }

    /** Each row either becomes a candidate or is added. A branch on that would often be mispredicted. */
    private int walkAdding(HashBuffers scratch, int from, int to, int earlier, int[] numbers) {
        int[] rows = scratch.rows;
        int candidates = earlier;
        int next = stored.size() + 1;
        for (int i = from; i < to; i++) {
            int row = rows[i];
            long tag = scratch.words[row];
            int place = placeOf(tag, scratch.places[row]);
            int known = (int) slots.getLong(place);
            int isNew = (known - 1) >> 31;
            int entry = known | (isNew & (next + i - candidates));
            slots.setLong(place, tag | entry);
            scratch.places[row] = place;
            numbers[row] = entry - 1;
            scratch.added[i - candidates] = row;
            rows[candidates] = row;
            candidates += 1 + isNew;
        }
        return candidates;
    }

    /** Returns the first slot from {@code start} that is free or has a tag. */
    @PerValue
    private int placeOf(long tag, int start) {
        int place = start & mask;
        long slot = slots.getLong(place);
        // One branch, on a sign that is set if the slot is taken and has another tag.
        while ((-(int) slot & nonZero((int) ((slot ^ tag) >>> Integer.SIZE))) < 0) {
            place = (place + 1) & mask;
            slot = slots.getLong(place);
        }
        return place;
    }

    private static int nonZero(int value) {
        return value | -value;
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
            KeyKernels.compare(keys.column(i), stored.vector(i), numbers, scratch, candidates);
        }
        return listDiffering(scratch, candidates);
    }

    private static int listDiffering(HashBuffers scratch, int candidates) {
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
        long[] taken = new long[Math.min(MOVED_TOGETHER, mask + 1)];
        for (int from = 0; from <= mask; from += taken.length) {
            Cancellation.check();
            placeAll(taken, listTaken(from, taken), grown, capacity - 1);
        }
        slots.close();
        slots = grown;
        mask = capacity - 1;
    }

    /** Collects without a branch, since half the slots are free. */
    private int listTaken(int from, long[] taken) {
        int count = 0;
        for (int i = 0; i < taken.length; i++) {
            long slot = slots.getLong(from + i);
            taken[count] = slot;
            count += -(int) slot >>> 31;
        }
        return count;
    }

    private static void placeAll(long[] taken, int count, Buffer into, int mask) {
        for (int i = 0; i < count; i++) {
            place(taken[i], into, mask);
        }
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
