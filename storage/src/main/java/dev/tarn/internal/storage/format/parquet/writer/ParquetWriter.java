package dev.tarn.internal.storage.format.parquet.writer;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.RowWidths;
import dev.tarn.internal.vector.data.batch.StructVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes one file. One thread at a time; closing its arena abandons the file. */
public final class ParquetWriter {
    private static final byte[] MAGIC = {'P', 'A', 'R', '1'};

    /** A dictionary is judged after each slice, so this is also how many rows a hopeless one wastes. */
    private static final int SLICE_ROWS = 1024;

    /** A leaf that went without a dictionary tries one again after this many rows. */
    private static final int ROWS_BETWEEN_TRIES = 32_768;

    private final long rowGroupBytes;
    private final FileSchema schema;
    private final Shredder shredder;
    private final FileOutput file;
    private final Arena arena;
    private final List<ColumnFormat> formats;
    private final List<Extremes> extremes;
    private final EncodingBuffers buffers;
    private final FileTail tail;
    private final RowWidths widths = new RowWidths();
    private final long[] nextDictionaryTry;

    /** For each nested column, the rows in which it is NULL as a whole. Its leaves count more than those. */
    private final long[] nestedNulls;

    private @Nullable OpenGroup group;
    private long rowsWritten;

    /** Starts a file on a stream that the caller closes. */
    public ParquetWriter(FileLayout layout, OutputStream out, Arena arena) throws IOException {
        this.rowGroupBytes = layout.sizes().rowGroupBytes();
        this.schema = new FileSchema(layout);
        this.shredder = new Shredder(arena);
        this.file = new FileOutput(out);
        this.arena = arena;
        this.formats = schema.leaves();
        this.extremes = Stream.generate(Extremes::new).limit(formats.size()).toList();
        this.buffers = EncodingBuffers.of(layout, arena);
        this.tail = new FileTail(schema, arena);
        this.nextDictionaryTry = new long[formats.size()];
        this.nestedNulls = new long[schema.columns().size()];
        file.write(MAGIC);
    }

    /**
     * Takes the rows from {@code from} up to {@code to} or to the end of a row group, and returns the first that it left. Only
     * what is nullable may be NULL.
     */
    public int write(Batch batch, int from, int to) throws IOException {
        if (group == null) {
            group = new OpenGroup();
        }
        Batch slice = batch.slice(from, Math.min(SLICE_ROWS, to - from));
        int count = widths.rowsReaching(slice, rowGroupBytes - group.bytes);
        for (int column = 0; column < nestedNulls.length; column++) {
            shredder.shred(schema.columns().get(column), slice.column(column), count, group.chunks);
            nestedNulls[column] += countNestedNulls(slice.column(column), count);
        }
        group.rows += count;
        group.bytes += widths.bytesTaken();
        if (group.bytes >= rowGroupBytes) {
            endRowGroup();
        }
        return from + count;
    }

    private static int countNestedNulls(Column column, int count) {
        Vector values = column.values();
        int nulls = 0;
        if (values.mayHaveNulls() && (values instanceof ListVector || values instanceof StructVector)) {
            for (int row = 0; row < count; row++) {
                nulls += column.isNull(row) ? 1 : 0;
            }
        }
        return nulls;
    }

    /** Returns the bytes written so far, which leaves out a row group that is not complete. */
    public long size() {
        return file.position();
    }

    /** Returns the memory that is held for the footer. */
    public long metadataBytes() {
        return tail.heldBytes();
    }

    /** Completes the file, and returns the statistics of its columns. */
    public List<ColumnSummary> finish() throws IOException {
        endRowGroup();
        tail.writeTo(file);
        file.write(MAGIC);
        return IntStream.range(0, nestedNulls.length).mapToObj(this::summary).toList();
    }

    private ColumnSummary summary(int column) {
        FileSchema.Node node = schema.columns().get(column);
        return node.children().isEmpty()
                ? formats.get(node.firstLeaf()).summary(extremes.get(node.firstLeaf()))
                : new ColumnSummary(null, null, nestedNulls[column]);
    }

    private void endRowGroup() throws IOException {
        if (group == null) {
            return;
        }
        long start = file.position();
        List<WrittenChunk> written = new ArrayList<>();
        for (int leaf = 0; leaf < formats.size(); leaf++) {
            StoredPages pages = group.chunks.get(leaf).finish();
            extremes.get(leaf).add(pages.extremes());
            written.add(pages.writeTo(file, group.chunks.get(leaf).bloom()));
            if (!pages.hasDictionary() && triesDictionary(leaf)) {
                nextDictionaryTry[leaf] = rowsWritten + ROWS_BETWEEN_TRIES;
            }
        }

        tail.addRowGroup(start, group.rows, written);
        rowsWritten += group.rows;
        group.memory.close();
        group = null;
    }

    private boolean triesDictionary(int leaf) {
        return rowsWritten >= nextDictionaryTry[leaf];
    }

    private final class OpenGroup {
        final Arena memory = arena.newChild();
        final List<ChunkWriter> chunks = IntStream.range(0, formats.size())
                .mapToObj(leaf -> new ChunkWriter(formats.get(leaf), triesDictionary(leaf), buffers, memory))
                .toList();
        long rows;
        long bytes;
    }
}
