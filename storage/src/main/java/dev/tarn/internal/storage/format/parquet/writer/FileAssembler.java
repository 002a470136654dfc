package dev.tarn.internal.storage.format.parquet.writer;

import dev.tarn.internal.vector.data.memory.Arena;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Puts encoded row groups into one file, in the order in which they come, and sums up their statistics. Thread-safe. */
final class FileAssembler {
    private static final byte[] MAGIC = {'P', 'A', 'R', '1'};

    private final FileSchema schema;
    private final FileOutput file;
    private final FileTail tail;
    private final List<Extremes> leaves;
    private final long[] nestedNulls;

    FileAssembler(FileSchema schema, OutputStream out, Arena arena) throws IOException {
        this.schema = schema;
        this.file = new FileOutput(out);
        this.tail = new FileTail(schema, arena);
        this.leaves =
                Stream.generate(Extremes::new).limit(schema.leaves().size()).toList();
        this.nestedNulls = new long[schema.columns().size()];
        file.write(MAGIC);
    }

    FileSchema schema() {
        return schema;
    }

    /** @param nulls for each nested column, the rows in which it is NULL as a whole. Its leaves count more than those. */
    synchronized void addRowGroup(long rows, List<StoredPages> chunks, long[] nulls) throws IOException {
        long start = file.position();
        List<WrittenChunk> written = new ArrayList<>();
        for (int leaf = 0; leaf < chunks.size(); leaf++) {
            leaves.get(leaf).add(chunks.get(leaf).extremes());
            written.add(chunks.get(leaf).writeTo(file, schema.leaves().get(leaf)));
        }
        tail.addRowGroup(start, rows, written);
        for (int column = 0; column < nulls.length; column++) {
            nestedNulls[column] += nulls[column];
        }
    }

    synchronized long size() {
        return file.position();
    }

    long metadataBytes() {
        return tail.heldBytes();
    }

    synchronized List<ColumnSummary> finish() throws IOException {
        tail.writeTo(file);
        file.write(MAGIC);
        return IntStream.range(0, nestedNulls.length).mapToObj(this::summary).toList();
    }

    private ColumnSummary summary(int column) {
        FileSchema.Node node = schema.columns().get(column);
        return node.children().isEmpty()
                ? schema.leaves().get(node.firstLeaf()).summary(leaves.get(node.firstLeaf()))
                : new ColumnSummary(null, null, nestedNulls[column]);
    }
}
