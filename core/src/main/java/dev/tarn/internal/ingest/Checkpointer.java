package dev.tarn.internal.ingest;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.statement.WriteExecutor;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.change.Committed;
import dev.tarn.internal.vector.table.change.NamedWriter;
import dev.tarn.internal.vector.table.change.Position;
import dev.tarn.internal.vector.table.lake.LakeTable;
import dev.tarn.internal.workload.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The thread that commits an ingest's rows, each exactly once. Thread-safe. */
final class Checkpointer {
    /** Failures that may pass, such as a full disk. The rows are kept, and tried again. */
    private static final Set<ErrorKind> PASSING =
            Set.of(ErrorKind.IO, ErrorKind.OUT_OF_MEMORY, ErrorKind.CONFLICT, ErrorKind.SNAPSHOT_EXPIRED);

    private static final Duration RETRY_AFTER = Duration.ofSeconds(1);

    private final Feed feed;
    private final Pace pace;

    private final IngestStatement statement;
    private final TargetWatch watch;
    private final NamedWriter writer;
    private final LakeTable target;
    private final Thread thread;

    /** Callers who wait for a checkpoint that the thread has not heard of yet. Guarded by this, as is {@link #ended}. */
    private final List<CompletableFuture<IngestState>> demands = new ArrayList<>();

    private @Nullable TarnException ended;
    private volatile boolean stopping;
    private volatile IngestState progress;

    private final List<CompletableFuture<IngestState>> owed = new ArrayList<>();
    private Position position;
    private @Nullable Attempt unfinished;
    private WriteExecutor.Outcome lastOutcome = WriteExecutor.Outcome.NOTHING;

    private record Attempt(Feed.Lot lot, Feed.Waiting waiting, Pace.Cause cause) {}

    Checkpointer(
            Feed feed, Pace pace, IngestStatement statement, TargetWatch watch, NamedWriter writer, Position position) {
        this.feed = feed;
        this.pace = pace;

        this.writer = writer;
        this.position = position;
        this.statement = statement;
        this.watch = watch;
        this.target = watch.recent().table();
        this.progress = IngestState.at(position.offsets());
        this.thread = Threads.daemon("tarn-ingest-" + writer.name(), this::work);
    }

    void start() {
        thread.start();
    }

    IngestState progress() {
        return progress;
    }

    /** Has the thread look at the feed at once. */
    void wake() {
        LockSupport.unpark(thread);
    }

    /** Waits until all that the feed has now is committed. */
    void checkpoint() {
        CompletableFuture<IngestState> done = new CompletableFuture<>();
        synchronized (this) {
            if (ended != null) {
                throw again(ended);
            }
            demands.add(done);
        }
        wake();
        try {
            Failures.await(done);
        } catch (TarnException e) {
            throw again(e);
        }
    }

    /** Returns a failure as a new exception: it then has the caller's stack, and try-with-resources can suppress it. */
    static TarnException again(TarnException failure) {
        return new TarnException(failure.kind(), String.valueOf(failure.getMessage()), failure);
    }

    static boolean mayPass(TarnException failure) {
        return PASSING.contains(failure.kind());
    }

    /** Ends the thread, and drops what is not committed. */
    void stop() {
        stopping = true;
        statement.close();
        wake();
        Threads.join(thread);
    }

    private void work() {
        TarnException fatal = null;
        while (!stopping && fatal == null) {
            try {
                fatal = stepOrReport();
            } catch (OutOfMemoryError whileReporting) {
                LockSupport.parkNanos(RETRY_AFTER.toNanos());
            }
        }
        end(fatal != null ? fatal : new TarnException(ErrorKind.MISUSE, "The ingest is closed"));
    }

    /** Returns the failure that ends the ingest, if the step meets one. */
    private @Nullable TarnException stepOrReport() {
        try {
            step();
        } catch (RuntimeException | Error e) {
            TarnException failure = Failures.translate(e);
            if (stopping) {
                return null;
            }
            progress = progress.failing(failure);
            feed.setFailure(failure);
            if (!mayPass(failure)) {
                return failure;
            }
            answer(failure);
            LockSupport.parkNanos(RETRY_AFTER.toNanos());
        }
        return null;
    }

