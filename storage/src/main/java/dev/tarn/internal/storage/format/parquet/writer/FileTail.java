package dev.tarn.internal.storage.format.parquet.writer;

import dev.tarn.internal.storage.format.parquet.writer.chunk.FileOutput;
import dev.tarn.internal.storage.format.parquet.writer.chunk.WrittenChunk;
import dev.tarn.internal.storage.format.parquet.writer.encode.HeapBytes;
import dev.tarn.internal.vector.data.memory.Arena;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SortingColumn;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/**
 * The page indexes, the bloom filters and the footer, which gather in memory while the row groups are written. A row
 * group's indexes and filters lie together, so that a lookup fetches them in one piece.
 */
final class FileTail {
    /** Readers parse this to learn which writers' faults to allow for. Raise the number on mending one. */
    private static final String CREATED_BY = "tarn version 1.0.0";

    /** Roughly the heap that the metadata of a chunk takes. */
    private static final int CHUNK_BYTES = 800;

    private final FileSchema schema;
    private final List<SortingColumn> order;
    private final Arena arena;
    private final HeapBytes indexes;
    private final List<RowGroup> groups = new ArrayList<>();

    FileTail(FileSchema schema, Arena parent) {
        this.schema = schema;
        this.order = schema.order();
        this.arena = parent.newChild();
        this.indexes = new HeapBytes(arena);
    }

    long heldBytes() {
        return arena.reservedBytes();
    }

    void addRowGroup(long start, long rows, List<WrittenChunk> chunks) throws IOException {
        arena.reserveHeap((long) CHUNK_BYTES * chunks.size());
        RowGroup group = new RowGroup(new ArrayList<>(), 0, rows).setFile_offset(start);
        for (WrittenChunk chunk : chunks) {
            group.addToColumns(withLocations(chunk));
            group.setTotal_byte_size(group.total_byte_size + chunk.meta().total_uncompressed_size);
            group.setTotal_compressed_size(group.total_compressed_size + chunk.meta().total_compressed_size);
        }
        for (int column = 0; column < chunks.size(); column++) {
            addFilters(chunks.get(column), group.columns.get(column));
        }
        order.forEach(group::addToSorting_columns);
        groups.add(group);
    }

    /** Until the file ends, offsets count from the first index. */
    private ColumnChunk withLocations(WrittenChunk written) throws IOException {
        int start = indexes.size();
        Util.writeOffsetIndex(written.locations(), indexes);
        return new ColumnChunk(0)
                .setMeta_data(written.meta())
                .setOffset_index_offset(start)
                .setOffset_index_length(indexes.size() - start);
    }

    private void addFilters(WrittenChunk written, ColumnChunk chunk) throws IOException {
        if (written.bounds() != null) {
            int start = indexes.size();
            Util.writeColumnIndex(written.bounds(), indexes);
            chunk.setColumn_index_offset(start).setColumn_index_length(indexes.size() - start);
        }
        if (written.bloom() != null) {
            int start = indexes.size();
            written.bloom().writeTo(indexes);
            chunk.meta_data.setBloom_filter_offset(start).setBloom_filter_length(indexes.size() - start);
        }
    }

    /** Writes all but the closing magic number. */
    void writeTo(FileOutput file) throws IOException {
        long first = file.position();
        file.write(indexes.array(), 0, indexes.size());
        for (RowGroup group : groups) {
            for (ColumnChunk chunk : group.columns) {
                chunk.setOffset_index_offset(first + chunk.offset_index_offset);
                if (chunk.isSetColumn_index_offset()) {
                    chunk.setColumn_index_offset(first + chunk.column_index_offset);
                }
                if (chunk.meta_data.isSetBloom_filter_offset()) {
                    chunk.meta_data.setBloom_filter_offset(first + chunk.meta_data.bloom_filter_offset);
                }
            }
        }
        HeapBytes footer = new HeapBytes(arena);
        Util.writeFileMetaData(metadata(), footer);
        footer.writeInt(footer.size());
        file.write(footer.array(), 0, footer.size());
    }

    private FileMetaData metadata() {
        long rows = groups.stream().mapToLong(RowGroup::getNum_rows).sum();
        return new FileMetaData(1, schema.elements(), rows, groups)
                .setCreated_by(CREATED_BY)
                .setKey_value_metadata(schema.properties())
                .setColumn_orders(
                        Collections.nCopies(schema.leaves().size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
    }
}
