package dev.tarn.internal.storage.format.parquet.prune;

import dev.tarn.internal.storage.format.parquet.encoding.Conversion;
import dev.tarn.internal.storage.format.parquet.meta.Bounds;
import dev.tarn.internal.storage.format.parquet.meta.Chunk;
import dev.tarn.internal.storage.format.parquet.meta.Deferred;
import dev.tarn.internal.storage.format.parquet.meta.PageLocations;
import dev.tarn.internal.storage.format.parquet.meta.RowGroup;
import dev.tarn.internal.storage.format.parquet.page.Decoding;
import dev.tarn.internal.storage.format.parquet.page.Window;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import dev.tarn.internal.vector.table.prune.Constraint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the next run of rows that the page index cannot rule out.
 *
 * <p>Columns break their pages at different rows, so it judges one stretch at a time, within which no column that the
 * constraint asks about turns a page. With pages of {@code a} at rows 0, 100, 200 and of {@code b} at 0, 150, the
 * stretches are 0–100, 100–150, 150–200 and 200 on.
 */
public final class PagePruner {
    private final Decoding decoding;
    private final FileColumns columns;
    private final RowGroup group;
    private final Map<Integer, ColumnPages> pages = new HashMap<>();
    private long stretchEnd;

    /** The rows from {@code start} to before {@code end}. */
    public record Run(long start, long end) {}

    public PagePruner(Decoding decoding, FileColumns columns, RowGroup group) {
        this.decoding = decoding;
        this.columns = columns;
        this.group = group;
    }

    /**
     * Returns the first run between two rows, which is empty if there is none, or null while it waits. The run ends
     * with a page once it fills a batch, so that the caller can come back with a tighter constraint.
     */
    public @Nullable Run next(Constraint constraint, long from, long to) {
        if (!decoding.input().request().uses(Shortcut.PAGE_PRUNING)) {
            return new Run(from, to);
        }
        long start = from;
        long end = from;
        while (end < to && end - start < Batch.MAX_ROWS) {
            long row = end;
            stretchEnd = to;
            boolean mightMatch = constraint.mightMatchStats(
                    column -> pages.computeIfAbsent(column, ColumnPages::new).statsAt(row));
            if (decoding.input().isWaiting()) {
                return null;
            }
            if (!mightMatch && end > start) {
                break;
            }
            start = mightMatch ? start : stretchEnd;
            end = stretchEnd;
        }
        return new Run(start, end);
    }

    /** One column's index, with the statistics of the page last asked about. */
    private final class ColumnPages {
        private final int column;
        private @Nullable Window window;
        private ColumnStats stats = ColumnStats.UNKNOWN;
        private long start;
        private long end;

        ColumnPages(int column) {
            this.column = column;
        }

        ColumnStats statsAt(long row) {
            if ((row < start || row >= end) && !moveTo(row)) {
                return ColumnStats.UNKNOWN;
            }
            stretchEnd = Math.min(stretchEnd, end);
            return stats;
        }

        private boolean moveTo(long row) {
            Conversion values = columns.get(column, group).valueLeaf();
            if (values != null) {
                Chunk chunk = group.chunk(values.leaf());
                Deferred<PageLocations> offsetIndex = chunk.locations();
                Deferred<List<Bounds>> columnIndex = chunk.pageBounds();
                if (offsetIndex != null && columnIndex != null && chunk.pages() != 1) {
                    if (window == null) {
                        window = decoding.arena().own(new Window(decoding.input(), decoding.arena()));
                    }
                    PageLocations locations = window.load(offsetIndex, bytes -> new PageLocations(bytes, chunk.rows()));
                    List<Bounds> bounds = locations == null
                            ? null
                            : window.load(columnIndex, bytes -> Bounds.ofPages(bytes, chunk.leaf(), locations));
                    if (locations == null || bounds == null) {
                        return false;
                    }
                    int page = locations.pageOf(row);
                    start = locations.firstRow(page);
                    end = locations.firstRow(page + 1);
                    stats = values.convert(bounds.get(page));
                    return true;
                }
            }
            end = group.rows();
            stats = columns.stats(group, column);
            return true;
        }
    }
}
