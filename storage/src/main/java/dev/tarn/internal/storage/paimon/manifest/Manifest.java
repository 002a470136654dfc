package dev.tarn.internal.storage.paimon.manifest;

import dev.tarn.internal.vector.data.type.Values;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.util.List;
import org.apache.paimon.manifest.ManifestFileMeta;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/**
 * One manifest of a listing.
 *
 * @param bounds what its partitions have in each key, as the manifest list says
 * @param extents null until it has been read
 */
record Manifest(
        ManifestFileMeta meta,
        List<ColumnStats> bounds,
        @Nullable List<Extent> extents,
        long weight) {
    private static final int FIXED_BYTES = 600;

    static Manifest unread(ManifestFileMeta meta, RowType partitionType) {
        return new Manifest(meta, FileStatistics.ofPartitions(meta, partitionType), null, FIXED_BYTES);
    }

    Manifest with(List<Extent> read) {
        return new Manifest(
                meta,
                bounds,
                read,
                FIXED_BYTES + read.stream().mapToLong(Extent::weight).sum());
    }

    String name() {
        return meta.fileName();
    }

    boolean isRead() {
        return extents != null;
    }

    long entries() {
        return meta.numAddedFiles() + meta.numDeletedFiles();
    }

    /** Returns whether a partition with these values lies within the bounds. */
    static boolean mayHold(List<ColumnStats> bounds, List<@Nullable Object> values) {
        for (int key = 0; key < values.size(); key++) {
            ColumnStats range = bounds.get(key);
            Object value = values.get(key);
            boolean within = value == null
                    ? range.mayHaveNulls()
                    : range.mayHaveValues()
                            && (range.min() == null || Values.compare(range.min(), value) <= 0)
                            && (range.max() == null || Values.compare(value, range.max()) <= 0);
            if (!within) {
                return false;
            }
        }
        return true;
    }
}
