package dev.tarn.internal.vector.pipeline;

import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.batch.Poll;
import dev.tarn.internal.vector.failure.Failures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The tasks of one statement, which fail and stop together. Thread-safe. */
public final class TaskGroup {
    /*
     * Stopping must not free memory under a running task, yet must not wait for a blocked one either, whose bytes may
     * take long. So we count only the tasks that are on a worker right now. Once stopped, no task gets on again, and
     * whoever brings the count to zero runs the clean-up.
     */

    private static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private final WorkerPool pool;
    private final Scheduler.Account account;
    private final Consumer<TarnException> onFailure;
    private final CompletableFuture<@Nullable Void> idle = new CompletableFuture<>();
    private volatile boolean stopped;
    private int running;

    public TaskGroup(WorkerPool pool, Consumer<TarnException> onFailure) {
        this.pool = pool;
        this.account = pool.scheduler().newAccount();
        this.onFailure = onFailure;
    }

    int threads() {
        return pool.threads();
    }

    /** Completes once the group is stopped and none of its tasks will touch memory again. */
    public CompletableFuture<?> idle() {
        return idle;
    }

    /** Drops every task at its next step. */
    public void stop() {
        boolean last;
        synchronized (this) {
            stopped = true;
            last = running == 0;
        }
        if (last) {
            idle.complete(null);
        }
    }

    /** Queues a task. {@code then} runs on the worker that finishes it, unless the group has stopped. */
    void submit(Task task, Runnable then) {
        if (stopped) {
            return;
        }
        try {
            pool.execute(account, () -> runSlice(task, then));
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task meets a failure itself, on its next step.
    private void runSlice(Task task, Runnable then) {
        if (!enter()) {
            return;
        }
        try {
            long deadline = System.nanoTime() + SLICE_NANOS;
            Poll outcome;
            do {
                outcome = task.step();
            } while (outcome instanceof Poll.Ready
                    && !stopped
                    && System.nanoTime() - deadline < 0
                    && !pool.scheduler().shouldYield(account));

            if (outcome instanceof Poll.Blocked blocked) {
                blocked.until().whenComplete((result, failure) -> submit(task, then));
            } else if (outcome instanceof Poll.Ready) {
                submit(task, then);
            } else {
                then.run();
            }
        } catch (Throwable failure) {
            fail(failure);
        } finally {
            leave();
        }
    }

    private void fail(Throwable failure) {
        onFailure.accept(Failures.translate(failure));
        stop();
    }

    private synchronized boolean enter() {
        if (!stopped) {
            running++;
        }
        return !stopped;
    }

    private void leave() {
        boolean last;
        synchronized (this) {
            last = --running == 0 && stopped;
        }
        if (last) {
            idle.complete(null);
        }
    }
}
