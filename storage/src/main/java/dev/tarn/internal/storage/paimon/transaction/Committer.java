package dev.tarn.internal.storage.paimon.transaction;

import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.fs.UndoableFileIO;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.transaction.SnapshotPublisher.State;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.partition.PartitionStatistics;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FileStoreTableFactory;
import org.apache.paimon.table.sink.TableCommitImpl;
import org.jspecify.annotations.Nullable;

/** Prepares a transaction's snapshot, again for as long as others take its number first. For one commit. */
final class Committer {
    /** Paimon would retry by itself, but also after our own refusal and without removing its manifests. It would expire what queries are reading. */
    private static final Map<String, String> COMMIT_OPTIONS = Map.of(
            CoreOptions.COMMIT_MAX_RETRIES.key(),
            "0",
            CoreOptions.SNAPSHOT_EXPIRE_EXECUTION_MODE.key(),
            "sync",
            CoreOptions.SNAPSHOT_EXPIRE_LIMIT.key(),
            "0",
            CoreOptions.PARTITION_EXPIRATION_CHECK_INTERVAL.key(),
            "36500 d",
            CoreOptions.END_INPUT_CHECK_PARTITION_EXPIRE.key(),
            "false",
            CoreOptions.DYNAMIC_PARTITION_OVERWRITE.key(),
            "false",
            CoreOptions.OVERWRITE_UPGRADE.key(),
            "true");

    private static final int RACES = 1000;

    private final Transaction transaction;
    private final TableDefinition table;
    private final UndoableFileIO files;
    private final ConflictDetector conflicts;
    private final SnapshotPublisher publisher;
    private @Nullable Snapshot admitted;

    Committer(Transaction transaction, UndoableFileIO files, ConflictRule conflicts) {
        this.transaction = transaction;
        this.table = transaction.base().definition();
        this.files = files;
        this.conflicts = new ConflictDetector(conflicts, transaction.base().snapshot());
        this.publisher = new SnapshotPublisher(table);
    }

    /** Returns the snapshot that it published, or null if there was nothing to commit. */
    @Nullable
    Snapshot commit(Consumer<TableCommitImpl> step) throws Exception {
        for (int race = 0; race < RACES; race++) {
            if (attempt(step)) {
                return admitted;
            }
        }
        throw transaction.conflict("others kept committing first", null);
    }

    /** Does the same for a snapshot that Paimon does not prepare. It changes no rows, so one that was displaced is just made again. */
    @Nullable
    Snapshot commitSnapshot(Transaction.Successor successor) throws Exception {
        for (int race = 0; race < RACES; race++) {
            publisher.beginAttempt();
            UndoableFileIO manifests = new UndoableFileIO(files);
            try {
                FileStoreTable paimon = table.open(manifests, Map.of());
                Snapshot latest =
                        paimon.latestSnapshot().orElseThrow(() -> transaction.conflict("it was replaced", null));
                Snapshot next = successor.of(latest, paimon).orElse(null);
                if (next == null) {
                    return null;
                }
                if (paimon.schemaManager().schemaExists(next.schemaId() + 1)) {
                    throw transaction.conflict("it was altered", null);
                }
                admit(next, paimon);
                if (publish(latest.uuid(), next, List.of(), manifests)) {
                    return next;
                }
            } finally {
                manifests.undo();
            }
        }
        throw transaction.conflict("others kept committing first", null);
    }

    @SuppressWarnings("try")
    private boolean attempt(Consumer<TableCommitImpl> step) throws Exception {
        publisher.beginAttempt();
        UndoableFileIO manifests = new UndoableFileIO(files);
        FileStoreTable plain = table.open(manifests, COMMIT_OPTIONS);
        CommitGate gate = new CommitGate(plain.catalogEnvironment(), (baseUuid, next, statistics) -> {
            admit(next, plain);
            return publish(baseUuid, next, statistics, manifests);
        });
        FileStoreTable gated = FileStoreTableFactory.create(plain.fileIO(), plain.location(), plain.schema(), gate);
        try (TableCommitImpl commit = gated.newCommit(transaction.user())) {
            step.accept(commit.ignoreEmptyCommit(true));
            return true;
        } catch (RuntimeException | Error e) {
            manifests.undo();
            return switch (publisher.state()) {
                // What fails after publishing is housekeeping, which the next commit repeats.
                case PUBLISHED -> true;
                case BEATEN, DISPLACED -> publisher.wasBuiltUpon();
                case UNKNOWN -> {
                    if (isKnownToServer(plain)) {
                        yield true;
                    }
                    throw transaction.unknownOutcome(e);
                }
                case NOT_TRIED -> {
                    if (publisher.wasBuiltUpon()) {
                        yield true;
                    }
                    if (isConflict(e)) {
                        throw transaction.conflict(FileFailures.reason(e), e);
                    }
                    throw e;
                }
            };
        }
    }

    private boolean publish(
            @Nullable String baseUuid, Snapshot next, List<PartitionStatistics> statistics, UndoableFileIO manifests)
            throws Exception {
        try {
            return publisher.publish(baseUuid, next, statistics);
        } finally {
            if (publisher.state() != State.NOT_TRIED && publisher.state() != State.BEATEN) {
                manifests.keep();
                files.keep();
            }
        }
    }

    /** Runs just before a snapshot is published, which succeeds only if no other has come since. So nothing slips between. */
    private void admit(Snapshot next, FileStoreTable paimon) {
        transaction.checkSameTable();
        if (next.schemaId() != table.stored().id()) {
            throw transaction.conflict("it was altered", null);
        }
        if (conflicts.findsAny(paimon, next.id() - 1)) {
            throw transaction.conflict("it committed to the same partition", null);
        }
        admitted = next;
    }

    /** Asks a catalog's server about a commit whose reply was lost. */
    private boolean isKnownToServer(FileStoreTable paimon) {
        try {
            return paimon.catalogEnvironment().supportsVersionManagement()
                    && paimon.snapshotManager()
                            .latestSnapshotOfUser(transaction.user())
                            .isPresent();
        } catch (RuntimeException e) {
            return false;
        }
    }

    /**
     * Paimon has no exception class for a conflict. It finds one before it has a snapshot to offer, with no failure of
     * ours or of the store behind it, and only if another has committed.
     */
    private boolean isConflict(Throwable failure) {
        return !FileFailures.isInterruption(failure)
                && FileFailures.causes(failure)
                        .noneMatch(cause -> cause instanceof TarnException
                                || cause instanceof IOException
                                || cause instanceof Error)
                && !Objects.equals(table.latest().snapshot(), transaction.base().snapshot());
    }
}
