package dev.tarn.jmh.engine;

import dev.tarn.jmh.lake.BenchmarkLake;
import dev.tarn.jmh.lake.LakeTables;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.source.RawFile;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.table.source.Split;

/** The lake as Paimon's library sees it, from which the peers learn their files. */
public record LakeFiles(Table appLog, Table userDevice) {
    @SuppressWarnings("try") // Paimon's catalog declares that closing throws any exception.
    public static LakeFiles of(BenchmarkLake lake) throws Exception {
        try (Catalog catalog = lake.openCatalog()) {
            return new LakeFiles(catalog.getTable(LakeTables.APP_LOG), catalog.getTable(LakeTables.USER_DEVICE));
        }
    }

    public List<Table> tables() {
        return List.of(appLog, userDevice);
    }

    /** Returns the files that a read needs, having checked that they are right when read as plain Parquet. */
    static List<String> paths(ReadBuilder read) {
        List<String> paths = new ArrayList<>();
        for (Split split : read.newScan().plan().splits()) {
            Optional<List<RawFile>> files = split.convertToRawFiles();
            if (files.isEmpty()
                    || split.deletionFiles().orElse(List.of()).stream().anyMatch(Objects::nonNull)) {
                throw new IllegalStateException(
                        read.tableName() + " has updated or deleted rows, which DuckDB would misread.");
            }
            files.get().forEach(file -> paths.add(file.path()));
        }
        return paths;
    }
}
