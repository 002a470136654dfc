package dev.tarn.lake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.oracle.Answer;
import dev.tarn.oracle.Engines;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Threads that each hold many groups give DuckDB's answer, whether they merge in place or by partition. */
@Tag("slow")
class LargeGroupsTest {
    @TempDir
    static Path directory;

    private static Engines engines;

    /** Keys recur from file to file, but each file has texts of its own too. */
    @BeforeAll
    static void writeTable() throws SQLException {
        engines = new Engines(directory);
        String rows = """
        SELECT i, i % 6 AS part, NULLIF(i * 7919 % 50021, 5) AS dense, i * 7919 % 50021 * 1000000007 AS sparse,
          'p' || (i * 31 % 211 + i % 6 * 40) AS page, NULLIF('r' || i * 17 % 257, 'r3') AS ref, 'u' || i * 13 % 70001 AS url
        FROM range(240000) AS r(i)""";
        Engines.execute(engines.tarn(), "CREATE TABLE t PARTITIONED BY (part) AS " + rows);
        Engines.execute(engines.duckDb(), "CREATE TABLE t AS " + rows);
    }

    @AfterAll
    static void close() throws SQLException {
        engines.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "median(sparse), quantile_cont(i / 8, [0, 0.5, 0.75, 1]), quantile_disc(dense, 0.99), median(url), mode(least(i % 100, 70))",
                "md5(string_agg(url, ', ' ORDER BY i DESC)), length(string_agg(ref)), list_sort(list(dense))[100]",
                "first(url ORDER BY ref, i), last(ref ORDER BY dense DESC, i), arg_max(url, i), min(url), max(ref)",
                "count(DISTINCT url), count(DISTINCT sparse), count(DISTINCT ref) FILTER (WHERE i % 3 = 0), count(*)"
            })
    void fewGroupsOfManyValuesAgree(String calls) throws SQLException {
        for (String sql : List.of("SELECT i %% 7, %s FROM t GROUP BY 1 ORDER BY 1", "SELECT %s FROM t")) {
            Answer expected = Answer.of(engines.duckDb(), sql.formatted(calls));
            assertThat(expected.failed()).isFalse();
            try (Connection tarn = engines.connect("&threads=3")) {
                assertThat(expected.difference(Answer.of(tarn, sql.formatted(calls))))
                        .isEmpty();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT dense, count(*), CAST(sum(i) AS BIGINT), min(i), avg(i), var_pop(i) FROM t GROUP BY 1 ORDER BY 1",
                "SELECT sparse, bit_xor(i) FROM t GROUP BY 1 ORDER BY 1",
                "SELECT page, ref, count(*), max(i) FROM t GROUP BY 1, 2 ORDER BY 1, 2",
                "SELECT DISTINCT url FROM t ORDER BY 1",
                "SELECT CASE WHEN i < 200000 THEN i // 900 * 1000000007 ELSE i END, count(*), min(i) FROM t GROUP BY 1 ORDER BY 1",
                "SELECT dense, median(i), string_agg(url, ',' ORDER BY i) FROM t GROUP BY 1 ORDER BY 1",
                "SELECT dense, max(url), count(DISTINCT page), count(DISTINCT ref) FROM t GROUP BY 1 ORDER BY 1"
            })
    void anyNumberOfThreadsAgrees(String sql) throws SQLException {
        Answer expected = Answer.of(engines.duckDb(), sql);
        assertThat(expected.rows()).hasSizeGreaterThan(20_000);
        for (int threads : new int[] {2, 3, 4, 6}) {
            try (Connection tarn = engines.connect("&threads=" + threads)) {
                assertThat(expected.difference(Answer.of(tarn, sql)))
                        .as("%d threads", threads)
                        .isEmpty();
            }
        }
    }
}
