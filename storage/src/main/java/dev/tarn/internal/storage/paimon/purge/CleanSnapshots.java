package dev.tarn.internal.storage.paimon.purge;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.internal.storage.paimon.compaction.Compaction;
import dev.tarn.internal.storage.paimon.compaction.PostWriteCompaction;
import dev.tarn.internal.storage.paimon.manifest.LiveManifests;
import dev.tarn.internal.storage.paimon.manifest.TableManifests;
import dev.tarn.internal.storage.paimon.snapshot.Commits;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.transaction.ConflictRule;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import dev.tarn.internal.vector.table.change.WriteContext;
import dev.tarn.internal.vector.table.lake.Purge;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
import org.apache.paimon.Snapshot;
import org.apache.paimon.Snapshot.CommitKind;
import org.apache.paimon.manifest.ManifestFileMeta;
import org.apache.paimon.manifest.ManifestList;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.utils.Pair;
import org.jspecify.annotations.Nullable;

/** Commits and finds the snapshots that a purge leaves as a table's first. They change no data file. Its methods block. */
final class CleanSnapshots {
    /** Marks a clean snapshot. Its value is the version of what that promises. */
    private static final String PROPERTY = "tarn.purged";

    private static final String VERSION = "1";

    /** Where Paimon's writers start to count, if the table's options say so. */
    private static final String LAST_SEQUENCE = "sequence.generation.max-sequence-number";

    private static final int ATTEMPTS = 100;

    private final TableDefinition table;
    private final WriteContext context;

    CleanSnapshots(TableDefinition table, WriteContext context) {
        this.table = table;
        this.context = context;
    }

    /** Returns the snapshot that an earlier purge committed, if it is still there and later commits have only added files. */
    static Optional<Snapshot> find(PaimonTable latest) {
        TableDefinition table = latest.definition();
        List<Snapshot> later = new ArrayList<>();
        Snapshot snapshot = latest.snapshot();
        while (snapshot != null && snapshot.schemaId() == table.stored().id()) {
            if (VERSION.equals(propertiesOf(snapshot).get(PROPERTY))) {
                return later.stream().anyMatch(commit -> removesFiles(table, commit))
                        ? Optional.empty()
                        : Optional.of(snapshot);
            }
            if (ConflictRule.CHANGING_FILES.contains(snapshot.commitKind())
                    || snapshot.statistics() != null
                    || snapshot.changelogManifestList() != null) {
                break;
            }
            later.add(snapshot);
            snapshot = Commits.find(table, snapshot.id() - 1).orElse(null);
        }
        return Optional.empty();
    }

    private static boolean removesFiles(TableDefinition table, Snapshot commit) {
        return table.manifests().readList(commit.deltaManifestList(), commit.deltaManifestListSize()).stream()
                .anyMatch(manifest -> manifest.numDeletedFiles() > 0);
    }

    /**
     * Commits a snapshot whose manifests and indexes tell only of live files, and that has no statistics. Returns nothing
     * if it would drop hashes that another engine's job has in memory, and would write back.
     *
     * @param rewritten the data files that must be gone by now
     */
    Optional<Snapshot> commit(Set<String> rewritten) {
        AtomicReference<Snapshot> committed = new AtomicReference<>();
        retrying(transaction -> {
            checkGone(rewritten, transaction.base());
            LiveIndexes indexes = new LiveIndexes(transaction, context);
            if (!indexes.dropsHashes() || transaction.streamingWriter().isEmpty()) {
                commit(transaction, indexes).ifPresent(committed::set);
            }
        });
        return Optional.ofNullable(committed.get());
    }

    private void checkGone(Set<String> rewritten, PaimonTable latest) {
        if (!rewritten.isEmpty()
                && latest.listFiles().dropStats().plan().files().stream()
                        .anyMatch(file -> rewritten.contains(file.fileName()))) {
            throw Purge.refusal(
                    table.name(), List.of("A file that it had rewritten is back, as after a rollback. Run it again."));
        }
    }

