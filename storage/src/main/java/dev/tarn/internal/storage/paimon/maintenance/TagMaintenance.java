package dev.tarn.internal.storage.paimon.maintenance;

import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.io.HeldLock;
import dev.tarn.internal.storage.paimon.lock.TableLocks;
import dev.tarn.internal.storage.paimon.position.PaimonNamedWriter;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.transaction.ConflictRule;
import dev.tarn.internal.storage.paimon.transaction.DeletionGuard;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import dev.tarn.internal.vector.table.snapshot.SnapshotLeases;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import org.apache.paimon.CoreOptions.TagCreationMode;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.tag.TagAutoManager;

/**
 * Makes automatic tags, and expires tags and consumers. Paimon does that after each commit, but not in a {@code write-only}
 * table, nor in one that nobody writes.
 */
final class TagMaintenance {
    private final TableDefinition table;
    private final SnapshotLeases leases;
    private boolean needsSnapshot;

    TagMaintenance(TableDefinition table, SnapshotLeases leases) {
        this.table = table;
        this.leases = leases;
    }

    /** Returns false if it had to leave the work, to another process or until this engine has read a tag. */
    boolean unlessBusy() {
        try {
            boolean done = underLock();
            if (done && needsSnapshot) {
                commitNothing();
                done = underLock();
            }
            return done;
        } catch (Exception e) {
            throw FileFailures.writing(table.name(), e);
        }
    }

    @SuppressWarnings("try")
    private boolean underLock() throws IOException {
        try (HeldLock lock = table.locks().take(TableLocks.EXPIRY, Duration.ZERO)) {
            if (lock == null) {
                return false;
            }
            FileStoreTable paimon = DeletionGuard.open(table);
            long earliest = Objects.requireNonNullElse(paimon.snapshotManager().earliestSnapshotId(), 0L);
            // A lease below the earliest snapshot is on a tag, whose files might go.
            return leases.expire(table.directory(), earliest, lowest -> lowest < earliest ? 0 : run(paimon)) > 0;
        }
    }

    private int run(FileStoreTable paimon) {
        TagAutoManager tags = paimon.newTagAutoManager();
        tags.run();
        needsSnapshot = paimon.coreOptions().tagCreationMode() == TagCreationMode.PROCESS_TIME
                && tags.getTagAutoCreation().forceCreatingSnapshot();
        Duration consumerLife = paimon.coreOptions().consumerExpireTime();
        if (consumerLife != null) {
            // A writer of ours keeps its position from expiring as a consumer.
            PaimonNamedWriter.finishAbandoned(table);
            paimon.consumerManager()
                    .expire(LocalDateTime.now(ZoneId.systemDefault()).minus(consumerLife));
        }
        return 1;
    }

    /** A period's tag is the first snapshot after its end, so one is made if no write has come. */
    private void commitNothing() throws Exception {
        try (Transaction transaction = new Transaction(table.latest())) {
            transaction.commit(
                    ConflictRule.NONE,
                    commit -> commit.ignoreEmptyCommit(false)
                            .commit(transaction.stamped(BatchWriteBuilder.COMMIT_IDENTIFIER, List.of())));
        }
    }
}
