package dev.tarn.internal.storage.paimon.table;

import dev.tarn.internal.storage.paimon.manifest.DataFile;
import dev.tarn.internal.storage.paimon.manifest.Listing;
import dev.tarn.internal.storage.paimon.manifest.Partition;
import dev.tarn.internal.storage.paimon.manifest.TableManifests;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.paimon.Snapshot;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.manifest.ManifestEntry;

/** Opens single data files of a snapshot, for work that replaces them. For one thread; it blocks. */
public final class StoredFiles {
    private final TableManifests manifests;
    private final Listing listing;
    private final SectionSplits splits;

    public StoredFiles(PaimonTable table, Set<Shortcut> shortcuts) {
        ScanRequest request = new ScanRequest(List.of(), List.of(), null, shortcuts, new ScanMetrics());
        Snapshot snapshot = table.snapshot();
        this.manifests = table.definition().manifests();
        this.listing = snapshot == null || snapshot.indexManifest() == null
                ? Listing.EMPTY
                : Failures.await(table.definition()
                        .readers()
                        .manifests()
                        .list(manifests, snapshot, bounds -> false, request.metrics()));
        this.splits = new SectionSplits(table, listing, request);
    }

    /** Takes live manifest entries of one partition, and keeps their order and their statistics. */
    public List<StoredFile> of(List<ManifestEntry> entries) {
        List<StoredFile> files = new ArrayList<>();
        manifests
                .byPartition(entries)
                .forEach((partition, sections) -> sections.forEach(section -> files.add(of(
                        partition,
                        section.files().get(0),
                        entries.get(files.size()).file()))));
        return files;
    }

    public StoredFile of(Partition partition, DataFile file) {
        return of(partition, file, file.meta());
    }

    private StoredFile of(Partition partition, DataFile file, DataFileMeta meta) {
        return new StoredFile(meta, splits.stored(partition, file), listing.deletionsOf(partition, file));
    }
}
