package dev.tarn.guest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Result;
import dev.tarn.Session;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who sees a temporary table, and what it holds on to. */
class TemporaryTablesTest {
    @TempDir
    Path warehouse;

    private static List<String> lines(Session session, String sql) {
        try (Result result = session.query(sql)) {
            return Probes.lines(result);
        }
    }

    @Test
    void sessionsShareNeitherRowsNorPlansNorResults() {
        try (Tarn tarn = Tarn.builder(warehouse).set("query_cache", true).open();
                Session first = tarn.newSession();
                Session second = tarn.newSession()) {
            String query = "SELECT max(n) FROM t";
            tarn.execute("CREATE TABLE t AS SELECT 0 AS n");
            first.execute("CREATE TEMP TABLE t AS SELECT 1 AS n");
            second.execute("CREATE TEMP VIEW t AS SELECT n + 2 AS n FROM `default`.t");
            for (int i = 0; i < 2; i++) {
                assertThat(lines(first, query)).containsExactly("1");
                assertThat(Probes.lines(tarn, query)).containsExactly("0");
                assertThat(lines(second, query)).containsExactly("2");
            }
            assertThat(Probes.lines(tarn, "SELECT table_type FROM information_schema.tables"))
                    .containsExactly("BASE TABLE");
        }
    }

    @Test
    void theyTouchNoFileAndGoWithTheirSession() throws IOException {
        Tarn.open(warehouse).close();
        List<Path> before = files();
        try (Tarn tarn = Tarn.builder(warehouse)
                .set("read_only", true)
                .set("memory_limit", "32MiB")
                .open()) {
            try (Session session = tarn.newSession()) {
                session.execute("CREATE TEMP TABLE t AS SELECT * FROM range(100000)");
                long held = Probes.heapBytes(tarn);
                assertThat(held).isGreaterThan(100_000);
                Probes.failure(
                        ErrorKind.OUT_OF_MEMORY,
                        () -> session.execute("INSERT INTO t SELECT range * 7919 FROM range(100000000)"));
                assertThat(lines(session, "SELECT count(*) FROM t")).containsExactly("100000");
                assertThat(Probes.heapBytes(tarn)).isEqualTo(held);
            }
            Probes.assertNothingHeld(tarn);
        }
        assertThat(files()).isEqualTo(before);
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> tree = Files.walk(warehouse)) {
            return tree.sorted().toList();
        }
    }

    @Test
    void threadsOfOneSessionLoseNoWrite() {
        try (Tarn tarn = Tarn.open(warehouse)) {
            tarn.execute("CREATE TEMP TABLE t AS SELECT 0 AS id, 0 AS n");
            Runnable writer = () -> IntStream.rangeClosed(1, 20).forEach(id -> {
                tarn.execute("INSERT INTO t VALUES (?, 0)", id);
                tarn.execute("UPDATE t SET n = n + 1 WHERE id = 0");
            });
            CompletableFuture<?> other = CompletableFuture.runAsync(writer);
            writer.run();
            other.join();
            assertThat(Probes.lines(tarn, "SELECT count(*), sum(id), sum(n) FROM t"))
                    .containsExactly("41 | 420 | 40");
        }
    }

    @Test
    void aJobCannotReadOne() {
        try (Tarn tarn = Tarn.open(warehouse)) {
            tarn.execute("CREATE TEMP TABLE t (n INT)");
            TarnException failure = Probes.failure(
                    ErrorKind.NOT_FOUND,
                    () -> tarn.execute("CREATE JOB j ON SCHEDULE EVERY 1 HOUR DO SELECT * FROM t"));
            assertThat(failure).hasMessageContaining("There is no table 'default.t'");
        }
    }
}
