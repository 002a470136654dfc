package dev.tarn.internal.storage.paimon.table;

import dev.tarn.internal.storage.paimon.rows.OwningReader;
import dev.tarn.internal.storage.paimon.rows.PrivateScratch;
import dev.tarn.internal.storage.paimon.rows.RowBatchReader;
import dev.tarn.internal.storage.paimon.rows.RowDecoder;
import dev.tarn.internal.storage.paimon.rows.RowSource;
import dev.tarn.internal.storage.scan.Split;
import dev.tarn.internal.storage.scan.SplitRead;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.KeyValue;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.mergetree.compact.ConcatRecordReader;
import org.apache.paimon.reader.ReaderSupplier;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.PostponeUtils;
import org.apache.paimon.table.PostponeUtils.PostponeBucketRouter;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.DeletionFile;
import org.apache.paimon.table.source.PostponeMergeRead;
import org.apache.paimon.table.source.PostponeMergeReadBuilder;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * One bucket of a table whose newest records lie unsorted in files of no bucket. It picks its own out of those, and Paimon
 * merges them with the bucket's files.
 *
 * @param total how many buckets the partition has
 * @param postponed the partition's files of no bucket, the earliest first
 */
record PostponedSplit(
        TableDefinition table,
        BinaryRow partition,
        int number,
        int total,
        List<DataSplit> bucketed,
        List<DataSplit> postponed)
        implements Split, RowSource {
    private static final long SORT_BYTES = 8 << 20;

    /** For a row group and its decoded pages. */
    private static final long MOST_BYTES_PER_RUN = 32 << 20;

    Stream<DataSplit> splits() {
        return Stream.concat(bucketed.stream(), postponed.stream());
    }

    @Override
    public ColumnStats stats(int column) {
        return ColumnStats.UNKNOWN;
    }

    @Override
    public long rowCount() {
        return splits().mapToLong(DataSplit::rowCount).sum();
    }

    @Override
    public String name() {
        return table.name();
    }

    @Override
    public long heapBytes(RowType columns) {
        Map<Object, Long> runs = bucketed.stream()
                .flatMap(split -> split.dataFiles().stream())
                .collect(Collectors.toMap(
                        file -> file.level() == 0 ? file.fileName() : file.level(),
                        file -> Math.min(file.fileSize(), MOST_BYTES_PER_RUN),
                        Math::max));
        return SORT_BYTES + runs.values().stream().mapToLong(Long::longValue).sum();
    }

    @Override
    public BatchReader open(SplitRead read, Arena arena) {
        return new RowBatchReader(this, table.rowType(), read, table.readers().io(), arena);
    }

    @Override
    public RecordReader<InternalRow> open(RowType columns, ScanRequest request) throws IOException {
        FileStoreTable paimon =
                table.open(table.files(), Map.of(CoreOptions.SORT_SPILL_BUFFER_SIZE.key(), Long.toString(SORT_BYTES)));
        return RowDecoder.open(name(), paimon, table.readers().parquet(), request, served -> merge(served, columns));
    }

    private RecordReader<InternalRow> merge(FileStoreTable paimon, RowType columns) throws IOException {
        IOManager scratch = new PrivateScratch();
        try {
            PostponeMergeRead read = PostponeMergeReadBuilder.createForSplits(paimon)
                    .withReadType(columns)
                    .newRead()
                    .withIOManager(scratch);
            PostponeBucketRouter router = PostponeUtils.createPostponeBucketRouter(paimon, Map.of(partition, total));
            RecordReader<KeyValue> mine = ConcatRecordReader.create(postponed.stream()
                            .<ReaderSupplier<KeyValue>>map(split -> () -> read.createPostponeReader(split))
                            .toList())
                    .filter(record -> router.bucket(partition, record.key()) == number);
            return new OwningReader<>(read.createBucketMergeReader(wholeBucket(), mine), scratch);
        } catch (IOException | RuntimeException e) {
            IOUtils.closeQuietly(scratch);
            throw e;
        }
    }

    /** Returns one split of all the bucket's files, or null if it has none. */
    private @Nullable DataSplit wholeBucket() {
        if (bucketed.isEmpty()) {
            return null;
        }
        List<DataFileMeta> files = new ArrayList<>();
        List<@Nullable DeletionFile> deletions = new ArrayList<>();
        for (DataSplit part : bucketed) {
            files.addAll(part.dataFiles());
            deletions.addAll(part.deletionFiles()
                    .orElse(Collections.nCopies(part.dataFiles().size(), null)));
        }
        return DataSplit.builder()
                .withSnapshot(bucketed.get(0).snapshotId())
                .withPartition(partition)
                .withBucket(number)
                .withTotalBuckets(total)
                .withBucketPath(bucketed.get(0).bucketPath())
                .withDataFiles(files)
                .withDataDeletionFiles(deletions)
                .build();
    }
}
