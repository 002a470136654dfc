package dev.tarn.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Which side each join builds, and which filters reach the scans. In an outline, the build side comes second. */
class JoinPlanTest {
    private static final String DEVICES = "SELECT device_id FROM user_device WHERE user_id = 'u7' AND ds = '20260301'";
    private static final String PAGE = " ORDER BY ts DESC LIMIT 20";

    static Stream<String> lookups() {
        return Stream.of(
                "SELECT * FROM app_log WHERE ds = '20260301' AND device_id IN (" + DEVICES + ")",
                "SELECT * FROM app_log WHERE ds = '20260301' AND device_id = ANY (" + DEVICES + ")",
                "SELECT * FROM app_log l WHERE ds = '20260301' AND EXISTS (SELECT 1 FROM user_device d WHERE d.device_id = l.device_id AND d.ds = l.ds AND d.user_id = 'u7')",
                "SELECT l.* FROM app_log l JOIN user_device d ON d.device_id = l.device_id AND d.ds = l.ds WHERE d.user_id = 'u7' AND d.ds = '20260301'",
                "SELECT l.* FROM user_device d JOIN app_log l USING (device_id, ds) WHERE d.user_id = 'u7' AND ds = '20260301'",
                "SELECT l.* FROM user_device d LEFT JOIN app_log l USING (device_id, ds) WHERE d.user_id = 'u7' AND ds = '20260301'",
                "SELECT l.* FROM app_log l LEFT JOIN user_device d USING (device_id, ds) WHERE d.user_id = 'u7' AND ds = '20260301'",
                "SELECT l.* FROM user_device d, app_log l WHERE l.device_id = d.device_id AND l.ds = d.ds AND d.user_id = 'u7' AND l.ds = '20260301'",
                "SELECT * FROM app_log l LEFT SEMI JOIN user_device d ON d.device_id = l.device_id AND d.ds = l.ds AND d.user_id = 'u7' WHERE l.ds = '20260301'",
                "WITH d AS (" + DEVICES + ") SELECT * FROM d JOIN app_log USING (device_id) WHERE ds = '20260301'",
                "WITH d AS (" + DEVICES
                        + " GROUP BY 1) SELECT * FROM app_log WHERE ds = '20260301' AND device_id IN (SELECT * FROM d)");
    }

    @ParameterizedTest
    @MethodSource("lookups")
    void aLookupBuildsTheDevicesAndProbesTheLog(String lookup) {
        // The mapping may well be the larger table.
        for (FakeCatalog lake : List.of(
                FakeCatalog.logs(10_000_000_000L, 100_000_000),
                FakeCatalog.logs(5_000, 400),
                FakeCatalog.logs(1_000_000, 3_000_000))) {
            assertThat(Outline.of(lake.plan(lookup + PAGE))).matches("""
Limit
 +Sort
 +(INNER|SEMI|RIGHT)( ds)? device_id( ds)?
 +logs.app_log .* where ds = '20260301'
( +Aggregate
)? +logs.user_device .* where (?=.*user_id = 'u7')(?=.*ds = '20260301').*
""");
        }
    }

    @Test
    void statisticsDecideWhichFilterLeavesFewerRows() {
        String sql = "SELECT 1 FROM a JOIN b USING (id) WHERE a.kind = 1";
        FakeCatalog lake = new FakeCatalog()
                .create(1_000_000, "CREATE TABLE a (id INT, kind INT)")
                .create(50_000, "CREATE TABLE b (id INT)");
        assertThat(Outline.of(lake.plan(sql))).containsSubsequence("logs.b", "logs.a");
        lake.create(1_000_000, Map.of("kind", 2L), "CREATE TABLE a (id INT, kind INT)");
        assertThat(Outline.of(lake.plan(sql))).containsSubsequence("logs.a", "logs.b");
    }
}
