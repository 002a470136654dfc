package dev.tarn.internal.storage.paimon.datafile;

import dev.tarn.internal.storage.format.parquet.writer.chunk.ColumnSummary;
import dev.tarn.internal.storage.paimon.rows.PaimonValues;
import java.util.List;
import org.apache.paimon.format.SimpleColStats;
import org.apache.paimon.statistics.SimpleColStatsCollector;
import org.apache.paimon.stats.SimpleStats;
import org.apache.paimon.stats.SimpleStatsConverter;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.Pair;
import org.jspecify.annotations.Nullable;

/** Cuts a file's exact statistics down to those that the table keeps in its manifests. Thread-safe. */
final class ManifestStatistics {
    private final RowType type;
    private final List<SimpleColStatsCollector.Factory> modes;
    private final SimpleStatsConverter converter;

    /** @param dense whether columns without statistics are left out */
    ManifestStatistics(RowType type, List<SimpleColStatsCollector.Factory> modes, boolean dense) {
        this.type = type;
        this.modes = modes;
        this.converter = new SimpleStatsConverter(type, dense);
    }

    /** Returns the names of the columns that have statistics, or null for all, and those statistics. */
    synchronized Pair<List<String>, SimpleStats> of(List<ColumnSummary> columns) {
        SimpleColStats[] statistics = new SimpleColStats[columns.size()];
        for (int i = 0; i < statistics.length; i++) {
            ColumnSummary column = columns.get(i);
            statistics[i] = modes.get(i)
                    .create()
                    .convert(new SimpleColStats(bound(column.min(), i), bound(column.max(), i), column.nulls()));
        }
        return converter.toBinary(statistics);
    }

    private @Nullable Object bound(@Nullable Object value, int column) {
        return value == null ? null : PaimonValues.toPaimon(value, type.getTypeAt(column));
    }
}
