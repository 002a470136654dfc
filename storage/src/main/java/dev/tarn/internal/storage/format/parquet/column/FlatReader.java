package dev.tarn.internal.storage.format.parquet.column;

import dev.tarn.internal.storage.format.parquet.encoding.Conversion;
import dev.tarn.internal.storage.format.parquet.meta.Chunk;
import dev.tarn.internal.storage.format.parquet.meta.Leaf;
import dev.tarn.internal.storage.format.parquet.page.Decoding;
import dev.tarn.internal.storage.format.parquet.page.Dictionary;
import dev.tarn.internal.storage.format.parquet.page.PageBuffers;
import dev.tarn.internal.storage.format.parquet.page.PageCursor;
import dev.tarn.internal.vector.data.batch.Column;
import org.jspecify.annotations.Nullable;

/** Reads a scalar that is in no list or map, and leaves it dictionary-encoded where the file has it so. */
public final class FlatReader implements ColumnReader {
    /** More rows than this would reach the end of each page anyway. */
    private static final int FEW_ROWS = 256;

    private final PageCursor cursor;
    private final PageValues values;
    private final PageBuffers scratch;
    private final ValueCollector collector;
    private int rowsDone;

    public FlatReader(Decoding decoding, Chunk chunk, Conversion conversion) {
        this.cursor = PageCursor.open(decoding, chunk, conversion);
        this.scratch = decoding.scratch();
        this.values = new PageValues(cursor, conversion, decoding);
        this.collector = new ValueCollector(values, conversion.type(), scratch);
    }

    /** Returns the chunk's dictionary, or null while it is awaited. */
    public @Nullable Dictionary dictionary() {
        return cursor.dictionary().load();
    }

    @Override
    public @Nullable Dictionary dictionary(Leaf leaf) {
        return dictionary();
    }

    @Override
    public @Nullable Column read(Rows rows) {
        Column column = readEncoded(rows);
        return column == null ? null : copyIfFew(column, rows.count());
    }

    /** Returns a column of this reader's, or a flat copy if it is a few rows of a dictionary. */
    public Column copyIfFew(Column column, int count) {
        return collector.copyIfFew(column, count);
    }

    /** Reads as {@link #read} does, but keeps the dictionary however few the rows. */
    public @Nullable Column readEncoded(Rows rows) {
        if (rowsDone == 0) {
            collector.start();
        }
        while (rowsDone < rows.count()) {
            if (!cursor.seek(rows.get(rowsDone), rows.count() <= FEW_ROWS ? rows::lastBefore : null)
                    || (!values.isCurrent() && !values.open())) {
                return null;
            }
            int until = rows.countBefore(cursor.end());
            readFromPage(rows, until - rowsDone);
            rowsDone = until;
        }
        rowsDone = 0;
        return collector.finish();
    }

    private void readFromPage(Rows rows, int count) {
        if (rows.areConsecutive(rowsDone, count)) {
            collector.addRange((int) (rows.get(rowsDone) - cursor.start()), count);
        } else {
            collector.add(rows.relativeTo(cursor.start(), rowsDone, count, scratch.transientInts()), count);
        }
    }
}
