package dev.tarn.internal.catalog;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.settings.Settings;
import dev.tarn.internal.sql.catalog.Catalog;
import dev.tarn.internal.sql.catalog.DerivedSource;
import dev.tarn.internal.sql.catalog.FileSource;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.storage.catalog.Warehouse;
import dev.tarn.internal.system.SystemViews;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.eval.Evaluators;
import dev.tarn.internal.vector.function.UserFunction;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.lake.LakeTable;
import dev.tarn.internal.vector.table.view.View;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Shows storage's tables and files to the planner. Opening files may take long, and calls {@code checkCancelled} meanwhile.
 *
 * @param catalogs the engine's, or the same with the standby in the primary's place
 * @param staleness how old a look at a table or a view may be
 */
public record StatementCatalog(
        NameSources sources,
        Function<TableName, Optional<Table>> registered,
        Function<String, Optional<Table>> informationSchema,
        Catalogs catalogs,
        StatementPins pins,
        Settings settings,
        Duration staleness,
        Runnable checkCancelled)
        implements Catalog {
    @Override
    public List<String> databases() {
        return databasesBeside(Warehouse.DEFAULT_DATABASE);
    }

    @Override
    public List<String> databasesBeside(String database) {
        if (InformationSchema.isMeantBy(database, catalogs)) {
            return List.of(database);
        }
        return isSystem(database)
                ? List.of(SystemViews.DATABASE)
                : catalogs.find(database).databases();
    }

    @Override
    public List<String> tables(String database) {
        if (InformationSchema.isMeantBy(database, catalogs)) {
            return InformationSchema.NAMES;
        }
        return isSystem(database) ? SystemViews.NAMES : catalogs.find(database).tables();
    }

    @Override
    public List<String> views(String database) {
        return isSystem(database) || InformationSchema.isMeantBy(database, catalogs)
                ? List.of()
                : catalogs.find(database).viewNames();
    }

    private static boolean isSystem(String database) {
        return database.equalsIgnoreCase(SystemViews.DATABASE);
    }

    @Override
    public Optional<View> view(TableName name) {
        Catalogs.Place place = catalogs.find(name.database());
        return sources.staleTables()
                .get(
                        View.class,
                        name,
                        staleness,
                        () -> place.views().flatMap(views -> views.find(place.database(), name.table())));
    }

    @Override
    public Optional<Table> table(TableName name) {
        checkNotCancelled();
        Optional<Table> own = registered.apply(name);
        if (own.isPresent()) {
            return own;
        }
        if (InformationSchema.isMeantBy(name.database(), catalogs)) {
            return informationSchema.apply(name.table());
        }
        return isSystem(name.database())
                ? sources.systemViews().find(name.table())
                : pins.latest(
                        () -> sources.staleTables().get(LakeTable.class, name, staleness, () -> catalogs.pin(name)));
    }

    @Override
    public Map<TableName, Optional<Table>> tablesAtOnce(List<TableName> names) {
        if (names.size() < 2) {
            return Map.of();
        }
        Map<TableName, CompletableFuture<Optional<Table>>> started = new HashMap<>();
        for (TableName name : names) {
            if (catalogs.isRemote(name.database()) && !sources.staleTables().has(LakeTable.class, name, staleness)) {
                started.computeIfAbsent(
                        name, first -> CompletableFuture.supplyAsync(() -> table(name), sources.remoteIo()));
            }
        }
        // None may take a lease once the statement has ended, so not even an interrupt leaves one running.
        started.values().forEach(pin -> pin.handle((found, failure) -> true).join());
        Map<TableName, Optional<Table>> pinned = new HashMap<>();
        started.forEach((name, pin) -> pinned.put(name, Failures.await(pin)));
        return pinned;
    }

    @Override
    public Table derive(Table table, DerivedSource source) {
        if (!(table instanceof LakeTable rows)) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT, "'%s' has no versions or system tables.".formatted(table.name()));
        }
        return pins.derive(rows, () -> open(rows, source));
    }

    private Table open(LakeTable latest, DerivedSource source) {
        LakeTable rows = latest;
        DerivedSource.Moment moment = source.moment();
        String kind = source.systemTable();
        if (moment instanceof DerivedSource.Changes changes) {
            return rows.versioned().changes(kind, changes.after(), changes.upTo());
        } else if (moment instanceof DerivedSource.Version version) {
            rows = rows.versioned().at(version.name());
        } else if (moment instanceof DerivedSource.Time time) {
            rows = rows.versioned().at(evaluate(time.instant()));
        }
        return kind == null
                ? rows
                : rows.versioned()
                        .systemTable(
                                kind,
                                !(moment instanceof DerivedSource.Latest),
                                sources.maintenanceError().apply(rows),
                                settings.timeZone());
    }

    private Instant evaluate(Expr time) {
        try (Arena arena = sources.budget().newArena()) {
            if (Evaluators.valueOf(time, new Environment(settings.timeZone(), Instant.now()), arena)
                    instanceof Long micros) {
                return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
            }
        }
        throw new TarnException(ErrorKind.INVALID_DATA, "The time after AS OF is NULL.");
    }

    @Override
    public Optional<UserFunction> function(String name) {
        return sources.functions().find(name);
    }

    @Override
    public void checkNotCancelled() {
        checkCancelled.run();
    }

    @Override
    public Table read(FileSource source) {
        checkNotCancelled();
        return sources.files().open(source, settings, checkCancelled);
    }
}
