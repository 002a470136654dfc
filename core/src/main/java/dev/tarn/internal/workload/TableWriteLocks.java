package dev.tarn.internal.workload;

import dev.tarn.internal.vector.data.failure.Failures;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/**
 * Grants an engine's writers a lock on each table, in the order in which they came. Commits would be safe without it,
 * but all writers except one would do their work in vain. Thread-safe.
 */
public final class TableWriteLocks {
    private static final long CANCEL_CHECK_MILLIS = 50;

    private final Map<String, Deque<Thread>> queues = new HashMap<>();

    /** Waits for the table, and runs {@code work} while no other thread has it. */
    public void take(String table, Runnable checkCancelled, Runnable work) {
        try {
            await(table, checkCancelled);
            work.run();
        } finally {
            leave(table);
        }
    }

    private synchronized void await(String table, Runnable checkCancelled) {
        Deque<Thread> queue = queues.computeIfAbsent(table, unused -> new ArrayDeque<>());
        queue.add(Thread.currentThread());
        while (!Thread.currentThread().equals(queue.peek())) {
            checkCancelled.run();
            try {
                wait(CANCEL_CHECK_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw Failures.cancelled();
            }
        }
    }

    private synchronized void leave(String table) {
        queues.computeIfPresent(table, (unused, queue) -> {
            queue.remove(Thread.currentThread());
            return queue.isEmpty() ? null : queue;
        });
        notifyAll();
    }
}
