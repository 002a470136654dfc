package dev.tarn.lake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.oracle.Answer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random grouping sets give the same rows from the finest grouping as from the rows themselves. */
class GroupingSetsTest {
    private static final String ROWS = """
            (SELECT nullif(i % 3, 1) AS a, nullif('k' || i % 5, 'k0') AS b, i % 4 = 0 AS c, nullif(i * 7 % 31, 3)::INT AS n,
                i * 37 % 101 / 4 AS quarters, (i * 13 % 997 * 0.01)::DECIMAL(9, 2) AS price, i FROM range(300) AS r(i))""";
    private static final List<String> SETS = List.of(
            "CUBE (a, b, c)",
            "ROLLUP (a, b, c)",
            "a, ROLLUP ((b, c))",
            "GROUPING SETS ((a), (b), (c))",
            "GROUPING SETS ((a, b), (c), (), ())");
    private static final List<String> CALLS = List.of(
            "count(*)",
            "count(n)",
            "count_if(n > 20)",
            "sum(n)",
            "sum(price)",
            "sum(quarters)",
            "avg(n)",
            "avg(price)",
            "avg(quarters)",
            "min(b)",
            "max(price)",
            "bool_and(c)",
            "bit_xor(i)",
            "count(DISTINCT n)",
            "avg(DISTINCT n)",
            "count(DISTINCT b)",
            "median(DISTINCT n)");
    private static final List<String> FILTERS = List.of("", "", " FILTER (WHERE n % 2 = 0)", " FILTER (WHERE a = 9)");
    private static final List<String> CONDITIONS = List.of("true", "true", "n > 25", "i < 0");
    private static final List<String> HAVINGS = List.of("true", "true", "grouping(b) = 1", "a IS NULL", "count(*) > 9");

    private final Random random = new Random(22);

    @Test
    void theFinestGroupingChangesNoRow(@TempDir Path warehouse) throws SQLException {
        try (Connection quick = DriverManager.getConnection("jdbc:tarn:" + warehouse);
                Connection plain = DriverManager.getConnection("jdbc:tarn:" + warehouse + "?disable=finest_grouping")) {
            for (int round = 0; round < 25; round++) {
                String calls = Stream.generate(() -> pick(CALLS) + pick(FILTERS))
                        .limit(3)
                        .collect(Collectors.joining(", "));
                String sql = "SELECT a, b, c, grouping(a, b, c), %s FROM %s WHERE %s GROUP BY %s HAVING %s"
                        .formatted(calls, ROWS, pick(CONDITIONS), pick(SETS), pick(HAVINGS));
                Answer expected = Answer.of(plain, sql).sorted();

                assertThat(expected.failed()).as("%s%n%s", sql, expected).isFalse();
                assertThat(Answer.of(quick, sql).sorted().rows()).as(sql).isEqualTo(expected.rows());
                assertThat(groupsBeforeExpanding(quick, sql)).as(sql).isTrue();
                assertThat(groupsBeforeExpanding(plain, sql)).as(sql).isFalse();
            }
        }
    }

    private static boolean groupsBeforeExpanding(Connection connection, String sql) {
        String plan = Answer.of(connection, "EXPLAIN " + sql).rows().toString();
        return plan.matches("(?s).*Expand[^\n,]*[\n,]\\W*Aggregate.*");
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
