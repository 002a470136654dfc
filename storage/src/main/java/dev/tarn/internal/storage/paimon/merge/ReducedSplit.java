package dev.tarn.internal.storage.paimon.merge;

import dev.tarn.internal.storage.scan.BatchFilter;
import dev.tarn.internal.storage.scan.Claims;
import dev.tarn.internal.storage.scan.Prefetch;
import dev.tarn.internal.storage.scan.Split;
import dev.tarn.internal.storage.scan.SplitRead;
import dev.tarn.internal.storage.scan.SplitScan;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.mergetree.compact.PartialUpdateMergeFunction;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.RowType;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Overlapping sorted runs of one bucket, of a table whose merge engine makes rows that no file holds. Only conditions on the key
 * reach the files, and the others are tested on the merged rows.
 */
public record ReducedSplit(TableSchema schema, List<List<RunFile>> runs, IntFunction<ColumnStats> statistics)
        implements Split {

    @Override
    public ColumnStats stats(int column) {
        return statistics.apply(column);
    }

    @Override
    public long rowCount() {
        return runs.stream().mapToLong(ReducedSplit::rowIds).sum();
    }

    private static long rowIds(List<RunFile> run) {
        return run.stream().mapToLong(file -> SplitScan.rowIds(file.whole())).sum();
    }

    @Override
    public BatchReader open(SplitRead read, Arena arena) {
        List<Integer> columns = columnsToMerge(read.request());
        RecordLayout layout = new RecordLayout(
                schema,
                schema.logicalRowType()
                        .project(columns.stream().mapToInt(Integer::intValue).toArray()));
        BatchReader sorted = SortedMerge.of(
                scans(recordsFor(read.request()), read.firstRowId()),
                layout.storedTypes(),
                StoredRecords.order(schema, layout.columns()),
                arena);
        BatchReader merged = StoredRecords.reduce(schema, layout, sorted, arena);
        BatchFilter filter = new BatchFilter(read.request(), columns, arena);
        return () -> {
            Poll poll = merged.poll();
            return poll instanceof Poll.Ready ready && !ready.batch().isEmpty()
                    ? new Poll.Ready(filter.apply(wantedRows(ready.batch(), layout, read)))
                    : poll;
        };
    }

    private List<Function<Arena, BatchReader>> scans(ScanRequest records, long firstRowId) {
        List<Function<Arena, BatchReader>> scans = new ArrayList<>();
        long next = firstRowId;
        for (List<RunFile> run : runs) {
            scans.add(new SplitScan(run.stream().map(RunFile::whole).toList(), records, next)::newReader);
            next += rowIds(run);
        }
        return scans;
    }

    /** Returns the records that are rows of the table, or those of them that are to be fetched, with their ids as the last column. */
    private static Batch wantedRows(Batch records, RecordLayout layout, SplitRead read) {
        Roaring64NavigableMap positions = read.positions();
        int[] wanted = new int[records.rows()];
        int count = 0;
        for (int row = 0; row < records.rows(); row++) {
            if (layout.kind(records, row).isAdd()
                    && (positions == null || positions.contains(layout.rowId(records, row) - read.firstRowId()))) {
                wanted[count++] = row;
            }
        }
        Batch rows = layout.withOnlyRowIds(records);
        return count == records.rows() ? rows : rows.select(wanted, count);
    }

    /** Returns the columns that a request needs, and those that decide how they are merged, rising. */
    private List<Integer> columnsToMerge(ScanRequest request) {
        RowType table = schema.logicalRowType();
        Set<String> names = new HashSet<>(schema.trimmedPrimaryKeys());
        names.addAll(new CoreOptions(schema.options()).sequenceField());
        // Whichever columns are read, a sequence group may delete the row.
        schema.options().keySet().stream()
                .filter(PartialUpdateMergeFunction::isSequenceGroupOption)
                .forEach(group -> names.addAll(PartialUpdateMergeFunction.sequenceGroupOrderingFields(group)));
        return Stream.concat(names.stream().map(table::getFieldIndex), BatchFilter.columnsNeeded(request).stream())
                .distinct()
                .sorted()
                .toList();
    }

    private ScanRequest recordsFor(ScanRequest request) {
        RowType table = schema.logicalRowType();
        int width = table.getFieldCount();
        List<Integer> keys =
                schema.primaryKeys().stream().map(table::getFieldIndex).toList();
        List<Integer> columns = new ArrayList<>(columnsToMerge(request));
        columns.addAll(List.of(width, width + 1, width + 2, ScanRequest.ROW_ID));
        return new ScanRequest(
                columns,
                request.conditions().stream()
                        .filter(condition -> condition.isPure() && keys.containsAll(condition.columns()))
                        .toList(),
                null,
                request.shortcuts(),
                request.metrics());
    }

    /** Fetches from all runs at once, where the merge would ask one after another. */
    @Override
    public List<Prefetch.Factory> remoteFiles() {
        return runs.stream()
                .flatMap(List::stream)
                .flatMap(file -> file.whole().remoteFiles().stream())
                .<Prefetch.Factory>map(file -> (read, arena) -> file.open(
                        new SplitRead(recordsFor(read.request()), 0, null, new Claims(1), read.workspace()), arena))
                .toList();
    }
}
