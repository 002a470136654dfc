package dev.tarn.internal.storage.transaction;

import java.io.FileNotFoundException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import org.apache.paimon.Snapshot;
import org.apache.paimon.Snapshot.CommitKind;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.source.ScanMode;
import org.apache.paimon.utils.SnapshotManager;
import org.jspecify.annotations.Nullable;

/**
 * The commits that would spoil a write by coming first: those of some kinds that touch some buckets.
 *
 * <p>Paimon itself notices only a file that two commits both remove. It does not notice that two writers gave out the
 * same sequence numbers, put one key into two dynamic buckets, or both added to a value that they had read.
 */
public record Rivals(Set<CommitKind> kinds, BiPredicate<BinaryRow, Integer> buckets) {
    /** Commits that may change which rows a table has. */
    public static final Set<CommitKind> CHANGING_ROWS = Set.of(CommitKind.APPEND, CommitKind.OVERWRITE);

    /** Commits that may remove files, or delete rows from them. */
    public static final Set<CommitKind> CHANGING_FILES = Set.of(CommitKind.COMPACT, CommitKind.OVERWRITE);

    public static final Set<CommitKind> ANY_KIND = Set.of(CommitKind.APPEND, CommitKind.COMPACT, CommitKind.OVERWRITE);

    public static final Rivals NONE = new Rivals(Set.of(), (partition, bucket) -> false);

    public static final Rivals ALL = new Rivals(ANY_KIND, (partition, bucket) -> true);

    public static Rivals inBucketsOf(List<CommitMessage> changes, Set<CommitKind> kinds) {
        Map<BinaryRow, Set<Integer>> touched = changes.stream()
                .collect(Collectors.groupingBy(
                        CommitMessage::partition, Collectors.mapping(CommitMessage::bucket, Collectors.toSet())));
        return new Rivals(
                kinds,
                (partition, bucket) -> touched.getOrDefault(partition, Set.of()).contains(bucket));
    }

    public static Rivals inPartitionsOf(List<CommitMessage> changes, Set<CommitKind> kinds) {
        Set<BinaryRow> partitions =
                changes.stream().map(CommitMessage::partition).collect(Collectors.toSet());
        return new Rivals(kinds, (partition, bucket) -> partitions.contains(partition));
    }

    /** Looks at the snapshots after {@code base}, up to {@code latest}. If it cannot tell, the answer is yes. */
    boolean haveCommitted(FileStoreTable table, @Nullable Snapshot base, long latest) {
        if (kinds.isEmpty()) {
            return false;
        }
        SnapshotManager snapshots = table.snapshotManager();
        try {
            // After a rollback, the same number names another snapshot.
            if (base != null
                    && (latest < base.id()
                            || !snapshots.tryGetSnapshot(base.id()).equals(base))) {
                return true;
            }
            Snapshot previous = base;
            for (long id = base == null ? Snapshot.FIRST_SNAPSHOT_ID : base.id() + 1; id <= latest; id++) {
                Snapshot snapshot = snapshots.tryGetSnapshot(id);
                if (kinds.contains(snapshot.commitKind())
                        && (touchesFiles(table, snapshot) || touchesIndexes(table, previous, snapshot))) {
                    return true;
                }
                previous = snapshot;
            }
            return false;
        } catch (FileNotFoundException expired) {
            return true;
        }
    }

    private boolean touchesFiles(FileStoreTable table, Snapshot snapshot) {
        Iterator<ManifestEntry> entries = table.store()
                .newScan()
                .withSnapshot(snapshot)
                .withKind(ScanMode.DELTA)
                .dropStats()
                .readFileIterator();
        while (entries.hasNext()) {
            ManifestEntry entry = entries.next();
            if (buckets.test(entry.partition(), entry.bucket())) {
                return true;
            }
        }
        return false;
    }

    /** A commit that deletes by deletion vectors touches no data file. */
    private boolean touchesIndexes(FileStoreTable table, @Nullable Snapshot previous, Snapshot snapshot) {
        String before = previous == null ? null : previous.indexManifest();
        return !Objects.equals(before, snapshot.indexManifest())
                && !indexFiles(table, before).equals(indexFiles(table, snapshot.indexManifest()));
    }

    private Set<String> indexFiles(FileStoreTable table, @Nullable String manifest) {
        if (manifest == null) {
            return Set.of();
        }
        return table.store().indexManifestFileFactory().create().read(manifest).stream()
                .filter(entry -> buckets.test(entry.partition(), entry.bucket()))
                .map(entry -> entry.indexFile().fileName())
                .collect(Collectors.toSet());
    }
}
