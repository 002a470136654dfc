package dev.tarn.internal.vector.pipeline;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Decides whose slice runs next on an engine's workers. Thread-safe.
 *
 * <p>Groups divide the time by their shares. Within a group a statement sinks through three levels as it uses time, and the
 * levels divide the group's time 16 : 4 : 1. So a lookup overtakes a scan without anyone saying which is which, and no scan
 * starves. In the first level the oldest statement goes first: short ones all end sooner when they do not take turns.
 */
final class Scheduler implements AutoCloseable {
    private static final long[] LEVEL_STARTS = {0, TimeUnit.MILLISECONDS.toNanos(50), TimeUnit.SECONDS.toNanos(1)};
    private static final int[] LEVEL_SHARES = {16, 4, 1};
    /** Whoever has been idle starts so far ahead, since a lookup is idle between its pipelines too. */
    private static final double HEAD_START_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition queued = lock.newCondition();
    private final List<Thread> workers = new ArrayList<>();
    private final int threads;
    private final Rivals<Group> groups = new Rivals<>();
    private final AtomicLong statements = new AtomicLong();
    private volatile int youngQueued;
    private int idle;
    private long slices;
    private boolean closed;

    /** One statement's use of the workers. */
    static final class Account {
        private final long number;
        private volatile long nanos;

        private Account(long number) {
            this.number = number;
        }

        private int level() {
            return nanos < LEVEL_STARTS[1] ? 0 : nanos < LEVEL_STARTS[2] ? 1 : 2;
        }
    }

    private record Slice(Runnable work, Account account, long rank, long number) {}

    /** Something that gets time by its share. */
    private abstract static class Claimant {
        final int share;
        /** The time that it has had, over its share. The lowest goes next. */
        double pass;

        Claimant(int share) {
            this.share = share;
        }

        abstract boolean isReady();
    }

    private static final class Rivals<T extends Claimant> {
        final List<T> all = new ArrayList<>();
        private double now;

        @Nullable
        T next() {
            T best = null;
            for (T each : all) {
                if (each.isReady()) {
                    // Time not asked for is not saved up.
                    each.pass = Math.max(each.pass, now - HEAD_START_NANOS / each.share);
                    best = best == null || each.pass < best.pass ? each : best;
                }
            }
            now = best == null ? now : Math.max(now, best.pass);
            return best;
        }
    }

    private static final class Level extends Claimant {
        final Queue<Slice> slices =
                new PriorityQueue<>(Comparator.comparingLong(Slice::rank).thenComparingLong(Slice::number));

        Level(int share) {
            super(share);
        }

        @Override
        boolean isReady() {
            return !slices.isEmpty();
        }
    }

    /** Statements that share a part of the workers. */
    static final class Group extends Claimant {
        private final int threads;
        private final Rivals<Level> levels = new Rivals<>();
        private int waiting;
        private int running;

        private Group(int share, int threads) {
            super(share);
            this.threads = threads;
            Arrays.stream(LEVEL_SHARES).mapToObj(Level::new).forEach(levels.all::add);
        }

        @Override
        boolean isReady() {
            return waiting > 0 && running < threads;
        }
    }

    Scheduler(int threads) {
        this.threads = threads;
    }

    Group newGroup(int share, int mostThreads) {
        lock.lock();
        try {
            Group group = new Group(share, mostThreads);
            groups.all.add(group);
            return group;
        } finally {
            lock.unlock();
        }
    }

    Account newAccount() {
        return new Account(statements.incrementAndGet());
    }

    /** Returns whether a statement that has run for long should end its slice early, because a young one waits. */
    boolean shouldYield(Account account) {
        return youngQueued > 0 && account.level() > 0;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Written only under the lock.
    void submit(Group group, Account account, Runnable work) {
        lock.lock();
        try {
            if (closed) {
                throw new RejectedExecutionException("the workers have ended");
            }
            int level = account.level();
            group.levels.all.get(level).slices.add(new Slice(work, account, level == 0 ? account.number : 0, slices++));
            group.waiting++;
            youngQueued += level == 0 ? 1 : 0;
            if (idle > 0) {
                queued.signal();
            }
            if (workers.size() < threads) {
                Thread worker = new Thread(this::work, "tarn-worker-" + (workers.size() + 1));
                worker.setDaemon(true);
                workers.add(worker);
                worker.start();
            }
        } finally {
            lock.unlock();
        }
    }

    private void work() {
        lock.lock();
        try {
            while (!closed) {
                Group group = groups.next();
                if (group == null) {
                    idle++;
                    queued.awaitUninterruptibly();
                    idle--;
                } else {
                    runNextOf(group);
                }
            }
        } finally {
            // If an error has ended this thread, the next slice starts another.
            workers.remove(Thread.currentThread());
            lock.unlock();
        }
    }

    /** Is called with the lock, and lets go of it meanwhile. */
    @SuppressWarnings({"NonAtomicVolatileUpdate", "LockNotBeforeTry"})
    private void runNextOf(Group group) {
        Level level = requireNonNull(group.levels.next());
        Slice slice = level.slices.remove();
        group.waiting--;
        group.running++;
        youngQueued -= slice.rank() > 0 ? 1 : 0;
        lock.unlock();
        long start = System.nanoTime();
        try {
            slice.work().run();
        } finally {
            long nanos = System.nanoTime() - start;
            // One statement's interrupt must not reach the next.
            Thread.interrupted();
            lock.lock();
            slice.account().nanos += nanos;
            level.pass += (double) nanos / level.share;
            group.pass += (double) nanos / group.share;
            if (group.running-- == group.threads && group.waiting > 0 && idle > 0 && group.threads < threads) {
                queued.signal();
            }
        }
    }

    /** Waits for the workers to end. */
    @Override
    public void close() {
        List<Thread> ending;
        lock.lock();
        try {
            closed = true;
            queued.signalAll();
            ending = List.copyOf(workers);
        } finally {
            lock.unlock();
        }
        try {
            for (Thread worker : ending) {
                worker.join(TimeUnit.MINUTES.toMillis(1));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
