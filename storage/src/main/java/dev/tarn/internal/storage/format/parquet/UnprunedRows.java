package dev.tarn.internal.storage.format.parquet;

import dev.tarn.internal.storage.format.parquet.column.Rows;
import dev.tarn.internal.storage.format.parquet.page.Decoding;
import dev.tarn.internal.storage.format.parquet.prune.IdSearch;
import dev.tarn.internal.storage.format.parquet.prune.PagePruner;
import dev.tarn.internal.storage.format.parquet.prune.RowGroupPruner;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.table.ScanMetrics.Counter;
import dev.tarn.internal.vector.table.ScanRequest;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/** The rows of a piece that neither pruning nor an index rules out, and that are not deleted. */
final class UnprunedRows implements Candidates {
    /** Bounds the work of one poll. */
    private static final long MAX_SEARCHED_ROWS = 256 << 10;

    /** Where an index leaves fewer than one row in so many, searching the dictionary ids of them all is no gain. */
    private static final int SPARSE = 16;

    private final OpenFile file;
    private final ScanRequest request;
    private final Piece piece;
    private final int maxRows;
    private final RowGroupPruner groupPruner;
    private final PagePruner pagePruner;
    private final PeekableIntIterator deleted;
    private final int[] livePositions;
    private final @Nullable SelectedRows selected;
    private boolean kept;
    private @Nullable IdSearch search;
    private PagePruner.@Nullable Run searching;
    private long next;

    UnprunedRows(OpenFile file, Piece piece, int maxRows, RowGroupPruner groupPruner, Decoding decoding) {
        this.file = file;
        this.request = file.input().request();
        this.piece = piece;
        this.maxRows = maxRows;
        this.groupPruner = groupPruner;
        this.pagePruner = new PagePruner(decoding, file.columns(), piece.group());
        this.deleted = file.deleted().getIntIterator();
        this.livePositions = decoding.scratch().borrowInts();
        RoaringBitmap positions = file.selection().rows();
        this.selected = positions == null
                ? null
                : new SelectedRows(positions, piece.group().firstRow(), decoding.scratch());
        this.next = piece.start();
    }

    @Override
    public boolean startBatch(BatchColumns batch) {
        if (!kept && !keepGroup()) {
            return false;
        }
        if (selected != null && search == null) {
            next = Math.min(piece.end(), selected.firstFrom(next));
        }
        // The constraint is asked for each time, because a top-N's cut-off may have tightened.
        PagePruner.Run run = searching != null ? searching : pagePruner.next(request.constraint(), next, piece.end());
        if (run == null || run.start() == run.end()) {
            return false;
        }
        if (search == null && selected != null) {
            Rows rows = selected.within(run, maxRows);
            batch.start(rows);
            next = rows.count() == maxRows ? rows.get(maxRows - 1) + 1 : run.end();
        } else if (search == null) {
            int count = (int) Math.min(maxRows, run.end() - run.start());
            batch.start(Rows.range(run.start(), count));
            next = run.start() + count;
        } else if (!search(search, run, batch)) {
            return false;
        }
        dropDeleted(batch);
        return true;
    }

    private boolean keepGroup() {
        if (!groupPruner.mightMatch() || file.input().isWaiting()) {
            return false;
        }
        kept = true;
        // A search fills whole batches, which very wide rows cannot afford.
        search = maxRows == Batch.MAX_ROWS
                        && !file.selection().isSparserThan(SPARSE, piece.firstPosition(), piece.endPosition())
                ? groupPruner.bestSearch(new PagePruner.Run(piece.start(), piece.end()))
                : null;
        if (file.read().claims().isFirstIn(piece.groupNumber())) {
            request.metrics().add(Counter.ROW_GROUPS_KEPT, 1);
            Set<Integer> wanted = new HashSet<>(request.columns());
            request.conditions().forEach(condition -> wanted.addAll(condition.columns()));
            request.metrics().add(Counter.PAGES_TOTAL, file.pages(piece.group(), wanted));
        }
        return true;
    }

    private boolean search(IdSearch ids, PagePruner.Run run, BatchColumns batch) {
        if (searching == null) {
            ids.startAt(run.start());
        }
        Rows found = ids.searchTo(Math.min(run.end(), run.start() + MAX_SEARCHED_ROWS));
        searching = found == null ? run : null;
        if (found == null) {
            return false;
        }
        batch.start(found);
        batch.supply(ids.column(), ids.values());
        if (selected != null) {
            selected.narrow(batch);
        }
        next = ids.reached();
        return true;
    }

    private void dropDeleted(BatchColumns batch) {
        Rows rows = batch.rows();
        long firstRow = piece.group().firstRow();
        if (rows.count() == 0 || deletedFrom(firstRow + rows.get(0)) > firstRow + rows.get(rows.count() - 1)) {
            return;
        }
        int live = 0;
        long nextDeleted = -1;
        for (int i = 0; i < rows.count(); i++) {
            long position = firstRow + rows.get(i);
            if (nextDeleted < position) {
                nextDeleted = deletedFrom(position);
            }
            livePositions[live] = i;
            live += nextDeleted == position ? 0 : 1;
        }
        batch.keep(livePositions, live);
    }

    /** Returns the first deleted position at or after one. */
    private long deletedFrom(long position) {
        if (position >>> Integer.SIZE != 0) {
            return Long.MAX_VALUE;
        }
        deleted.advanceIfNeeded((int) position);
        return deleted.hasNext() ? Integer.toUnsignedLong(deleted.peekNext()) : Long.MAX_VALUE;
    }
}
