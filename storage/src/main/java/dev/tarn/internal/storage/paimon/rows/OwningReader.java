package dev.tarn.internal.storage.paimon.rows;

import java.io.IOException;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.utils.IOUtils;
import org.jspecify.annotations.Nullable;

/** A reader that closes something else after itself. */
public record OwningReader<T>(RecordReader<T> rows, AutoCloseable owned) implements RecordReader<T> {
    @Override
    public @Nullable RecordIterator<T> readBatch() throws IOException {
        return rows.readBatch();
    }

    @Override
    public void close() throws IOException {
        try {
            rows.close();
        } finally {
            IOUtils.closeQuietly(owned);
        }
    }
}
