package dev.tarn.internal.storage.rows;

import dev.tarn.internal.vector.batch.Batch;
import dev.tarn.internal.vector.batch.Vector;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Moves rows from Paimon's blocking reader into vectors, a batch at a time, on an I/O thread.
 *
 * <p>The vectors belong to a statement that may end at any moment. So each row is copied under the lock and only while the pump is open, and reading happens outside it: closing waits for one row's copy at most, never for I/O. Whoever is last to need Paimon's reader closes it.
 */
final class RowPump implements AutoCloseable {
    /** Wide rows end a batch early. */
    private static final long BATCH_BYTES = 4 << 20;

    private static final int ROWS_PER_SIZE_CHECK = 8;

    private final Callable<RecordReader<InternalRow>> opener;
    private final List<Vector> vectors;
    private final List<Appender> appenders;
    private @Nullable RecordReader<InternalRow> reader;
    private RecordReader.@Nullable RecordIterator<InternalRow> records;
    private boolean exhausted;
    private boolean filling;
    private boolean closed;

    RowPump(Callable<RecordReader<InternalRow>> opener, RowType type, List<Vector> vectors) {
        this.opener = opener;
        this.vectors = vectors;
        this.appenders = Appender.ofAll(type.getFieldTypes(), vectors);
    }

    /** Replaces the vectors' contents with the next rows, and returns how many: 0 at the end. Blocks. */
    int fill() throws Exception {
        synchronized (this) {
            if (closed) {
                return 0;
            }
            filling = true;
            vectors.forEach(Vector::clear);
        }
        try {
            int rows = 0;
            boolean hasRoom = true;
            while (hasRoom) {
                InternalRow row = next();
                if (row == null) {
                    break;
                }
                hasRoom = append(row, ++rows);
            }
            return rows;
        } finally {
            endFill();
        }
    }

    private synchronized boolean append(InternalRow row, int rows) {
        if (closed) {
            return false;
        }
        Appender.appendRow(appenders, row);
        return rows < Batch.MAX_ROWS
                && (rows % ROWS_PER_SIZE_CHECK != 1
                        || vectors.stream().mapToLong(Vector::byteSize).sum() < BATCH_BYTES);
    }

    private @Nullable InternalRow next() throws Exception {
        if (reader == null) {
            reader = opener.call();
        }
        while (!exhausted) {
            if (records != null) {
                InternalRow row = records.next();
                if (row != null) {
                    return row;
                }
                records.releaseBatch();
            }
            records = reader.readBatch();
            exhausted = records == null;
        }
        return null;
    }

    private synchronized void endFill() {
        filling = false;
        if (closed) {
            close();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (!filling && reader != null) {
            IOUtils.closeQuietly(reader);
            reader = null;
        }
    }
}
