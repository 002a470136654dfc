package dev.tarn.internal.storage.paimon.transaction;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.io.StoreFailure;
import dev.tarn.internal.storage.paimon.fs.Publisher;
import dev.tarn.internal.storage.paimon.snapshot.Commits;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.paimon.Snapshot;
import org.apache.paimon.catalog.SnapshotCommit;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.partition.PartitionStatistics;
import org.apache.paimon.table.CatalogEnvironment;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.utils.SnapshotManager;
import org.jspecify.annotations.Nullable;

/** Publishes the snapshot of one commit, over as many attempts as that takes, and knows what became of it. */
final class SnapshotPublisher {
    private final TableDefinition table;
    private final FileStoreTable paimon;
    private final SnapshotManager snapshots;
    private final Publisher publisher;
    private State state = State.NOT_TRIED;
    private @Nullable Snapshot displaced;

    /** Where the latest attempt stands. */
    enum State {
        NOT_TRIED,
        /** Another commit took the number, and nobody has seen our snapshot. */
        BEATEN,
        /** The same, but a reader may have. */
        DISPLACED,
        UNKNOWN,
        PUBLISHED
    }

    SnapshotPublisher(TableDefinition table) {
        this.table = table;
        this.paimon = table.paimon();
        this.snapshots = paimon.snapshotManager();
        this.publisher = new Publisher(table.files());
    }

    State state() {
        return state;
    }

    void beginAttempt() {
        state = State.NOT_TRIED;
    }

    @SuppressWarnings("try")
    boolean publish(@Nullable String baseUuid, Snapshot snapshot, List<PartitionStatistics> statistics)
            throws Exception {
        CatalogEnvironment catalog = paimon.catalogEnvironment();
        if (catalog.supportsVersionManagement()) {
            try (SnapshotCommit server = requireNonNull(catalog.snapshotCommit(snapshots))) {
                state = State.UNKNOWN;
                state = server.commit(baseUuid, snapshot, snapshots.branch(), statistics)
                        ? State.PUBLISHED
                        : State.BEATEN;
            }
            return state == State.PUBLISHED;
        }
        return CatalogLocks.holding(table, () -> {
            publishFile(baseUuid, snapshot);
            return state == State.PUBLISHED;
        });
    }

    private void publishFile(@Nullable String baseUuid, Snapshot snapshot) throws IOException {
        publisher.settle(snapshots.snapshotDirectory());
        if (!isNext(baseUuid, snapshot) || wasBuiltUpon()) {
            state = State.BEATEN;
            return;
        }
        state = State.UNKNOWN;
        Publisher.Outcome outcome;
        try {
            outcome = publisher.publish(snapshots.snapshotPath(snapshot.id()), snapshot.toJson());
        } catch (IOException e) {
            if (!(e instanceof StoreFailure failure && failure.isUncertain())) {
                state = State.NOT_TRIED;
            }
            throw e;
        }
        if (outcome == Publisher.Outcome.TAKEN) {
            state = State.BEATEN;
        } else if (outcome == Publisher.Outcome.DISPLACED && snapshots.snapshotExists(snapshot.id())) {
            displaced = snapshot;
            state = State.DISPLACED;
        } else {
            checkInHistory(snapshot);
            state = State.PUBLISHED;
            snapshots.commitLatestHint(snapshot.id());
        }
    }

    /** The snapshot that Paimon built on may have been displaced, rolled back or expired since it was read, or be of a replacement. */
    private boolean isNext(@Nullable String baseUuid, Snapshot snapshot) {
        long id = snapshot.id();
        return id == Snapshot.FIRST_SNAPSHOT_ID
                ? snapshots.latestSnapshotId() == null
                : Commits.find(table, id - 1)
                        .filter(base -> Objects.equals(base.uuid(), baseUuid) && base.schemaId() <= snapshot.schemaId())
                        .isPresent();
    }

    /** A number is also free once its snapshot has expired, and the one before it has then too. */
    private void checkInHistory(Snapshot snapshot) throws IOException {
        if (snapshots.snapshotExists(snapshot.id() - 1)) {
            return;
        }
        Snapshot latest = requireNonNull(snapshots.latestSnapshot());
        if (latest.id() > snapshot.id() && !hasFilesOf(snapshot, latest.id())) {
            throw new IOException("Snapshots were expired while it was under way.");
        }
    }

    /** Returns whether a third writer saw our snapshot before it was displaced, and so has carried its changes on. */
    boolean wasBuiltUpon() {
        return displaced != null
                && snapshots.snapshotExists(displaced.id() + 1)
                && hasFilesOf(displaced, displaced.id() + 1);
    }

    private boolean hasFilesOf(Snapshot ours, long later) {
        Set<String> added = Commits.filesAdded(table, ours).stream()
                .map(ManifestEntry::fileName)
                .collect(Collectors.toSet());
        return paimon.store().newScan().withSnapshot(later).dropStats().plan().files().stream()
                .anyMatch(file -> added.contains(file.fileName()));
    }
}
