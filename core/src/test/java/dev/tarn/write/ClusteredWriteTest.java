package dev.tarn.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.Result;
import dev.tarn.Tarn;
import dev.tarn.oracle.Answer;
import dev.tarn.oracle.Engines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** INSERT and CREATE TABLE AS through our own writer, on the engine's threads. */
class ClusteredWriteTest {
    private static final String EVENTS =
            "SELECT i AS id, 'dev-' || CAST(i * 7919 %% 500 AS STRING) AS device, i * 31 %% 100003 AS ts, i %% %d AS part, "
                    + "md5(CAST(i AS STRING)) || repeat('x', 200) AS note FROM range(%d, %d) AS r(i)";
    private static final String SUMMARY =
            "SELECT part, count(*), sum(id), sum(ts), min(device), max(note) FROM %s GROUP BY part ORDER BY part";
    private static final String CLUSTERED = "'clustering.columns' = 'device,ts'";
    private static final String BUCKETED = "'bucket' = '4', 'bucket-key' = 'device'";

    @TempDir
    Path directory;

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"'bucket' = '-1'", CLUSTERED, BUCKETED, BUCKETED + ", " + CLUSTERED})
    void writesSeveralTimesTheMemoryLimit(String options) throws SQLException {
        String events = EVENTS.formatted(3, 0, 150_000);
        try (Engines engines = new Engines(directory);
                Connection small = engines.connect("&memory_limit=12MiB&threads=2")) {
            Engines.execute(small, "CREATE TABLE t PARTITIONED BY (part) WITH (%s) AS %s".formatted(options, events));
            Engines.execute(engines.duckDb(), "CREATE TABLE t AS " + events);
            engines.assertSameRows(SUMMARY.formatted("t"));
            engines.assertSameRows("SELECT * FROM t WHERE device = 'dev-7' ORDER BY ts DESC, id LIMIT 20");
        }
    }

    @Test
    void makesOneFileForEachOfManyBucketsInLittleMemory() {
        try (Tarn tarn = Tarn.builder(directory)
                .set("memory_limit", "12MiB")
                .set("threads", 2)
                .open()) {
            assertThat(tarn.execute("CREATE TABLE t PARTITIONED BY (part) WITH (%s) AS %s"
                            .formatted(BUCKETED, EVENTS.formatted(101, 0, 60_000))))
                    .isEqualTo(60_000);
            assertThat(number(tarn, "SELECT count(*) FROM t$files")).isEqualTo(404);
            assertThat(number(tarn, "SELECT count(DISTINCT id) FROM t WHERE id % 101 = part"))
                    .isEqualTo(60_000);
        }
    }

    @Test
    void takesRowsThatAreWideOnlyOnceCopied() {
        try (Tarn tarn = Tarn.builder(directory)
                .set("memory_limit", "16MiB")
                .set("threads", 1)
                .open()) {
            tarn.execute(
                    "CREATE TABLE t WITH ('clustering.columns' = 'i') AS SELECT i, repeat('x', 20000) AS note FROM range(4000) AS r(i)");
            assertThat(number(tarn, "SELECT count(*) FROM t WHERE length(note) = 20000"))
                    .isEqualTo(4000);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"'target-file-row-num' = '1000'", BUCKETED + ", " + CLUSTERED})
    void aFailedWriteLeavesNothing(String options) throws IOException {
        try (Tarn tarn = Tarn.builder(directory).set("memory_limit", "12MiB").open()) {
            tarn.execute(
                    "CREATE TABLE t (id BIGINT NOT NULL, device VARCHAR(7), ts BIGINT, part BIGINT, note STRING) PARTITIONED BY (part) WITH (%s)"
                            .formatted(options));
            List<Path> before = tree();
            String insert = "INSERT INTO t SELECT %s, ts, part, note FROM ("
                    + EVENTS.formatted(2, 0, 30_000).replace("%", "%%") + ") AS e";

            assertThatThrownBy(() -> tarn.execute(insert.formatted("NULLIF(id, 29999), device")))
                    .hasMessageContaining("Column 'id' is BIGINT NOT NULL, and cannot take NULL");
            assertThatThrownBy(() ->
                            tarn.execute(insert.formatted("id, CASE id WHEN 29999 THEN 'too long' ELSE '七个字符七个字' END")))
                    .hasMessageContaining("cannot take a value of length 8");
            assertThat(tree()).isEqualTo(before);

            // A file stands where the second partition's directory would go.
            Path obstacle = Files.createFile(directory.resolve("default.db/t/part=1"));
            assertThatThrownBy(() -> tarn.execute(insert.formatted("id, device")))
                    .hasMessageContaining("Cannot write to table default.t");
            Files.delete(obstacle);
            assertThat(tree()).isEqualTo(before);
        }
    }

    /** Compaction leaves files that are sorted by Paimon, or merely joined end to end. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                CLUSTERED,
                BUCKETED + ", " + CLUSTERED,
                BUCKETED + ", 'bucket-append-ordered' = 'true', " + CLUSTERED
            })
    void lookupsStayRightAmongFilesOfPaimonsWriterAndCompaction(String options) throws SQLException {
        try (Engines engines = new Engines(directory)) {
            Engines.execute(
                    engines.tarn(),
                    "CREATE TABLE t PARTITIONED BY (part) WITH (%s, 'parquet.page.row.count.limit' = '100') AS %s"
                            .formatted(options, EVENTS.formatted(2, 0, 4000)));
            Engines.execute(engines.plainTarn(), "INSERT INTO t " + EVENTS.formatted(2, 4000, 8000));
            Engines.execute(engines.tarn(), "INSERT INTO t " + EVENTS.formatted(2, 8000, 12_000));
            Engines.execute(engines.duckDb(), "CREATE TABLE t AS " + EVENTS.formatted(2, 0, 12_000));
            assertLookups(engines);
            Engines.execute(engines.tarn(), "CALL sys.compact('default.t')");
            assertThat(Answer.of(engines.tarn(), "SELECT DISTINCT file_source FROM t$files")
                            .rows())
                    .containsExactly(List.of("COMPACT"));
            assertLookups(engines);
        }
    }

    private static void assertLookups(Engines engines) {
        engines.assertSameRows(SUMMARY.formatted("t"));
        engines.assertSameRows(
                "SELECT id FROM t WHERE device IN ('dev-0', 'dev-250', 'dev-99') ORDER BY ts DESC, id LIMIT 30");
        engines.assertSameRows("SELECT device, ts FROM t ORDER BY device, ts LIMIT 50");
    }

    @Test
    void aLookupSkipsMostPagesUnlessTheWriterIsSwitchedOff() {
        try (Tarn tarn = Tarn.open(directory);
                Tarn without = Tarn.builder(directory)
                        .set("disable", "vectorized_write")
                        .open()) {
            String create = "CREATE TABLE %s WITH (%s, 'parquet.page.row.count.limit' = '500') AS %s";
            tarn.execute(create.formatted("sorted", CLUSTERED, EVENTS.formatted(1, 0, 20_000)));
            without.execute(create.formatted("unsorted", CLUSTERED, EVENTS.formatted(1, 0, 20_000)));
            assertThat(pagesOfLookup(tarn, "sorted")).isPositive().isLessThan(pagesOfLookup(tarn, "unsorted") / 10);
        }
    }

    @Test
    void anExistingTableIsClusteredByRewritingItAndCanGoBack() {
        try (Tarn tarn = Tarn.open(directory)) {
            tarn.execute("CREATE TABLE t WITH (%s, 'parquet.page.row.count.limit' = '100') AS %s"
                    .formatted(BUCKETED, EVENTS.formatted(1, 0, 20_000)));
            long unsorted = pagesOfLookup(tarn, "t");
            tarn.execute("ALTER TABLE t SET (%s)".formatted(CLUSTERED));
            tarn.execute("INSERT OVERWRITE t SELECT * FROM t");
            assertThat(pagesOfLookup(tarn, "t")).isLessThan(unsorted / 10);

            tarn.execute("ALTER TABLE t RESET ('clustering.columns')");
            tarn.execute("INSERT INTO t " + EVENTS.formatted(1, 20_000, 21_000));
            tarn.execute("CALL sys.compact('default.t')");
            assertThat(number(tarn, "SELECT count(DISTINCT id) FROM t")).isEqualTo(21_000);
        }
    }

    @Test
    void followsTheBucketCountThatEachPartitionHas() throws SQLException {
        try (Engines engines = new Engines(directory)) {
            Engines.execute(
                    engines.tarn(),
                    "CREATE TABLE t PARTITIONED BY (part) WITH (%s, %s) AS %s"
                            .formatted(BUCKETED, CLUSTERED, EVENTS.formatted(1, 0, 2000)));
            Engines.execute(engines.tarn(), "ALTER TABLE t SET ('bucket' = '7')");
            Engines.execute(engines.tarn(), "INSERT INTO t " + EVENTS.formatted(2, 2000, 6000));
            Engines.execute(
                    engines.duckDb(),
                    "CREATE TABLE t AS %s UNION ALL %s"
                            .formatted(EVENTS.formatted(1, 0, 2000), EVENTS.formatted(2, 2000, 6000)));
            assertLookups(engines);
            assertThat(Answer.of(
                                    engines.tarn(),
                                    "SELECT CAST(max(bucket) AS STRING) FROM t$files GROUP BY `partition` ORDER BY 1")
                            .rows())
                    .containsExactly(List.of("3"), List.of("6"));
        }
    }

    private static long pagesOfLookup(Tarn tarn, String table) {
        try (Result result = tarn.query("SELECT * FROM %s WHERE device = 'dev-7'".formatted(table))) {
            assertThat(result.stream().count()).isEqualTo(40);
            return result.profile().scans().get(0).pages().kept();
        }
    }

    private static long number(Tarn tarn, String sql) {
        try (Result result = tarn.query(sql)) {
            return result.iterator().next().getLong(0);
        }
    }

    private List<Path> tree() throws IOException {
        try (Stream<Path> paths = Files.walk(directory)) {
            return paths.sorted().toList();
        }
    }
}
