package dev.tarn.internal.storage.paimon.write;

import dev.tarn.internal.storage.paimon.keyed.NumberedRestore;
import dev.tarn.internal.storage.paimon.keyed.SequenceNumbers;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import java.util.List;
import java.util.Map;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.index.BucketAssigner;
import org.apache.paimon.index.HashBucketAssigner;
import org.apache.paimon.index.SimpleHashBucketAssigner;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.FixedBucketRowKeyExtractor;
import org.apache.paimon.table.sink.RowPartitionKeyExtractor;
import org.apache.paimon.table.sink.TableWriteImpl;
import org.apache.paimon.utils.IOUtils;
import org.jspecify.annotations.Nullable;

/** Paimon's row writer, with each row sent to its bucket. It makes a transaction's data files where our sinks cannot. */
final class BucketWriter implements AutoCloseable {
    private final Transaction transaction;
    private final TableSchema schema;
    private final boolean replacing;
    private final Map<String, String> options;
    private @Nullable TableWriteImpl<?> write;
    private @Nullable Route route;

    /** @param replacing whether the partitions written lose what they have now */
    BucketWriter(Transaction transaction, boolean replacing, Map<String, String> options) {
        this.transaction = transaction;
        this.schema = transaction.base().definition().stored();
        this.replacing = replacing;
        this.options = options;
    }

    private interface Route {
        void send(InternalRow row) throws Exception;
    }

    void write(InternalRow row) throws Exception {
        if (route == null) {
            write = transaction.newWrite(options);
            if (schema.primaryKeys().isEmpty()) {
                write.withIgnorePreviousFiles(replacing);
            } else {
                write.withWriteRestore(new NumberedRestore(
                        transaction.open(Map.of()), new SequenceNumbers(transaction.base(), replacing)));
            }
            route = schema.numBuckets() > 0
                    ? hashing(write)
                    : schema.primaryKeys().isEmpty() ? write::write : assigning(write);
        }
        route.send(row);
    }

    private Route hashing(TableWriteImpl<?> files) {
        FixedBucketRowKeyExtractor keys = new FixedBucketRowKeyExtractor(schema);
        BucketCounts counts = new BucketCounts(transaction.base(), replacing);
        return row -> {
            keys.setRecord(row);
            int buckets = counts.applyAsInt(keys.partition());
            files.writeAndReturn(row, keys.bucket(buckets), buckets);
        };
    }

    /** Dynamic buckets: an index of hashes says where each known key lives, and new keys fill up a bucket. */
    private Route assigning(TableWriteImpl<?> files) {
        FileStoreTable table = transaction.open(Map.of());
        long rowsPerBucket = table.coreOptions().dynamicBucketTargetRowNum();
        int mostBuckets = table.coreOptions().dynamicBucketMaxBuckets();
        BucketAssigner assigner = replacing
                ? new SimpleHashBucketAssigner(1, 0, rowsPerBucket, mostBuckets)
                : new HashBucketAssigner(
                        table.snapshotManager(),
                        transaction.user(),
                        table.store().newIndexFileHandler(),
                        1,
                        1,
                        0,
                        rowsPerBucket,
                        mostBuckets);
        RowPartitionKeyExtractor keys = new RowPartitionKeyExtractor(schema);
        return row -> files.write(
                row,
                assigner.assign(keys.partition(row), keys.trimmedPrimaryKey(row).hashCode()));
    }

    /** Completes the files, and returns what there is to commit. */
    List<CommitMessage> finish() throws Exception {
        if (write == null) {
            return List.of();
        }

        List<CommitMessage> changes = write.prepareCommit();
        close();
        return changes;
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(write);
        write = null;
        route = null;
    }
}
