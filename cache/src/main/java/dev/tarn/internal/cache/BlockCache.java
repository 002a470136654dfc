package dev.tarn.internal.cache;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Serves ranges of files from memory, else from local disk, else from their source. Thread-safe; no method waits for I/O, unless it says so.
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

    /** Indexes are shorter than this and lie side by side, so that one block serves many reads. */
    private static final int SHORTEST_DIRECT_READ = 2 << 10;

    private final MemoryTier memory;
    private final @Nullable DiskTier disk;
    private final ReadsAhead ahead = new ReadsAhead();
    private final BlockLoader loader;
    private final DirectReads direct;
    private final LongAdder memoryHits = new LongAdder();
    private final LongAdder memoryMisses = new LongAdder();

    /** A directory that other caches may share, and the most bytes to keep there. */
    public record Disk(Path directory, long limit) {}

    /** How many bytes of a source each tier has, in whole blocks. */
    public record Held(long inMemory, long onDisk) {}

    /** Creates a cache with no disk tier, and one executor for all sources. */
    public BlockCache(long memoryLimit, Executor io) {
        this(memoryLimit, null, io, io);
    }

    /** The executors run the blocking reads of local and of remote sources, and stay the caller's to shut down. Blocks. */
    public BlockCache(long memoryLimit, @Nullable Disk disk, Executor io, Executor remoteIo) {
        this.memory = new MemoryTier(memoryLimit);
        this.disk = disk == null ? null : new DiskTier(disk.directory(), disk.limit());
        QuickReads quickReads = new QuickReads();
        this.loader = new BlockLoader(memory, this.disk, ahead, quickReads, io, remoteIo);
        this.direct = new DirectReads(memory, quickReads, io);
    }

    public void setHeapMeter(HeapMeter meter) {
        memory.setMeter(meter);
    }

    /** Returns the Java heap that the objects around the memory tier's entries take. */
    public long indexBytes() {
        return memory.indexBytes();
    }

    /** Evicts the least used entries, to free so many bytes of that. */
    public void shrinkIndex(long bytes) {
        memory.shrinkIndex(bytes);
    }

    /** Starts a {@link Reading#LOOKUP}. */
    public PinnedRead read(ByteSource source, List<ByteRange> ranges, ReadListener listener) {
        return read(source, ranges, listener, Reading.LOOKUP);
    }

    /** Starts a read on behalf of later ones, which find its blocks for as long as it is open. */
    public PinnedRead readAhead(ByteSource source, List<ByteRange> ranges, ReadListener listener, Reading reading) {
        PinnedRead read = read(source, ranges, listener, reading);
        ahead.add(source.identity(), read);
        return read;
    }

    /**
     * Starts to read bytes that the caller decodes and then has no more use for. Those of a local file are left to the operating
     * system's cache, unless they are very few, or a disk tier says that the file is on slower storage.
     */
    public PinnedRead readToDecode(ByteSource source, ByteRange range, ReadListener listener, Reading reading) {
        if (source instanceof LocalFile file
                && range.length() >= SHORTEST_DIRECT_READ
                && range.end() <= file.size()
                && (reading == Reading.UNCACHED
                        || (disk == null && reading != Reading.WARMING && !isInMemory(file, range)))) {
            return direct.start(file, range, listener);
        }
        return read(source, List.of(range), listener, reading);
    }

    private boolean isInMemory(ByteSource source, ByteRange range) {
        for (long index = range.offset() / BLOCK_SIZE; index * BLOCK_SIZE < range.end(); index++) {
            if (!memory.has(new BlockKey(source.identity(), index))) {
                return false;
            }
        }
        return true;
    }

    /** Starts to read ranges, which may overlap and come in any order. If all are in memory, the result is ready at once. */
    public PinnedRead read(ByteSource source, List<ByteRange> ranges, ReadListener listener, Reading asked) {
        Reading reading = asked == Reading.WARMING && disk == null ? Reading.LOOKUP : asked;
        boolean cached = reading == Reading.LOOKUP || reading == Reading.SCAN;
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
        if (cached) {
            memoryHits.add(read.slots() - missing.size());
            memoryMisses.add(missing.size());
        }
        if (fromMemory > 0) {
            listener.bytesRead(Tier.MEMORY, fromMemory);
        }
        if (!missing.isEmpty()) {
            loader.load(new BlockLoader.Request(source, read, listener, reading), missing);
        }
        return read;
    }

    /** Takes in a source that has just been written, from a copy at hand: to the disk tier if there is one, else to memory. Blocks. */
    public void admit(ByteSource source, InputStream copy) throws IOException {
        for (long index = 0; index * BLOCK_SIZE < source.size(); index += Extent.BLOCKS) {
            byte[] bytes = copy.readNBytes(Extent.BYTES);
            if (disk != null) {
                disk.write(source, index, ByteBuffer.wrap(bytes), false);
                continue;
            }
            for (int at = 0; at < bytes.length; at += BLOCK_SIZE) {
                try (PinnedBlock block = allocate(Math.min(BLOCK_SIZE, bytes.length - at))) {
                    block.memory().setBytes(0, bytes, at, block.size());
                    memory.offer(
                            new BlockKey(source.identity(), index + at / BLOCK_SIZE), block.block(), source.isRemote());
                }
            }
        }
    }

    /** Returns the derived entry under a key, pinned, or null. */
    public @Nullable PinnedBlock find(Object key) {
        Block block = memory.pin(key);
        if (block == null) {
            // The read that follows counts as the hit or the miss.
            return null;
        }
        memoryHits.increment();
        return new PinnedBlock(block);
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
        memory.offer(key, block.block(), false);
    }

    /** Ends a period, and drops what was used in none of the last so many. The blocks of remote files stay, since they cost requests. */
    public void dropUnused(int periods) {
        memory.dropUnused(periods);
    }

    /** Changes how much the memory tier may keep. What no longer fits is evicted before this returns. */
    public void setMemoryLimit(long bytes) {
        memory.setLimit(bytes);
    }

    public boolean hasDisk() {
        return disk != null;
    }

    public long memoryLimit() {
        return memory.limit();
    }

    /** Returns the off-heap bytes in use, whether kept or only pinned. */
    public long memoryBytes() {
        return memory.allocatedBytes();
    }

    public CacheUsage memoryUsage() {
        return new CacheUsage(memory.entries(), memoryBytes(), memoryLimit(), memoryHits.sum(), memoryMisses.sum(), 0);
    }

    /** Blocks. */
    public CacheUsage diskUsage() {
        return disk == null ? CacheUsage.NONE : disk.usage();
    }

    /** Returns the same but for entries and bytes, and does not block. */
    public CacheUsage diskTraffic() {
        return disk == null ? CacheUsage.NONE : disk.usage(0);
    }

    /** Looks through both tiers once, and returns what they then had of any source. Blocks. */
    public Function<ByteSource, Held> contents() {
        Map<Object, Long> inMemory = memory.blocksBySource();
        Map<Fingerprint, Long> onDisk = disk == null ? Map.of() : disk.blocksBySource();
        return source -> new Held(
                Math.min(source.size(), BLOCK_SIZE * inMemory.getOrDefault(source.identity(), 0L)),
                Math.min(source.size(), BLOCK_SIZE * onDisk.getOrDefault(Fingerprint.of(source), 0L)));
    }

    /** Empties both tiers, after the loads under way have arrived. Unlike eviction, it leaves no bytes behind on disk. Blocks. */
    public void clear() throws IOException {
        loader.awaitStarted();
        memory.clear();
        if (disk != null) {
            disk.clear();
        }
    }

    /** Frees memory, and fails the reads that still wait. Pinned bytes stay valid until they are closed. */
    @Override
    public void close() {
        loader.close();
        memory.close();
    }
}
