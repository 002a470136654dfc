package dev.tarn.internal.storage.transaction;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Consumer;
import org.apache.paimon.Snapshot;
import org.apache.paimon.catalog.SnapshotCommit;
import org.apache.paimon.partition.PartitionStatistics;
import org.apache.paimon.table.CatalogEnvironment;
import org.apache.paimon.utils.SnapshotManager;

/** Stands between Paimon's commit and the publishing of its snapshot, to have the last word and to learn the outcome. */
final class CommitGate extends CatalogEnvironment {
    private static final long serialVersionUID = 1L;

    private final transient Consumer<Snapshot> check;
    private final transient Runnable keepFiles;
    private boolean passed;
    private boolean lostRace;

    /**
     * @param check throws to keep a snapshot from being published
     * @param keepFiles runs when the snapshot is published, and when a server may have published it, which the file system cannot see
     */
    CommitGate(CatalogEnvironment catalog, Consumer<Snapshot> check, Runnable keepFiles) {
        super(
                catalog.identifier(),
                catalog.uuid(),
                catalog.catalogLoader(),
                catalog.lockFactory(),
                catalog.lockContext(),
                catalog.catalogContext(),
                catalog.supportsVersionManagement(),
                false);
        this.check = check;
        this.keepFiles = keepFiles;
    }

    boolean hasPassed() {
        return passed;
    }

    /** Returns whether another commit took the snapshot's number first. */
    boolean hasLostRace() {
        return lostRace;
    }

    @Override
    public SnapshotCommit snapshotCommit(SnapshotManager snapshots) {
        return new Checked(requireNonNull(super.snapshotCommit(snapshots)));
    }

    @SuppressWarnings("try") // Paimon declares that closing throws any exception.
    private final class Checked implements SnapshotCommit {
        private final SnapshotCommit publisher;

        Checked(SnapshotCommit publisher) {
            this.publisher = publisher;
        }

        @Override
        public boolean commit(String baseUuid, Snapshot snapshot, String branch, List<PartitionStatistics> statistics)
                throws Exception {
            check.accept(snapshot);
            try {
                passed = publisher.commit(baseUuid, snapshot, branch, statistics);
                lostRace = !passed;
                return passed;
            } finally {
                if (passed || (supportsVersionManagement() && !lostRace)) {
                    keepFiles.run();
                }
            }
        }

        @Override
        public void close() throws Exception {
            publisher.close();
        }
    }
}
