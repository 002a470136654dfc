package dev.tarn.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tarn.internal.sql.Planner;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;

/**
 * Readies a new JVM for its first query, on spare threads. One loads the classes that queries usually need, ahead of the threads
 * that will use them, and another exercises the planner. Neither touches the warehouse, and a failure of either is dropped.
 */
final class Preloader implements AutoCloseable {
    /** Classes in the order of their first use. A name that is missing or out of date only costs time. */
    static final String CLASSES = "first-query-classes.txt";

    private static volatile boolean loaded;
    private static volatile boolean planned;

    private final Executor threads;
    private volatile boolean closed;

    Preloader(Executor threads) {
        this.threads = threads;
    }

    void loadClasses() {
        if (!loaded) {
            threads.execute(new FutureTask<>(() -> loaded = loadUntilClosed()));
        }
    }

    void exercise(Planner planner) {
        if (!planned) {
            threads.execute(new FutureTask<>(() -> planned = planner.warmUp(() -> closed)));
        }
    }

    private boolean loadUntilClosed() throws IOException {
        try (BufferedReader names = new BufferedReader(
                new InputStreamReader(requireNonNull(Preloader.class.getResourceAsStream(CLASSES)), UTF_8))) {
            for (String name = names.readLine(); name != null && !closed; name = names.readLine()) {
                link(name);
            }
        }
        return !closed;
    }

    /** Runs no static initializer. Calcite's refer to each other, and would deadlock if two threads entered them from different ends. */
    @SuppressWarnings("ReturnValueIgnored") // Reflection makes the JVM verify the class.
    private static void link(String name) {
        try {
            Class.forName(name, false, Preloader.class.getClassLoader()).getConstructors();
        } catch (ClassNotFoundException | LinkageError e) {
            // The application has another version of a library. A query that needs the class will say so.
        }
    }

    @Override
    public void close() {
        closed = true;
    }
}
