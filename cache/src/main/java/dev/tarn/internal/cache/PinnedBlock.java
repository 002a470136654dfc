package dev.tarn.internal.cache;

import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.arrow.memory.ArrowBuf;

/** A contiguous derived entry, whose memory stays valid until this handle is closed. Closing twice is harmless. */
public final class PinnedBlock implements AutoCloseable {
    private final Block block;
    private final AtomicBoolean closed = new AtomicBoolean();

    PinnedBlock(Block block) {
        this.block = block;
    }

    /** Returns the bytes, from offset 0. Do not close the buffer, nor write to it once the entry is published. */
    public ArrowBuf memory() {
        return block().memory();
    }

    public long size() {
        return block.size();
    }

    Block block() {
        if (closed.get()) {
            throw new IllegalStateException("the block is no longer pinned");
        }
        return block;
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            block.unpin();
        }
    }
}
