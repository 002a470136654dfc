package dev.tarn.internal.storage.paimon.manifest;

import dev.tarn.internal.storage.paimon.deletion.DeletionRange;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.BinaryRow;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot's partitions, totals and deletion vectors: all that a scan needs before it looks at files. Immutable.
 *
 * <p>Manifests are read only as they are needed, and it leaves out any partition that an unread one may touch.
 */
public final class Listing {
    public static final Listing EMPTY = new Listing(new Version("", "", null), List.of(), Map.of());
    private static final int PARTITION_BYTES = 80;

    /** So few entries are all read, which makes the totals exact. */
    private static final int FEW_ENTRIES = 4096;

    private final Version version;
    private final List<Manifest> manifests;
    private final List<Manifest> unread;
    private final boolean isSmall;
    private final Map<FileName, DeletionRange> deletions;
    private final List<Partition> partitions;
    private final Totals totals;

    /** The whole table's. While manifests are unread only the files are exact, and the others are estimated from them. */
    public record Totals(long partitions, long buckets, long files, long bytes) {}

    Listing(Version version, List<Manifest> manifests, Map<FileName, DeletionRange> deletions) {
        this.version = version;
        this.manifests = manifests;
        this.unread = manifests.stream().filter(manifest -> !manifest.isRead()).toList();
        this.isSmall = manifests.stream().mapToLong(Manifest::entries).sum() <= FEW_ENTRIES;
        this.deletions = deletions;
        Map<BinaryRow, List<Extent>> byRow = new LinkedHashMap<>();
        for (Manifest manifest : manifests) {
            for (Extent extent : Objects.requireNonNullElse(manifest.extents(), List.<Extent>of())) {
                byRow.computeIfAbsent(extent.partition(), first -> new ArrayList<>(1))
                        .add(extent);
            }
        }
        this.partitions = byRow.values().stream()
                .map(Partition::new)
                .filter(partition -> partition.tally.buckets() > 0 && isComplete(partition))
                .toList();
        this.totals = sum();
    }

    private boolean isComplete(Partition partition) {
        for (Manifest manifest : unread) {
            if (Manifest.mayHold(manifest.bounds(), partition.values())) {
                return false;
            }
        }
        return true;
    }

    private Totals sum() {
        long buckets = 0;
        long files = 0;
        long bytes = 0;
        for (Partition partition : partitions) {
            buckets += partition.tally.buckets();
            files += partition.tally.files();
            bytes += partition.tally.bytes();
        }
        if (unread.isEmpty()) {
            return new Totals(partitions.size(), buckets, files, bytes);
        }
        long allFiles = manifests.stream()
                .mapToLong(each -> each.meta().numAddedFiles() - each.meta().numDeletedFiles())
                .sum();
        double scale = (double) allFiles / Math.max(1, files);
        return new Totals(
                Math.round(scale * partitions.size()),
                Math.round(scale * buckets),
                allFiles,
                Math.round(scale * bytes));
    }

    /** Returns the manifests still to be read, given a test of what a manifest's partitions have in each key. */
    List<Manifest> lacking(Predicate<List<ColumnStats>> isNeeded) {
        return unread.isEmpty() || isSmall
                ? unread
                : unread.stream()
                        .filter(manifest -> isNeeded.test(manifest.bounds()))
                        .toList();
    }

    /** Returns the same snapshot with whichever of its manifests have been read elsewhere, by name. */
    Listing knowing(Map<String, Manifest> read) {
        return unread.stream().noneMatch(manifest -> read.containsKey(manifest.name()))
                ? this
                : new Listing(version, known(manifests, read), deletions);
    }

    static List<Manifest> known(List<Manifest> manifests, Map<String, Manifest> read) {
        return manifests.stream()
                .map(manifest -> manifest.isRead() ? manifest : read.getOrDefault(manifest.name(), manifest))
                .toList();
    }

    public List<Partition> partitions() {
        return partitions;
    }

    public Totals totals() {
        return totals;
    }

    /** Returns for each partition's values a number that changes whenever its files or their deletions do. */
    public Map<List<@Nullable Object>, Long> digests() {
        Map<BinaryRow, Long> deleted = new HashMap<>();
        deletions.forEach((file, range) -> deleted.merge(
                file.partition(), Tally.hash(file.name() + " " + range.path().getName()), Long::sum));
        return partitions.stream()
                .collect(Collectors.toMap(
                        Partition::values,
                        partition -> partition.tally.digest() + deleted.getOrDefault(partition.row(), 0L),
                        Long::sum));
    }

    public @Nullable DeletionRange deletionsOf(Partition partition, DataFile file) {
        return deletions.isEmpty() ? null : deletions.get(new FileName(partition.row(), file.bucket(), file.name()));
    }

    Version version() {
        return version;
    }

    List<Manifest> manifests() {
        return manifests;
    }

    Map<FileName, DeletionRange> deletions() {
        return deletions;
    }

    /** Estimates the heap that this takes, less the manifests and deletions, which snapshots share. */
    long ownWeight() {
        return (long) PARTITION_BYTES * (partitions.size() + 1);
    }

    /** Identifies a snapshot's contents by names that hold a UUID. Its number repeats after a rollback or a re-creation. */
    record Version(
            String baseList, String deltaList, @Nullable String indexManifest) {
        static Version of(Snapshot snapshot) {
            return new Version(snapshot.baseManifestList(), snapshot.deltaManifestList(), snapshot.indexManifest());
        }
    }

    record FileName(BinaryRow partition, int bucket, String name) {}
}
