package dev.tarn.internal.storage.format.parquet.writer;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.RowWidths;
import dev.tarn.internal.vector.data.memory.Arena;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes one file. One thread at a time, though others may each have a {@link #fork}. Closing its arena abandons the file. */
public final class ParquetWriter {
    /** A dictionary is judged after each slice, so this is also how many rows a hopeless one wastes. */
    private static final int SLICE_ROWS = 1024;

    /** A leaf that went without a dictionary tries one again after this many rows, or after this many row groups if those are more. */
    private static final int ROWS_BETWEEN_TRIES = 32_768;

    private static final int GROUPS_BETWEEN_TRIES = 4;

    private final FileLayout layout;
    private final FileSchema schema;
    private final FileAssembler file;
    private final Arena arena;
    private final Shredder shredder;
    private final EncodingBuffers buffers;
    private final RowWidths widths = new RowWidths();
    private final long[] nextDictionaryTry;
    private @Nullable OpenGroup group;
    private long rowsWritten;

    /** Starts a file on a stream that the caller closes. */
    public ParquetWriter(FileLayout layout, OutputStream out, Arena arena) throws IOException {
        this(layout, new FileAssembler(new FileSchema(layout), out, arena), arena);
    }

    private ParquetWriter(FileLayout layout, FileAssembler file, Arena arena) {
        this.layout = layout;
        this.schema = file.schema();
        this.file = file;
        this.arena = arena;
        this.shredder = new Shredder(arena);
        this.buffers = EncodingBuffers.of(layout, arena);
        this.nextDictionaryTry = new long[schema.leaves().size()];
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
        if (group == null) {
            group = new OpenGroup();
        }
        long room = layout.sizes().rowGroupBytes() - group.bytes;
        Batch slice = batch.slice(from, Math.min(SLICE_ROWS, to - from));
        int count = widths.rowsReaching(slice, room);
        for (int column = 0; column < schema.columns().size(); column++) {
            FileSchema.Node node = schema.columns().get(column);
            if (!layout.copies().containsKey(column)) {
                shredder.shred(node, slice.column(column), count, group.chunks);
            }
            if (!node.children().isEmpty()) {
                group.nestedNulls[column] += countNulls(slice.column(column), count);
            }
        }
        group.rows += count;
        group.bytes += widths.bytesTaken();
        if (widths.bytesTaken() >= room) {
            flush();
        }
        return from + count;
    }

    private static long countNulls(Column column, int count) {
        return column.values().mayHaveNulls()
                ? IntStream.range(0, count).filter(column::isNull).count()
                : 0;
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
        if (group == null) {
            return;
        }
        List<StoredPages> chunks = new ArrayList<>();
        for (int leaf = 0; leaf < nextDictionaryTry.length; leaf++) {
            StoredPages pages = group.chunks.get(leaf).finish();
            chunks.add(pages);
            if (!pages.hasDictionary() && triesDictionary(leaf)) {
                nextDictionaryTry[leaf] = rowsWritten + Math.max(ROWS_BETWEEN_TRIES, GROUPS_BETWEEN_TRIES * group.rows);
            }
        }
        layout.copies().forEach((copy, original) -> chunks.set(leafOf(copy), chunks.get(leafOf(original))));
        file.addRowGroup(group.rows, chunks, group.nestedNulls);
        rowsWritten += group.rows;
        group.memory.close();
        group = null;
    }

    /** Completes the file, and returns the statistics of its columns. */
    public List<ColumnSummary> finish() throws IOException {
        flush();
        return file.finish();
    }

    private int leafOf(int column) {
        return schema.columns().get(column).firstLeaf();
    }

    private boolean triesDictionary(int leaf) {
        return rowsWritten >= nextDictionaryTry[leaf];
    }

    private final class OpenGroup {
        final Arena memory = arena.newChild();
        final List<ChunkWriter> chunks = IntStream.range(0, schema.leaves().size())
                .mapToObj(leaf -> new ChunkWriter(schema.leaves().get(leaf), triesDictionary(leaf), buffers, memory))
                .toList();
        final long[] nestedNulls = new long[schema.columns().size()];
        long rows;
        long bytes;
    }
}
