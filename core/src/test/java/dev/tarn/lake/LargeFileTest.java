package dev.tarn.lake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Profile;
import dev.tarn.Result;
import dev.tarn.Tarn;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A log file of 400 MB with a single row group is read and indexed within a memory limit of 256 MiB. */
@Tag("slow")
class LargeFileTest {
    private static final int ROWS = 2_000_000;
    private static final int DEVICES = 4000;
    private static final int PAYLOAD = 200;

    @TempDir
    static Path warehouse;

    /** Each row has two long words of its own, which together are more than the limit. */
    @Test
    void buildingAnIndexFits() {
        try (Tarn tarn = Tarn.builder(warehouse).set("memory_limit", "256MiB").open()) {
            tarn.execute("CREATE INDEX words ON log (payload) USING INVERTED");
            assertThat(Probes.peakBytes(tarn)).isLessThanOrEqualTo(256 << 20);

            String search =
                    "SELECT n FROM log WHERE payload MATCH rpad('a0', 63, 'x') || ' ' || rpad('b1999999', 63, 'x') ORDER BY n";
            assertThat(Probes.lines(tarn, search)).containsExactly("0", "1999999");
            try (Result count = tarn.query("SELECT count(*) FROM log WHERE payload MATCH 'served'")) {
                assertThat(Probes.lines(count)).containsExactly(String.valueOf(ROWS));
                assertThat(count.profile().toString()).contains("counted from the index: 1 file");
            }
            Probes.assertNothingHeld(tarn);
        }
    }

    @Test
    void lookupAndFullScanFit() {
        try (Tarn tarn = Tarn.builder(warehouse).set("memory_limit", "256MiB").open()) {
            String lookup =
                    "SELECT n, payload FROM log WHERE device_id IN (SELECT device_id FROM mapping) ORDER BY n DESC LIMIT 20";
            try (Result page = tarn.query(lookup)) {
                assertThat(page.stream()
                                .map(row -> row.getLong("n") + " "
                                        + row.getString("payload").length()))
                        .isEqualTo(IntStream.rangeClosed(1, 20)
                                .mapToObj(i -> (ROWS - i * DEVICES + 77) + " " + PAYLOAD)
                                .toList());
            }
            try (Result all = tarn.query("SELECT count(*), sum(n), sum(length(payload)) FROM log")) {
                assertThat(Probes.lines(all))
                        .containsExactly(ROWS + " | " + (ROWS - 1L) * ROWS / 2 + " | " + (long) ROWS * PAYLOAD);
                Profile.Scan scan = all.profile().scans().get(0);
                assertThat(scan.tableBytes()).isGreaterThan(400_000_000);
                assertThat(scan.rowGroups().total()).isOne();
            }
            assertThat(Probes.cacheBytes(tarn)).isLessThanOrEqualTo(256 << 20);
            Probes.assertNothingHeld(tarn);
        }
    }

    @BeforeAll
    static void write() {
        // Our own writer bounds its row groups.
        try (Tarn tarn =
                Tarn.builder(warehouse).set("disable", "vectorized_write").open()) {
            tarn.execute("""
CREATE TABLE log WITH ('file.compression' = 'none', 'target-file-size' = '1 gb', 'parquet.block.size' = '1000000000')
AS SELECT n, 'dev-' || n %% %d AS device_id,
  rpad('served ' || rpad('a' || n, 63, 'x') || ' ' || rpad('b' || n, 63, 'x'), %d, '.') AS payload FROM range(%d) AS r(n)""".formatted(DEVICES, PAYLOAD, ROWS));
            tarn.execute("CREATE TABLE mapping AS SELECT 'dev-77' AS device_id");
        }
    }
}
