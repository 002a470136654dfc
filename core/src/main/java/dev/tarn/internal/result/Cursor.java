package dev.tarn.internal.result;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.runtime.Execution;
import java.lang.ref.Cleaner;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One statement, from before it is planned until it is closed. One thread runs and reads it; any may cancel, close or profile it. */
public final class Cursor implements AutoCloseable {
    /*
     * Batches are off-heap, so freeing one while it is read would crash the JVM. Hence all work on the statement's own
     * thread (planning, writing, waiting for a batch, copying out of it) holds the lock, and so does freeing. A thread
     * that closes first cancels, which takes no lock and wakes whoever holds it.
     *
     * Everything is freed as soon as the rows end or fail, so a forgotten close() costs nothing after the last row.
     */

    /** A small object and the reference to it. */
    private static final long OBJECT_BYTES = 28;

    private final ReentrantLock lock = new ReentrantLock();
    private final ZoneId zone;
    private final UnaryOperator<TarnException> explain;
    private final Runnable announceRelease;
    private final long started = System.nanoTime();
    private final List<String> warnings = new CopyOnWriteArrayList<>();

    private volatile boolean cancelled;
    private volatile @Nullable Duration timedOutAfter;
    private volatile Duration timeout = Duration.ZERO;
    private volatile @Nullable Execution running;
    private volatile @Nullable Execution profiled;
    private volatile long planningNanos = -1;
    private volatile long elapsedNanos = -1;
    private volatile Cleaner.@Nullable Cleanable watch;
    private volatile long lastRead;
    private volatile boolean dropped;

    private Columns columns;
    private OptionalLong updateCount = OptionalLong.empty();
    private Batch batch = Batch.EMPTY;
    private int position;
    private @Nullable TarnException failure;
    private boolean expectsRows;
    private boolean closed;

    /** Creates a cursor that calls {@code onRelease} once it holds nothing more, and lets {@code explain} reword its failure. */
    public Cursor(ZoneId zone, UnaryOperator<TarnException> explain, Consumer<Cursor> onRelease) {
        this.explain = explain;
        this.zone = zone;
        this.announceRelease = () -> onRelease.accept(this);
        this.columns = new Columns(List.of(), zone);
    }

    /** Plans and starts the statement. {@code work} calls {@link #planned}, and then the methods that say what it gives. */
    public void begin(Runnable work) {
        guarded(() -> {
            work.run();
            if (running == null) {
                release();
            }
            return true;
        });
    }

    /** Says, before the statement begins, that its caller takes it for a query. */
    public void expectRows() {
        expectsRows = true;
    }

    /** Refuses to write for such a caller, who would be told of a failure after the commit. */
    public void checkMayWrite(String statement) {
        if (expectsRows) {
            throw new TarnException(
                    ErrorKind.MISUSE,
                    statement + " is not a query, and was not run. Use executeUpdate or execute for it.");
        }
    }

    /** Sets, before the statement begins, how long it may take; zero for ever. */
    public void setTimeout(Duration time) {
        timeout = time;
    }

    public Duration timeout() {
        return timeout;
    }

    /** Cancels the statement because its time is up. */
    public void timeOut() {
        timedOutAfter = timeout;
        cancel();
    }

    /**
     * Closes the statement if the application drops {@code reader} before the rows end. A reader keeps itself reachable while it
     * reads, with {@link java.lang.ref.Reference#reachabilityFence}.
     */
    public void closeWhenDropped(Object reader) {
        if (!isReleased()) {
            lastRead = System.nanoTime();
            watch = Unreachable.whenDropped(reader, () -> {
                if (!isReleased()) {
                    dropped = true;
                    close();
                }
            });
        }
    }

    public boolean wasDropped() {
        return dropped;
    }

    /** Returns the {@link System#nanoTime} since which the application has had this result and asked for no batch. */
    public OptionalLong unreadSince() {
        return watch == null || lock.isLocked() ? OptionalLong.empty() : OptionalLong.of(lastRead);
    }

    /** Returns how it failed, to whoever is told of its release. */
    public @Nullable TarnException failure() {
        return failure;
    }

    /** Names the columns of rows that the statement hands over in some way of its own. */
    public Columns describe(List<Field> fields) {
        columns = new Columns(fields, zone);
        return columns;
    }

    private TarnException withCause(TarnException ending) {
        Duration after = timedOutAfter;
        return after == null || ending.kind() != ErrorKind.CANCELLED
                ? ending
                : new TarnException(
                        ErrorKind.TIMEOUT,
                        "The statement was stopped, because it took longer than its timeout of %d ms."
                                .formatted(after.toMillis()));
    }

    /** Marks the end of planning. */
    public void planned() {
        planningNanos = System.nanoTime() - started;
        checkNotCancelled();
    }

    /** Makes an execution's rows the statement's result. */
    public void stream(List<Field> fields, Execution execution) {
        columns = new Columns(fields, zone);
        updateCount = OptionalLong.empty();
        attach(execution);
    }

    /** Runs an execution to its end on behalf of the statement, and returns how many rows {@code sink} took. */
    public long consume(Execution execution, Consumer<Batch> sink) {
        try (execution) {
            attach(execution);
            long rows = 0;
            for (Batch next = execution.next(); next != null; next = execution.next()) {
                sink.accept(next);
                rows += next.rows();
            }
            checkNotCancelled();
            return rows;
        } finally {
            running = null;
        }
    }

