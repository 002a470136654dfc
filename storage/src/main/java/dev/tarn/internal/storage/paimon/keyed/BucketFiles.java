package dev.tarn.internal.storage.paimon.keyed;

import dev.tarn.internal.storage.paimon.rows.RowDecoder;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.transaction.Bucket;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.paimon.KeyValue;
import org.apache.paimon.KeyValueFileStore;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.deletionvectors.DeletionVector;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.KeyValueFileReaderFactory;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.reader.RecordReaderIterator;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.FunctionWithIOException;
import org.jspecify.annotations.Nullable;

/** Reads the records in one bucket's files, each of which is sorted by key, without merging them. */
@SuppressWarnings("try") // Paimon declares that closing throws any exception.
public final class BucketFiles {
    private final TableDefinition definition;
    private final WriteContext context;
    private final FileStoreTable table;
    private final KeyValueFileStore store;
    private final Bucket bucket;
    private final Comparator<InternalRow> order;

    /** Hears of a key that two files share. */
    interface Match {
        void at(long positionInOurs, long theirSequence);
    }

    public BucketFiles(Transaction transaction, WriteContext context, Bucket bucket) {
        this.definition = transaction.base().definition();
        this.context = context;
        this.table = transaction.open(Map.of());
        this.store = (KeyValueFileStore) table.store();
        this.bucket = bucket;
        this.order = store.newKeyComparator();
    }

    static List<DataFileMeta> list(FileStoreTable table, @Nullable Snapshot snapshot, Bucket bucket) {
        return snapshot == null
                ? List.of()
                : table
                        .store()
                        .newScan()
                        .withSnapshot(snapshot)
                        .withPartitionBucket(bucket.partition(), bucket.number())
                        .plan()
                        .files()
                        .stream()
                        .map(ManifestEntry::file)
                        .toList();
    }

    public RowType keyType() {
        return store.newReaderFactoryBuilder().keyType();
    }

    boolean overlap(DataFileMeta one, DataFileMeta other) {
        return order.compare(one.minKey(), other.maxKey()) <= 0 && order.compare(other.minKey(), one.maxKey()) <= 0;
    }

    public void forEachKey(DataFileMeta file, Consumer<InternalRow> action) throws IOException {
        keysOf(file).forEachRemaining(record -> action.accept(record.key()));
    }

    void join(DataFileMeta ours, DataFileMeta theirs, Match match) throws Exception {
        if (!overlap(ours, theirs)) {
            return;
        }
        try (RecordReaderIterator<KeyValue> left = new RecordReaderIterator<>(keysOf(ours));
                RecordReaderIterator<KeyValue> right = new RecordReaderIterator<>(keysOf(theirs))) {
            KeyValue their = right.hasNext() ? right.next() : null;
            for (long position = 0; their != null && left.hasNext(); position++) {
                InternalRow key = left.next().key();
                while (their != null && order.compare(their.key(), key) <= 0) {
                    if (order.compare(their.key(), key) == 0) {
                        match.at(position, their.sequenceNumber());
                    }
                    their = right.hasNext() ? right.next() : null;
                }
            }
        }
    }

    RecordReader<KeyValue> recordsOf(DataFileMeta file, DeletionVector.Factory deleted) throws IOException {
        return open(readers ->
                readers.build(bucket.partition(), bucket.number(), deleted).createRecordReader(file));
    }

    private RecordReader<KeyValue> keysOf(DataFileMeta file) throws IOException {
        return open(readers -> readers.copyWithoutValue()
                .buildWithoutDeletionVector(bucket.partition(), bucket.number())
                .createRecordReader(file));
    }

    private RecordReader<KeyValue> open(
            FunctionWithIOException<KeyValueFileReaderFactory.Builder, RecordReader<KeyValue>> opener)
            throws IOException {
        context.checkCancelled();
        return RowDecoder.open(
                definition.name(),
                table,
                definition.readers().parquet(),
                new ScanRequest(List.of(), List.of(), null, context.shortcuts(), new ScanMetrics()),
                served -> opener.apply(((KeyValueFileStore) served.store()).newReaderFactoryBuilder()));
    }

    /** Removes a file that no snapshot has named. */
    void discard(DataFileMeta file) {
        file.collectFiles(store.pathFactory().createDataFilePathFactory(bucket.partition(), bucket.number()))
                .forEach(table.fileIO()::deleteQuietly);
    }
}
