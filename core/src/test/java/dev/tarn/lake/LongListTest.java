package dev.tarn.lake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Profile;
import dev.tarn.Tarn;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An IN with 20,000 values still prunes partitions and buckets. */
class LongListTest {
    private static String list(IntFunction<String> value) {
        return IntStream.range(0, 20_000).mapToObj(value).collect(Collectors.joining("', '", "('", "')"));
    }

    @Test
    void prunes(@TempDir Path warehouse) {
        try (Tarn tarn = Tarn.builder(warehouse).set("query_cache", false).open()) {
            tarn.execute("""
CREATE TABLE log PARTITIONED BY (ds) WITH ('bucket' = '4', 'bucket-key' = 'device')
AS SELECT 'd' || range // 2 AS device, (range % 2)::STRING AS ds FROM range(200)""");
            String sql = "SELECT * FROM log WHERE ds IN " + list(i -> Integer.toString(i + 1)) + " AND device IN "
                    + list(i -> "d7");
            assertThat(Probes.lines(tarn, sql)).containsExactly("d7 | 1");
            Profile.Scan scan = Probes.profile(tarn, sql).scans().get(0);
            assertThat(scan.partitions()).isEqualTo(new Profile.Share(1, 2));
            assertThat(scan.buckets()).isEqualTo(new Profile.Share(1, 8));
        }
    }
}
