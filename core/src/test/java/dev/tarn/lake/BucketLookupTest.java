package dev.tarn.lake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Profile;
import dev.tarn.Result;
import dev.tarn.Tarn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A lookup opens only the files of its devices' buckets, however it is worded. */
class BucketLookupTest {
    private static final int BUCKETS = 16;
    private static final int DEVICES = 40_000;

    @TempDir
    static Path warehouse;

    private static Tarn tarn;

    /** The users' devices are taken from the files of chosen buckets, so the right answer owes nothing to our hashing. */
    @BeforeAll
    static void load() throws IOException {
        tarn = Tarn.builder(warehouse)
                .set("disable", "file_pruning")
                .set("query_cache", false)
                .open();
        tarn.execute("CREATE TABLE log (device_id STRING, n BIGINT, ds STRING) PARTITIONED BY (ds) WITH ('bucket' = '"
                + BUCKETS + "', 'bucket-key' = 'device_id')");
        for (String day : List.of("d1", "d2")) {
            tarn.execute(
                    "INSERT INTO log SELECT 'dev-' || CAST(n AS STRING), n, ? FROM range(" + DEVICES + ") AS t(n)",
                    day);
        }
        tarn.execute(
                "CREATE TABLE mapping (user_id STRING, device_id STRING, PRIMARY KEY (user_id, device_id) NOT ENFORCED) WITH ('bucket' = '2', 'deletion-vectors.enabled' = 'true')");
        for (int bucket : List.of(3, 7, 12)) {
            String files = "read_parquet('%s/default.db/log/ds=d1/bucket-%d/*.parquet')".formatted(warehouse, bucket);
            tarn.execute("INSERT INTO mapping SELECT 'few', device_id FROM " + files + " ORDER BY n LIMIT 1");
            tarn.execute("INSERT INTO mapping SELECT 'many', device_id FROM " + files + " ORDER BY n LIMIT "
                    + (bucket == 3 ? 1000 : 2000));
        }
    }

    @AfterAll
    static void close() {
        tarn.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT n FROM log WHERE ds = 'd1' AND device_id IN (SELECT device_id FROM mapping WHERE user_id = ?)",
                "SELECT n FROM log l WHERE ds = 'd1' AND EXISTS (SELECT 1 FROM mapping m WHERE m.device_id = l.device_id AND user_id = ?)",
                "SELECT n FROM log l JOIN mapping m ON m.device_id = l.device_id WHERE ds = 'd1' AND user_id = ?",
                "SELECT n FROM mapping JOIN log USING (device_id) WHERE ds = 'd1' AND user_id = ?",
                "SELECT n FROM mapping m, log l WHERE m.device_id = l.device_id AND ds = 'd1' AND user_id = ?",
                "WITH mine AS (SELECT DISTINCT device_id FROM mapping WHERE user_id = ?) SELECT n FROM log JOIN mine USING (device_id) WHERE ds = 'd1'",
                "WITH day1 AS (SELECT * FROM log WHERE ds = 'd1') SELECT n FROM day1 WHERE device_id IN (SELECT device_id FROM mapping WHERE user_id = ?)"
            })
    void opensOnlyItsBuckets(String lookup) {
        Map.of("few", 3, "many", 5000, "nobody", 0).forEach((user, devices) -> {
            try (Result result = tarn.query(lookup, user)) {
                assertThat(result.stream().count()).as(user).isEqualTo((long) devices);
                Profile.Scan log = result.profile().scans().stream()
                        .filter(scan -> scan.table().equals("default.log"))
                        .findFirst()
                        .orElseThrow();
                assertThat(log.filesOpened())
                        .as("%s%n%s", user, result.profile())
                        .isEqualTo(devices == 0 ? 0 : 3);
                if (devices > 0) {
                    assertThat(log.partitions()).isEqualTo(new Profile.Share(1, 2));
                    assertThat(log.buckets()).isEqualTo(new Profile.Share(3, 2 * BUCKETS));
                }
            }
        });
    }

    @Test
    void longListStillPrunes() {
        String listed = Probes.lines(tarn, "SELECT device_id FROM mapping WHERE user_id = 'many'").stream()
                .map(id -> "'" + id + "'")
                .collect(Collectors.joining(", "));
        Profile profile = Probes.profile(tarn, "SELECT n FROM log WHERE device_id IN (" + listed + ")");
        assertThat(profile.root().orElseThrow().rows()).isEqualTo(10_000);
        assertThat(profile.scans().get(0).filesOpened()).isEqualTo(6);
    }
}
