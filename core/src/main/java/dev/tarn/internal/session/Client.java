package dev.tarn.internal.session;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.catalog.Catalogs;
import dev.tarn.internal.result.Cursor;
import dev.tarn.internal.result.OpenCursors;
import dev.tarn.internal.result.Unreachable;
import dev.tarn.internal.settings.Settings;
import dev.tarn.internal.sql.statement.Description;
import dev.tarn.internal.statement.ChangeRunner;
import dev.tarn.internal.statement.ConstantPlans;
import dev.tarn.internal.statement.Dispatcher;
import dev.tarn.internal.statement.SessionState;
import dev.tarn.internal.statement.StatementContext;
import dev.tarn.internal.vector.data.memory.HeapClaim;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.table.Table;
import java.lang.ref.Cleaner;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One user of an engine, with the statements that it has in progress. Thread-safe. */
public final class Client implements AutoCloseable {

    private final SessionState state;
    private final StatementLauncher launcher;
    private final Dispatcher dispatcher;
    private final Catalogs catalogs;
    private final MemoryBudget budget;
    private final OpenCursors cursors = new OpenCursors("The session is closed");
    private final Cleaner.Cleanable holdings;

    public Client(Settings settings, StatementLauncher launcher, Dispatcher dispatcher, MemoryBudget budget) {
        this.state = new SessionState(settings, launcher.leases(), budget);
        this.launcher = launcher;
        this.dispatcher = dispatcher;
        this.catalogs = launcher.shared().catalogs();
        this.budget = budget;
        // The client and each statement in progress refer to the list of cursors, so this never runs under one.
        this.holdings = Unreachable.whenDropped(cursors, state::release);
    }

    /** Copies an application's rows, and charges the copy to {@code heap}. */
    @FunctionalInterface
    public interface Copying {
        Table copy(ZoneId zone, MemoryBudget budget, HeapClaim heap);
    }

    /** Returns the engine's settings, as SET has changed them. */
    public Settings settings() {
        return state.settings();
    }

    public void set(String name, String value) {
        state.set(name, value);
    }

    /** Has this session refuse writes, or take them again if its engine does. */
    public void setReadOnly(boolean readOnly) {
        state.setReadOnly(readOnly);
    }

    public String database() {
        return state.database();
    }

    public void use(String database) {
        state.use(catalogs.find(database));
    }

    /** Returns whether a name is that of a catalog beside the engine's own. */
    public boolean isAttached(String catalog) {
        return catalogs.names().stream().skip(1).anyMatch(catalog::equalsIgnoreCase);
    }

    /** Makes a name in the current database stand for a table of the application's own rows. */
    public void register(String name, Copying copying) {
        state.registered().put(name, heap -> copying.copy(settings().timeZone(), budget, heap));
    }

    public boolean unregister(String name) {
        return state.registered().remove(name);
    }

    /** Starts a query, or runs any other statement to its end. */
    public Cursor start(String sql, List<@Nullable Object> parameters) {
        return start(sql, parameters, cursor -> {});
    }

    /** Does the same, and first shows the cursor to {@code watcher}, which can then cancel it at any stage. */
    public Cursor start(String sql, List<@Nullable Object> parameters, Consumer<Cursor> watcher) {
        return begin(sql, watcher, context -> dispatcher.run(context, sql, parameters));
    }

    /** Returns the types of a statement's columns and parameters, without running it. */
    public Description describe(String sql) {
        AtomicReference<Description> described = new AtomicReference<>();
        begin(sql, cursor -> {}, context -> described.set(context.describe(sql)))
                .close();
        return requireNonNull(described.get());
    }

    /** Returns rows of Java values as if a query had. */
    public Cursor list(List<Field> fields, List<List<@Nullable Object>> rows) {
        return begin("", cursor -> {}, context -> context.stream(ConstantPlans.of(fields, rows)));
    }

    /** Runs some work as one statement, which the system views show as {@code sql}. */
    public Cursor begin(String sql, Consumer<Cursor> watcher, Consumer<StatementContext> work) {
        return launcher.begin(state, cursors, sql, watcher, work);
    }

    /** Returns what carries out changes for work that {@link #begin} runs. */
    public ChangeRunner changes() {
        return dispatcher.changes();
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
        holdings.clean();
    }
}
