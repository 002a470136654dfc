package dev.tarn.internal.storage.table;

import dev.tarn.internal.storage.deletion.DeletionRange;
import dev.tarn.internal.storage.manifest.DataFile;
import dev.tarn.internal.storage.manifest.Listing;
import dev.tarn.internal.storage.manifest.Partition;
import dev.tarn.internal.storage.manifest.Section;
import dev.tarn.internal.storage.parquet.mapping.ColumnSource;
import dev.tarn.internal.storage.parquet.mapping.Deletions;
import dev.tarn.internal.storage.parquet.mapping.FileMapping;
import dev.tarn.internal.storage.split.Split;
import dev.tarn.internal.storage.split.SplitScan;
import dev.tarn.internal.vector.prune.ColumnStats;
import dev.tarn.internal.vector.prune.Constraint;
import dev.tarn.internal.vector.scan.Scan;
import dev.tarn.internal.vector.scan.ScanMetrics;
import dev.tarn.internal.vector.scan.ScanRequest;
import dev.tarn.internal.vector.scan.Shortcut;
import dev.tarn.internal.vector.type.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Turns the sections of the partitions kept into splits, ruling out buckets and then files. For one scan. */
final class SplitPlanner {
    private final PaimonTable table;
    private final TableDefinition definition;
    private final Listing listing;
    private final ScanRequest request;
    private final Constraint fileConstraint;
    private final @Nullable BucketPruner buckets;
    private final List<Split> splits = new ArrayList<>();
    private @Nullable DataFile lastMapped;
    private @Nullable SchemaMapping lastMapping;

    SplitPlanner(PaimonTable table, Listing listing, ScanRequest request) {
        this.table = table;
        this.definition = table.definition();
        this.listing = listing;
        this.request = request;
        Constraint constraint = request.constraint();
        this.fileConstraint = request.uses(Shortcut.FILE_PRUNING) ? constraint : Constraint.anything();
        this.buckets = request.uses(Shortcut.BUCKET_PRUNING) ? BucketPruner.of(definition, constraint) : null;
    }

    Scan plan(List<Partition> partitions, List<List<Section>> sections) {
        for (int i = 0; i < partitions.size(); i++) {
            add(partitions.get(i), sections.get(i));
        }
        return new SplitScan(splits, request);
    }

    private void add(Partition partition, List<Section> sections) {
        int bucketsKept = 0;
        int filesKept = 0;
        int lastBucket = Integer.MIN_VALUE;
        for (Section section : sections) {
            if (!isInWantedBucket(section)) {
                continue;
            }
            bucketsKept += section.bucket() == lastBucket ? 0 : 1;
            lastBucket = section.bucket();
            IntFunction<ColumnStats> stats = stats(partition, section);
            if (fileConstraint.mightMatchStats(stats)) {
                filesKept += section.files().size();
                splits.add(split(partition, section, stats));
            }
        }
        request.metrics().add(ScanMetrics.Counter.BUCKETS_KEPT, bucketsKept);
        request.metrics().add(ScanMetrics.Counter.FILES_KEPT, filesKept);
    }

    private boolean isInWantedBucket(Section section) {
        for (DataFile file : section.files()) {
            if (buckets == null || !mapping(file).hasSameBuckets() || buckets.mightMatch(file)) {
                return true;
            }
        }
        return false;
    }

    /** Neighbouring files nearly always share their schema. */
    @SuppressWarnings("ReferenceEquality")
    private SchemaMapping mapping(DataFile file) {
        if (lastMapping == null || lastMapped == null || lastMapped.schema() != file.schema()) {
            lastMapped = file;
            lastMapping = definition.mapping(file);
        }
        return lastMapping;
    }

    private IntFunction<ColumnStats> stats(Partition partition, Section section) {
        DataFile first = section.files().get(0);
        SchemaMapping mapping = mapping(first);
        return column -> {
            int key = definition.partitionColumns().indexOf(column);
            if (key >= 0) {
                return ColumnStats.exactly(partition.values().get(key));
            }
            return section.needsMerge() ? mergedStats(section, column) : mapping.stats(first, column);
        };
    }

    /** Merging may make values that no file holds, such as sums. Only the keys stay as they are. */
    private ColumnStats mergedStats(Section section, int column) {
        if (!definition
                .stored()
                .primaryKeys()
                .contains(definition.rowType().getFields().get(column).name())) {
            return ColumnStats.UNKNOWN;
        }
        return section.files().stream()
                .map(file -> definition.mapping(file).stats(file, column))
                .reduce(SplitPlanner::span)
                .orElseThrow();
    }

    private static ColumnStats span(ColumnStats a, ColumnStats b) {
        return new ColumnStats(
                a.min() == null || b.min() == null ? null : Collections.min(List.of(a.min(), b.min()), Values::compare),
                a.max() == null || b.max() == null ? null : Collections.max(List.of(a.max(), b.max()), Values::compare),
                a.mayHaveNulls() || b.mayHaveNulls(),
                a.mayHaveValues() || b.mayHaveValues());
    }

    private Split split(Partition partition, Section section, IntFunction<ColumnStats> stats) {
        DataFile file = section.files().get(0);
        SchemaMapping mapping = mapping(file);
        if (section.needsMerge()
                || !mapping.isDecodable()
                || !file.meta().fileName().endsWith(".parquet")) {
            request.metrics().add(ScanMetrics.Counter.PAIMON_READER_SPLITS, 1);
            return new PaimonReaderSplit(table, listing, partition, section, stats);
        }
        List<ColumnSource> columns = new ArrayList<>(mapping.sources());
        for (int key = 0; key < partition.values().size(); key++) {
            int column = definition.partitionColumns().get(key);
            columns.set(
                    column,
                    new ColumnSource.Constant(
                            definition.type(column), partition.values().get(key)));
        }
        Readers readers = definition.readers();
        DeletionRange range = listing.deletionsOf(partition, file);
        Deletions deletions =
                range == null ? Deletions.NONE : reading -> readers.deletions().load(range, reading);
        return readers.parquet()
                .split(file.source(), new FileMapping(file.meta().rowCount(), columns, stats, deletions));
    }
}
