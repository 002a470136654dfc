package dev.tarn.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Ingest;
import dev.tarn.Probes;
import dev.tarn.Result;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.ingest.WatchedDisk;
import dev.tarn.internal.vector.testing.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.manifest.ManifestEntry;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** CREATE OR REPLACE TABLE beside readers, writers and whatever else has the old table in hand. */
class ReplaceTableTest {
    private static final Map<String, String> SETTINGS = Map.of("maintenance_interval", "off");

    /** Version n of the table has the rows 0 to 99, each with n. */
    private static final String WHOLE = "SELECT count(*), sum(k), min(n), max(n) FROM t";

    private static final List<String> FORMS = List.of(
            "AS SELECT k, n + 1 AS n FROM t",
            "PARTITIONED BY (p) AS SELECT 'p' || k % 3 AS p, n + 1 AS n, k FROM t",
            "(k INT PRIMARY KEY, n INT) WITH ('deletion-vectors.enabled' = 'true') AS SELECT k, n + 1 FROM t",
            "PARTITIONED BY (n) WITH ('file.format' = 'avro') AS SELECT k, n + 1 AS n FROM t");

    @TempDir
    Path warehouse;

    private Tarn tarn;

    @BeforeEach
    void open() {
        tarn = Tarn.builder(warehouse).set("maintenance_interval", "off").open();
        tarn.execute("CREATE TABLE t AS SELECT range::INT AS k, 0 AS n FROM range(100)");
    }

    @AfterEach
    void close() {
        tarn.close();
    }

    private static String replacing(int form) {
        return "CREATE OR REPLACE TABLE t " + FORMS.get(form % FORMS.size());
    }

    private static int version(Tarn reader) {
        String line = Probes.lines(reader, WHOLE).get(0);
        assertThat(line).matches("100 \\| 4950 \\| (\\d+) \\| \\1");
        return Integer.parseInt(line.substring(line.lastIndexOf(' ') + 1));
    }

    private Tarn readOnly() {
        return Tarn.builder(warehouse).set("read_only", true).open();
    }

    /** Returns an engine that does something once, just before it writes its first data file. */
    private Tarn overtakenBy(Runnable other) {
        AtomicBoolean first = new AtomicBoolean(true);
        return Probes.open(warehouse, SETTINGS, WatchedDisk.of(change -> {
            if (change.isCreating() && change.file().startsWith("data-") && first.getAndSet(false)) {
                other.run();
            }
        }));
    }

