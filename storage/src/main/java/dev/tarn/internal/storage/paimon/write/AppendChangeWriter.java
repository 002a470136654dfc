package dev.tarn.internal.storage.paimon.write;

import dev.tarn.internal.storage.paimon.compaction.LogCompaction;
import dev.tarn.internal.storage.paimon.lock.TableLocks;
import dev.tarn.internal.storage.paimon.table.AddressedTable;
import dev.tarn.internal.storage.paimon.transaction.ConflictRule;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.change.RowAction;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.Snapshot.CommitKind;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;

/**
 * Carries out UPDATE, DELETE or MERGE on an append table, by copying each file that holds an affected row without it.
 * A copy is in the table's order or else the original's, and so prunes as well. New and updated rows go to files of
 * their own, as those of an INSERT do.
 */
final class AppendChangeWriter extends StatementWriter {
    private final Snapshot.Operation operation;
    private final Arena memory;
    private final RemovedRows removed;
    private volatile boolean hasInserted;

    AppendChangeWriter(AddressedTable target, Snapshot.Operation operation, WriteContext context) {
        super(target.table(), false, TableLocks.Activity.REWRITING, context);
        this.operation = operation;
        this.memory = context.budget().newArena();
        this.removed = new RemovedRows(target, memory);
    }

    @Override
    public Sink sink() {
        return files.mapping(files.openForRows(), (added, unused) -> new Splitter(added));
    }

    @Override
    void publish() throws Exception {
        List<CommitMessage> changes = new ArrayList<>(files.finish());
        LogCompaction copies = new LogCompaction(transaction, context);
        removed.forEach((file, positions) -> copies.remove(file.partition(), file.file(), positions));
        copies.run(context.threads()).forEach(change -> changes.add(asDataChange((CommitMessageImpl) change)));
        if (!changes.isEmpty()) {
            transaction.commit(conflictRuleOf(changes), operation, BatchWriteBuilder.COMMIT_IDENTIFIER, changes);
        }
    }

    @Override
    public void close() {
        memory.close();
        super.close();
    }

    /** Other engines take a compaction to leave the rows as they were. */
    private static CommitMessage asDataChange(CommitMessageImpl change) {
        CompactIncrement files = change.compactIncrement();
        return new CommitMessageImpl(
                change.partition(),
                change.bucket(),
                change.totalBuckets(),
                new DataIncrement(
                        files.compactAfter(),
                        files.compactBefore(),
                        List.of(),
                        files.newIndexFiles(),
                        files.deletedIndexFiles()),
                CompactIncrement.emptyIncrement());
    }

    /**
     * Rows that others append meanwhile simply come after this statement, unless both inserted for want of them. Paimon
     * notices a compaction that took one of our files, but not one that changed its deletion vector.
     */
    private ConflictRule conflictRuleOf(List<CommitMessage> changes) {
        Set<CommitKind> kinds = EnumSet.of(CommitKind.OVERWRITE);
        if (hasInserted) {
            kinds.add(CommitKind.APPEND);
        }
        if (new CoreOptions(table.stored().options()).deletionVectorsEnabled()) {
            kinds.add(CommitKind.COMPACT);
        }
        return ConflictRule.inPartitionsOf(changes, kinds).exceptBlindAppends();
    }

    /** Notes the rows that go, and hands those that come to the sink of an INSERT. */
    private final class Splitter implements Consumer<Batch> {
        private final Consumer<Batch> added;
        private final int[] coming = new int[Batch.MAX_ROWS];
        private final long[] going = new long[Batch.MAX_ROWS];

        Splitter(Consumer<Batch> added) {
            this.added = added;
        }

        @Override
        public void accept(Batch changes) {
            Column actions = changes.column(0);
            Column addresses = changes.column(changes.columns().size() - 1);
            int comingCount = 0;
            int goingCount = 0;
            for (int row = 0; row < changes.rows(); row++) {
                RowAction action = RowAction.of(actions.longs().get(actions.id(row)));
                if (action != RowAction.INSERT) {
                    going[goingCount++] = addresses.longs().get(addresses.id(row));
                }
                if (action != RowAction.DELETE) {
                    coming[comingCount++] = row;
                }
            }
            if (goingCount < changes.rows()) {
                hasInserted = true;
            }
            if (!removed.add(going, goingCount)) {
                throw matchedTwice();
            }
            if (comingCount > 0) {
                Batch rows = new Batch(
                        changes.columns().subList(1, 1 + table.stored().fields().size()), changes.rows());
                added.accept(comingCount == rows.rows() ? rows : rows.select(coming, comingCount));
            }
        }
    }
}
