package dev.tarn.internal.vector.operator.sort;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.operator.RowWindow;
import dev.tarn.internal.vector.operator.spill.Spill;
import dev.tarn.internal.vector.operator.spill.SpillFile;
import dev.tarn.internal.vector.plan.SortKey;
import dev.tarn.internal.vector.runtime.pipeline.Inline;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sorts all of its input. Short of memory, a task merges the runs it holds into one on disk. */
public sealed class SortSink implements Sink permits TopNSink {
    /** A run is sorted in one step, so it is kept short enough not to delay other tasks or a cancellation. */
    private static final int RUN_ROWS = 32_768;
    /** Sorting a run copies it, so it is also kept to a small share of the memory. */
    private static final int RUN_CHUNKS = 16;
    /** Each run on disk needs a chunk in memory while it is merged. */
    private static final int MAX_DISK_RUNS = 48;

    final RowOrder order;
    private final List<Type> types;
    private final Spill spill;
    private final SpillFile file;
    private final Arena arena;
    private final Queue<RowStore> memoryRuns = new ConcurrentLinkedQueue<>();
    private final Queue<SortedRun> diskRuns = new ConcurrentLinkedQueue<>();
    private @Nullable DiskMerge reduction;

    public SortSink(List<Type> types, List<SortKey> keys, Spill spill, Arena arena) {
        this.types = types;
        this.order = new RowOrder(keys);
        this.spill = spill;
        this.file = spill.newFile(arena);
        this.arena = arena;
    }

    @Override
    public Intake newIntake() {
        return new RunMaker();
    }

    /** Merges runs on disk until few enough are left to read at once. */
    @Override
    public final boolean finishStep() {
        if (reduction != null && reduction.step()) {
            return false;
        }
        if (diskRuns.size() <= MAX_DISK_RUNS) {
            return true;
        }
        reduction = new DiskMerge(
                Stream.generate(diskRuns::remove).limit(MAX_DISK_RUNS).toList());
        return false;
    }

    /** Returns the rows in order, once the sink has finished. */
    public final BatchReader sorted(Arena memory) {
        if (memoryRuns.size() == 1 && diskRuns.isEmpty()) {
            return memoryRuns.element().reader();
        }
        List<SortedRun> runs = Stream.concat(memoryRuns.stream().map(SortedRun::inMemory), diskRuns.stream())
                .toList();
        return new RunMerger(runs, order, new RowStore(types, memory), 2 * Spill.chunkBytes(memory));
    }

    /** Returns the rows in order from an offset on. Those before it are not merged, unless some runs are on disk. */
    public final BatchReader sortedFrom(long offset, Arena memory) {
        if (!diskRuns.isEmpty()) {
            return Inline.through(sorted(memory), new RowWindow(offset, Long.MAX_VALUE).newOperator());
        }
        List<RowStore> runs = List.copyOf(memoryRuns);
        return new RunMerger(
                runs.stream().map(SortedRun::inMemory).toList(),
                RunSplit.of(runs, order, offset),
                order,
                new RowStore(types, memory),
                2 * Spill.chunkBytes(memory));
    }

    final RowStore newStore() {
        return new RowStore(types, arena);
    }

    /** Adds the first {@code limit} rows of a store as a run. */
    final void addRun(RowStore unsorted, int limit) {
        if (unsorted.size() > 0) {
            memoryRuns.add(RunSorter.sort(unsorted, order, limit, newStore()));
        }
    }

    private final class RunMaker implements Intake {
        private final Arena memory = arena.newChild();
        private final RowStore unsorted = new RowStore(types, memory);
        private final List<RowStore> runs = new ArrayList<>();
        private @Nullable DiskMerge spilling;

        @Override
        public void add(Batch batch) {
            unsorted.append(batch);
            if (spill.isNeeded(memory)) {
                endRun();
                unsorted.close();
                spilling = new DiskMerge(runs.stream().map(SortedRun::inMemory).toList());
                runs.clear();
            } else if (unsorted.size() >= RUN_ROWS || unsorted.byteSize() >= RUN_CHUNKS * Spill.chunkBytes(arena)) {
                endRun();
            }
        }

        private void endRun() {
            if (unsorted.size() > 0) {
                runs.add(RunSorter.sort(unsorted, order, Integer.MAX_VALUE, new RowStore(types, memory)));
                unsorted.clear();
            }
        }

        @Override
        public boolean catchUp() {
            if (spilling != null && !spilling.step()) {
                spilling = null;
            }
            return spilling != null;
        }

        @Override
        public void finish() {
            endRun();
            unsorted.close();
            memoryRuns.addAll(runs);
        }
    }

    /** Turns some runs into one on disk. */
    private final class DiskMerge {
        private final RunMerger merger;
        private final List<SpillFile.Chunk> chunks = new ArrayList<>();

        DiskMerge(List<SortedRun> runs) {
            this.merger = new RunMerger(runs, order, newStore(), Spill.chunkBytes(arena));
        }

        /** Writes a chunk, or returns false having added the finished run. */
        boolean step() {
            RowStore rows = merger.next();
            if (rows == null) {
                diskRuns.add(SortedRun.onDisk(chunks, file, newStore()));
                return false;
            }
            return chunks.add(file.write(rows));
        }
    }
}
