package dev.tarn.internal.storage.paimon.table;

import dev.tarn.internal.storage.format.parquet.mapping.ColumnSource;
import dev.tarn.internal.storage.format.parquet.mapping.Deletions;
import dev.tarn.internal.storage.format.parquet.mapping.FileMapping;
import dev.tarn.internal.storage.paimon.deletion.DeletionRange;
import dev.tarn.internal.storage.paimon.inverted.InvertedIndexes;
import dev.tarn.internal.storage.paimon.manifest.DataFile;
import dev.tarn.internal.storage.paimon.manifest.Listing;
import dev.tarn.internal.storage.paimon.manifest.Partition;
import dev.tarn.internal.storage.paimon.manifest.Section;
import dev.tarn.internal.storage.paimon.merge.MergeCache;
import dev.tarn.internal.storage.paimon.merge.MergeRule;
import dev.tarn.internal.storage.paimon.merge.MergedSplit;
import dev.tarn.internal.storage.paimon.merge.ReducedSplit;
import dev.tarn.internal.storage.paimon.merge.RunFile;
import dev.tarn.internal.storage.paimon.merge.StoredRecords;
import dev.tarn.internal.storage.scan.ComputedPathsSplit;
import dev.tarn.internal.storage.scan.RowSelector;
import dev.tarn.internal.storage.scan.Split;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.ColumnPath;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Chooses how each section is read: by our decoder, by our merge, or by Paimon's reader. For one scan. */
final class SectionSplits {
    private final PaimonTable table;
    private final TableDefinition definition;
    private final Listing listing;
    private final ScanRequest request;
    private final int width;
    private final FileIndexes fileIndexes;
    private final InvertedIndexes invertedIndexes;
    private final @Nullable MergeRule rule;
    private @Nullable Boolean reduces;
    private @Nullable DataFile lastMapped;
    private @Nullable SchemaMapping lastMapping;

    SectionSplits(PaimonTable table, Listing listing, ScanRequest request) {
        this.table = table;
        this.definition = table.definition();
        this.listing = listing;
        this.request = request;
        this.width = definition.stored().fields().size();
        this.invertedIndexes = new InvertedIndexes(
                definition.readers().indexes(), definition.location(), definition.indexes(), width, request);
        this.fileIndexes =
                new FileIndexes(definition, request.constraintFor(Shortcut.FILE_INDEX_PRUNING), request.paths());
        this.rule = request.uses(Shortcut.VECTORIZED_MERGE) ? definition.mergeRule() : null;
    }

    /** Neighbouring files nearly always share their schema. */
    @SuppressWarnings("ReferenceEquality")
    SchemaMapping mapping(DataFile file) {
        if (lastMapping == null || lastMapped == null || lastMapped.schema() != file.schema()) {
            lastMapped = file;
            lastMapping = definition.mapping(file);
        }
        return lastMapping;
    }

    IntFunction<ColumnStats> stats(Partition partition, Section section) {
        if (!section.needsMerge()) {
            return stats(partition, section.files().get(0));
        }
        List<IntFunction<ColumnStats>> files =
                section.files().stream().map(file -> stats(partition, file)).toList();
        return column -> definition.keepsStoredValues(column)
                ? files.stream()
                        .map(file -> file.apply(column))
                        .reduce(ColumnStats::union)
                        .orElseThrow()
                : ColumnStats.UNKNOWN;
    }

    private IntFunction<ColumnStats> stats(Partition partition, DataFile file) {
        SchemaMapping mapping = mapping(file);
        return column -> {
            if (column >= width) {
                return ColumnStats.UNKNOWN;
            }
            int key = definition.partitionColumns().indexOf(column);
            return key < 0
                    ? mapping.stats(file, column)
                    : ColumnStats.exactly(partition.values().get(key));
        };
    }

