package dev.tarn.internal.storage.paimon.write;

import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.vector.table.change.WriteContext;
import org.apache.paimon.Snapshot;

/** Adds rows to a table that exists. In a primary-key table they are merged with the rows of the same key. */
final class InsertWriter extends StatementWriter {
    InsertWriter(PaimonTable base, WriteContext context) {
        super(base, false, context);
    }

    @Override
    void publish() throws Exception {
        add(files.finish(), Snapshot.Operation.WRITE, false);
    }
}
