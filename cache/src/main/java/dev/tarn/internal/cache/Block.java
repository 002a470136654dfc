package dev.tarn.internal.cache;

import org.apache.arrow.memory.ArrowBuf;

/** Off-heap bytes that are freed by whoever gives up the last pin. A new block has one pin. */
final class Block {
    private final ArrowBuf memory;
    private final long size;
    private final Runnable onFree;
    private final Pins pins = new Pins();
    private volatile long lastUsed;

    Block(ArrowBuf memory, long size, Runnable onFree) {
        this.memory = memory;
        this.size = size;
        this.onFree = onFree;
    }

    ArrowBuf memory() {
        return memory;
    }

    long size() {
        return size;
    }

    /** Returns the latest period of the memory tier in which the block counts as used. */
    long lastUsed() {
        return lastUsed;
    }

    void noteUsed(long period) {
        if (lastUsed < period) {
            lastUsed = period;
        }
    }

    /** Adds a pin, unless the block has been freed. */
    boolean tryPin() {
        return pins.tryAdd();
    }

    /** Adds a pin for a caller that already holds one. */
    Block pin() {
        if (!tryPin()) {
            throw new IllegalStateException("the block has been freed");
        }
        return this;
    }

    void unpin() {
        if (pins.removeWasLast()) {
            memory.close();
            onFree.run();
        }
    }
}