    List<Split> of(Partition partition, Section section) {
        if (section.files().stream().allMatch(this::isDecodable)) {
            if (!section.needsMerge()) {
                return List.of(single(partition, section.files().get(0)));
            }
            if (rule != null) {
                return merged(partition, section, rule).resolve(request);
            }
            if (reduces()) {
                request.metrics()
                        .add(ScanMetrics.Counter.MERGED_RUNS, section.runs().size());
                return List.of(withPaths(new ReducedSplit(
                        definition.stored(),
                        runs(section, file -> decoded(partition, file, List.of(), null)),
                        stats(partition, section))));
            }
        }
        PaimonReaderSplit split = new PaimonReaderSplit(table, listing, partition, section, stats(partition, section));
        request.metrics()
                .add(
                        split.isOrc() && !section.needsMerge()
                                ? ScanMetrics.Counter.ORC_SPLITS
                                : ScanMetrics.Counter.PAIMON_READER_SPLITS,
                        1);
        return List.of(withPaths(split));
    }

    private Split withPaths(Split split) {
        return request.paths().isEmpty() ? split : new ComputedPathsSplit(split, width, request.paths());
    }

    /** Returns one file by itself, which in a primary-key table shows its records. */
    Split stored(Partition partition, DataFile file) {
        return isDecodable(file) || definition.stored().primaryKeys().isEmpty()
                ? of(partition, new Section(List.of(file), List.of())).get(0)
                : new PaimonRecordSplit(definition, partition.row(), file, listing.deletionsOf(partition, file));
    }

    private boolean reduces() {
        if (reduces == null) {
            reduces = request.uses(Shortcut.VECTORIZED_MERGE) && StoredRecords.covers(definition.stored());
        }
        return reduces;
    }

    boolean isDecodable(DataFile file) {
        return mapping(file).isDecodable() && file.name().endsWith(".parquet");
    }

    private Split single(Partition partition, DataFile file) {
        RowSelector inverted = invertedIndexes.selector(partition, file);
        RowSelector selector = fileIndexes.apply(file)
                ? RowSelector.both(reading -> fileIndexes.select(partition, file), inverted)
                : inverted;
        return decoded(partition, file, request.paths(), selector).whole();
    }

    private MergedSplit merged(Partition partition, Section section, MergeRule by) {
        List<Object> identities = section.files().stream()
                .<Object>map(file -> Arrays.asList(file.source().identity(), listing.deletionsOf(partition, file)))
                .toList();
        return new MergedSplit(
                runs(
                        section,
                        file -> decoded(partition, file, request.paths(), invertedIndexes.selector(partition, file))),
                stats(partition, section),
                definition.readers().merges(),
                new MergeCache.Key(by, identities));
    }

    private static List<List<RunFile>> runs(Section section, Function<DataFile, RunFile> opener) {
        return section.runs().stream()
                .map(run -> run.stream().map(opener).toList())
                .toList();
    }

    private RunFile decoded(
            Partition partition, DataFile file, List<ColumnPath> paths, @Nullable RowSelector selector) {
        List<ColumnSource> columns = new ArrayList<>(mapping(file).sources());
        columns.addAll(width, paths.stream().map(ColumnSource.Part::new).toList());
        for (int key = 0; key < partition.values().size(); key++) {
            int column = definition.partitionColumns().get(key);
            columns.set(
                    column,
                    new ColumnSource.Constant(
                            definition.type(column), partition.values().get(key)));
        }
        if (!definition.stored().primaryKeys().isEmpty()) {
            columns.add(new ColumnSource.Constant(Type.Scalar.INTEGER, (long) file.level()));
        }
        Readers readers = definition.readers();
        DeletionRange range = listing.deletionsOf(partition, file);
        IntFunction<ColumnStats> stats = stats(partition, file);
        return excluded -> {
            Deletions deletions = range == null
                    ? reading -> CompletableFuture.completedFuture(excluded)
                    : reading -> readers.deletions()
                            .load(range, reading)
                            .thenApply(deleted -> RoaringBitmap.or(deleted, excluded));
            return readers.parquet()
                    .split(
                            file.source(),
                            new FileMapping(
                                    file.rowCount(),
                                    columns,
                                    stats,
                                    deletions,
                                    file.totalBuckets() > 1 ? file.bucket() : -1,
                                    selector));
        };
    }
}
