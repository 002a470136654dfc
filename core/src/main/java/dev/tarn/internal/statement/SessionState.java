package dev.tarn.internal.statement;

import dev.tarn.internal.catalog.Catalogs;
import dev.tarn.internal.catalog.HeldSnapshots;
import dev.tarn.internal.catalog.RegisteredTables;
import dev.tarn.internal.catalog.Temporaries;
import dev.tarn.internal.settings.Settings;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.storage.catalog.Warehouse;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.snapshot.SnapshotLeases;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one session's statements share, and may change: its settings, its current database and the tables that it holds. Thread-safe. */
public final class SessionState {

    private final Settings defaults;
    private final HeldSnapshots held;
    private final RegisteredTables registered;
    private final Temporaries temporaries;
    private volatile Settings settings;
    private volatile String database = Warehouse.DEFAULT_DATABASE;

    public SessionState(Settings defaults, SnapshotLeases leases, MemoryBudget budget) {
        this.defaults = defaults;
        this.settings = defaults;
        this.held = new HeldSnapshots(leases);
        this.registered = new RegisteredTables(budget.heap());
        this.temporaries = new Temporaries(budget);
    }

    /** Returns the engine's settings, as SET has changed them. */
    public Settings settings() {
        return settings;
    }

    /** Sets or, without a value, resets a setting. */
    public synchronized void set(String name, @Nullable String value) {
        settings = settings.with(name, value, defaults);
        if (!settings.session().holdSnapshots()) {
            held.release();
        }
    }

    /** Has this session refuse writes, or take them again if its engine does. */
    public synchronized void setReadOnly(boolean readOnly) {
        settings = settings.withReadOnly(readOnly || defaults.readOnly());
    }

    public String database() {
        return database;
    }

    public void use(Catalogs.Place place) {
        database = place.spelled();
    }

    public RegisteredTables registered() {
        return registered;
    }

    Optional<Table> findRegistered(TableName name) {
        return registered.isEmpty() || !name.database().equalsIgnoreCase(database)
                ? Optional.empty()
                : registered.find(name.table());
    }

    Temporaries temporaries() {
        return temporaries;
    }

    HeldSnapshots held() {
        return held;
    }

    /** Lets go of its snapshots, and of its registered and temporary tables. */
    public void release() {
        held.release();
        registered.clear();
        temporaries.close();
    }
}
