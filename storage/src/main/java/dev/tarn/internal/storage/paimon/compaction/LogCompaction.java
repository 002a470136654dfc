package dev.tarn.internal.storage.paimon.compaction;

import dev.tarn.internal.storage.paimon.manifest.DataFile;
import dev.tarn.internal.storage.paimon.manifest.Partition;
import dev.tarn.internal.storage.paimon.table.StoredFiles;
import dev.tarn.internal.storage.paimon.transaction.Bucket;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.util.ArrayList;
import java.util.List;
import org.apache.paimon.manifest.FileSource;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.CommitMessage;
import org.roaringbitmap.RoaringBitmap;

/** Rewrites a log table's files within a transaction: with our own writer where it covers the table, and else with Paimon's. */
public final class LogCompaction {
    private final Transaction transaction;
    private final WriteContext context;
    private final boolean ours;
    private final FileStoreTable paimon;
    private final FileOrder order;
    private final StoredFiles files;
    private final List<LogRewrite> rewrites = new ArrayList<>();

    public LogCompaction(Transaction transaction, WriteContext context) {
        this.transaction = transaction;
        this.context = context;
        this.paimon = transaction.base().definition().paimon();
        this.ours = Rewriter.covers(transaction.base().definition().stored(), context);
        this.order = new FileOrder(paimon, ours);
        this.files = new StoredFiles(transaction.base(), context.shortcuts());
    }

    /** Plans to merge those of a bucket's files that are worth it. */
    void merge(Bucket bucket, List<ManifestEntry> entries, Goal goal) {
        rewrites.addAll(new MergeGroups(paimon.coreOptions(), order, goal).plan(bucket, files.of(entries)));
    }

    /** Plans to copy a file without the rows of some ids, which count from 0 in each file. */
    public void remove(Partition partition, DataFile file, RoaringBitmap rowIds) {
        rewrites.add(new LogRewrite(
                new Bucket(partition.row(), file.bucket(), file.totalBuckets()),
                List.of(files.of(partition, file)),
                rowIds,
                FileSource.APPEND,
                order));
    }

    /** Carries out what is planned, and returns it as a compaction's changes. */
    public List<CommitMessage> run(int threads) throws Exception {
        if (ours) {
            Rewriter.run(rewrites, transaction, context, threads);
        } else {
            for (LogRewrite rewrite : rewrites) {
                context.checkCancelled();
                new PaimonCompaction(transaction).copy(rewrite);
            }
        }
        return BucketChanges.of(rewrites, transaction);
    }
}
