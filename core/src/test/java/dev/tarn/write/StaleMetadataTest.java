package dev.tarn.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Result;
import dev.tarn.Script;
import dev.tarn.Tarn;
import dev.tarn.internal.vector.testing.ChildJvm;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An engine with warm caches sees at once what another process does to a table. */
@Tag("slow")
class StaleMetadataTest {
    @TempDir
    Path warehouse;

    @Test
    void seesEachChangeAndRereadsNoManifest() throws Exception {
        try (Tarn tarn = Tarn.open(warehouse)) {
            tarn.execute("CREATE TABLE t AS SELECT 1 AS k");
            expect(tarn, 3, "1");
            assertThat(Probes.profile(tarn, "SELECT * FROM t").scans())
                    .as("scans for a cached result")
                    .isEmpty();

            // Two manifest lists, and the one manifest that is new.
            elsewhere("INSERT INTO t VALUES (2)");
            expect(tarn, 3, "1", "2");

            elsewhere("ALTER TABLE t ADD v INT FIRST");
            expect(tarn, 0, "NULL | 1", "NULL | 2");

            // The new table has the same columns, and a snapshot with the same number.
            elsewhere(
                    "DROP TABLE t",
                    "CREATE TABLE t (v INT, k INT)",
                    "INSERT INTO t VALUES (7, 7)",
                    "INSERT INTO t VALUES (8, 8)");
            expect(tarn, 4, "7 | 7", "8 | 8");
        }
    }

    private static void expect(Tarn tarn, int manifestsRead, String... rows) {
        try (Result result = tarn.query("SELECT * FROM t")) {
            assertThat(Probes.lines(result)).containsExactlyInAnyOrder(rows);
            assertThat(result.profile().scans().get(0).manifestsRead()).isEqualTo(manifestsRead);
        }
    }

    private void elsewhere(String... statements) throws Exception {
        try (ChildJvm child = new ChildJvm(Writer.class, List.of(), warehouse, String.join(";", statements))) {
            child.output();
        }
    }

    static final class Writer {
        private Writer() {}

        public static void main(String[] arguments) {
            try (Tarn tarn = Tarn.open(arguments[0])) {
                Script.of(arguments[1]).statements().forEach(tarn::execute);
            }
        }
    }
}
