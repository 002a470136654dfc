package dev.tarn.internal.cache;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Blocks on local disk, one to a file, bounded in bytes. Thread-safe.
 *
 * <p>Nothing on disk is trusted: the index, with each block's length and checksum, is in memory. Any failure only makes a block absent. One thread writes, and blocks that arrive faster than it can write are dropped.
 */
final class DiskTier implements AutoCloseable {
    private static final int QUEUED_BLOCKS = 1024;
    /** A file takes up whole pages of the file system. */
    private static final int PAGE_SIZE = 4096;

    private final Path root;
    private final long room;
    private final Cache<BlockKey, StoredBlock> index;
    private final ThreadPoolExecutor writer = new ThreadPoolExecutor(
            0,
            1,
            5,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(QUEUED_BLOCKS),
            DiskTier::newThread,
            new ThreadPoolExecutor.DiscardPolicy());
    private PrivateDirectory directory;
    private long filesWritten;
    private boolean closed;

    DiskTier(Path root, long limit) throws IOException {
        this.root = root;
        // A block is written before others are evicted for it, so room for one is held back.
        room = Math.max(0, limit - BlockCache.BLOCK_SIZE);
        index = Caffeine.newBuilder()
                .maximumWeight(room)
                .weigher((BlockKey key, StoredBlock block) -> (block.length() + PAGE_SIZE - 1) / PAGE_SIZE * PAGE_SIZE)
                .executor(Runnable::run)
                .removalListener((@Nullable BlockKey key, @Nullable StoredBlock block, RemovalCause cause) ->
                        PrivateDirectory.tryDelete(requireNonNull(block).file()))
                .build();
        directory = PrivateDirectory.claim(root);
    }

    private static Thread newThread(Runnable task) {
        Thread thread = new Thread(task, "tarn-cache-writer");
        thread.setDaemon(true);
        return thread;
    }

    /** Returns a block's bytes, or null if it is absent or damaged. Blocks. */
    byte @Nullable [] read(BlockKey key) {
        StoredBlock block = index.getIfPresent(key);
        if (block == null) {
            return null;
        }
        byte[] bytes = block.readIfIntact();
        if (bytes == null) {
            index.asMap().remove(key, block);
        }
        return bytes;
    }

    /** Queues a copy of a block for writing, if there is room in the queue. */
    void offer(BlockKey key, byte[] bytes, int at, int length) {
        if (length <= room && writer.getQueue().remainingCapacity() > 0) {
            byte[] copy = Arrays.copyOfRange(bytes, at, at + length);
            writer.execute(() -> write(key, copy));
        }
    }

    private synchronized void write(BlockKey key, byte[] bytes) {
        if (closed || index.asMap().containsKey(key)) {
            return;
        }
        String name = filesWritten++ + ".block";
        try {
            if (!directory.isIntact()) {
                PrivateDirectory replacement = PrivateDirectory.claim(root);
                directory.close();
                directory = replacement;
                index.invalidateAll();
            }
            Path file = Files.write(directory.resolve(name), bytes);
            index.put(key, new StoredBlock(file, bytes.length, checksum(bytes)));
            index.cleanUp();
        } catch (IOException fullOrBroken) {
            PrivateDirectory.tryDelete(directory.resolve(name));
        }
    }

    private static long checksum(byte[] bytes) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes);
        return checksum.getValue();
    }

    @Override
    public void close() {
        writer.shutdownNow();
        synchronized (this) {
            closed = true;
            directory.close();
        }
    }

    private record StoredBlock(Path file, int length, long checksum) {
        byte @Nullable [] readIfIntact() {
            try (InputStream in = Files.newInputStream(file)) {
                byte[] bytes = new byte[length];
                return in.readNBytes(bytes, 0, length) == length && DiskTier.checksum(bytes) == checksum ? bytes : null;
            } catch (IOException missingOrBroken) {
                return null;
            }
        }
    }
}
