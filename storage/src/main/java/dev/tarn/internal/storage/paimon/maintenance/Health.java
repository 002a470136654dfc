package dev.tarn.internal.storage.paimon.maintenance;

import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.indexing.IndexCensus;
import dev.tarn.internal.storage.paimon.snapshot.Commits;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.JavaValues;
import dev.tarn.internal.vector.table.BatchTable;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.change.Committed;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.manifest.ManifestEntry;
import org.jspecify.annotations.Nullable;

/** The one row of {@code t$health}. It reads manifests and recent snapshots, and no data. */
public final class Health {
    /** How far back to look for the last checkpoint and the last compaction. */
    private static final int RECENT_SNAPSHOTS = 1000;

    private final PaimonTable table;
    private final List<Field> fields = new ArrayList<>();
    private final List<@Nullable Object> values = new ArrayList<>();

    private Health(PaimonTable table) {
        this.table = table;
    }

    /** Measures a table. {@code maintenanceError} is why this engine's last round of maintenance failed, if it did. */
    public static Table of(PaimonTable table, @Nullable String maintenanceError) {
        String name = table.name() + "$health";
        Health health = new Health(table);
        try {
            health.measure();
        } catch (RuntimeException e) {
            throw FileFailures.reading(name, e);
        }
        health.add("maintenance_error", Type.Scalar.VARCHAR, maintenanceError);
        health.count(
                "unindexed_files", new IndexCensus(table, table.definition().indexes()).unindexedFiles());
        return BatchTable.of(name, health.fields, List.of(health.values));
    }

    private void measure() {
        List<ManifestEntry> files = table.snapshot() == null
                ? List.of()
                : table.listFiles().dropStats().plan().files();
        Collection<List<ManifestEntry>> buckets = files.stream()
                .collect(Collectors.groupingBy(file -> List.of(file.partition(), file.bucket())))
                .values();
        count(
                "partitions",
                files.stream().map(ManifestEntry::partition).distinct().count());
        count("files", files.size());
        add(
                "mean_files_per_bucket",
                Type.Scalar.DOUBLE,
                files.isEmpty() ? null : (double) files.size() / buckets.size());
        count(
                "max_files_per_bucket",
                buckets.stream().mapToInt(List::size).max().orElse(0));
        measureSizes(files.stream()
                .mapToLong(entry -> entry.file().fileSize())
                .sorted()
                .toArray());
        count(
                "max_sorted_runs",
                buckets.stream().mapToLong(this::sortedRuns).max().orElse(0));
        add("bucket_skew", Type.Scalar.DOUBLE, skew(files));
        add("last_commit_at", Type.Timestamp.ZONED, timeOf(table.snapshot()));
        add(
                "commit_lag_ms",
                Type.Scalar.BIGINT,
                millisSince(Committed.FIRST_ROW_ARRIVED, latestWith(Committed.FIRST_ROW_ARRIVED)));
        Snapshot compaction = latestWith(Committed.COMPACTION_BEGAN);
        add("last_compaction_at", Type.Timestamp.ZONED, timeOf(compaction));
        add("compaction_ms", Type.Scalar.BIGINT, millisSince(Committed.COMPACTION_BEGAN, compaction));
    }

    private void measureSizes(long[] sizes) {
        CoreOptions options = table.definition().paimon().coreOptions();
        boolean keyed = !table.schema().primaryKeys().isEmpty();
        boolean none = sizes.length == 0;
        add("min_file_bytes", Type.Scalar.BIGINT, none ? null : sizes[0]);
        add("median_file_bytes", Type.Scalar.BIGINT, none ? null : sizes[sizes.length / 2]);
        add("max_file_bytes", Type.Scalar.BIGINT, none ? null : sizes[sizes.length - 1]);
        count("target_file_bytes", options.targetFileSize(keyed));
        count(
                "small_files",
                LongStream.of(sizes)
                        .filter(size -> size < options.compactionFileSize(keyed))
                        .count());
    }

    /** Each file is a run, except that a primary-key table's files on one level above 0 make one together. */
    private long sortedRuns(List<ManifestEntry> bucket) {
        if (table.schema().primaryKeys().isEmpty()) {
            return bucket.size();
        }
        return bucket.stream().filter(file -> file.level() == 0).count()
                + bucket.stream()
                        .mapToInt(ManifestEntry::level)
                        .filter(level -> level > 0)
                        .distinct()
                        .count();
    }

    /** Sums over the partitions their fullest bucket and their mean, so that a small partition's random skew counts for little. */
    private static @Nullable Double skew(List<ManifestEntry> files) {
        double fullest = 0;
        double mean = 0;
        for (List<ManifestEntry> partition : files.stream()
                .collect(Collectors.groupingBy(ManifestEntry::partition))
                .values()) {
            LongSummaryStatistics rows = partition.stream()
                    .collect(Collectors.groupingBy(
                            ManifestEntry::bucket,
                            Collectors.summingLong(entry -> entry.file().rowCount())))
                    .values()
                    .stream()
                    .mapToLong(Long::longValue)
                    .summaryStatistics();
            fullest += (double) rows.getMax();
            mean += (double) rows.getSum()
                    / (double) Math.max(rows.getCount(), partition.get(0).totalBuckets());
        }
        return mean == 0 ? null : fullest / mean;
    }

    private @Nullable Snapshot latestWith(String property) {
        return Commits.latestWith(table.definition(), property, table.snapshotId() - RECENT_SNAPSHOTS)
                .orElse(null);
    }

    private static @Nullable Instant timeOf(@Nullable Snapshot snapshot) {
        return snapshot == null ? null : Instant.ofEpochMilli(snapshot.timeMillis());
    }

    private static @Nullable Long millisSince(String property, @Nullable Snapshot snapshot) {
        return snapshot == null
                ? null
                : snapshot.timeMillis() - Long.parseLong(snapshot.properties().get(property));
    }

    private void count(String name, long count) {
        add(name, Type.Scalar.BIGINT, count);
    }

    private void add(String name, Type type, @Nullable Object value) {
        fields.add(new Field(name, type));
        values.add(JavaValues.toPhysical(value, type, ZoneOffset.UTC));
    }
}
