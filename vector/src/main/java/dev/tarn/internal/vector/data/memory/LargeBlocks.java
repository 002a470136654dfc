package dev.tarn.internal.vector.data.memory;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.arrow.memory.util.MemoryUtil;

/** Takes large blocks from the C library, in such a way that freeing one returns it to the operating system. Thread-safe. */
final class LargeBlocks {
    /**
     * From this size on, glibc always gives a block a mapping of its own, which it keeps when it is shrunk. Smaller ones come from a
     * heap for each thread, where what is freed stays resident and what grows is copied.
     */
    private static final long ALWAYS_MAPPED = 32 << 20;

    /** Unmapping takes about a tenth of a millisecond for each megabyte. */
    private static final long SMALLEST_FREED_LATER = 1 << 20;

    /** Linux allows a process 65,530 mappings by default, and the JVM dies without them. Further blocks are allocated as usual. */
    private static final int MOST_MAPPED = 4096;

    private static final AtomicInteger IN_PROCESS = new AtomicInteger();

    private final Executor background;
    private final Queue<Long> unwanted = new ConcurrentLinkedQueue<>();

    /** @param background frees blocks, so that a statement that ends or is cancelled need not wait for that */
    LargeBlocks(Executor background) {
        this.background = background;
    }

    long allocate(long bytes) {
        freeUnwanted();
        long address = bytes < ALWAYS_MAPPED && IN_PROCESS.get() < MOST_MAPPED
                ? Realloc.resize(MemoryUtil.allocateMemory(ALWAYS_MAPPED), bytes)
                : MemoryUtil.allocateMemory(bytes);
        IN_PROCESS.incrementAndGet();
        return address;
    }

    /** If it fails, the address stays valid. */
    long resize(long address, long bytes) {
        freeUnwanted();
        return Realloc.resize(address, bytes);
    }

    void free(long address, long bytes) {
        IN_PROCESS.decrementAndGet();
        boolean queued = false;
        try {
            queued = bytes >= SMALLEST_FREED_LATER && unwanted.add(address);
            if (queued) {
                background.execute(this::freeUnwanted);
            }
        } catch (RejectedExecutionException | OutOfMemoryError e) {
            freeUnwanted();
        }
        if (!queued) {
            MemoryUtil.freeMemory(address);
        }
    }

    /** Comes before any new memory is taken, so that a slow background does not raise the peak. */
    void freeUnwanted() {
        for (Long address = unwanted.poll(); address != null; address = unwanted.poll()) {
            MemoryUtil.freeMemory(address);
        }
    }
}
