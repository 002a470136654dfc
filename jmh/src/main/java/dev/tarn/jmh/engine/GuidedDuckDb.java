package dev.tarn.jmh.engine;

import dev.tarn.jmh.lake.BenchmarkLake;
import java.util.List;
import java.util.concurrent.Callable;

/** Answers the first page with DuckDB, which is handed the user's device ids and their buckets' files for free. */
final class GuidedDuckDb implements Engine {
    private final LakeFiles lake;
    private final JdbcEngine duckDb;

    GuidedDuckDb(LakeFiles lake, JdbcEngine duckDb) {
        this.lake = lake;
        this.duckDb = duckDb;
    }

    @Override
    public String name() {
        return "DuckDB, handed the files";
    }

    @Override
    public Callable<Answer> prepare(String sql, int user) {
        List<String> devices = BenchmarkLake.deviceIds(user);
        String guided =
                "SELECT %s FROM read_parquet([%s], hive_partitioning = false) WHERE device_id IN (%s) ORDER BY ts DESC, event_id DESC LIMIT %d"
                        .formatted(
                                String.join(", ", FirstPage.COLUMNS),
                                JdbcEngine.literals(LakeFiles.paths(FirstPage.events(lake, devices))),
                                JdbcEngine.literals(devices),
                                FirstPage.ROWS);
        return () -> duckDb.run(guided, List.of());
    }
}
