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
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/**
 * The rows of a row group that one reader takes at a time.
 *
 * @param groupNumber the row group's place in the file
 */
record Piece(RowGroup group, int groupNumber, long start, long end) {
    /** Enough that decoding the pages at its ends twice costs little. */
    static final long ROWS = 256 << 10;

    /** How many selected rows lie after each of the cuts that {@link #lastRowsFirst} makes. */
    private static final List<Integer> LAST_ROWS = List.of(256, 1024);

    /** Divides a file, in the order in which to read it. Every reader of the file arrives at the same list. */
    static List<Piece> divide(
            Footer footer, FileColumns columns, ScanRequest request, Selection selection, boolean splitGroups) {
        List<Piece> pieces = new ArrayList<>();
        for (int number = 0; number < footer.rowGroups().size(); number++) {
            RowGroup group = footer.rowGroups().get(number);
            boolean divisible = splitGroups && group.rows() >= 2 * ROWS && isDivisible(group, request);
            long count = divisible ? Math.min(Short.MAX_VALUE, group.rows() / ROWS) : 1;
            long rows = group.rows() / count;
            for (long i = 0; i < count; i++) {
                pieces.add(new Piece(group, number, i * rows, i == count - 1 ? group.rows() : (i + 1) * rows));
            }
        }
        pieces.removeIf(piece -> !selection.intersects(piece.firstPosition(), piece.endPosition()));
        ScanRequest.Order order = request.order();
        boolean descending = order != null && order.descending();
        if (descending) {
            // Among pieces that statistics cannot tell apart, later rows tend to have later times.
            Collections.reverse(pieces);
        }
        List<Piece> sorted = VisitOrder.sort(pieces, request, (piece, column) -> columns.stats(piece.group(), column));
        RoaringBitmap selected = selection.rows();
        if (descending
                && splitGroups
                && selected != null
                && !sorted.isEmpty()
                && isDivisible(sorted.get(0).group(), request)) {
            return Stream.concat(
                            sorted.get(0).lastRowsFirst(selected).stream(),
                            sorted.stream().skip(1))
                    .toList();
        }
        return sorted;
    }

    /** Without offset indexes, each piece would have to walk through all the pages before it. */
    private static boolean isDivisible(RowGroup group, ScanRequest request) {
        return request.uses(Shortcut.PAGE_PRUNING)
                && group.chunks().stream().allMatch(chunk -> chunk.locations() != null);
    }

    /** A piece is read forwards. Cutting off its end lets the latest matches set a top-N's cut-off before the many earlier ones are tested. */
    private List<Piece> lastRowsFirst(RoaringBitmap selected) {
        long within = selected.rangeCardinality(firstPosition(), endPosition());
        long upToEnd = selected.rangeCardinality(0, endPosition());
        List<Piece> parts = new ArrayList<>();
        long until = end;
        for (int last : LAST_ROWS) {
            if (within > 2L * last) {
                long cut = selected.select((int) (upToEnd - last)) - group.firstRow();
                parts.add(new Piece(group, groupNumber, cut, until));
                until = cut;
            }
        }
        parts.add(new Piece(group, groupNumber, start, until));
        return parts;
    }

    long firstPosition() {
        return group.firstRow() + start;
    }

    long endPosition() {
        return group.firstRow() + end;
    }
}
