package dev.tarn.internal.storage.paimon.compaction;

import dev.tarn.internal.storage.paimon.lock.TableLocks;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.transaction.Bucket;
import dev.tarn.internal.storage.paimon.transaction.ConflictRule;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import dev.tarn.internal.vector.table.change.Committed;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.operation.FileStoreScan;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;

/**
 * Compacts buckets in one commit, starting again from the latest snapshot whenever another writer gets in the way.
 *
 * <p>Where readers skip level 0, it also takes in every bucket that has such a file, and lets no commit come in between
 * but another engine's append. So no key is left twice, and a table whose last commit is our compaction hides no row of ours.
 */
public final class Compaction {
    private static final int ATTEMPTS = 100;

    private final TableDefinition table;
    private final WriteContext context;
    private final long commitIdentifier;
    private final int attempts;

    private Compaction(TableDefinition table, WriteContext context, long commitIdentifier, int attempts) {
        this.table = table;
        this.context = context;
        this.commitIdentifier = commitIdentifier;
        this.attempts = attempts;
    }

    static Compaction afterWrite(TableDefinition table, WriteContext context, long commitIdentifier) {
        return new Compaction(table, context, commitIdentifier, ATTEMPTS);
    }

    public static Compaction onDemand(TableDefinition table, WriteContext context) {
        return afterWrite(table, context, BatchWriteBuilder.COMMIT_IDENTIFIER);
    }

    public static Compaction inBackground(TableDefinition table, WriteContext context) {
        return new Compaction(table, context, BatchWriteBuilder.COMMIT_IDENTIFIER, 1);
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

    public static Set<Bucket> bucketsIn(PaimonTable table, Collection<BinaryRow> partitions) {
        if (table.snapshot() == null || partitions.isEmpty()) {
            return Set.of();
        }
        return table
                .listFiles()
                .withPartitionFilter(List.copyOf(partitions))
                .onlyReadRealBuckets()
                .dropStats()
                .plan()
                .files()
                .stream()
                .map(Bucket::of)
                .collect(Collectors.toSet());
    }

    /**
     * Compacts some buckets.
     *
     * @param choice picks the buckets, given the table as it is now
     * @param fully false to leave it to the table's options which files are merged, if any
     */
    public void run(Function<PaimonTable, Set<Bucket>> choice, boolean fully) {
        Transaction.retrying(
                table,
                attempts,
                transaction -> compact(transaction, choice.apply(transaction.base()), fully ? Goal.FULL : Goal.MINOR));
    }

    /**
     * Replaces some files, whatever the table's options say, by files under today's schema that hold only live rows. Their
     * deletion vectors go too. In a primary-key table their buckets are compacted fully.
     *
     * @param choice picks live files, given the table as it is now
     * @return the files that it picked last
     */
    public List<ManifestEntry> rewrite(Function<PaimonTable, Collection<ManifestEntry>> choice) {
        List<ManifestEntry> chosen = new ArrayList<>();
        Transaction.retrying(table, attempts, transaction -> {
            chosen.clear();
            chosen.addAll(choice.apply(transaction.base()));
            if (!chosen.isEmpty()) {
                compact(
                        transaction,
                        chosen.stream().map(Bucket::of).collect(Collectors.toSet()),
                        new Goal(
                                true,
                                chosen.stream().map(ManifestEntry::fileName).collect(Collectors.toSet())));
            }
        });
        return chosen;
    }

    private void compact(Transaction transaction, Set<Bucket> chosen, Goal goal) throws Exception {
        PaimonTable latest = transaction.base();
        transaction.stamp(Map.of(Committed.COMPACTION_BEGAN, Long.toString(System.currentTimeMillis())));
        Set<Bucket> buckets = new HashSet<>(chosen);
        if (PostWriteCompaction.hidesLevelZero(latest)) {
            buckets.addAll(bucketsOf(latest, level -> level == 0));
        }
        if (buckets.isEmpty() || latest.snapshot() == null) {
            return;
        }
        List<CommitMessage> changes = new ArrayList<>(merge(transaction, filesIn(latest, buckets), goal));
        changes.removeIf(change -> ((CommitMessageImpl) change).isEmpty());
        if (!changes.isEmpty()) {
            // An UPDATE or DELETE that is copying files would have to start again if we committed first.
            table.locks().awaitNone(TableLocks.Activity.REWRITING, context::checkCancelled);
            transaction.commit(conflictRuleOf(latest, changes), null, commitIdentifier, changes);
            transaction.noteCommit(context);
        }
    }

    /** A file of a primary-key table needs its statistics, since it may move to another level as it is. */
    private static Map<Bucket, List<ManifestEntry>> filesIn(PaimonTable table, Set<Bucket> buckets) {
        Set<Integer> numbers = buckets.stream().map(Bucket::number).collect(Collectors.toSet());
        FileStoreScan scan = table.listFiles()
                .withPartitionFilter(
                        buckets.stream().map(Bucket::partition).distinct().toList())
                .withBucketFilter(numbers::contains);
        Map<Bucket, List<ManifestEntry>> files = (table.schema().primaryKeys().isEmpty() ? scan.dropStats() : scan)
                .plan().files().stream()
                        .collect(Collectors.groupingBy(Bucket::of, LinkedHashMap::new, Collectors.toList()));
        files.keySet().retainAll(buckets);
        return files;
    }

    private List<CommitMessage> merge(Transaction transaction, Map<Bucket, List<ManifestEntry>> buckets, Goal goal)
            throws Exception {
        if (!transaction.base().schema().primaryKeys().isEmpty()) {
            return KeyCompaction.run(buckets, goal, transaction, context);
        }
        LogCompaction log = new LogCompaction(transaction, context);
        buckets.forEach((bucket, files) -> log.merge(bucket, files, goal));
        return log.run(context.threads());
    }

    /** Paimon refuses to remove a file that is gone, which is all that can go wrong in a plain log table. */
    private static ConflictRule conflictRuleOf(PaimonTable table, List<CommitMessage> changes) {
        if (PostWriteCompaction.hidesLevelZero(table)) {
            return ConflictRule.ALL.exceptForeignAppends();
        }
        boolean plainLog = table.schema().primaryKeys().isEmpty()
                && !new CoreOptions(table.schema().options()).deletionVectorsEnabled();
        return plainLog ? ConflictRule.NONE : ConflictRule.inBucketsOf(changes, ConflictRule.CHANGING_FILES);
    }
}
