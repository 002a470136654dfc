package dev.tarn.internal.storage.paimon.merge;

import dev.tarn.internal.storage.scan.Claims;
import dev.tarn.internal.storage.scan.Prefetch;
import dev.tarn.internal.storage.scan.Split;
import dev.tarn.internal.storage.scan.SplitRead;
import dev.tarn.internal.storage.scan.SplitScan;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.runtime.pipeline.Inline;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanMetrics.Counter;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Overlapping sorted runs of one bucket. A reader first finds the rows that lose, and then scans the files without them. */
public record MergedSplit(
        List<List<RunFile>> runs, IntFunction<ColumnStats> statistics, MergeCache cache, MergeCache.Key key)
        implements Split {

    /** Returns this, or else its files if the merge is remembered, so that they can be read in parallel. */
    public List<Split> resolve(ScanRequest request) {
        List<RoaringBitmap> losers = request.uses(Shortcut.MERGE_CACHE) ? cache.find(key) : null;
        if (losers != null) {
            return without(losers);
        }
        request.metrics().add(Counter.MERGED_RUNS, runs.size());
        return List.of(this);
    }

    @Override
    public ColumnStats stats(int column) {
        return statistics.apply(column);
    }

    @Override
    public long rowCount() {
        return files().mapToLong(file -> SplitScan.rowIds(file.whole())).sum();
    }

    @Override
    public BatchReader open(SplitRead read, Arena arena) {
        ScanRequest request = read.request();
        Roaring64NavigableMap positions = read.positions();
        if (positions != null) {
            // Rows that are fetched have won before.
            long[] rowIds = positions.stream()
                    .map(position -> read.firstRowId() + position)
                    .toArray();
            return new SplitScan(files().map(RunFile::whole).toList(), request, read.firstRowId())
                    .fetch(rowIds, request.columns())
                    .newReader(arena);
        }
        arena.reserveHeap(rowCount() / Byte.SIZE);
        Arena merging = arena.newChild();
        ScanRequest keys = keysOf(request);
        KeyMerge merge = new KeyMerge(runs, key.rule(), keys, merging);
        return Inline.sequence(List.of(() -> merge, () -> {
            merging.close();
            request.metrics().addWork(keys.metrics());
            List<RoaringBitmap> losers = merge.losers();
            if (keys.conditions().isEmpty() && request.uses(Shortcut.MERGE_CACHE)) {
                cache.put(key, losers);
            }
            return new SplitScan(without(losers), request, read.firstRowId()).newReader(arena);
        }));
    }

    /** Fetches for the merge and for the scan that follows it at once. The positions of a fetch are left to that scan. */
    @Override
    public List<Prefetch.Factory> remoteFiles() {
        return files().flatMap(file -> file.whole().remoteFiles().stream())
                .<Prefetch.Factory>map(file -> (read, arena) -> read.positions() != null
                        ? () -> null
                        : file.open(
                                new SplitRead(allOf(read.request()), 0, null, new Claims(1), read.workspace()), arena))
                .toList();
    }

    private ScanRequest allOf(ScanRequest request) {
        ScanRequest keys = keysOf(request);
        List<Integer> columns = new ArrayList<>(keys.columns());
        columns.addAll(request.columns());
        request.conditions().forEach(condition -> columns.addAll(condition.columns()));
        return new ScanRequest(columns, keys.conditions(), null, request.shortcuts(), request.metrics());
    }

    /** Keys that a condition spares the merge have no losers marked, but the same condition drops their rows later. */
    private ScanRequest keysOf(ScanRequest request) {
        MergeRule rule = key.rule();
        return new ScanRequest(
                rule.columns(request.paths().size()),
                request.conditions().stream().filter(rule::isOnKeys).toList(),
                null,
                request.shortcuts(),
                new ScanMetrics());
    }

    private Stream<RunFile> files() {
        return runs.stream().flatMap(List::stream);
    }

    private List<Split> without(List<RoaringBitmap> losers) {
        List<RunFile> files = files().toList();
        return IntStream.range(0, files.size())
                .mapToObj(i -> files.get(i).without(losers.get(i)))
                .toList();
    }
}
