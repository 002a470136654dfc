package dev.tarn.internal.storage.replica;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.fs.LakeFileIO;
import dev.tarn.internal.storage.table.TableDefinition;
import java.util.Arrays;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import org.apache.paimon.FileStore;
import org.apache.paimon.Snapshot;
import org.apache.paimon.fs.Path;
import org.apache.paimon.manifest.FileKind;
import org.apache.paimon.manifest.IndexManifestEntry;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.manifest.ManifestList;
import org.apache.paimon.table.source.ScanMode;
import org.apache.paimon.utils.FileStorePathFactory;

/** Finds the files that snapshots need, by their paths inside the table. */
final class SnapshotFiles {
    private final TableDefinition table;
    private final FileStore<?> store;
    private final Set<String> found = new TreeSet<>();

    private SnapshotFiles(TableDefinition table) {
        this.table = table;
        this.store = table.paimon().store();
    }

    static Set<String> of(TableDefinition table, Collection<Snapshot> snapshots) {
        SnapshotFiles files = new SnapshotFiles(table);
        snapshots.forEach(files::add);
        return files.found;
    }

    static String inside(TableDefinition table, Path file) {
        String root = table.location().toUri().getPath() + "/";
        String path = file.toUri().getPath();
        if (!path.startsWith(root)) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    "Table %s cannot be replicated, because it has files outside its directory."
                            .formatted(table.name()));
        }
        return path.substring(root.length());
    }

    static Path resolve(TableDefinition table, String inside) {
        return LakeFileIO.child(table.location(), inside);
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
                lists.read(list).forEach(manifest -> add(paths.toManifestFilePath(manifest.fileName())));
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
        found.add(inside(table, file));
    }
}
