package dev.tarn.internal.storage.paimon.shuffle;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.RowWidths;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.operator.spill.Spill;
import java.util.List;
import java.util.Queue;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * An external sort by destination and key, whose result all workers read at once. Each task sorts its own rows into runs.
 * The order is then cut into ranges, and each worker merges one range of all runs at a time, for a {@link GroupWriter}.
 */
public final class SortedRuns implements Sink {
    private static final int MOST_OPEN_RUNS = 128;
    private static final int FEWEST_OPEN_RUNS = 4;
    private static final long SMALLEST_PIECE = 8 << 10;

    /** All tasks' sorts together take this part of the heap budget. */
    private static final int HEAP_SHARE = 4;

    private final RunFormat format;
    private final Output output;
    private final long share;
    private final int threads;
    private final Arena arena;
    private final PieceStore pieces;
    private final long pieceBytes;
    private final int fanIn;
    private final Queue<Run> runs = new ConcurrentLinkedQueue<>();
    private final SortedMap<Long, Long> bytesByDestination = new TreeMap<>();
    private boolean writing;

    /** What becomes of the sorted rows. Thread-safe. */
    public interface Output {
        /**
         * Starts on the rows of a destination.
         *
         * @param bytes about how many they have
         * @param arena closes once the writer has finished
         */
        GroupWriter open(long destination, long bytes, Arena arena);

        /** Returns whether several writers may share a large destination, each with a range of its keys. */
        boolean takesParts();
    }

    /** Takes rows of one destination, in order. For one thread. */
    public interface GroupWriter {
        void write(Batch rows);

        void finish();
    }

    /** @param share the bytes that one task may use for sorting, and later for merging */
    public SortedRuns(RunFormat format, Output output, long share, int threads, Arena arena) {
        this.format = format;
        this.output = output;
        this.share = share;
        this.threads = threads;
        this.arena = arena;
        this.pieces = new PieceStore(format.types(), arena);
        this.pieceBytes = Math.max(SMALLEST_PIECE, Math.min(Spill.chunkBytes(arena), share / 64));
        long heapPerRun = (long) PieceStore.VECTOR_BYTES * format.types().size();
        long fitting = Math.min(share / pieceBytes, heapPerTask() / heapPerRun);
        this.fanIn = (int) Math.max(FEWEST_OPEN_RUNS, Math.min(MOST_OPEN_RUNS, fitting));
    }

    @Override
    public Intake newIntake() {
        // A buffer may take twice what it holds.
        return new RunBuilder(this, share / 2, heapPerTask(), arena.newChild());
    }

    @Override
    public List<BooleanSupplier> nextRound() {
        if (writing || runs.isEmpty()) {
            return List.of();
        }
        if (runs.size() > fanIn) {
            return reduction();
        }
        writing = true;
        List<Run> all = List.copyOf(runs);
        Queue<RangePlanner.Range> ranges = new ConcurrentLinkedQueue<>(new RangePlanner(all, format, pieceBytes, arena)
                .plan(bytesByDestination, threads, output.takesParts()));
        return Tasks.sharing(
                ranges,
                threads,
                range -> new RangeTask(
                        memory -> new RangeReader(all, format, range.start(), range.end(), memory),
                        (destination, memory) -> output.open(
                                destination,
                                Math.min(range.bytes(), requireNonNull(bytesByDestination.get(destination))),
                                memory),
                        arena));
    }

    /** Merges no more runs than it takes to leave few enough, and on all workers. */
    private List<BooleanSupplier> reduction() {
        int excess = runs.size() - fanIn;
        int width = Math.min(fanIn, 1 + (excess + threads - 1) / threads);
        Queue<List<Run>> merges = new ConcurrentLinkedQueue<>();
        for (; excess > 0 && runs.size() >= width; excess -= width - 1) {
            merges.add(Stream.generate(runs::remove).limit(width).toList());
        }
        return Tasks.sharing(merges, threads, this::merging);
    }

    private BooleanSupplier merging(List<Run> inputs) {
        Arena memory = arena.newChild();
        RunAppender merged = new RunAppender(memory);
        RangeTask task = new RangeTask(
                reading -> new RangeReader(inputs, format, Bound.START, Bound.END, reading),
                (destination, unused) -> merged,
                memory);
        return () -> {
            if (!task.getAsBoolean()) {
                return false;
            }
            merged.store();
            runs.add(merged.run);
            inputs.forEach(run -> run.parts().forEach(part -> part.piece().discard()));
            memory.close();
            return true;
        };
    }

    private long heapPerTask() {
        return arena.budget().heap().limit() / HEAP_SHARE / threads;
    }

    public long share() {
        return share;
    }

    public int threads() {
        return threads;
    }

    public RunFormat format() {
        return format;
    }

    PieceStore pieces() {
        return pieces;
    }

    long pieceBytes() {
        return pieceBytes;
    }

    void add(Run run) {
        runs.add(run);
    }

    /** Notes the destinations of some sorted rows. */
    synchronized void count(Batch rows, long rowBytes) {
        for (int from = 0, to = 1; from < rows.rows(); from = to++) {
            long destination = Run.destinationOf(rows, from);
            while (to < rows.rows() && Run.destinationOf(rows, to) == destination) {
                to++;
            }
            bytesByDestination.merge(destination, (to - from) * rowBytes, Long::sum);
        }
    }

    /** Makes a run of rows that come in order. */
    private final class RunAppender implements GroupWriter {
        private final Run run = new Run();
        private final RowWidths widths = new RowWidths();
        private final RowStore piece;

        RunAppender(Arena memory) {
            this.piece = new RowStore(format.types(), memory);
        }

        @Override
        public void write(Batch rows) {
            for (int from = 0; from < rows.rows(); ) {
                Batch fitting = rows.slice(from, Math.min(rows.rows() - from, Batch.MAX_ROWS - piece.size()));
                int count = widths.rowsReaching(fitting, pieceBytes - piece.byteSize());
                piece.append(fitting.slice(0, count));
                from += count;
                if (piece.size() == Batch.MAX_ROWS || piece.byteSize() >= pieceBytes) {
                    store();
                }
            }
        }

        @Override
        public void finish() {}

        void store() {
            if (piece.size() > 0) {
                run.add(piece.batchAt(0), pieces.add(piece));
                piece.clear();
            }
        }
    }
}
