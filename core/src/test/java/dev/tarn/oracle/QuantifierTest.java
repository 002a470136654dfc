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
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** IN, ANY and ALL give what their definition by EXISTS gives in DuckDB, wherever the NULLs are. */
class QuantifierTest {
    private static final List<String> COLUMNS = List.of("a", "b", "c", "d", "e");
    private static final List<String> CORRELATIONS =
            List.of("true", "r.k = l.k", "r.id < l.id", "r.k = l.k AND r.id <> l.id", "r.id < 0");

    @TempDir
    static Path directory;

    private static Engines engines;

    @BeforeAll
    static void createTables() throws SQLException {
        engines = new Engines(directory);
        Random random = new Random(18);
        for (String table : List.of("l", "r")) {
            engines.executeOnBoth(
                    "CREATE TABLE " + table + " (id INT, k INT, a INT, b VARCHAR, c DOUBLE, d BIGINT, e DATE)");
            engines.executeOnBoth(IntStream.range(0, 90)
                    .mapToObj(id -> row(id, random))
                    .collect(Collectors.joining(", ", "INSERT INTO " + table + " VALUES ", "")));
        }
    }

    private static String row(int id, Random random) {
        return Stream.of(
                        "" + random.nextInt(12),
                        "" + random.nextInt(9),
                        "'text " + random.nextInt(9) + "'",
                        "CAST('" + List.of("NaN", "0.0", "-0.0", "1.5").get(random.nextInt(4)) + "' AS DOUBLE)",
                        "" + random.nextInt(2),
                        "DATE '2026-03-0" + random.nextInt(1, 3) + "'")
                .map(value -> random.nextInt(9) == 0 ? "NULL" : value)
                .collect(Collectors.joining(", ", "(" + id + ", ", ")"));
    }

    @AfterAll
    static void close() throws SQLException {
        engines.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5})
    void aRowIsInASubquery(int members) {
        List<String> compared = COLUMNS.subList(0, members);
        String row = compared.stream().map(column -> "l." + column).collect(Collectors.joining(", "));
        String equal = compared.stream()
                .map(column -> "l.%1$s = r.%1$s".formatted(column))
                .collect(Collectors.joining(" AND "));
        check("(%s) IN (SELECT %s".formatted(row, String.join(", ", compared)), equal);
    }

    @Test
    void aMemberMayBeConstantOrReadBothSides() {
        check("(l.a, 1) IN (SELECT a, d", "l.a = r.a AND r.d = 1");
        check("(l.a, l.d) IN (SELECT a, 1", "l.a = r.a AND l.d = 1");
        check("(l.a, l.k) IN (SELECT a, k + l.d", "l.a = r.a AND l.k = r.k + l.d");
    }

    @ParameterizedTest
    @CsvSource({"a, >", "b, <=", "c, <", "c, <>", "e, >="})
    void aValueComparesWithAny(String column, String comparison) {
        check(
                "l.%1$s %2$s ANY (SELECT %1$s".formatted(column, comparison),
                "l.%1$s %2$s r.%1$s".formatted(column, comparison));
    }

    /** @param start the expression as far as its subquery's FROM */
    private static void check(String start, String test) {
        for (String correlation : CORRELATIONS) {
            String rows = " FROM r WHERE " + correlation;
            String definition =
                    "CASE WHEN EXISTS (SELECT 1%1$s AND %2$s) THEN true WHEN EXISTS (SELECT 1%1$s AND (%2$s) IS NULL) THEN NULL ELSE false END"
                            .formatted(rows, test);
            engines.assertSameRowsAs(
                    "SELECT id, " + start + rows + ") FROM l ORDER BY id",
                    "SELECT id, " + definition + " FROM l ORDER BY id");
        }
    }
}
