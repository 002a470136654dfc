package dev.tarn.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.Tarn;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries on two executor processes give the rows of one Tarn. */
@Tag("slow")
class TarnSparkTest {
    private static final String MAIN_JOB = """
            SELECT l.event_id FROM logs.app_log l JOIN logs.user_device d ON l.device_id = d.device_id AND l.ds = d.ds
            WHERE d.user_id = 'u7' ORDER BY l.ts DESC, l.event_id LIMIT 3""";

    @TempDir
    static Path warehouse;

    private static Tarn tarn;
    private static SparkSession spark;

    @BeforeAll
    static void start() throws IOException {
        spark = Cluster.builder(false, 768)
                .config("spark.tarn.tasks", "4")
                .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1")
                .getOrCreate();
        tarn = Tarn.open(warehouse);
        tarn.execute("CREATE DATABASE logs");
        tarn.execute("""
                CREATE TABLE logs.app_log PARTITIONED BY (ds, event_type) WITH ('bucket' = '8', 'bucket-key' = 'device_id') AS
                SELECT '2026122' || 4 + i // 30000 AS ds, ['exposure', 'page_view', 'click'][1 + a % 3] AS event_type, i AS event_id,
                       'd' || b % 900 AS device_id, 's' || b % 2700 AS session_id, TIMESTAMP '2026-12-24' + INTERVAL (i) SECOND AS ts,
                       a % 60000 AS duration_ms, b % 777 AS item_id, CAST(a % 1000 / 8 AS DECIMAL(10, 3)) AS amount, 'os' || a % 4 AS os,
                       'v' || b % 5 AS app_version, 'page_' || a % 7 AS page, 'page_' || b % 7 AS ref_page, 'city_' || a % 50 AS city,
                       '/' || ['coupon', 'item'][1 + a % 2] || '/' || b % 40 AS url, map(['k'], ['v' || a % 9]) AS args
                FROM (SELECT i, i * i % 100003 AS a, i * 7919 % 99991 AS b FROM range(60000) AS r(i))""");
        tarn.execute("""
                CREATE TABLE logs.user_device AS
                SELECT 'u' || i // 2 AS user_id, 'd' || i AS device_id, '2026122' || day AS ds, 'os' || i % 3 AS os
                FROM range(900) AS r(i), range(4, 6) AS d(day)""");
    }

    @AfterAll
    static void stop() {
        spark.stop();
        tarn.close();
    }

    private static Dataset<Row> onSpark(String sql) {
        return TarnSpark.sql(spark, warehouse.toString(), sql);
    }

    private static void assertSameRows(String sql) {
        assertThat(Cluster.lines(onSpark(sql))).as(sql).isEqualTo(Cluster.lines(tarn.query(sql)));
    }

    @Test
    void theBenchmarksQuestions() throws IOException {
        assertThat(Cluster.benchmarkQueries()).hasSize(17).allSatisfy(TarnSparkTest::assertSameRows);
        assertSameRows(MAIN_JOB);
        assertThat(Cluster.executors()).hasSize(2);
    }

    @Test
    void randomQueries() {
        Random random = new Random(Long.getLong("tarn.seed", 1));
        for (int i = 0; i < 25; i++) {
            assertSameRows(randomQuery(random));
        }
    }

