package dev.tarn.internal.storage.format.parquet;

import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.storage.format.parquet.mapping.ColumnSource;
import dev.tarn.internal.storage.format.parquet.mapping.FileMapping;
import dev.tarn.internal.storage.format.parquet.meta.FileSchemas;
import dev.tarn.internal.storage.format.parquet.meta.Footer;
import dev.tarn.internal.storage.format.parquet.prune.FileColumns;
import dev.tarn.internal.storage.scan.Split;
import dev.tarn.internal.vector.data.memory.HeapBudget;
import dev.tarn.internal.vector.data.memory.HeapCache;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;

/** Reads Parquet files through a block cache, and remembers their footers. One for an engine. Thread-safe. */
public final class ParquetFiles {
    private static final long MOST_FOOTER_BYTES = 128 << 20;

    private final BlockCache blocks;
    private final HeapBudget heap;
    private final HeapCache<Object, Footer> footers;

    private final FileSchemas schemas = new FileSchemas();
    private final AtomicLong bytesAhead = new AtomicLong();

    public ParquetFiles(BlockCache blocks, HeapBudget heap) {
        this.blocks = blocks;
        this.heap = heap;
        this.footers = heap.newCache(
                "footers",
                heap.part(2, MOST_FOOTER_BYTES),
                (file, footer) -> footer.weight().get());
    }

    private ParquetFiles(BlockCache blocks, ParquetFiles shared) {
        this.blocks = blocks;
        this.heap = shared.heap;
        this.footers = shared.footers;
    }

    /** Returns the same files, read through another cache. */
    public ParquetFiles through(BlockCache other) {
        return new ParquetFiles(other, this);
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
        Footer footer = footers.peek(source.identity());
        return footer == null ? ColumnStats.UNKNOWN : new FileColumns(footer, columns).stats(column);
    }

    /** Drops the footer of a file that its table no longer has. Under steady compaction, such footers would fill the cache. */
    public void forget(ByteSource source) {
        footers.remove(source.identity());
    }

    /** Returns the count of all bytes that are being read ahead. */
    AtomicLong bytesAhead() {
        return bytesAhead;
    }

    FileSchemas schemas() {
        return schemas;
    }

    BlockCache blocks() {
        return blocks;
    }

    HeapBudget heap() {
        return heap;
    }

    HeapCache<Object, Footer> footerCache() {
        return footers;
    }
}
