package dev.tarn.internal.storage.paimon.purge;

import static java.util.stream.Collectors.groupingBy;
import static org.apache.paimon.utils.FileStorePathFactory.INDEX_MANIFEST_PREFIX;
import static org.apache.paimon.utils.FileStorePathFactory.INDEX_PATH;
import static org.apache.paimon.utils.FileStorePathFactory.MANIFEST_LIST_PREFIX;
import static org.apache.paimon.utils.FileStorePathFactory.MANIFEST_PATH;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.paimon.fs.FileMark;
import dev.tarn.internal.storage.paimon.manifest.FileReferences;
import dev.tarn.internal.storage.paimon.snapshot.Commits;
import dev.tarn.internal.storage.paimon.snapshot.EmptyPartitions;
import dev.tarn.internal.storage.paimon.snapshot.SnapshotFiles;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.transaction.ReplacedFiles;
import dev.tarn.internal.vector.table.lake.Purge;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.paimon.FileStore;
import org.apache.paimon.Snapshot;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.manifest.ManifestFileMeta;
import org.apache.paimon.table.BucketMode;

/**
 * Removes the files that only a table's history has, and its orphans. For one thread; its methods block.
 *
 * <p>A file that no snapshot names may be an orphan, or may be about to be committed. If Tarn wrote it, it is an orphan once
 * every write that began before it has ended. Other engines do not announce their writes, so a file of theirs is in doubt
 * until it is committed, or is old. A file in doubt is neither removed nor passed over: it keeps the purge from finishing.
 */
final class Sweep {
    private static final String OUR_WRITE =
            "a write that is under way may yet commit. Let that end, or raise max_wait.";
    private static final String THEIR_WRITE =
            "another engine may yet commit. Raise max_wait past its next checkpoint or, if no other"
                    + " engine is writing, give older_than => now().";

    private final TableDefinition table;
    private final Instant orphansBefore;
    private final Runnable checkCancelled;
    private final FileReferences history;
    private final FileReferences committed;
    private final List<FileStatus> inDoubt;
    private final Set<String> orphans = new HashSet<>();

    /** Lists the files. Whatever is written later is made from rows that are live. */
    Sweep(TableDefinition table, Instant orphansBefore, Runnable checkCancelled) throws IOException {
        this.table = table;
        this.orphansBefore = orphansBefore;
        this.checkCancelled = checkCancelled;
        this.history = new FileReferences(table.manifests());
        this.committed = new FileReferences(table.manifests());
        this.inDoubt = new ArrayList<>(list());
        orphans.addAll(new ReplacedFiles(table).replacedNames());
        inDoubt.removeIf(file -> orphans.contains(nameOf(file)));
        // Without dynamic buckets these are deletion vectors, which hold no values.
        if (table.paimon().bucketMode() != BucketMode.HASH_DYNAMIC) {
            inDoubt.removeIf(
                    file -> isIn(INDEX_PATH, file) && file.getModificationTime() >= orphansBefore.toEpochMilli());
        }
    }

    /** Takes any partition keys, since a table that was replaced may have had others. */
    private List<FileStatus> list() throws IOException {
        String data = SnapshotFiles.inside(
                        table, table.paimon().store().pathFactory().dataFilePath())
                .map(directory -> Pattern.quote(directory + "/"))
                .orElse("");
        Pattern tableFile = Pattern.compile(
                "(?:manifest|index|statistics|_tarn/replacements|(?:%s)?(?:[^/]*=[^/]*/)*bucket-[-\\w]+)/[^/]+"
                        .formatted(data));
        return Stream.of(table.files().listFiles(table.location(), true))
                .filter(file -> tableFile.matcher(inside(file)).matches())
                .toList();
    }

    private String inside(FileStatus file) {
        return SnapshotFiles.inside(table, file.getPath()).orElse("");
    }

    private boolean isManifest(FileStatus file) {
        return isIn(MANIFEST_PATH, file);
    }

    private boolean isIn(String directory, FileStatus file) {
        return inside(file).equals(directory + "/" + nameOf(file));
    }

    /** Takes a snapshot or a changelog that is to go. */
    void addHistory(Snapshot snapshot) {
        checkCancelled.run();
        history.add(snapshot);
    }

    /** Passes over the young manifests that may belong to a commit after a clean snapshot which was there before the listing. */
    void ignoreManifestsSince(long time) {
        inDoubt.removeIf(
                file -> isManifest(file) && file.getModificationTime() >= Math.max(time, orphansBefore.toEpochMilli()));
    }

