package dev.tarn.internal.storage.paimon.snapshot;

import dev.tarn.internal.storage.paimon.table.TableDefinition;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.paimon.FileStore;
import org.apache.paimon.Snapshot;
import org.apache.paimon.fs.Path;
import org.apache.paimon.manifest.FileKind;
import org.apache.paimon.manifest.IndexManifestEntry;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.manifest.ManifestFileMeta;
import org.apache.paimon.manifest.ManifestList;
import org.apache.paimon.table.source.ScanMode;
import org.apache.paimon.utils.FileStorePathFactory;

/** Finds the files that snapshots need. */
public final class SnapshotFiles {

    private final FileStore<?> store;
    private final Set<Path> found = new HashSet<>();

    private SnapshotFiles(TableDefinition table) {

        this.store = table.paimon().store();
    }

    /** Fails if a manifest is missing. Blocks. */
    public static Set<Path> of(TableDefinition table, Collection<Snapshot> snapshots) {
        Set<Path> found = new HashSet<>();
        for (Snapshot snapshot : snapshots) {
            SnapshotFiles files = new SnapshotFiles(table.inGenerationOf(snapshot));
            files.add(snapshot);
            found.addAll(files.found);
        }
        return found;
    }

    /** Returns a file's path inside the table, unless it lies elsewhere. */
    public static Optional<String> inside(TableDefinition table, Path file) {
        String root = table.location().toUri().getPath() + "/";
        String path = file.toUri().getPath();
        return path.startsWith(root)
                        && Objects.equals(
                                file.toUri().getAuthority(),
                                table.location().toUri().getAuthority())
                ? Optional.of(path.substring(root.length()))
                : Optional.empty();
    }

    private void add(Snapshot snapshot) {
        FileStorePathFactory paths = store.pathFactory();
        ManifestList lists = store.manifestListFactory().create();
        for (String list : Arrays.asList(
                snapshot.baseManifestList(), snapshot.deltaManifestList(), snapshot.changelogManifestList())) {
            // Expiry removes a tag's changelog.
            if (list != null
                    && !(snapshot instanceof org.apache.paimon.tag.Tag
                            && list.equals(snapshot.changelogManifestList()))) {
                add(paths.toManifestListPath(list));
                for (ManifestFileMeta manifest : lists.read(list)) {
                    add(paths.toManifestFilePath(manifest.fileName()));
                    Objects.requireNonNullElse(manifest.extraFiles(), List.<String>of())
                            .forEach(sidecar -> add(paths.toManifestFilePath(sidecar)));
                }
            }
        }
        addData(snapshot, ScanMode.ALL);
        if (snapshot.changelogManifestList() != null && !(snapshot instanceof org.apache.paimon.tag.Tag)) {
            addData(snapshot, ScanMode.CHANGELOG);
        }
        if (snapshot.indexManifest() != null) {
            add(paths.toManifestFilePath(snapshot.indexManifest()));
            for (IndexManifestEntry entry :
                    store.indexManifestFileFactory().create().read(snapshot.indexManifest())) {
                add(paths.indexFileFactory(entry.partition(), entry.bucket()).toPath(entry.indexFile()));
            }
        }
        if (snapshot.statistics() != null) {
            add(paths.statsFileFactory().toPath(snapshot.statistics()));
        }
    }

    private void addData(Snapshot snapshot, ScanMode kind) {
        for (ManifestEntry entry : store.newScan()
                .withSnapshot(snapshot)
                .withKind(kind)
                .dropStats()
                .plan()
                .files(FileKind.ADD)) {
            entry.file()
                    .collectFiles(store.pathFactory().createDataFilePathFactory(entry.partition(), entry.bucket()))
                    .forEach(this::add);
        }
    }

    private void add(Path file) {
        found.add(file);
    }
}
