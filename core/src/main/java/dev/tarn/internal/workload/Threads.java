package dev.tarn.internal.workload;

import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** The engine's own threads, none of which keeps the JVM from exiting. */
public final class Threads {
    private Threads() {}

    public static Thread daemon(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        return thread;
    }

    public static ThreadFactory named(String name) {
        return work -> daemon(name, work);
    }

    /** Waits for a thread, if there is one, to end. An interrupt is kept for later, since the thread may be using memory that is about to be freed. */
    public static void join(@Nullable Thread thread) {
        boolean interrupted = false;
        while (thread != null && thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
