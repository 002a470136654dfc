package dev.tarn.internal.storage.format.parquet;

import dev.tarn.internal.storage.format.parquet.meta.Footer;
import dev.tarn.internal.storage.format.parquet.meta.RowGroup;
import dev.tarn.internal.storage.format.parquet.prune.FileColumns;
import dev.tarn.internal.storage.scan.Selection;
import dev.tarn.internal.storage.scan.VisitOrder;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The rows of a row group that one reader takes at a time.
 *
 * @param groupNumber the row group's place in the file
 */
record Piece(RowGroup group, int groupNumber, long start, long end) {
    /** Enough that decoding the pages at its ends twice costs little. */
    static final long ROWS = 256 << 10;

    /** Divides a file, in the order in which to read it. Every reader of the file arrives at the same list. */
    static List<Piece> divide(
            Footer footer, FileColumns columns, ScanRequest request, Selection selection, boolean splitGroups) {
        List<Piece> pieces = new ArrayList<>();
        for (int number = 0; number < footer.rowGroups().size(); number++) {
            RowGroup group = footer.rowGroups().get(number);
            // Without offset indexes, each piece would have to walk through all the pages before it.
            boolean divisible = splitGroups
                    && group.rows() >= 2 * ROWS
                    && request.uses(Shortcut.PAGE_PRUNING)
                    && group.chunks().stream().allMatch(chunk -> chunk.locations() != null);
            long count = divisible ? Math.min(Short.MAX_VALUE, group.rows() / ROWS) : 1;
            long rows = group.rows() / count;
            for (long i = 0; i < count; i++) {
                pieces.add(new Piece(group, number, i * rows, i == count - 1 ? group.rows() : (i + 1) * rows));
            }
        }
        pieces.removeIf(piece -> !selection.intersects(piece.firstPosition(), piece.endPosition()));
        ScanRequest.Order order = request.order();
        if (order != null && order.descending()) {
            // Among pieces that statistics cannot tell apart, later rows tend to have later times.
            Collections.reverse(pieces);
        }
        return VisitOrder.sort(pieces, request, (piece, column) -> columns.stats(piece.group(), column));
    }

    long firstPosition() {
        return group.firstRow() + start;
    }

    long endPosition() {
        return group.firstRow() + end;
    }
}
