package dev.tarn.internal.engine;

import org.jspecify.annotations.Nullable;

/** What closing needs of a thread. */
public final class Threads {
    private Threads() {}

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
