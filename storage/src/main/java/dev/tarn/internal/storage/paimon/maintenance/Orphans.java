package dev.tarn.internal.storage.paimon.maintenance;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.io.HeldLock;
import dev.tarn.internal.storage.paimon.indexing.IndexSweep;
import dev.tarn.internal.storage.paimon.lock.TableLocks;
import dev.tarn.internal.storage.paimon.snapshot.SnapshotFiles;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.transaction.DeletionGuard;
import dev.tarn.internal.storage.paimon.transaction.ReplacedFiles;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.paimon.Snapshot;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;
import org.apache.paimon.operation.LocalOrphanFilesClean;
import org.apache.paimon.table.FileStoreTable;

/**
 * Removes the files that no snapshot, tag or branch names: what writers left when they died. Those of Tarn's writes in
 * flight are spared however old they are. Other engines do not announce theirs, and only the age limit protects them.
 */
public final class Orphans {
    private static final int ATTEMPTS = 5;

    private final TableDefinition table;

    public Orphans(TableDefinition table) {
        this.table = table;
    }

    /** Returns the size of each orphan older than an instant, by its path inside the table, and unless this is a dry run removes it. */
    @SuppressWarnings("try")
    public Map<String, Long> remove(Instant olderThan, boolean dryRun) {
        // Our own announcement dates the present by the clock that dates the files.
        try (HeldLock expiry = table.locks().await(TableLocks.EXPIRY);
                HeldLock present = table.locks().announce(TableLocks.Activity.WRITING)) {
            long cutOff = Math.min(olderThan.toEpochMilli(), table.locks().earliestWrite());
            Map<String, Long> removed = new TreeMap<>();
            for (FileStatus orphan : find(cutOff)) {
                // A directory elsewhere may hold the files of other tables too.
                Optional<String> inside = SnapshotFiles.inside(table, orphan.getPath());
                if (inside.isPresent() && (dryRun || table.files().delete(orphan.getPath(), false))) {
                    removed.put(inside.get(), orphan.getLen());
                }
            }
            if (!dryRun) {
                new ReplacedFiles(table).remove(cutOff);
            }
            removed.putAll(new IndexSweep(table).orphans(olderThan, dryRun));
            return removed;
        } catch (IOException | ExecutionException | InterruptedException | RuntimeException e) {
            throw FileFailures.writing(table.name(), e);
        }
    }

    /**
     * Paimon finds snapshots by listing them, and takes a manifest that is missing for an empty one. So after a bad
     * listing, or another engine's expiry, live files would pass for orphans. The search counts only if the snapshot that
     * it began at is still whole, and has none of the files found.
     */
    private List<FileStatus> find(long cutOff) throws IOException, ExecutionException, InterruptedException {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            FileStoreTable paimon = DeletionGuard.open(table);
            Optional<Snapshot> before = paimon.latestSnapshot();
            List<Path> found =
                    new LocalOrphanFilesClean(paimon, cutOff, true).clean().getDeletedFilesPath();
            if (before.isEmpty() || found.isEmpty() || isWholeWithout(before.get(), found)) {
                List<FileStatus> orphans = drafts(cutOff);
                for (Path path : found) {
                    orphans.addAll(List.of(table.files().listStatus(path)));
                }
                return orphans;
            }
        }
        throw new TarnException(
                ErrorKind.SNAPSHOT_EXPIRED,
                "Nothing was removed from table %s, because its snapshots or manifests are missing, are not listed, or keep expiring while they are read."
                        .formatted(table.name()));
    }

    private boolean isWholeWithout(Snapshot snapshot, List<Path> found) throws IOException {
        Set<Path> needed;
        try {
            needed = SnapshotFiles.of(table.latest().definition(), List.of(snapshot));
        } catch (RuntimeException e) {
            return false;
        }
        Set<String> names = needed.stream().map(Path::getName).collect(Collectors.toSet());
        // Manifests may have come from the cache.
        Set<String> manifests = Set.copyOf(table.files().listNames(new Path(table.location(), "manifest")));
        return found.stream().map(Path::getName).noneMatch(names::contains)
                && needed.stream()
                        .filter(file -> file.getParent().getName().equals("manifest"))
                        .allMatch(file -> manifests.contains(file.getName()));
    }

    /** Returns the drafts of small files in the directories that Paimon does not search. A live writer may have one for a moment. */
    private List<FileStatus> drafts(long cutOff) throws IOException {
        List<FileStatus> drafts = new ArrayList<>();
        Path root = table.location();
        for (Path directory : List.of(
                new Path(root, "consumer"),
                new Path(root, "schema"),
                new Path(root, "tag"),
                TableLocks.directoryOf(root))) {
            Stream.of(table.files().listStatus(directory))
                    .filter(file ->
                            file.getPath().getName().matches("\\..*\\.tmp") && file.getModificationTime() < cutOff)
                    .forEach(drafts::add);
        }
        return drafts;
    }
}
