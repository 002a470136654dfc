package dev.tarn.jmh.engine;

import dev.tarn.jmh.lake.BenchmarkLake;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.paimon.catalog.Catalog;

/** The engines that Tarn is compared with, and what they hold open. */
public final class Peers implements AutoCloseable {
    private final LakeFiles files;
    private final JdbcEngine duckDb;
    private final ExecutorService readers;

    private Peers(LakeFiles files, int threads) throws SQLException {
        this.files = files;
        duckDb = JdbcEngine.duckDb(List.of(files.appLog(), files.userDevice()), threads);
        readers = Executors.newFixedThreadPool(threads);
    }

    @SuppressWarnings("try") // Paimon's catalog declares that closing throws any exception.
    public static Peers open(BenchmarkLake lake, int threads) throws Exception {
        try (Catalog catalog = lake.openCatalog()) {
            return new Peers(LakeFiles.of(catalog), threads);
        }
    }

    public JdbcEngine duckDb() {
        return duckDb;
    }

    /** Returns DuckDB and the two peers that can answer only the first page of the lookup workload. */
    public List<Engine> all() {
        return List.of(duckDb, new GuidedDuckDb(files, duckDb), new PaimonReader(files, readers));
    }

    @Override
    public void close() throws SQLException {
        readers.shutdownNow();
        duckDb.close();
    }
}
