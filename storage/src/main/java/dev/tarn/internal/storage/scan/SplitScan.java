package dev.tarn.internal.storage.scan;

import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.Parts;
import dev.tarn.internal.vector.table.Scan;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * A scan of a list of splits, which readers take one at a time.
 *
 * <p>Under a top-N the most promising splits come first, and each is tested against the constraint as it stands when
 * a reader reaches it. Once the newest files have filled the top-N, the older ones are never opened.
 */
public final class SplitScan implements Scan {
    private final List<Split> splits;
    private final long[] firstRowIds;
    private final ScanRequest request;
    private final WorkQueue<SplitReader.Task> tasks;

    public SplitScan(List<? extends Split> splits, ScanRequest request) {
        this(splits, request, 0);
    }

    /** Numbers the rows from {@code firstRowId}, for a scan within a split or a wave after others. */
    public SplitScan(List<? extends Split> splits, ScanRequest request, long firstRowId) {
        this.splits = List.copyOf(splits);
        this.request = request;
        this.firstRowIds = new long[splits.size() + 1];
        firstRowIds[0] = firstRowId;
        for (int i = 0; i < splits.size(); i++) {
            firstRowIds[i + 1] = Math.addExact(firstRowIds[i], rowIds(splits.get(i)));
        }
        boolean byBucket = request.order() == null && request.uses(Shortcut.BUCKET_AFFINITY);
        this.tasks = new WorkQueue<>(
                tasksOf(IntStream.range(0, splits.size())),
                task -> byBucket ? task.split().affinity() : -1);
    }

    private SplitScan(SplitScan origin, ScanRequest request, List<SplitReader.Task> tasks) {
        this.splits = origin.splits;
        this.firstRowIds = origin.firstRowIds;
        this.request = request;
        this.tasks = new WorkQueue<>(tasks, task -> -1);
    }

    private List<SplitReader.Task> tasksOf(IntStream numbers) {
        List<SplitReader.Task> whole = numbers.mapToObj(
                        i -> new SplitReader.Task(i, splits.get(i), firstRowIds[i], null, new Claims(taskCount(i))))
                .toList();
        List<SplitReader.Task> all = new ArrayList<>(whole.size());
        for (SplitReader.Task task :
                VisitOrder.sort(whole, request, (each, column) -> each.split().stats(column))) {
            all.addAll(Collections.nCopies(taskCount(task.number()), task));
        }
        return all;
    }

    /** Returns how many readers may share a split, each with a task of its own. */
    public int taskCount(int split) {
        return splits.get(split).maxReaders();
    }

    /** Returns a scan of the splits with some numbers, whose rows keep their ids. */
    public SplitScan only(List<Integer> numbers) {
        return new SplitScan(this, request, tasksOf(numbers.stream().mapToInt(Integer::intValue)));
    }

    /** Returns how many row ids a split takes up. */
    public static long rowIds(Split split) {
        return Math.max(1, split.rowCount());
    }

    /** Returns the id of a split's first row, or for the number of splits the id after the last. */
    public long firstRowId(int split) {
        return firstRowIds[split];
    }

    @Override
    public int parallelism() {
        return tasks.size();
    }

    @Override
    public BatchReader newReader(Arena arena) {
        return new SplitReader(request, tasks, split -> split, arena.newChild()).continuous();
    }

    /** Returns a reader that stops after each task. */
    public Parts.Reader newTaskReader(IntUnaryOperator partOfSplit, Arena arena) {
        return new SplitReader(request, tasks, partOfSplit, arena.newChild());
    }

    long endRowId() {
        return firstRowIds[splits.size()];
    }

    @Override
    public Scan fetch(long[] rowIds, List<Integer> columns) {
        return fetch(List.of(this), rowIds, columns);
    }

    /** Fetches from scans of one request, each of whose rows are numbered on from the last one's. */
    static Scan fetch(List<SplitScan> scans, long[] rowIds, List<Integer> columns) {
        List<SplitReader.Task> fetches = new ArrayList<>();
        int next = 0;
        for (SplitScan scan : scans) {
            while (next < rowIds.length && rowIds[next] < scan.endRowId()) {
                long[] firsts = scan.firstRowIds;
                int found = Arrays.binarySearch(firsts, rowIds[next]);
                int split = found < 0 ? -found - 2 : found;
                Roaring64NavigableMap positions = new Roaring64NavigableMap();
                while (next < rowIds.length && rowIds[next] < firsts[split + 1]) {
                    positions.addLong(rowIds[next++] - firsts[split]);
                }
                fetches.add(
                        new SplitReader.Task(split, scan.splits.get(split), firsts[split], positions, new Claims(1)));
            }
        }
        SplitScan first = scans.get(0);
        return new SplitScan(
                first,
                new ScanRequest(columns, List.of(), null, first.request.shortcuts(), first.request.metrics()),
                fetches);
    }
}
