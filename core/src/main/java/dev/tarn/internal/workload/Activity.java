package dev.tarn.internal.workload;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.text.SqlText;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One statement, as the system views show it. Its own thread changes it, and any may look. */
public final class Activity {
    private static final int LONGEST_SQL = 2000;

    private final long id;
    private final Instant started = Instant.now();
    private final long startedNanos = System.nanoTime();
    private volatile String sql;
    private volatile State state = State.PLANNING;
    private volatile @Nullable WorkloadGroup group;
    private volatile @Nullable ErrorKind error;
    private volatile long elapsedNanos = -1;
    private volatile boolean admitted;

    /** Where a statement stands. */
    public enum State {
        PLANNING,
        QUEUED,
        RUNNING,
        FINISHED,
        CANCELLED,
        FAILED
    }

    Activity(long id, String sql) {
        this.id = id;
        this.sql = sql.substring(0, Math.min(sql.length(), LONGEST_SQL));
    }

    /** Notes its group and, if {@code queues}, waits for a place there. */
    public void begin(WorkloadGroup chosen, boolean queues, Runnable checkCancelled) {
        // A write may have run a query to be planned.
        if (admitted && chosen != group) {
            admitted = false;
            requireNonNull(group).leave();
        }
        group = chosen;
        if (queues && !admitted) {
            state = State.QUEUED;
            chosen.enter(checkCancelled);
            admitted = true;
        }
        state = State.RUNNING;
    }

    void end(@Nullable ErrorKind failure) {
        elapsedNanos = System.nanoTime() - startedNanos;
        error = failure;
        state = failure == null ? State.FINISHED : failure == ErrorKind.CANCELLED ? State.CANCELLED : State.FAILED;
        if (admitted) {
            requireNonNull(group).leave();
            // Ending is repeated if the heap is full.
            admitted = false;
        }
    }

    void forgetText() {
        sql = "";
    }

    public long id() {
        return id;
    }

    /** Returns the start of the text, without its quoted strings and comments: they may hold secrets. */
    public String sql() {
        return SqlText.withoutStrings(sql);
    }

    public Instant started() {
        return started;
    }

    public State state() {
        return state;
    }

    public Optional<String> group() {
        return Optional.ofNullable(group).map(WorkloadGroup::name);
    }

    public Optional<ErrorKind> error() {
        return Optional.ofNullable(error);
    }

    public Duration elapsed() {
        return Duration.ofNanos(elapsedNanos < 0 ? System.nanoTime() - startedNanos : elapsedNanos);
    }
}
