package dev.tarn.internal.storage.format.parquet.writer;

import dev.tarn.internal.storage.format.parquet.writer.chunk.ColumnSummary;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes one file. One thread at a time, though others may each have a {@link #fork}. Closing its arena abandons the file. */
public final class ParquetWriter {
    /*
     * The parts of a VARIANT depend on its values. So each thread keeps its first rows back, and the first that has enough of them,
     * or that ends a row group, settles the schema for all.
     */

    private final FileLayout layout;
    private final FileAssembler file;
    private final Arena arena;
    private @Nullable RowSample sample;
    private @Nullable RowGroupWriter groups;

    /** Starts a file on a stream that the caller closes. */
    public ParquetWriter(FileLayout layout, OutputStream out, Arena arena) throws IOException {
        this(layout, new FileAssembler(out, arena), arena);
        if (sample == null) {
            // A type that cannot be written is refused before any row is computed.
            groups();
        }
    }

    private ParquetWriter(FileLayout layout, FileAssembler file, Arena arena) {
        this.layout = layout;
        this.file = file;
        this.arena = arena;
        this.sample = VariantColumns.needSample(layout) ? new RowSample(layout, arena) : null;
    }

    /** Returns a writer for another thread, whose row groups go into the same file. {@link #flush} it before this one finishes. */
    public ParquetWriter fork(Arena memory) {
        return new ParquetWriter(layout, file, memory);
    }

    /**
     * Takes the rows from {@code from} up to {@code to} or to the end of a row group, and returns the first that it left. Only
     * what is nullable may be NULL.
     */
    public int write(Batch batch, int from, int to) throws IOException {
        return sample == null || sample.isFull() ? groups().write(batch, from, to) : sample.add(batch, from, to);
    }

    /** Returns the bytes written so far, which leaves out a row group that is not complete. */
    public long size() {
        return file.size();
    }

    /** Returns the memory that is held for the footer. */
    public long metadataBytes() {
        return file.metadataBytes();
    }

    /** Ends the row group that is open, if one is. */
    public void flush() throws IOException {
        if (sample == null || !sample.isEmpty()) {
            groups().flush();
        }
    }

    /** Completes the file, and returns the statistics of its columns. */
    public List<ColumnSummary> finish() throws IOException {
        groups().flush();
        return file.finish();
    }

    /** Returns the encoder, having ended the wait for a sample. */
    private RowGroupWriter groups() throws IOException {
        if (groups == null) {
            List<Vector> first = sample == null ? List.of() : sample.columns();
            FileSchema schema = file.settle(() -> new FileSchema(layout, VariantColumns.withParts(layout, first)));
            groups = new RowGroupWriter(layout, schema, file, arena);
            if (sample != null) {
                sample.writeTo(groups);
                sample.close();
                sample = null;
            }
        }
        return groups;
    }
}
