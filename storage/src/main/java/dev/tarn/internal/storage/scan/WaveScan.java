package dev.tarn.internal.storage.scan;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.Scan;
import dev.tarn.internal.vector.table.ScanRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A scan that is planned a wave of splits at a time, each when the readers have taken all of the one before. So a top-N that is
 * filled early never plans the rest, and a scan of a million files does not hold them all.
 */
public final class WaveScan implements Scan {
    private final Planner planner;
    private final int parallelism;
    private final boolean isFetched;

    /** The waves so far, if their rows may be fetched. */
    private final List<SplitScan> past = new ArrayList<>();

    private CompletableFuture<Optional<SplitScan>> latest;

    /** It is called by one thread at a time. */
    @FunctionalInterface
    public interface Planner {
        /** Starts to plan the next wave, whose rows are numbered from an id. Gives nothing at the end. */
        CompletableFuture<Optional<SplitScan>> next(long firstRowId);
    }

    public WaveScan(SplitScan first, Planner rest, int parallelism, ScanRequest request) {
        this.planner = rest;
        this.parallelism = parallelism;
        this.isFetched = request.columns().contains(ScanRequest.ROW_ID);
        this.latest = CompletableFuture.completedFuture(keep(Optional.of(first)));
    }

    private synchronized Optional<SplitScan> keep(Optional<SplitScan> wave) {
        wave.filter(any -> isFetched).ifPresent(past::add);
        return wave;
    }

    /** Returns the latest wave, or the next if that is the one that the caller has finished. */
    @SuppressWarnings("ReferenceEquality")
    private CompletableFuture<Optional<SplitScan>> after(@Nullable CompletableFuture<Optional<SplitScan>> finished) {
        CompletableFuture<Long> start = new CompletableFuture<>();
        CompletableFuture<Optional<SplitScan>> next;
        synchronized (this) {
            if (latest != finished) {
                return latest;
            }
            next = start.thenCompose(planner::next).thenApply(this::keep);
            latest = next;
        }
        // Outside the lock, since other readers must not block while this one plans.
        start.complete(requireNonNull(finished).join().orElseThrow().endRowId());
        return next;
    }

    @Override
    public int parallelism() {
        return parallelism;
    }

    @Override
    public BatchReader newReader(Arena arena) {
        return new Reader(arena.newChild());
    }

    @Override
    public synchronized Scan fetch(long[] rowIds, List<Integer> columns) {
        return SplitScan.fetch(past, rowIds, columns);
    }

    private final class Reader implements BatchReader {
        private final Arena arena;
        private @Nullable CompletableFuture<Optional<SplitScan>> wave;
        private @Nullable BatchReader rows;

        Reader(Arena arena) {
            this.arena = arena;
        }

        @Override
        public Poll poll() {
            if (wave == null) {
                wave = after(null);
            }
            if (rows == null) {
                if (!wave.isDone()) {
                    return new Poll.Blocked(wave);
                }
                Optional<SplitScan> planned = Failures.await(wave);
                if (planned.isEmpty()) {
                    return Poll.Done.DONE;
                }
                rows = planned.get().newReader(arena);
            }
            Poll poll = rows.poll();
            if (poll != Poll.Done.DONE) {
                return poll;
            }
            rows.close();
            rows = null;
            wave = after(wave);
            return Poll.NOTHING_YET;
        }

        @Override
        public void close() {
            arena.close();
        }
    }
}
