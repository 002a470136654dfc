package dev.tarn.internal.storage.paimon.transaction;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.HeldLock;
import dev.tarn.internal.storage.io.Uninterruptibly;
import dev.tarn.internal.storage.paimon.fs.LakeFileIO;
import dev.tarn.internal.storage.paimon.fs.Publisher;
import dev.tarn.internal.storage.paimon.lock.TableLocks;
import dev.tarn.internal.storage.paimon.snapshot.Commits;
import dev.tarn.internal.storage.paimon.table.Generation;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.transaction.SnapshotPublisher.State;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.paimon.Snapshot;
import org.apache.paimon.fs.Path;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.utils.SnapshotManager;

/**
 * Makes a table that was built elsewhere the next {@link Generation} of one that exists. Its methods block.
 *
 * <p>Paimon's own replacement truncates, appends a schema and then inserts, so that readers see an empty table, and a failure
 * leaves one. Here one snapshot takes effect, which has only the new files and holds the new schema. Two steps follow it:
 * the schema gets its own file, for other engines, and the old history goes, since expiry would look for its files by the
 * new partition keys. If the process dies before those, the next to use the table does them.
 */
public final class TableReplacement {
    private final Transaction transaction;
    private final TableDefinition table;
    private final SnapshotPublisher publisher;

    /** Takes a transaction on the old table. */
    public TableReplacement(Transaction transaction) {
        this.transaction = transaction;
        this.table = transaction.base().definition();
        this.publisher = new SnapshotPublisher(table);
    }

    /** Returns false for as long as no reader can have seen the new table. */
    public boolean mayHaveBeenSeen() {
        return publisher.state() != State.NOT_TRIED && publisher.state() != State.BEATEN;
    }

    /**
     * Publishes a snapshot of another table, whose files are in this one's directory by now.
     *
     * @throws TarnException of kind {@code CONFLICT} if the table was altered, or a commit that {@code conflicts} matches has come first
     */
    @SuppressWarnings("try")
    public PaimonTable commit(TableSchema staged, Snapshot rows, String id, ConflictRule conflicts) throws Exception {
        try (HeldLock expiry = table.locks().await(TableLocks.EXPIRY)) {
            finish(table);
            PaimonTable replaced;
            try (HeldLock lock = table.locks().await(TableLocks.COMMIT)) {
                new Rollback(table).finish();
                replaced = publish(staged, rows, id, conflicts);
                afterTakingEffect(() -> publishSchema(replaced));
            }
            afterTakingEffect(() -> removeOldHistory(replaced.definition()));
            return replaced;
        }
    }

    private PaimonTable publish(TableSchema staged, Snapshot rows, String id, ConflictRule conflicts) throws Exception {
        transaction.checkSameTable();
        PaimonTable latest = table.latest();
        if (latest.schemaId() != table.stored().id()) {
            throw transaction.conflict("it was altered or replaced", null);
        }
        if (new ConflictDetector(conflicts, transaction.base().snapshot())
                .findsAny(table.paimon(), latest.snapshotId())) {
            throw transaction.conflict("it changed the rows that were read", null);
        }
        if (!new ReplacedFiles(table).isStaged(id)) {
            throw transaction.conflict("it took this write for dead, and removed its files", null);
        }
        Generation next = new Generation(latest.snapshotId() + 1, id);
        TableSchema schema = TableSchema.fromJson(new TableSchema(
                        latest.schemaId() + 1,
                        staged.fields(),
                        staged.highestFieldId(),
                        staged.partitionKeys(),
                        staged.primaryKeys(),
                        next.addedTo(staged.options()),
                        staged.comment())
                .toString());
        Snapshot first = firstSnapshot(rows, schema);
        try {
            publisher.publish(
                    latest.snapshot() == null ? null : latest.snapshot().uuid(), first, List.of());
        } catch (Exception e) {
            if (publisher.state() != State.PUBLISHED) {
                throw mayHaveBeenSeen() ? transaction.unknownOutcome(e) : e;
            }
        }
        if (publisher.state() != State.PUBLISHED) {
            throw transaction.conflict("it committed first", null);
        }
        return new PaimonTable(table.under(schema), first);
    }

