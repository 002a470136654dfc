package dev.tarn.internal.storage.paimon.merge;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.RowWidths;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.operator.sort.RowOrder;
import dev.tarn.internal.vector.operator.sort.SortSink;
import dev.tarn.internal.vector.operator.spill.Spill;
import dev.tarn.internal.vector.plan.SortKey;
import dev.tarn.internal.vector.runtime.pipeline.Inline;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Function;
import java.util.function.Supplier;

/** Reads sorted runs as one, keeping every row. */
public final class SortedMerge implements BatchReader {
    /*
     * The heap only notes which run each row comes from. When a run's batch is used up, each run's stretch is copied a
     * column at a time, and the ids of the output put the rows in order. Rows of one run alone are not copied.
     */

    /** The most that an open run holds: a batch of wide rows, in buffers that have grown by doubling, and its pages. */
    public static final long MEMORY_PER_RUN = 16 << 20;

    private static final int FEWEST_OPEN_RUNS = 2;
    private static final int MOST_OPEN_RUNS = 32;

    /** Copying spells out a dictionary's values, so wide rows go in smaller batches, of about this size. */
    private static final long BATCH_BYTES = 2 << 20;

    private final SortKey[] order;
    private final List<Cursor> cursors;

    /** No row can be placed until these have their next batch. */
    private final Queue<Cursor> starved;

    private final Cursor[] heap;
    private int inHeap;

    private final Cursor[] origins = new Cursor[Batch.MAX_ROWS];
    private final int[] ids = new int[Batch.MAX_ROWS];
    private final RowWidths widths = new RowWidths();
    private final RowStore output;

    private SortedMerge(List<BatchReader> runs, List<Type> types, List<SortKey> order, Arena arena) {
        this.order = order.toArray(SortKey[]::new);
        this.cursors = runs.stream().map(Cursor::new).toList();
        this.starved = new ArrayDeque<>(cursors);
        this.heap = new Cursor[runs.size()];
        this.output = new RowStore(types, arena);
    }

    /**
     * Returns all rows of some runs in order. Runs that are too many to be open at once are read one by one into a sort.
     *
     * @param order an order that each run has; its first column rises, with NULL first
     */
    public static BatchReader of(
            List<Function<Arena, BatchReader>> runs, List<Type> types, List<SortKey> order, Arena arena) {
        if (runs.size() > mostOpenRuns(arena.budget())) {
            BatchReader rows = Inline.sequence(runs.stream()
                    .<Supplier<BatchReader>>map(run -> () -> Inline.scoped(run, arena))
                    .toList());
            return sort(rows, types, order, arena);
        }
        return ofOpen(runs.stream().map(run -> arena.own(run.apply(arena))).toList(), types, order, arena);
    }

    public static int mostOpenRuns(MemoryBudget budget) {
        return (int) Math.max(FEWEST_OPEN_RUNS, Math.min(MOST_OPEN_RUNS, budget.limit() / 2 / MEMORY_PER_RUN));
    }

    /** Does the same as {@link #of} for runs that are open already, however many they are. */
    public static BatchReader ofOpen(List<BatchReader> runs, List<Type> types, List<SortKey> order, Arena arena) {
        return runs.size() == 1 ? runs.get(0) : new SortedMerge(runs, types, order, arena);
    }

    /** Sorts rows that come in any order, spilling if it must. */
    public static BatchReader sort(BatchReader rows, List<Type> types, List<SortKey> order, Arena arena) {
        SortSink sort = new SortSink(types, order, new Spill(arena.budget().spillDirectory()), arena);
        return Inline.sequence(List.of(
                () -> Inline.drain(rows, sort.newIntake()),
                () -> Inline.until(sort::finishStep),
                () -> sort.sorted(arena)));
    }

    @Override
    public Poll poll() {
        while (!starved.isEmpty()) {
            Cursor cursor = starved.element();
            Poll poll = cursor.reader.poll();
            if (poll instanceof Poll.Ready ready && !ready.batch().isEmpty()) {
                cursor.start(ready.batch());
                push(cursor);
            } else if (poll != Poll.Done.DONE) {
                return poll;
            }
            starved.remove();
        }
        return inHeap == 0 ? Poll.Done.DONE : new Poll.Ready(gather(interleave()));
    }

    /** Notes the origins of the next rows, until a run's batch ends, and returns how many they are. */
    private int interleave() {
        int rows = 0;
        for (long bytes = 0; rows < Batch.MAX_ROWS && bytes < BATCH_BYTES && starved.isEmpty(); ) {
            Cursor first = heap[0];
            bytes += first.rowBytes;
            origins[rows++] = first;
            if (!first.advance()) {
                starved.add(first);
                heap[0] = heap[--inHeap];
            }
            sinkTop();
        }
        return rows;
    }

    private Batch gather(int rows) {
        if (origins[0].pending() == rows) {
            return origins[0].takePending();
        }
        output.clear();
        for (Cursor cursor : cursors) {
            if (cursor.pending() > 0) {
                cursor.nextId = output.size();
                output.append(cursor.takePending());
            }
        }
        for (int row = 0; row < rows; row++) {
            ids[row] = origins[row].nextId++;
        }
        return output.select(ids, rows);
    }

    private void push(Cursor cursor) {
        int place = inHeap++;
        for (; place > 0 && cursor.precedes(heap[(place - 1) / 2]); place = (place - 1) / 2) {
            heap[place] = heap[(place - 1) / 2];
        }
        heap[place] = cursor;
    }

    private void sinkTop() {
        Cursor cursor = heap[0];
        int place = 0;
        for (int child = 1; child < inHeap; child = 2 * place + 1) {
            if (child + 1 < inHeap && heap[child + 1].precedes(heap[child])) {
                child++;
            }
            if (!heap[child].precedes(cursor)) {
                break;
            }
            heap[place] = heap[child];
            place = child;
        }
        heap[place] = cursor;
    }

    private final class Cursor {
        final BatchReader reader;
        private final Column[] keys = new Column[order.length];
        private Batch batch = Batch.EMPTY;
        private int row;
        private long prefix;

        /** The rows from here up to {@link #row} have their place, but have not been handed on. */
        private int firstPending;

        int nextId;

        /** The mean size of the first rows of the batch. */
        long rowBytes;

        Cursor(BatchReader reader) {
            this.reader = reader;
        }

        void start(Batch next) {
            batch = next;
            int sampled = widths.rowsReaching(next, BATCH_BYTES);
            rowBytes = widths.bytesTaken() / sampled;
            for (int key = 0; key < keys.length; key++) {
                keys[key] = next.column(order[key].column());
            }
            firstPending = 0;
            row = -1;
            advance();
        }

        boolean advance() {
            if (++row == batch.rows()) {
                return false;
            }
            prefix = keys[0].isNull(row) ? Long.MIN_VALUE : RowOrder.risingPrefix(keys[0].values(), keys[0].id(row));
            return true;
        }

        int pending() {
            return row - firstPending;
        }

        Batch takePending() {
            Batch taken = batch.slice(firstPending, pending());
            firstPending = row;
            return taken;
        }

        boolean precedes(Cursor other) {
            if (prefix != other.prefix) {
                return prefix < other.prefix;
            }
            for (int key = 0; key < keys.length; key++) {
                Column mine = keys[key];
                Column theirs = other.keys[key];
                int sign = RowOrder.compare(
                        order[key], mine.values(), mine.id(row), theirs.values(), theirs.id(other.row));
                if (sign != 0) {
                    return sign < 0;
                }
            }
            return false;
        }
    }
}
