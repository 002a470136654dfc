package dev.tarn.remote;

import static dev.tarn.Probes.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Tarn;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hadoop's {@code viewfs} is a real file system of another scheme, and can be mounted on a local directory. */
class OtherSchemeTest {
    @Test
    void paimonsFileSystemsServeUnderTheSameCache(@TempDir Path own, @TempDir Path mounted) {
        String attach =
                "CREATE EXTERNAL CATALOG far PROPERTIES ('warehouse' = 'viewfs://test/lake', 'hadoop.fs.viewfs.mounttable.test.link./lake' = '%s')"
                        .formatted(mounted.toUri());
        String query = "SELECT k, v FROM far.db.t ORDER BY k";
        try (Tarn writer = Tarn.open(own);
                Tarn reader = Tarn.builder(own).set("query_cache", false).open()) {
            writer.execute(attach);
            reader.execute(attach);
            writer.execute("CREATE DATABASE far.db");
            writer.execute("CREATE TABLE far.db.t AS SELECT 1 AS k, 'a' AS v");
            assertThat(Probes.profile(reader, query).scans().get(0).requests()).isEqualTo(1);
            assertThat(Probes.profile(reader, query).scans().get(0).requests()).isZero();
            writer.execute("INSERT INTO far.db.t VALUES (2, 'b')");
            writer.execute("UPDATE far.db.t SET v = 'new' WHERE k = 1");
            writer.execute("ALTER TABLE far.db.t RENAME TO u");
            assertThat(lines(reader, "SELECT k, v FROM far.db.u ORDER BY k")).containsExactly("1 | new", "2 | b");
            writer.execute("DROP DATABASE far.db CASCADE");
            assertThat(mounted).isEmptyDirectory();
        }
    }
}
