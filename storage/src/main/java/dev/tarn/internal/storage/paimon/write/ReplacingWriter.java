package dev.tarn.internal.storage.paimon.write;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.io.Uninterruptibly;
import dev.tarn.internal.storage.paimon.compaction.PostWriteCompaction;
import dev.tarn.internal.storage.paimon.fs.LakeFileIO;
import dev.tarn.internal.storage.paimon.schema.ReplacementSchema;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.transaction.ConflictRule;
import dev.tarn.internal.storage.paimon.transaction.ReplacedFiles;
import dev.tarn.internal.storage.paimon.transaction.TableReplacement;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.table.change.Committed;
import dev.tarn.internal.vector.table.change.TableWrite;
import dev.tarn.internal.vector.table.change.WriteContext;
import dev.tarn.internal.vector.table.change.Written;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.apache.paimon.Snapshot;
import org.apache.paimon.fs.Path;
import org.apache.paimon.options.ExpireConfig;
import org.apache.paimon.schema.TableSchema;

/**
 * Replaces a table. The new one is built whole in a directory of its own, by the writer of any INSERT, while the old one
 * stays in use. Its files then join the old ones, and a {@link TableReplacement} publishes them.
 */
final class ReplacingWriter implements TableWrite {
    private static final int PARALLEL_MOVES = 8;

    private final String id = UUID.randomUUID().toString();
    private final TableDefinition table;
    private final WriteContext context;
    private final ConflictRule conflicts;
    private final Transaction transaction;
    private final TableReplacement replacement;
    private final ReplacedFiles account;
    private final TableDefinition staged;
    private final InsertWriter rows;

    /** @param readsOldRows whether a write to the old table would be lost, and not merely replaced */
    ReplacingWriter(PaimonTable old, TableSchema declared, boolean readsOldRows, WriteContext context) {
        this.table = old.definition();
        this.context = context;
        this.conflicts = readsOldRows
                ? commit ->
                        ConflictRule.CHANGING_ROWS.contains(commit.snapshot().commitKind())
                : ConflictRule.NONE;
        this.account = new ReplacedFiles(table);
        this.transaction = new Transaction(old);
        try {
            this.replacement = new TableReplacement(transaction);
            TableSchema schema = ReplacementSchema.of(declared, table.stored());
            this.staged = new TableDefinition(table.name(), account.stage(id), schema, table.readers());
            table.files()
                    .overwriteFileUtf8(new Path(staged.location(), "schema/schema-" + schema.id()), schema.toString());
            TrialRun.check(staged);
            this.rows = new InsertWriter(new PaimonTable(staged, null), context);
        } catch (IOException | RuntimeException e) {
            end(true);
            throw FileFailures.writing(table.name(), e);
        }
    }

    @Override
    public Sink sink() {
        return rows.sink();
    }

    @Override
    public Committed commit(Map<String, String> properties) {
        Written written = rows.commit(properties).written();
        rows.close();
        try {
            Snapshot built = onlySnapshot();
            moveIn(account.prepare(id));
            context.checkCancelled();
            return new Committed(replacement.commit(staged.stored(), built, id, conflicts), written);
        } catch (Exception e) {
            if (!(e instanceof TarnException)) {
                transaction.checkSameTable();
            }
            throw FileFailures.writing(table.name(), e);
        }
    }

    /** A table with no rows gets a snapshot too, and one that needed two loses the files of the first. */
    private Snapshot onlySnapshot() throws Exception {
        PaimonTable built = staged.latest();
        if (built.snapshot() == null) {
            try (Transaction empty = new Transaction(built)) {
                empty.commit(ConflictRule.NONE, commit -> commit.truncateTable());
            }
        } else if (PostWriteCompaction.isUnsettled(built)) {
            PostWriteCompaction.settle(built);
        }
        staged.paimon()
                .newExpireSnapshots()
                .config(ExpireConfig.builder()
                        .snapshotRetainMin(1)
                        .snapshotRetainMax(1)
                        .build())
                .expire();
        return requireNonNull(staged.latest().snapshot());
    }

    /** Returns only when no file is on its way any more. */
    private void moveIn(List<String> paths) {
        Queue<String> queue = new ConcurrentLinkedQueue<>(paths);
        CompletableFuture<?> helpers = CompletableFuture.allOf(Stream.generate(() -> CompletableFuture.runAsync(
                        () -> drain(queue, () -> {}), table.readers().io()))
                .limit(table.files().isRemote() ? PARALLEL_MOVES - 1 : 0)
                .toArray(CompletableFuture<?>[]::new));
        try {
            drain(queue, context::checkCancelled);
        } finally {
            helpers.handle((done, failure) -> true).join();
        }
        helpers.join();
    }

    private void drain(Queue<String> queue, Runnable checkCancelled) {
        try {
            for (String path = queue.poll(); path != null; path = queue.poll()) {
                checkCancelled.run();
                move(LakeFileIO.child(staged.location(), path), LakeFileIO.child(table.location(), path));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            queue.clear();
        }
    }

    private void move(Path source, Path target) throws IOException {
        LakeFileIO files = table.files();
        if (files.isObjectStore()) {
            try (InputStream in = files.newInputStream(source)) {
                files.writeWhole(target, in);
            }
        } else if (!files.mkdirs(target.getParent()) || !files.rename(source, target)) {
            throw new IOException("%s cannot be moved to %s".formatted(source, target));
        }
    }

    @Override
    public void close() {
        rows.close();
        end(!replacement.mayHaveBeenSeen());
    }

    private void end(boolean failed) {
        Uninterruptibly.run(() -> {
            try {
                account.end(id, failed);
            } catch (IOException | RuntimeException e) {
                // They are orphans, and are on record.
            }
        });
        transaction.close();
    }
}
