package dev.tarn.internal.storage.parquet;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.storage.parquet.mapping.ColumnSource;
import dev.tarn.internal.storage.parquet.mapping.FileMapping;
import dev.tarn.internal.storage.parquet.meta.Footer;
import dev.tarn.internal.storage.parquet.prune.FileColumns;
import dev.tarn.internal.storage.split.Split;
import dev.tarn.internal.vector.prune.ColumnStats;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;

/** Reads Parquet files through a block cache, and remembers their footers. One for an engine. Thread-safe. */
public final class ParquetFiles {
    /** Footers live on the heap, so they get a small share of it. */
    private static final long FOOTER_BYTES =
            Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 8);

    private final BlockCache blocks;
    private final Cache<Object, Footer> footers = Caffeine.newBuilder()
            .maximumWeight(FOOTER_BYTES)
            .weigher((Object file, Footer footer) ->
                    (int) Math.min(Integer.MAX_VALUE, footer.weight().get()))
            .executor(Runnable::run)
            .build();

    private final AtomicLong bytesAhead = new AtomicLong();

    public ParquetFiles(BlockCache blocks) {
        this.blocks = blocks;
    }

    /** Returns a file as a split of a table, without reading anything. */
    public Split split(ByteSource source, FileMapping mapping) {
        return new ParquetSplit(this, source, mapping);
    }

    /** Hands over the footers of some files, in order. It waits for them, so it is not for workers. */
    public void forEachFooter(List<ByteSource> sources, BiConsumer<ByteSource, Footer> action) {
        FooterLoader.loadAll(this, sources, action);
    }

    /** Returns a table column's statistics for a whole file, if its footer is at hand. */
    public ColumnStats knownStats(ByteSource source, List<ColumnSource> columns, int column) {
        Footer footer = footers.getIfPresent(source.identity());
        return footer == null ? ColumnStats.UNKNOWN : new FileColumns(footer, columns).stats(column);
    }

    /** Drops the footer of a file that its table no longer has. Under steady compaction, such footers would fill the cache. */
    public void forget(ByteSource source) {
        footers.invalidate(source.identity());
    }

    /** Returns the count of all bytes that are being read ahead. */
    AtomicLong bytesAhead() {
        return bytesAhead;
    }

    BlockCache blocks() {
        return blocks;
    }

    Cache<Object, Footer> footerCache() {
        return footers;
    }
}
