package dev.tarn.internal.storage.paimon.transaction;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.HeldLock;
import dev.tarn.internal.storage.io.Uninterruptibly;
import dev.tarn.internal.storage.io.VersionedJson;
import dev.tarn.internal.storage.paimon.fs.LakeFileIO;
import dev.tarn.internal.storage.paimon.lock.TableLocks;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.paimon.Snapshot;
import org.apache.paimon.fs.Path;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.utils.HintFileUtils;
import org.apache.paimon.utils.JsonSerdeUtil;
import org.apache.paimon.utils.SnapshotManager;
import org.apache.paimon.utils.TagManager;

/**
 * Takes a table back to an earlier snapshot, all or nothing. Its methods block.
 *
 * <p>The later snapshots can only be deleted one by one. So the rollback first leaves a mark, and then takes effect by
 * pointing the hint {@code LATEST} at its target. From then on readers who find snapshots past the hint go by the mark,
 * and if the process dies, the next to commit or to delete files finishes the job.
 */
public final class Rollback {
    public static final String MARK = "rollback.json";
    private static final int VERSION = 1;

    private final TableDefinition table;

    /**
     * @param lowest the first snapshot to go, which is deleted last
     * @param manifestList its delta, which tells it from a later one that takes the same number
     */
    record Mark(int version, long target, long lowest, String manifestList) {}

    public Rollback(TableDefinition table) {
        this.table = table;
    }

    /** Returns whether a table whose hint names this snapshot has been taken back to it, though later ones remain. */
    public static boolean hasTakenEffect(LakeFileIO files, Path table, long hinted) throws IOException {
        String json = files.readIfExists(markOf(table));
        if (json == null) {
            return false;
        }
        Mark mark = VersionedJson.read(json, VERSION, Mark.class, "The rollback of " + table);
        String lowest = files.readIfExists(new Path(table, "snapshot/snapshot-" + mark.lowest()));
        return mark.target() == hinted
                && lowest != null
                && Snapshot.fromJson(lowest).deltaManifestList().equals(mark.manifestList());
    }

    /** Removes the snapshots and tags after one that {@code finding} returns, while no Tarn process commits or expires. */
    @SuppressWarnings("try")
    public Snapshot run(Supplier<Snapshot> finding) throws IOException {
        try (HeldLock expiry = table.locks().await(TableLocks.EXPIRY);
                HeldLock lock = table.locks().await(TableLocks.COMMIT)) {
            finish();
            Snapshot target = finding.get();
            List<Long> later = snapshotsAfter(target.id());
            if (later.isEmpty()) {
                return target;
            }
            boolean finished;
            try {
                takeEffect(target, snapshots().snapshot(later.get(later.size() - 1)));
            } finally {
                finished = finish();
            }
            if (!finished) {
                throw new TarnException(
                        ErrorKind.CONFLICT,
                        "Another engine committed to table %s while it was being rolled back. Stop that one first."
                                .formatted(table.name()));
            }
            return target;
        }
    }

    private void takeEffect(Snapshot target, Snapshot lowest) throws IOException {
        LakeFileIO files = table.files();
        // A hint that is behind may name the target already.
        snapshots().commitLatestHint(requireNonNull(snapshots().latestSnapshotId()));
        Mark mark = new Mark(VERSION, target.id(), lowest.id(), lowest.deltaManifestList());
        files.overwriteFileUtf8(markOf(table.location()), JsonSerdeUtil.toFlatJson(mark));
        // Whoever commits without the lock has either announced that by now, or will see the mark.
        table.locks().awaitNone(TableLocks.Activity.COMMITTING, () -> {});
        // A tagged snapshot may have expired.
        if (!snapshots().snapshotExists(target.id())) {
            files.overwriteFileUtf8(snapshots().snapshotPath(target.id()), target.toJson());
            snapshots().commitEarliestHint(target.id());
        }
        snapshots().commitLatestHint(target.id());
    }

    boolean isUnderWay() throws IOException {
        return table.files().exists(markOf(table.location()));
    }

    /** For the holder of the expiry lock, who would otherwise go by snapshots that no longer count. */
    @SuppressWarnings("try")
    void finishAbandoned() throws IOException {
        if (isUnderWay()) {
            try (HeldLock lock = table.locks().await(TableLocks.COMMIT)) {
                finish();
            }
        }
    }

    /**
     * Completes a rollback that has taken effect and returns true, or forgets one that has not. For the holder of the
     * commit lock.
     */
    boolean finish() {
        AtomicBoolean tookEffect = new AtomicBoolean();
        Uninterruptibly.run(() -> {
            try {
                if (isUnderWay()) {
                    Long hinted = HintFileUtils.readHint(
                            table.files(), HintFileUtils.LATEST, snapshots().snapshotDirectory());
                    if (hinted != null && hasTakenEffect(table.files(), table.location(), hinted)) {
                        tookEffect.set(true);
                        removeAfter(hinted);
                    }
                    table.files().delete(markOf(table.location()), false);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        return tookEffect.get();
    }

    /** From the top down, so that another engine finds a whole history whenever it looks. */
    private void removeAfter(long target) throws IOException {
        FileStoreTable paimon = table.paimon();
        TagManager tags = paimon.tagManager();
        for (Map.Entry<Snapshot, List<String>> tagged : tags.tags().entrySet()) {
            if (tagged.getKey().id() > target) {
                for (String tag : tagged.getValue()) {
                    table.files().delete(tags.tagPath(tag), false);
                }
            }
        }
        for (long id : snapshotsAfter(target)) {
            table.files().delete(snapshots().snapshotPath(id), false);
        }
        // What is left for Paimon is its changelogs and Iceberg's metadata.
        paimon.rollbackTo(target);
    }

    /** Returns their numbers, highest first. */
    private List<Long> snapshotsAfter(long target) throws IOException {
        return snapshots()
                .snapshotIdStream()
                .filter(id -> id > target)
                .sorted(Comparator.reverseOrder())
                .toList();
    }

    private SnapshotManager snapshots() {
        return table.paimon().snapshotManager();
    }

    private static Path markOf(Path table) {
        return new Path(TableLocks.directoryOf(table), MARK);
    }
}
