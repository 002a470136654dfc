package dev.tarn.guest;

import static dev.tarn.Probes.failure;
import static dev.tarn.Probes.heapBytes;
import static dev.tarn.Probes.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Session;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeapLimitTest {
    @TempDir
    Path warehouse;

    private Tarn tarn;

    public record Line(int number, String text) {}

    @BeforeEach
    void open() {
        tarn = Tarn.builder(warehouse)
                .set("heap_limit", "8MiB")
                .set("threads", 2)
                .open();
    }

    @AfterEach
    void holdsNothing() {
        assertThat(heapBytes(tarn)).isZero();
        tarn.close();
    }

    private static Iterable<Line> text(int lines) {
        return () -> IntStream.range(0, lines)
                .mapToObj(n -> new Line(n, "x".repeat(1000)))
                .iterator();
    }

    @ParameterizedTest
    @ValueSource(strings = {"bitmap_union_int(v)", "approx_quantile(v, 1) + 1"})
    void sketchesSpill(String call) {
        String query =
                "SELECT count(*), sum(n)::BIGINT FROM (SELECT %s AS n FROM (SELECT range %% 40000 AS k, range // 40000 AS v FROM range(120000)) GROUP BY k)"
                        .formatted(call);

        assertThat(lines(tarn, query)).containsExactly("40000 | 120000");
        assertThat(Probes.profile(tarn, query).toString()).contains("spilled");
    }

    @Test
    void oneGroupThatCannotFitNamesTheSetting() {
        assertThat(failure(
                        ErrorKind.OUT_OF_MEMORY,
                        () -> tarn.execute("SELECT bitmap_union_int(range * 1000003) FROM range(1000000)")))
                .hasMessageContaining("heap_limit");
    }

    @Test
    void oneGroupsValuesAreSortedOffTheHeap() {
        assertThat(lines(
                        tarn,
                        "SELECT median(v), quantile_disc(v, [0, 0.25, 1]), quantile_cont(v::DOUBLE, [0, 0.75, 1]), mode(greatest(v, 200000))"
                                + " FROM (SELECT range * 7919 % 500001 - 250000 AS v FROM range(500001))"))
                .containsExactly("0.0 | [-250000, -125000, 250000] | [-250000.0, 125000.0, 250000.0] | 200000");
    }

    @Test
    void aPageMustFit() {
        tarn.execute("CREATE TABLE t AS SELECT range AS k FROM range(20000)");
        String query = "SELECT k, repeat('x', 1000) FROM t ORDER BY k";

        assertThat(tarn.page(query, 100, null).rows()).hasSize(100);
        assertThat(failure(ErrorKind.OUT_OF_MEMORY, () -> tarn.page(query, 20_000, null)))
                .hasMessageContaining("heap_limit");
    }

    @Test
    void registeredTablesAreChargedWhileTheyLast() {
        try (Session session = tarn.newSession()) {
            session.register("a", Line.class, text(5000));
            assertThat(heapBytes(tarn)).isBetween(5_000_000L, 5_500_000L);
            assertThat(failure(ErrorKind.OUT_OF_MEMORY, () -> session.register("b", Line.class, text(5000))))
                    .hasMessageContaining("heap_limit");
            session.unregister("a");
            session.register("b", Line.class, text(5000));
        }
    }

    @Test
    void everyCacheIsShownAndGivesWay() {
        tarn.execute(
                "CREATE TABLE t (k BIGINT, v BIGINT, PRIMARY KEY (k) NOT ENFORCED) WITH ('bucket' = '1', 'write-only' = 'true')");
        tarn.execute("INSERT INTO t VALUES (1, 1), (2, 2)");
        tarn.execute("INSERT INTO t VALUES (1, 3), (2, 4)");
        assertThat(lines(tarn, "SELECT sum(v) FROM t")).containsExactly("7");
        String filled =
                "SELECT cache FROM sys.caches WHERE entries > 0 AND cache NOT IN ('memory', 'block_index') ORDER BY cache";
        List<String> before = lines(tarn, filled);
        assertThat(before)
                .containsExactly(
                        "footers", "manifest_lists", "manifests", "merges", "partial_aggregates", "plans", "results");
        assertThat(lines(tarn, "SELECT limit_bytes FROM sys.caches WHERE cache = 'heap'"))
                .containsExactly("8388608");

        failure(
                ErrorKind.OUT_OF_MEMORY,
                () -> tarn.execute(
                        "SELECT approx_quantile(range, 0.5) OVER (ORDER BY range ROWS 1 PRECEDING) FROM range(400000)"));

        assertThat(lines(tarn, filled)).isSubsetOf("plans");
        assertThat(lines(tarn, "SELECT sum(v) FROM t")).containsExactly("7");
    }

    @Test
    void theBlockCachesIndexGivesWay() {
        tarn.execute(
                "CREATE TABLE t WITH ('file.compression' = 'none') AS SELECT repeat(md5(range::STRING), 8) AS s FROM range(40000)");
        tarn.execute("CACHE SELECT * FROM t");
        String index = "SELECT bytes FROM sys.caches WHERE cache = 'block_index'";
        assertThat(Long.parseLong(lines(tarn, index).get(0))).isGreaterThan(500_000);

        tarn.register("big", Line.class, text(7900));

        assertThat(Long.parseLong(lines(tarn, index).get(0))).isLessThanOrEqualTo((8 << 20) - heapBytes(tarn));
        assertThat(tarn.unregister("big")).isTrue();
    }

    @Test
    void aLimitPastTheHeapIsRefused() {
        assertThat(failure(
                        ErrorKind.INVALID_SETTING, () -> Tarn.builder(warehouse).set("heap_limit", "100TiB")))
                .hasMessageContaining("-Xmx");
    }
}
