package dev.tarn.internal.storage.format.parquet;

import dev.tarn.internal.storage.format.parquet.column.FileColumn;
import dev.tarn.internal.storage.format.parquet.column.LeafReaders;
import dev.tarn.internal.storage.format.parquet.meta.RowGroup;
import dev.tarn.internal.storage.format.parquet.page.Decoding;
import dev.tarn.internal.storage.format.parquet.page.PageBuffers;
import dev.tarn.internal.storage.format.parquet.prune.RowGroupPruner;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.ScanMetrics.Counter;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.prune.Constraint;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes the batches of one piece. A batch starts as some candidate rows. Each condition in turn has its columns read
 * for the rows that are left, and leaves fewer; the other columns are read last, for the survivors alone.
 */
final class PieceReader implements AutoCloseable {
    /** Wide rows come in smaller batches, of about this size. */
    private static final long BATCH_BYTES = 8 << 20;

    /** Roughly what a row takes in each leaf once it is decoded, even if it is NULL and takes no room in the file. */
    private static final int LEAF_BYTES = 16;

    /** A batch of many leaves gets at most one part in so many of the memory limit. */
    private static final int BATCH_SHARE = 32;

    private static final int BETWEEN_BATCHES = -1;

    private final OpenFile file;
    private final Arena arena;
    private final BatchColumns columns;
    private final Candidates candidates;
    private int nextFilter = BETWEEN_BATCHES;
    private boolean ranksChanged;

    /** Takes the rising positions in the file of the only rows to return, or null for all. */
    PieceReader(OpenFile file, Piece piece, long @Nullable [] fetched, Arena arena) {
        this.file = file;
        this.arena = arena;
        ScanRequest request = file.input().request();
        Constraint constraint = request.constraint();
        RowGroup group = piece.group();
        PageBuffers scratch = file.state().scratch;
        scratch.reclaim();

        boolean isLookup = fetched != null
                || file.selection().isSparserThan(Batch.MAX_ROWS, piece.firstPosition(), piece.endPosition())
                || RowGroupPruner.requiredPoints(constraint).stream()
                        .anyMatch(on -> file.columns().get(on.column(), group) instanceof FileColumn.Flat);
        Decoding decoding = new Decoding(file.input(), scratch, arena, !isLookup);
        int maxRows = batchRows(group);
        BatchColumns batch = new BatchColumns(file, group, decoding);
        this.columns = batch;
        if (fetched == null) {
            RowGroupPruner pruner = new RowGroupPruner(
                    decoding, file.columns(), group, constraint, batch::reader, file.state().pointHashes);
            this.candidates = new UnprunedRows(file, piece, maxRows, pruner, decoding);
        } else {
            FetchedRows rows = new FetchedRows(fetched, group, maxRows, scratch);
            if (rows.hasMore()) {
                request.metrics().add(Counter.PAGES_TOTAL, file.pages(group, request.columns()));
            }
            this.candidates = rows;
        }
    }

    private int batchRows(RowGroup group) {
        long rows = BATCH_BYTES / Math.max(1, group.plainBytes() / group.rows());
        if (group.chunks().size() > LeafReaders.FEW) {
            ScanRequest request = file.input().request();
            List<Integer> read = new ArrayList<>(request.columns());
            request.conditions().forEach(condition -> read.addAll(condition.columns()));
            long leaves = Math.max(1, file.columns().chunks(group, read).size());
            long bytes = Math.min(BATCH_BYTES, arena.budget().limit() / BATCH_SHARE);
            rows = Math.min(rows, bytes / (leaves * LEAF_BYTES));
        }
        return (int) Math.max(1, Math.min(Batch.MAX_ROWS, rows));
    }

    /** Returns the next batch, which may be empty. Returns null while it waits, and at the end. */
    @Nullable
    Batch next() {
        if (nextFilter == BETWEEN_BATCHES) {
            if (!startBatch()) {
                return null;
            }
            nextFilter = 0;
            if (ranksChanged && file.input().request().uses(Shortcut.FILTER_REORDERING)) {
                file.filters().sort(RowTest.CHEAPEST_FIRST);
            }
            ranksChanged = false;
        }
        for (; nextFilter < file.filters().size() && columns.rows().count() > 0; nextFilter++) {
            RowTest test = file.filters().get(nextFilter);
            long start = System.nanoTime();
            Batch input = columns.load(test.condition.columns());
            if (input == null) {
                return null;
            }
            int passed = test.filter.select(input, test.positions);
            ranksChanged |= test.note(input.rows(), passed, System.nanoTime() - start);
            columns.keep(test.positions, passed);
        }
        Batch output = columns.rows().count() == 0
                ? Batch.EMPTY
                : columns.load(file.input().request().columns());
        if (output != null) {
            nextFilter = BETWEEN_BATCHES;
        }
        return output;
    }

    private boolean startBatch() {
        try {
            return candidates.startBatch(columns);
        } catch (RuntimeException e) {
            throw file.input().explain(e);
        }
    }

    @Override
    public void close() {
        arena.close();
    }
}
