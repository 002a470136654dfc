package dev.tarn.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Spark inside this JVM, and Tarn's shell in processes of its own, on the same tables. */
@Tag("slow")
@Timeout(value = 8, unit = TimeUnit.MINUTES)
class SparkTest {
    private static final Path ROOT = Path.of(System.getProperty("tarn.root"));
    private static final Path SHELL = ROOT.resolve("samples/shell/target");

    @TempDir
    static Path warehouse;

    private static SparkSession spark;

    @BeforeAll
    static void startSpark() {
        Assumptions.assumeTrue(
                Files.exists(SHELL.resolve("libraries.txt")) || "true".equals(System.getenv("CI")),
                "needs the shell, built with -Pslow");
        spark = SparkSession.builder()
                .master("local[2]")
                .config("spark.ui.enabled", "false")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.sql.shuffle.partitions", "2")
                .config("spark.sql.warehouse.dir", warehouse.resolve("spark").toString())
                .config("spark.sql.extensions", "org.apache.paimon.spark.extensions.PaimonSparkSessionExtensions")
                .config("spark.sql.catalog.lake", "org.apache.paimon.spark.SparkCatalog")
                .config("spark.sql.catalog.lake.warehouse", warehouse.toString())
                .config("spark.sql.defaultCatalog", "lake")
                .getOrCreate();
    }

    @AfterAll
    static void stopSpark() {
        if (spark != null) {
            spark.stop();
        }
    }

