package dev.tarn.internal.engine;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.catalog.Catalog;
import dev.tarn.internal.sql.catalog.FileSource;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.storage.csv.CsvTable;
import dev.tarn.internal.vector.scan.Table;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;

/** Shows storage's tables and files to the planner. */
record EngineCatalog(Executor io, Runnable checkCancelled) implements Catalog {
    @Override
    public List<String> databases() {
        return List.of("default");
    }

    @Override
    public List<String> tables(String database) {
        return List.of();
    }

    @Override
    public Optional<Table> table(TableName name) {
        return Optional.empty();
    }

    @Override
    public Table read(FileSource source) {
        return switch (source.format()) {
            case PARQUET -> throw new TarnException(ErrorKind.UNSUPPORTED, "read_parquet is not supported");
            case CSV -> CsvTable.open(source.path(), source.options(), io, checkCancelled);
        };
    }
}
