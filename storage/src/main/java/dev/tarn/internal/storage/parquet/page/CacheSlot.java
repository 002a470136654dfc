package dev.tarn.internal.storage.parquet.page;

import dev.tarn.internal.cache.PinnedBlock;
import dev.tarn.internal.storage.parquet.meta.Leaf;
import dev.tarn.internal.vector.memory.Buffer;
import dev.tarn.internal.vector.scan.ScanRequest;
import dev.tarn.internal.vector.scan.Shortcut;
import dev.tarn.internal.vector.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * Holds one decoded page or dictionary from the block cache at a time.
 *
 * <p>Lookups return to the same pages, while a scan sees each page once and would pay for a copy that only pushes
 * others out. So any reader uses what is there, but it adds to the cache only if it filters or fetches, and only until
 * it has gone through so many bytes that it is a scan after all.
 */
final class CacheSlot implements AutoCloseable {
    private static final long LOOKUP_BYTES = 48 << 20;

    private final Decoding decoding;
    private final FileInput input;
    private final Leaf leaf;
    private final @Nullable Type type;
    private @Nullable PinnedBlock pinned;

    /** Takes the type that values were converted to, or null if they are as the file has them. */
    CacheSlot(Decoding decoding, Leaf leaf, @Nullable Type type) {
        this.decoding = decoding;
        this.input = decoding.input();
        this.leaf = leaf;
        this.type = type;
    }

    private record Key(
            Object file, int column, long offset, @Nullable Type type) {}

    private Key key(long offset) {
        return new Key(input.source().identity(), leaf.index(), offset, type);
    }

    /** Lets go of the last entry, and returns the one made from the page at an offset, or null. */
    @Nullable
    Buffer find(long offset) {
        close();
        PinnedBlock block =
                input.request().uses(Shortcut.PAGE_CACHE) ? input.cache().find(key(offset)) : null;
        if (block == null) {
            return null;
        }
        try {
            decoding.arena().reserve(block.size());
        } catch (RuntimeException e) {
            block.close();
            throw e;
        }
        pinned = block;
        decoding.scratch().see(block.size());
        return Buffer.view(block.memory(), 0, block.size());
    }

    /** Returns whether something of this size that was just decoded should be published. */
    boolean wants(long size) {
        ScanRequest request = input.request();
        return decoding.scratch().see(size) <= LOOKUP_BYTES
                && request.uses(Shortcut.PAGE_CACHE)
                && (!decoding.readsAhead() || !request.conditions().isEmpty());
    }

    void publish(long offset, Buffer bytes, long size) {
        try (PinnedBlock block = input.cache().allocate(size)) {
            bytes.read(0, block.memory(), 0, size);
            input.cache().publish(key(offset), block);
        }
    }

    @Override
    public void close() {
        if (pinned != null) {
            decoding.arena().release(pinned.size());
            pinned.close();
            pinned = null;
        }
    }
}
