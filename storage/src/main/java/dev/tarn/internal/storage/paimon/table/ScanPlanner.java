package dev.tarn.internal.storage.paimon.table;

import dev.tarn.internal.storage.paimon.manifest.Coverage;
import dev.tarn.internal.storage.paimon.manifest.DataFile;
import dev.tarn.internal.storage.paimon.manifest.Listing;
import dev.tarn.internal.storage.paimon.manifest.ManifestCache;
import dev.tarn.internal.storage.paimon.manifest.Partition;
import dev.tarn.internal.storage.paimon.manifest.Section;
import dev.tarn.internal.storage.paimon.manifest.Statistics;
import dev.tarn.internal.storage.scan.SplitScan;
import dev.tarn.internal.storage.scan.VisitOrder;
import dev.tarn.internal.storage.scan.WaveScan;
import dev.tarn.internal.vector.table.Scan;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.lake.Divisible;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import dev.tarn.internal.vector.table.prune.Constraint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.paimon.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** Chooses the partitions of a scan, and has their files loaded and turned into splits: all at once, or in waves. For one scan. */
final class ScanPlanner {
    /** A top-N plans so few files at once, since it then visits them in the best order. */
    private static final int FEW_FILES = 512;

    private static final int FIRST_WAVE = 32;
    private static final int LARGEST_WAVE = 4096;
    private static final int GROWTH = 4;

    private final PaimonTable table;
    private final TableDefinition definition;
    private final ManifestCache cache;
    private final Listing listing;
    private final ScanRequest request;
    private final Divisible.Share share;
    private final SplitWrapper wrapper;
    private final @Nullable BucketPruner buckets;
    private final Set<Integer> fields;
    private final List<Partition> partitions;
    private final long files;

    /** How many of the partitions have been planned or ruled out. */
    private int taken;

    private long waveFiles;

    /** For each place among the partitions, what that one and all later ones hold in the column of a top-N. */
    private List<ColumnStats> remaining = List.of();

    /** Neighbouring partitions nearly always share their schema. */
    private @Nullable Mapped lastMapped;

    private record Mapped(TableSchema schema, SchemaMapping mapping) {}

    private record Ranked(Partition partition, ColumnStats stats) {}

    /** Some partitions, and what is wanted of each. */
    private record Wave(List<Partition> partitions, List<Coverage> wanted) {}

    ScanPlanner(
            PaimonTable table,
            ManifestCache cache,
            Listing listing,
            ScanRequest request,
            Divisible.Share share,
            SplitWrapper wrapper) {
        this.table = table;
        this.definition = table.definition();
        this.cache = cache;
        this.listing = listing;
        this.request = request;
        this.share = share;
        this.wrapper = wrapper;
        this.buckets = BucketPruner.of(definition, request);
        List<Integer> columns = new ArrayList<>(wrapper.columns());
        request.conditions().forEach(condition -> columns.addAll(condition.columns()));
        if (request.order() != null) {
            columns.add(request.order().column());
        }
        this.fields = definition.fieldIds(columns.stream());
        this.partitions =
                new ArrayList<>(definition.partitionPruner().prune(listing.partitions(), Partition::values, request));
        this.files = partitions.stream().mapToLong(Partition::files).sum();
    }

    CompletableFuture<Scan> plan() {
        ScanMetrics metrics = request.metrics();
        metrics.add(ScanMetrics.Counter.PARTITIONS_TOTAL, listing.totals().partitions());
        metrics.add(ScanMetrics.Counter.BUCKETS_TOTAL, listing.totals().buckets());
        metrics.add(ScanMetrics.Counter.FILES_TOTAL, listing.totals().files());
        metrics.add(ScanMetrics.Counter.TABLE_BYTES, listing.totals().bytes());
        long atOnce = request.order() == null ? Math.max(FEW_FILES, cache.mostSplits()) : FEW_FILES;
        Wave all = take(request.uses(Shortcut.LAZY_PLANNING) ? atOnce : Long.MAX_VALUE);
        if (taken == partitions.size()) {
            return plan(all, 0).thenApply(scan -> scan);
        }
        taken = 0;
        waveFiles = FIRST_WAVE;
        if (request.order() != null) {
            sortBy(request.order().column());
        }
        return next(0).thenApply(first -> first.<Scan>map(
                        wave -> new WaveScan(wave, this::next, (int) Math.min(LARGEST_WAVE, files), request))
                .orElseGet(() -> new SplitScan(List.of(), request)));
    }

