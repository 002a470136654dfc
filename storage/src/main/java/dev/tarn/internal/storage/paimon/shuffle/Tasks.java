package dev.tarn.internal.storage.paimon.shuffle;

import java.util.List;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the pieces of a sink's round. */
public final class Tasks {
    private Tasks() {}

    /** Returns tasks that each take one job after another, so that no more jobs hold memory than there are threads. */
    public static <T> List<BooleanSupplier> sharing(Queue<T> jobs, int threads, Function<T, BooleanSupplier> start) {
        return Stream.<BooleanSupplier>generate(() -> new BooleanSupplier() {
                    private @Nullable BooleanSupplier current;

                    @Override
                    public boolean getAsBoolean() {
                        if (current == null) {
                            T next = jobs.poll();
                            if (next == null) {
                                return true;
                            }
                            current = start.apply(next);
                        }
                        if (current.getAsBoolean()) {
                            current = null;
                        }
                        return false;
                    }
                })
                .limit(Math.min(threads, jobs.size()))
                .toList();
    }
}
