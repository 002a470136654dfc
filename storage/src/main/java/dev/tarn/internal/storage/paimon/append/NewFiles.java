package dev.tarn.internal.storage.paimon.append;

import dev.tarn.internal.storage.paimon.shuffle.TargetPartition;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongBiFunction;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.manifest.FileSource;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;

/** The files that a write has completed. Thread-safe. */
final class NewFiles {
    private final Map<Bucket, List<DataFileMeta>> files = new LinkedHashMap<>();

    private record Bucket(BinaryRow partition, int number, int total) {}

    synchronized void add(TargetPartition partition, int bucket, List<DataFileMeta> written) {
        if (!written.isEmpty()) {
            files.computeIfAbsent(
                            new Bucket(partition.values(), bucket, partition.buckets()), first -> new ArrayList<>())
                    .addAll(written);
        }
    }

    /** Paimon reads a bucket's files in the order of their sequence numbers, so ours follow the last one given. */
    synchronized List<CommitMessage> changes(ToLongBiFunction<BinaryRow, Integer> lastSequence, FileSource source) {
        List<CommitMessage> changes = new ArrayList<>();
        files.forEach((bucket, written) -> {
            long sequence = lastSequence.applyAsLong(bucket.partition(), bucket.number());
            List<DataFileMeta> metas = new ArrayList<>();
            for (DataFileMeta file : written) {
                metas.add(DataFileMeta.forAppend(
                        file.fileName(),
                        file.fileSize(),
                        file.rowCount(),
                        file.valueStats(),
                        sequence + 1,
                        sequence + file.rowCount(),
                        file.schemaId(),
                        List.of(),
                        null,
                        source,
                        file.valueStatsCols(),
                        null,
                        null,
                        null));
                sequence += file.rowCount();
            }
            changes.add(new CommitMessageImpl(
                    bucket.partition(),
                    bucket.number(),
                    bucket.total(),
                    new DataIncrement(metas, List.of(), List.of()),
                    CompactIncrement.emptyIncrement()));
        });
        return changes;
    }
}
