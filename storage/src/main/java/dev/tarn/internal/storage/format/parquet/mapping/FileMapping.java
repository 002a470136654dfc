package dev.tarn.internal.storage.format.parquet.mapping;

import dev.tarn.internal.storage.scan.RowSelector;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * All that a table knows of a Parquet file before opening it.
 *
 * @param rowCount at least the rows stored, deleted ones included
 * @param columns the source of each table column; files of one schema should share their {@code Stored} instances
 * @param stats statistics by table column, in the table's type; not asked about constant columns
 * @param bucket its {@code Split.affinity}
 * @param selector null if it has no index that the scan could ask
 */
public record FileMapping(
        long rowCount,
        List<ColumnSource> columns,
        IntFunction<ColumnStats> stats,
        Deletions deletions,
        int bucket,
        @Nullable RowSelector selector) {
    public FileMapping(long rowCount, List<ColumnSource> columns, IntFunction<ColumnStats> stats, Deletions deletions) {
        this(rowCount, columns, stats, deletions, -1, null);
    }
}