    /** Does the same for a query that only serves planning, and that the statement's profile leaves out. */
    public long consumeUnprofiled(Execution execution, Consumer<Batch> sink) {
        Execution before = profiled;
        try {
            return consume(execution, sink);
        } finally {
            profiled = before;
        }
    }

    /** Runs an execution to its end, and returns the rows as physical values. They must fit the heap budget. */
    public List<List<@Nullable Object>> collect(Execution execution) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        consume(execution, next -> {
            for (int row = 0; row < next.rows(); row++) {
                List<@Nullable Object> values = new ArrayList<>(next.columns().size());
                for (Column column : next.columns()) {
                    values.add(column.getValue(row));
                }
                execution.reserveHeap(heapBytes(values));
                rows.add(values);
            }
        });
        return rows;
    }

    private static long heapBytes(@Nullable Object value) {
        if (value instanceof List<?> members) {
            return 2 * OBJECT_BYTES
                    + members.stream().mapToLong(Cursor::heapBytes).sum();
        }
        return OBJECT_BYTES + (value instanceof Bytes bytes ? OBJECT_BYTES / 2 + bytes.array().length : 0);
    }

    /** Notes something that the user should know, though the statement goes on. */
    public void warn(String warning) {
        warnings.add(warning);
    }

    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    public void wrote(long rows) {
        updateCount = OptionalLong.of(rows);
    }

    /** The first execution is the one to profile: a second only prints what EXPLAIN ANALYZE found. */
    private void attach(Execution execution) {
        running = execution;
        if (profiled == null) {
            profiled = execution;
        }
        checkNotCancelled();
    }

    public Columns columns() {
        return columns;
    }

    public OptionalLong updateCount() {
        return updateCount;
    }

    /** Waits until there is a row to read, or none is left. */
    public boolean hasNext() {
        return guarded(this::fill);
    }

    public @Nullable RowValues nextRow() {
        return guarded(() -> fill() ? new RowValues(columns, batch, position++) : null);
    }

    /** Lends the next rows to {@code reader}, or returns false if none are left. */
    public boolean nextBatch(Consumer<Batch> reader) {
        return guarded(() -> {
            if (!fill()) {
                return false;
            }
            reader.accept(batch.slice(position, batch.rows() - position));
            position = batch.rows();
            return true;
        });
    }

    /** Runs the statement to its end, dropping its rows. */
    public void drain() {
        boolean more = true;
        while (more) {
            more = nextBatch(dropped -> {});
        }
    }

    private boolean fill() {
        while (position == batch.rows()) {
            Execution execution = running;
            Batch next = execution == null ? null : execution.next();
            if (next == null) {
                release();
                return false;
            }
            lastRead = System.nanoTime();
            batch = next;
            position = 0;
        }
        return true;
    }

    /** The one path of every failure: it frees the statement, and is thrown again by each later read. */
    private <T extends @Nullable Object> T guarded(Supplier<T> step) {
        lock.lock();
        try {
            if (failure != null) {
                throw failure;
            }
            if (closed) {
                throw new TarnException(ErrorKind.MISUSE, "The result is closed");
            }
            if (!isReleased()) {
                checkNotCancelled();
            }
            return step.get();
        } catch (RuntimeException | Error e) {
            TarnException translated = Failures.translate(e);
            try {
                translated = withCause(explain.apply(translated));
            } finally {
                failure = translated;
                release();
            }
            throw translated;
        } finally {
            lock.unlock();
        }
    }

    /** Throws if the statement was cancelled, or its thread interrupted. */
    public void checkNotCancelled() {
        if (cancelled || Thread.currentThread().isInterrupted()) {
            throw Failures.cancelled();
        }
    }

    public StatementProfile profile() {
        long elapsed = isReleased() ? elapsedNanos : System.nanoTime() - started;
        long planning = planningNanos < 0 ? elapsed : Math.min(elapsed, planningNanos);
        Execution execution = profiled;
        return new StatementProfile(
                Duration.ofNanos(elapsed),
                Duration.ofNanos(planning),
                execution == null ? null : execution.profile(),
                warnings());
    }

    /** Makes the statement fail as soon as it can, without waiting for that. */
    public void cancel() {
        cancelled = true;
        Execution execution = running;
        if (execution != null) {
            execution.cancel();
        }
    }

    /** Cancels the statement, and waits until it holds nothing. Its reader learns that it was cancelled. */
    public void abort() {
        end(false);
    }

    @Override
    public void close() {
        end(true);
    }

    private void end(boolean byOwner) {
        cancel();
        lock.lock();
        try {
            if (byOwner) {
                closed = true;
            } else if (failure == null && !isReleased()) {
                failure = withCause(Failures.cancelled());
            }
            release();
        } finally {
            lock.unlock();
        }
    }

    private boolean isReleased() {
        return elapsedNanos >= 0;
    }

    private void release() {
        if (isReleased()) {
            return;
        }
        elapsedNanos = System.nanoTime() - started;
        Execution execution = running;
        running = null;
        batch = Batch.EMPTY;
        position = 0;
        try {
            if (execution != null) {
                execution.close();
            }
        } finally {
            Failures.insist(announceRelease);
            Cleaner.Cleanable watched = watch;
            if (watched != null) {
                watched.clean();
            }
        }
    }
}