    private Optional<Snapshot> commit(Transaction transaction, LiveIndexes indexes) throws Exception {
        TableManifests manifests = transaction.base().definition().manifests();
        LiveManifests live = LiveManifests.write(
                manifests,
                requireNonNull(transaction.base().snapshot()),
                transaction.open(Map.of()).store().manifestFileFactory().create(),
                context::checkCancelled);
        // A write that has loaded the old hashes must start again, as it does after an overwrite.
        CommitKind kind = indexes.dropsHashes() ? CommitKind.OVERWRITE : CommitKind.COMPACT;
        Author author = new Author(transaction.user(), BatchWriteBuilder.COMMIT_IDENTIFIER, kind);
        transaction.stamp(Map.of(PROPERTY, VERSION));
        return transaction.commitSnapshot(indexes.conflictRule(), (latest, paimon) -> {
            List<ManifestFileMeta> data = live.inPlaceOf(manifests.readLists(latest))
                    .orElseThrow(() -> transaction.conflict("it merged manifests", null));
            return Optional.of(next(
                    transaction,
                    paimon,
                    latest,
                    author,
                    new Contents(data, indexes.manifestAfter(latest, paimon), null)));
        });
    }

    /**
     * Repeats, as an empty commit, the last checkpoint of each streaming job that has not committed since a snapshot.
     *
     * <p>A job that restores looks for its own last snapshot. If it finds none, it commits its checkpoint again, and fails
     * on files that are gone or are there already. The kind is one that no job commits, so none mistakes it for its own.
     */
    void keepCheckpoints(List<Snapshot> expiring) {
        Map<String, Snapshot> lastByUser = new HashMap<>();
        expiring.stream()
                .filter(snapshot -> !Transaction.isOurs(snapshot))
                .forEach(snapshot -> lastByUser.merge(
                        snapshot.commitUser(), snapshot, BinaryOperator.maxBy(comparingLong(Snapshot::id))));
        lastByUser.values().stream()
                .filter(last -> last.commitIdentifier() != BatchWriteBuilder.COMMIT_IDENTIFIER)
                .forEach(this::repeat);
    }

    private void repeat(Snapshot last) {
        Author job = new Author(last.commitUser(), last.commitIdentifier(), CommitKind.ANALYZE);
        retrying(transaction -> transaction.commitSnapshot(ConflictRule.NONE, (latest, paimon) -> {
            if (!paimon.snapshotManager()
                    .latestSnapshotOfUser(job.user())
                    .orElse(last)
                    .equals(last)) {
                return Optional.empty();
            }
            Contents same =
                    new Contents(table.manifests().readLists(latest), latest.indexManifest(), latest.statistics());
            return Optional.of(next(transaction, paimon, latest, job, same));
        }));
    }

    private void retrying(Transaction.Work work) {
        Transaction.retrying(table, ATTEMPTS, transaction -> {
            context.checkCancelled();
            if (PostWriteCompaction.isUnsettled(transaction.base())) {
                PostWriteCompaction.settle(transaction.base());
            }
            work.run(transaction);
        });
    }

    private record Author(String user, long identifier, CommitKind kind) {}

    private record Contents(
            List<ManifestFileMeta> data,
            @Nullable String indexManifest,
            @Nullable String statistics) {}

    private static Snapshot next(
            Transaction transaction, FileStoreTable paimon, Snapshot latest, Author author, Contents contents) {
        TableDefinition table = transaction.base().definition();
        // A write whose rows are still hidden is known only by being the last commit.
        PaimonTable before = new PaimonTable(table, latest);
        if (PostWriteCompaction.isUnsettled(before)
                && !Compaction.filesOf(before, level -> level == 0).isEmpty()) {
            throw transaction.conflict("it added rows that are not visible yet", null);
        }
        ManifestList lists = paimon.store().manifestListFactory().create();
        Pair<String, Long> base = lists.write(contents.data());
        Pair<String, Long> delta = lists.write(List.of());
        Map<String, String> properties =
                transaction.stamped(author.identifier(), List.of()).properties();
        Optional.ofNullable(propertiesOf(latest).get(LAST_SEQUENCE))
                .ifPresent(last -> properties.put(LAST_SEQUENCE, last));
        return new Snapshot(
                latest.id() + 1,
                table.stored().id(),
                base.getKey(),
                base.getValue(),
                delta.getKey(),
                delta.getValue(),
                null,
                null,
                contents.indexManifest(),
                author.user(),
                null,
                author.identifier(),
                author.kind(),
                System.currentTimeMillis(),
                latest.totalRecordCount(),
                0,
                null,
                latest.watermark(),
                contents.statistics(),
                properties.isEmpty() ? null : properties,
                latest.nextRowId(),
                null);
    }

    private static Map<String, String> propertiesOf(Snapshot snapshot) {
        return requireNonNullElse(snapshot.properties(), Map.of());
    }
}
