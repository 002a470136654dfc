package dev.tarn.lake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Profile;
import dev.tarn.Tarn;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.stats.ColStats;
import org.apache.paimon.stats.Statistics;
import org.apache.paimon.table.FileStoreTableFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** ANALYZE TABLE stores what Paimon's own library reads, and the planner uses it. */
class AnalyzeTest {
    @TempDir
    Path warehouse;

    private Optional<Statistics> statistics(String table) {
        return FileStoreTableFactory.create(
                        LocalFileIO.create(),
                        new org.apache.paimon.fs.Path(
                                warehouse.resolve("default.db/" + table).toUri()))
                .statistics();
    }

    private static String describe(ColStats<?> column) {
        return "%d distinct, %d null, %s to %s, %d/%d bytes"
                .formatted(
                        column.distinctCount().orElseThrow(),
                        column.nullCount().orElseThrow(),
                        column.min().orElse(null),
                        column.max().orElse(null),
                        column.avgLen().orElse(0),
                        column.maxLen().orElse(0));
    }

    @Test
    void paimonReadsTheStatistics() {
        try (Tarn tarn = Tarn.open(warehouse)) {
            tarn.execute(
                    "CREATE TABLE t (n INT, s STRING, price DECIMAL(20, 2), ts TIMESTAMP(3), ok BOOLEAN, raw BYTES, none DOUBLE, tags ARRAY<INT>)");
            tarn.execute("ANALYZE t");
            assertThat(statistics("t")).isEmpty();
            tarn.execute("""
INSERT INTO t VALUES (3, '首页', 1.5, '2026-03-01 10:00:00.123', true, X'00', NULL, [1]),
  (-1, 'ab', 1.5, NULL, false, NULL, NULL, NULL), (3, NULL, 20, '2026-03-02 00:00:01', true, NULL, NULL, NULL)""");
            tarn.execute("ANALYZE TABLE t COMPUTE STATISTICS FOR ALL COLUMNS");

            Statistics statistics = statistics("t").orElseThrow();
            assertThat(statistics.mergedRecordCount()).hasValue(3);
            assertThat(statistics.colStats().entrySet().stream()
                            .map(column -> column.getKey() + ": " + describe(column.getValue())))
                    .containsExactlyInAnyOrder(
                            "n: 2 distinct, 0 null, -1 to 3, 0/0 bytes",
                            "s: 2 distinct, 1 null, null to null, 4/6 bytes",
                            "price: 2 distinct, 0 null, 1.50 to 20.00, 0/0 bytes",
                            "ts: 2 distinct, 1 null, 2026-03-01T10:00:00.123 to 2026-03-02T00:00:01, 0/0 bytes",
                            "ok: 2 distinct, 0 null, false to true, 0/0 bytes",
                            "raw: 1 distinct, 2 null, null to null, 1/1 bytes",
                            "none: 0 distinct, 3 null, null to null, 0/0 bytes");

            tarn.execute("INSERT INTO t (n) VALUES (9)");
            tarn.execute("ANALYZE TABLE t COMPUTE STATISTICS FOR COLUMNS N");
            assertThat(statistics("t").orElseThrow().colStats()).containsOnlyKeys("n");
            assertThat(Probes.lines(tarn, "SELECT count(*) FROM t")).containsExactly("4");
        }
    }

    @Test
    void theBuildSideFollowsTheStatistics() {
        try (Tarn tarn = Tarn.open(warehouse)) {
            tarn.execute("CREATE TABLE many AS SELECT range AS id, range % 2 AS kind FROM range(20000)");
            tarn.execute("CREATE TABLE few AS SELECT range AS id FROM range(1000)");
            Supplier<List<String>> probeThenBuild = () ->
                    Probes.profile(tarn, "SELECT count(*) FROM many JOIN few USING (id) WHERE kind = 1")
                            .scans()
                            .stream()
                            .map(Profile.Scan::table)
                            .toList();
            assertThat(probeThenBuild.get()).containsExactly("default.few", "default.many");
            tarn.execute("ANALYZE TABLE many");
            assertThat(probeThenBuild.get()).containsExactly("default.many", "default.few");
        }
    }
}