    private static Snapshot firstSnapshot(Snapshot rows, TableSchema schema) {
        Map<String, String> properties = new HashMap<>(requireNonNullElse(rows.properties(), Map.of()));
        properties.putAll(Generation.property(schema));
        return new Snapshot(
                Generation.of(schema).firstSnapshot(),
                schema.id(),
                rows.baseManifestList(),
                rows.baseManifestListSize(),
                rows.deltaManifestList(),
                rows.deltaManifestListSize(),
                rows.changelogManifestList(),
                rows.changelogManifestListSize(),
                rows.indexManifest(),
                rows.commitUser(),
                rows.writerVersion(),
                rows.commitIdentifier(),
                Snapshot.CommitKind.OVERWRITE,
                System.currentTimeMillis(),
                rows.totalRecordCount(),
                rows.deltaRecordCount(),
                rows.changelogRecordCount(),
                rows.watermark(),
                null,
                properties,
                rows.nextRowId(),
                Snapshot.Operation.CREATE_OR_REPLACE_TABLE_AS_SELECT);
    }

    private interface Step {
        void run() throws IOException;
    }

    private static void afterTakingEffect(Step step) {
        Uninterruptibly.run(() -> {
            try {
                step.run();
            } catch (IOException | RuntimeException e) {
                // The statement has succeeded, and the next to use the table does this again.
            }
        });
    }

    /** Completes the replacement that made a table, if nothing has been committed since and it is not complete. */
    @SuppressWarnings("try")
    static void finishBeforeWriting(PaimonTable base) throws IOException {
        TableDefinition table = base.definition();
        if (Generation.begunBy(base.snapshot()).isPresent() && (!hasFirstSchema(base) || hasOldHistory(table))) {
            try (HeldLock expiry = table.locks().await(TableLocks.EXPIRY)) {
                finish(table);
            }
        }
    }

    /** Completes a replacement, unless its own process is still at it. */
    @SuppressWarnings("try")
    public static void finishUnlessBusy(TableDefinition table) throws IOException {
        try (HeldLock expiry = table.locks().take(TableLocks.EXPIRY, Duration.ZERO)) {
            if (expiry != null) {
                finish(table);
            }
        }
    }

    private static void finish(TableDefinition table) throws IOException {
        finish(table.latest());
    }

    /** Completes whatever a replacement has left undone. For the holder of the expiry lock. */
    static void finish(PaimonTable latest) throws IOException {
        TableDefinition table = latest.definition();
        if (Generation.begunBy(latest.snapshot()).isPresent() && !hasFirstSchema(latest)) {
            // Another engine's commit may yet displace the snapshot.
            new Publisher(table.files()).settle(table.paimon().snapshotManager().snapshotDirectory());
            if (!Commits.find(table, latest.snapshotId()).equals(Optional.ofNullable(latest.snapshot()))) {
                return;
            }
            publishSchema(latest);
        }
        removeOldHistory(table);
    }

    private static boolean hasFirstSchema(PaimonTable replaced) throws IOException {
        return Generation.begunBy(replaced.snapshot())
                .orElseThrow()
                .equals(replaced.definition().files().readIfExists(firstSchemaFile(replaced)));
    }

    private static Path firstSchemaFile(PaimonTable replaced) {
        return new Path(
                replaced.definition().location(),
                "schema/schema-" + requireNonNull(replaced.snapshot()).schemaId());
    }

    /** Another engine's ALTER that has taken the number was one of the old table, and goes with it. */
    private static void publishSchema(PaimonTable replaced) throws IOException {
        LakeFileIO files = replaced.definition().files();
        String schema = Generation.begunBy(replaced.snapshot()).orElseThrow();
        if (new Publisher(files).publish(firstSchemaFile(replaced), schema) != Publisher.Outcome.PUBLISHED) {
            files.overwriteFileUtf8(firstSchemaFile(replaced), schema);
        }
    }

    private static boolean hasOldHistory(TableDefinition table) throws IOException {
        long last = table.generation().firstSnapshot() - 1;
        return last > 0 && table.files().exists(table.paimon().snapshotManager().snapshotPath(last));
    }

    /** The old table's last snapshot goes last, since it shows that this is still to do. Its data stays for those who are reading it. */
    private static void removeOldHistory(TableDefinition table) throws IOException {
        if (!hasOldHistory(table)) {
            return;
        }
        LakeFileIO files = table.files();
        long first = table.generation().firstSnapshot();
        for (String directory : List.of("tag", "branch", "changelog", "consumer")) {
            files.delete(new Path(table.location(), directory), true);
        }
        SnapshotManager snapshots = table.paimon().snapshotManager();
        snapshots.commitEarliestHint(first);
        for (long id :
                snapshots.snapshotIdStream().filter(id -> id < first).sorted().toList()) {
            files.delete(snapshots.snapshotPath(id), false);
        }
    }
}
