package dev.tarn.internal.storage.paimon.transaction;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.io.HeldLock;
import dev.tarn.internal.storage.io.StoreFailure;
import dev.tarn.internal.storage.paimon.fs.FileMark;
import dev.tarn.internal.storage.paimon.fs.Publisher;
import dev.tarn.internal.storage.paimon.fs.UndoableFileIO;
import dev.tarn.internal.storage.paimon.lock.TableLocks;
import dev.tarn.internal.storage.paimon.option.Hadoop;
import dev.tarn.internal.storage.paimon.rows.PrivateScratch;
import dev.tarn.internal.storage.paimon.rows.WriterHeap;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.vector.table.change.WriteContext;
import dev.tarn.internal.vector.table.change.Written;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.fs.Path;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.manifest.ManifestCommittable;
import org.apache.paimon.schema.FileSystemSchemaManager;
import org.apache.paimon.schema.SchemaManager;
import org.apache.paimon.schema.SchemaValidation;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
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
    private static final String USER_PREFIX = "tarn-";

    /** A process that has hung with the commit lock holds up the others no longer than this. */
    private static final Duration LOCK_PATIENCE = Duration.ofSeconds(10);

    private final PaimonTable base;
    private final TableDefinition table;
    private final UndoableFileIO files;
    private final String user = USER_PREFIX + UUID.randomUUID();
    private final HeldLock announcement;
    private final IOManager scratch;
    private final WriterHeap buffers;
    private final Map<String, String> properties = new HashMap<>();
    private Written written = Written.NOTHING;
    private final Optional<StreamingWriter> streamingWriter;
    private @Nullable Snapshot admitted;

    public Transaction(PaimonTable base) {
        this(base, TableLocks.Activity.WRITING);
    }

    public Transaction(PaimonTable base, TableLocks.Activity activity) {
        this.base = base;
        this.table = base.definition();
        this.files = new UndoableFileIO(table.files());
        CatalogLocks.checkSafe(table);
        try {
            TableReplacement.finishBeforeWriting(base);
            boolean keyed = !table.stored().primaryKeys().isEmpty();
            this.streamingWriter = keyed ? StreamingWriter.of(base) : Optional.empty();
            if (keyed) {
                properties.putAll(StreamingWriter.note(base, streamingWriter));
            }
            this.announcement = table.locks().announce(activity);
        } catch (IOException e) {
            checkSameTable();
            throw FileFailures.writing(table.name(), e);
        }
        this.scratch = new PrivateScratch();
        this.buffers = new WriterHeap(table.readers().heap());
    }

    /** What is done in a transaction. */
    public interface Work {
        void run(Transaction transaction) throws Exception;
    }

    /** Does some work on the table as it is now, and again after each conflict, up to a number of attempts. A table that has been replaced needs none. */
    public static void retrying(TableDefinition table, int attempts, Work work) {
        for (int attempt = 1; ; attempt++) {
            PaimonTable latest = table.latest();
            if (!latest.definition().generation().equals(table.generation())) {
                return;
            }
            try (Transaction transaction = new Transaction(latest)) {
                try {
                    work.run(transaction);
                    return;
                } catch (Exception e) {
                    TarnException failure = transaction.explain(e);
                    if (attempt == attempts || failure.kind() != ErrorKind.CONFLICT) {
                        throw failure;
                    }
                }
            }
        }
    }

    public static boolean isOurs(Snapshot snapshot) {
        return snapshot.commitUser().startsWith(USER_PREFIX);
    }

    /** Returns the table as it was when the write began. */
    public PaimonTable base() {
        return base;
    }

    /** Returns another engine's job that may have a primary-key table's buckets open. */
    public Optional<StreamingWriter> streamingWriter() {
        return streamingWriter;
    }

    public String user() {
        return user;
    }

    /** Returns Paimon's object for the table. Files that are made through it belong to this transaction. */
    public FileStoreTable open(Map<String, String> options) {
        Map<String, String> marked = new HashMap<>(options);
        marked.putAll(FileMark.options(new CoreOptions(table.stored().options())));
        return table.open(files, marked);
    }

    /** Does the same for one writer after another, with buffers that are reserved from the heap budget. */
    public FileStoreTable openForWriting(Map<String, String> options) {
        Hadoop.requireToWrite(table.name(), table.stored());
        return open(buffers.reserve(table.stored(), options));
    }

    /** Returns one of Paimon's writers, which does all its work on the calling thread. The caller closes it. */
    public TableWriteImpl<?> newWrite(Map<String, String> options) {
        return openForWriting(options)
                .newWrite(user)
                .withMemoryPoolFactory(buffers.pages())
                .withIOManager(scratch)
                .withCompactExecutor(new CallerRuns());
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

    /** Has the statement index the files that a commit has added, if the table has any index. */
    public void noteCommit(WriteContext context) {
        if (admitted != null && !table.indexes().isEmpty()) {
            context.noteCommit(outcome());
        }
    }

    /** Returns some changes with the properties stamped. */
    public ManifestCommittable stamped(long identifier, List<CommitMessage> changes) {
        return new ManifestCommittable(
                identifier, null, changes.stream().map(SequenceBounds::keptBy).toList(), new HashMap<>(properties));
    }

    /** Publishes some changes as one snapshot, which has the properties stamped. */
    public void commit(
            ConflictRule conflicts,
            Snapshot.@Nullable Operation operation,
            long identifier,
            List<CommitMessage> changes)
            throws Exception {
        CoreOptions options = new CoreOptions(table.stored().options());
        if (streamingWriter.isPresent() && options.needLookup() && !options.writeOnly()) {
            throw streamingWriter
                    .get()
                    .refusalToCompete(table.name(), "would look its keys up in files that are out of date");
        }
        commit(
                conflicts,
                commit -> (operation == null ? commit : commit.withOperation(operation))
                        .commit(stamped(identifier, changes)));
        written = filesAdded(changes);
    }

    private static Written filesAdded(List<CommitMessage> changes) {
        Written total = Written.NOTHING;
        for (CommitMessage change : changes) {
            List<DataFileMeta> added =
                    ((CommitMessageImpl) change).newFilesIncrement().newFiles();
            total = total.plusBucket(
                    added.size(),
                    added.stream().mapToLong(DataFileMeta::fileSize).sum());
        }
        return total;
    }

    /**
     * Publishes one snapshot durably.
     *
     * @param step tells Paimon what to commit; it is repeated for as long as others take the snapshot's number first
     * @throws TarnException of kind {@code CONFLICT} if a commit that {@code conflicts} matches has come first, or the schema has changed
     */
    public void commit(ConflictRule conflicts, Consumer<TableCommitImpl> step) throws Exception {
        underCommitLock(() -> admitted = new Committer(this, files, conflicts).commit(step));
    }

    /** Makes a table's next snapshot by hand. */
    public interface Successor {
        /** Returns nothing if there is no need for one. Files that it makes through {@code paimon} go if another commit comes first. */
        Optional<Snapshot> of(Snapshot latest, FileStoreTable paimon);
    }

    /** Publishes a snapshot that adds and removes no data file, and returns it. The table must have one already. */
    public Optional<Snapshot> commitSnapshot(ConflictRule conflicts, Successor successor) throws Exception {
        underCommitLock(() -> admitted = new Committer(this, files, conflicts).commitSnapshot(successor));
        return Optional.ofNullable(admitted);
    }

    /** Publishes the table's next schema, unless another has, or a commit that {@code conflicts} matches has come first. */
    public void commitSchema(TableSchema next, ConflictRule conflicts) throws Exception {
        FileStoreTable paimon = table.paimon();
        SchemaValidation.validateTableSchema(next);
        SchemaValidation.validateHistoricalIcebergTypes(
                paimon.schemaManager()::listAll, new CoreOptions(next.options()));
        SchemaValidation.validateFallbackBranch(paimon.schemaManager(), next);
        underCommitLock(() -> CatalogLocks.holding(table, () -> {
            Publisher publisher = new Publisher(table.files());
            Path file = new Path(table.location(), "schema/schema-" + next.id());
            publisher.settle(file.getParent());
            checkSameTable();
            if (new ConflictDetector(conflicts, base.snapshot())
                    .findsAny(paimon, table.latest().snapshotId())) {
                throw conflict("it committed rows", null);
            }
            try {
                if (publisher.publish(file, next.toString()) != Publisher.Outcome.PUBLISHED) {
                    throw conflict("it was altered", null);
                }
                return next;
            } catch (StoreFailure e) {
                throw e.isUncertain() ? unknownOutcome(e) : e;
            }
        }));
    }

    /** Tarn's processes take turns, since of those that race all but one work in vain, and a slow one might never win. */
    @SuppressWarnings("try")
    private void underCommitLock(Callable<?> publishing) throws Exception {
        checkSameTable();
        TableLocks locks = table.locks();
        try (HeldLock lock = locks.take(TableLocks.COMMIT, LOCK_PATIENCE);
                HeldLock unlocked = lock == null ? locks.announce(TableLocks.Activity.COMMITTING) : null) {
            Rollback rollback = new Rollback(table);
            if (rollback.isUnderWay()) {
                if (lock != null) {
                    rollback.finish();
                }
                throw conflict("it was rolled back", null);
            }
            // Until a replacement has published its schema, only its snapshot shows it.
            Snapshot latest = table.paimon().snapshotManager().latestSnapshot();
            if (latest != null && latest.schemaId() > table.stored().id()) {
                throw conflict("it was altered or replaced", null);
            }
            publishing.call();
        }
    }

    TarnException unknownOutcome(Throwable cause) {
        return new TarnException(
                ErrorKind.IO,
                "It is unknown whether the commit to table %s took effect, so look before trying again. %s"
                        .formatted(table.name(), FileFailures.reason(cause)),
                cause);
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

    /** Words a failure. Losing the snapshot that it began at, to another engine's expiry, is a conflict like any other. */
    public TarnException explain(Exception failure) {
        return !files.isKept() && base.hasLostFileToExpiry(failure)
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
        buffers.close();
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
