package dev.tarn.lake;

import dev.tarn.oracle.Engines;
import java.sql.SQLException;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Loads the same random rows into Tarn and DuckDB: a bucketed log, and a keyed mapping whose later rows replace earlier ones. */
final class RandomLake {
    static final int DEVICES = 60;
    static final int USERS = 12;
    static final int EVENTS = 6000;

    private RandomLake() {}

    static void load(Random random, Engines engines) throws SQLException {
        String log =
                "CREATE TABLE log (id BIGINT, device STRING, ts BIGINT, kind INT, amount DECIMAL(10, 2), note STRING, ds STRING)";
        Engines.execute(engines.duckDb(), log);
        Engines.execute(
                engines.tarn(),
                log
                        + " PARTITIONED BY (ds) WITH ('bucket' = '%d', 'bucket-key' = 'device', 'parquet.page.row.count.limit' = '100', 'parquet.page.size' = '1024', 'parquet.block.size' = '8192')"
                                .formatted(2 + random.nextInt(3)));
        for (int commit = 0; commit < 3; commit++) {
            String insert = """
                    INSERT INTO log SELECT n, CASE WHEN h %% 53 <> 0 THEN 'dev-' || CAST(h %% %d AS STRING) END, CASE WHEN h %% 41 <> 0 THEN n + h %% 50 END,
                      CASE WHEN h %% 11 <> 0 THEN h %% 7 END, CAST(h %% 1000 - 200 AS DECIMAL(10, 2)) * 0.25,
                      CASE h %% 13 WHEN 0 THEN NULL WHEN 1 THEN '' WHEN 2 THEN '首页' ELSE 'note ' || CAST(h %% 500 AS STRING) END,
                      CASE WHEN n %% 97 <> 0 THEN 'd' || CAST(n %% 3 AS STRING) END
                    FROM (SELECT n, (n * n * %d + n * %d) %% 1000003 AS h FROM (SELECT i + %d AS n FROM range(%d) AS r(i)) AS a) AS b""".formatted(
                    DEVICES, 1 + random.nextInt(1000), random.nextInt(1_000_000), commit * EVENTS / 3, EVENTS / 3);
            engines.executeOnBoth(insert);
        }

        String mapping =
                "CREATE TABLE mapping (usr STRING, device STRING, ds STRING, kind BIGINT, PRIMARY KEY (usr, device, ds))";
        Engines.execute(engines.duckDb(), mapping);
        Engines.execute(
                engines.tarn(),
                mapping + " PARTITIONED BY (ds) WITH ('bucket' = '2', 'deletion-vectors.enabled' = 'true')");
        for (int commit = 0; commit < 3; commit++) {
            String values = Stream.generate(() -> {
                        int user = random.nextInt(USERS);
                        return "'user-%d', 'dev-%d', 'd%d'"
                                .formatted(user, user * 5 + random.nextInt(8), random.nextInt(3));
                    })
                    .distinct()
                    .limit(commit == 0 ? 120 : 25)
                    .map(key -> "(" + key + ", " + (random.nextInt(6) == 0 ? "NULL" : random.nextInt(9)) + ")")
                    .collect(Collectors.joining(", "));
            Engines.execute(engines.duckDb(), "INSERT OR REPLACE INTO mapping VALUES " + values);
            Engines.execute(engines.tarn(), "INSERT INTO mapping VALUES " + values);
        }
    }
}
