package dev.tarn.internal.storage.format.parquet;

import dev.tarn.internal.storage.format.parquet.meta.Chunk;
import dev.tarn.internal.storage.format.parquet.meta.RowGroup;
import dev.tarn.internal.storage.format.parquet.page.FileInput;
import dev.tarn.internal.storage.format.parquet.prune.FileColumns;
import dev.tarn.internal.storage.scan.Selection;
import dev.tarn.internal.storage.scan.SplitRead;
import java.util.Collection;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/**
 * What a reader knows of a file once its footer has arrived.
 *
 * @param filters the conditions that are left to test on each row
 */
record OpenFile(
        FileInput input,
        SplitRead read,
        ReaderState state,
        FileColumns columns,
        Selection selection,
        RoaringBitmap deleted,
        List<RowTest> filters) {

    /** Returns how many pages some table columns have in a row group, as far as the footer says. */
    long pages(RowGroup group, Collection<Integer> wanted) {
        long pages = 0;
        for (Chunk chunk : columns.chunks(group, wanted)) {
            pages += chunk.pages();
        }
        return pages;
    }
}
