package dev.tarn.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Tarn;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Index files come and go with their data files in an object store too. */
@Tag("slow")
class S3IndexUpkeepTest {
    @Test
    void theyAreBuiltReplicatedAndRemoved() throws IOException {
        try (S3Lake lake = new S3Lake();
                S3Lake replica = new S3Lake();
                Tarn tarn = lake.open()) {
            String replicate = "CALL sys.replicate('default.t', '%s')".formatted(replica.location);
            tarn.execute("CREATE TABLE t (m STRING, INDEX words (m) USING INVERTED) AS SELECT 'disk full'");
            tarn.execute("INSERT INTO t VALUES ('disk gone')");
            tarn.execute("CALL sys.compact('t')");
            assertThat(Probes.lines(tarn, "CALL sys.remove_orphan_files('t', older_than => now() + INTERVAL 1 HOUR)"))
                    .isEmpty();
            assertThat(indexFiles(lake)).hasSize(3);
            tarn.execute("CALL sys.expire_snapshots('t', retain_max => 1)");
            tarn.execute(replicate);
            assertThat(indexFiles(replica)).hasSize(1).isEqualTo(indexFiles(lake));
            try (Tarn reader = replica.open()) {
                assertThat(Probes.profile(reader, "SELECT m FROM t WHERE m MATCH 'gone'")
                                .toString())
                        .contains("inverted index: kept")
                        .doesNotContain("index missing");
            }

            tarn.execute("DROP INDEX words ON t");
            assertThat(indexFiles(lake)).isEmpty();
            tarn.execute(replicate);
            assertThat(indexFiles(replica)).isEmpty();
        }
    }

    private static List<String> indexFiles(S3Lake lake) {
        return lake.server.keys(lake.prefix).stream()
                .filter(key -> key.endsWith(".idx"))
                .map(key -> key.substring(lake.prefix.length()))
                .toList();
    }
}
