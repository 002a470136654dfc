package dev.tarn.internal.vector.data.failure;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Lets a long loop deep inside one step of a task notice that its statement has stopped. */
public final class Cancellation {
    /** A loop of cheap iterations checks once in so many. */
    private static final int ITERATIONS_PER_CHECK = 1 << 14;

    private static final ThreadLocal<@Nullable BooleanSupplier> STOPPED = new ThreadLocal<>();

    private Cancellation() {}

    /** Says whose work this thread does, until {@link #leave}. */
    public static void enter(BooleanSupplier stopped) {
        STOPPED.set(stopped);
    }

    public static void leave() {
        STOPPED.set(null);
    }

    /** Throws if the statement that this thread works for has stopped. */
    public static void check() {
        BooleanSupplier stopped = STOPPED.get();
        if (stopped != null && stopped.getAsBoolean()) {
            throw Failures.cancelled();
        }
    }

    /** Does the same now and then, given a number that counts a loop's iterations. */
    public static void checkAt(int iteration) {
        if (iteration % ITERATIONS_PER_CHECK == ITERATIONS_PER_CHECK - 1) {
            check();
        }
    }
}
