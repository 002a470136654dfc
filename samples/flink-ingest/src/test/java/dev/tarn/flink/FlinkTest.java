package dev.tarn.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.tarn.Ingest;
import dev.tarn.Result;
import dev.tarn.Script;
import dev.tarn.Tarn;
import dev.tarn.internal.vector.testing.ChildJvm;
import dev.tarn.internal.vector.testing.Postgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.StatementSet;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Flink, on a cluster inside this JVM, and Tarn on the same tables. */
@Tag("slow")
@Timeout(value = 8, unit = TimeUnit.MINUTES)
public class FlinkTest {
    private static final int ROWS_PER_LANDING = 1000;
    private static final int LOCKED_COMMITS = 60;

    @TempDir
    Path warehouse;

    private static TableEnvironment flink(boolean streaming, Map<String, String> catalog) {
        Configuration cluster = Configuration.fromMap(Map.of(
                "parallelism.default", "1",
                "rest.bind-address", "127.0.0.1",
                "restart-strategy.type", "none",
                "table.exec.sink.upsert-materialize", "NONE"));
        if (streaming) {
            cluster.setString("execution.checkpointing.interval", "100 ms");
        }
        EnvironmentSettings.Builder settings = EnvironmentSettings.newInstance().withConfiguration(cluster);
        return FlinkIngest.open((streaming ? settings.inStreamingMode() : settings.inBatchMode()).build(), catalog);
    }

    private static List<String> column(Tarn tarn, String sql) {
        try (Result result = tarn.query(sql)) {
            return result.stream().map(row -> row.getString(0)).toList();
        }
    }

    private static long count(Tarn tarn, String rows) {
        return Long.parseLong(column(tarn, "SELECT count(*) FROM " + rows).get(0));
    }

    @SuppressWarnings("try")
    private static List<String> column(TableEnvironment flink, String sql) throws Exception {
        List<String> values = new ArrayList<>();
        try (CloseableIterator<Row> rows = flink.executeSql(sql).collect()) {
            rows.forEachRemaining(row -> values.add(String.valueOf(row.getField(0))));
        }
        return values;
    }

    @Test
    void theJobStreamsWhileTarnQueriesAndGivesTheRowsOfTarnsOwnPipeline() throws Exception {
        JobClient job = FlinkIngest.submit(flink(true, Map.of("warehouse", warehouse.toString())))
                .getJobClient()
                .orElseThrow();
        try (Tarn tarn = Tarn.open(warehouse)) {
            tarn.execute("USE logs");
            tarn.execute("CREATE TABLE by_tarn AS SELECT * FROM app_log");
            for (int round = 1; round <= 3; round++) {
                tarn.execute("""
                        INSERT INTO landing SELECT range, TIMESTAMP '2026-03-01 10:00:00' + INTERVAL (range) SECOND,
                          CASE range % 10 WHEN 0 THEN NULL WHEN 1 THEN '' WHEN 2 THEN 'null' ELSE 'device-' || (100 + range % 50) END,
                          'user-' || range % 25, if(range % 4 = 0, 'Googlebot', 'phone'), 'ip'
                        FROM range(?, ?)""", (round - 1) * ROWS_PER_LANDING, round * ROWS_PER_LANDING);
                while (count(tarn, "app_log") < round * ROWS_PER_LANDING * 3 / 4 || count(tarn, "user_device") == 0) {
                    assertThat(job.getJobExecutionResult()).isNotDone();
                    assertThat(column(tarn, "SELECT count(*) = count(DISTINCT event_id) FROM app_log"))
                            .containsExactly("true");
                    Thread.sleep(100);
                }
            }
            job.cancel().join();
            try (Ingest ingest =
                    tarn.ingest("same").follow("landing").pipeline("""
                    INSERT INTO by_tarn SELECT event_id, ts, scatter_id(device_id), device_id, user_id, city, strftime(ts, '%Y%m%d')
                    FROM incoming LEFT JOIN cities USING (ip) WHERE agent IS NULL OR agent NOT ILIKE '%bot%'""").start()) {
                ingest.checkpoint();
            }
            tarn.execute("CALL sys.compact('app_log')");
            String rows =
                    "SELECT concat_ws('|', event_id, ts, regexp_replace(device_id, '^~\\d+$', '~'), raw_device_id, user_id, city, ds) FROM %s ORDER BY event_id";
            assertThat(column(tarn, rows.formatted("app_log")))
                    .hasSize(2250)
                    .isEqualTo(column(tarn, rows.formatted("by_tarn")));
            assertThat(count(
                            tarn,
                            "app_log WHERE device_id IN (SELECT device_id FROM user_device WHERE user_id = 'user-3')"))
                    .isPositive()
                    .isEqualTo(count(tarn, "by_tarn WHERE user_id = 'user-3' AND device_id NOT LIKE '~%'"));
            assertThat(column(tarn, "SELECT max_files_per_bucket FROM app_log$health"))
                    .containsExactly("1");
        }
    }

