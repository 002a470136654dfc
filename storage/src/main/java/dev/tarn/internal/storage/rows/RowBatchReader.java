package dev.tarn.internal.storage.rows;

import dev.tarn.internal.storage.fs.FileFailures;
import dev.tarn.internal.storage.split.SplitRead;
import dev.tarn.internal.vector.batch.Batch;
import dev.tarn.internal.vector.batch.BatchReader;
import dev.tarn.internal.vector.batch.LongVector;
import dev.tarn.internal.vector.batch.Poll;
import dev.tarn.internal.vector.batch.RowFilter;
import dev.tarn.internal.vector.batch.Vector;
import dev.tarn.internal.vector.failure.Failures;
import dev.tarn.internal.vector.memory.Arena;
import dev.tarn.internal.vector.scan.ScanRequest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Serves a split through Paimon's row reader: an I/O thread makes batches, and the worker filters them exactly. */
public final class RowBatchReader implements BatchReader {
    private final RowSource source;
    private final SplitRead read;
    private final Executor io;
    /** The table columns that are read, in the order of the vectors. */
    private final List<Integer> columns;

    private final List<Vector> vectors;
    private final List<RowFilter> filters;
    private final LongVector rowIds;
    private final RowPump pump;
    private @Nullable CompletableFuture<Integer> pending;
    private long position;

    public RowBatchReader(RowSource source, RowType table, SplitRead read, Executor io, Arena arena) {
        this.source = source;
        this.read = read;
        this.io = io;
        this.columns = columnsToRead(read.request());
        RowType type =
                table.project(columns.stream().mapToInt(Integer::intValue).toArray());
        this.vectors = Vector.createAll(
                type.getFields().stream()
                        .map(field -> PaimonTypes.toTarn(field.type(), field.name()))
                        .toList(),
                // A buffer joins its arena when it first grows, and would then close before the pump that is filling
                // it.
                arena.newChild());
        this.filters = read.request().conditions().stream()
                .map(condition -> condition.newFilter(arena))
                .toList();
        this.rowIds = new LongVector(arena);
        this.pump = new RowPump(() -> source.open(type, read.request()), type, vectors);
    }

    private static List<Integer> columnsToRead(ScanRequest request) {
        Set<Integer> columns = new TreeSet<>(request.columns());
        request.conditions().forEach(condition -> columns.addAll(condition.columns()));
        columns.remove(ScanRequest.ROW_ID);
        // Not every format can count rows without a column.
        return columns.isEmpty() ? List.of(0) : List.copyOf(columns);
    }

    @Override
    public Poll poll() {
        if (pending == null) {
            pending = CompletableFuture.supplyAsync(this::fill, io);
        }
        if (!pending.isDone()) {
            return new Poll.Blocked(pending);
        }
        int rows = Failures.await(pending);
        if (rows == 0) {
            return Poll.Done.DONE;
        }
        pending = null;
        Batch batch = filter(wantedRows(rows));
        position += rows;
        return new Poll.Ready(project(batch, read.request().columns()));
    }

    private int fill() {
        try {
            return pump.fill();
        } catch (Exception e) {
            throw FileFailures.reading(source.name(), e);
        }
    }

    /** Returns the rows just read, or those of them that are to be fetched, with their ids as the last column. */
    private Batch wantedRows(int rows) {
        rowIds.reset(rows);
        for (int row = 0; row < rows; row++) {
            rowIds.set(row, read.firstRowId() + position + row);
        }
        List<Vector> all = new ArrayList<>(vectors);
        all.add(rowIds);
        Batch batch = Batch.flat(all, rows);
        Roaring64NavigableMap positions = read.positions();
        if (positions == null) {
            return batch;
        }
        int[] wanted = IntStream.range(0, rows)
                .filter(row -> positions.contains(position + row))
                .toArray();
        return batch.select(wanted, wanted.length);
    }

    private Batch filter(Batch rows) {
        Batch batch = rows;
        for (int i = 0; i < filters.size() && !batch.isEmpty(); i++) {
            int[] passing = new int[Batch.MAX_ROWS];
            int count = filters.get(i)
                    .select(project(batch, read.request().conditions().get(i).columns()), passing);
            batch = count == batch.rows() ? batch : batch.select(passing, count);
        }
        return batch;
    }

    private Batch project(Batch batch, List<Integer> wanted) {
        return new Batch(
                wanted.stream()
                        .map(column -> batch.column(
                                column == ScanRequest.ROW_ID
                                        ? columns.size()
                                        : Collections.binarySearch(columns, column)))
                        .toList(),
                batch.rows());
    }

    @Override
    public void close() {
        pump.close();
    }
}
