package dev.tarn.internal.storage.paimon.maintenance;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.io.HeldLock;
import dev.tarn.internal.storage.paimon.lock.TableLocks;
import dev.tarn.internal.storage.paimon.position.PaimonNamedWriter;
import dev.tarn.internal.storage.paimon.snapshot.Commits;
import dev.tarn.internal.storage.paimon.table.Generation;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.transaction.DeletionGuard;
import dev.tarn.internal.storage.paimon.transaction.ReplacedFiles;
import dev.tarn.internal.vector.table.lake.Retention;
import dev.tarn.internal.vector.table.snapshot.SnapshotLeases;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.options.ExpireConfig;
import org.apache.paimon.table.ExpireSnapshotsImpl;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.utils.SnapshotManager;

/** Removes old snapshots, and the files that only they had. Tags, consumers and this engine's readers keep theirs. */
public final class SnapshotExpiry {

    private final TableDefinition table;
    private final SnapshotLeases leases;

    public SnapshotExpiry(TableDefinition table, SnapshotLeases leases) {
        this.table = table;
        this.leases = leases;
    }

    /** Does what the table's options ask of its writers. It never fails, since the write has not, and the next will try again. */
    public void afterWrite() {
        try {
            CoreOptions options = table.paimon().coreOptions();
            if (!options.writeOnly() && mayBeDue(options.expireConfig())) {
                unlessBusy();
            }
        } catch (RuntimeException e) {
            // The files stay, which does no harm.
        }
    }

    /** Most writes leave nothing to expire, which two hints and one snapshot tell without the lock or a listing. */
    private boolean mayBeDue(ExpireConfig config) {
        SnapshotManager snapshots = table.paimon().snapshotManager();
        Long earliest = snapshots.earliestSnapshotId();
        Long latest = snapshots.latestSnapshotId();
        if (earliest == null || latest == null) {
            return false;
        }
        long kept = latest - earliest + 1;
        long horizon =
                System.currentTimeMillis() - config.getSnapshotTimeRetain().toMillis();
        // A snapshot's time runs from when the next one took its place.
        return config.isChangelogDecoupled()
                || kept > config.getSnapshotRetainMax()
                || (kept > config.getSnapshotRetainMin()
                        && Commits.find(table, earliest + 1)
                                .map(next -> next.timeMillis() < horizon)
                                .orElse(true));
    }

    /** Expires a bounded number of snapshots as the options say, unless another process is at it. */
    @SuppressWarnings("try")
    void unlessBusy() {
        try (HeldLock lock = table.locks().take(TableLocks.EXPIRY, Duration.ZERO)) {
            if (lock != null) {
                FileStoreTable paimon = prepare();
                expire(paimon, paimon.coreOptions().expireConfig());
            }
        } catch (IOException | RuntimeException e) {
            throw FileFailures.writing(table.name(), e);
        }
    }

    /** Expires all that is not to be kept, and returns how many snapshots that was. */
    @SuppressWarnings("try")
    public long now(Retention retention, Runnable checkCancelled) {
        try (HeldLock lock = table.locks().await(TableLocks.EXPIRY)) {
            FileStoreTable paimon = prepare();
            long most = Objects.requireNonNullElse(retention.mostDeletes(), Long.MAX_VALUE);
            long expired = 0;
            for (int some = 1; some > 0 && expired < most; expired += some) {
                checkCancelled.run();
                some = expire(paimon, configOf(retention, paimon.coreOptions().expireConfig(), most - expired));
            }
            return expired;
        } catch (IOException | RuntimeException e) {
            throw FileFailures.writing(table.name(), e);
        }
    }

    private FileStoreTable prepare() throws IOException {
        FileStoreTable paimon = DeletionGuard.open(table);
        PaimonNamedWriter.finishAbandoned(table);
        return paimon;
    }

    private static ExpireConfig configOf(Retention asked, ExpireConfig table, long mostDeletes) {
        long most = Objects.requireNonNullElse(asked.most(), (long) table.getSnapshotRetainMax());
        long fewest = Objects.requireNonNullElse(asked.fewest(), Math.min(most, table.getSnapshotRetainMin()));
        ExpireConfig.Builder config = ExpireConfig.builder()
                .snapshotRetainMax((int) Math.min(Integer.MAX_VALUE, Math.max(most, fewest)))
                .snapshotRetainMin((int) Math.min(Integer.MAX_VALUE, fewest))
                .snapshotTimeRetain(
                        asked.since() == null
                                ? table.getSnapshotTimeRetain()
                                : Duration.between(asked.since(), Instant.now()))
                .snapshotMaxDeletes((int) Math.min(mostDeletes, table.getSnapshotMaxDeletes()))
                .consumerChangelogOnly(table.isConsumerChangelogOnly());
        if (table.isChangelogDecoupled()) {
            config.changelogRetainMax(table.getChangelogRetainMax())
                    .changelogRetainMin(table.getChangelogRetainMin())
                    .changelogTimeRetain(table.getChangelogTimeRetain());
        }
        return config.build();
    }

    /**
     * Expires the snapshots from {@code earliest} up to {@code end} with their changelogs, whatever options and consumers say, unless they are leased.
     * For the holder of the expiry lock, who has opened the table through {@link DeletionGuard}.
     */
    public void between(FileStoreTable paimon, long earliest, long end) {
        leaseAware(paimon).expireUntil(earliest, end);
    }

    /** A table that this one has replaced counts as one more snapshot before its first. */
    private void expireReplaced(FileStoreTable paimon, ExpireConfig config) {
        long first = Generation.of(paimon.schema()).firstSnapshot();
        if (first > 0 && leases.watchHolders(table.directory(), first).get().isEmpty()) {
            boolean tooMany = requireNonNull(paimon.snapshotManager().latestSnapshotId()) - first + 1
                    >= config.getSnapshotRetainMax();
            try {
                new ReplacedFiles(table)
                        .remove(
                                tooMany
                                        ? Long.MAX_VALUE
                                        : System.currentTimeMillis()
                                                - config.getSnapshotTimeRetain().toMillis());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private int expire(FileStoreTable paimon, ExpireConfig config) {
        expireReplaced(paimon, config);
        int expired = leaseAware(paimon).config(config).expire();
        if (config.isChangelogDecoupled()) {
            paimon.newExpireChangelog().config(config).expire();
        }
        return expired;
    }

    private ExpireSnapshotsImpl leaseAware(FileStoreTable paimon) {
        return new ExpireSnapshotsImpl(
                paimon.snapshotManager(),
                paimon.changelogManager(),
                paimon.store().newSnapshotDeletion(),
                paimon.tagManager(),
                paimon.coreOptions().scanManifestParallelism()) {
            @Override
            public int expireUntil(long earliest, long wanted) {
                return wanted <= earliest
                        ? 0
                        : leases.expire(table.directory(), wanted, end -> super.expireUntil(earliest, end));
            }
        };
    }
}
