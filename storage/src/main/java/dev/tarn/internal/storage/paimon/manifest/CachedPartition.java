package dev.tarn.internal.storage.paimon.manifest;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.paimon.manifest.ManifestFileMeta;
import org.jspecify.annotations.Nullable;

/**
 * What the cache holds of a partition.
 *
 * @param changes by manifest name
 * @param view the files as of the snapshot last asked for, which shares its {@link DataFile}s with the changes
 */
record CachedPartition(
        Map<String, Changes> changes, @Nullable View view) {
    static final CachedPartition EMPTY = new CachedPartition(Map.of(), null);

    CachedPartition with(String manifest, Changes more) {
        Map<String, Changes> all = new HashMap<>(changes);
        all.put(manifest, more);
        return new CachedPartition(all, view);
    }

    /** Returns the view if it was worked out for these very manifests under this very schema. */
    @SuppressWarnings("ReferenceEquality")
    @Nullable
    View viewOf(TableManifests table, Partition partition) {
        return view != null && view.table() == table && view.manifests().equals(partition.manifests) ? view : null;
    }

    /** Takes a new view, and forgets the manifests that it has left behind. A step back forgets nothing. */
    CachedPartition viewing(View next, Map<String, Changes> used) {
        Map<String, Changes> kept = new HashMap<>(used);
        if (view != null && view.manifests().containsAll(next.manifests())) {
            kept.putAll(changes);
        }
        return new CachedPartition(kept, next);
    }

    long weight() {
        return changes.values().stream().mapToLong(Changes::weight).sum();
    }

    /** @param files all that are live, where the sections have only those that readers see */
    record View(TableManifests table, List<ManifestFileMeta> manifests, List<DataFile> files, List<Section> sections) {}
}
