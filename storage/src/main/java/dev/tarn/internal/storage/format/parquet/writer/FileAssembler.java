package dev.tarn.internal.storage.format.parquet.writer;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.format.parquet.writer.chunk.ColumnSummary;
import dev.tarn.internal.storage.format.parquet.writer.chunk.Extremes;
import dev.tarn.internal.storage.format.parquet.writer.chunk.FileOutput;
import dev.tarn.internal.storage.format.parquet.writer.chunk.StoredPages;
import dev.tarn.internal.storage.format.parquet.writer.chunk.WrittenChunk;
import dev.tarn.internal.vector.data.memory.Arena;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts encoded row groups into one file, in the order in which they come, and sums up their statistics. Thread-safe. */
final class FileAssembler {
    private static final byte[] MAGIC = {'P', 'A', 'R', '1'};

    private final FileOutput file;
    private final Arena arena;
    private @Nullable FileSchema schema;
    private volatile @Nullable FileTail tail;
    private List<Extremes> leaves = List.of();
    private long[] nestedNulls = {};

    FileAssembler(OutputStream out, Arena arena) throws IOException {
        this.file = new FileOutput(out);
        this.arena = arena;
        file.write(MAGIC);
    }

    /** Returns the file's schema, which is the first that anyone proposes. There must be one before any row group. */
    synchronized FileSchema settle(Supplier<FileSchema> proposal) {
        if (schema == null) {
            schema = proposal.get();
            tail = new FileTail(schema, arena);
            leaves =
                    Stream.generate(Extremes::new).limit(schema.leaves().size()).toList();
            nestedNulls = new long[schema.columns().size()];
        }
        return schema;
    }

    /** @param nulls for each nested column, the rows in which it is NULL as a whole. Its leaves count more than those. */
    synchronized void addRowGroup(long rows, List<StoredPages> chunks, long[] nulls) throws IOException {
        long start = file.position();
        List<WrittenChunk> written = new ArrayList<>();
        for (int leaf = 0; leaf < chunks.size(); leaf++) {
            leaves.get(leaf).add(chunks.get(leaf).extremes());
            written.add(chunks.get(leaf)
                    .writeTo(file, requireNonNull(schema).leaves().get(leaf)));
        }
        requireNonNull(tail).addRowGroup(start, rows, written);
        for (int column = 0; column < nulls.length; column++) {
            nestedNulls[column] += nulls[column];
        }
    }

    synchronized long size() {
        return file.position();
    }

    long metadataBytes() {
        FileTail held = tail;
        return held == null ? 0 : held.heldBytes();
    }

    synchronized List<ColumnSummary> finish() throws IOException {
        requireNonNull(tail).writeTo(file);
        file.write(MAGIC);
        return IntStream.range(0, nestedNulls.length).mapToObj(this::summary).toList();
    }

    private ColumnSummary summary(int column) {
        FileSchema.Node node = requireNonNull(schema).columns().get(column);
        return node.children().isEmpty()
                ? schema.leaves().get(node.firstLeaf()).summary(leaves.get(node.firstLeaf()))
                : new ColumnSummary(null, null, nestedNulls[column]);
    }
}