    @Test
    void flinkReadsEachKindOfTableThatTarnWroteAndCompacted() throws Exception {
        Path script = Path.of(System.getProperty("tarn.root"), "core/src/test/resources/interop/kinds.sql");
        TableEnvironment flink = flink(false, Map.of("warehouse", warehouse.toString()));
        try (Tarn tarn = Tarn.open(warehouse)) {
            Script.of(Files.readString(script)).statements().forEach(tarn::execute);
            flink.useDatabase("kinds");
            List<String> tables = column(tarn, "SHOW TABLES");
            assertThat(tables).hasSizeGreaterThan(10);
            for (String filter : List.of("true", "s = '设备-3'", "k = 108 AND p = 0")) {
                String sql = tables.stream()
                        .map(table ->
                                "SELECT concat_ws('|', '%s', CAST(k AS STRING), CAST(p AS STRING), CAST(n AS STRING), s, CAST(m AS STRING), CAST(d AS STRING), CAST(ts AS STRING)) FROM `%s` WHERE %s"
                                        .formatted(table, table, filter))
                        .collect(Collectors.joining(" UNION ALL "));
                assertThat(column(flink, sql))
                        .as(filter)
                        .hasSizeGreaterThanOrEqualTo(tables.size())
                        .containsExactlyInAnyOrderElementsOf(column(tarn, sql));
            }
        }
    }

    /** In the database "alone", Tarn does by itself what the two engines do by turns in "shared". */
    @Test
    void flinkGoesOnWritingAndCompactingNestedAndKeyedTables() throws Exception {
        Path script = Path.of(System.getProperty("tarn.root"), "core/src/test/resources/interop/nested.sql");
        String upsert = "INSERT INTO %s SELECT k, n + 7, tags, labels, client FROM seed WHERE MOD(k, 50) = %d";
        TableEnvironment flink = flink(false, Map.of("warehouse", warehouse.toString()));
        try (Tarn tarn = Tarn.open(warehouse)) {
            for (String database : List.of("alone", "shared")) {
                tarn.execute("CREATE DATABASE " + database);
                tarn.execute("USE " + database);
                Script.of(Files.readString(script)).statements().forEach(tarn::execute);
            }
            flink.useDatabase("shared");
            List<String> tables = column(tarn, "SHOW TABLES").stream()
                    .filter(table -> !table.equals("seed"))
                    .toList();
            assertSameNestedRows(flink, tarn, tables);

            StatementSet writes = flink.createStatementSet();
            tables.forEach(table -> writes.addInsertSql(upsert.formatted(table, 1)));
            writes.execute().await();
            for (String table : tables) {
                tarn.execute(upsert.formatted("alone." + table, 1));
                for (String database : List.of("alone.", "shared.")) {
                    tarn.execute("UPDATE %s SET n = n * 2 WHERE k %% 100 = 1".formatted(database + table));
                    tarn.execute(upsert.formatted(database + table, 2));
                }
            }
            assertSameNestedRows(flink, tarn, tables);

            flink.getConfig().set("table.dml-sync", "true");
            for (String table : tables) {
                flink.executeSql(
                                "CALL sys.compact(`table` => 'shared.%s', compact_strategy => 'full')".formatted(table))
                        .await();
                assertThat(column(
                                tarn,
                                "SELECT commit_kind || ' ' || (commit_user LIKE 'tarn-%') FROM " + table
                                        + "$snapshots ORDER BY snapshot_id DESC LIMIT 1"))
                        .as(table)
                        .containsExactly("COMPACT false");
                tarn.execute(upsert.formatted("alone." + table, 3));
                tarn.execute(upsert.formatted("shared." + table, 3));
            }
            assertSameNestedRows(flink, tarn, tables);
        }
    }

    private static void assertSameNestedRows(TableEnvironment flink, Tarn tarn, List<String> tables) throws Exception {
        String shared =
                tables.stream().map(table -> """
                        SELECT concat_ws('|', '%s', CAST(k AS STRING), CAST(n AS STRING), tags[1], tags[2], CASE WHEN tags IS NULL THEN 'no tags' END,
                          labels['os'], labels['app'], t.client.name, CAST(t.client.hops[1].ms AS STRING)) FROM shared.`%s` t""".formatted(table, table)).collect(Collectors.joining(" UNION ALL "));
        List<String> expected = sorted(column(tarn, shared.replace("shared.", "alone.")));
        assertThat(expected).hasSizeGreaterThan(1900 * tables.size());
        assertThat(sorted(column(tarn, shared))).as("Tarn").isEqualTo(expected);
        assertThat(sorted(column(flink, shared))).as("Flink").isEqualTo(expected);
    }

    private static List<String> sorted(List<String> rows) {
        return rows.stream().sorted().toList();
    }

