package dev.tarn.internal.storage.paimon.write;

import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.table.change.Committed;
import dev.tarn.internal.vector.table.change.TableWrite;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.util.Map;
import java.util.function.Supplier;

/** Fills a table that others can already see, as in a metastore or an object store, and drops it again unless that succeeds. */
public final class ProvisionalTableWriter implements TableWrite {
    private final Runnable dropping;
    private final InsertWriter rows;
    private boolean committed;

    public ProvisionalTableWriter(WriteContext context, Supplier<PaimonTable> pinning, Runnable dropping) {
        this.dropping = dropping;
        try {
            PaimonTable table = pinning.get();
            TrialRun.check(table.definition());
            this.rows = new InsertWriter(table, context);
        } catch (RuntimeException e) {
            dropping.run();
            throw e;
        }
    }

    @Override
    public Sink sink() {
        return rows.sink();
    }

    @Override
    public Committed commit(Map<String, String> properties) {
        rows.commit(properties);
        committed = true;
        return Committed.NO_TABLE;
    }

    @Override
    public void close() {
        rows.close();
        if (!committed) {
            dropping.run();
        }
    }
}
