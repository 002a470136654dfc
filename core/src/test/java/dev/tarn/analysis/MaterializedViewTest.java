package dev.tarn.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Tarn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries give equal rows with views and without, while another engine changes their tables in every way. */
class MaterializedViewTest {
    private static final List<String> VIEWS = List.of(
            "SELECT ds, hh, page, count(*) n, sum(ms) s, count(ms) c, min(ms) lo, count(DISTINCT device) d, bitmap_agg(device) b FROM log GROUP BY 1, 2, 3",
            "SELECT ds, device % 3 AS lane, max(ms) hi FROM log WHERE ms > 20 GROUP BY 1, 2",
            "SELECT l.ds, os, count(*) n, sum(ms) s FROM log l JOIN devices d ON l.device = d.device AND l.ds = d.ds GROUP BY 1, 2",
            "SELECT d.ds, os, count(*) n FROM log l LEFT JOIN devices d ON l.device = d.device AND l.ds = d.ds GROUP BY 1, 2",
            "SELECT ds, device, ms FROM log WHERE page IN ('a', 'b')",
            "SELECT ds, count(*) n FROM (SELECT ds FROM log UNION ALL SELECT ds FROM devices UNION ALL SELECT 'other') GROUP BY 1",
            "SELECT count(*) n, median(device) m FROM devices");

    private static final List<String> QUERIES = List.of(
            "SELECT count(*), sum(ms), avg(ms), min(ms), max(page), count(DISTINCT device) FROM log",
            "SELECT page, count(*) FROM log WHERE ds >= 'd1' AND hh = 0 GROUP BY page HAVING sum(ms) > 50",
            "SELECT ds IS NULL, count(DISTINCT page), count(*) FROM log GROUP BY 1",
            "SELECT hh, page, count(DISTINCT device) FROM log WHERE ds = 'd0' GROUP BY 1, 2",
            "SELECT device % 3, max(ms) FROM log WHERE ms > 20 GROUP BY 1",
            "SELECT device % 3, max(ms) FROM log WHERE ms > 40 GROUP BY 1",
            "SELECT device % 3, max(ms) FROM log WHERE ms >= 20 GROUP BY 1",
            "SELECT os, sum(ms) FROM devices d, log l WHERE d.ds = l.ds AND d.device = l.device AND d.ds <> 'd2' GROUP BY 1",
            "SELECT os, count(*) FROM devices d JOIN log l USING (device) GROUP BY 1",
            "SELECT d.ds, count(*) FROM log l LEFT JOIN devices d ON l.device = d.device AND l.ds = d.ds GROUP BY 1",
            "SELECT device, median(ms) FROM log WHERE page IN ('a', 'b') AND ms < 90 GROUP BY 1",
            "SELECT device, median(ms) FROM log WHERE page = 'a' GROUP BY 1",
            "SELECT ds, count(*) FROM (SELECT ds FROM log UNION ALL SELECT ds FROM devices UNION ALL SELECT 'other') GROUP BY 1",
            "SELECT median(device), count(*) FROM devices",
            "SELECT count(*) FROM log WHERE ms > (SELECT avg(ms) FROM log WHERE page = 'a')");

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void rewritingNeverChangesAnAnswer(int seed, @TempDir Path warehouse) {
        Random random = new Random(seed);
        Set<String> notes = new TreeSet<>();
        try (Tarn tarn = Tarn.open(warehouse);
                Tarn plain = Tarn.builder(warehouse)
                        .set("disable", "materialized_views")
                        .open()) {
            plain.execute(
                    "CREATE TABLE log (device INT, page STRING, ms INT, ds STRING, hh INT) PARTITIONED BY (ds, hh)");
            plain.execute(
                    "CREATE TABLE devices (device INT, os STRING, ds STRING, PRIMARY KEY (device, ds)) PARTITIONED BY (ds) WITH ('bucket' = '1', 'deletion-vectors.enabled' = 'true')");
            for (int i = 0; i < 4; i++) {
                plain.execute(addEvents(random));
                plain.execute(addDevices(random));
            }
            IntStream.range(0, VIEWS.size())
                    .forEach(i -> plain.execute("CREATE MATERIALIZED VIEW v%d AS %s".formatted(i, VIEWS.get(i))));
            for (int round = 0; round < 12; round++) {
                for (String query : QUERIES) {
                    assertThat(Probes.lines(tarn, query))
                            .as(query)
                            .containsExactlyInAnyOrderElementsOf(Probes.lines(plain, query));
                    if (round < 3) {
                        Probes.lines(tarn, "EXPLAIN " + query).stream()
                                .filter(line -> line.startsWith("Answered"))
                                .forEach(notes::add);
                    }
                }
                plain.execute(change(random));
                int view = random.nextInt(VIEWS.size());
                plain.execute("REFRESH MATERIALIZED VIEW v" + view);
                assertThat(Probes.lines(tarn, "SELECT * FROM v" + view))
                        .containsExactlyInAnyOrderElementsOf(Probes.lines(plain, VIEWS.get(view)));
            }
            Probes.assertNothingHeld(tarn);
        }
        assertThat(notes)
                .containsAll(IntStream.range(0, VIEWS.size())
                        .mapToObj("Answered from materialized view default.v%d."::formatted)
                        .toList());
        assertThat(notes).anyMatch(note -> note.contains("stale"));
    }

