package dev.tarn.internal.storage.write;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.table.PaimonTable;
import dev.tarn.internal.storage.table.TableDefinition;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.append.AppendCompactTask;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.operation.BaseAppendFileStoreWrite;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.table.sink.TableWriteImpl;

/**
 * Compacts buckets in one commit, starting again from the latest snapshot whenever another writer gets in the way.
 *
 * <p>Where readers skip level 0, it also takes in every bucket that has such a file, and lets no other commit come in
 * between. So no key is left twice, and a table whose last commit is our compaction hides nothing.
 */
final class Compaction {
    private static final int ATTEMPTS = 100;

    private final TableDefinition table;
    private final long commitIdentifier;

    Compaction(TableDefinition table, long commitIdentifier) {
        this.table = table;
        this.commitIdentifier = commitIdentifier;
    }

    static List<ManifestEntry> filesOf(PaimonTable table, IntPredicate levels) {
        if (table.snapshot() == null) {
            return List.of();
        }
        TableDefinition definition = table.definition();
        return definition
                .open(definition.files(), Map.of())
                .store()
                .newScan()
                .withSnapshot(table.snapshot())
                .onlyReadRealBuckets()
                .withLevelMinMaxFilter((lowest, highest) ->
                        IntStream.rangeClosed(lowest, highest).anyMatch(levels))
                .withLevelFilter(levels::test)
                .dropStats()
                .plan()
                .files();
    }

    static Set<Bucket> bucketsOf(PaimonTable table, IntPredicate levels) {
        return filesOf(table, levels).stream().map(Bucket::of).collect(Collectors.toSet());
    }

    /**
     * @param choice picks the buckets, given the table as it is now
     * @param fully false to leave it to the table's options which files are merged, if any
     */
    void run(Function<PaimonTable, Set<Bucket>> choice, boolean fully) {
        for (int attempt = 1; ; attempt++) {
            try {
                PaimonTable latest = latest();
                Set<Bucket> buckets = new HashSet<>(choice.apply(latest));
                if (Upkeep.hidesLevelZero(latest)) {
                    buckets.addAll(bucketsOf(latest, level -> level == 0));
                }
                compact(latest, buckets, fully);
                return;
            } catch (Exception e) {
                TarnException failure = StatementWriter.failure(table.name(), e);
                if (attempt == ATTEMPTS || failure.kind() != ErrorKind.CONFLICT) {
                    throw failure;
                }
            }
        }
    }

    /** The snapshot is read first, so that the schema is as new as any of its files and no column is lost. */
    private PaimonTable latest() {
        FileStoreTable paimon = table.open(table.files(), Map.of());
        Snapshot snapshot = paimon.snapshotManager().latestSnapshot();
        TableSchema schema = paimon.schemaManager().latestOrThrow("the table was dropped");
        return new PaimonTable(table.withSchema(schema), snapshot);
    }

    private void compact(PaimonTable latest, Set<Bucket> buckets, boolean fully) throws Exception {
        TableSchema schema = latest.definition().stored();
        try (Transaction transaction = new Transaction(latest)) {
            List<CommitMessage> changes = new ArrayList<>(
                    schema.primaryKeys().isEmpty() && schema.numBuckets() <= 0
                            ? concatenate(transaction, buckets, fully)
                            : merge(transaction, buckets, fully));
            changes.removeIf(change -> ((CommitMessageImpl) change).isEmpty());
            if (!changes.isEmpty()) {
                Rivals rivals =
                        Upkeep.hidesLevelZero(latest) ? Rivals.ALL : Rivals.inBucketsOf(changes, Rivals.CHANGING_FILES);
                transaction.commit(rivals, commit -> commit.commit(commitIdentifier, changes));
            }
        }
    }

    @SuppressWarnings("try")
    private static List<CommitMessage> merge(Transaction transaction, Set<Bucket> buckets, boolean fully)
            throws Exception {
        List<CommitMessage> changes = new ArrayList<>();
        for (Bucket bucket : buckets) {
            // One bucket at a time, since each holds its lookup files and deletion vectors in memory.
            try (TableWriteImpl<?> write = transaction.newWrite(
                    WriteOptions.forCompacting(transaction.base().definition().stored(), bucket))) {
                write.compact(bucket.partition(), bucket.number(), fully);
                changes.addAll(write.prepareCommit());
            }
        }
        return changes;
    }

    /** Joins the small files of each partition of a table without buckets, in the order in which they were added. */
    private static List<CommitMessage> concatenate(Transaction transaction, Set<Bucket> buckets, boolean fully)
            throws Exception {
        Map<Bucket, List<DataFileMeta>> files = filesOf(transaction.base(), level -> true).stream()
                .collect(Collectors.groupingBy(
                        Bucket::of, Collectors.mapping(ManifestEntry::file, Collectors.toList())));
        List<CommitMessage> changes = new ArrayList<>();
        for (Bucket bucket : buckets) {
            FileStoreTable paimon = transaction.open(
                    WriteOptions.forCompacting(transaction.base().definition().stored(), bucket));
            CoreOptions options = paimon.coreOptions();
            List<DataFileMeta> small = files.getOrDefault(bucket, List.of()).stream()
                    .filter(file -> file.fileSize() < options.compactionFileSize(false))
                    .toList();
            if (small.size() >= (fully ? 2 : Math.max(2, options.compactionMinFileNum()))) {
                BaseAppendFileStoreWrite write =
                        (BaseAppendFileStoreWrite) paimon.store().newWrite(transaction.user());
                try {
                    changes.add(new AppendCompactTask(bucket.partition(), small).doCompact(paimon, write));
                } finally {
                    write.close();
                }
            }
        }
        return changes;
    }
}
