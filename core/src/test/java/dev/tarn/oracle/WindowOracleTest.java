package dev.tarn.oracle;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Window functions over seeded random frames give DuckDB's values. */
class WindowOracleTest {
    private static final int ROUNDS = Integer.getInteger("tarn.rounds", 12);
    private static final int CALLS_PER_QUERY = 8;

    /** These do not depend on the order of peers. */
    private static final List<String> ORDER_BLIND = List.of(
            "count(*)",
            "sum(v)",
            "avg(x) FILTER (WHERE id % 3 > 0)",
            "max(DISTINCT s)",
            "median(v)",
            "median(s)",
            "median(price) FILTER (WHERE v > 3)",
            "median(DISTINCT v)",
            "quantile_cont(x, [0.1, 0.5, 1])",
            "quantile_disc(price::DECIMAL(30, 2), 0.75)",
            "mad(x)",
            "mad(price)",
            "entropy(s)",
            "count(DISTINCT s)",
            "count(DISTINCT v) FILTER (WHERE id % 2 = 0)",
            "sum(DISTINCT price)",
            "avg(DISTINCT v)",
            "sum(DISTINCT x)",
            "list(DISTINCT v ORDER BY v DESC)",
            "string_agg(s, '' ORDER BY v, id)",
            "first(v ORDER BY s, id)",
            "histogram(v)",
            "max(x, 3)",
            "min_by(s, id, 2)",
            "regr_sxy(x, v)",
            "first_value(id ORDER BY v DESC, id)",
            "nth_value(s, 3 ORDER BY x, id)",
            "last_value(v ORDER BY s, id IGNORE NULLS)");

    private static final List<String> IN_ORDER = List.of(
            "list(v)", "first_value(v IGNORE NULLS)", "last_value(s)", "nth_value(v, 3)", "last(v IGNORE NULLS)");

    /** DuckDB excludes nothing from their frames. */
    private static final List<String> RANKINGS = List.of(
            "rank(ORDER BY v)",
            "row_number(ORDER BY s DESC, id)",
            "percent_rank(ORDER BY v)",
            "cume_dist(ORDER BY s)",
            "ntile(3 ORDER BY v, id)",
            "lead(id, 2 ORDER BY v, id)",
            "lag(s, 1, '-' ORDER BY x, id)");

    private static final List<String> EXCLUSIONS = List.of("NO OTHERS", "CURRENT ROW", "GROUP", "TIES");

    @TempDir
    static Path directory;

    private static Engines engines;

    @BeforeAll
    static void createTable() throws SQLException {
        engines = new Engines(directory);
        Engines.execute(engines.duckDb(), """
                CREATE TABLE t AS SELECT i AS id, i * i % 7 AS g, nullif(i * 7919 % 101 % 23, 4) AS k, nullif(i * 104729 % 997 % 13, 5) AS v,
                    nullif(i * 31337 % 499, 9)::DOUBLE / 8 AS x, (i * 613 % 211 / 4)::DECIMAL(9, 2) AS price,
                    nullif(chr((97 + i * 271 % 83 % 6)::INT), 'c') AS s
                FROM range(5000) r(i)""");
        engines.copyToTarn("t");
    }

    @AfterAll
    static void close() throws SQLException {
        engines.close();
    }

    static Stream<String> queries() {
        Random random = new Random(18);
        return IntStream.range(0, ROUNDS).mapToObj(round -> {
            String unit = List.of("ROWS", "RANGE", "GROUPS").get(round % 3);
            String exclusion = EXCLUSIONS.get(round % EXCLUSIONS.size());
            boolean total = unit.equals("ROWS");
            List<String> calls = new ArrayList<>(ORDER_BLIND);
            calls.addAll(total ? IN_ORDER : List.of());
            calls.addAll(exclusion.equals("NO OTHERS") ? RANKINGS : List.of());
            Collections.shuffle(calls, random);
            return "SELECT id, %s FROM t WHERE id < 150 WINDOW w AS (%s ORDER BY k %s%s %s BETWEEN %s EXCLUDE %s) ORDER BY id"
                    .formatted(
                            calls.stream()
                                    .limit(CALLS_PER_QUERY)
                                    .map(call -> call + " OVER w")
                                    .collect(Collectors.joining(", ")),
                            pick(random, "", "PARTITION BY g"),
                            pick(random, "", "DESC", "NULLS FIRST"),
                            total ? ", id" : "",
                            unit,
                            bounds(random),
                            exclusion);
        });
    }

    private static String bounds(Random random) {
        String near = pick(random, "0", "1", "3", "id % 4");
        String far = pick(random, "2", "9", "(id * 7 % 11 + 1)");
        return pick(
                random,
                "UNBOUNDED PRECEDING AND CURRENT ROW",
                "UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING",
                far + " PRECEDING AND " + near + " FOLLOWING",
                far + " PRECEDING AND " + near + " PRECEDING",
                "CURRENT ROW AND " + far + " FOLLOWING",
                near + " FOLLOWING AND UNBOUNDED FOLLOWING");
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("queries")
    void randomFramesAgree(String sql) {
        engines.assertSameRows(sql);
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(
            strings = {
                "ORDER BY id",
                "ORDER BY id ROWS BETWEEN 700 PRECEDING AND 40 FOLLOWING EXCLUDE CURRENT ROW",
                "ORDER BY k GROUPS BETWEEN 2 PRECEDING AND 1 FOLLOWING EXCLUDE GROUP"
            })
    void framesThatSpanBatchesAgree(String window) {
        engines.assertSameRows("""
                SELECT id, quantile_cont(x, 0.9) OVER w, count(DISTINCT x) OVER w, sum(DISTINCT price) OVER w, min(x) OVER w,
                    sum(v) OVER w, max(id, 2) OVER w
                FROM t WINDOW w AS (%s) ORDER BY id""".formatted(window));
    }
}
