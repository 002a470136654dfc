package dev.tarn.internal.storage.format.parquet.page;

import dev.tarn.internal.cache.PinnedBlock;
import dev.tarn.internal.storage.format.parquet.meta.Leaf;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import org.jspecify.annotations.Nullable;

/**
 * Holds one decoded page, dictionary or index from the block cache at a time.
 *
 * <p>Any reader uses what is there, and {@link PageAdmission} says which may add to it. Those stop at
 * a share of the cache, so that a scan too large for it keeps its first pages instead of cycling through them all.
 */
public final class CacheSlot implements AutoCloseable {
    private static final double CACHE_SHARE = 0.6;

    private final Decoding decoding;
    private final FileInput input;
    private final Leaf leaf;
    private final boolean admitted;
    private final @Nullable Object form;
    private @Nullable PinnedBlock pinned;

    /** Takes what tells the entry from others of the same page, such as the type that its values were converted to. */
    public CacheSlot(Decoding decoding, Leaf leaf, @Nullable Object form, boolean admitted) {
        this.admitted = admitted;
        this.decoding = decoding;
        this.input = decoding.input();
        this.leaf = leaf;
        this.form = form;
    }

    private record Key(
            Object file, int column, long offset, @Nullable Object form) {}

    private Key key(long offset) {
        return new Key(input.source().identity(), leaf.index(), offset, form);
    }

    /** Lets go of the last entry, and returns the one made from the page at an offset, or null. */
    public @Nullable Buffer find(long offset) {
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
        input.request().metrics().add(ScanMetrics.Counter.DECODED_BYTES, block.size());
        return Buffer.view(block.memory(), 0, block.size());
    }

    /** Returns whether something of this size that was just decoded should be published. */
    public boolean wants(long size) {
        ScanRequest request = input.request();
        request.metrics().add(ScanMetrics.Counter.DECODED_BYTES, size);
        return admitted
                && request.uses(Shortcut.PAGE_CACHE)
                && request.metrics().get(ScanMetrics.Counter.DECODED_BYTES)
                        <= CACHE_SHARE * input.cache().memoryLimit();
    }

    public void publish(long offset, Buffer bytes, long size) {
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
