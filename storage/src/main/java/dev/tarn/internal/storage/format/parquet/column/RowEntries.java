package dev.tarn.internal.storage.format.parquet.column;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.format.parquet.encoding.Conversion;
import dev.tarn.internal.storage.format.parquet.encoding.HybridDecoder;
import dev.tarn.internal.storage.format.parquet.meta.Chunk;
import dev.tarn.internal.storage.format.parquet.meta.Damage;
import dev.tarn.internal.storage.format.parquet.meta.FileField;
import dev.tarn.internal.storage.format.parquet.meta.Leaf;
import dev.tarn.internal.storage.format.parquet.page.DecodedPage;
import dev.tarn.internal.storage.format.parquet.page.Decoding;
import dev.tarn.internal.storage.format.parquet.page.Dictionary;
import dev.tarn.internal.storage.format.parquet.page.PageBuffers;
import dev.tarn.internal.storage.format.parquet.page.PageCursor;
import org.jspecify.annotations.Nullable;

/**
 * Finds the entries that a batch's rows have in one leaf, a page at a time, from the page's bitmap of row starts.
 *
 * <p>The lists {@code [a, b]}, {@code []} and {@code [c]} have the entries 0–2, 2–3 and 3–4: an empty or NULL list has one without a
 * value. In a chunk without an offset index a row may go on in the next page. The rest of it then comes as a step of its own.
 */
final class RowEntries {
    private final PageCursor cursor;
    private final PageValues values;
    private final PageBuffers scratch;
    private final Chunk chunk;
    private final Leaf leaf;

    private @Nullable SetBits rowStarts;
    private @Nullable HybridDecoder definitions;
    /** The rows that begin in the page. */
    private long firstRow;

    private long endRow;
    private boolean opening;
    /** Whether the last row found reached the end of a page, and so may go on. */
    private boolean unfinished;

    private int rowsFound;
    private int count;
    private boolean continues;
    private int[] starts = {};
    private int[] ends = {};

    /** What became of a step. */
    enum Step {
        WAITING,
        FOUND,
        DONE
    }

    RowEntries(Decoding decoding, Chunk chunk, Conversion conversion) {
        this.cursor = PageCursor.open(decoding, chunk, conversion);
        this.values = new PageValues(cursor, conversion, decoding);
        this.scratch = decoding.scratch();
        this.chunk = chunk;
        this.leaf = chunk.leaf();
    }

    PageValues values() {
        return values;
    }

    DecodedPage page() {
        return cursor.page();
    }

    /** Returns the chunk's dictionary, or null while it is awaited. */
    @Nullable
    Dictionary dictionary() {
        return cursor.dictionary().load();
    }

    /** Returns the place in the batch of the step's first row. */
    int first() {
        return rowsFound - count;
    }

    /** Returns how many rows the step has, at least one. */
    int count() {
        return count;
    }

    /** Returns whether the step is only more entries of the last one's last row. */
    boolean continues() {
        return continues;
    }

    /** Returns where in the page each of the step's rows begins. The array is shared with other leaves. */
    int[] starts() {
        return starts;
    }

    int[] ends() {
        return ends;
    }

    /** Returns whether the step's entries follow one another. */
    boolean isRange(Rows rows) {
        return rows.areConsecutive(first(), count);
    }

    void startBatch() {
        rowsFound = 0;
    }

    /** Finds the entries of more of the batch's rows. */
    Step next(Rows rows) {
        if (!cursor.prepare()) {
            return Step.WAITING;
        }
        while (unfinished || rowsFound < rows.count()) {
            if (!unfinished && rows.get(rowsFound) < endRow) {
                find(rows);
                return Step.FOUND;
            }
            if (!turnPage(rows)) {
                return Step.WAITING;
            }
            if (unfinished && findRest()) {
                return Step.FOUND;
            }
        }
        return Step.DONE;
    }

    private boolean pagesHoldWholeRows() {
        return cursor.isIndexed() || leaf.maxRepetition() == 0;
    }

    private boolean turnPage(Rows rows) {
        if (!opening) {
            Damage.check(pagesHoldWholeRows() || cursor.end() < chunk.entries(), "a column ends before its rows do");
            if (!cursor.seek(pagesHoldWholeRows() ? rows.get(rowsFound) : cursor.end())) {
                return false;
            }
        }
        opening = !values.open();
        if (opening) {
            return false;
        }
        DecodedPage page = cursor.page();
        boolean repeated = leaf.maxRepetition() > 0;
        rowStarts = repeated ? new SetBits(page.rowStarts()) : null;
        definitions = null;
        firstRow = pagesHoldWholeRows() ? cursor.start() : endRow;
        endRow = firstRow + (repeated ? page.rows() : page.entries());
        Damage.check(!pagesHoldWholeRows() || endRow == cursor.end(), "its row counts disagree");
        return true;
    }

    private void find(Rows rows) {
        int from = rowsFound;
        rowsFound = rows.countBefore(endRow);
        count = rowsFound - from;
        continues = false;
        starts = rows.relativeTo(firstRow, from, count, scratch.rangeStarts(count));
        ends = scratch.rangeEnds(count);
        SetBits bits = rowStarts;
        if (bits == null) {
            for (int i = 0; i < count; i++) {
                ends[i] = starts[i] + 1;
            }
            return;
        }
        bits.select(starts, count);
        boolean range = isRange(rows);
        if (range) {
            System.arraycopy(starts, 1, ends, 0, count - 1);
        }
        for (int i = range ? count - 1 : 0; i < count; i++) {
            ends[i] = bits.from(starts[i] + 1);
        }
        noteEnd(ends[count - 1]);
    }

    /** Makes a step of the entries before the page's first row, if it has any. */
    private boolean findRest() {
        int end = requireNonNull(rowStarts).from(0);
        count = 1;
        continues = true;
        starts = scratch.rangeStarts(1);
        ends = scratch.rangeEnds(1);
        starts[0] = 0;
        ends[0] = end;
        noteEnd(end);
        return end > 0;
    }

    private void noteEnd(int end) {
        unfinished = !pagesHoldWholeRows() && end == cursor.page().entries() && cursor.end() < chunk.entries();
    }

    /**
     * Notes, by their places in the batch, how many elements the step's rows have in a list, or -1 where it is NULL. The list is the
     * only one above the leaf.
     */
    void measure(FileField list, int[] lengths) {
        int first = first();
        if (continues) {
            lengths[first] += ends[0];
            return;
        }
        for (int i = 0; i < count; i++) {
            lengths[first + i] = ends[i] - starts[i];
        }
        for (int i = 0; i < count && values.hasNulls(); i++) {
            if (!values.hasValue(starts[i]) && lengths[first + i] == 1) {
                int level = definition(starts[i]);
                lengths[first + i] = Integer.signum(level - list.present());
            }
        }
    }

    private int definition(int entry) {
        if (definitions == null) {
            definitions = new HybridDecoder(cursor.page().definitions(), HybridDecoder.widthOf(leaf.maxDefinition()));
        }
        return definitions.get(entry);
    }
}
