package dev.tarn.internal.storage.paimon.write;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.paimon.compaction.Compaction;
import dev.tarn.internal.storage.paimon.compaction.PostWriteCompaction;
import dev.tarn.internal.storage.paimon.keyed.KeyConflictRule;
import dev.tarn.internal.storage.paimon.keyed.Resequencer;
import dev.tarn.internal.storage.paimon.lock.TableLocks;
import dev.tarn.internal.storage.paimon.schema.TableOptions;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.transaction.ConflictRule;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.table.change.Committed;
import dev.tarn.internal.vector.table.change.TableWrite;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.util.List;
import java.util.Map;
import org.apache.paimon.Snapshot;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.CommitMessage;

/** What the writers of all statements share: one transaction, worded failures, and no commit after a failure. */
abstract class StatementWriter implements TableWrite {
    final TableDefinition table;
    final WriteContext context;
    final Transaction transaction;
    final NewRows files;
    private boolean open = true;

    StatementWriter(PaimonTable base, boolean replacing, WriteContext context) {
        this(base, replacing, TableLocks.Activity.WRITING, context);
    }

    StatementWriter(PaimonTable base, boolean replacing, TableLocks.Activity activity, WriteContext context) {
        this.context = context;
        this.table = base.definition();
        TableSchema schema = table.stored();
        TableOptions.checkWritable(table.name(), schema);
        this.transaction = new Transaction(base, activity);
        this.files = new NewRows(transaction, replacing, context, this::explain);
    }

    abstract void publish() throws Exception;

    @Override
    public Sink sink() {
        return files.openForRows();
    }

    @Override
    public final Committed commit(Map<String, String> properties) {
        if (!open) {
            throw new IllegalStateException("the writer has committed, failed or been closed");
        }
        open = false;
        try {
            transaction.stamp(properties);
            publish();
            transaction.noteCommit(context);
            return new Committed(transaction.outcome(), transaction.written());
        } catch (Exception e) {
            throw explain(e);
        }
    }

    /** Dropping a table under a writer makes it fail in all sorts of ways. */
    final TarnException explain(Exception failure) {
        if (!(failure instanceof TarnException)) {
            transaction.checkSameTable();
        }
        return transaction.explain(failure);
    }

    /** Commits new files to a table that keeps its old ones, and then compacts as its options ask. */
    final void add(List<CommitMessage> added, Snapshot.Operation operation, boolean thenCompactFully) throws Exception {
        if (added.isEmpty()) {
            return;
        }
        if (table.stored().primaryKeys().isEmpty()) {
            transaction.commit(ConflictRule.NONE, operation, BatchWriteBuilder.COMMIT_IDENTIFIER, added);
            return;
        }
        MergeCheck.run(transaction, added, false);
        Resequencer resequencer = new Resequencer(transaction, files.numbers(), context);
        List<CommitMessage> numbered = resequencer.renumber(added);
        KeyConflictRule conflicts = new KeyConflictRule(transaction, context, numbered);
        PaimonTable base = transaction.base();
        if (operation != Snapshot.Operation.WRITE
                && PostWriteCompaction.hidesLevelZero(base)
                && conflicts.shareKey(Compaction.filesOf(base, level -> level == 0))) {
            throw transaction.conflict("it changed the same rows, which are not visible yet", null);
        }
        PostWriteCompaction compaction = new PostWriteCompaction(base, context);
        transaction.commit(
                conflicts.or(resequencer.conflictRule()), operation, compaction.commitIdentifier(), numbered);
        compaction.after(numbered, thenCompactFully || resequencer.mustReplaceFiles());
    }

    final TarnException matchedTwice() {
        return new TarnException(
                ErrorKind.INVALID_DATA,
                "MERGE matched one row of table %s with several rows of the source. Make the source unique in the columns of ON."
                        .formatted(table.name()));
    }

    @Override
    public void close() {
        open = false;
        try (transaction) {
            files.close();
        }
    }
}