    /** Looks again at the files in doubt, and returns those that still are. */
    List<FileStatus> resolve(long first) throws IOException {
        inDoubt.removeIf(file -> history.contains(nameOf(file)));
        if (inDoubt.isEmpty()) {
            return List.of();
        }
        // The writes first: one that has ended by now has its commit among the snapshots.
        long writing = table.locks().earliestWrite();
        snapshotsFrom(first).forEach(committed::add);
        for (Iterator<FileStatus> files = inDoubt.iterator(); files.hasNext(); ) {
            checkCancelled.run();
            FileStatus file = files.next();
            long deadBefore = hasKnownWriter(file) ? writing : Math.min(writing, orphansBefore.toEpochMilli());
            if (committed.contains(nameOf(file))) {
                files.remove();
            } else if (file.getModificationTime() < deadBefore || !table.files().exists(file.getPath())) {
                orphans.add(nameOf(file));
                files.remove();
            }
        }
        return List.copyOf(inDoubt);
    }

    /**
     * Returns whether only a write of Tarn's could still commit a file. Another engine prepares manifests for one snapshot
     * number, which the clean snapshot has taken since, and it reuses none once those that it merged are replaced.
     */
    boolean hasKnownWriter(FileStatus file) {
        return FileMark.isOn(file.getPath()) || isManifest(file) || inside(file).startsWith("_tarn/");
    }

    /** Words some files in doubt as obstacles, one for our writes and one for other engines'. */
    List<String> describe(List<FileStatus> files) {
        List<String> obstacles = new ArrayList<>();
        files.stream().collect(groupingBy(this::hasKnownWriter)).forEach((known, some) -> {
            String more = some.size() > 1 ? " and %d more".formatted(some.size() - 1) : "";
            obstacles.add("No snapshot names %s%s, which %s"
                    .formatted(inside(some.get(0)), more, known ? OUR_WRITE : THEIR_WRITE));
        });
        return obstacles;
    }

    private List<Snapshot> snapshotsFrom(long first) {
        return Stream.iterate(
                        table.latest().snapshot(),
                        snapshot -> snapshot != null && snapshot.id() >= first,
                        snapshot -> Commits.find(table, snapshot.id() - 1).orElse(null))
                .toList();
    }

    /**
     * Returns the files that this and {@code expiry} have removed. For the holder of the expiry lock.
     *
     * @param expiry removes the snapshots below {@code first}. Paimon's passes over files that it fails to remove.
     */
    List<FileStatus> run(long first, List<Snapshot> tagged, Expiry expiry) throws IOException {
        List<FileStatus> before = list();
        expiry.run();
        FileReferences needed = new FileReferences(table.manifests());
        snapshotsFrom(first).forEach(needed::add);
        if (!needed.isWhole()) {
            throw new TarnException(
                    ErrorKind.SNAPSHOT_EXPIRED,
                    "Table %s is not purged, because manifests of its latest snapshots are missing. If another engine has just expired those, run it again."
                            .formatted(table.name()));
        }
        tagged.forEach(needed::add);
        Predicate<String> dead = name -> !needed.contains(name) && (history.contains(name) || orphans.contains(name));
        List<FileStatus> left = new ArrayList<>(list());
        // Lists come last, since they are judged by the manifests that they name.
        left.sort(Comparator.comparing(file -> nameOf(file).startsWith(MANIFEST_LIST_PREFIX)));
        List<Path> staying = new ArrayList<>();
        for (FileStatus file : left) {
            checkCancelled.run();
            if (isManifest(file)
                    && !needed.contains(nameOf(file))
                    && namesIn(file).anyMatch(dead)) {
                orphans.add(nameOf(file));
            }
            if (dead.test(nameOf(file))) {
                table.files().delete(file.getPath(), false);
            } else {
                staying.add(file.getPath());
            }
        }
        List<Path> strays = new EmptyPartitions(table, checkCancelled).remove(staying);
        if (!strays.isEmpty()) {
            throw Purge.refusal(
                    table.name(),
                    List.of(
                            "%s is no file of the table, but keeps the directory of a partition that is gone. Move it away."
                                    .formatted(strays.get(0))));
        }
        return before.stream().filter(file -> dead.test(nameOf(file))).toList();
    }

    interface Expiry {
        void run() throws IOException;
    }

    /** Reads what another engine may have left when it lost a race against the clean snapshot. */
    private Stream<String> namesIn(FileStatus manifest) {
        String name = nameOf(manifest);
        FileStore<?> store = table.paimon().store();
        try {
            if (name.startsWith(MANIFEST_LIST_PREFIX)) {
                return store.manifestListFactory().create().read(name).stream().map(ManifestFileMeta::fileName);
            }
            return name.startsWith(INDEX_MANIFEST_PREFIX)
                    ? store.indexManifestFileFactory().create().read(name).stream()
                            .map(entry -> entry.indexFile().fileName())
                    : store.manifestFileFactory().create().read(name).stream().map(ManifestEntry::fileName);
        } catch (RuntimeException e) {
            // It is still being written, or its writer has removed it.
            return Stream.empty();
        }
    }

    private static String nameOf(FileStatus file) {
        return file.getPath().getName();
    }
}
