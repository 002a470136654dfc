package dev.tarn.internal.storage.paimon.compaction;

import dev.tarn.internal.storage.paimon.manifest.DataFile;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.StoredFiles;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.transaction.Bucket;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.CommitMessage;

/** Compacts buckets of a primary-key table within a transaction. Paimon takes those that our decoder or writer do not cover. */
final class KeyCompaction {
    private KeyCompaction() {}

    /** Returns the buckets in which the table's options ask for a compaction. Its readers must see level 0. */
    static Set<Bucket> dueAmong(Set<Bucket> buckets, PaimonTable table) {
        FileStoreTable paimon = table.definition().paimon();
        if (paimon.coreOptions().pkClusteringOverride()) {
            return buckets;
        }
        Comparator<InternalRow> keyOrder = MergeTree.keyOrderOf(paimon);
        Map<BinaryRow, Map<Integer, List<DataFileMeta>>> cached = new HashMap<>();
        Set<Bucket> due = new HashSet<>();
        for (Bucket bucket : buckets) {
            List<DataFileMeta> files = cached.computeIfAbsent(
                            bucket.partition(),
                            partition -> table.filesIn(partition).stream()
                                    .collect(Collectors.groupingBy(
                                            DataFile::bucket, Collectors.mapping(DataFile::meta, Collectors.toList()))))
                    .get(bucket.number());
            if (files != null
                    && new MergeTree(paimon.coreOptions(), keyOrder, files)
                            .due()
                            .isPresent()) {
                due.add(bucket);
            }
        }
        return due;
    }

    /** Returns what there is to commit. */
    static List<CommitMessage> run(
            Map<Bucket, List<ManifestEntry>> buckets, Goal goal, Transaction transaction, WriteContext context)
            throws Exception {
        TableDefinition table = transaction.base().definition();
        boolean ours = Rewriter.covers(table.stored(), context);
        StoredFiles stored = new StoredFiles(transaction.base(), context.shortcuts());
        RunPlanner planner = new RunPlanner(table.paimon(), goal);
        List<RunRewrite> rewrites = new ArrayList<>();
        List<CommitMessage> changes = new ArrayList<>();
        for (Map.Entry<Bucket, List<ManifestEntry>> bucket : buckets.entrySet()) {
            context.checkCancelled();
            if (ours) {
                rewrites.addAll(planner.plan(bucket.getKey(), stored.of(bucket.getValue())));
            } else {
                changes.addAll(new PaimonCompaction(transaction).merge(bucket.getKey(), goal));
            }
        }
        Rewriter.run(rewrites, transaction, context, context.threads());
        changes.addAll(BucketChanges.of(rewrites, transaction));
        return changes;
    }
}
