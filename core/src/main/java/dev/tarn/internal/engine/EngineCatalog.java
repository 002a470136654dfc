package dev.tarn.internal.engine;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.settings.Settings;
import dev.tarn.internal.sql.catalog.Catalog;
import dev.tarn.internal.sql.catalog.DerivedSource;
import dev.tarn.internal.sql.catalog.FileSource;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.storage.catalog.Warehouse;
import dev.tarn.internal.storage.csv.CsvTable;
import dev.tarn.internal.storage.history.SystemTables;
import dev.tarn.internal.storage.history.Versions;
import dev.tarn.internal.storage.json.JsonTable;
import dev.tarn.internal.storage.lake.ParquetTable;
import dev.tarn.internal.storage.parquet.ParquetFiles;
import dev.tarn.internal.storage.table.PaimonTable;
import dev.tarn.internal.storage.text.TextOptions;
import dev.tarn.internal.storage.text.TextRequest;
import dev.tarn.internal.vector.eval.Evaluators;
import dev.tarn.internal.vector.expr.Environment;
import dev.tarn.internal.vector.expr.Expr;
import dev.tarn.internal.vector.memory.Arena;
import dev.tarn.internal.vector.memory.MemoryBudget;
import dev.tarn.internal.vector.scan.Table;
import dev.tarn.internal.vector.scan.View;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;

/** Shows storage's tables and files to the planner. */
record EngineCatalog(
        Catalogs catalogs,
        StatementPins pins,
        Maintenance maintenance,
        ParquetFiles parquet,
        Settings settings,
        Executor io,
        MemoryBudget budget,
        Runnable checkCancelled)
        implements Catalog {
    @Override
    public List<String> databases() {
        return databasesBeside(Warehouse.DEFAULT_DATABASE);
    }

    @Override
    public List<String> databasesBeside(String database) {
        return catalogs.find(database).databases();
    }

    @Override
    public List<String> tables(String database) {
        return catalogs.find(database).tables();
    }

    @Override
    public List<String> views(String database) {
        return catalogs.find(database).viewNames();
    }

    @Override
    public Optional<View> view(TableName name) {
        Catalogs.Place place = catalogs.find(name.database());
        return place.views().flatMap(views -> views.find(place.database(), name.table()));
    }

    @Override
    public Optional<Table> table(TableName name) {
        return pins.latest(() -> catalogs.pin(name));
    }

    @Override
    public Table derive(Table table, DerivedSource source) {
        if (!(table instanceof PaimonTable rows)) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT, "'%s' has no versions or system tables.".formatted(table.name()));
        }
        return pins.derive(rows, () -> open(rows, source));
    }

    private Table open(PaimonTable latest, DerivedSource source) {
        PaimonTable rows = latest;
        DerivedSource.Moment moment = source.moment();
        String kind = source.systemTable();
        if (moment instanceof DerivedSource.Changes changes) {
            return SystemTables.changes(rows, kind, changes.after(), changes.upTo());
        } else if (moment instanceof DerivedSource.Version version) {
            rows = new Versions(rows).at(version.name());
        } else if (moment instanceof DerivedSource.Time time) {
            rows = new Versions(rows).at(evaluate(time.instant()));
        }
        return kind == null
                ? rows
                : SystemTables.open(
                        rows,
                        kind,
                        !(moment instanceof DerivedSource.Latest),
                        maintenance.lastError(rows.definition()));
    }

    private Instant evaluate(Expr time) {
        try (Arena arena = budget.newArena()) {
            if (Evaluators.valueOf(time, new Environment(settings.timeZone(), Instant.now()), arena)
                    instanceof Long micros) {
                return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
            }
        }
        throw new TarnException(ErrorKind.INVALID_DATA, "The time after AS OF is NULL.");
    }

    @Override
    public Table read(FileSource source) {
        return switch (source.format()) {
            case PARQUET -> ParquetTable.open(source.path(), source.options(), parquet);
            case CSV -> CsvTable.open(text(source));
            case JSON -> JsonTable.open(text(source));
        };
    }

    private TextRequest text(FileSource source) {
        if (source.options().containsKey(TextOptions.REJECTS_FILE)) {
            settings.checkWritable(TextOptions.REJECTS_FILE);
        }
        return new TextRequest(
                source.path(), source.options(), source.declared(), settings.timeZone(), io, checkCancelled);
    }
}
