package dev.tarn.internal.storage.paimon.shuffle;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.RowWidths;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.failure.Cancellation;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.operator.sort.RunSorter;
import dev.tarn.internal.vector.operator.spill.Spill;
import org.jspecify.annotations.Nullable;

/** One task's way into {@link SortedRuns}. It gathers rows, sorts them, and stores them a piece at a time. */
final class RunBuilder implements Sink.Intake {
    /** A run is sorted in one step, which must not hold up other tasks or a cancellation for long. */
    private static final int MOST_ROWS = 1 << 18;

    private static final int SORTING_BYTES_PER_ROW = 24;

    private final SortedRuns runs;
    private final Arena arena;
    private final Spill pressure;
    private final RowStore gathered;
    private final RowWidths widths = new RowWidths();
    private final long mostBytes;
    private final long mostRows;
    private @Nullable Storing storing;

    /** @param heapBytes what its sort may take of the heap */
    RunBuilder(SortedRuns runs, long mostBytes, long heapBytes, Arena arena) {
        this.runs = runs;
        this.arena = arena;
        this.pressure = new Spill(arena.budget().spillDirectory());
        this.gathered = new RowStore(runs.format().types(), arena);
        this.mostBytes = mostBytes;
        this.mostRows = Math.min(MOST_ROWS, heapBytes / SORTING_BYTES_PER_ROW);
    }

    @Override
    public void add(Batch batch) {
        for (Batch rest = batch; !rest.isEmpty(); ) {
            storeAll();
            int count = widths.rowsReaching(rest, mostBytes / 4);
            gathered.append(rest.slice(0, count));
            rest = rest.slice(count, rest.rows() - count);
            if (gathered.size() + count > mostRows || gathered.byteSize() >= mostBytes || pressure.isNeeded(arena)) {
                storing = new Storing();
            }
        }
    }

    @Override
    public boolean catchUp() {
        if (storing != null && storing.step()) {
            storing = null;
        }
        return storing != null;
    }

    @Override
    public void finish() {
        if (storing == null && gathered.size() > 0) {
            storing = new Storing();
        }
        storeAll();
        arena.close();
    }

    private void storeAll() {
        while (catchUp()) {
            Cancellation.check();
        }
    }

    private final class Storing {
        private final @Nullable RowStore home = runs.pieces().newHome(gathered.byteSize());
        private final RowStore sorted =
                home != null ? home : new RowStore(runs.format().types(), arena);
        private final long rowBytes = gathered.byteSize() / gathered.size();
        private final Run run = new Run();
        private int stored;

        Storing() {
            long heapBytes = (long) gathered.size() * SORTING_BYTES_PER_ROW;
            arena.reserveHeap(heapBytes);
            RunSorter.move(gathered, runs.format().order(), sorted);
            arena.releaseHeap(heapBytes);
        }

        /** Stores a piece, and returns whether that was the last. */
        boolean step() {
            int usual = (int) Math.min(Batch.MAX_ROWS, 1 + runs.pieceBytes() / rowBytes);
            int most = Math.min(usual, sorted.size() - stored);
            Batch rows = sorted.select(Column.range(stored, most), most);
            // Long rows may have come together.
            rows = rows.slice(0, widths.rowsReaching(rows, 2 * runs.pieceBytes()));
            run.add(
                    rows,
                    home != null
                            ? inPlace(stored, rows.rows())
                            : runs.pieces().spill(sorted, stored, stored + rows.rows()));
            runs.count(rows, rowBytes);
            stored += rows.rows();
            if (stored < sorted.size()) {
                return false;
            }
            runs.add(run);
            if (home == null) {
                sorted.close();
            }
            return true;
        }

        /** A run is discarded as a whole, so each of its pieces may free all. */
        private Piece inPlace(int first, int count) {
            return new Piece() {
                @Override
                public Batch read(RowStore unused) {
                    return sorted.select(Column.range(first, count), count);
                }

                @Override
                public void discard() {
                    sorted.close();
                }
            };
        }
    }
}
