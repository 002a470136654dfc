package dev.tarn.internal.storage.paimon.table;

import dev.tarn.internal.storage.paimon.deletion.DeletionRange;
import dev.tarn.internal.storage.scan.Split;
import org.apache.paimon.io.DataFileMeta;
import org.jspecify.annotations.Nullable;

/**
 * One data file by itself, whether or not readers see it.
 *
 * @param rows reads it under today's schema, without the rows in its deletion vector, and merges nothing
 */
public record StoredFile(
        DataFileMeta meta, Split rows, @Nullable DeletionRange deletions) {
    /** Returns whether a row's id is its position. Paimon's reader of a log table does not count the rows that are deleted. */
    public boolean hasPositionsForIds() {
        return !(rows instanceof PaimonReaderSplit);
    }
}
