package dev.tarn.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Joins that would take minutes by trying every pair give their rows, and in little memory. */
class JoinScaleTest {
    @TempDir
    static Path directory;

    private static Engines engines;
    private static Connection tight;

    @BeforeAll
    static void createTables() throws SQLException {
        engines = new Engines(directory);
        engines.executeOnBoth("CREATE TABLE points AS SELECT range AS x, range % 2 AS k FROM range(200000)");
        engines.executeOnBoth(
                "CREATE TABLE spans AS SELECT range * 2 AS lo, range * 2 + 2 AS hi, range % 2 AS k FROM range(100000)");
        tight = engines.connect("&threads=2&memory_limit=16MB");
    }

    @AfterAll
    static void close() throws SQLException {
        tight.close();
        engines.close();
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT count(*), sum(x - lo) FROM points JOIN spans ON x BETWEEN lo AND hi | 299999, 299998
            SELECT count(*) FROM spans a JOIN spans b ON a.lo <= b.hi AND b.lo <= a.hi | 299998
            SELECT count(*), count(lo) FROM points p LEFT JOIN spans s ON p.k = s.k AND x >= lo AND x < hi | 200000, 100000
            SELECT count(*) FROM spans WHERE NOT EXISTS (SELECT 1 FROM points WHERE x > hi) | 1
            SELECT count(*), sum(x - lo) FROM points ASOF JOIN spans ON x >= lo | 200000, 100000
            SELECT count(*), count(lo) FROM points p ASOF LEFT JOIN spans s ON p.k = s.k AND x < lo | 200000, 199997
            SELECT count(*) FROM points WHERE (x, k) NOT IN (SELECT nullif(lo, 2), k FROM spans) | 50000
            SELECT count(*) FROM points p WHERE x NOT IN (SELECT lo FROM spans s WHERE s.k = p.k) | 150000
            SELECT count(*) FROM points WHERE x > ALL (SELECT lo FROM spans) | 1
            """)
    void finishes(String sql, String row) {
        assertThat(Answer.of(engines.duckDb(), "SELECT " + row).difference(Answer.of(tight, sql)))
                .isEmpty();
    }
}
