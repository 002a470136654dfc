package dev.tarn.internal.storage.paimon.write;

import dev.tarn.internal.storage.paimon.keyed.ChangeSplitter;
import dev.tarn.internal.storage.paimon.mergeengine.ChangeRecords;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.table.change.RowAction;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.util.Set;
import org.apache.paimon.Snapshot;

/** Carries out UPDATE, DELETE or MERGE on a primary-key table, by adding records that its merge engine applies. */
final class KeyedChangeWriter extends StatementWriter {
    private final Snapshot.Operation operation;
    private final Set<RowAction> actions;
    private final boolean compactsAfterDelete;
    private volatile boolean hasDeleted;

    KeyedChangeWriter(PaimonTable base, Set<RowAction> actions, Snapshot.Operation operation, WriteContext context) {
        this(base, actions, new ChangeRecords(base.definition(), actions), operation, context);
    }

    /** Making the records refuses what the table cannot take, before a transaction is open. */
    private KeyedChangeWriter(
            PaimonTable base,
            Set<RowAction> actions,
            ChangeRecords records,
            Snapshot.Operation operation,
            WriteContext context) {
        super(base, false, context);
        this.operation = operation;
        this.actions = actions;
        this.compactsAfterDelete = records.needsFullCompactionAfterDelete();
    }

    @Override
    public Sink sink() {
        return files.mapping(files.openForRecords(), (next, memory) -> {
            ChangeSplitter splitter = new ChangeSplitter(
                    table,
                    new ChangeRecords(table, actions),
                    TableEditor.constraintsOf(table.stored()),
                    files.isVectorized(),
                    this::matchedTwice,
                    next,
                    memory);
            return changes -> {
                try {
                    if (splitter.add(changes)) {
                        hasDeleted = true;
                    }
                } catch (RuntimeException e) {
                    throw explain(e);
                }
            };
        });
    }

    @Override
    void publish() throws Exception {
        add(files.finish(), operation, hasDeleted && compactsAfterDelete);
    }
}
