package dev.tarn.internal.storage.paimon.compaction;

import static dev.tarn.internal.storage.paimon.catalog.Lake.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.storage.paimon.catalog.Lake;
import dev.tarn.internal.vector.table.Shortcut;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.apache.paimon.manifest.ManifestEntry;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RewriteTest {
    @ParameterizedTest
    @CsvSource({
        "true, '', bucket=1 bucket-key=k",
        "false, '', bucket=-1",
        "true, k, bucket=1 deletion-vectors.enabled=true",
        "true, k, bucket=1 merge-engine=partial-update",
        "false, k, bucket=1"
    })
    void replacesFilesThatNoStrategyWouldChoose(boolean ours, String key, String options, @TempDir Path directory)
            throws Exception {
        try (Lake lake = new Lake(directory)) {
            lake.create("t", "k BIGINT; v STRING", "", key, options.split(" ", -1));
            lake.insert("t", List.of(row(1, "a"), row(2, "b")));
            Set<Shortcut> shortcuts = Shortcut.all();
            if (!ours) {
                shortcuts.remove(Shortcut.VECTORIZED_WRITE);
            }
            Compaction compaction =
                    Compaction.onDemand(lake.pin("default", "t").definition(), lake.context(lake.budget, shortcuts));

            // By the second round, the file of a primary-key table is at the top level.
            for (int round = 0; round < 2; round++) {
                List<ManifestEntry> replaced = compaction.rewrite(latest -> Compaction.filesOf(latest, level -> true));

                assertThat(replaced).hasSize(1);
                assertThat(Compaction.filesOf(lake.pin("default", "t"), level -> true))
                        .singleElement()
                        .extracting(ManifestEntry::fileName)
                        .isNotEqualTo(replaced.get(0).fileName());
                assertThat(lake.stockRows("t")).containsExactly(row(1, "a"), row(2, "b"));
            }
        }
    }
}
