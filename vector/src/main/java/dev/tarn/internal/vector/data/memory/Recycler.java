package dev.tarn.internal.vector.data.memory;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Optional;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.ForeignAllocation;

/**
 * Keeps large blocks that were freed for the next who wants that size. Fresh memory costs a page fault for every 4 KiB,
 * which is a quarter of the time of a large GROUP BY. Thread-safe.
 */
final class Recycler {
    /** The C library reuses smaller blocks well by itself. */
    private static final long SMALLEST = 128 << 10;

    private final BufferAllocator allocator;
    private final LargeBlocks blocks;
    private final long capacity;
    private final Deque<Spare> latestFirst = new ArrayDeque<>();
    private volatile long bytes;
    /** The bytes that have lain here since the last call of {@link #dropUnused}, at the least. */
    private long unused;

    private record Spare(long address, long size) {}

    Recycler(BufferAllocator allocator, LargeBlocks blocks, long capacity) {
        this.blocks = blocks;
        this.allocator = allocator;
        this.capacity = capacity;
    }

    /** Returns the bytes that are kept. */
    long bytes() {
        return bytes;
    }

    ArrowBuf allocate(long size) {
        if (size < SMALLEST) {
            return allocator.buffer(size);
        }
        Spare block = take(size).orElseGet(() -> new Spare(blocks.allocate(size), size));
        return allocator.wrapForeignAllocation(new ForeignAllocation(size, block.address()) {
            @Override
            protected void release0() {
                keep(block);
            }
        });
    }

    private synchronized Optional<Spare> take(long size) {
        for (Iterator<Spare> each = latestFirst.iterator(); each.hasNext(); ) {
            Spare block = each.next();
            if (block.size() == size) {
                each.remove();
                bytes = bytes - size;
                unused = Math.min(unused, bytes);
                return Optional.of(block);
            }
        }
        return Optional.empty();
    }

    private synchronized void keep(Spare block) {
        latestFirst.addFirst(block);
        bytes = bytes + block.size();
        trimTo(capacity);
    }

    /** Frees as much as nobody has needed since the last call. */
    synchronized void dropUnused() {
        trimTo(bytes - unused);
        unused = bytes;
    }

    /** Frees the blocks that have lain longest. */
    synchronized void trimTo(long most) {
        while (bytes > most) {
            Spare oldest = latestFirst.removeLast();
            blocks.free(oldest.address(), oldest.size());
            bytes = bytes - oldest.size();
            unused = Math.max(0, unused - oldest.size());
        }
    }
}
