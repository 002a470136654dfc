package dev.tarn.internal.vector.operator.join;

import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;

/** Carries each probe row's verdict from one block of build rows to the next, where all the probe rows pass each block in one order. */
final class BlockVerdicts {
    private final Buffer verdicts;
    private long size;
    private long next;
    private boolean lastBlock;

    BlockVerdicts(Arena arena) {
        this.verdicts = arena.newBuffer();
    }

    /** Goes back to the first probe row. */
    void startBlock() {
        next = 0;
    }

    void noteLastBlock() {
        lastBlock = true;
    }

    boolean isLastBlock() {
        return lastBlock;
    }

    /** Reads the verdicts of the next rows, unless this is the first block. */
    void load(byte[] into, int rows) {
        if (next < size) {
            verdicts.read(next, into, 0, rows);
        }
    }

    /** Keeps those rows' new verdicts, and moves past them. */
    void store(byte[] from, int rows) {
        verdicts.ensure(next + rows);
        verdicts.write(next, from, 0, rows);
        next += rows;
        size = Math.max(size, next);
    }
}
