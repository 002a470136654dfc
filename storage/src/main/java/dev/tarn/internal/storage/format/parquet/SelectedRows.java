package dev.tarn.internal.storage.format.parquet;

import dev.tarn.internal.storage.format.parquet.column.Rows;
import dev.tarn.internal.storage.format.parquet.page.PageBuffers;
import dev.tarn.internal.storage.format.parquet.prune.PagePruner;
import java.util.Arrays;
import org.roaringbitmap.ContainerPointer;
import org.roaringbitmap.RoaringBitmap;

/** Goes forward through the rows of a row group that an index has left. It holds one of their containers at a time, as plain bits. */
final class SelectedRows {
    private static final int CONTAINER_ROWS = 1 << Character.SIZE;

    private final RoaringBitmap positions;
    private final ContainerPointer ahead;
    private final long firstPosition;
    private final int[] offsets;
    private final long[] bits = new long[CONTAINER_ROWS / Long.SIZE];

    /** The position after those that the bits stand for. */
    private long bitsEnd;

    SelectedRows(RoaringBitmap positions, long firstPosition, PageBuffers scratch) {
        this.positions = positions;
        this.ahead = positions.getContainerPointer();
        this.firstPosition = firstPosition;
        this.offsets = scratch.borrowInts();
    }

    /** Returns the first at or after a row, which may lie past the row group. */
    long firstFrom(long row) {
        long position = positions.nextValue((int) (firstPosition + row));
        return position < 0 ? Long.MAX_VALUE : position - firstPosition;
    }

    /** Returns the first so many of a run. */
    Rows within(PagePruner.Run run, int most) {
        int count = 0;
        for (long row = firstFrom(run.start());
                row < run.end() && count < most;
                row = firstFrom(bitsEnd - firstPosition)) {
            long from = firstPosition + row;
            moveTo(from);
            int bit = (int) (from % CONTAINER_ROWS);
            int end = (int) Math.min(CONTAINER_ROWS, bit + run.end() - row);
            count = collect(bit, end, (int) (row - run.start()) - bit, count, most);
        }
        return new Rows(run.start(), offsets, count);
    }

    /** Appends the shifted places of the bits that are set in a range, and returns how many offsets there then are. */
    private int collect(int from, int to, int shift, int before, int most) {
        int count = before;
        int last = (to - 1) >>> 6;
        long wanted = -1L << from;
        for (int word = from >>> 6; word <= last && count < most; word++) {
            long left = bits[word] & wanted & (word == last ? -1L >>> -to : -1L);
            int base = (word << 6) + shift;
            for (int end = Math.min(most, count + Long.bitCount(left)); count < end; left &= left - 1) {
                offsets[count++] = base + Long.numberOfTrailingZeros(left);
            }
            wanted = -1L;
        }
        return count;
    }

    /** Drops all other rows from a batch that was started in another way. */
    void narrow(BatchColumns batch) {
        Rows rows = batch.rows();
        int count = 0;
        for (int i = 0; i < rows.count(); i++) {
            long position = firstPosition + rows.get(i);
            moveTo(position);
            offsets[count] = i;
            count += (int) (bits[(char) position >>> 6] >>> position) & 1;
        }
        batch.keep(offsets, count);
    }

    private void moveTo(long position) {
        if (position >= bitsEnd) {
            load(position / CONTAINER_ROWS);
        }
    }

    private void load(long key) {
        while (ahead.getContainer() != null && ahead.key() < key) {
            ahead.advance();
        }
        Arrays.fill(bits, 0);
        if (ahead.getContainer() != null && ahead.key() == key) {
            ahead.getContainer().copyBitmapTo(bits, 0);
        }
        bitsEnd = (key + 1) * CONTAINER_ROWS;
    }
}
