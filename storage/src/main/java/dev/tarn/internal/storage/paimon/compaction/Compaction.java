package dev.tarn.internal.storage.paimon.compaction;

import dev.tarn.internal.storage.paimon.lock.TableLocks;
import dev.tarn.internal.storage.paimon.rows.WriterHeap;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.transaction.Bucket;
import dev.tarn.internal.storage.paimon.transaction.ConflictRule;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import dev.tarn.internal.storage.paimon.transaction.WriteOptions;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.change.Committed;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.append.AppendCompactTask;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.deletionvectors.append.AppendDeleteFileMaintainer;
import org.apache.paimon.deletionvectors.append.BaseAppendDeleteFileMaintainer;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.operation.BaseAppendFileStoreWrite;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.table.sink.TableWriteImpl;
import org.apache.paimon.table.source.DeletionFile;
import org.jspecify.annotations.Nullable;

/**
 * Compacts buckets in one commit, starting again from the latest snapshot whenever another writer gets in the way.
 *
 * <p>Where readers skip level 0, it also takes in every bucket that has such a file, and lets no commit come in between
 * but another engine's append. So no key is left twice, and a table whose last commit is our compaction hides no row of ours.
 */
public final class Compaction {
    private static final int ATTEMPTS = 100;

    private final TableDefinition table;
    private final long commitIdentifier;
    private final int attempts;

    /** Null for the compaction that is part of a write to a primary-key table. */
    private final @Nullable WriteContext context;

    private final int atOnce;

    private Compaction(
            TableDefinition table, long commitIdentifier, int attempts, @Nullable WriteContext context, int atOnce) {
        this.table = table;
        this.commitIdentifier = commitIdentifier;
        this.attempts = attempts;
        this.context = context;
        this.atOnce = atOnce;
    }

    static Compaction afterWrite(TableDefinition table, long commitIdentifier) {
        return new Compaction(table, commitIdentifier, ATTEMPTS, null, 1);
    }

    public static Compaction onDemand(TableDefinition table, WriteContext context) {
        return new Compaction(table, BatchWriteBuilder.COMMIT_IDENTIFIER, ATTEMPTS, context, context.threads());
    }

    public static Compaction inBackground(TableDefinition table, WriteContext context) {
        return new Compaction(table, BatchWriteBuilder.COMMIT_IDENTIFIER, 1, context, 1);
    }

    public static Set<Bucket> bucketsIn(PaimonTable table, Collection<BinaryRow> partitions) {
        return filesIn(table, partitions).keySet();
    }

    private static Map<Bucket, List<ManifestEntry>> filesIn(PaimonTable table, Collection<BinaryRow> partitions) {
        if (table.snapshot() == null || partitions.isEmpty()) {
            return Map.of();
        }
        return table
                .listFiles()
                .withPartitionFilter(List.copyOf(partitions))
                .onlyReadRealBuckets()
                .dropStats()
                .plan()
                .files()
                .stream()
                .collect(Collectors.groupingBy(Bucket::of, LinkedHashMap::new, Collectors.toList()));
    }

