package dev.tarn.internal.storage.parquet;

import dev.tarn.internal.storage.parquet.meta.FileField;
import dev.tarn.internal.storage.parquet.meta.RowGroup;
import dev.tarn.internal.storage.parquet.page.FileInput;
import dev.tarn.internal.storage.parquet.prune.FileColumns;
import dev.tarn.internal.storage.split.SplitRead;
import dev.tarn.internal.vector.scan.ScanRequest;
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
        RoaringBitmap deleted,
        List<RowTest> filters) {

    /** Returns how many pages some table columns have in a row group, as far as the footer says. */
    long pages(RowGroup group, Collection<Integer> wanted) {
        long pages = 0;
        for (int column : wanted) {
            FileColumns.Found found = column == ScanRequest.ROW_ID ? null : columns.get(column);
            if (found instanceof FileColumns.Flat flat) {
                pages += flat.chunk(group).pages();
            } else if (found instanceof FileColumns.Nested nested) {
                pages += pages(group, nested.field());
            }
        }
        return pages;
    }

    private static long pages(RowGroup group, FileField field) {
        return field.children().isEmpty()
                ? group.chunk(field.firstLeaf()).pages()
                : field.children().stream()
                        .mapToLong(child -> pages(group, child))
                        .sum();
    }
}
