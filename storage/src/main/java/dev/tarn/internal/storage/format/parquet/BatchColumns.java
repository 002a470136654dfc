package dev.tarn.internal.storage.format.parquet;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.format.parquet.column.ColumnReader;
import dev.tarn.internal.storage.format.parquet.column.GroupReaders;
import dev.tarn.internal.storage.format.parquet.column.Rows;
import dev.tarn.internal.storage.format.parquet.meta.RowGroup;
import dev.tarn.internal.storage.format.parquet.page.Decoding;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.ScanRequest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The columns of the batch that is being made. Each is read when first needed, for the rows that are left by then. */
final class BatchColumns {
    private final OpenFile file;
    private final RowGroup group;
    private final Decoding decoding;
    private final GroupReaders readers;
    private final Map<Integer, GroupReaders.Shared> byNumber = new HashMap<>();
    private final int[] offsets;
    private Rows rows = Rows.range(0, 0);

    BatchColumns(OpenFile file, RowGroup group, Decoding decoding) {
        this.file = file;
        this.group = group;
        this.decoding = decoding;
        this.readers = new GroupReaders(decoding, group);
        this.offsets = decoding.scratch().borrowInts();
    }

    Rows rows() {
        return rows;
    }

    void start(Rows candidates) {
        rows = candidates;
        readers.startBatch();
    }

    /** Takes a column that has been read some other way. */
    void supply(int column, Column values) {
        shared(column).supply(values);
    }

    /** Keeps the rows at some positions. The array must stay as it is until the batch is done with. */
    void keep(int[] positions, int count) {
        if (count < rows.count()) {
            rows = rows.select(positions, count, offsets);
            readers.keep(positions, count);
        }
    }

    /** Returns a batch of some columns, or null while it waits, having asked for all that they lack. */
    @Nullable
    Batch load(List<Integer> columns) {
        List<Column> batch = new ArrayList<>(columns.size());
        for (Integer column : columns) {
            Column values = read(column);
            if (values != null) {
                batch.add(values);
            }
        }
        return batch.size() == columns.size() ? new Batch(batch, rows.count()) : null;
    }

    private @Nullable Column read(Integer column) {
        try {
            return shared(column).read(rows);
        } catch (RuntimeException e) {
            // A value that a path's cast refuses is no fault of the file.
            boolean refused = e instanceof TarnException failure
                    && (failure.kind() == ErrorKind.INVALID_DATA || failure.kind() == ErrorKind.OUT_OF_RANGE)
                    && file.columns().mayFail(column);
            throw refused ? e : file.input().explain(e);
        }
    }

    ColumnReader reader(int column) {
        return shared(column).reader();
    }

    private GroupReaders.Shared shared(Integer column) {
        return byNumber.computeIfAbsent(
                column,
                key -> key == ScanRequest.ROW_ID
                        ? readers.share(rowIds())
                        : readers.shared(file.columns().get(key)));
    }

    private ColumnReader rowIds() {
        LongVector ids = (LongVector) decoding.scratch().borrowVector(Type.Scalar.BIGINT);
        long first = file.read().firstRowId() + group.firstRow();
        return wanted -> {
            ids.reset(wanted.count());
            for (int i = 0; i < wanted.count(); i++) {
                ids.set(i, first + wanted.get(i));
            }
            return Column.flat(ids);
        };
    }
}
