package dev.tarn.oracle;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** ASOF joins give DuckDB's rows, over tables with NULLs and ties that are large enough for a range index. */
class AsofJoinTest {
    @TempDir
    static Path directory;

    private static Engines engines;

    @BeforeAll
    static void createTables() throws SQLException {
        engines = new Engines(directory);
        Random random = new Random(18);
        for (String table : List.of("l", "r", "few")) {
            engines.executeOnBoth(
                    "CREATE TABLE " + table + " (id INT, k INT, n INT, x DOUBLE, s VARCHAR, ts TIMESTAMP)");
            engines.executeOnBoth(IntStream.range(0, table.equals("few") ? 70 : 250)
                    .mapToObj(id -> row(id, random))
                    .collect(Collectors.joining(", ", "INSERT INTO " + table + " VALUES ", "")));
        }
    }

    private static String row(int id, Random random) {
        return Stream.of(
                        "" + random.nextInt(2),
                        "" + random.nextInt(150),
                        "CAST('"
                                + List.of("NaN", "Infinity", "-Infinity", "0", "1.5")
                                        .get(random.nextInt(5)) + "' AS DOUBLE)",
                        "'a long prefix " + random.nextInt(99) + "'",
                        "TIMESTAMP '2026-03-01 10:%02d:00'".formatted(random.nextInt(60)))
                .map(value -> random.nextInt(12) == 0 ? "NULL" : value)
                .collect(Collectors.joining(", ", "(" + id + ", ", ")"));
    }

    @AfterAll
    static void close() throws SQLException {
        engines.close();
    }

    /** Any of the right rows that tie may be chosen, so only what they share is selected. */
    @ParameterizedTest
    @ValueSource(strings = {">=", ">", "<=", "<"})
    void findsTheNearestRow(String comparison) {
        for (String column : List.of("n", "x", "s", "ts")) {
            String nearest = "l.%1$s %2$s r.%1$s".formatted(column, comparison);
            String select = "SELECT l.id, r." + column + " FROM ";
            engines.assertSameRowsInAnyOrder(select + "l ASOF JOIN r ON " + nearest);
            engines.assertSameRowsInAnyOrder(select + "few l ASOF LEFT JOIN r ON l.k = r.k AND " + nearest);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT l.id, k, ts, r.ts FROM l ASOF JOIN r USING (k, ts)",
                "SELECT * FROM few ASOF LEFT JOIN (SELECT id AS n, s AS label FROM r WHERE id > 20) USING (n)",
                "SELECT l.id, r.id FROM l ASOF JOIN r ON r.id * 2 < l.n + 1 AND r.k IS NOT DISTINCT FROM l.k",
                "SELECT l.id, r.id FROM l ASOF JOIN r ON l.x >= r.id AND l.k + 1 = r.k + 1",
                "SELECT l.id, r.id FROM l ASOF JOIN r ON l.n >= r.id WHERE r.n > 70 AND l.k = 1",
                "SELECT l.id, r.id FROM l ASOF JOIN r ON l.n >= r.id WHERE l.k = r.k",
                "SELECT l.id, r.id FROM l ASOF LEFT JOIN r ON l.k = r.k AND l.n >= r.id WHERE r.id < 50 AND l.k = 0",
                "SELECT l.id, r.id FROM l ASOF LEFT JOIN r ON l.n >= r.id AND r.n > 70 AND l.k = 1",
                "SELECT l.id, r.id FROM l ASOF LEFT JOIN r ON l.k = r.k AND l.n >= r.id AND l.n - r.id < 2",
                "SELECT l.id, r.id, few.id FROM l ASOF JOIN r ON l.n >= r.id AND l.k = r.k JOIN few ON few.n = r.n WHERE few.id < 30",
                "SELECT l.id, r.id, few.id FROM l ASOF JOIN r ON l.n > r.id ASOF LEFT JOIN few ON r.n <= few.id",
                "SELECT l.id, r.id FROM l ASOF JOIN r ON l.n >= r.id WHERE r.n IN (SELECT n FROM few)",
                "SELECT l.id, r.id FROM few l ASOF JOIN r ON l.n >= r.id AND (l.k = r.k OR l.x > 1)",
                "SELECT l.id, r.id FROM few l ASOF LEFT JOIN r ON l.k = r.k AND l.n < r.id AND (l.id + r.id) % 7 = 0",
                "SELECT l.id, r.id FROM few l ASOF RIGHT JOIN r ON l.k = r.k AND l.n >= r.id",
                "SELECT l.id, r.id FROM few l ASOF FULL JOIN r ON l.k = r.k AND l.n > r.id",
                "SELECT l.id FROM few l ASOF SEMI JOIN r ON l.k = r.k AND l.n > r.id + 100",
                "SELECT l.id FROM few l ASOF ANTI JOIN r USING (k, ts)",
                "SELECT count(*) FROM l ASOF JOIN r USING (k, ts)",
                "SELECT l.id, r.id FROM l ASOF LEFT JOIN (SELECT * FROM r WHERE id < 0) r ON l.n >= r.id"
            })
    void keepsItsMeaningAmongOtherOperators(String sql) {
        engines.assertSameRowsInAnyOrder(sql);
    }

    @ParameterizedTest
    @ValueSource(strings = {"r.n > 70", "(l.id + r.id) % 7 = 0"})
    void keepsTheRightRowsThatAConditionRejects(String condition) {
        engines.assertSameRowsAs(
                "SELECT l.id, r.id FROM few l ASOF FULL JOIN r ON l.n >= r.id AND " + condition + " ORDER BY ALL",
                "SELECT l.id, r.id FROM (SELECT id, (SELECT max(r.id) FROM r WHERE l.n >= r.id AND " + condition
                        + ") AS nearest FROM few l) l FULL JOIN r ON nearest = r.id ORDER BY ALL");
    }

    /** DuckDB 2.0 loses rows of a correlated ASOF join, so it is asked for the definition. */
    @Test
    void mayReadAnEnclosingQuery() {
        engines.assertSameRowsAs(
                "SELECT id, (SELECT sum(r.id) FROM l ASOF JOIN (SELECT * FROM r WHERE r.k = few.k) r ON l.n >= r.id) FROM few ORDER BY id",
                """
                SELECT id, sum(nearest)
                FROM (SELECT few.id, (SELECT max(r.id) FROM r WHERE r.k = few.k AND l.n >= r.id) AS nearest FROM few, l)
                GROUP BY id ORDER BY id""");
    }
}
