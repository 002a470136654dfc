package dev.tarn.internal.storage.format.parquet.writer;

import dev.tarn.internal.storage.format.parquet.writer.chunk.ChunkWriter;
import dev.tarn.internal.storage.format.parquet.writer.chunk.EncodingBuffers;
import dev.tarn.internal.storage.format.parquet.writer.chunk.StoredPages;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.RowWidths;
import dev.tarn.internal.vector.data.memory.Arena;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Encodes one thread's rows into row groups, and adds those to a file. */
final class RowGroupWriter {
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

    RowGroupWriter(FileLayout layout, FileSchema schema, FileAssembler file, Arena arena) {
        this.layout = layout;
        this.schema = schema;
        this.file = file;
        this.arena = arena;
        this.shredder = new Shredder(arena);
        this.buffers =
                EncodingBuffers.of(layout.sizes().pageBytes(), layout.sizes().pageRows(), layout.zstdLevel(), arena);
        this.nextDictionaryTry = new long[schema.leaves().size()];
    }

    /** As {@link ParquetWriter#write}. */
    int write(Batch batch, int from, int to) throws IOException {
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
        group.bytes += widths.bytesTaken() + shredder.takeAddedBytes();
        if (group.bytes >= layout.sizes().rowGroupBytes()) {
            flush();
        }
        return from + count;
    }

    private static long countNulls(Column column, int count) {
        return column.values().mayHaveNulls()
                ? IntStream.range(0, count).filter(column::isNull).count()
                : 0;
    }

    /** Ends the row group that is open, if one is. */
    void flush() throws IOException {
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
