package dev.tarn.internal.storage.format.parquet.column;

import dev.tarn.internal.storage.format.parquet.meta.Leaf;
import dev.tarn.internal.storage.format.parquet.page.Dictionary;
import dev.tarn.internal.vector.data.batch.Column;
import org.jspecify.annotations.Nullable;

/** Reads one column of one row group. Each call asks for later rows than the last. */
public interface ColumnReader {
    /** Returns the rows' values, valid until the next call. Returns null while it waits: ask again, for the same rows. */
    @Nullable
    Column read(Rows rows);

    /** Returns the dictionary of a leaf that its column {@link FileColumn#demands} something of, or null while it is awaited. */
    default @Nullable Dictionary dictionary(Leaf leaf) {
        throw new UnsupportedOperationException("nothing is demanded of " + leaf.path());
    }
}
