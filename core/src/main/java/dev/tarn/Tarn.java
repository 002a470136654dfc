package dev.tarn;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.engine.Engine;
import dev.tarn.internal.job.JobHooks;
import dev.tarn.internal.job.TickRun;
import dev.tarn.internal.settings.Settings;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/**
 * An SQL engine over one Paimon warehouse.
 *
 * <pre>{@code
 * try (Tarn tarn = Tarn.open("/data/lake");
 *      Result events = tarn.query("SELECT * FROM logs.app_log WHERE device_id = ?", "d42")) {
 *     for (Row row : events) {
 *         System.out.println(row.getString("event_name"));
 *     }
 * }
 * }</pre>
 *
 * <p>An engine owns threads and caches, so open one and share it: all its methods are thread-safe. Every failure is a {@link dev.tarn.error.TarnException}.
 */
public final class Tarn implements AutoCloseable {
    private final Engine engine;
    private final Session shared;

    Tarn(Engine engine) {
        this.engine = engine;
        this.shared = newSession();
    }

    /** Opens a warehouse with the default settings. It is a directory or a location such as {@code s3://bucket/prefix}, and may be new. */
    public static Tarn open(String warehouse) {
        return builder(warehouse).open();
    }

    /** Does what {@link #open(String)} does. */
    public static Tarn open(Path warehouse) {
        return builder(warehouse).open();
    }

    /** Starts to open a warehouse with settings. */
    public static Builder builder(String warehouse) {
        return new Builder(requireNonNull(warehouse, "warehouse"));
    }

    /** Does what {@link #builder(String)} does. */
    public static Builder builder(Path warehouse) {
        return builder(warehouse.toAbsolutePath().toString());
    }

    /** Does what {@link Session#query} does, in a session that all callers of this engine share. */
    public Result query(String sql, @Nullable Object... parameters) {
        return shared.query(sql, parameters);
    }

    /** Does what {@link Session#execute} does, in a session that all callers of this engine share. */
    public long execute(String sql, @Nullable Object... parameters) {
        return shared.execute(sql, parameters);
    }

    /** Does what {@link Session#page} does, in a session that all callers of this engine share. */
    public Page page(String sql, int size, @Nullable String token, @Nullable Object... parameters) {
        return shared.page(sql, size, token, parameters);
    }

    /** Does what {@link Session#register(String, Class, Iterable)} does, in the session that {@link #query} uses. */
    public <R extends Record> void register(String name, Class<R> type, Iterable<? extends R> records) {
        shared.register(name, type, records);
    }

    /** Does the same for Arrow batches. */
    public void register(String name, VectorSchemaRoot batch, VectorSchemaRoot... more) {
        shared.register(name, batch, more);
    }

    /** Forgets such a table, and returns whether there was one. */
    public boolean unregister(String name) {
        return shared.unregister(name);
    }

    /**
     * Gives all sessions a scalar function. It is called on the workers, several at once, and never on NULL: the result is then NULL. Within one statement, equal arguments must give equal results.
     *
     * @throws dev.tarn.error.TarnException if the name is taken, or no SQL type suits a class
     */
    public <A, R> void createFunction(
            String name, Class<A> argument, Class<R> result, Function<? super A, ? extends @Nullable R> function) {
        createFunction(name, List.of(argument), result, values -> function.apply(argumentOf(values, 0)));
    }

    /** Does the same for two arguments. */
    public <A, B, R> void createFunction(
            String name,
            Class<A> first,
            Class<B> second,
            Class<R> result,
            BiFunction<? super A, ? super B, ? extends @Nullable R> function) {
        createFunction(
                name,
                List.of(first, second),
                result,
                values -> function.apply(argumentOf(values, 0), argumentOf(values, 1)));
    }

    /** Does the same for any number of arguments. */
    public <R> void createFunction(
            String name,
            List<Class<?>> arguments,
            Class<R> result,
            Function<List<Object>, ? extends @Nullable R> function) {
        engine.functions().define(name, List.copyOf(arguments), result, function);
    }

    /** {@code Class.cast} would refuse a box for {@code int.class}. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    private static <T> T argumentOf(List<Object> values, int index) {
        return (T) values.get(index);
    }

    /** Returns a session whose current database is {@code default}. A session costs next to nothing. */
    public Session newSession() {
        return new Session(engine.connect());
    }

    /**
     * Starts to set up a continuous write.
     *
     * @param writer names it among the writers of its table, so that it finds its position again after a restart
     */
    public Ingest.Builder ingest(String writer) {
        return new Ingest.Builder(engine.ingests(), shared.database(), requireNonNull(writer, "writer"));
    }

    Engine engine() {
        return engine;
    }

    /** Closes all ingests, cancels all statements, ends the engine's threads and frees its memory. Closing again does nothing. */
    @Override
    public void close() {
        try {
            engine.close();
        } finally {
            shared.close();
        }
    }

    /** Collects the settings of an engine. */
    public static final class Builder {
        private final String warehouse;
        private final Map<String, String> settings = new LinkedHashMap<>();

        private final List<Consumer<JobRun>> runListeners = new ArrayList<>();
        private final List<Consumer<JobResult>> resultHooks = new ArrayList<>();

        private Builder(String warehouse) {
            this.warehouse = warehouse;
        }

        /**
         * Sets one setting, such as {@code set("memory_limit", "512MiB")} or {@code set("threads", 4)}.
         *
         * @param value read as its {@code toString()}
         * @throws dev.tarn.error.TarnException if the name is unknown or the value does not fit it
         */
        public Builder set(String name, Object value) {
            String text = value.toString();
            Settings.parse(Map.of(name, text));
            settings.put(name.strip().toLowerCase(Locale.ROOT), text);
            return this;
        }

        /**
         * Adds a listener that is told how each run of a job in this engine has ended, failed checks included. It is called on the job's thread, and what it throws is only logged.
         */
        public Builder onJobRun(Consumer<JobRun> listener) {
            runListeners.add(requireNonNull(listener, "listener"));
            return this;
        }

        /**
         * Adds a hook that gets the rows of each job whose statement is a query, once they have passed its checks. If it throws, the run fails and is retried, so it may see a tick twice.
         */
        public Builder onJobResult(Consumer<JobResult> hook) {
            resultHooks.add(requireNonNull(hook, "hook"));
            return this;
        }

        public Tarn open() {
            return open(InstantSource.system());
        }

        Tarn open(InstantSource clock) {
            JobHooks hooks = new JobHooks(
                    clock,
                    runListeners.stream()
                            .<BiConsumer<String, TickRun>>map(
                                    listener -> (job, run) -> listener.accept(new JobRun(job, run)))
                            .toList(),
                    resultHooks.stream()
                            .<Consumer<JobHooks.Output>>map(hook -> output -> hook.accept(new JobResult(output)))
                            .toList());
            return new Tarn(Engine.open(warehouse, Settings.parse(settings), hooks));
        }
    }
}
