package dev.tarn.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Tarn;
import dev.tarn.internal.vector.testing.ChildJvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.Snapshot.CommitKind;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writers that know nothing of each other: two engines in this JVM, and real processes that race or die. */
class ConcurrentWritesTest {
    private static final int ROUNDS = 8;
    private static final int KEYS = 6;
    private static final int KILLED = 137;

    @TempDir
    Path warehouse;

    @ParameterizedTest
    @ValueSource(strings = {"(k INT, n INT)", "(k INT PRIMARY KEY, n INT) WITH ('deletion-vectors.enabled' = 'true')"})
    void noIncrementIsLost(String definition) {
        try (Tarn one = Tarn.open(warehouse);
                Tarn other = Tarn.open(warehouse)) {
            one.execute("CREATE TABLE t " + definition);
            String increment =
                    "MERGE INTO t USING (SELECT 1 AS k) s ON t.k = s.k WHEN MATCHED THEN UPDATE SET n = n + 1 WHEN NOT MATCHED THEN INSERT VALUES (1, 1)";
            Stream.of(one, one, other)
                    .map(tarn -> CompletableFuture.runAsync(
                            () -> IntStream.range(0, 4).forEach(round -> tarn.execute(increment)),
                            work -> new Thread(work).start()))
                    .toList()
                    .forEach(CompletableFuture::join);

            assertThat(Probes.lines(other, "SELECT * FROM t")).containsExactly("1 | 12");
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(
            strings = {
                "'bucket' = '2'",
                "'dynamic-bucket.target-row-num' = '3'",
                "'dynamic-bucket.target-row-num' = '3', 'deletion-vectors.enabled' = 'true'"
            })
    void theLaterCommitWins(String options) throws Exception {
        Stock stock = Stock.in(warehouse);
        try (Tarn tarn = Tarn.open(warehouse)) {
            tarn.execute("CREATE TABLE t (k INT PRIMARY KEY, writer INT, round INT) WITH (" + options + ")");
            try (ChildJvm a = new ChildJvm(Upserter.class, List.of(), warehouse, 1);
                    ChildJvm b = new ChildJvm(Upserter.class, List.of(), warehouse, 2)) {
                a.output();
                b.output();
            }

            // Each commit's own files say what it wrote. Replaying them in order gives what the table must hold.
            Map<String, String> replayed = new HashMap<>();
            List<String> commits =
                    Probes.lines(tarn, "SELECT snapshot_id FROM t$snapshots WHERE commit_kind = 'APPEND' ORDER BY 1");
            assertThat(commits).hasSize(2 * ROUNDS);
            for (String commit : commits) {
                long id = Long.parseLong(commit);
                stock.writtenBy(id).forEach(line -> replayed.put(line.split(" ", 2)[0], line));
                if (!options.contains("deletion-vectors")) {
                    assertThat(stock.linesAt(id)).containsExactlyInAnyOrderElementsOf(replayed.values());
                }
            }
            assertThat(Probes.lines(tarn, "SELECT * FROM t"))
                    .hasSize(ROUNDS + KEYS - 1)
                    .containsExactlyInAnyOrderElementsOf(replayed.values())
                    .containsExactlyInAnyOrderElementsOf(stock.lines());
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aKillBetweenTheTwoCommitsIsSettled(boolean byReopening) throws Exception {
        Stock stock = Stock.in(warehouse);
        String summary = "SELECT count(*), sum(n) FROM t WHERE p < 9";
        try (Tarn survivor = Tarn.open(warehouse)) {
            survivor.execute(
                    "CREATE TABLE t (p INT, k INT, n INT, PRIMARY KEY (p, k)) PARTITIONED BY (p) WITH ('bucket' = '2', 'deletion-vectors.enabled' = 'true')");
            survivor.execute("INSERT INTO t SELECT range % 3, range, 0 FROM range(3000)");
            long first = stock.latest().id() + 1;
            try (ChildJvm child = new ChildJvm(
                    Doomed.class, List.of(), warehouse, stock.directory().resolve("snapshot/snapshot-" + first))) {
                assertThat(child.exitStatus()).isEqualTo(KILLED);
            }
            assertThat(stock.latest().id()).isEqualTo(first);
            assertThat(stock.latest().commitKind()).isEqualTo(CommitKind.APPEND);

            try (Tarn reader = Tarn.builder(warehouse).set("read_only", true).open()) {
                assertThat(Probes.lines(reader, summary)).containsExactly("3000 | 0");
            }
            if (byReopening) {
                try (Tarn reopened = Tarn.open(warehouse)) {
                    assertThat(Probes.lines(reopened, summary)).containsExactly("3000 | 3000");
                }
            } else {
                survivor.execute("INSERT INTO t VALUES (9, 0, 1)");
            }
            assertThat(Probes.lines(survivor, summary)).containsExactly("3000 | 3000");
            assertThat(stock.lines()).allMatch(line -> line.endsWith(" | 1"));
        }
    }

    /** Writes overlapping ranges of keys, in an order and with a number of records that differ between the writers. */
    static final class Upserter {
        private Upserter() {}

        public static void main(String[] arguments) throws Exception {
            Path warehouse = Path.of(arguments[0]);
            int writer = Integer.parseInt(arguments[1]);
            try (Tarn tarn = Tarn.open(warehouse)) {
                Probes.lines(tarn, "SELECT * FROM t");
                ChildJvm.meet(warehouse.resolve("start"), 2);
                for (int round = 0; round < ROUNDS; round++) {
                    tarn.execute("INSERT INTO t SELECT %d + range %% %d, %d, %d FROM range(%d) ORDER BY range %s"
                            .formatted(round, KEYS, writer, round, KEYS * writer, writer == 1 ? "ASC" : "DESC"));
                }
            }
        }
    }

    /** Updates every row, and stops dead as soon as the first of the two snapshots exists. */
    static final class Doomed {
        private Doomed() {}

        public static void main(String[] arguments) {
            Thread killer = new Thread(() -> {
                while (!Files.exists(Path.of(arguments[1]))) {
                    LockSupport.parkNanos(200_000);
                }
                Runtime.getRuntime().halt(KILLED);
            });
            killer.setDaemon(true);
            killer.start();
            try (Tarn tarn = Tarn.open(arguments[0])) {
                tarn.execute("UPDATE t SET n = n + 1");
            }
        }
    }
}
