package dev.tarn.internal.engine;

import dev.tarn.internal.settings.Settings;
import dev.tarn.internal.sql.catalog.Catalog;
import dev.tarn.internal.sql.catalog.FileSource;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.storage.catalog.Warehouse;
import dev.tarn.internal.storage.csv.CsvTable;
import dev.tarn.internal.storage.json.JsonTable;
import dev.tarn.internal.storage.lake.ParquetTable;
import dev.tarn.internal.storage.parquet.ParquetFiles;
import dev.tarn.internal.storage.text.TextOptions;
import dev.tarn.internal.storage.text.TextRequest;
import dev.tarn.internal.vector.scan.Table;
import dev.tarn.internal.vector.scan.View;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;

/** Shows storage's tables and files to the planner. */
record EngineCatalog(Warehouse warehouse, ParquetFiles parquet, Settings settings, Executor io, Runnable checkCancelled)
        implements Catalog {
    @Override
    public List<String> databases() {
        return warehouse.databases();
    }

    @Override
    public List<String> tables(String database) {
        return warehouse.tables(database);
    }

    @Override
    public List<String> views(String database) {
        return warehouse.views().names(database);
    }

    @Override
    public Optional<View> view(TableName name) {
        return warehouse.views().find(name.database(), name.table());
    }

    @Override
    public Optional<Table> table(TableName name) {
        return warehouse.pin(name.database(), name.table());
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
