package dev.tarn.internal.storage.paimon.manifest;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.paimon.Snapshot;
import org.apache.paimon.manifest.FileEntry;
import org.apache.paimon.manifest.FileKind;
import org.apache.paimon.manifest.ManifestAvroWriter;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.manifest.ManifestFile;
import org.apache.paimon.manifest.ManifestFileMeta;

/**
 * A snapshot's manifests written afresh, with the entries of its live files alone. Paimon's own compaction of manifests
 * does not promise that: it keeps those that are large enough, and may copy others' statistics.
 *
 * @param before those that the snapshot has
 */
public record LiveManifests(List<ManifestFileMeta> before, List<ManifestFileMeta> after) {
    /** Holds one manifest's entries in memory at a time. Blocks. */
    @SuppressWarnings("try")
    public static LiveManifests write(
            TableManifests manifests, Snapshot snapshot, ManifestFile out, Runnable checkCancelled) throws IOException {
        List<ManifestFileMeta> before = manifests.readLists(snapshot);
        // Counted, since a file can be added again after it was removed.
        Map<FileEntry.Identifier, Integer> removals = new HashMap<>();
        for (ManifestFileMeta manifest : before) {
            checkCancelled.run();
            if (manifest.numDeletedFiles() > 0) {
                manifests.readEntries(manifest).stream()
                        .filter(entry -> entry.kind() == FileKind.DELETE)
                        .forEach(entry -> removals.merge(entry.identifier(), 1, Integer::sum));
            }
        }
        ManifestAvroWriter writer = out.createAvroWriter();
        try (writer) {
            for (ManifestFileMeta manifest : before) {
                checkCancelled.run();
                for (ManifestEntry entry : manifests.readEntries(manifest)) {
                    if (entry.kind() == FileKind.ADD
                            && removals.computeIfPresent(
                                            entry.identifier(), (file, left) -> left == 0 ? null : left - 1)
                                    == null) {
                        writer.write(entry);
                    }
                }
            }
        }
        return new LiveManifests(before, writer.result());
    }

    /** Returns what takes the place of a later snapshot's manifests, unless a commit has since merged some of the old ones. */
    public Optional<List<ManifestFileMeta>> inPlaceOf(List<ManifestFileMeta> later) {
        return later.size() >= before.size() && later.subList(0, before.size()).equals(before)
                ? Optional.of(Stream.concat(after.stream(), later.stream().skip(before.size()))
                        .toList())
                : Optional.empty();
    }
}
