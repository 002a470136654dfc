package dev.tarn.internal.storage.paimon.manifest;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileFailures;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.paimon.Snapshot;
import org.apache.paimon.manifest.ManifestFileMeta;
import org.jspecify.annotations.Nullable;

/**
 * The names of all files that some snapshots mention, whether they add or remove them. Each manifest is read once, however
 * many snapshots share it. For one thread; its methods block.
 */
public final class FileReferences {
    private final TableManifests manifests;
    private final Set<String> names = new HashSet<>();
    private boolean whole = true;

    public FileReferences(TableManifests manifests) {
        this.manifests = manifests;
    }

    /** Passes over manifests that are missing, as they are while a snapshot expires. */
    public void add(Snapshot snapshot) {
        addList(snapshot.baseManifestList(), snapshot.baseManifestListSize());
        addList(snapshot.deltaManifestList(), snapshot.deltaManifestListSize());
        addList(snapshot.changelogManifestList(), snapshot.changelogManifestListSize());
        readOnce(
                snapshot.indexManifest(),
                name -> manifests
                        .readIndex(name)
                        .forEach(entry -> names.add(entry.indexFile().fileName())));
        if (snapshot.statistics() != null) {
            names.add(snapshot.statistics());
        }
    }

    private void addList(@Nullable String list, @Nullable Long size) {
        readOnce(list, name -> manifests.readList(name, size).forEach(this::addManifest));
    }

    private void addManifest(ManifestFileMeta manifest) {
        names.addAll(requireNonNullElse(manifest.extraFiles(), List.of()));
        readOnce(
                manifest.fileName(),
                name -> manifests.readEntries(manifest).forEach(entry -> {
                    names.add(entry.fileName());
                    names.addAll(entry.file().extraFiles());
                }));
    }

    private void readOnce(@Nullable String file, Consumer<String> read) {
        try {
            if (file != null && names.add(file)) {
                read.accept(file);
            }
        } catch (TarnException e) {
            if (!FileFailures.isMissingFile(e)) {
                throw e;
            }
            whole = false;
        }
    }

    public boolean contains(String name) {
        return names.contains(name);
    }

    /** Returns false if any manifest was missing. */
    public boolean isWhole() {
        return whole;
    }
}