    private static String change(Random random) {
        return switch (random.nextInt(8)) {
            case 0 ->
                "DELETE FROM log WHERE device = %d AND ds = 'd%d'".formatted(random.nextInt(8), random.nextInt(3));
            case 1 -> "TRUNCATE TABLE log PARTITION (ds = 'd%d')".formatted(random.nextInt(3));
            case 2 -> "DELETE FROM devices WHERE device = " + random.nextInt(8);
            case 3 -> "CALL sys.compact('log')";
            case 4, 5 -> addDevices(random);
            default -> addEvents(random);
        };
    }

    private static String addEvents(Random random) {
        int day = random.nextInt(4);
        return "INSERT INTO log SELECT hash(n, %1$d) %% 8, ['a', 'b', 'c', NULL][n %% 4 + 1], nullif(hash(%1$d, n) %% 11 * 10, 0), %2$s, n %% 3 %% 2 FROM range(20) AS r(n)"
                .formatted(random.nextInt(), day == 3 ? "NULL" : "'d" + day + "'");
    }

    private static String addDevices(Random random) {
        return "INSERT INTO devices SELECT n, 'os' || hash(n, %d) %% 3, 'd%d' FROM range(%d) AS r(n)"
                .formatted(random.nextInt(), random.nextInt(3), 1 + random.nextInt(8));
    }

    @Test
    void staleOrTamperedViewIsLeftAlone(@TempDir Path warehouse) throws IOException {
        String explain = "EXPLAIN SELECT sum(x) FROM t";
        try (Tarn tarn = Tarn.builder(warehouse).set("time_zone", "UTC").open()) {
            tarn.execute("CREATE TABLE t AS SELECT 1 AS x");
            tarn.execute("CREATE MATERIALIZED VIEW total AS SELECT sum(x) AS x FROM t");
            assertThat(Probes.lines(tarn, explain)).anyMatch(line -> line.contains("total"));

            tarn.execute("INSERT INTO t VALUES (2)");
            assertThat(Probes.lines(tarn, explain)).noneMatch(line -> line.contains("total"));

            tarn.execute("REFRESH MATERIALIZED VIEW total");
            tarn.execute("CALL sys.rollback_to('total', 1)");
            assertThat(Probes.lines(tarn, "SELECT sum(x) FROM t")).containsExactly("3");

            Files.writeString(warehouse.resolve("default.db/total/_tarn/freshness.json"), "{damaged");
            assertThat(Probes.lines(tarn, "SELECT sum(x) FROM t")).containsExactly("3");

            tarn.execute("SET time_zone = 'Asia/Shanghai'");
            assertThat(tarn.execute("REFRESH MATERIALIZED VIEW total")).isOne();
            assertThat(Probes.lines(tarn, explain)).noneMatch(line -> line.contains("total"));
            tarn.execute("SET time_zone = 'UTC'");
            assertThat(Probes.lines(tarn, explain)).anyMatch(line -> line.contains("total"));
        }
    }
}
