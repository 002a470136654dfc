package dev.tarn.internal.storage.paimon.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.io.HeldLock;
import dev.tarn.internal.storage.io.Uninterruptibly;
import dev.tarn.internal.storage.paimon.compaction.PostWriteCompaction;
import dev.tarn.internal.storage.paimon.lock.TableLocks;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.transaction.DeletionGuard;
import dev.tarn.internal.storage.paimon.transaction.Rollback;
import dev.tarn.internal.vector.data.failure.Suggestions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.paimon.Snapshot;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.utils.SnapshotManager;
import org.apache.paimon.utils.TagManager;
import org.apache.paimon.utils.TimeUtils;
import org.jspecify.annotations.Nullable;

/** Tags snapshots, and takes a table back to one. */
public final class History {
    private final PaimonTable table;
    private final FileStoreTable paimon;
    private final TagManager tags;

    public History(PaimonTable table) {
        table.definition().checkNoServerKeeps("Changing tags or rolling back");
        this.table = table;
        this.paimon = table.definition().open(table.definition().files(), Map.of());
        this.tags = paimon.tagManager();
    }

    /**
     * Names a snapshot, and so keeps it from expiring.
     *
     * @param snapshot null for the latest
     * @param timeRetained such as {@code 7 d}; null to leave it to the table's options
     */
    public void createTag(String tag, @Nullable Long snapshot, @Nullable String timeRetained) {
        if (tag.isBlank()
                || tag.getBytes(UTF_8).length > 200
                || tag.chars().anyMatch(c -> Character.isISOControl(c) || "/\\:,".indexOf(c) >= 0)) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "'%s' cannot name a tag: a name has 1 to 200 bytes, and none of /\\:,".formatted(tag));
        }
        if (tags.tagExists(tag)) {
            throw new TarnException(
                    ErrorKind.ALREADY_EXISTS, "Table %s already has a tag '%s'.".formatted(table.name(), tag));
        }
        long id = snapshot == null ? latest().id() : find(snapshot).id();
        Duration retained =
                timeRetained == null ? paimon.coreOptions().tagDefaultTimeRetained() : duration(timeRetained);
        changing(current -> current.createTag(tag, id, retained));
    }

    /** Deletes a tag, and the files that only it kept. */
    public void deleteTag(String tag) {
        find(tag);
        changing(current -> current.deleteTag(tag));
    }

    public void rollbackTo(String tag) {
        rollbackTo(() -> find(tag));
    }

    public void rollbackTo(long snapshot) {
        rollbackTo(() -> find(snapshot));
    }

    /** Removes all later snapshots and their tags. The schema stays as it is. */
    private void rollbackTo(Supplier<Snapshot> finding) {
        try {
            Snapshot snapshot = new Rollback(table.definition()).run(() -> {
                Snapshot target = finding.get();
                RowGuard.checkRollback(table.definition().latest(), target);
                return target;
            });
            PaimonTable restored = new PaimonTable(table.definition(), snapshot);
            if (PostWriteCompaction.isUnsettled(restored)) {
                Uninterruptibly.run(() -> PostWriteCompaction.settle(restored));
            }
        } catch (IOException | RuntimeException e) {
            throw FileFailures.writing(table.name(), e);
        }
    }

    private Snapshot latest() {
        if (table.snapshot() == null) {
            throw new TarnException(
                    ErrorKind.NOT_FOUND,
                    "Table %s has no snapshot yet, because nothing has been written to it.".formatted(table.name()));
        }
        return table.snapshot();
    }

    private Snapshot find(String tag) {
        List<String> names = tags.allTagNames();
        if (!names.contains(tag)) {
            throw new TarnException(
                    ErrorKind.NOT_FOUND,
                    "Table %s has no tag '%s'.%s".formatted(table.name(), tag, Suggestions.didYouMean(tag, names)));
        }
        return tags.getOrThrow(tag).trimToSnapshot();
    }

    private Snapshot find(long id) {
        SnapshotManager snapshots = paimon.snapshotManager();
        if (snapshots.snapshotExists(id)) {
            return snapshots.snapshot(id);
        }
        long latest = latest().id();
        return tags.taggedSnapshots().stream()
                .filter(tagged -> tagged.id() == id)
                .findFirst()
                .map(tagged -> tagged instanceof org.apache.paimon.tag.Tag tag ? tag.trimToSnapshot() : tagged)
                .orElseThrow(() -> new TarnException(
                        ErrorKind.NOT_FOUND,
                        "Table %s has no snapshot %d. It has %d to %d."
                                .formatted(table.name(), id, snapshots.earliestSnapshotId(), latest)));
    }

    private static Duration duration(String text) {
        try {
            return TimeUtils.parseDuration(text);
        } catch (IllegalArgumentException e) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "time_retained is a duration such as '7 d' or '12 h', not '%s'.".formatted(text),
                    e);
        }
    }

    /** An expiry that has listed the tags must not go on deleting files while another is added. */
    @SuppressWarnings("try")
    private void changing(Consumer<FileStoreTable> step) {
        try (HeldLock expiry = table.definition().locks().await(TableLocks.EXPIRY)) {
            step.accept(DeletionGuard.open(table.definition()));
        } catch (IOException | RuntimeException e) {
            throw FileFailures.writing(table.name(), e);
        }
    }
}
