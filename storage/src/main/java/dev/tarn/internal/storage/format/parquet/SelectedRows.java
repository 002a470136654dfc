package dev.tarn.internal.storage.format.parquet;

import dev.tarn.internal.storage.format.parquet.column.Rows;
import dev.tarn.internal.storage.format.parquet.page.PageBuffers;
import dev.tarn.internal.storage.format.parquet.prune.PagePruner;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/** Goes forward through the rows of a row group that an index has left. */
final class SelectedRows {
    private final RoaringBitmap positions;
    private final PeekableIntIterator ahead;
    private final long firstPosition;
    private final int[] offsets;

    SelectedRows(RoaringBitmap positions, long firstPosition, PageBuffers scratch) {
        this.positions = positions;
        this.ahead = positions.getIntIterator();
        this.firstPosition = firstPosition;
        this.offsets = scratch.borrowInts();
    }

    /** Returns the first at or after a row, which may lie past the row group. */
    long firstFrom(long row) {
        ahead.advanceIfNeeded((int) (firstPosition + row));
        return ahead.hasNext() ? ahead.peekNext() - firstPosition : Long.MAX_VALUE;
    }

    /** Returns the first so many of a run. */
    Rows within(PagePruner.Run run, int most) {
        int start = (int) (firstPosition + run.start());
        int end = (int) (firstPosition + run.end());
        ahead.advanceIfNeeded(start);
        int count = 0;
        while (count < most && ahead.hasNext() && ahead.peekNext() < end) {
            offsets[count++] = ahead.next() - start;
        }
        return new Rows(run.start(), offsets, count);
    }

    /** Drops all other rows from a batch that was started in another way. */
    void narrow(BatchColumns batch) {
        Rows rows = batch.rows();
        int count = 0;
        for (int i = 0; i < rows.count(); i++) {
            offsets[count] = i;
            count += positions.contains((int) (firstPosition + rows.get(i))) ? 1 : 0;
        }
        batch.keep(offsets, count);
    }
}
