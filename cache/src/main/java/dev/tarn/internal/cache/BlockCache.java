package dev.tarn.internal.cache;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Serves ranges of files from memory, else from local disk, else from their source. Thread-safe; no method waits for I/O, except creation and closing.
 *
 * <pre>{@code
 * PinnedRead read = arena.own(cache.read(file, ranges, listener));
 * if (!read.ready().isDone()) {
 *     return blockedOn(read.ready());
 * }
 * decode(read.bytes(0));
 * }</pre>
 *
 * <p>The memory tier also keeps <em>derived entries</em>, such as decompressed pages, which compete with the raw blocks for the same room. A caller tries {@link #find}, and on a miss calls {@link #allocate}, fills the block and calls {@link #publish}.
 *
 * <p>The limit bounds what the cache keeps. Bytes that a caller has pinned stay in memory beyond it, so callers charge large pins to their own budgets.
 */
public final class BlockCache implements AutoCloseable {
    /** Small enough that reading one Parquet page fetches little else. */
    public static final int BLOCK_SIZE = 8 << 10;

    private final MemoryTier memory;
    private final @Nullable DiskTier disk;
    private final BlockLoader loader;

    /**
     * Creates a cache with no disk tier.
     *
     * @param io runs the blocking reads; it stays the caller's to shut down
     */
    public BlockCache(long memoryLimit, Executor io) {
        this(memoryLimit, null, io);
    }

    private BlockCache(long memoryLimit, @Nullable DiskTier disk, Executor io) {
        this.memory = new MemoryTier(memoryLimit);
        this.disk = disk;
        this.loader = new BlockLoader(memory, disk, io);
    }

    /** Creates a cache that also keeps up to {@code diskLimit} bytes below a directory, which other caches may share. */
    public static BlockCache withDisk(long memoryLimit, Path directory, long diskLimit, Executor io)
            throws IOException {
        return new BlockCache(memoryLimit, new DiskTier(directory, diskLimit), io);
    }

    /** Starts to read ranges, which may overlap and come in any order. If all are in memory, the result is ready at once. */
    public PinnedRead read(ByteSource source, List<ByteRange> ranges, ReadListener listener) {
        return start(source, ranges, listener, true);
    }

    /** Does what {@link #read} does, straight from the source and leaving nothing behind. */
    public PinnedRead readUncached(ByteSource source, List<ByteRange> ranges, ReadListener listener) {
        return start(source, ranges, listener, false);
    }

    private PinnedRead start(ByteSource source, List<ByteRange> ranges, ReadListener listener, boolean cached) {
        for (ByteRange range : ranges) {
            if (range.end() > source.size()) {
                return PinnedRead.failed(new EOFException("%s has %d bytes, but bytes %d to %d are wanted"
                        .formatted(source.name(), source.size(), range.offset(), range.end())));
            }
        }
        PinnedRead read = PinnedRead.of(ranges);
        long[] wanted = read.wantedBytes();
        Object identity = source.identity();
        List<Integer> missing = new ArrayList<>();
        long fromMemory = 0;
        for (int slot = 0; slot < read.slots(); slot++) {
            Block block = cached ? memory.pin(new BlockKey(identity, read.blockIndex(slot))) : null;
            if (block == null) {
                missing.add(slot);
            } else {
                fromMemory += wanted[slot];
                read.deliver(slot, block);
            }
        }
        if (fromMemory > 0) {
            listener.bytesRead(Tier.MEMORY, fromMemory);
        }
        if (!missing.isEmpty()) {
            loader.load(new BlockLoader.Request(source, read, listener, cached), missing);
        }
        return read;
    }

    /** Returns the derived entry under a key, pinned, or null. */
    public @Nullable PinnedBlock find(Object key) {
        Block block = memory.pin(key);
        return block == null ? null : new PinnedBlock(block);
    }

    /** Returns a block of undefined bytes to fill. Check a size that came from a file against a budget first. */
    public PinnedBlock allocate(long size) {
        return new PinnedBlock(memory.allocate(size));
    }

    /**
     * Offers a filled block to later callers of {@link #find}. The caller keeps its pin, and still closes it.
     *
     * @param key has value equality, and includes the {@link ByteSource#identity} of what the entry was derived from
     */
    public void publish(Object key, PinnedBlock block) {
        memory.offer(key, block.block());
    }

    /** Changes how much the memory tier may keep. What no longer fits is evicted before this returns. */
    public void setMemoryLimit(long bytes) {
        memory.setLimit(bytes);
    }

    public long memoryLimit() {
        return memory.limit();
    }

    /** Returns the off-heap bytes in use, whether kept or only pinned. */
    public long memoryBytes() {
        return memory.allocatedBytes();
    }

    /** Frees memory and disk, and fails the reads that still wait. Pinned bytes stay valid until they are closed. */
    @Override
    public void close() {
        loader.close();
        memory.close();
        if (disk != null) {
            disk.close();
        }
    }
}
