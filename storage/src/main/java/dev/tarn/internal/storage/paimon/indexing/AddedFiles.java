package dev.tarn.internal.storage.paimon.indexing;

import dev.tarn.internal.storage.paimon.manifest.DataFile;
import dev.tarn.internal.storage.paimon.manifest.Partition;
import dev.tarn.internal.storage.paimon.snapshot.Commits;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.manifest.FileKind;
import org.apache.paimon.manifest.ManifestEntry;

/** Finds the data files that recent commits have added, from those commits' own manifests. */
final class AddedFiles {
    private AddedFiles() {}

    /** Leaves out the level, since a file that moves to another keeps its index. */
    private record Name(BinaryRow partition, int bucket, String file) {
        static Name of(ManifestEntry entry) {
            return new Name(entry.partition(), entry.bucket(), entry.fileName());
        }
    }

    /**
     * Returns the indexes of the files that some of the commits from {@code first} on have added, and that the table still has. Returns
     * nothing if any of those commits has expired. Blocks.
     */
    static Optional<List<IndexTarget>> since(long first, Predicate<Snapshot> wanted, PaimonTable latest) {
        TableDefinition table = latest.definition();
        if (first < table.generation().firstSnapshot()) {
            return Optional.empty();
        }
        Map<Name, ManifestEntry> added = new LinkedHashMap<>();
        for (long id = first; id <= latest.snapshotId(); id++) {
            Snapshot commit = id == latest.snapshotId()
                    ? latest.snapshot()
                    : Commits.find(table, id).orElse(null);
            if (commit == null) {
                return Optional.empty();
            }
            apply(table.manifests().readDelta(commit), wanted.test(commit), added);
        }
        Map<Partition, List<DataFile>> files = new LinkedHashMap<>();
        table.manifests()
                .byPartition(List.copyOf(added.values()))
                .forEach((partition, sections) -> files.put(
                        partition,
                        sections.stream()
                                .flatMap(section -> section.files().stream())
                                .toList()));
        return Optional.of(IndexTarget.of(table, table.indexes(), files));
    }

    private static void apply(List<ManifestEntry> delta, boolean wanted, Map<Name, ManifestEntry> added) {
        Set<Name> removed = new HashSet<>();
        for (ManifestEntry entry : delta) {
            if (entry.kind() == FileKind.DELETE && added.remove(Name.of(entry)) != null) {
                removed.add(Name.of(entry));
            }
        }
        for (ManifestEntry entry : delta) {
            if (entry.kind() == FileKind.ADD && (wanted || removed.contains(Name.of(entry)))) {
                added.put(Name.of(entry), entry);
            }
        }
    }
}
