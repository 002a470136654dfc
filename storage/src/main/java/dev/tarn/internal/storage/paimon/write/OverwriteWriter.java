package dev.tarn.internal.storage.paimon.write;

import dev.tarn.internal.storage.paimon.compaction.PostWriteCompaction;
import dev.tarn.internal.storage.paimon.keyed.Resequencer;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.transaction.ConflictRule;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.CommitMessage;

/** Replaces the rows of some partitions, with other rows or with none. */
final class OverwriteWriter extends StatementWriter {
    private final PartitionSelection emptied;
    private final Snapshot.Operation operation;

    /** @param emptied partitions to replace even if no row is written to them; any that rows are written to is replaced too */
    OverwriteWriter(PaimonTable base, PartitionSelection emptied, Snapshot.Operation operation, WriteContext context) {
        super(base, true, context);
        this.emptied = emptied;
        this.operation = operation;
    }

    @Override
    void publish() throws Exception {
        List<CommitMessage> added = files.finish();
        MergeCheck.run(transaction, added, true);
        Resequencer resequencer = new Resequencer(transaction, files.numbers(), context);
        List<CommitMessage> written = resequencer.renumber(added);
        Set<BinaryRow> replaced = new HashSet<>(emptied.existingIn(transaction.base()));
        written.forEach(change -> replaced.add(change.partition()));
        if (replaced.isEmpty()) {
            return;
        }
        // An unsettled write is known by being the last commit, so none may end up below this one.
        boolean anywhere = PostWriteCompaction.hidesLevelZero(transaction.base());
        ConflictRule conflicts = ConflictRule.in(
                (partition, bucket) -> anywhere || replaced.contains(partition) || emptied.contains(partition),
                ConflictRule.CHANGING_ROWS);
        // Paimon puts files that do not overlap straight on the top level, so this takes one commit even with deletion
        // vectors.
        transaction.commit(conflicts.or(resequencer.conflictRule()), commit -> {
            if (table.stored().partitionKeys().isEmpty()) {
                commit.withOverwrite(Map.of());
            } else {
                commit.withOverwriteStaticPartitions(List.copyOf(replaced));
            }
            commit.withOperation(operation).commit(transaction.stamped(BatchWriteBuilder.COMMIT_IDENTIFIER, written));
        });
    }
}
