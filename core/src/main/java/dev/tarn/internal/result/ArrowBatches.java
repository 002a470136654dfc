package dev.tarn.internal.result;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.arrow.ArrowExport;
import dev.tarn.internal.vector.data.failure.Failures;
import java.io.IOException;
import java.lang.ref.Reference;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A cursor's rows as standard Arrow vectors.
 *
 * <p>The caller reads the vectors under no lock of ours, so they are a copy in an allocator of their own: closing the engine from another thread cannot free them.
 */
public final class ArrowBatches extends ArrowReader {
    private final Cursor cursor;
    private final Object result;
    private long bytesRead;
    private boolean closed;

    /** @param result what the cursor is closed with, if it is dropped */
    public ArrowBatches(Cursor cursor, Object result) {
        super(new CollectedAllocator());
        this.result = result;
        this.cursor = cursor;
    }

    @Override
    protected Schema readSchema() {
        return ArrowExport.schema(cursor.columns().fields());
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        if (closed) {
            throw new TarnException(ErrorKind.MISUSE, "The result is closed");
        }
        prepareLoadNextBatch();
        VectorSchemaRoot root = getVectorSchemaRoot();
        try {
            boolean loaded = cursor.nextBatch(
                    batch -> VariantText.lend(batch, cursor.columns(), shown -> ArrowExport.write(shown, root)));
            root.getFieldVectors().forEach(vector -> bytesRead += vector.getBufferSize());
            return loaded;
        } finally {
            Reference.reachabilityFence(result);
        }
    }

    @Override
    public long bytesRead() {
        return bytesRead;
    }

    @Override
    protected void closeReadSource() {
        cursor.close();
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            super.close();
            allocator.close();
        } catch (IOException e) {
            throw Failures.translate(e);
        }
    }
}