    private void sortBy(int column) {
        List<Ranked> ranked = new ArrayList<>(partitions.size());
        partitions.forEach(partition -> ranked.add(new Ranked(partition, stats(partition, column))));
        List<Ranked> sorted = VisitOrder.sort(ranked, request, (each, same) -> each.stats());
        ColumnStats[] later = new ColumnStats[sorted.size()];
        for (int i = later.length - 1; i >= 0; i--) {
            partitions.set(i, sorted.get(i).partition());
            later[i] = i + 1 == later.length
                    ? sorted.get(i).stats()
                    : sorted.get(i).stats().union(later[i + 1]);
        }
        remaining = Arrays.asList(later);
    }

    /** Returns whether a top-N's cut-off rules out all the partitions that are left. */
    private boolean isFilled(Constraint constraint) {
        ScanRequest.Order order = request.order();
        return order != null
                && taken < remaining.size()
                && !constraint.mightMatchStats(
                        column -> column == order.column() ? remaining.get(taken) : ColumnStats.UNKNOWN);
    }

    private CompletableFuture<Optional<SplitScan>> next(long firstRowId) {
        Wave wave = take(waveFiles);
        waveFiles = Math.min(LARGEST_WAVE, GROWTH * waveFiles);
        request.metrics().add(ScanMetrics.Counter.WAVES, wave.partitions().isEmpty() ? 0 : 1);
        return wave.partitions().isEmpty()
                ? CompletableFuture.completedFuture(Optional.empty())
                : plan(wave, firstRowId).thenApply(scan -> Optional.of(scan.whole()));
    }

    /** Takes the next partitions that may match as things stand, until they have so many files in the buckets wanted. */
    private Wave take(long enough) {
        Constraint constraint = request.constraintFor(Shortcut.FILE_PRUNING);
        Wave wave = new Wave(new ArrayList<>(), new ArrayList<>());
        if (isFilled(constraint)) {
            return wave;
        }
        for (long found = 0; found < enough && taken < partitions.size(); taken++) {
            Partition partition = partitions.get(taken);
            if (constraint.mightMatchStats(column -> stats(partition, column))) {
                Coverage wanted = new Coverage(bucketsOf(partition), fields);
                wave.partitions().add(partition);
                wave.wanted().add(wanted);
                found += partition.filesIn(wanted);
            }
        }
        return wave;
    }

    private CompletableFuture<SectionedScan> plan(Wave wave, long firstRowId) {
        request.metrics()
                .add(ScanMetrics.Counter.PARTITIONS_KEPT, wave.partitions().size());
        return cache.files(
                        definition.manifests(), wave.partitions(), wave.wanted(), cache.fits(files), request.metrics())
                .thenApply(found -> new SplitPlanner(table, listing, request, wrapper, buckets)
                        .plan(
                                wave.partitions(),
                                found.stream().map(this::sections).toList(),
                                firstRowId));
    }

    private List<Section> sections(List<DataFile> partition) {
        return definition.manifests().sections(partition).stream()
                .filter(section -> TableShares.has(share, section))
                .toList();
    }

    /** Returns null if any may be wanted. */
    private @Nullable BitSet bucketsOf(Partition partition) {
        BitSet wanted = new BitSet(0);
        for (Statistics some : partition.envelopes()) {
            BitSet matching =
                    buckets != null && mapping(some).hasSameBuckets() ? buckets.wantedOf(some.totalBuckets()) : null;
            wanted = Coverage.union(
                    wanted, matching == null ? TableShares.bucketsOf(share, some.totalBuckets()) : matching);
        }
        return wanted;
    }

    private ColumnStats stats(Partition partition, int column) {
        int key = definition.partitionColumns().indexOf(column);
        if (key >= 0) {
            return ColumnStats.exactly(partition.values().get(key));
        }
        if (!definition.keepsStoredValues(column)) {
            return ColumnStats.UNKNOWN;
        }
        ColumnStats all = null;
        for (Statistics some : partition.envelopes()) {
            ColumnStats more = mapping(some).stats(some, column);
            all = all == null ? more : all.union(more);
        }
        return all == null ? ColumnStats.UNKNOWN : all;
    }

    @SuppressWarnings("ReferenceEquality")
    private SchemaMapping mapping(Statistics files) {
        if (lastMapped == null || lastMapped.schema() != files.schema()) {
            lastMapped = new Mapped(files.schema(), definition.mapping(files));
        }
        return lastMapped.mapping();
    }
}