    /** Runs statements, and returns the values of the last one's only column. */
    private static List<String> tarn(String script) throws IOException, InterruptedException {
        Path messages = Files.createTempFile(warehouse, "messages", ".txt");
        Process shell = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        SHELL.resolve("classes")
                                + File.pathSeparator
                                + Files.readString(SHELL.resolve("libraries.txt")),
                        "dev.tarn.shell.Main",
                        "sql",
                        warehouse.toString(),
                        "--format",
                        "csv")
                .redirectInput(Files.writeString(Files.createTempFile(warehouse, "script", ".sql"), script)
                        .toFile())
                .redirectError(messages.toFile())
                .start();
        String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
        assertThat(shell.waitFor()).as(Files.readString(messages)).isZero();
        return output.lines().skip(1).toList();
    }

    @Test
    void sparkStreamsWhileTarnQueries() throws Exception {
        spark.sql(
                "CREATE TABLE lake.default.stream (value BIGINT) TBLPROPERTIES ('bucket' = '2', 'bucket-key' = 'value')");
        StreamingQuery stream = spark.readStream()
                .format("rate")
                .option("rowsPerSecond", 100)
                .load()
                .select("value")
                .writeStream()
                .format("paimon")
                .option("checkpointLocation", warehouse.resolve("checkpoints").toString())
                .trigger(Trigger.ProcessingTime("1 second"))
                .start(warehouse.resolve("default.db/stream").toString());
        long seen = 0;
        for (int growths = 0; growths < 2; ) {
            assertThat(stream.exception().isEmpty())
                    .as("%s", stream.exception())
                    .isTrue();
            String[] totals = tarn("SELECT count(*), count(DISTINCT value), coalesce(max(value) + 1, 0) FROM stream")
                    .get(0)
                    .split(",");
            assertThat(totals).containsOnly(totals[0]);
            growths += Long.parseLong(totals[0]) > seen ? 1 : 0;
            seen = Long.parseLong(totals[0]);
        }
        stream.stop();
    }

    @Test
    void sparkReadsEachKindOfTableThatTarnWroteAndCompacted() throws Exception {
        List<String> tables =
                tarn(Files.readString(ROOT.resolve("core/src/test/resources/interop/kinds.sql")) + "SHOW TABLES");
        assertThat(tables).hasSizeGreaterThan(10);
        for (String filter : List.of("true", "s = '设备-3'", "k = 108 AND p = 0")) {
            String sql = tables.stream()
                    .map(table -> "SELECT concat_ws('|', '%s', k, p, n, s, m, d, ts) FROM kinds.%s WHERE %s"
                            .formatted(table, table, filter))
                    .collect(Collectors.joining(" UNION ALL "));
            assertThat(spark.sql(sql).collectAsList().stream().map(row -> row.getString(0)))
                    .as(filter)
                    .hasSizeGreaterThanOrEqualTo(tables.size())
                    .containsExactlyInAnyOrderElementsOf(tarn(sql));
        }
    }

    @Test
    void sparkReadsNestedColumnsThatTarnWroteAndCompacted() throws Exception {
        List<String> tables = tarn("CREATE DATABASE nested; USE nested;"
                + Files.readString(ROOT.resolve("core/src/test/resources/interop/nested.sql"))
                + "SHOW TABLES");
        String sql =
                tables.stream().map(table -> """
                        SELECT concat_ws('|', '%s', k, n, tags[FIRST], tags[FIRST + 1], CASE WHEN tags IS NULL THEN 'none' END,
                          labels['os'], labels['app'], t.client.name, t.client.hops[FIRST].ms) FROM nested.%s t""".formatted(table, table)).collect(Collectors.joining(" UNION ALL "));
        // Spark counts elements from 0, and by default refuses to look past the last.
        SparkSession lenient = spark.newSession();
        lenient.conf().set("spark.sql.ansi.enabled", "false");
        assertThat(lenient.sql(sql.replace("FIRST", "0")).collectAsList().stream()
                        .map(row -> row.getString(0))
                        .sorted()
                        .toList())
                .hasSizeGreaterThan(1900 * 7)
                .isEqualTo(tarn(sql.replace("FIRST", "1")).stream().sorted().toList());
    }

    @Test
    void sparkAndTarnReadEachOthersVariants() throws Exception {
        String rows = """
                SELECT id, parse_json(CASE WHEN id % 10 = 0 THEN '[1,"x",null]' WHEN id % 10 = 1 THEN NULL ELSE
                  concat('{"n":', CASE WHEN id % 7 = 0 THEN '"七"' ELSE CAST(id AS STRING) END, ',"price":', id, '.25,"tags":["t', id % 3, '",null],"user":{"名":"u', id % 5, '"',
                    CASE WHEN id % 50 = 2 THEN ',"rare":true' ELSE '' END, '}}') END) AS v
                FROM range(500) AS r(id)""";
        Path files = Files.createDirectory(warehouse.resolve("variant-files"));
        SparkSession shredding = spark.newSession();
        shredding.conf().set("spark.sql.variant.allowReadingShredded", "true");
        shredding.conf().set("spark.sql.variant.writeShredding.enabled", "true");
        shredding.conf().set("spark.sql.variant.forceShreddingSchemaForTest", "n BIGINT, tags ARRAY<STRING>");

        spark.sql("CREATE DATABASE variants");
        spark.sql("CREATE TABLE variants.plain AS " + rows);
        spark.sql("CREATE TABLE variants.shredded TBLPROPERTIES ('variant.inferShreddingSchema' = 'true') AS " + rows);
        spark.sql(rows).write().parquet(files.resolve("plain").toString());
        shredding.sql(rows).write().parquet(files.resolve("shredded").toString());
        List<String> expected = digests(spark.sql(rows));

        List<String> read = tarn("""
                USE variants;
                CREATE TABLE ours AS ROWS;
                COPY (SELECT *, [v] AS a, MAP['k', named_struct('w', v)] AS m, id::SMALLINT AS small, 1.50 AS price,
                  TIMESTAMP '2026-03-01 10:00:00.123456' AS ts FROM ours) TO 'FILES/ours.parquet' (VARIANT_ANNOTATION false);
                SELECT concat(id, ':', coalesce(md5(to_json(v)), '')) FROM (SELECT * FROM plain UNION ALL SELECT * FROM shredded
                  UNION ALL SELECT * FROM read_parquet('FILES/plain/*.parquet') UNION ALL SELECT * FROM read_parquet('FILES/shredded/*.parquet')) t""".replace("ROWS", rows).replace("FILES", files.toString()));
        assertThat(read.stream().sorted().toList())
                .isEqualTo(expected.stream()
                        .flatMap(row -> Stream.of(row, row, row, row))
                        .toList());

        assertThat(digests(spark.table("variants.ours"))).isEqualTo(expected);
        Dataset<Row> copied = spark.read().parquet(files.resolve("ours.parquet").toString());
        for (String variant : List.of("v", "a[0]", "m['k'].w")) {
            assertThat(digests(copied.selectExpr("id", variant + " AS v")))
                    .as(variant)
                    .isEqualTo(expected);
        }
        assertThat(copied.where("id = 7")
                        .selectExpr("concat_ws('|', small, price, ts)")
                        .first()
                        .getString(0))
                .isEqualTo("7|1.50|2026-03-01 10:00:00.123456");
    }

    private static List<String> digests(Dataset<Row> rows) {
        return rows.selectExpr("concat(id, ':', coalesce(md5(to_json(v)), ''))").collectAsList().stream()
                .map(row -> row.getString(0))
                .sorted()
                .toList();
    }
}
