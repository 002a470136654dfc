package dev.tarn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.job.JobHooks;
import dev.tarn.internal.settings.Settings;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.function.Executable;

/** What tests may see of an engine and its results beyond the public API. */
public final class Probes {
    private Probes() {}

    /** Checks that no statement holds memory, by the budget's count and by Arrow's. */
    public static void assertNothingHeld(Tarn tarn) {
        MemoryBudget budget = tarn.engine().budget();
        assertThat(budget.usedBytes()).as("bytes reserved").isZero();
        assertThat(budget.allocator().getAllocatedMemory())
                .as("bytes allocated")
                .isZero();
    }

    /** Opens a warehouse through a file system of the test's own. */
    public static Tarn open(java.nio.file.Path warehouse, Map<String, String> settings, FileStore files) {
        return new Tarn(dev.tarn.internal.engine.Engine.open(
                warehouse.toString(), Settings.parse(settings), files, JobHooks.NONE));
    }

    /** Opens a warehouse whose jobs go by a clock of the test's own, and run only when {@link #runJob} says. */
    public static Tarn open(Tarn.Builder builder, java.time.InstantSource clock) {
        return builder.open(clock);
    }

    /** Does all that a job has to do by now. */
    public static void runJob(Tarn tarn, String name) {
        tarn.engine().jobs().drive(name, java.time.Duration.ZERO);
    }

    /** Waits until a condition holds, and fails if it does not within three minutes. Beside other tests, new processes on two cores can take over one. */
    public static void await(String what, BooleanSupplier condition) {
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(3);
        while (!condition.getAsBoolean()) {
            assertThat(deadline - System.nanoTime())
                    .as("time left to wait for " + what)
                    .isPositive();
            LockSupport.parkNanos(10_000_000);
        }
    }

    public static long peakBytes(Tarn tarn) {
        return tarn.engine().budget().peakBytes();
    }

    public static long statementBytes(Tarn tarn) {
        return tarn.engine().budget().allocator().getAllocatedMemory();
    }

    /** Returns the heap that statements have reserved. */
    public static long heapBytes(Tarn tarn) {
        return tarn.engine().budget().heap().reservedBytes();
    }

    public static long cacheBytes(Tarn tarn) {
        return tarn.engine().cacheBytes();
    }

    /** Runs a query, and returns each row as {@link #line} writes it. */
    public static List<String> lines(Tarn tarn, String sql, Object... parameters) {
        try (Result result = tarn.query(sql, parameters)) {
            return lines(result);
        }
    }

    public static List<String> lines(Result result) {
        return result.stream().map(Probes::line).toList();
    }

    /** Writes a row's values between bars. */
    public static String line(Row row) {
        return IntStream.range(0, row.size())
                .mapToObj(column -> row.isNull(column)
                        ? "NULL"
                        : row.getString(column).isEmpty() ? "(empty)" : row.getString(column))
                .collect(Collectors.joining(" | "));
    }

    /** Runs a query to its end, and returns its profile. */
    public static Profile profile(Tarn tarn, String sql, Object... parameters) {
        try (Result result = tarn.query(sql, parameters)) {
            result.forEach(row -> {});
            return result.profile();
        }
    }

    /** Returns the failure that {@code action} must end in. */
    public static TarnException failure(ErrorKind kind, Executable action) {
        TarnException failure = Assertions.assertThrows(TarnException.class, action);
        if (failure.kind() != kind) {
            throw new AssertionError("expected " + kind + ", but got " + failure.kind(), failure);
        }
        return failure;
    }
}
