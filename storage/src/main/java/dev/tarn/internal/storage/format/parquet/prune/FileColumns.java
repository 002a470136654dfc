package dev.tarn.internal.storage.format.parquet.prune;

import dev.tarn.internal.storage.format.parquet.column.FileColumn;
import dev.tarn.internal.storage.format.parquet.mapping.ColumnSource;
import dev.tarn.internal.storage.format.parquet.mapping.ColumnSource.Stored;
import dev.tarn.internal.storage.format.parquet.meta.Chunk;
import dev.tarn.internal.storage.format.parquet.meta.Footer;
import dev.tarn.internal.storage.format.parquet.meta.RowGroup;
import dev.tarn.internal.vector.table.ColumnPath;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A table's columns as one file has them. A column is looked up when it is first asked for. For one thread. */
public final class FileColumns {
    private final Footer footer;
    private final List<ColumnSource> sources;
    private final Map<Integer, FileColumn> found = new HashMap<>();

    public FileColumns(Footer footer, List<ColumnSource> sources) {
        this.footer = footer;
        this.sources = sources;
    }

    public FileColumn get(int column) {
        return found.computeIfAbsent(column, this::find);
    }

    public FileColumn get(int column, RowGroup group) {
        return get(column).in(group);
    }

    /** Returns whether a column is a path that ends in a cast which may fail. */
    public boolean mayFail(int column) {
        return column >= 0
                && sources.get(column) instanceof ColumnSource.Part part
                && part.path().mayFail();
    }

    private FileColumn find(int column) {
        ColumnSource source = sources.get(column);
        if (source instanceof ColumnSource.Constant constant) {
            return new FileColumn.Constant(constant.type(), constant.value());
        }
        if (source instanceof Stored stored) {
            return FieldColumns.whole(footer.root().find(stored), stored);
        }
        ColumnPath path = ((ColumnSource.Part) source).path();
        if (sources.get(path.column()) instanceof Stored stored) {
            return FieldColumns.along(footer.root().find(stored), stored, path, 0);
        }
        FileColumn.Constant whole = (FileColumn.Constant) find(path.column());
        return whole.value() == null
                ? new FileColumn.Constant(path.type(), null)
                : new FileColumn.Computed(whole, path, 0);
    }

    /** Returns the chunks of a row group that hold some table columns, each once. Row ids and constants have none. */
    public List<Chunk> chunks(RowGroup group, Collection<Integer> wanted) {
        List<Chunk> chunks = new ArrayList<>();
        BitSet leaves = new BitSet();
        for (int column : wanted) {
            for (Chunk chunk : column == ScanRequest.ROW_ID
                    ? List.<Chunk>of()
                    : get(column, group).chunks(group)) {
                if (!leaves.get(chunk.leaf().index())) {
                    leaves.set(chunk.leaf().index());
                    chunks.add(chunk);
                }
            }
        }
        return chunks;
    }

    /** Returns what the footer says of a column in a row group. */
    public ColumnStats stats(RowGroup group, int column) {
        return get(column, group).stats(group);
    }

    /** Returns what the footer says of a column in the whole file. */
    public ColumnStats stats(int column) {
        return footer.rowGroups().stream()
                .map(group -> stats(group, column))
                .reduce(ColumnStats::union)
                .orElse(ColumnStats.UNKNOWN);
    }
}