    private static String randomQuery(Random random) {
        String from = pick(
                random,
                "logs.app_log",
                "logs.app_log JOIN (SELECT device_id, ds FROM logs.user_device WHERE os = 'os1') USING (device_id, ds)",
                "(FROM logs.app_log QUALIFY row_number() OVER (PARTITION BY %s ORDER BY event_id) < 9)"
                        .formatted(pick(random, "device_id", "item_id")));
        String[] aggregates = {
            "count(*)",
            "sum(amount)",
            "avg(duration_ms)",
            "count(DISTINCT device_id)",
            "count(DISTINCT item_id)",
            "stddev(amount)",
            "max_by(url, event_id)",
            "approx_count_distinct(session_id)",
            "bitmap_union_int(item_id)",
            "min(ts)"
        };
        return "SELECT %s AS k, %s, %s FROM %s WHERE %s GROUP BY k ORDER BY k LIMIT %d"
                .formatted(
                        pick(random, "page", "device_id", "event_id % 5000", "args['k']", "'all'"),
                        pick(random, aggregates),
                        pick(random, aggregates),
                        from,
                        pick(
                                random,
                                "true",
                                "url MATCH_ANY 'coupon'",
                                "duration_ms < " + random.nextInt(60_000),
                                "ds = '20261225'"),
                        1 + random.nextInt(200));
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    @Test
    void valuesArriveInSparksTypes() {
        Dataset<Row> row = TarnSpark.sql(spark, warehouse.toString(), """
                SELECT DATE '1500-01-02' AS d, TIMESTAMPTZ '2026-01-01 10:00:00+00' AS z, TIME '10:20:30' AS t, 1.50 AS n, NULL AS nothing,
                       [{a: 1::TINYINT, b: map(['k'], [DATE '2026-01-02'])}, NULL] AS nested, parse_json('{"x": 1}') AS v,
                       INTERVAL 3 MONTH AS months, ? AS given""", "it's");

        assertThat(row.schema().simpleString())
                .isEqualTo(
                        "struct<d:date,z:timestamp,t:string,n:decimal(3,2),nothing:string,nested:array<struct<a:tinyint,b:map<string,date>>>,v:string,months:interval year to month,given:string>");
        assertThat(row.selectExpr(
                                "string(d)",
                                "unix_seconds(z)",
                                "t",
                                "n",
                                "nothing",
                                "string(nested)",
                                "v",
                                "int(months)",
                                "given")
                        .first()
                        .mkString("|"))
                .isEqualTo("1500-01-02|1767261600|10:20:30|1.50|null|[{1, {k -> 2026-01-02}}, null]|{\"x\":1}|3|it's");
    }

    @ParameterizedTest
    @ValueSource(strings = {"page", "floor(random() * 9)"})
    void anExecutorThatIsKilledMidwayChangesNothing(String key) throws Exception {
        String sql = """
                SELECT sum(n), sum(ids) FROM (
                    SELECT %s AS k, count(*) AS n, sum(event_id) AS ids FROM logs.app_log, range(50) AS r(i)
                    WHERE md5(url || event_id + i) < 'c' GROUP BY k)""".formatted(key);
        AtomicInteger ended = new AtomicInteger();
        AtomicInteger lost = new AtomicInteger();
        SparkListener killer = new SparkListener() {
            @Override
            public void onTaskEnd(SparkListenerTaskEnd task) {
                lost.addAndGet(task.taskInfo().successful() ? 0 : 1);
                // The first task only sends the range. By the third's end both executors have output to lose, and work
                // left.
                if (ended.incrementAndGet() == 3) {
                    Cluster.executors().get(0).destroyForcibly();
                }
            }
        };
        Dataset<Row> rows = onSpark(sql);
        spark.sparkContext().listenerBus().waitUntilEmpty();
        spark.sparkContext().addSparkListener(killer);
        try {
            assertThat(Cluster.lines(rows)).isEqualTo(Cluster.lines(tarn.query(sql)));
            assertThat(lost).hasPositiveValue();
        } finally {
            spark.sparkContext().removeSparkListener(killer);
        }
    }

    @Test
    void cancellingStopsTheTasks() throws Exception {
        Dataset<Row> endless = onSpark(
                "SELECT count(*) FROM logs.app_log, range(1000000) AS r(i) WHERE md5(url || event_id + i) = ''");
        Semaphore started = new Semaphore(0);
        SparkListener watcher = new SparkListener() {
            @Override
            public void onTaskStart(SparkListenerTaskStart task) {
                started.release();
            }
        };
        spark.sparkContext().listenerBus().waitUntilEmpty();
        spark.sparkContext().addSparkListener(watcher);
        Future<?> running = CompletableFuture.runAsync(endless::collectAsList);
        assertThat(started.tryAcquire(2, 2, TimeUnit.MINUTES)).isTrue();
        // Long enough for the tasks to be inside Tarn, where Spark's own checks do not reach.
        Thread.sleep(2000);
        spark.sparkContext().cancelAllJobs();

        assertThatThrownBy(running::get).hasMessageContaining("cancelled");
        // It needs the cores that those tasks held.
        assertThat(CompletableFuture.supplyAsync(() -> Cluster.lines(onSpark("SELECT count(*) FROM logs.app_log")))
                        .get(1, TimeUnit.MINUTES))
                .containsExactly("60000");
        spark.sparkContext().removeSparkListener(watcher);
    }

    @Test
    void whatCannotBeDistributedIsRefusedOnTheDriver() {
        assertThatThrownBy(() -> onSpark("SELECT median(amount) FROM logs.app_log"))
                .hasMessageContaining("cannot compute median()");
    }

    @Test
    void sparkSubmitRunsTheMainJob() throws Exception {
        List<String> submit = List.of(
                "org.apache.spark.deploy.SparkSubmit",
                "--master",
                "local[2]",
                "--conf",
                "spark.ui.enabled=false",
                "--conf",
                "spark.log.level=ERROR",
                "--class",
                Main.class.getName(),
                "--jars",
                Cluster.relocatedJar().toString(),
                Cluster.APPLICATION.toString(),
                warehouse.toString(),
                MAIN_JOB);

        assertThat(java("", submit, 0)).containsSubsequence(Cluster.lines(tarn.query(MAIN_JOB)));
    }

    @Test
    void tarnCoreBehindSparksJarsNamesTheClash() throws Exception {
        Path shell = Cluster.ROOT.resolve("samples/shell/target");
        Assumptions.assumeTrue(
                Files.exists(shell.resolve("libraries.txt")) || "true".equals(System.getenv("CI")),
                "needs the shell, built with -Pslow");
        String behind = File.pathSeparator
                + shell.resolve("classes")
                + File.pathSeparator
                + Files.readString(shell.resolve("libraries.txt"));

        assertThat(java(behind, List.of("dev.tarn.shell.Main", "sql", warehouse.toString()), 1))
                .contains("parquet-format-structures-1.15", "relocated");
    }

    /** Runs a process with Spark's jars first, and returns what it printed. */
    private static String java(String moreClassPath, List<String> arguments, int status) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                "-cp",
                Cluster.HOME.resolve("jars") + File.separator + "*" + moreClassPath));
        command.addAll(arguments);
        Process process = new ProcessBuilder(command)
                .directory(Cluster.HOME.toFile())
                .redirectErrorStream(true)
                .start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isEqualTo(status);
        return output;
    }
}
