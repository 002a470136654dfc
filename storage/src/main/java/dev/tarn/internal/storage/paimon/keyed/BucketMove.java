package dev.tarn.internal.storage.paimon.keyed;

import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.transaction.Bucket;
import dev.tarn.internal.storage.paimon.transaction.ConflictRule;
import dev.tarn.internal.storage.paimon.transaction.SequenceBounds;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.paimon.Snapshot;
import org.apache.paimon.deletionvectors.BucketedDvMaintainer;
import org.apache.paimon.deletionvectors.DeletionVector;
import org.apache.paimon.index.IndexFileHandler;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.manifest.FileSource;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;

/** A compaction that copies buckets with lower sequence numbers. It changes no row, and no bucket's ceiling. */
final class BucketMove {
    private static final int ATTEMPTS = 20;

    /** As Paimon orders the files of level 0. */
    private static final Comparator<DataFileMeta> OLDEST_FIRST = Comparator.comparingLong(
                    DataFileMeta::maxSequenceNumber)
            .thenComparing(
                    Comparator.comparingLong(DataFileMeta::minSequenceNumber).reversed());

    private BucketMove() {}

    /** @param distances by how much the numbers of each bucket fall, which may be 0 */
    static void commit(TableDefinition table, Map<Bucket, Long> distances, WriteContext context) {
        Transaction.retrying(table, ATTEMPTS, compaction -> {
            List<CommitMessage> changes = new ArrayList<>();
            for (Map.Entry<Bucket, Long> move : distances.entrySet()) {
                changes.add(copy(compaction, move.getKey(), move.getValue(), context));
            }
            compaction.commit(
                    ConflictRule.inBucketsOf(changes, ConflictRule.CHANGING_FILES),
                    null,
                    BatchWriteBuilder.COMMIT_IDENTIFIER,
                    changes);
        });
    }

    /** Returns a top that no copy of some files will declare more than. */
    static long topAfter(SequenceBounds bounds, int files, long distance) {
        return bounds.top() - distance + files;
    }

    private static CommitMessage copy(Transaction compaction, Bucket bucket, long distance, WriteContext context)
            throws Exception {
        FileStoreTable paimon = compaction.open(Map.of());
        Snapshot snapshot = compaction.base().snapshot();
        IndexFileHandler indexes = paimon.store().newIndexFileHandler();
        BucketedDvMaintainer deletions = BucketedDvMaintainer.factory(indexes)
                .create(
                        bucket.partition(),
                        bucket.number(),
                        indexes.scan(snapshot, "DELETION_VECTORS", bucket.partition(), bucket.number()));
        FileCopier copier = new FileCopier(compaction, context, bucket);
        List<DataFileMeta> before = BucketFiles.list(paimon, snapshot, bucket).stream()
                .sorted(OLDEST_FIRST)
                .toList();
        List<DataFileMeta> after = new ArrayList<>();
        long previousTop = Long.MIN_VALUE;
        for (DataFileMeta file : before) {
            long top = SequenceBounds.of(file).top() - distance;
            if (file.level() == 0) {
                // The tops order files that share a ceiling.
                top = Math.max(top, previousTop + 1);
                previousTop = top;
            }
            SequenceBounds bounds = new SequenceBounds(top, file.maxSequenceNumber());
            for (DataFileMeta copy :
                    copier.copy(file, old -> old - distance, DeletionVector.factory(deletions), FileSource.COMPACT)) {
                after.add(bounds.declaredBy(copy));
            }
            deletions.removeDeletionVectorOf(file.fileName());
        }
        return new CommitMessageImpl(
                bucket.partition(),
                bucket.number(),
                bucket.total(),
                DataIncrement.emptyIncrement(),
                new CompactIncrement(
                        before,
                        after,
                        List.of(),
                        deletions.writeDeletionVectorsIndex().stream().toList(),
                        List.of()));
    }
}
