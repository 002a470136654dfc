package dev.tarn.internal.engine;

import dev.tarn.internal.workload.Threads;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** The threads that wait for files, so that workers never have to. Idle ones end by themselves. */
final class IoPool implements Executor, AutoCloseable {
    private final ThreadPoolExecutor executor;

    IoPool(String name, int threads) {
        AtomicInteger numbers = new AtomicInteger();
        executor = new ThreadPoolExecutor(
                threads,
                threads,
                1,
                TimeUnit.MINUTES,
                new LinkedBlockingQueue<>(),
                work -> Threads.daemon("tarn-" + name + "-" + numbers.incrementAndGet(), work));
        executor.allowCoreThreadTimeOut(true);
    }

    @Override
    public void execute(Runnable work) {
        executor.execute(work);
    }

    /** Lets queued work finish, since it may own memory that it frees when it does. */
    @Override
    public void close() {
        executor.shutdown();
        try {
            executor.awaitTermination(1, TimeUnit.MINUTES);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
