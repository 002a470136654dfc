package dev.tarn.internal.storage.paimon.purge;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.io.HeldLock;
import dev.tarn.internal.storage.paimon.compaction.Compaction;
import dev.tarn.internal.storage.paimon.indexing.IndexSweep;
import dev.tarn.internal.storage.paimon.lock.TableLocks;
import dev.tarn.internal.storage.paimon.maintenance.SnapshotExpiry;
import dev.tarn.internal.storage.paimon.schema.TableOptions;
import dev.tarn.internal.storage.paimon.snapshot.Commits;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.transaction.DeletionGuard;
import dev.tarn.internal.storage.paimon.transaction.ReplacedFiles;
import dev.tarn.internal.vector.table.change.WriteContext;
import dev.tarn.internal.vector.table.lake.Purge;
import dev.tarn.internal.vector.table.snapshot.SnapshotLeases;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.paimon.Snapshot;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.options.Options;
import org.apache.paimon.table.ExpireChangelogImpl;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.utils.ChangelogManager;
import org.apache.paimon.utils.FunctionWithIOException;
import org.apache.paimon.utils.SnapshotManager;
import org.apache.paimon.utils.SupplierWithIOException;
import org.jspecify.annotations.Nullable;

/**
 * Purges a Paimon table.
 *
 * <p>Compaction and expiry alone do not. A compaction may keep a file whole, with a dropped column in it. Its snapshot's
 * manifests still describe the files that it replaced, with their smallest and largest values, and later snapshots inherit
 * those manifests. So a purge rewrites the files, then commits a <em>clean snapshot</em> with manifests of its own, and then
 * removes all that neither this nor a later one names.
 */
public final class TablePurge implements Purge {
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(500);
    private static final int SNAPSHOTS_AT_ONCE = 100;

    private final TableDefinition table;
    private final SnapshotLeases leases;
    private final Options options;
    private final WriteContext context;
    private final Obstacles obstacles;
    private long filesRewritten;

    /** Null for a table without commits. */
    private @Nullable Snapshot clean;

    /** When it was written, by the store's clock. */
    private long cleanSince;

    private @Nullable Sweep sweep;

    public TablePurge(TableDefinition table, SnapshotLeases leases, Options options, WriteContext context) {
        table.checkNoServerKeeps("CALL sys.purge");
        TableOptions.checkWritable(table.name(), table.stored());
        this.table = table;
        this.leases = leases;
        this.options = options;
        this.context = context;
        this.obstacles = new Obstacles(table, leases, options);
    }

    @Override
    public List<String> check() {
        record Bounds(long first, long latest) {}
        Bounds bounds = onLatest(latest -> new Bounds(
                CleanSnapshots.find(latest)
                        .filter(found -> ErasedData.filesOf(latest).isEmpty())
                        .map(Snapshot::id)
                        .orElse(latest.snapshotId() + 1),
                latest.snapshotId()));
        return step(() -> {
            List<String> lasting = obstacles.lasting(bounds.first());
            // An ANALYZE or a refresh under way would store what it has read, so readers must end first.
            Supplier<List<String>> readers = obstacles.readers(bounds.first());
            long caughtUp = Math.min(bounds.first(), bounds.latest());
            return waitFor(
                    lasting.isEmpty() ? options.maxWait() : Duration.ZERO,
                    () -> join(lasting, obstacles.consumers(caughtUp), readers.get()));
        });
    }

    @Override
    public List<String> rewrite() {
        return onLatest(latest -> {
            Set<String> rewritten =
                    Compaction.onDemand(latest.definition(), context).rewrite(ErasedData::filesOf).stream()
                            .map(ManifestEntry::fileName)
                            .collect(toSet());
            filesRewritten += rewritten.size();
            clean = CleanSnapshots.find(table.latest()).orElse(null);
            Sweep files = new Sweep(latest.definition(), options.orphansBefore(), context::checkCancelled);
            CleanSnapshots snapshots = new CleanSnapshots(latest.definition(), context);
            SnapshotManager manager = table.paimon().snapshotManager();
            if (clean != null) {
                files.ignoreManifestsSince(timeOf(clean));
            } else if (latest.snapshot() == null) {
                files.ignoreManifestsSince(0);
            } else {
                clean = snapshots.commit(rewritten).orElse(null);
                if (clean == null) {
                    return List.of(Obstacles.JOB_WITH_HASHES);
                }
            }
            cleanSince = clean == null ? 0 : timeOf(clean);
            List<Snapshot> expiring = manager.safelyGetAllSnapshots().stream()
                    .filter(this::isHistory)
                    .toList();
            snapshots.keepCheckpoints(expiring);
            expiring.forEach(files::addHistory);
            table.paimon().changelogManager().safelyGetAllChangelogs().stream()
                    .filter(this::isHistory)
                    .forEach(files::addHistory);
            sweep = files;
            return List.of();
        });
    }

    private long timeOf(Snapshot snapshot) throws IOException {
        return table.files()
                .getFileStatus(table.paimon().snapshotManager().snapshotPath(snapshot.id()))
                .getModificationTime();
    }

    private long first() {
        return clean == null ? Snapshot.FIRST_SNAPSHOT_ID : clean.id();
    }

    private boolean isHistory(Snapshot snapshot) {
        return snapshot.id() < first();
    }

