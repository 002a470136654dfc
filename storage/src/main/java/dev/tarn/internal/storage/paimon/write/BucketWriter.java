package dev.tarn.internal.storage.paimon.write;

import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.paimon.append.AppendSink;
import dev.tarn.internal.storage.paimon.manifest.DataFile;
import dev.tarn.internal.storage.paimon.rows.RowConverter;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import dev.tarn.internal.storage.paimon.transaction.WriteOptions;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.index.BucketAssigner;
import org.apache.paimon.index.HashBucketAssigner;
import org.apache.paimon.index.SimpleHashBucketAssigner;
import org.apache.paimon.manifest.FileSource;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.FixedBucketRowKeyExtractor;
import org.apache.paimon.table.sink.RowPartitionKeyExtractor;
import org.apache.paimon.table.sink.TableWriteImpl;
import org.apache.paimon.utils.IOUtils;
import org.jspecify.annotations.Nullable;

/** Sends each row to its bucket, and makes a transaction's data files from them. */
final class BucketWriter implements AutoCloseable {
    private final Transaction transaction;
    private final TableSchema schema;
    private final boolean replacing;
    private final Map<BinaryRow, Integer> bucketCounts = new HashMap<>();
    private final Map<BinaryRow, Map<Integer, Long>> lastSequences = new HashMap<>();
    private @Nullable TableWriteImpl<?> write;
    private @Nullable Route route;
    private @Nullable AppendSink sink;

    /** @param replacing whether the partitions written lose what they have now */
    BucketWriter(Transaction transaction, boolean replacing) {
        this.transaction = transaction;
        this.schema = transaction.base().definition().stored();
        this.replacing = replacing;
    }

    private interface Route {
        void send(InternalRow row) throws Exception;
    }

    void write(InternalRow row) throws Exception {
        if (route == null) {
            write = transaction.newWrite(WriteOptions.forAdding(schema)).withIgnorePreviousFiles(replacing);
            route = schema.numBuckets() > 0
                    ? hashing(write)
                    : schema.primaryKeys().isEmpty() ? write::write : assigning(write);
        }
        route.send(row);
    }

    /** Returns a sink that takes the place of {@link #write}, if ours can write this table. */
    Optional<Sink> openSink(Function<Exception, TarnException> explain, WriteContext context) {
        if (context.shortcuts().contains(Shortcut.VECTORIZED_WRITE) && AppendSink.covers(schema)) {
            sink = new AppendSink(
                    transaction.open(Map.of()),
                    schema.numBuckets() > 0 ? this::bucketCount : partition -> schema.numBuckets(),
                    new RowConverter(schema.logicalRowType(), "parquet"),
                    explain,
                    context.budget(),
                    transaction.base().definition().readers().io(),
                    context.threads());
        }
        return Optional.ofNullable(sink);
    }

    private Route hashing(TableWriteImpl<?> files) {
        FixedBucketRowKeyExtractor keys = new FixedBucketRowKeyExtractor(schema);
        return row -> {
            keys.setRecord(row);
            int buckets = bucketCount(keys.partition());
            files.writeAndReturn(row, keys.bucket(buckets), buckets);
        };
    }

    /** When 'bucket' is altered, a partition keeps the number that it has until it is overwritten. */
    private int bucketCount(BinaryRow partition) {
        Snapshot snapshot = transaction.base().snapshot();
        if (replacing || schema.id() == 0 || snapshot == null) {
            return schema.numBuckets();
        }
        Integer count = bucketCounts.get(partition);
        if (count == null) {
            Iterator<ManifestEntry> files = transaction
                    .open(Map.of())
                    .store()
                    .newScan()
                    .withSnapshot(snapshot)
                    .withPartitionFilter(List.of(partition))
                    .onlyReadRealBuckets()
                    .dropStats()
                    .readFileIterator();
            int existing = files.hasNext() ? files.next().totalBuckets() : 0;
            count = existing > 0 ? existing : schema.numBuckets();
            bucketCounts.put(partition.copy(), count);
        }
        return count;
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

    /** Only a table that keeps its rows in their order of arrival needs to know. */
    private long lastSequence(BinaryRow partition, int bucket) {
        if (replacing || schema.numBuckets() <= 0 || !new CoreOptions(schema.options()).bucketAppendOrdered()) {
            return -1;
        }
        return lastSequences
                .computeIfAbsent(
                        partition,
                        unused -> transaction.base().filesIn(partition).stream()
                                .collect(Collectors.toMap(
                                        DataFile::bucket, file -> file.meta().maxSequenceNumber(), Math::max)))
                .getOrDefault(bucket, -1L);
    }

    /** Completes the files, and returns what there is to commit. */
    List<CommitMessage> finish() throws Exception {
        if (sink != null) {
            return sink.changes(this::lastSequence, FileSource.APPEND);
        }
        if (write == null) {
            return List.of();
        }

        List<CommitMessage> changes = write.prepareCommit();
        close();
        return changes;
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(sink);
        IOUtils.closeQuietly(write);
        write = null;
        route = null;
    }
}
