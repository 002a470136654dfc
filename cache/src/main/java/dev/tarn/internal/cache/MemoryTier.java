package dev.tarn.internal.cache;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import com.github.benmanes.caffeine.cache.RemovalCause;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.jspecify.annotations.Nullable;

/**
 * Blocks in Arrow memory, bounded in bytes. Thread-safe.
 *
 * <p>The tier holds one pin on each block. Eviction gives up only that pin, so no reader waits for eviction and none loses its bytes.
 */
final class MemoryTier implements AutoCloseable {
    /** Roughly the heap objects around one entry. Charging for them bounds the number of tiny entries. */
    private static final int ENTRY_OVERHEAD = 512;

    private static final int OFFERS_PER_REPORT = 256;

    // Sizes are exact: Arrow's default would round each up to a power of two.
    private final BufferAllocator allocator = new RootAllocator(AllocationListener.NOOP, Long.MAX_VALUE, size -> size);
    /** One for the tier and one for each live block, since a block may outlive the tier. */
    private final Pins allocatorUsers = new Pins();

    private final Cache<Object, Block> blocks;
    private final Policy.Eviction<Object, Block> eviction;
    private final AtomicInteger offers = new AtomicInteger();
    private volatile HeapMeter meter = HeapMeter.NONE;
    private volatile long limit;
    private volatile long period;
    private boolean closed;

    MemoryTier(long limit) {
        this.limit = limit;
        blocks = Caffeine.newBuilder()
                .maximumWeight(limit)
                .weigher((Object key, Block block) -> (int) weight(block))
                .executor(Runnable::run)
                .removalListener((@Nullable Object key, @Nullable Block block, RemovalCause cause) ->
                        requireNonNull(block).unpin())
                .build();
        eviction = blocks.policy().eviction().orElseThrow();
    }

    private static long weight(Block block) {
        return block.size() + ENTRY_OVERHEAD;
    }

    /** Returns a block of undefined bytes, pinned for the caller. */
    Block allocate(long size) {
        if (!allocatorUsers.tryAdd()) {
            throw new IllegalStateException("the block cache is closed");
        }
        try {
            return new Block(allocator.buffer(size), size, this::leaveAllocator);
        } catch (RuntimeException | OutOfMemoryError e) {
            leaveAllocator();
            throw e;
        }
    }

    private void leaveAllocator() {
        if (allocatorUsers.removeWasLast()) {
            allocator.close();
        }
    }

    /** Returns the block pinned for the caller, or null. */
    @Nullable
    Block pin(Object key) {
        Block block = blocks.getIfPresent(key);
        if (block == null || !block.tryPin()) {
            return null;
        }
        block.noteUsed(period);
        return block;
    }

    boolean has(Object key) {
        return blocks.asMap().containsKey(key);
    }

    /**
     * Keeps a block if it earns its room and the key is new. The caller's pin stays the caller's.
     *
     * @param lasting whether it stays for as long as there is room, even unused
     */
    void offer(Object key, Block block, boolean lasting) {
        block.noteUsed(lasting ? Long.MAX_VALUE : period);
        if (weight(block) > Math.min(limit, Integer.MAX_VALUE)) {
            return;
        }
        if (blocks.asMap().putIfAbsent(key, block.pin()) != null) {
            block.unpin();
        }
        // Caffeine may otherwise put off eviction until its next use, leaving the tier over its limit.
        blocks.cleanUp();
        if (offers.incrementAndGet() % OFFERS_PER_REPORT == 0) {
            meter.indexGrew();
        }
    }

    /** Ends a period, and drops the entries that were used in none of the last so many. */
    synchronized void dropUnused(int periods) {
        long oldest = period - periods + 1;
        period = oldest + periods;
        blocks.asMap().values().removeIf(block -> block.lastUsed() < oldest);
        blocks.cleanUp();
    }

    HeapMeter meter() {
        return meter;
    }

    void setMeter(HeapMeter heap) {
        meter = heap;
    }

    long indexBytes() {
        return entries() * ENTRY_OVERHEAD;
    }

    void shrinkIndex(long bytes) {
        blocks.invalidateAll(eviction.coldest((int) Math.min(Integer.MAX_VALUE, bytes / ENTRY_OVERHEAD + 1))
                .keySet());
        blocks.cleanUp();
    }

    void clear() {
        blocks.invalidateAll();
        blocks.cleanUp();
    }

    synchronized void setLimit(long bytes) {
        if (!closed) {
            limit = bytes;
            eviction.setMaximum(bytes);
            blocks.cleanUp();
        }
    }

    /** Returns how many blocks of each source are here, by the source's identity. */
    Map<Object, Long> blocksBySource() {
        return blocks.asMap().keySet().stream()
                .filter(BlockKey.class::isInstance)
                .collect(Collectors.groupingBy(key -> ((BlockKey) key).source(), Collectors.counting()));
    }

    long entries() {
        return blocks.estimatedSize();
    }

    long limit() {
        return limit;
    }

    long allocatedBytes() {
        return allocator.getAllocatedMemory();
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            setLimit(0);
            closed = true;
            leaveAllocator();
        }
    }
}
