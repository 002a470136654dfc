package dev.tarn.internal.job;

import dev.tarn.internal.vector.data.failure.Failures;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Lets a few runs at a time write their rows, the one whose next tick is nearest first. When hundreds of jobs share a tick,
 * their commits would otherwise split the cores evenly, and a one-second job would wait for all of them. Thread-safe.
 */
final class WriteGate {
    /** A write that takes longer is large or waits for a store, and no longer holds up the others. */
    private static final Duration LAPSE = Duration.ofMillis(50);

    private final int places;
    private final Queue<Waiter> waiting = new PriorityQueue<>(Comparator.comparing(Waiter::deadline));
    private final Map<Waiter, Long> enteredAt = new HashMap<>();

    private record Waiter(Instant deadline, CountDownLatch admitted) {}

    WriteGate(int places) {
        this.places = places;
    }

    void pass(Instant deadline, Runnable checkCancelled, Runnable writing) {
        Waiter waiter = new Waiter(deadline, new CountDownLatch(1));
        try {
            join(waiter);
            while (!waiter.admitted().await(LAPSE.toMillis(), TimeUnit.MILLISECONDS)) {
                checkCancelled.run();
                admit();
            }
            writing.run();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Failures.cancelled();
        } finally {
            leave(waiter);
        }
    }

    private synchronized void join(Waiter waiter) {
        waiting.add(waiter);
        admit();
    }

    private synchronized void leave(Waiter waiter) {
        waiting.remove(waiter);
        enteredAt.remove(waiter);
        admit();
    }

    private synchronized void admit() {
        long now = System.nanoTime();
        enteredAt.values().removeIf(since -> now - since > LAPSE.toNanos());
        while (enteredAt.size() < places && !waiting.isEmpty()) {
            Waiter next = waiting.remove();
            enteredAt.put(next, now);
            next.admitted().countDown();
        }
    }
}
