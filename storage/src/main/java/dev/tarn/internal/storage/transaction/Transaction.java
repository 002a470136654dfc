package dev.tarn.internal.storage.transaction;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.fs.FileFailures;
import dev.tarn.internal.storage.fs.HeldLock;
import dev.tarn.internal.storage.fs.UndoableFileIO;
import dev.tarn.internal.storage.lock.TableLocks;
import dev.tarn.internal.storage.table.PaimonTable;
import dev.tarn.internal.storage.table.TableDefinition;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.manifest.ManifestCommittable;
import org.apache.paimon.schema.FileSystemSchemaManager;
import org.apache.paimon.schema.SchemaManager;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FileStoreTableFactory;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.TableCommitImpl;
import org.apache.paimon.table.sink.TableWriteImpl;
import org.apache.paimon.utils.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Files on their way into a table. Every write goes through here: it makes its files through {@link #open}, and
 * either {@link #commit} publishes them or {@link #close} removes them. For one thread.
 */
public final class Transaction implements AutoCloseable {
    /** Tells our commits from those of other engines. */
    public static final String USER_PREFIX = "tarn-";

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

    /** A process that has hung in its turn to commit holds up the others no longer than this. */
    private static final Duration TURN_PATIENCE = Duration.ofSeconds(10);

    private final PaimonTable base;
    private final TableDefinition table;
    private final UndoableFileIO files;
    private final String user = USER_PREFIX + UUID.randomUUID();
    private final HeldLock announcement;
    private final IOManager scratch;
    private final Map<String, String> properties = new HashMap<>();
    private Written written = Written.NOTHING;
    private @Nullable Snapshot admitted;

    public Transaction(PaimonTable base) {
        this(base, TableLocks.Activity.WRITING);
    }

    public Transaction(PaimonTable base, TableLocks.Activity activity) {
        this.base = base;
        this.table = base.definition();
        this.files = new UndoableFileIO(table.files());
        try {
            this.announcement = table.locks().announce(activity);
        } catch (IOException e) {
            checkSameTable();
            throw FileFailures.writing(table.name(), e);
        }
        this.scratch = IOManager.create(System.getProperty("java.io.tmpdir"));
    }

    /** Returns the table as it was when the write began. */
    public PaimonTable base() {
        return base;
    }

    public String user() {
        return user;
    }

    /** Returns Paimon's object for the table. Files that are made through it belong to this transaction. */
    public FileStoreTable open(Map<String, String> options) {
        return table.open(files, options);
    }

    /** Returns one of Paimon's writers, which does all its work on the calling thread. The caller closes it. */
    public TableWriteImpl<?> newWrite(Map<String, String> options) {
        return open(options).newWrite(user).withIOManager(scratch).withCompactExecutor(new CallerRuns());
    }

    public void stamp(Map<String, String> more) {
        properties.putAll(more);
    }

    public Written written() {
        return written;
    }

    /** Returns the table as a commit that has succeeded left it, whatever others have done since. */
    public PaimonTable outcome() {
        return admitted == null ? base : new PaimonTable(table, admitted);
    }

    /** Returns some changes with the properties stamped. */
    public ManifestCommittable stamped(long identifier, List<CommitMessage> changes) {
        return new ManifestCommittable(identifier, null, changes, new HashMap<>(properties));
    }

    /** Publishes some changes as one snapshot, which has the properties stamped. */
    public void commit(
            Rivals rivals, Snapshot.@Nullable Operation operation, long identifier, List<CommitMessage> changes)
            throws Exception {
        commit(
                rivals,
                commit -> (operation == null ? commit : commit.withOperation(operation))
                        .commit(stamped(identifier, changes)));
        written = Written.by(changes);
    }

    /**
     * Publishes one snapshot durably. Tarn's processes take turns, since of those that race all but one work in vain, and a slow one might never win.
     *
     * @param step tells Paimon what to commit; it is repeated for as long as others take the snapshot's number first
     * @throws TarnException of kind {@code CONFLICT} if one of {@code rivals} has committed, or the schema has changed
     */
    @SuppressWarnings("try")
    public void commit(Rivals rivals, Consumer<TableCommitImpl> step) throws Exception {
        checkSameTable();
        try (HeldLock turn = table.locks().take("commit", TURN_PATIENCE)) {
            race(rivals, step);
        }
    }

    @SuppressWarnings("try")
    private void race(Rivals rivals, Consumer<TableCommitImpl> step) throws Exception {
        for (int race = 0; race < RACES; race++) {
            UndoableFileIO manifests = new UndoableFileIO(files);
            FileStoreTable plain = table.open(manifests, COMMIT_OPTIONS);
            CommitGate gate = new CommitGate(plain.catalogEnvironment(), next -> admit(next, rivals, plain), () -> {
                manifests.keep();
                files.keep();
            });
            FileStoreTable gated = FileStoreTableFactory.create(plain.fileIO(), plain.location(), plain.schema(), gate);
            try (TableCommitImpl commit = gated.newCommit(user)) {
                step.accept(commit.ignoreEmptyCommit(true));
                return;
            } catch (RuntimeException e) {
                // What fails after publishing is upkeep, which the next commit repeats.
                if (gate.hasPassed() || (files.isPublished() && isFoundIn(plain))) {
                    return;
                }
                manifests.undo();
                if (!gate.hasLostRace()) {
                    throw isConflict(e) ? conflict(FileFailures.reason(e), e) : e;
                }
            }
        }
        throw conflict("others kept committing first", null);
    }

    /** Looks for a commit that may have been published though it failed. */
    private boolean isFoundIn(FileStoreTable paimon) {
        try {
            return paimon.snapshotManager().latestSnapshotOfUser(user).isPresent();
        } catch (RuntimeException e) {
            throw new TarnException(
                    ErrorKind.IO,
                    "It is unknown whether the commit to table %s took effect, so look before trying again. %s"
                            .formatted(table.name(), FileFailures.reason(e)),
                    e);
        }
    }

    /** Runs just before a snapshot is published, which succeeds only if no other has come since. So nothing slips between. */
    private void admit(Snapshot next, Rivals rivals, FileStoreTable paimon) {
        checkSameTable();
        if (next.schemaId() != table.stored().id()) {
            throw conflict("it was altered", null);
        }
        if (rivals.haveCommitted(paimon, base.snapshot(), next.id() - 1)) {
            throw conflict("it committed to the same partition", null);
        }
        admitted = next;
    }

    /** Fails if the table has been dropped, whether or not another has taken its name. */
    public void checkSameTable() {
        SchemaManager schemas = new FileSystemSchemaManager(files, table.location());
        TableSchema mine = table.stored();
        TableSchema current = schemas.schemaExists(mine.id()) ? schemas.schema(mine.id()) : null;
        if (current == null || !current.equals(mine) || current.timeMillis() != mine.timeMillis()) {
            throw conflict("the table was dropped or replaced", null);
        }
    }

    /** Paimon has no exception class for it, and uses the word for any failure of its last attempt too. */
    private static boolean isConflict(Throwable failure) {
        String message = String.valueOf(failure.getMessage());
        return message.toLowerCase(Locale.ROOT).contains("conflict") && !message.startsWith("Commit failed");
    }

    /** Words a failure. Losing the snapshot that it began at, to another engine's expiry, is a conflict like any other. */
    public TarnException explain(Exception failure) {
        return !files.isPublished() && base.hasLostFileToExpiry(failure)
                ? conflict("it expired the snapshot that this write began at", failure)
                : FileFailures.writing(table.name(), failure);
    }

    public TarnException conflict(String reason, @Nullable Throwable cause) {
        return new TarnException(
                ErrorKind.CONFLICT,
                "Another writer changed table %s meanwhile (%s). Run the statement again."
                        .formatted(table.name(), reason),
                cause);
    }

    @Override
    public void close() {
        files.undo();
        announcement.close();
        IOUtils.closeQuietly(scratch);
    }

    private static final class CallerRuns extends AbstractExecutorService {
        @Override
        public void execute(Runnable task) {
            task.run();
        }

        @Override
        public void shutdown() {}

        @Override
        public List<Runnable> shutdownNow() {
            return List.of();
        }

        @Override
        public boolean isShutdown() {
            return false;
        }

        @Override
        public boolean isTerminated() {
            return false;
        }

        @Override
        public boolean awaitTermination(long timeout, TimeUnit unit) {
            return true;
        }
    }
}
