package dev.tarn.internal.storage.paimon.datafile;

import dev.tarn.internal.vector.data.batch.Batch;
import java.util.List;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.manifest.FileSource;
import org.apache.paimon.stats.SimpleStats;
import org.apache.paimon.utils.Pair;

/** A log table's file holds the table's columns and no more. Its rows are numbered from 0. */
record LogFileDescriber(long schemaId, ManifestStatistics statistics, FileSource source) implements FileDescriber {
    @Override
    public Batch stored(Batch rows) {
        return rows;
    }

    @Override
    public DataFileMeta describe(WrittenFile file) {
        Pair<List<String>, SimpleStats> kept = statistics.of(file.columns());
        return DataFileMeta.forAppend(
                file.name(),
                file.size(),
                file.rows(),
                kept.getRight(),
                0,
                file.rows() - 1,
                schemaId,
                List.of(),
                null,
                source,
                kept.getLeft(),
                null,
                null,
                null);
    }
}
