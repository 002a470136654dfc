package dev.tarn.internal.storage.paimon.compaction;

import dev.tarn.internal.storage.paimon.deletion.DeletionRange;
import dev.tarn.internal.storage.paimon.option.Hadoop;
import dev.tarn.internal.storage.paimon.rows.WriterHeap;
import dev.tarn.internal.storage.paimon.table.StoredFile;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.transaction.Bucket;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import dev.tarn.internal.storage.paimon.transaction.WriteOptions;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.deletionvectors.BitmapDeletionVector;
import org.apache.paimon.deletionvectors.DeletionVector;
import org.apache.paimon.operation.BaseAppendFileStoreWrite;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.SpecialFields;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.TableWriteImpl;
import org.roaringbitmap.RoaringBitmap;

/** Rewrites files with Paimon's reader and writer, on the calling thread: for the tables that ours do not cover. */
final class PaimonCompaction {
    private final Transaction transaction;
    private final TableDefinition table;

    PaimonCompaction(Transaction transaction) {
        this.transaction = transaction;
        this.table = transaction.base().definition();
    }

    /** Compacts one bucket of a primary-key table, and returns what there is to commit. */
    @SuppressWarnings("try")
    List<CommitMessage> merge(Bucket bucket, Goal goal) throws Exception {
        Map<String, String> options = WriteOptions.forCompacting(table.stored(), bucket);
        if (!goal.forced().isEmpty()) {
            options.put(CoreOptions.COMPACTION_FORCE_REWRITE_ALL_FILES.key(), "true");
        }
        try (MergeHeap readers = new MergeHeap(transaction.base(), bucket, goal.fully());
                TableWriteImpl<?> write = transaction.newWrite(readers.limit(options))) {
            write.compact(bucket.partition(), bucket.number(), goal.fully());
            return write.prepareCommit();
        }
    }

    /** Carries out a rewrite of a log table's files, without sorting them. */
    @SuppressWarnings("try")
    void copy(LogRewrite rewrite) throws Exception {
        if (rewrite.leavesNoRow()) {
            return;
        }
        Hadoop.requireToWrite(table.name(), table.stored());
        Bucket bucket = rewrite.bucket;
        Map<String, DeletionVector> deleted = new HashMap<>();
        for (StoredFile file : rewrite.inputs) {
            deleted.put(file.meta().fileName(), deletionsOf(file, rewrite.removed));
        }
        try (MergeHeap reader = new MergeHeap(transaction.base(), bucket, false);
                WriterHeap buffers = new WriterHeap(table.readers().heap())) {
            FileStoreTable paimon = transaction.open(
                    buffers.reserve(table.stored(), WriteOptions.forCompacting(table.stored(), bucket)));
            BaseAppendFileStoreWrite write =
                    (BaseAppendFileStoreWrite) paimon.store().newWrite(transaction.user());
            try {
                if (paimon.coreOptions().rowTrackingEnabled()) {
                    write.withWriteType(SpecialFields.rowTypeWithRowTracking(paimon.rowType()));
                }
                rewrite.outputs.addAll(write.compactRewrite(
                        bucket.partition(),
                        bucket.number(),
                        deleted::get,
                        rewrite.inputs.stream().map(StoredFile::meta).toList()));
            } finally {
                write.close();
            }
        }
    }

    /** Returns a file's deletion vector, with the rows of some ids added. */
    private DeletionVector deletionsOf(StoredFile file, RoaringBitmap rowIds) throws IOException {
        DeletionRange range = file.deletions();
        DeletionVector vector =
                range == null ? new BitmapDeletionVector() : DeletionVector.read(table.files(), range.toPaimon());
        if (range == null || file.hasPositionsForIds()) {
            rowIds.forEach((int position) -> vector.delete(Integer.toUnsignedLong(position)));
            return vector;
        }
        int rowId = 0;
        for (long position = 0; position < file.meta().rowCount(); position++) {
            if (!vector.isDeleted(position) && rowIds.contains(rowId++)) {
                vector.delete(position);
            }
        }
        return vector;
    }
}
