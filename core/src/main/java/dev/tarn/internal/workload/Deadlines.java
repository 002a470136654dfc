package dev.tarn.internal.workload;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Runs what is due at a time, as when a statement times out, on one thread. Thread-safe. */
public final class Deadlines implements AutoCloseable {
    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, Threads.named("tarn-timer"), new ThreadPoolExecutor.DiscardPolicy());

    public Deadlines() {
        timer.setRemoveOnCancelPolicy(true);
    }

    /** Returns what to cancel once the action is no longer wanted. */
    public Future<?> after(Duration time, Runnable action) {
        return timer.schedule(action, time.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Repeats an action until this is closed. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void every(Duration period, Runnable action) {
        timer.scheduleWithFixedDelay(action, period.toNanos(), period.toNanos(), TimeUnit.NANOSECONDS);
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