    public static List<ManifestEntry> filesOf(PaimonTable table, IntPredicate levels) {
        if (table.snapshot() == null) {
            return List.of();
        }
        return table.listFiles()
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
     * Compacts some buckets.
     *
     * @param choice picks the buckets, given the table as it is now
     * @param fully false to leave it to the table's options which files are merged, if any
     */
    public void run(Function<PaimonTable, Set<Bucket>> choice, boolean fully) {
        Transaction.retrying(
                table, attempts, transaction -> compact(transaction, choice.apply(transaction.base()), fully));
    }

    private void compact(Transaction transaction, Set<Bucket> chosen, boolean fully) throws Exception {
        PaimonTable latest = transaction.base();
        transaction.stamp(Map.of(Committed.COMPACTION_BEGAN, Long.toString(System.currentTimeMillis())));
        Set<Bucket> buckets = new HashSet<>(chosen);
        if (PostWriteCompaction.hidesLevelZero(latest)) {
            buckets.addAll(bucketsOf(latest, level -> level == 0));
        }
        List<CommitMessage> changes = new ArrayList<>(rewrite(transaction, buckets, fully));
        changes.removeIf(change -> ((CommitMessageImpl) change).isEmpty());
        if (!changes.isEmpty()) {
            yieldToStatements();
            transaction.commit(conflictRuleOf(latest, changes), null, commitIdentifier, changes);
        }
    }

    private List<CommitMessage> rewrite(Transaction transaction, Set<Bucket> buckets, boolean fully) throws Exception {
        TableSchema schema = transaction.base().definition().stored();
        if (!schema.primaryKeys().isEmpty()) {
            return merge(transaction, buckets, fully);
        }
        Map<Bucket, List<ManifestEntry>> files = filesIn(
                transaction.base(), buckets.stream().map(Bucket::partition).collect(Collectors.toSet()));
        if (context != null
                && context.shortcuts().contains(Shortcut.VECTORIZED_WRITE)
                && LogCompaction.covers(schema)) {
            return new LogCompaction(transaction, context).merge(files.values(), fully, atOnce);
        }
        return schema.numBuckets() > 0 ? merge(transaction, buckets, fully) : concatenate(transaction, files, fully);
    }

    /** Paimon refuses to remove a file that is gone, which is all that can go wrong in a plain log table. */
    private static ConflictRule conflictRuleOf(PaimonTable table, List<CommitMessage> changes) {
        if (PostWriteCompaction.hidesLevelZero(table)) {
            return ConflictRule.ALL.exceptForeignAppends();
        }
        return LogCompaction.covers(table.definition().stored())
                ? ConflictRule.NONE
                : ConflictRule.inBucketsOf(changes, ConflictRule.CHANGING_FILES);
    }

    /** An UPDATE or DELETE that is copying files would have to start again if we committed first. */
    private void yieldToStatements() throws IOException {
        if (context != null) {
            table.locks().awaitNone(TableLocks.Activity.REWRITING, context::checkCancelled);
        }
    }

    private void checkCancelled() {
        if (context != null) {
            context.checkCancelled();
        }
    }

    @SuppressWarnings("try")
    private List<CommitMessage> merge(Transaction transaction, Set<Bucket> buckets, boolean fully) throws Exception {
        List<CommitMessage> changes = new ArrayList<>();
        for (Bucket bucket : buckets) {
            checkCancelled();
            // One bucket at a time, since each holds its lookup files and deletion vectors in memory.
            try (MergeHeap readers = new MergeHeap(transaction.base(), bucket, fully);
                    TableWriteImpl<?> write = transaction.newWrite(readers.limit(WriteOptions.forCompacting(
                            transaction.base().definition().stored(), bucket)))) {
                write.compact(bucket.partition(), bucket.number(), fully);
                changes.addAll(write.prepareCommit());
            }
        }
        return changes;
    }

    /** Joins the small files of each partition of a table without buckets, in the order in which they were added. */
    private List<CommitMessage> concatenate(
            Transaction transaction, Map<Bucket, List<ManifestEntry>> files, boolean fully) throws Exception {
        List<CommitMessage> changes = new ArrayList<>();
        for (Bucket bucket : files.keySet()) {
            checkCancelled();
            CoreOptions options =
                    new CoreOptions(transaction.base().definition().stored().options());
            Predicate<DataFileMeta> sparse = hasManyDeletions(transaction.base(), bucket, options);
            List<DataFileMeta> chosen = files.getOrDefault(bucket, List.of()).stream()
                    .map(ManifestEntry::file)
                    .filter(sparse.or(file -> file.fileSize() < options.compactionFileSize(false)))
                    .toList();
            if (chosen.size() >= (fully ? 2 : Math.max(2, options.compactionMinFileNum()))) {
                changes.add(join(transaction, bucket, chosen));
            } else if (chosen.stream().anyMatch(sparse)) {
                changes.add(
                        join(transaction, bucket, chosen.stream().filter(sparse).toList()));
            }
        }
        return changes;
    }

    /** Finds the files that have lost more rows to their deletion vectors than {@code compaction.delete-ratio-threshold}. */
    private static Predicate<DataFileMeta> hasManyDeletions(PaimonTable table, Bucket bucket, CoreOptions options) {
        if (!options.deletionVectorsEnabled()) {
            return file -> false;
        }
        AppendDeleteFileMaintainer vectors = BaseAppendDeleteFileMaintainer.forUnawareAppend(
                table.definition().paimon().store().newIndexFileHandler(), table.snapshot(), bucket.partition());
        return file -> {
            DeletionFile deleted = vectors.getDeletionFile(file.fileName());
            return deleted != null
                    && (deleted.cardinality() == null
                            || deleted.cardinality() > file.rowCount() * options.compactionDeleteRatioThreshold());
        };
    }

    private static CommitMessage join(Transaction transaction, Bucket bucket, List<DataFileMeta> files)
            throws Exception {
        TableDefinition table = transaction.base().definition();
        try (WriterHeap buffers = new WriterHeap(table.readers().heap())) {
            FileStoreTable paimon = transaction.open(
                    buffers.reserve(table.stored(), WriteOptions.forCompacting(table.stored(), bucket)));
            BaseAppendFileStoreWrite write =
                    (BaseAppendFileStoreWrite) paimon.store().newWrite(transaction.user());
            try {
                return new AppendCompactTask(bucket.partition(), files).doCompact(paimon, write);
            } finally {
                write.close();
            }
        }
    }
}