    @Test
    void underTheCatalogsLockBothKeepEveryCommit(@TempDir Path database) throws Exception {
        try (Postgres postgres = new Postgres(database)) {
            raceAndCount(lockedCatalog(postgres.uri()), lockedCatalog(postgres.uri()), "", LOCKED_COMMITS);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {"''; 500", ", PRIMARY KEY (engine, n) NOT ENFORCED; 100"})
    void withNoLockBothKeepEveryCommit(String key, int commits) throws Exception {
        PausingDisk.COLLISIONS.set(0);
        Path tables = warehouse.resolve("tables");
        raceAndCount(Map.of("warehouse", "pausing://" + tables), Map.of("warehouse", tables.toString()), key, commits);
        assertThat(PausingDisk.COLLISIONS.get())
                .as("names that Tarn took during Flink's pause")
                .isPositive();
    }

    /** Runs Flink here and Tarn in another process, until each has made some commits. */
    private void raceAndCount(Map<String, String> flinks, Map<String, String> tarns, String key, int commits)
            throws Exception {
        TableEnvironment flink = flink(true, flinks);
        flink.executeSql("CREATE DATABASE logs");
        flink.executeSql(
                "CREATE TABLE logs.t (engine STRING, n INT%s) WITH ('write-only' = 'true', 'bucket' = '%d', 'commit.max-retries' = '1000', 'commit.max-retry-wait' = '50 ms')"
                        .formatted(key, key.isEmpty() ? -1 : 1));
        flink.executeSql("CREATE TEMPORARY TABLE logs.endless (n INT) WITH ('connector' = 'datagen')");
        flink.createTemporarySystemFunction("next_number", NextNumber.class);
        String attach = tarns.entrySet().stream()
                .map(property -> "'%s' = '%s'".formatted(property.getKey(), property.getValue()))
                .collect(Collectors.joining(", ", "CREATE CATALOG lake WITH (", ")"));
        JobClient job = flink.executeSql("INSERT INTO logs.t SELECT 'flink', next_number() FROM logs.endless")
                .getJobClient()
                .orElseThrow();
        try (Tarn tarn = open(warehouse, attach);
                ChildJvm other = new ChildJvm(Committer.class, List.of(), warehouse, attach)) {
            String appends =
                    "t$snapshots WHERE commit_kind = 'APPEND' AND delta_record_count > 0 AND commit_user %s 'tarn-%%'";
            while (Math.min(count(tarn, appends.formatted("LIKE")), count(tarn, appends.formatted("NOT LIKE")))
                    < commits) {
                assertThat(job.getJobExecutionResult()).isNotDone();
                if (!other.isAlive()) {
                    fail(other.output());
                }
                Thread.sleep(3000);
            }
            Files.createFile(warehouse.resolve("stop"));
            String acknowledged = other.output().strip();
            assertThat(job.getJobExecutionResult()).isNotDone();
            job.cancel().join();

            // Each engine numbers its rows, so a commit that is lost leaves a gap.
            assertThat(
                            column(
                                    tarn,
                                    "SELECT engine FROM t GROUP BY engine HAVING count(*) = max(n) AND count(DISTINCT n) = max(n)"))
                    .containsExactlyInAnyOrder("flink", "tarn");
            assertThat(column(tarn, "SELECT max(n) FROM t WHERE engine = 'tarn'"))
                    .containsExactly(acknowledged);
            assertThat(count(tarn, "t$snapshots WHERE commit_kind = 'COMPACT'")).isPositive();
            assertThat(
                            count(
                                    tarn,
                                    "(SELECT commit_user LIKE 'tarn-%' AS ours, lag(commit_user LIKE 'tarn-%') OVER (ORDER BY snapshot_id) AS before FROM t$snapshots) WHERE ours <> before"))
                    .as("times that the engines took turns")
                    .isGreaterThan(commits / 5);
        }
    }

    private Map<String, String> lockedCatalog(String uri) {
        return Map.of(
                "metastore", "jdbc",
                "uri", uri,
                "warehouse", warehouse.resolve("tables").toString(),
                "lock.enabled", "true",
                "lock-check-max-sleep", "20 ms");
    }

    private static Tarn open(Path warehouse, String attach) {
        Tarn tarn = Tarn.open(warehouse.resolve("own"));
        tarn.execute(attach);
        tarn.execute("USE lake.logs");
        return tarn;
    }

    /** Counts from 1, slowly and evenly, so that every checkpoint has a few rows. */
    public static final class NextNumber extends ScalarFunction {
        private static final long serialVersionUID = 1L;
        private int last;

        public int eval() throws InterruptedException {
            Thread.sleep(10);
            return ++last;
        }

        @Override
        public boolean isDeterministic() {
            return false;
        }
    }

    /** Commits one row at a time until it is told to stop, compacts meanwhile, and says how many it committed. */
    static final class Committer {
        private Committer() {}

        public static void main(String[] arguments) throws InterruptedException {
            Path warehouse = Path.of(arguments[0]);
            int commits = 0;
            try (Tarn tarn = open(warehouse, arguments[1])) {
                tarn.execute("CALL sys.maintain('t')");
                while (!Files.exists(warehouse.resolve("stop"))) {
                    tarn.execute("INSERT INTO t VALUES ('tarn', ?)", ++commits);
                    if (commits % 20 == 0) {
                        tarn.execute("CALL sys.compact('t')");
                    }
                    Thread.sleep(commits % 50);
                }
            }
            System.out.println(commits);
        }
    }
}
