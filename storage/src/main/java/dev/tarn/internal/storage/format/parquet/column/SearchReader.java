package dev.tarn.internal.storage.format.parquet.column;

import dev.tarn.internal.storage.format.parquet.encoding.Conversion;
import dev.tarn.internal.storage.format.parquet.meta.FileField;
import dev.tarn.internal.storage.format.parquet.page.DecodedPage;
import dev.tarn.internal.storage.format.parquet.page.Dictionary;
import dev.tarn.internal.storage.format.parquet.page.PageBuffers;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.type.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds where in each row's list a value first occurs, such as a key among a map's keys. Where a page has dictionary ids, only those are
 * compared. As a column it says whether the value occurs.
 */
final class SearchReader extends StepReader {
    private static final int ABSENT = -1;
    private static final int NOT_LOOKED_UP = -2;
    /** A dictionary may list a value twice, and its pages are then searched by value. */
    private static final int SEVERAL = -3;

    private final FileField list;

    private final Vector wanted;
    private final Vector candidates;
    private final LongVector truths;
    private final int[] places;
    private final int[] lengths;
    private final int[] hits;
    private int wantedId = NOT_LOOKED_UP;
    private @Nullable DecodedPage page;
    /** The page's entries that have a value, unless all do. */
    private @Nullable SetBits present;

    SearchReader(GroupReaders readers, FileField list, Conversion leaf, Object value) {
        super(readers, leaf);
        this.list = list;
        PageBuffers scratch = readers.decoding().scratch();
        this.wanted = scratch.borrowVector(leaf.type());
        this.candidates = scratch.borrowVector(leaf.type());
        this.truths = (LongVector) scratch.borrowVector(Type.Scalar.BOOLEAN);
        this.places = scratch.borrowInts();
        this.lengths = scratch.borrowInts();
        this.hits = scratch.borrowInts();
        wanted.appendValue(value);
    }

    /** Returns for each row of the batch that was read the value's place in its list, from 0, or a negative number. */
    int[] places() {
        return places;
    }

    @Override
    void start(Rows rows) {
        Arrays.fill(places, 0, rows.count(), ABSENT);
    }

    @Override
    void step(Rows rows) {
        PageValues values = entries.values();
        if (page != entries.page()) {
            page = entries.page();
            present = values.hasNulls() ? new SetBits(values.bitmap()) : null;
        }
        if (values.hasIds() && wantedId == NOT_LOOKED_UP) {
            wantedId = lookUp(values.dictionary());
        }
        if (!values.hasIds() || wantedId != ABSENT) {
            search(values, entries.continues() ? lengths[entries.first()] : 0);
        }
        entries.measure(list, lengths);
    }

    private int lookUp(Dictionary dictionary) {
        int found = ABSENT;
        for (int id = 0; id < dictionary.size(); id++) {
            if (dictionary.values().compare(id, wanted, 0) == 0) {
                found = found == ABSENT ? id : SEVERAL;
            }
        }
        return found;
    }

    /** Goes through the values of the step's rows a block at a time, with whatever lies between them. */
    private void search(PageValues values, int earlierEntries) {
        int[] starts = entries.starts();
        int[] ends = entries.ends();
        int end = values.rank(ends[entries.count() - 1]);
        int row = 0;
        for (int from = values.rank(starts[0]); from < end; ) {
            int count = Math.min(Batch.MAX_ROWS, end - from);
            int found = values.hasIds() && wantedId != SEVERAL ? matchIds(from, count) : matchValues(from, count);
            if (present != null) {
                present.select(hits, found);
            }
            row = assign(found, row, earlierEntries);
            from += count;
            while (from < end && values.rank(ends[row]) <= from) {
                row++;
            }
            from = Math.max(from, values.rank(starts[row]));
        }
    }

    private int matchIds(int first, int count) {
        entries.values().readIds(first, count, hits, 0);
        int id = wantedId;
        int found = 0;
        for (int i = 0; i < count; i++) {
            int match = ((hits[i] ^ id) - 1) >>> 31;
            hits[found] = first + i;
            found += match;
        }
        return found;
    }

    private int matchValues(int first, int count) {
        candidates.clear();
        entries.values().append(first, count, candidates);
        int found = 0;
        for (int i = 0; i < count; i++) {
            hits[found] = first + i;
            found += candidates.compare(i, wanted, 0) == 0 ? 1 : 0;
        }
        return found;
    }

    /** Gives the entries that matched to their rows, from one of the step's rows on, and returns the row reached. */
    private int assign(int found, int fromRow, int earlierEntries) {
        int[] starts = entries.starts();
        int[] ends = entries.ends();
        int first = entries.first();
        int row = fromRow;
        for (int i = 0; i < found; i++) {
            int entry = hits[i];
            while (ends[row] <= entry) {
                row++;
            }
            if (entry >= starts[row] && places[first + row] < 0) {
                places[first + row] = earlierEntries + entry - starts[row];
            }
        }
        return row;
    }

    @Override
    Column finish(Rows rows) {
        truths.reset(rows.count());
        for (int row = 0; row < rows.count(); row++) {
            truths.set(row, ~places[row] >>> 31);
            if (lengths[row] < 0) {
                truths.setNull(row);
            }
        }
        return Column.flat(truths);
    }
}
