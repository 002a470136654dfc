package dev.tarn.internal.storage.format.parquet;

import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.storage.format.parquet.mapping.ColumnSource;
import dev.tarn.internal.storage.format.parquet.mapping.FileMapping;
import dev.tarn.internal.storage.format.parquet.page.FileInput;
import dev.tarn.internal.storage.format.parquet.prune.RowGroupPruner;
import dev.tarn.internal.storage.scan.Prefetch;
import dev.tarn.internal.storage.scan.RowSelector;
import dev.tarn.internal.storage.scan.Selection;
import dev.tarn.internal.storage.scan.Split;
import dev.tarn.internal.storage.scan.SplitRead;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One file of a table. */
record ParquetSplit(ParquetFiles files, ByteSource source, FileMapping mapping) implements Split {
    private static final long BYTES_PER_READER = 8 << 20;
    private static final int MAX_READERS = 256;

    @Override
    public ColumnStats stats(int column) {
        if (mapping.columns().get(column) instanceof ColumnSource.Constant constant) {
            return constant.type().isNested() ? ColumnStats.UNKNOWN : ColumnStats.exactly(constant.value());
        }
        return mapping.stats().apply(column);
    }

    @Override
    public long rowCount() {
        return mapping.rowCount();
    }

    @Override
    public int maxReaders() {
        return (int) Math.min(MAX_READERS, 1 + Math.max(source.size() / BYTES_PER_READER, rowCount() / Piece.ROWS));
    }

    @Override
    public BatchReader open(SplitRead read, Arena arena) {
        return new FileReader(this, read, arena);
    }

    @Override
    public List<Prefetch.Factory> remoteFiles() {
        return source.isRemote() ? List.of((read, arena) -> new FilePrefetch(this, read, arena)) : List.of();
    }

    @Override
    public boolean isIndexed() {
        return mapping.selector() != null;
    }

    CompletableFuture<Selection> selection(SplitRead read) {
        RowSelector selector = mapping.selector();
        return selector == null || read.request().conditions().isEmpty()
                ? CompletableFuture.completedFuture(Selection.ALL)
                : read.claims()
                        .selection(() -> selector.select(read.request())
                                .thenApply(found -> withStatistics(found, read.request())));
    }

    /** A period that covers the whole file then costs no column, and leaves a count to the index. */
    private Selection withStatistics(Selection selection, ScanRequest request) {
        return selection.rows() == null || selection.isEmpty() || !request.uses(Shortcut.FILE_PRUNING)
                ? selection
                : selection.settling(request.conditions().stream()
                        .filter(condition -> condition.holdsThroughout(this::stats))
                        .toList());
    }

    FileInput input(SplitRead read) {
        return new FileInput(
                files.blocks(),
                source,
                read.request(),
                () -> read.positions() != null
                        || isIndexed()
                        || RowGroupPruner.requiredPoints(read.request().constraint()).stream()
                                .anyMatch(
                                        on -> !(mapping.columns().get(on.column()) instanceof ColumnSource.Constant)));
    }

    @Override
    public int affinity() {
        return mapping.bucket();
    }
}
