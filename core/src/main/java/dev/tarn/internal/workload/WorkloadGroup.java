package dev.tarn.internal.workload;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.settings.GroupSettings;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.runtime.pipeline.WorkerPool;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Statements that share workers and memory, and the queue in which they wait to begin. Thread-safe. */
public final class WorkloadGroup {
    /** Results that their readers never close would otherwise hold up the queue for ever. */
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

    private static final long CANCEL_CHECK_MILLIS = 20;

    private final String name;
    private final GroupSettings limits;
    private final WorkerPool workers;
    private final MemoryBudget budget;
    private final Runnable reclaim;
    private final Set<CountDownLatch> queue = new LinkedHashSet<>();
    private int running;
    private long refused;

    /** How busy a group is. */
    public record Load(int running, int queued, long refused) {}

    /** @param reclaim is run while places or memory are short, to free what nobody uses any more */
    public WorkloadGroup(
            String name, GroupSettings limits, WorkerPool allWorkers, MemoryBudget allMemory, Runnable reclaim) {
        this.reclaim = reclaim;
        this.name = name;
        this.limits = limits;
        this.workers = allWorkers.newGroup(limits.share(), limits.threads());
        this.budget = allMemory.newShare(limits.memory(), "workload." + name + ".memory");
    }

    public String name() {
        return name;
    }

    public GroupSettings limits() {
        return limits;
    }

    public WorkerPool workers() {
        return workers;
    }

    public MemoryBudget budget() {
        return budget;
    }

    /** Waits for a place, first come first served. The caller gives it back with {@link #leave}. */
    public void enter(Runnable checkCancelled) {
        if (load().running() >= limits.concurrency()
                || budget.wouldPass(0.5, 0)
                || budget.heap().wouldPass(0.5, 0)) {
            reclaim.run();
        }
        CountDownLatch admitted = new CountDownLatch(1);
        synchronized (this) {
            if (running < limits.concurrency()) {
                running++;
                return;
            }
            if (queue.size() >= limits.queue()) {
                throw busy("its queue of %d is full".formatted(limits.queue()));
            }
            queue.add(admitted);
        }
        try {
            await(admitted, checkCancelled);
        } catch (RuntimeException | Error e) {
            synchronized (this) {
                // The place may have been handed over just now.
                if (!queue.remove(admitted)) {
                    leave();
                }
            }
            throw e;
        }
    }

    private void await(CountDownLatch admitted, Runnable checkCancelled) {
        long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
        try {
            while (!admitted.await(CANCEL_CHECK_MILLIS, TimeUnit.MILLISECONDS)) {
                checkCancelled.run();
                reclaim.run();
                if (System.nanoTime() - deadline > 0) {
                    throw busy("this one has waited for a minute");
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Failures.cancelled();
        }
    }

    private synchronized TarnException busy(String reason) {
        refused++;
        return new TarnException(
                ErrorKind.BUSY,
                "Workload group '%s' is running its %d statements, and %s. Try again later, close results that are no longer read, or raise workload.%s.concurrency."
                        .formatted(name, limits.concurrency(), reason, name));
    }

    public synchronized void leave() {
        Iterator<CountDownLatch> first = queue.iterator();
        if (first.hasNext()) {
            first.next().countDown();
            first.remove();
        } else {
            running--;
        }
    }

    public synchronized Load load() {
        return new Load(running, queue.size(), refused);
    }
}
