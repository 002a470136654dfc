package dev.tarn.internal.storage.parquet.writer;

import dev.tarn.internal.vector.memory.Arena;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.SortingColumn;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/** The page indexes and the footer, which gather in memory while the row groups are written. */
final class FileTail {
    /** Readers parse this to learn which writers' faults to allow for. Raise the number on mending one. */
    private static final String CREATED_BY = "tarn version 1.0.0";

    /** Roughly the heap that the metadata of a chunk takes. */
    private static final int CHUNK_BYTES = 800;

    private final List<ColumnFormat> columns;
    private final List<SortingColumn> order;
    private final Arena arena;
    private final HeapBytes bounds;
    private final HeapBytes locations;
    private final List<RowGroup> groups = new ArrayList<>();

    FileTail(List<ColumnFormat> columns, List<Integer> sortedBy, Arena parent) {
        this.columns = columns;
        this.order = sortedBy.stream()
                .map(column -> new SortingColumn(column, false, true))
                .toList();
        this.arena = parent.newChild();
        this.bounds = new HeapBytes(arena);
        this.locations = new HeapBytes(arena);
    }

    long heldBytes() {
        return arena.reservedBytes();
    }

    void addRowGroup(long start, long rows, List<WrittenChunk> chunks) throws IOException {
        arena.reserve((long) CHUNK_BYTES * chunks.size());
        RowGroup group = new RowGroup(new ArrayList<>(), 0, rows).setFile_offset(start);
        for (WrittenChunk chunk : chunks) {
            group.addToColumns(describe(chunk));
            group.setTotal_byte_size(group.total_byte_size + chunk.meta().total_uncompressed_size);
            group.setTotal_compressed_size(group.total_compressed_size + chunk.meta().total_compressed_size);
        }
        order.forEach(group::addToSorting_columns);
        groups.add(group);
    }

    /** Until the file ends, an index's offset counts from the first of its kind. */
    private ColumnChunk describe(WrittenChunk written) throws IOException {
        ColumnChunk chunk = new ColumnChunk(0).setMeta_data(written.meta());
        if (written.bounds() != null) {
            int start = bounds.size();
            Util.writeColumnIndex(written.bounds(), bounds);
            chunk.setColumn_index_offset(start).setColumn_index_length(bounds.size() - start);
        }
        int start = locations.size();
        Util.writeOffsetIndex(written.locations(), locations);
        return chunk.setOffset_index_offset(start).setOffset_index_length(locations.size() - start);
    }

    /** Writes all but the closing magic number. */
    void writeTo(FileOutput file) throws IOException {
        long firstBounds = file.position();
        file.write(bounds.array(), 0, bounds.size());
        long firstLocations = file.position();
        file.write(locations.array(), 0, locations.size());
        for (RowGroup group : groups) {
            for (ColumnChunk chunk : group.columns) {
                if (chunk.isSetColumn_index_offset()) {
                    chunk.setColumn_index_offset(firstBounds + chunk.column_index_offset);
                }
                chunk.setOffset_index_offset(firstLocations + chunk.offset_index_offset);
            }
        }
        HeapBytes footer = new HeapBytes(arena);
        Util.writeFileMetaData(metadata(), footer);
        footer.writeInt(footer.size());
        file.write(footer.array(), 0, footer.size());
    }

    private FileMetaData metadata() {
        List<SchemaElement> schema = new ArrayList<>(List.of(SchemaElements.root(columns.size())));
        columns.forEach(column -> schema.add(column.element()));
        long rows = groups.stream().mapToLong(RowGroup::getNum_rows).sum();
        return new FileMetaData(1, schema, rows, groups)
                .setCreated_by(CREATED_BY)
                .setColumn_orders(Collections.nCopies(columns.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
    }
}
