package dev.tarn.internal.storage.paimon.keyed;

import dev.tarn.internal.storage.paimon.transaction.Bucket;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.paimon.index.IndexFileMeta;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;

/** The files that a write has completed, by bucket. Thread-safe. */
final class Increments {
    private final Map<Bucket, DataIncrement> byBucket = new LinkedHashMap<>();

    synchronized void addRun(Bucket bucket, List<DataFileMeta> data, List<DataFileMeta> changelog) {
        if (!data.isEmpty() || !changelog.isEmpty()) {
            of(bucket).newFiles().addAll(data);
            of(bucket).changelogFiles().addAll(changelog);
        }
    }

    synchronized void addIndex(Bucket bucket, IndexFileMeta index) {
        of(bucket).newIndexFiles().add(index);
    }

    synchronized List<CommitMessage> changes() {
        List<CommitMessage> changes = new ArrayList<>();
        byBucket.forEach((bucket, files) -> changes.add(new CommitMessageImpl(
                bucket.partition(), bucket.number(), bucket.total(), files, CompactIncrement.emptyIncrement())));
        return changes;
    }

    private DataIncrement of(Bucket bucket) {
        return byBucket.computeIfAbsent(
                bucket,
                first -> new DataIncrement(
                        new ArrayList<>(), List.of(), new ArrayList<>(), new ArrayList<>(), List.of()));
    }
}
