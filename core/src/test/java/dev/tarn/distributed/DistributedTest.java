package dev.tarn.distributed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.DistributedQuery;
import dev.tarn.DistributedQuery.Stage;
import dev.tarn.Session;
import dev.tarn.Tarn;
import dev.tarn.error.TarnException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A query that is cut into stages gives the rows of one engine. */
class DistributedTest {
    @TempDir
    static Path directory;

    private static Tarn tarn;
    private static Tarn worker;

    @BeforeAll
    static void write() {
        tarn = Tarn.open(directory);
        String events = """
                SELECT i %% 3 AS day, NULLIF(i * 7 %% 500, 13) AS device, i AS id, 'page' || i * i %% 11 AS page, i %% 97 / 4 AS amount,
                       TIMESTAMP '2026-01-01' + INTERVAL (i) SECOND AS ts, 'order ' || i %% 1000 || ' failed' AS message
                FROM range(%d, %d) AS r(i)""";
        tarn.execute("CREATE TABLE log PARTITIONED BY (day) WITH ('bucket' = '12', 'bucket-key' = 'device') AS "
                + events.formatted(0, 30_000));
        tarn.execute("ALTER TABLE log SET ('bucket' = '8')");
        tarn.execute(
                "INSERT INTO log SELECT * REPLACE (3 AS day) FROM (%s)".formatted(events.formatted(30_000, 40_000)));
        tarn.execute("CREATE TABLE plain PARTITIONED BY (day, page) AS SELECT * FROM log");
        tarn.execute("CREATE TABLE latest (id BIGINT PRIMARY KEY, device BIGINT) WITH ('bucket' = '3')");
        tarn.execute("INSERT INTO latest SELECT id, device FROM log");
        tarn.execute("UPDATE latest SET device = -1 WHERE id % 10 = 0");
        tarn.execute(
                "CREATE TABLE owners AS SELECT i AS device, 'user' || i // 3 AS name FROM range(480, 520) AS r(i)");
        tarn.execute("CREATE INDEX words ON log (message) USING INVERTED");
        worker = Tarn.open(directory);
    }

    @AfterAll
    static void close() {
        worker.close();
        tarn.close();
    }

    private static DistributedQuery distribute(String sql, int tasks, Object... parameters) {
        try (Session session = tarn.newSession()) {
            return session.distribute(sql, tasks, parameters);
        }
    }

