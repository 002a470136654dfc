package dev.tarn.internal.engine;

import dev.tarn.internal.result.Cursor;
import dev.tarn.internal.settings.Settings;
import dev.tarn.internal.storage.catalog.Warehouse;
import dev.tarn.internal.vector.type.Field;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One user of an engine: a current database, settings, and the statements in progress. Thread-safe. */
public final class Client implements AutoCloseable {
    private final Engine engine;
    private final OpenCursors cursors = new OpenCursors("The session is closed");
    private final HeldSnapshots held;
    private volatile String database = Warehouse.DEFAULT_DATABASE;

    private volatile Settings settings;

    Client(Engine engine) {
        this.engine = engine;
        this.settings = engine.settings();
        this.held = new HeldSnapshots(engine.leases());
    }

    /** Returns the engine's settings, as SET has changed them. */
    Settings settings() {
        return settings;
    }

    synchronized void set(String name, @Nullable String value) {
        settings = settings.with(name, value, engine.settings());
        if (!settings.holdSnapshots()) {
            held.release();
        }
    }

    HeldSnapshots held() {
        return held;
    }

    /** Starts a query, or runs any other statement to its end. */
    public Cursor start(String sql, List<@Nullable Object> parameters) {
        return start(sql, parameters, cursor -> {});
    }

    /** Does the same, and first shows the cursor to {@code watcher}, which can then cancel it at any stage. */
    public Cursor start(String sql, List<@Nullable Object> parameters, Consumer<Cursor> watcher) {
        return begin(watcher, runner -> new Dispatcher(engine, this, runner, sql, parameters).run());
    }

    /** Returns rows of Java values as if a query had. */
    public Cursor list(List<Field> fields, List<List<@Nullable Object>> rows) {
        return begin(cursor -> {}, runner -> runner.stream(Listing.of(fields, rows)));
    }

    Cursor begin(Consumer<Cursor> watcher, Consumer<StatementRunner> work) {
        StatementPins pins = new StatementPins(engine.leases());
        Cursor cursor = new Cursor(settings.timeZone(), pins::explain, ended -> {
            pins.close();
            forget(ended);
        });
        watcher.accept(cursor);
        cursor.begin(() -> {
            engine.cursors().add(cursor);
            cursors.add(cursor);
            work.accept(new StatementRunner(engine, this, cursor, pins));
        });
        return cursor;
    }

    private void forget(Cursor cursor) {
        cursors.remove(cursor);
        engine.cursors().remove(cursor);
    }

    public String database() {
        return database;
    }

    public void use(String name) {
        use(engine.catalogs().find(name));
    }

    void use(Catalogs.Place place) {
        database = place.spelled();
    }

    /** Returns the statement that started last among those in progress. */
    public Optional<Cursor> latest() {
        return cursors.list().stream().reduce((earlier, later) -> later);
    }

    public void cancel() {
        cursors.list().forEach(Cursor::cancel);
    }

    @Override
    public void close() {
        cursors.close();
        held.release();
    }
}