    private void step() {
        synchronized (this) {
            owed.addAll(demands);
            demands.clear();
        }
        if (unfinished != null) {
            finish(unfinished);
            return;
        }
        Feed.Waiting waiting = feed.look(pace.room());
        progress = progress.recovered();
        Pace.Cause cause = waiting == null ? null : causeFor(waiting);
        if (waiting != null && cause != null) {
            unfinished = new Attempt(feed.take(), waiting, cause);
            finish(unfinished);
        }
        if (waiting == null || waiting.isAll()) {
            answer(null);
        }
        if (cause == null) {
            LockSupport.parkNanos(pace.pollNanos());
        }
    }

    private Pace.@Nullable Cause causeFor(Feed.Waiting waiting) {
        Pace.Cause cause = pace.due(waiting.bytes(), System.nanoTime() - waiting.since());
        return !owed.isEmpty() || (cause == null && !waiting.isAll()) ? Pace.Cause.DEMAND : cause;
    }

    private void finish(Attempt attempt) {
        long began = System.nanoTime();
        Position next = position.next(attempt.lot().offsets());
        long rows = attempt.lot().rowCount();
        WriteExecutor.Outcome outcome =
                commit(attempt.lot(), next, attempt.waiting().since());
        long visible = System.nanoTime();
        writer.complete(next);
        attempt.lot().acknowledge();

        position = next;
        unfinished = null;
        Duration lag = Duration.ofNanos(visible - attempt.waiting().since());
        if (rows > 0) {
            pace.learn(
                    attempt.waiting().bytes(),
                    System.nanoTime() - began,
                    outcome.committed().written());
        }
        progress = new IngestState(
                next.offsets(),
                progress.checkpoints() + 1,
                progress.rowsRead() + rows,
                progress.rowsWritten() + outcome.rows(),
                lag,
                outcome.committed().written().meanFileBytes(),
                pace.warnings(attempt.cause(), lag, outcome.committed().written()),
                null);
        attempt.lot().close();
        feed.setFailure(null);
    }

    /** An attempt that an ALTER TABLE overtakes is made again at once, for the new columns. */
    private WriteExecutor.Outcome commit(Feed.Lot lot, Position next, long since) {
        while (true) {
            TargetColumns columns = watch.latest();
            try {
                return commit(lot, columns, next, since);
            } catch (TarnException e) {
                if (stopping || watch.latest().schemaId() == columns.schemaId()) {
                    throw e;
                }
            }
        }
    }

    /** An attempt that failed may yet have committed, so the table is asked first. */
    private WriteExecutor.Outcome commit(Feed.Lot lot, TargetColumns columns, Position next, long since) {
        Position stored = writer.position();
        if (stored.equals(next)) {
            target.latest().writable().settle();
            return lastOutcome;
        }
        if (!stored.equals(position)) {
            throw new TarnException(
                    ErrorKind.INVALID_DATA,
                    "The position of writer '%s' on table %s has been changed by something else. Start the ingest again."
                            .formatted(writer.name(), target.name()));
        }
        lastOutcome = WriteExecutor.Outcome.NOTHING;
        if (lot.rowCount() > 0) {
            Table rows = lot.rows(columns);
            Map<String, String> properties = new HashMap<>(writer.begin(next));
            long arrived = System.currentTimeMillis()
                    - Duration.ofNanos(System.nanoTime() - since).toMillis();
            properties.put(Committed.FIRST_ROW_ARRIVED, Long.toString(arrived));
            lastOutcome = statement.run(columns, rows, properties);
        }
        return lastOutcome;
    }

    private void answer(@Nullable TarnException failure) {
        for (CompletableFuture<IngestState> caller : owed) {
            if (failure == null) {
                caller.complete(progress);
            } else {
                caller.completeExceptionally(failure);
            }
        }
        owed.clear();
    }

    private void end(TarnException cause) {
        synchronized (this) {
            ended = cause;
            owed.addAll(demands);
        }
        answer(cause);
        if (unfinished != null) {
            unfinished.lot().close();
        }
    }
}
