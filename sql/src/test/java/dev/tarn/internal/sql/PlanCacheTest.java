package dev.tarn.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.table.Shortcut;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A cached plan is shared only by statements that it suits. */
class PlanCacheTest {
    private final FakeCatalog lake = new FakeCatalog()
            .create(1000, "CREATE TABLE t (a INT, b INT, s STRING, d DATE)")
            .create(10, "CREATE TABLE u (a INT)");
    private final Planner planner = new Planner();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
SELECT a FROM t WHERE s = 'x' AND b > 1                      | SELECT a FROM t  WHERE s = 'it''s' /* again */ AND b > 22
SELECT a FROM t ORDER BY b LIMIT 20 OFFSET 0                 | SELECT a FROM t ORDER BY b LIMIT 10 OFFSET 40
SELECT a FROM t WHERE a IN (SELECT a FROM u WHERE a < 5)     | SELECT a FROM t WHERE a IN (SELECT a FROM u WHERE a < 6)
SELECT a FROM t WHERE s IN ('x', 'y') AND s LIKE 'a%'        | SELECT a FROM t WHERE s IN ('z', 'z') AND s LIKE '%b'
SELECT a FROM t WHERE d > DATE '2026-03-01' - INTERVAL 1 DAY | SELECT a FROM t WHERE d > DATE '2027-01-01' - INTERVAL 7 DAY
SELECT a FROM t WHERE (a = 1 AND b = 2) OR (a = 1 AND b = 3) | SELECT a FROM t WHERE (a = 1 AND b = 2) OR (a = 5 AND b = 3)
""")
    void otherValuesShareThePlan(String first, String second) {
        BoundPlan earlier = lake.plan(planner, first);
        BoundPlan later = lake.plan(planner, second);
        assertThat(later.plan()).isSameAs(earlier.plan());
        assertThat(later.parameters())
                .isNotEqualTo(earlier.parameters())
                .isEqualTo(lake.plan(second).parameters());
        assertThat(later.plan()).isEqualTo(lake.plan(second).plan());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
SELECT a, b FROM t ORDER BY 1                      | SELECT a, b FROM t ORDER BY 2
SELECT a, b, min(d) FROM t GROUP BY 1, 2           | SELECT a, b, min(d) FROM t GROUP BY 2, 1
SELECT a + 1 FROM t                                | SELECT a + 2 FROM t
SELECT a FROM t WHERE a = 1                        | SELECT a FROM t WHERE a = 3000000000
SELECT a FROM t WHERE a = 1.5                      | SELECT a FROM t WHERE a = 1.55
SELECT a FROM t WHERE a = -1                       | SELECT a FROM t WHERE a = -2
SELECT a FROM t WHERE s = 1                        | SELECT a FROM t WHERE s = '1'
            SELECT a FROM t WHERE round(a::DECIMAL(9, 4), 1) > 0 | SELECT a FROM t WHERE round(a::DECIMAL(9, 4), 2) > 0
SELECT a FROM t WHERE d + INTERVAL '1 day' > d     | SELECT a FROM t WHERE d + INTERVAL '1 month' > d
SELECT a FROM t WHERE a::DECIMAL(5, 1) > 0         | SELECT a FROM t WHERE a::DECIMAL(5, 2) > 0
SELECT a + 1 AS n FROM t WHERE n > 0               | SELECT a + 2 AS n FROM t WHERE n > 0
SELECT sum(a) OVER (ORDER BY b ROWS 1 PRECEDING) FROM t | SELECT sum(a) OVER (ORDER BY b ROWS 2 PRECEDING) FROM t
SELECT a FROM t WHERE EXISTS (SELECT 1 FROM u WHERE u.a = t.a LIMIT 1) | SELECT a FROM t WHERE EXISTS (SELECT 1 FROM u WHERE u.a = t.a LIMIT 0)
SELECT a AS "x" FROM t                             | SELECT a AS "X" FROM t
""")
    void valuesThatShapeThePlanDoNot(String first, String second) {
        BoundPlan earlier = lake.plan(planner, first);
        assertThat(lake.plan(planner, second).plan())
                .isNotEqualTo(earlier.plan())
                .isEqualTo(lake.plan(second).plan());
        assertThat(lake.plan(planner, first).plan()).isSameAs(earlier.plan());
    }

    @Test
    void parametersShareAPlanOnlyWithThoseOfTheirType() {
        String sql = "SELECT a FROM t WHERE a = ? LIMIT ?";
        Plan plan = lake.plan(planner, sql, 1, 10).plan();
        assertThat(lake.plan(planner, sql, 2, 20).plan()).isSameAs(plan);
        assertThat(lake.plan(planner, sql, 2.5, 20).plan()).isNotEqualTo(plan);
        assertThat(lake.plan(planner, sql, null, 20).plan()).isNotEqualTo(plan);
    }

    @Test
    void anotherPathReadsOtherFiles() {
        lake.plan(planner, "SELECT * FROM read_csv('a.csv')");
        assertThat(lake.plan(planner, "SELECT * FROM read_csv('b.csv')")
                        .tables()
                        .get(0)
                        .name())
                .isEqualTo("b.csv");
    }

    @Test
    void aHitPinsEachTableOnce() {
        String sql = "SELECT 1 FROM t, u, t again";
        lake.plan(planner, sql);
        lake.asked.clear();
        lake.plan(planner, sql);
        assertThat(lake.asked).containsExactly(new TableName("logs", "t"), new TableName("logs", "u"));
    }

    @Test
    void aNewSchemaGetsANewPlan() {
        lake.plan(planner, "SELECT * FROM u");
        lake.create(10, "CREATE TABLE u (a STRING, c INT)");
        assertThat(lake.plan(planner, "SELECT * FROM u").plan().fields())
                .containsExactly(new Field("a", Type.Scalar.VARCHAR), new Field("c", Type.Scalar.INTEGER));
    }

    @Test
    void anotherDatabaseGetsItsOwnTables() {
        lake.create(1, "CREATE TABLE other.u (a INT)").plan(planner, "SELECT * FROM u");
        Statement.Select select = (Statement.Select)
                planner.plan("SELECT * FROM u", List.of(), new PlanningContext(lake, "other", Shortcut.all()));
        assertThat(select.rows().tables().get(0).name()).isEqualTo("other.u");
    }

    @Test
    void joinsAreThoughtOverWhenATableGrowsOrIsAnalysed() {
        String sql = "SELECT 1 FROM t JOIN u USING (a)";
        Plan small = lake.plan(planner, sql).plan();
        assertThat(lake.create(20, "CREATE TABLE u (a INT)").plan(planner, sql).plan())
                .isSameAs(small);
        BoundPlan grown = lake.create(1_000_000, "CREATE TABLE u (a INT)").plan(planner, sql);
        assertThat(Outline.of(grown)).containsSubsequence("logs.u", "logs.t");
        assertThat(lake.create(1_000_000, Map.of("a", 5L), "CREATE TABLE u (a INT)")
                        .plan(planner, sql)
                        .plan())
                .isNotSameAs(grown.plan());
    }
}
