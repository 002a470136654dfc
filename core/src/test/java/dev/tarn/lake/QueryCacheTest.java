package dev.tarn.lake;

import static dev.tarn.Probes.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Profile;
import dev.tarn.Result;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueryCacheTest {
    private static final List<String> QUERIES = List.of(
            "SELECT g, count(*), sum(v), avg(v), min(k), max(v) FROM t GROUP BY g ORDER BY g",
            "SELECT count(v) FILTER (WHERE g = 'g1'), sum(v * 2), bool_or(v > 90) FROM t WHERE k % 3 <> 1",
            "SELECT p, count(DISTINCT g), sum(v) FROM t WHERE v > 20 GROUP BY p ORDER BY p",
            "SELECT count(*) FROM (SELECT g, sum(k) FROM t GROUP BY g LIMIT 1) AS one",
            "SELECT g, sum(k) FROM t GROUP BY g ORDER BY g",
            "SELECT k, v FROM t WHERE g = 'g2' ORDER BY k DESC, v LIMIT 5",
            "SELECT t.k, t.v FROM t JOIN (SELECT g, max(v) AS most FROM t GROUP BY g) AS m ON t.g = m.g AND v = most ORDER BY 1, 2");

    @TempDir
    Path warehouse;

    @ParameterizedTest
    @ValueSource(
            strings = {
                ") PARTITIONED BY (p)",
                ") WITH ('deletion-vectors.enabled' = 'true', 'file.format' = 'orc')",
                ", PRIMARY KEY (k)) WITH ('bucket' = '2')",
                ", PRIMARY KEY (k, p)) PARTITIONED BY (p) WITH ('deletion-vectors.enabled' = 'true')",
                ", PRIMARY KEY (k)) WITH ('bucket' = '2', 'merge-engine' = 'partial-update', 'partial-update.remove-record-on-delete' = 'true')"
            })
    void anotherEnginesChangesNeverLeaveAStaleRow(String layout) {
        Random random = new Random(layout.hashCode());
        try (Tarn tarn = Tarn.open(warehouse);
                Tarn other = Tarn.builder(warehouse).set("query_cache", false).open()) {
            other.execute("CREATE TABLE t (k BIGINT, g STRING, v BIGINT, p BIGINT" + layout);
            for (int step = 0; step < 16; step++) {
                String change = change(random, step);
                other.execute(change);
                for (String sql : QUERIES) {
                    List<String> expected = lines(other, sql);
                    assertThat(lines(tarn, sql)).as("%s%nafter %s", sql, change).isEqualTo(expected);
                    assertThat(lines(tarn, sql)).as("%s again", sql).isEqualTo(expected);
                }
            }
            assertThat(
                            lines(
                                    tarn,
                                    "SELECT cache FROM sys.caches WHERE hits > 0 AND cache IN ('memory', 'disk', 'results', 'partial_aggregates')"))
                    .contains("results", "partial_aggregates");
            Probes.assertNothingHeld(tarn);
        }
    }

    private static String change(Random random, int step) {
        return switch (step < 2 ? 0 : random.nextInt(7)) {
            case 3 -> "DELETE FROM t WHERE k % 17 = " + random.nextInt(17);
            case 4 -> "UPDATE t SET v = v + 1 WHERE k % 23 = " + random.nextInt(23);
            case 5 -> "CALL sys.compact('t')";
            default ->
                "INSERT INTO t SELECT n, 'g' || (n %% 4), nullif(n * %d %% 101, 7), n %% 2 FROM (SELECT i + %d AS n FROM range(30) AS r(i)) AS a"
                        .formatted(random.nextInt(100), random.nextInt(300));
        };
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT sum(k * random()) FROM t",
                "SELECT uuid() FROM t",
                "SELECT max(now()), sum(k) FROM t",
                "SELECT k, x FROM t, (VALUES (random())) AS v(x)",
                "SELECT k, localtimestamp FROM t"
            })
    void volatileCallsAndTheClockAreNotCached(String sql) throws InterruptedException {
        try (Tarn tarn = Tarn.open(warehouse)) {
            tarn.execute("CREATE TABLE t AS SELECT 1 AS k");
            List<String> first = lines(tarn, sql);
            Thread.sleep(2);
            assertThat(lines(tarn, sql)).isNotEqualTo(first);
        }
    }

    @Test
    void aResultThatWasNotReadToItsEndOrIsTooLargeIsNotKept() {
        try (Tarn tarn = Tarn.open(warehouse)) {
            tarn.execute("CREATE TABLE t AS SELECT n, md5(n || '') AS v FROM range(400000) AS r(n)");
            String some = "SELECT n FROM t WHERE n < 20000";
            try (Result abandoned = tarn.query(some)) {
                abandoned.iterator().next();
            }
            for (int run = 0; run < 2; run++) {
                assertThat(lines(tarn, some)).hasSize(20_000);
                Profile large = Probes.profile(tarn, "SELECT v, count(*) FROM t GROUP BY v");
                assertThat(large.root().orElseThrow().rows()).isEqualTo(400_000);
                // The first run finds out that there are too many groups.
                assertThat(large.toString().contains("file by file")).isEqualTo(run == 0);
            }
            assertThat(lines(tarn, "SELECT entries, hits FROM sys.caches WHERE cache = 'results'"))
                    .containsExactly("1 | 1");
        }
    }

    @Test
    void aParquetFileThatIsReplacedIsReadAgain(@TempDir Path files) {
        String file = "'" + files.resolve("one.parquet") + "'";
        try (Tarn tarn = Tarn.builder(warehouse)
                .set("cache_dir", files.resolve("cache").toString())
                .open()) {
            for (int value = 1; value <= 3; value++) {
                tarn.execute("COPY (SELECT " + value + " AS k) TO " + file);
                assertThat(lines(tarn, "SELECT sum(k) FROM read_parquet(" + file + ")"))
                        .containsExactly("" + value);
            }
        }
    }

    @Test
    void boundedStalenessHidesOnlyTheChangesOfOthers() {
        try (Tarn tarn = Tarn.builder(warehouse).set("max_staleness", "1h").open();
                Tarn other = Tarn.open(warehouse)) {
            Probes.failure(ErrorKind.NOT_FOUND, () -> tarn.execute("SELECT k FROM t"));
            other.execute("CREATE TABLE t AS SELECT 1 AS k");
            assertThat(lines(tarn, "SELECT k FROM t")).containsExactly("1");
            tarn.execute("INSERT INTO t VALUES (2)");
            assertThat(lines(tarn, "SELECT sum(k) FROM t")).containsExactly("3");
            other.execute("INSERT INTO t VALUES (4)");
            assertThat(lines(tarn, "SELECT sum(k) FROM t")).containsExactly("3");
            assertThat(tarn.execute("CREATE TABLE copied AS SELECT k FROM t")).isEqualTo(3);
            assertThat(tarn.execute("UPDATE t SET k = k * 10")).isEqualTo(3);
            other.execute("INSERT INTO t VALUES (8)");
            tarn.execute("SET max_staleness = '20ms'");
            Probes.await(
                    "the bound to pass",
                    () -> lines(tarn, "SELECT sum(k) FROM t").equals(List.of("78")));
        }
    }
}
