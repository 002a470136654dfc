package dev.tarn.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Queries over ten times {@code memory_limit} give DuckDB's rows, through files that are gone afterwards. */
@Tag("slow")
class SpillTest {
    private static final int MEMORY_LIMIT = 16 << 20;
    private static final int ROWS = 1_300_000;

    @TempDir
    static Path directory;

    private static Engines engines;

    /** It is made by the first spill, so its being there shows that there was one. */
    private Path spillDirectory;

    @BeforeEach
    void nameSpillDirectory(@TempDir Path parent) {
        spillDirectory = parent.resolve("spill");
    }

    @BeforeAll
    static void generate() throws SQLException {
        engines = new Engines(directory);
        Engines.execute(engines.duckDb(), """
                CREATE TABLE big AS
                SELECT id, k, if(id %% 1000 = 0, NULL, id * 7919 %% 50021) AS part, sha256(k::TEXT) || sha256('页' || k) AS payload
                FROM (SELECT id, id * 104729 %% 1200007 AS k FROM range(%d) t(id))
                """.formatted(ROWS));
        engines.copyToTarn("big");
        Answer bytes =
                Answer.of(engines.duckDb(), "SELECT sum(strlen(payload) + 16) FROM (SELECT DISTINCT payload FROM big)");
        assertThat((BigDecimal) bytes.rows().get(0).get(0)).isGreaterThan(BigDecimal.valueOf(10L * MEMORY_LIMIT));
    }

    @AfterAll
    static void close() throws SQLException {
        engines.close();
    }

    @Test
    void sort() throws Exception {
        assertSpills("SELECT payload, id, part FROM big ORDER BY payload DESC, id", true);
    }

    @Test
    void groupBy() throws Exception {
        assertSpills(
                "SELECT payload, count(*), sum(id), min(part), count(DISTINCT id % 2) FROM big GROUP BY payload",
                false);
    }

    @Test
    void join() throws Exception {
        assertSpills("SELECT a.id, b.id, a.payload, b.payload FROM big a FULL JOIN big b ON a.id = b.k + 500", false);
    }

    @Test
    void window() throws Exception {
        assertSpills("""
                SELECT id, payload, row_number() OVER w, lag(payload) OVER w, sum(k) OVER w
                FROM big WINDOW w AS (PARTITION BY part ORDER BY payload, id)
                """, false);
    }

    @Test
    void killedProcessLeavesNoFiles() throws Exception {
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        StalledSort.class.getName(),
                        engines.url(settings()))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try (BufferedReader output = child.inputReader()) {
            assertThat(output.readLine()).isEqualTo("first row");
            assertThat(child.isAlive()).isTrue();
        } finally {
            child.destroyForcibly().waitFor();
        }
        assertThat(spillDirectory).isEmptyDirectory();
    }

    /** Fetches the first row of a sort, whose other rows are then on disk, and waits to be killed. */
    static final class StalledSort {
        private StalledSort() {}

        public static void main(String[] arguments) throws SQLException, IOException {
            try (Connection tarn = DriverManager.getConnection(arguments[0]);
                    java.sql.Statement statement = tarn.createStatement();
                    ResultSet result = statement.executeQuery("SELECT payload FROM big ORDER BY 1")) {
                System.out.println(result.next() ? "first row" : "no row");
                System.in.readAllBytes();
            }
        }
    }

    private String settings() {
        return "&threads=2&memory_limit=" + MEMORY_LIMIT + "&spill_dir=" + spillDirectory;
    }

    private void assertSpills(String sql, boolean ordered) throws Exception {
        Digest expected = Digest.of(engines.duckDb(), sql, ordered);
        assertThat(expected.rows()).isGreaterThan(1_000_000);
        try (Connection tarn = engines.connect(settings())) {
            assertThat(Digest.of(tarn, sql, ordered)).isEqualTo(expected);
            assertThat(spillDirectory).isEmptyDirectory();
        }
    }

    /** A result too large to keep: its length, and a hash of its rows. */
    private record Digest(long rows, long hash) {
        static Digest of(Connection connection, String sql, boolean ordered) throws SQLException {
            long rows = 0;
            long hash = 0;
            try (java.sql.Statement statement = connection.createStatement();
                    ResultSet result = statement.executeQuery(sql)) {
                for (; result.next(); rows++) {
                    long mixed = new SplittableRandom(Cells.row(result).hashCode()).nextLong();
                    hash = (ordered ? hash * 31 : hash) + mixed;
                }
            }
            return new Digest(rows, hash);
        }
    }
}