    @Override
    public List<String> await() {
        return step(() -> {
            Sweep files = requireNonNull(sweep);
            Supplier<List<String>> readers = obstacles.readers(first());
            // The lock of a writer that has died takes a while to lapse.
            Duration grace = files.resolve(first()).stream().anyMatch(files::hasKnownWriter)
                            || !indexBuilds().isEmpty()
                    ? table.files().lockTimeout()
                    : Duration.ZERO;
            List<String> passing = waitFor(
                    options.maxWait().plus(grace),
                    () -> join(
                            obstacles.consumers(first()),
                            readers.get(),
                            indexBuilds(),
                            files.describe(files.resolve(first()))));
            return join(obstacles.lasting(first()), passing);
        });
    }

    /** A build that began before the clean snapshot may yet publish erased words. */
    private List<String> indexBuilds() throws IOException {
        OptionalLong began = table.locks().earliestStart(TableLocks.Activity.INDEXING);
        return began.isPresent() && began.getAsLong() <= cleanSince
                ? List.of("An index is being built from earlier files. Let that end, or raise max_wait.")
                : List.of();
    }

    @Override
    @SuppressWarnings("try")
    public Summary remove() {
        return step(() -> {
            try (HeldLock lock = lockExpiry()) {
                FileStoreTable paimon = DeletionGuard.open(table);
                checkNotRolledBack();
                failOn(obstacles.lasting(first()));
                long earliest = earliest(paimon);
                List<FileStatus> removed = requireNonNull(sweep)
                        .run(first(), paimon.tagManager().taggedSnapshots(), () -> {
                            failOn(waitFor(options.maxWait(), () -> expire(paimon)));
                            expireChangelogs(paimon);
                            new ReplacedFiles(table).remove(Long.MAX_VALUE);
                        });
                new IndexSweep(table).purge();
                return new Summary(
                        filesRewritten,
                        Math.max(0, first() - earliest),
                        removed.size(),
                        removed.stream().mapToLong(FileStatus::getLen).sum());
            }
        });
    }

    private HeldLock lockExpiry() throws IOException {
        HeldLock lock = null;
        while (lock == null) {
            context.checkCancelled();
            lock = table.locks().take(TableLocks.EXPIRY, LONGEST_PAUSE);
        }
        return lock;
    }

    private void checkNotRolledBack() {
        PaimonTable latest = table.latest();
        if (clean != null
                && (latest.snapshotId() < clean.id()
                        || latest.definition().generation().firstSnapshot() > clean.id()
                        || !Commits.find(table, clean.id()).orElse(clean).equals(clean))) {
            failOn(List.of("It was rolled back or replaced meanwhile. Run it again."));
        }
    }

    /** Returns who has begun to read an old snapshot since {@link #await}. */
    private List<String> expire(FileStoreTable paimon) throws IOException {
        for (long earliest = earliest(paimon); earliest < first(); earliest = earliest(paimon)) {
            context.checkCancelled();
            List<String> readers = join(
                    obstacles.consumers(first()), obstacles.readers(first()).get());
            if (!readers.isEmpty()) {
                return readers;
            }
            new SnapshotExpiry(table, leases)
                    .between(paimon, earliest, Math.min(first(), earliest + SNAPSHOTS_AT_ONCE));
            if (earliest(paimon) == earliest) {
                return List.of("Snapshot %d could not be removed. Run it again.".formatted(earliest));
            }
        }
        return List.of();
    }

    /** These outlive their snapshots if the table's options say so. */
    private void expireChangelogs(FileStoreTable paimon) {
        ChangelogManager changelogs = paimon.changelogManager();
        ExpireChangelogImpl expiry = (ExpireChangelogImpl) paimon.newExpireChangelog();
        if (changelogs.longLivedChangelogExists(first())) {
            expiry.expireUntil(changelogs.earliestLongLivedChangelogId(), first());
        } else if (paimon.snapshotManager().snapshotExists(first())) {
            expiry.expireAll();
        }
    }

    /** By a listing, since the hint can be ahead of a snapshot that Paimon has failed to remove. */
    private long earliest(FileStoreTable paimon) throws IOException {
        return paimon.snapshotManager().snapshotIdStream().min(Long::compare).orElse(first());
    }

    private void failOn(List<String> found) {
        if (!found.isEmpty()) {
            throw Purge.refusal(table.name(), found);
        }
    }

    /** Looks until nothing is in the way or the time is up, and returns what it saw last. */
    private List<String> waitFor(Duration patience, SupplierWithIOException<List<String>> look) throws IOException {
        long began = System.nanoTime();
        for (long pause = table.files().pollInterval().toNanos();
                ;
                pause = Math.min(2 * pause, LONGEST_PAUSE.toNanos())) {
            context.checkCancelled();
            List<String> found = look.get();
            if (found.isEmpty() || Duration.ofNanos(System.nanoTime() - began).compareTo(patience) >= 0) {
                return found;
            }
            LockSupport.parkNanos(pause);
        }
    }

    @SafeVarargs
    private static List<String> join(List<String>... lists) {
        List<String> all = new ArrayList<>();
        for (List<String> list : lists) {
            all.addAll(list);
        }
        return all;
    }

    private <T> T onLatest(FunctionWithIOException<PaimonTable, T> work) {
        try (SnapshotLeases.Holder holder = leases.newHolder("another purge")) {
            return step(() ->
                    work.apply(holder.pin(() -> Optional.of(table.latest())).orElseThrow()));
        }
    }

    private <T> T step(SupplierWithIOException<T> work) {
        try {
            return work.get();
        } catch (IOException | RuntimeException e) {
            throw FileFailures.writing(table.name(), e);
        }
    }
}
