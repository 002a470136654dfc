package dev.tarn.internal.storage.write;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.fs.FileFailures;
import dev.tarn.internal.storage.fs.UndoableFileIO;
import dev.tarn.internal.storage.table.TableDefinition;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.schema.FileSystemSchemaManager;
import org.apache.paimon.schema.SchemaManager;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.stats.Statistics;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.TableCommitImpl;
import org.apache.paimon.table.sink.TableWriteImpl;
import org.apache.paimon.utils.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Files on their way into a table. Every write goes through here: it makes its files with {@link #newWrite}, and either {@link #commit} publishes them or {@link #close} removes them. For one thread.
 */
final class Transaction implements AutoCloseable {
    private final TableDefinition table;
    private final UndoableFileIO files;
    private final String user = UUID.randomUUID().toString();
    private final IOManager scratch = IOManager.create(System.getProperty("java.io.tmpdir"));

    Transaction(TableDefinition table, FileIO files) {
        this.table = table;
        this.files = new UndoableFileIO(files);
    }

    /** Returns one of Paimon's writers, which does all its work on the calling thread. The caller closes it. */
    TableWriteImpl<?> newWrite(Map<String, String> options) {
        return table.open(files, options).newWrite(user).withIOManager(scratch).withCompactExecutor(new CallerRuns());
    }

    /** Publishes a snapshot durably, and then expires old ones as the table's options say. */
    void commit(List<CommitMessage> changes) throws Exception {
        publish(commit -> commit.ignoreEmptyCommit(true).commit(changes));
    }

    /** Publishes a snapshot that has new statistics and the same rows. */
    void commit(Statistics statistics) throws Exception {
        publish(commit -> commit.updateStatistics(statistics));
    }

    @SuppressWarnings("try")
    private void publish(Consumer<TableCommitImpl> change) throws Exception {
        FileStoreTable paimon = table.open(files, Map.of(CoreOptions.SNAPSHOT_EXPIRE_EXECUTION_MODE.key(), "sync"));
        checkSameTable();
        try (TableCommitImpl commit = paimon.newCommit(user)) {
            change.accept(commit);
        } catch (RuntimeException e) {
            // What fails after publishing is upkeep, which the next commit repeats.
            if (!isCommitted(paimon)) {
                throw isConflict(e) ? conflict(FileFailures.reason(e), e) : e;
            }
        }
    }

    private boolean isCommitted(FileStoreTable paimon) {
        return files.isPublished()
                && paimon.snapshotManager().latestSnapshotOfUser(user).isPresent();
    }

    /** Fails if the table has been dropped, whether or not another has taken its name. */
    void checkSameTable() {
        SchemaManager schemas = new FileSystemSchemaManager(files, table.location());
        TableSchema mine = table.stored();
        TableSchema current = schemas.schemaExists(mine.id()) ? schemas.schema(mine.id()) : null;
        if (current == null || !current.equals(mine) || current.timeMillis() != mine.timeMillis()) {
            throw conflict("the table was dropped or replaced", null);
        }
    }

    /** Paimon has no exception class for it. */
    private static boolean isConflict(Throwable failure) {
        return String.valueOf(failure.getMessage()).toLowerCase(Locale.ROOT).contains("conflict");
    }

    private TarnException conflict(String reason, @Nullable Throwable cause) {
        return new TarnException(
                ErrorKind.CONFLICT,
                "Another writer changed table %s meanwhile (%s). Run the statement again."
                        .formatted(table.name(), reason),
                cause);
    }

    @Override
    public void close() {
        files.undo();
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
