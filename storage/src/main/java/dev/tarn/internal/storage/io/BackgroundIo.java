package dev.tarn.internal.storage.io;

import dev.tarn.internal.vector.data.failure.Failures;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;

/** Runs a few steps that wait for a store side by side, and remembers the first that failed. Thread-safe. */
public final class BackgroundIo {
    private static final int MOST_RUNNING = 16;

    private final Executor io;
    private final Queue<CompletableFuture<?>> running = new ConcurrentLinkedQueue<>();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    /** Made beforehand, since a write must be closed even when the heap is full. */
    private final Runnable joining = this::joinAll;

    public BackgroundIo(Executor io) {
        this.io = io;
    }

    /** Starts a step. If the store is far behind, the caller takes the step itself. */
    public void start(IORunnable step) {
        running.removeIf(CompletableFuture::isDone);
        if (running.size() >= MOST_RUNNING) {
            run(step);
            return;
        }
        running.add(CompletableFuture.runAsync(() -> run(step), io));
    }

    private void run(IORunnable step) {
        try {
            step.run();
        } catch (IOException | RuntimeException | Error e) {
            failure.compareAndSet(null, e);
        }
    }

    /** Returns what to wait for, if a caller that must not block had better start no more. */
    public @Nullable CompletableFuture<?> backPressure() {
        running.removeIf(CompletableFuture::isDone);
        CompletableFuture<?>[] steps = running.toArray(CompletableFuture<?>[]::new);
        return steps.length < MOST_RUNNING / 2 ? null : CompletableFuture.anyOf(steps);
    }

    /** Throws if a step has failed so far. */
    public void check() throws IOException {
        Throwable first = failure.get();
        if (first instanceof IOException e) {
            throw e;
        } else if (first != null) {
            throw Failures.translate(first);
        }
    }

    /** Waits for all steps, however they end. An interrupt waits too. */
    public void await() {
        Failures.insist(joining);
    }

    private void joinAll() {
        running.forEach(CompletableFuture::join);
    }
}
