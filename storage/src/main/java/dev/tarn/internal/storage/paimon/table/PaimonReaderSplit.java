package dev.tarn.internal.storage.paimon.table;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.paimon.deletion.DeletionRange;
import dev.tarn.internal.storage.paimon.manifest.DataFile;
import dev.tarn.internal.storage.paimon.manifest.Listing;
import dev.tarn.internal.storage.paimon.manifest.Partition;
import dev.tarn.internal.storage.paimon.manifest.Section;
import dev.tarn.internal.storage.paimon.rows.PaimonPredicates;
import dev.tarn.internal.storage.paimon.rows.RowBatchReader;
import dev.tarn.internal.storage.paimon.rows.RowDecoder;
import dev.tarn.internal.storage.paimon.rows.RowSource;
import dev.tarn.internal.storage.scan.Split;
import dev.tarn.internal.storage.scan.SplitRead;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.DeletionFile;
import org.apache.paimon.table.source.InnerTableRead;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/** A section that Paimon's row reader serves: we cannot order its records, it is not Parquet, or it has a type change that may lose data. */
record PaimonReaderSplit(
        PaimonTable table, Listing listing, Partition partition, Section section, IntFunction<ColumnStats> statistics)
        implements Split, RowSource {
    private static final int FILES_NAMED = 3;

    @Override
    public ColumnStats stats(int column) {
        return statistics.apply(column);
    }

    @Override
    public long rowCount() {
        return section.files().stream().mapToLong(file -> file.rowCount()).sum();
    }

    @Override
    public BatchReader open(SplitRead read, Arena arena) {
        if (read.positions() == null) {
            read.request()
                    .metrics()
                    .add(ScanMetrics.Counter.FILES_OPENED, section.files().size());
        }
        TableDefinition definition = table.definition();
        return new RowBatchReader(
                this, definition.rowType(), read, definition.readers().io(), arena);
    }

    @Override
    public String name() {
        return section.files().stream()
                        .limit(FILES_NAMED)
                        .map(file -> file.source().name())
                        .collect(Collectors.joining(" or "))
                + (section.files().size() > FILES_NAMED ? " or another file of that bucket" : "");
    }

    @Override
    public long heapBytes(RowType columns) {
        Set<String> skipped = new HashSet<>(table.definition().rowType().getFieldNames());
        columns.getFieldNames().forEach(skipped::remove);
        return ReaderHeap.ofRuns(section.files(), section.needsMerge(), columns.getFieldCount(), skipped).stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    @Override
    public RecordReader<InternalRow> open(RowType columns, ScanRequest request) throws IOException {
        FileStoreTable paimon = table.definition().paimon();
        List<@Nullable DeletionFile> deletions = new ArrayList<>();
        for (DataFile file : section.files()) {
            DeletionRange range = listing.deletionsOf(partition, file);
            deletions.add(range == null ? null : range.toPaimon());
        }
        DataSplit split = DataSplit.builder()
                .withSnapshot(requireNonNull(table.snapshot()).id())
                .withPartition(partition.row())
                .withBucket(section.bucket())
                .withTotalBuckets(section.files().get(0).totalBuckets())
                .withBucketPath(paimon.store()
                        .pathFactory()
                        .bucketPath(partition.row(), section.bucket())
                        .toString())
                .withDataFiles(section.files().stream().map(DataFile::meta).toList())
                .withDataDeletionFiles(deletions)
                .rawConvertible(!section.needsMerge())
                .build();
        Predicate filter = filter(request);
        return RowDecoder.open(
                table.definition().name(), paimon, table.definition().readers().parquet(), request, served -> {
                    InnerTableRead read = served.newRead().withReadType(columns);
                    return (filter == null ? read : read.withFilter(filter)).createReader(split);
                });
    }

    /** Lets Paimon skip stripes and pages. A filter would renumber the rows, so there is none where they have ids. */
    private @Nullable Predicate filter(ScanRequest request) {
        if (!request.uses(Shortcut.ROW_GROUP_PRUNING) || request.columns().contains(ScanRequest.ROW_ID)) {
            return null;
        }
        TableDefinition definition = table.definition();
        IntPredicate pushes = column -> !definition.partitionColumns().contains(column)
                && (!section.needsMerge() || definition.isKeyOrPartition(column))
                && section.files().stream()
                        .allMatch(file -> definition.mapping(file).placeIfSameType(column) >= 0);
        return new PaimonPredicates(definition.rowType(), column -> pushes.test(column) ? column : -1, isOrc())
                .of(request.constraint());
    }

    boolean isOrc() {
        return section.files().stream().anyMatch(file -> file.name().endsWith(".orc"));
    }
}