    private List<String> dataFiles() throws IOException {
        try (Stream<Path> files = Files.walk(warehouse)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.startsWith("data-"))
                    .toList();
        }
    }

    private void assertOnlyLiveFilesAreLeft() throws IOException {
        assertThat(dataFiles())
                .containsExactlyInAnyOrderElementsOf(Stock.in(warehouse).files().stream()
                        .map(ManifestEntry::fileName)
                        .toList());
        assertThat(Stock.in(warehouse).directory().resolve("_tarn/replacements"))
                .isEmptyDirectory();
    }

    @Test
    void aReaderHasAWholeTableAtEachChangeToAFile() throws IOException {
        List<Integer> seen = Collections.synchronizedList(new ArrayList<>());
        try (Tarn reader = readOnly();
                Tarn writer = Probes.open(warehouse, SETTINGS, WatchedDisk.of(change -> {
                    if (change.done()) {
                        seen.add(version(reader));
                    }
                }))) {
            writer.execute(replacing(1));
            assertThat(Stock.in(warehouse).lines()).hasSize(100).contains("p2 | 1 | 5");
            writer.execute(replacing(2));
            assertThat(Stock.in(warehouse).lines()).hasSize(100).contains("5 | 2");
        }
        assertThat(seen).isSorted().contains(0, 1, 2);
        tarn.execute("CALL sys.expire_snapshots('t', retain_max => 1)");
        assertOnlyLiveFilesAreLeft();
    }

    @Test
    void aFailureLeavesNoFile() throws IOException {
        try (Tarn writer = Probes.open(warehouse, SETTINGS, WatchedDisk.of(change -> {
            if (change.isPublishing() && !change.done() && change.file().equals("snapshot-2")) {
                throw new IOException("No space left on device");
            }
        }))) {
            Probes.failure(ErrorKind.IO, () -> writer.execute(replacing(1)));
        }
        assertThat(version(tarn)).isZero();
        assertOnlyLiveFilesAreLeft();
    }

    @Test
    void aRunningQueryFinishesAndAPageTokenIsRefused() {
        tarn.execute(
                "CREATE OR REPLACE TABLE t PARTITIONED BY (p) AS SELECT range AS k, range % 20 AS p FROM range(400000)");
        String token =
                tarn.page("SELECT k FROM t ORDER BY k", 10, null).nextToken().orElseThrow();
        try (Result running = tarn.query("SELECT k FROM t")) {
            tarn.execute("CREATE OR REPLACE TABLE t AS SELECT 'new' AS k");
            tarn.execute("CALL sys.expire_snapshots('t', retain_max => 1)");
            assertThat(Probes.lines(running)).hasSize(400_000);
        }
        Probes.failure(ErrorKind.SNAPSHOT_EXPIRED, () -> tarn.page("SELECT k FROM t ORDER BY k", 10, token));
    }

    @Test
    void aWriteThatIsOvertakenRunsAgainOnTheNewTable() {
        try (Tarn writer = overtakenBy(() -> tarn.execute(replacing(3)))) {
            writer.execute("UPDATE t SET n = n + 10");
        }
        assertThat(version(tarn)).isEqualTo(11);
    }

    @Test
    void aReplacementLosesNoWriteToTheRowsThatItRead() {
        try (Tarn writer = overtakenBy(() -> tarn.execute("UPDATE t SET n = n + 10"))) {
            writer.execute(replacing(1));
        }
        assertThat(version(tarn)).isEqualTo(11);
    }

    @Test
    void anIngestStopsAndItsPositionIsVoid() {
        Ingest ingest = tarn.ingest("w").into("t").set("freshness", "1h").start();
        ingest.appendAt("s", 5, 1, 1);
        ingest.checkpoint();
        ingest.appendAt("s", 6, 2, 2);
        tarn.execute("CREATE OR REPLACE TABLE t LIKE t");

        assertThat(Probes.failure(ErrorKind.NOT_FOUND, ingest::close)).hasMessageContaining("has been replaced");
        assertThat(Probes.lines(tarn, "SELECT * FROM t$writers")).isEmpty();
        try (Ingest again = tarn.ingest("w").into("t").start()) {
            assertThat(again.appendAt("s", 0, 3, 3)).isTrue();
        }
        assertThat(Probes.lines(tarn, "SELECT k, position FROM t, t$writers")).containsExactly("3 | 1");
    }

    @Test
    void aFollowerStops() {
        tarn.execute("CREATE TABLE copy LIKE t");
        try (Ingest follower = tarn.ingest("f").follow("t").into("copy").start()) {
            follower.checkpoint();
            tarn.execute("CREATE OR REPLACE TABLE t LIKE t");
            assertThat(Probes.failure(ErrorKind.INVALID_DATA, follower::checkpoint))
                    .hasMessageContaining("replaced");
        }
    }

    @Test
    void aReplicaFollows(@TempDir Path backup) throws IOException {
        for (int round = 0; round < 3; round++) {
            tarn.execute(replacing(round + 1));
            tarn.execute("CALL sys.replicate('default.t', ?)", backup.toString());
        }
        try (Tarn replica = Tarn.open(backup)) {
            assertThat(version(replica)).isEqualTo(3);
        }
        assertThat(Stock.in(backup).countRows()).isEqualTo(100);
    }

    @Tag("slow")
    @Test
    void readersInTwoEnginesNeverMissTheTableWhileTwoReplaceIt() {
        AtomicBoolean over = new AtomicBoolean();
        try (Tarn other = Tarn.open(warehouse)) {
            List<CompletableFuture<Integer>> readers = Stream.of(tarn, other)
                    .map(reader -> inThread(() -> readUntil(over, reader)))
                    .toList();
            try {
                CompletableFuture<Integer> rival = inThread(() -> replaceTenTimes(other));
                replaceTenTimes(tarn);
                rival.join();
            } finally {
                over.set(true);
            }
            readers.forEach(reads -> assertThat(reads.join()).isGreaterThan(20));
        }
        assertThat(version(tarn)).isEqualTo(20);
    }

    private static int replaceTenTimes(Tarn writer) {
        IntStream.range(0, 10).forEach(form -> writer.execute(replacing(form)));
        return 10;
    }

    private static <T> CompletableFuture<T> inThread(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
    }

    private static int readUntil(AtomicBoolean over, Tarn reader) {
        int reads = 0;
        for (int last = 0; !over.get(); reads++) {
            int version = version(reader);
            assertThat(version).isGreaterThanOrEqualTo(last);
            last = version;
        }
        return reads;
    }

    /** The staged table's one snapshot is the first, and the replacement's the second. */
    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"data-, true, 0", "snapshot-2, false, 0", "snapshot-2, true, 1", "EARLIEST, false, 1"})
    void aKilledProcessLeavesOneTableWhole(String file, boolean after, int expected) throws Exception {
        AtomicBoolean over = new AtomicBoolean();
        try (Tarn reader = readOnly();
                ChildJvm child = new ChildJvm(ReplaceTableTest.class, List.of(), warehouse, file, after)) {
            CompletableFuture<Integer> reads = inThread(() -> readUntil(over, reader));
            try {
                String line;
                do {
                    line = child.nextLine();
                } while (line != null && !line.equals("reached"));
                assertThat(line).isNotNull();
                child.kill();
            } finally {
                over.set(true);
            }
            assertThat(reads.join()).isPositive();
            assertThat(version(reader)).isEqualTo(expected);
        }
        assertThat(version(tarn)).isEqualTo(expected);
        assertThat(Stock.in(warehouse).countRows()).isEqualTo(100);

        tarn.execute("UPDATE t SET n = n + 10");
        tarn.execute("CALL sys.expire_snapshots('t', retain_max => 1)");
        tarn.execute("CALL sys.remove_orphan_files('t', now() + INTERVAL 1 HOUR)");
        assertThat(version(tarn)).isEqualTo(expected + 10);
        assertOnlyLiveFilesAreLeft();
    }

    /** Replaces the table, and hangs at a change to a file. */
    public static void main(String[] arguments) {
        Path warehouse = Path.of(arguments[0]);
        Path snapshot = Stock.in(warehouse).directory().resolve("snapshot/snapshot-2");
        try (Tarn writer = Probes.open(warehouse, SETTINGS, WatchedDisk.of(change -> {
            if (change.file().startsWith(arguments[1])
                    && change.done() == Boolean.parseBoolean(arguments[2])
                    && (!arguments[1].equals("EARLIEST") || Files.exists(snapshot))) {
                System.out.println("reached");
                new Semaphore(0).acquireUninterruptibly();
            }
        }))) {
            writer.execute(replacing(1));
        }
    }
}
