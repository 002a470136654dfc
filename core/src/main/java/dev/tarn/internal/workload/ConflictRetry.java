package dev.tarn.internal.workload;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Redoes a write that another writer has got in the way of. Such a write has changed nothing, and may succeed on the tables as they are by now. */
public final class ConflictRetry {
    /** A write gives up only when it has used up both. */
    private static final int ATTEMPTS = 5;

    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private ConflictRetry() {}

    /** Writes by the first plan, and then by a new one from {@code planning} for as long as it meets a conflict. */
    public static <P> void redo(P first, Consumer<P> writing, Supplier<P> planning, Runnable checkCancelled) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        P plan = first;
        for (int attempt = 1; ; attempt++) {
            try {
                writing.accept(plan);
                return;
            } catch (TarnException e) {
                boolean conflicted = e.kind() == ErrorKind.CONFLICT || e.kind() == ErrorKind.SNAPSHOT_EXPIRED;
                if (!conflicted || (attempt >= ATTEMPTS && System.nanoTime() - deadline > 0)) {
                    throw e;
                }
            }
            checkCancelled.run();
            plan = planning.get();
        }
    }
}
