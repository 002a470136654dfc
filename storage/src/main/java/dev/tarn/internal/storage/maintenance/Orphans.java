package dev.tarn.internal.storage.maintenance;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.fs.FileFailures;
import dev.tarn.internal.storage.fs.HeldLock;
import dev.tarn.internal.storage.lock.TableLocks;
import dev.tarn.internal.storage.table.PaimonTable;
import dev.tarn.internal.storage.table.TableDefinition;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.paimon.Snapshot;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;
import org.apache.paimon.operation.LocalOrphanFilesClean;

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
        try (HeldLock expiry = SnapshotExpiry.awaitLock(table);
                HeldLock present = table.locks().announce(TableLocks.Activity.WRITING)) {
            long cutOff = olderThan.toEpochMilli();
            for (TableLocks.Activity activity : TableLocks.Activity.values()) {
                cutOff = Math.min(cutOff, table.locks().earliestStart(activity).orElse(cutOff));
            }
            Map<String, Long> removed = new TreeMap<>();
            for (FileStatus orphan : find(cutOff)) {
                if (dryRun || table.files().delete(orphan.getPath(), false)) {
                    removed.put(
                            orphan.getPath()
                                    .toUri()
                                    .getPath()
                                    .replace(table.location().toUri().getPath() + "/", ""),
                            orphan.getLen());
                }
            }
            return removed;
        } catch (IOException | ExecutionException | InterruptedException | RuntimeException e) {
            throw FileFailures.writing(table.name(), e);
        }
    }

    /**
     * Paimon takes a manifest that is missing for an empty one. If another engine expired the snapshots as they were read,
     * live files would pass for orphans. So the search counts only if the snapshot that it began at is still whole.
     */
    private List<FileStatus> find(long cutOff) throws IOException, ExecutionException, InterruptedException {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            PaimonTable before = table.latest();
            List<Path> found = new LocalOrphanFilesClean(before.definition().paimon(), cutOff, true)
                    .clean()
                    .getDeletedFilesPath();
            if (isWhole(before)) {
                List<FileStatus> orphans = drafts(cutOff);
                for (Path path : found) {
                    orphans.addAll(List.of(table.files().listStatus(path)));
                }
                return orphans;
            }
        }
        throw new TarnException(
                ErrorKind.SNAPSHOT_EXPIRED,
                "Nothing was removed from table %s, because its manifests are missing or keep expiring while they are read."
                        .formatted(table.name()));
    }

    private boolean isWhole(PaimonTable version) throws IOException {
        Snapshot snapshot = version.snapshot();
        if (snapshot == null) {
            return true;
        }
        List<String> names = new ArrayList<>();
        try {
            version.definition()
                    .paimon()
                    .store()
                    .manifestListFactory()
                    .create()
                    .readDataManifests(snapshot)
                    .forEach(manifest -> names.add(manifest.fileName()));
        } catch (RuntimeException e) {
            return false;
        }
        Optional.ofNullable(snapshot.indexManifest()).ifPresent(names::add);
        return Set.copyOf(table.files().listNames(new Path(table.location(), "manifest")))
                .containsAll(names);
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
