package dev.tarn.internal.engine;

import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import java.time.Duration;

/** Gives back the memory that is kept for reuse, once it has gone unused for a while. */
record IdleMemory(MemoryBudget budget, BlockCache blocks) implements Runnable {
    static final Duration PERIOD = Duration.ofSeconds(15);
    /** Five minutes, so that a dashboard that refreshes each minute or two stays warm. */
    static final int PERIODS_IN_CACHE = 20;

    /** Ends a period. */
    @Override
    public void run() {
        try {
            budget.dropUnused();
            blocks.dropUnused(PERIODS_IN_CACHE);
        } catch (OutOfMemoryError e) {
            // The application has filled the heap. A timer that saw this would never call again.
        }
    }
}
