package dev.tarn.internal.storage.paimon.table;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.manifest.Partition;
import dev.tarn.internal.storage.scan.SplitScan;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.Parts;
import dev.tarn.internal.vector.table.Scan;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.table.BucketMode;
import org.apache.paimon.table.PostponeUtils;
import org.apache.paimon.table.source.DataSplit;

/** A scan of a table with {@code postpone.merge-on-read}. Its parts are the buckets, each with the postponed records that are its own. */
record PostponedScan(SplitScan whole, List<PostponedSplit> kept) implements Scan, Parts {

    static boolean isNeededBy(TableDefinition table) {
        return table.stored().numBuckets() == BucketMode.POSTPONE_BUCKET
                && new CoreOptions(table.stored().options()).postponeMergeOnRead();
    }

    static CompletableFuture<Scan> of(PaimonTable table, ScanRequest request) {
        TableDefinition definition = table.definition();
        Readers readers = definition.readers();
        return readers.manifests()
                .list(
                        definition.manifests(),
                        table.snapshot(),
                        definition.partitionPruner().rangeTest(request),
                        request.metrics())
                .thenApplyAsync(
                        listing -> {
                            List<PostponedSplit> kept =
                                    definition
                                            .partitionPruner()
                                            .prune(listing.partitions(), Partition::values, request)
                                            .stream()
                                            .flatMap(partition -> bucketsOf(table, partition.row()).stream())
                                            .toList();
                            request.metrics().add(ScanMetrics.Counter.PAIMON_READER_SPLITS, kept.size());
                            return new PostponedScan(new SplitScan(kept, request), kept);
                        },
                        readers.io());
    }

    private static List<PostponedSplit> bucketsOf(PaimonTable table, BinaryRow partition) {
        List<DataSplit> splits;
        try {
            splits = table.definition()
                    .paimon()
                    .newSnapshotReader()
                    .withSnapshot(requireNonNull(table.snapshot()))
                    .withPartitionFilter(List.of(partition))
                    .read()
                    .dataSplits();
        } catch (RuntimeException e) {
            throw FileFailures.reading(table.name(), e);
        }
        Map<Integer, List<DataSplit>> byBucket = splits.stream().collect(Collectors.groupingBy(DataSplit::bucket));
        List<DataSplit> postponed = new ArrayList<>(
                PostponeUtils.groupPostponeFiles(byBucket.getOrDefault(BucketMode.POSTPONE_BUCKET, List.of())));
        // Paimon gives different writers no order, and we take the one that began first for the earlier.
        postponed.sort(Comparator.comparing(writer -> writer.dataFiles().get(0).creationTime()));
        int total = splits.stream()
                .filter(split -> split.bucket() >= 0)
                .mapToInt(DataSplit::totalBuckets)
                .findAny()
                .orElse(1);
        return IntStream.range(0, total)
                .mapToObj(number -> new PostponedSplit(
                        table.definition(),
                        partition,
                        number,
                        total,
                        byBucket.getOrDefault(number, List.of()),
                        postponed))
                .toList();
    }

    @Override
    public int parallelism() {
        return whole.parallelism();
    }

    @Override
    public BatchReader newReader(Arena arena) {
        return whole.newReader(arena);
    }

    @Override
    public Scan fetch(long[] rowIds, List<Integer> columns) {
        return whole.fetch(rowIds, columns);
    }

    @Override
    public Optional<Parts> parts() {
        return Optional.of(this);
    }

    @Override
    public int count() {
        return kept.size();
    }

    @Override
    public Object version(int part) {
        PostponedSplit bucket = kept.get(part);
        return List.of(
                bucket.number(),
                bucket.total(),
                bucket.splits()
                        .flatMap(split -> split.dataFiles().stream())
                        .map(DataFileMeta::fileName)
                        .toList(),
                bucket.splits().map(DataSplit::deletionFiles).toList());
    }

    @Override
    public int taskCount(int part) {
        return whole.taskCount(part);
    }

    @Override
    public Function<Arena, Parts.Reader> readersOf(List<Integer> parts) {
        SplitScan some = whole.only(parts);
        return arena -> some.newTaskReader(split -> split, arena);
    }
}
