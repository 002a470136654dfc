package dev.tarn.lake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.oracle.Answer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random recursions give the same rows whether or not the hash tables of their joins are kept from round to round. */
class KeptJoinsTest {
    private static final String WALK = """
            WITH RECURSIVE links AS (SELECT nullif(i %% 40, 7) AS source, nullif((i * %d + 1) %% 41, 9) AS target FROM range(%d) AS r(i)),
            walk(node, depth) AS (SELECT range, 0 FROM range(12) UNION SELECT %s depth < %d)
            SELECT * FROM walk""";
    private static final List<String> STEPS = List.of(
            "target, depth + 1 FROM walk JOIN links ON node = source WHERE",
            "coalesce(target, 1), depth + 1 FROM links JOIN walk ON node = source AND target IS DISTINCT FROM depth WHERE",
            "target, depth + 1 FROM walk JOIN links ON node IS NOT DISTINCT FROM source WHERE",
            "coalesce(target, depth), depth + 1 FROM walk LEFT JOIN links ON node = source WHERE",
            "target, depth + 1 FROM walk JOIN links ON node BETWEEN source AND source + 1 WHERE",
            "b.target, depth + 1 FROM walk JOIN links a ON node = a.source JOIN links b ON a.target = b.source WHERE",
            "node + 1, depth + 1 FROM walk WHERE node IN (SELECT source FROM links) AND",
            "node + 3, depth + 1 FROM walk WHERE NOT EXISTS (FROM links WHERE target = node AND source < 9) AND",
            "if(node NOT IN (SELECT target FROM links), 0, node + 1), depth + 1 FROM walk WHERE",
            "(SELECT max(target) FROM links WHERE source = node), depth + 1 FROM walk WHERE");

    @Test
    void keptHashTablesChangeNoRow(@TempDir Path warehouse) throws SQLException {
        Random random = new Random(18);
        int keeping = 0;
        try (Connection quick = DriverManager.getConnection("jdbc:tarn:" + warehouse);
                Connection plain = DriverManager.getConnection("jdbc:tarn:" + warehouse + "?disable=kept_joins")) {
            for (String step : STEPS) {
                // The sides of a join are swapped only after sixteen rounds.
                String sql =
                        WALK.formatted(2 + random.nextInt(30), 30 + random.nextInt(90), step, 18 + random.nextInt(8));
                Answer expected = Answer.of(plain, sql).sorted();
                assertThat(expected.failed()).as("%s%n%s", sql, expected).isFalse();
                assertThat(Answer.of(quick, sql).sorted().rows())
                        .as(sql)
                        .hasSizeGreaterThan(12)
                        .isEqualTo(expected.rows());
                assertThat(keepsFromTheStart(plain, sql)).as(sql).isFalse();
                keeping += keepsFromTheStart(quick, sql) ? 1 : 0;
            }
        }
        assertThat(keeping).isPositive();
    }

    private static boolean keepsFromTheStart(Connection connection, String sql) {
        return Answer.of(connection, "EXPLAIN " + sql).rows().toString().contains("built once");
    }
}