    /** Each has the number of its stages, and whether the large table is shared out by buckets or by files. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            1; files; SELECT id, upper(page) FROM log WHERE amount > 23
            1; files; SELECT id FROM log WHERE message MATCH_PHRASE 'order 17'
            2; files; SELECT * FROM log WHERE device IN (7, 14) ORDER BY ts DESC LIMIT 5 OFFSET 3
            2; files; SELECT count(*), max(ts) FROM log
            2; files; SELECT count(*), sum(amount), avg(id), min(page) FROM log WHERE id < 0
            2; files; SELECT device, count(*) FROM latest WHERE device < 5 GROUP BY device
            2; files; SELECT stddev(amount), corr(id, amount), max_by(page, id), first(page ORDER BY id DESC), sum(INTERVAL (id) SECOND) FROM log
            2; files; SELECT approx_count_distinct(id), approx_count_distinct(page), bitmap_union_int(id), approx_quantile(id, 1.0) FILTER (WHERE id < 200) FROM log
            2; files; SELECT round(approx_quantile(id, 0.5) / 4000), bitmap_count(bitmap_agg(device)), any_value(day) FILTER (WHERE day = 2) FROM log
            2; files; SELECT page, count(DISTINCT device), count(DISTINCT day), avg(id), var_pop(amount) FROM log GROUP BY page
            2; files; SELECT page, median(amount), mode(day ORDER BY day) FROM log GROUP BY page
            2; buckets; SELECT count(DISTINCT device) FROM log
            3; files; SELECT count(DISTINCT device) FROM plain
            3; files; SELECT page, count(*) AS n FROM log GROUP BY page ORDER BY n DESC, page LIMIT 3
            1; buckets; SELECT device, median(amount), window_funnel(900, 'increase', ts, page = 'page0', page = 'page1') FROM log GROUP BY device
            1; buckets; SELECT id, lag(page) OVER (PARTITION BY device ORDER BY ts) FROM log
            2; files; SELECT id, lag(page) OVER (PARTITION BY device ORDER BY ts) FROM plain
            1; buckets; SELECT a.id, b.id FROM log a FULL JOIN (FROM log WHERE id % 400 = 0) b ON a.device = b.device AND a.id = b.id + 500
            2; files; SELECT name, id FROM log JOIN owners USING (device)
            3; files; SELECT id FROM log WHERE device NOT IN (SELECT device FROM owners)
            3; files; SELECT name, id FROM owners LEFT JOIN log USING (device)
            3; files; SELECT id FROM log WHERE amount > (SELECT avg(amount) + 11 FROM log)
            3; files; SELECT page, count(*) / sum(count(*)) OVER () FROM log GROUP BY page
            """)
    void givesTheSameRows(int stages, String sharing, String sql) {
        DistributedQuery query = distribute(sql, 5);

        assertSameRows(sql, query);
        assertThat(query.stages()).as("%s", query).hasSize(stages);
        assertThat(query.toString()).contains(" by " + sharing);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT day, page, count(*), count(DISTINCT device) FROM log GROUP BY CUBE (day, page)",
                "SELECT count(*) FROM log WHERE id < 0 GROUP BY ROLLUP (day)",
                "SELECT n, count(id) FROM range(-2, 5) AS r(n) LEFT JOIN log ON day = n GROUP BY n ORDER BY n",
                "SELECT name FROM owners o WHERE NOT EXISTS (FROM log WHERE device = o.device)",
                "SELECT device FROM log INTERSECT SELECT device FROM owners UNION ALL SELECT count(*) FROM latest",
                "WITH some AS MATERIALIZED (SELECT id, random() AS r FROM log) SELECT count(*) FROM some a JOIN some b USING (id, r)",
                "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 9) SELECT list_transform([id], x -> x + n) FROM log JOIN r ON id = n",
                "SELECT count(*), sum(b.id) FROM log a ASOF JOIN log b ON a.device = b.device AND a.ts > b.ts",
                "SELECT count(*) FROM (FROM log LIMIT 77)",
                "SELECT id FROM log ORDER BY id LIMIT 2 OFFSET CAST(90 + random() / 9 AS INTEGER)",
                "WITH RECURSIVE s AS (SELECT random() AS r), t(n, r) AS (SELECT 1, r FROM s UNION ALL SELECT n + 1, r FROM t WHERE n < 2) SELECT t.r = s.r, id FROM t, s, log WHERE id < 9",
                "SELECT count(*) FROM log FOR VERSION AS OF 1",
                "SELECT 1"
            })
    void inAnyNumberOfTasks(String sql) {
        for (int tasks : new int[] {1, 3, 4}) {
            assertSameRows(sql, distribute(sql, tasks));
        }
    }

    private static void assertSameRows(String sql, DistributedQuery query) {
        List<String> expected = Stages.lines(tarn.query(sql));
        List<String> actual = Stages.run(query, worker);
        assertThat(expected).isNotEmpty();
        if (query.stages().get(query.stages().size() - 1).tasks() == 1 && sql.contains(" ORDER BY")) {
            assertThat(actual).isEqualTo(expected);
        }
        assertThat(actual.stream().sorted().toList())
                .as("%s", query)
                .isEqualTo(expected.stream().sorted().toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            median(); SELECT median(amount) FROM log
            a window without PARTITION BY; SELECT row_number() OVER (ORDER BY ts) FROM log
            WITH RECURSIVE; WITH RECURSIVE r(n) AS (SELECT 1::BIGINT UNION SELECT device FROM r JOIN log ON id = n) FROM r
            without an equality; SELECT count(*) FROM owners o FULL JOIN log l ON l.device < o.device
            which is no table of the warehouse; SELECT sum(i) FROM range(1000000000) AS r(i)
            Only a query; DELETE FROM log
            """)
    void refusesByName(String name, String sql) {
        assertThatThrownBy(() -> distribute(sql, 4))
                .isInstanceOf(TarnException.class)
                .hasMessageContaining(name);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            true; SELECT page, avg(amount), any_value(id) FROM log GROUP BY page
            true; SELECT id FROM log ORDER BY random() LIMIT 5
            true; SELECT id FROM log JOIN owners USING (device)
            false; SELECT id FROM log JOIN (FROM owners LIMIT 3) USING (device)
            false; SELECT round(random()) AS coin, count(*) FROM log GROUP BY coin
            """)
    void saysWhetherAFirstStageMayRunAgainAlone(boolean repeatable, String sql) {
        assertThat(distribute(sql, 4).stages().get(0).isRepeatable()).isEqualTo(repeatable);
    }

    @Test
    void whatFollowsFromChanceMayNotRunAgainAlone() {
        assertThat(distribute("SELECT id, (SELECT count(*) FROM log WHERE random() < 0.5) FROM log", 4)
                        .stages())
                .filteredOn(stage -> stage.toString().endsWith("sends to all tasks"))
                .isNotEmpty()
                .noneMatch(Stage::isRepeatable);
    }

    @Test
    void aTagIsReadAfterItsSnapshotHasExpired() {
        tarn.execute(
                "CREATE TABLE tagged WITH ('snapshot.num-retained.min' = '1', 'snapshot.num-retained.max' = '1') AS SELECT 1 AS k");
        tarn.execute("CALL sys.create_tag('default.tagged', 'first')");
        tarn.execute("INSERT INTO tagged VALUES (2)");
        tarn.execute("CALL sys.expire_snapshots('default.tagged')");

        assertThat(Stages.lines(tarn.query("SELECT snapshot_id FROM tagged$snapshots")))
                .containsExactly("2");
        assertThat(Stages.run(distribute("SELECT k FROM tagged FOR VERSION AS OF 'first'", 2), worker))
                .containsExactly("1");
    }

    @Test
    void refusesAFunctionThatOnlyThisProcessHas() {
        tarn.createFunction("twice", Long.class, Long.class, value -> 2 * value);

        assertThatThrownBy(() -> distribute("SELECT twice(id) FROM log", 2))
                .hasMessageContaining("cannot call twice()");
    }

    @Test
    void tasksReadWhatWasPlannedOn() {
        tarn.execute("CREATE TABLE changing WITH ('bucket' = '2', 'bucket-key' = 'id') AS SELECT id FROM log");
        DistributedQuery query;
        try (Session session = tarn.newSession()) {
            session.execute("SET time_zone = 'Asia/Kolkata'");
            session.execute("CREATE TEMP TABLE wanted AS SELECT 5 AS id");
            query = session.distribute(
                    "SELECT count(*), min(hour(to_timestamp(id))) FROM changing WHERE id < ? OR id IN (FROM wanted)",
                    2,
                    3);
        }
        tarn.execute("DELETE FROM changing WHERE id = 1");
        tarn.execute("ALTER TABLE changing RENAME COLUMN id TO other");

        assertThat(Stages.run(query, worker)).containsExactly("4 | 5");
        tarn.execute("DROP TABLE changing");
        assertThatThrownBy(() -> Stages.run(query, worker)).hasMessageContaining("finds no table default.changing");
    }

    @Test
    void aStageSaysNothingOfWhereTheWarehouseIsAndIsCheckedWhenRead() {
        Stage stage = distribute("SELECT id FROM log", 2).stages().get(0);
        String bytes = new String(Stages.bytesOf(stage), StandardCharsets.ISO_8859_1);
        Stage foreign = Stages.stageOf(bytes.replace("nowMicros", "nowMillis").getBytes(StandardCharsets.ISO_8859_1));

        assertThat(bytes)
                .contains("default.log")
                .doesNotContain(directory.getFileName().toString());
        try (Session session = worker.newSession()) {
            assertThatThrownBy(() -> session.finish(foreign, 0, Collections.emptyIterator()))
                    .hasMessageContaining("another build");
            assertThatThrownBy(() -> session.send(stage, 0, Collections.emptyIterator()))
                    .hasMessageContaining("run by finish");
            assertThatThrownBy(() -> session.finish(stage, 2, Collections.emptyIterator()))
                    .hasMessageContaining("no task 2");
        }
    }
}
