package dev.tarn.internal.vector.function.aggregate.collect;

import dev.tarn.internal.vector.data.failure.Cancellation;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.PerValue;

/**
 * A growing sequence of bytes for each group, in the group's words of an accumulator's state.
 *
 * <p>A sequence is a ring of blocks that double in size up to 8 KiB, so small groups waste little and large ones are read and
 * merged at the speed of memory. Each block is followed by the address of the next, and the last by that of the first.
 */
final class GroupBytes {
    /** Where the next byte goes. */
    private static final int END = 0;

    /** Where the last block ends, or 0 for a group that has none. */
    private static final int LIMIT = 1;

    private static final int CAPACITY = 2;

    /** The word that is left for {@link GroupOptions}. */
    static final int SPARE = 3;

    static final int WORDS = 4;

    private static final int SMALLEST_BLOCK = 16;
    private static final int LARGEST_BLOCK = 8 << 10;

    private final Buffer state;
    private final Buffer blocks;
    private long used;

    /** Is shown a group's bytes, a block at a time. */
    @FunctionalInterface
    interface Visitor {
        /** Takes bytes that so many of the group's come {@code before}. */
        void visit(Buffer bytes, long at, int length, long before);
    }

    GroupBytes(Buffer state, Arena arena) {
        this.state = state;
        this.blocks = arena.newBuffer();
    }

    /** Returns whether anything was appended, even if it had no bytes. */
    boolean isStarted(int group) {
        return word(group, LIMIT) != 0;
    }

    long length(int group) {
        return word(group, CAPACITY) - (word(group, LIMIT) - word(group, END));
    }

    /** For sequences of nothing but longs. */
    void appendLong(int group, long value) {
        blocks.putLongAt(claim(group, Long.BYTES), value);
    }

    /** For sequences of nothing but ints. */
    void appendInt(int group, int value) {
        blocks.setInt(Math.toIntExact(claim(group, Integer.BYTES) / Integer.BYTES), value);
    }

    private long claim(int group, int bytes) {
        long end = word(group, END);
        if (end == word(group, LIMIT)) {
            end = addBlock(group);
        }
        state.setLong(group * WORDS + END, end + bytes);
        return end;
    }

    @PerValue
    void append(int group, Buffer from, long at, int length) {
        long end = word(group, END);
        if (end + length < word(group, LIMIT)) {
            // Beyond the end lies spare room, unless the link is near.
            if (end + length + 2 * Long.BYTES <= word(group, LIMIT)) {
                blocks.writeLast(end, from, at, length);
            } else {
                blocks.write(end, from, at, length);
            }
            state.setLong(group * WORDS + END, end + length);
        } else {
            appendAcrossBlocks(group, from, at, length);
        }
    }

    private void appendAcrossBlocks(int group, Buffer from, long at, int length) {
        int done = 0;
        while (done < length || !isStarted(group)) {
            long end = claim(group, 0);
            int piece = (int) Math.min(length - done, word(group, LIMIT) - end);
            blocks.write(end, from, at + done, piece);
            state.setLong(group * WORDS + END, end + piece);
            done += piece;
        }
    }

    /** Appends all the bytes of a group of another accumulator. */
    void appendAll(int group, GroupBytes source, int from) {
        source.read(from, (bytes, at, length, before) -> append(group, bytes, at, length));
    }

    private long addBlock(int group) {
        long limit = word(group, LIMIT);
        int size = blockSize(word(group, CAPACITY));
        long block = used;
        used += size + Long.BYTES;
        blocks.ensure(used);
        blocks.putLongAt(block + size, limit == 0 ? block : blocks.longAt(limit));
        if (limit != 0) {
            blocks.putLongAt(limit, block);
        }
        state.setLong(group * WORDS + LIMIT, block + size);
        state.setLong(group * WORDS + CAPACITY, word(group, CAPACITY) + size);
        return block;
    }

    private static int blockSize(long before) {
        return (int) Math.max(SMALLEST_BLOCK, Math.min(LARGEST_BLOCK, before));
    }

    /** Shows a visitor a group's bytes. It sees at least one block of a group that has started. */
    void read(int group, Visitor visitor) {
        long length = length(group);
        long link = word(group, LIMIT);
        for (long before = 0; before < word(group, CAPACITY); before += blockSize(before)) {
            if (before >= LARGEST_BLOCK) {
                Cancellation.check();
            }
            long block = blocks.longAt(link);
            visitor.visit(blocks, block, (int) Math.min(blockSize(before), length - before), before);
            link = block + blockSize(before);
        }
    }

    /** Copies a group's bytes to the start of a buffer, which grows if need be. */
    void copy(int group, Buffer into) {
        into.ensure(length(group));
        read(group, (bytes, at, length, before) -> into.write(before, bytes, at, length));
    }

    private long word(int group, int word) {
        return state.getLong(group * WORDS + word);
    }

    /** Empties a group, so that it can be written anew to other blocks. Its option stays. */
    void forget(int group) {
        state.fill((long) group * WORDS * Long.BYTES, (long) SPARE * Long.BYTES, (byte) 0);
    }

    /** Frees the blocks. */
    void close() {
        blocks.close();
    }
}
