package dev.tarn.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Ingest;
import dev.tarn.Probes;
import dev.tarn.Tarn;
import dev.tarn.internal.vector.testing.ChildJvm;
import dev.tarn.write.Stock;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ManyWritersTest {
    private static final int WRITERS = 4;
    private static final int COMMITS = 200;

    @Test
    void fourProcessesCommitDuringCompaction(@TempDir Path warehouse) throws Exception {
        try (Tarn tarn =
                Tarn.builder(warehouse).set("maintenance_interval", "500ms").open()) {
            tarn.execute(
                    "CREATE TABLE t (writer INT, n INT) WITH ('bucket' = '2', 'bucket-key' = 'n', 'clustering.columns' = 'n')");
            tarn.execute("CALL sys.maintain('t')");
            List<ChildJvm> children = new ArrayList<>();
            try {
                for (int writer = 0; writer < WRITERS; writer++) {
                    children.add(new ChildJvm(Writer.class, List.of(), warehouse, writer));
                }
                for (ChildJvm child : children) {
                    while (child.isAlive()) {
                        tarn.execute("CALL sys.remove_orphan_files('t', now())");
                        Thread.sleep(5000);
                    }
                    child.output();
                }
            } finally {
                children.forEach(ChildJvm::close);
            }
            assertThat(Probes.lines(tarn, "SELECT count(*), count(DISTINCT writer * 1000 + n) FROM t"))
                    .containsExactly("800 | 800");
            assertThat(
                            Probes.lines(
                                    tarn,
                                    "SELECT count_if(commit_kind = 'APPEND'), count_if(commit_kind = 'COMPACT') > 10 FROM t$snapshots"))
                    .containsExactly("800 | true");
            assertThat(Probes.lines(tarn, "SELECT files < 100, maintenance_error FROM t$health"))
                    .containsExactly("true | NULL");
            assertThat(Stock.in(warehouse).countRows()).isEqualTo(WRITERS * COMMITS);
        }
    }

    /** Compacts too, so that compactions conflict with each other. */
    static final class Writer {
        private Writer() {}

        public static void main(String[] arguments) throws Exception {
            Path warehouse = Path.of(arguments[0]);
            try (Tarn tarn = Tarn.builder(warehouse)
                            .set("maintenance_interval", "2s")
                            .open();
                    Ingest ingest = tarn.ingest("w" + arguments[1])
                            .into("t")
                            .set("freshness", "1h")
                            .start()) {
                ChildJvm.meet(warehouse.resolve("start"), WRITERS);
                for (int n = 0; n < COMMITS; n++) {
                    ingest.appendAt("s", n, arguments[1], n);
                    ingest.checkpoint();
                }
            }
        }
    }
}
