package dev.tarn.internal.storage.paimon.indexing;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileEntry;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.Location;
import dev.tarn.internal.storage.paimon.fs.PaimonPaths;
import dev.tarn.internal.storage.paimon.inverted.IndexDefinition;
import dev.tarn.internal.storage.paimon.inverted.IndexFiles;
import dev.tarn.internal.storage.paimon.inverted.IndexPlace;
import dev.tarn.internal.storage.paimon.lock.TableLocks;
import dev.tarn.internal.storage.paimon.manifest.FileReferences;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.paimon.fs.FileStatus;

/**
 * Removes the index files that were not deleted with their data files: those of dropped indexes, those whose data another engine has
 * removed, and the drafts of builds that died. Its methods block.
 *
 * <p>It lists the index files first, and looks at the table second, so it never takes a new one for dead. A listing that leaves a data
 * file out costs only that file's index, which can be built again.
 */
public final class IndexSweep {
    private final TableDefinition table;
    private final FileStore store;
    private final IndexFiles indexFiles;
    private final Location root;

    public IndexSweep(TableDefinition table) {
        this.table = table;
        this.store = table.files().store();
        this.indexFiles = table.readers().indexes();
        this.root = IndexPlace.root(table.location());
    }

    /** Removes the directories of the indexes that the table no longer has. */
    public void removeDropped() throws IOException {
        List<String> ids = ids();
        if (!ids.isEmpty()) {
            TableDefinition latest = table.latest().definition();
            for (String id : ids) {
                if (!IndexDefinition.needs(latest.stored(), id)) {
                    indexFiles.removeAll(table.location(), id);
                }
            }
        }
    }

    /** Removes what a build has published of an index, or a table, that was dropped meanwhile. Returns the table unless it is gone. */
    Optional<PaimonTable> afterBuild() throws IOException {
        PaimonTable latest;
        try {
            latest = table.latest();
        } catch (TarnException e) {
            if (e.kind() != ErrorKind.NOT_FOUND) {
                throw e;
            }
            store.deleteAll(root);
            // The build may have made these again, and they would keep another table from taking the name.
            store.deleteIfEmpty(PaimonPaths.locate(TableLocks.directoryOf(table.location())));
            store.deleteIfEmpty(PaimonPaths.locate(table.location()));
            return Optional.empty();
        }
        if (!latest.definition().indexes().equals(table.indexes())) {
            removeDropped();
        }
        return Optional.of(latest);
    }

    /** Returns the size of each dead file older than an instant, by its path inside the table, and unless this is a dry run removes it. */
    public Map<String, Long> orphans(Instant olderThan, boolean dryRun) throws IOException {
        return sweep(olderThan.toEpochMilli(), false, dryRun);
    }

    /** Leaves only the finished files of data files that exist. What it cannot judge goes too: a running build's draft, and a later version's index. */
    public Map<String, Long> purge() throws IOException {
        return sweep(Long.MAX_VALUE, true, false);
    }

    private Map<String, Long> sweep(long before, boolean purging, boolean dryRun) throws IOException {
        Map<String, List<FileEntry>> listed = new LinkedHashMap<>();
        for (String id : ids()) {
            listed.put(id, store.list(root.child(id), ""));
        }
        Map<String, Long> removed = new TreeMap<>();
        if (listed.isEmpty()) {
            return removed;
        }
        long building = purging
                ? Long.MAX_VALUE
                : table.locks().earliestStart(TableLocks.Activity.INDEXING).orElse(Long.MAX_VALUE);
        TableDefinition latest = table.latest().definition();
        Predicate<String> hasData = latest.indexes().isEmpty() ? name -> false : existingData(latest);
        for (Map.Entry<String, List<FileEntry>> directory : listed.entrySet()) {
            String id = directory.getKey();
            boolean used =
                    latest.indexes().stream().anyMatch(index -> index.id().equals(id));
            if (!used && !purging && IndexDefinition.needs(latest.stored(), id)) {
                continue;
            }
            for (FileEntry file : directory.getValue()) {
                boolean draft = IndexPlace.dataFileOf(file.name()).isEmpty();
                boolean dead = !used || (draft ? file.modified() < building : !hasData.test(file.name()));
                if (dead && file.isFile() && file.modified() < before) {
                    removed.put("_tarn/indexes/" + id + "/" + file.name(), file.size());
                    if (!dryRun) {
                        indexFiles.remove(table.location(), id, file.name());
                    }
                }
            }
            if (!used && !dryRun) {
                store.deleteIfEmpty(root.child(id));
            }
        }
        return removed;
    }

    private List<String> ids() throws IOException {
        return store.list(root, "").stream()
                .filter(FileEntry::isDirectory)
                .map(FileEntry::name)
                .toList();
    }

    /** Returns a test of an index file's name. */
    private static Predicate<String> existingData(TableDefinition table) throws IOException {
        Set<String> names = new HashSet<>();
        int keys = table.stored().partitionKeys().size();
        for (FileStatus file :
                table.files().listFiles(table.paimon().store().pathFactory().dataFilePath(), true)) {
            names.add(IndexPlace.nameFor(file.getPath(), keys));
        }
        if (!hasFilesElsewhere(table)) {
            return names::contains;
        }
        FileReferences named = new FileReferences(table.manifests());
        table.paimon().snapshotManager().safelyGetAllSnapshots().forEach(named::add);
        table.paimon().tagManager().taggedSnapshots().forEach(named::add);
        return name -> names.contains(name)
                || IndexPlace.dataFileOf(name).filter(named::contains).isPresent();
    }

    private static boolean hasFilesElsewhere(TableDefinition table) {
        return table.latest().liveFiles().values().stream()
                .flatMap(List::stream)
                .anyMatch(file -> file.meta().externalPath().isPresent());
    }
}
