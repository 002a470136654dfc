package dev.tarn.lake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.oracle.Answer;
import dev.tarn.oracle.Engines;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Large tables are joined, grouped and windowed a bucket at a time on their bucket keys, and on nothing else. */
class BucketByBucketTest {
    private static final String BUCKETED = "'bucket' = '8', 'bucket-key' = 'k'";
    private static final String SUM =
            "SELECT count(*), count(a.k), count(b.k), CAST(sum(a.v) AS BIGINT), CAST(sum(b.v) AS BIGINT) FROM ";

    @TempDir
    static Path directory;

    private static Engines engines;
    private static Connection twoThreads;

    @BeforeAll
    static void writeTables() throws SQLException {
        engines = new Engines(directory);
        twoThreads = engines.connect("&threads=2");
        create("a", BUCKETED, "BIGINT", 300_000, 1);
        create("b", BUCKETED, "BIGINT", 220_000, 2);
        create("narrow", BUCKETED, "INT", 110_000, 3);
        create("by_remainder", BUCKETED + ", 'bucket-function.type' = 'mod'", "BIGINT", 110_000, 4);
        create("rescaled", BUCKETED, "BIGINT", 110_000, 5);
        Engines.execute(engines.tarn(), "ALTER TABLE rescaled SET ('bucket' = '12')");
        engines.executeOnBoth("INSERT INTO rescaled SELECT k, v, 2 FROM b WHERE v < 5000");
    }

    /** Keys repeat, some are NULL, and each table has some that the others lack. */
    private static void create(String table, String options, String keyType, int rows, int seed) throws SQLException {
        String query =
                "SELECT CAST(NULLIF(i * %d %% 200003, 7 * (i %% 50)) AS %s) AS k, i AS v, i %% 2 AS part FROM range(%d) AS r(i)"
                        .formatted(new Random(seed).nextInt(1, 200_000), keyType, rows);
        Engines.execute(
                engines.tarn(),
                "CREATE TABLE %s PARTITIONED BY (part) WITH (%s) AS %s".formatted(table, options, query));
        Engines.execute(engines.duckDb(), "CREATE TABLE %s AS %s".formatted(table, query));
    }

    @AfterAll
    static void close() throws SQLException {
        twoThreads.close();
        engines.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                SUM + "a JOIN b ON a.k = b.k",
                SUM + "a LEFT JOIN b ON a.k = b.k AND a.v > b.v",
                SUM + "a RIGHT JOIN b ON a.k = b.k AND a.part = b.part",
                SUM + "a FULL JOIN b ON a.k = b.k",
                SUM + "a JOIN b ON a.k IS NOT DISTINCT FROM b.k",
                SUM + "a JOIN b ON a.k = b.k WHERE b.part = 1",
                SUM + "a JOIN rescaled AS b ON a.k = b.k WHERE b.part < 2",
                "SELECT count(*), min(v) FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE b.k = a.k)",
                "SELECT count(*), min(v) FROM b WHERE EXISTS (SELECT 1 FROM a WHERE b.k = a.k AND a.v > b.v)",
                "SELECT a.k, a.v, b.v FROM a JOIN b ON a.k = b.k ORDER BY b.v DESC, a.k, a.v LIMIT 20",
                "SELECT a.v FROM a JOIN b ON a.k = b.k WHERE b.part = 0  AND a.part = 1 ORDER BY a.k, 1 LIMIT 20",
                "SELECT count(*), count(k IN (SELECT k FROM b)) FROM a"
            })
    void joinsBucketByBucket(String sql) {
        assertThat(checkedPlan(twoThreads, sql)).contains("bucket by bucket");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                SUM + "a JOIN b ON a.k = b.v",
                SUM + "a JOIN b ON a.k = b.k + 1",
                SUM + "a JOIN b ON a.k = b.k WHERE b.v = 77",
                SUM + "a JOIN narrow AS b ON a.k = b.k",
                SUM + "a JOIN by_remainder AS b ON a.k = b.k",
                SUM + "a JOIN rescaled AS b ON a.k = b.k"
            })
    void joinsAsAWholeWhereBucketsDoNotLineUp(String sql) {
        assertThat(checkedPlan(twoThreads, sql)).doesNotContain("bucket by bucket");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(DISTINCT k), count(*) FROM a",
                "SELECT part, count(DISTINCT k), min(v) FROM a WHERE v % 3 = 0 GROUP BY part ORDER BY part",
                "SELECT k, count(*), count(DISTINCT part), max(v) FROM a GROUP BY k ORDER BY 2 DESC, 4 DESC LIMIT 30",
                "SELECT count(*) FROM (SELECT DISTINCT k, v % 7 FROM a WHERE v < 0 OR v % 1000 = 1) AS t",
                "SELECT count(DISTINCT k) FROM rescaled WHERE part < 2",
                "SELECT count(*), count(k) FROM (SELECT k FROM a GROUP BY ROLLUP (k)) AS t",
                "SELECT n, count(*), min(v) FROM (SELECT v, row_number() OVER (PARTITION BY k ORDER BY v) AS n FROM a) AS t GROUP BY n ORDER BY n LIMIT 30",
                "SELECT v, lag(v) OVER (PARTITION BY part, k ORDER BY v) FROM a ORDER BY v DESC LIMIT 30"
            })
    void groupsBucketByBucket(String sql) {
        assertThat(checkedPlan(twoThreads, sql)).contains("bucket by bucket");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(DISTINCT v) FROM a",
                "SELECT count(DISTINCT k // 2) FROM a",
                "SELECT count(DISTINCT k) FROM rescaled",
                "SELECT k, count(*) FROM a WHERE k = 77 GROUP BY k",
                "SELECT count(*), max(m) FROM (SELECT median(v) AS m FROM a GROUP BY ROLLUP (k)) AS t",
                "SELECT max(n) FROM (SELECT count(*) OVER (PARTITION BY part) AS n FROM a) AS t"
            })
    void groupsAsAWholeWhereGroupsSpanBucketsOrThreadsWouldIdle(String sql) {
        assertThat(checkedPlan(twoThreads, sql)).doesNotContain("bucket by bucket");
    }

    @Test
    void aBucketThatOutgrowsMemorySpills() throws SQLException {
        String sql =
                "SELECT count(*), max(length(t)) FROM (SELECT DISTINCT k, repeat(CAST(v AS VARCHAR), 30) AS t FROM a) AS d";
        try (Connection small = engines.connect("&threads=2&memory_limit=20MiB")) {
            assertThat(checkedPlan(small, sql)).contains("bucket by bucket", "spilled");
        }
    }

    @Test
    void needsMemoryForOneBucketAThread() throws SQLException {
        String sql = SUM + "a JOIN b ON a.k = b.k";
        try (Connection small = engines.connect("&threads=2&memory_limit=12MiB");
                Connection whole = engines.connect("&threads=2&memory_limit=12MiB&disable=bucket_joins")) {
            assertThat(checkedPlan(small, sql)).doesNotContain("spilled");
            assertThat(checkedPlan(whole, sql)).contains("spilled");
        }
    }

    private static String checkedPlan(Connection tarn, String sql) {
        assertThat(engines.assertSameRows(sql).difference(Answer.of(tarn, sql))).isEmpty();
        return Answer.of(tarn, "EXPLAIN ANALYZE " + sql).rows().toString();
    }
}
