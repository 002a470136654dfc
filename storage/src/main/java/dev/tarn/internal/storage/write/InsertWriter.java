package dev.tarn.internal.storage.write;

import dev.tarn.internal.storage.table.PaimonTable;
import dev.tarn.internal.vector.batch.Batch;
import org.apache.paimon.Snapshot;

/** Adds rows to a table that exists. In a primary-key table they are merged with the rows of the same key. */
final class InsertWriter extends StatementWriter {
    InsertWriter(PaimonTable base) {
        super(base, false);
    }

    @Override
    void writeRows(Batch batch) throws Exception {
        insert(batch);
    }

    @Override
    void publish() throws Exception {
        add(files.finish(), Snapshot.Operation.WRITE, false);
    }
}
