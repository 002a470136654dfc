package dev.tarn.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Ingest;
import dev.tarn.Probes;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.ingest.WatchedDisk.Action;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.vector.testing.ChildJvm;
import dev.tarn.write.Stock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FullDiskTest {
    private static final String LOG =
            "CREATE TABLE t (id INT, words ARRAY<STRING>) WITH ('bucket' = '2', 'bucket-key' = 'id')";
    private static final String KEYED =
            "CREATE TABLE t (id INT PRIMARY KEY, words ARRAY<STRING>) WITH ('dynamic-bucket.target-row-num' = '45')";
    private static final String FULL = "No space left on device";

    @TempDir
    Path warehouse;

    @Test
    void theDiskMayFillAtAnyStepOfACheckpoint() throws IOException {
        fillAtEachStep(LOG);
    }

    @Tag("slow")
    @Test
    void theDiskMayFillAtAnyStepOfAnUpsert() throws IOException {
        fillAtEachStep(KEYED);
    }

    private void fillAtEachStep(String create) throws IOException {
        AtomicInteger writesLeft = new AtomicInteger(Integer.MAX_VALUE);
        FileStore disk = fillingAfter(writesLeft);
        int rows = 0;
        try (Tarn tarn = Probes.open(warehouse, Map.of("maintenance_interval", "off"), disk)) {
            tarn.execute(create);
            try (Ingest ingest =
                    tarn.ingest("w").into("t").set("freshness", "1h").start()) {
                for (boolean failed = true; failed; ) {
                    writesLeft.set(rows / 10);
                    for (int end = rows + 10; rows < end; rows++) {
                        ingest.appendAt("s", rows, rows, List.of("x"));
                    }
                    failed = failsForSpace(ingest);
                    writesLeft.set(Integer.MAX_VALUE);
                    Probes.await("the retry", () -> !failsForSpace(ingest));
                    assertThat(ingest.position("s")).isEqualTo(rows);
                    assertThat(Probes.lines(tarn, "SELECT count(*), count(DISTINCT id) FROM t"))
                            .containsExactly(rows + " | " + rows);
                }
            }
            tarn.execute("CALL sys.expire_snapshots('t', 1)");
        }
        assertThat(rows / 10).as("steps tried").isGreaterThan(8);
        assertThat(Leftovers.in(Stock.in(warehouse))).isEmpty();
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT INTO t SELECT range, ['new'] FROM range(40, 60)",
                "INSERT OVERWRITE t VALUES (1, ['new'])",
                "MERGE INTO t USING range(48, 52) s ON id = range WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (range, ['new'])"
            })
    void aStatementThatFindsTheDiskFullLeavesAKeyTableAsItWas(String statement) throws IOException {
        AtomicInteger writesLeft = new AtomicInteger(Integer.MAX_VALUE);
        Stock stock = Stock.in(warehouse);
        try (Tarn tarn = Probes.open(warehouse, Map.of("maintenance_interval", "off"), fillingAfter(writesLeft))) {
            tarn.execute(KEYED);
            tarn.execute("INSERT INTO t SELECT range, ['old'] FROM range(50)");
            List<String> rows = Probes.lines(tarn, "SELECT * FROM t ORDER BY id");
            int failures = 0;
            for (; stock.latest().id() == 1; failures++) {
                assertThat(Probes.lines(tarn, "SELECT * FROM t ORDER BY id")).isEqualTo(rows);
                assertThat(Leftovers.in(stock)).isEmpty();
                Probes.assertNothingHeld(tarn);
                writesLeft.set(failures);
                try {
                    tarn.execute(statement);
                } catch (TarnException e) {
                    assertThat(e).hasMessageContaining(FULL);
                    assertThat(stock.latest().id()).as(e.getMessage()).isEqualTo(1);
                }
                writesLeft.set(Integer.MAX_VALUE);
            }
            assertThat(failures).isGreaterThan(5);
            assertThat(Probes.lines(tarn, "SELECT DISTINCT words[1] FROM t")).contains("new");
        }
    }

    private static FileStore fillingAfter(AtomicInteger writesLeft) {
        return WatchedDisk.of(change -> {
            if (change.action() != Action.DELETE && !change.done() && writesLeft.getAndDecrement() <= 0) {
                throw new IOException(FULL);
            }
        });
    }

    private static boolean failsForSpace(Ingest ingest) {
        try {
            ingest.checkpoint();
            return false;
        } catch (TarnException e) {
            assertThat(e.kind()).as(e.getMessage()).isEqualTo(ErrorKind.IO);
            assertThat(e).hasMessageContaining(FULL);
            return true;
        }
    }

    @Test
    void aPositionThatNeverReachedItsFileOutlivesAnotherEnginesExpiry() {
        FileStore disk = WatchedDisk.of(change -> {
            if (change.is(Action.REPLACE, "writer-", false)) {
                throw new IOException(FULL);
            }
        });
        try (Tarn tarn = Probes.open(warehouse, Map.of(), disk)) {
            tarn.execute(LOG);
            Ingest ingest = tarn.ingest("w").into("t").start();
            ingest.appendAt("s", 6, 1, List.of("x"));
            Probes.failure(ErrorKind.IO, ingest::close);
            tarn.execute("INSERT INTO t VALUES (2, ['x'])");
        }
        Stock.in(warehouse)
                .table()
                .newExpireSnapshots()
                .config(org.apache.paimon.options.ExpireConfig.builder()
                        .snapshotRetainMax(1)
                        .build())
                .expire();
        try (Tarn tarn = Tarn.open(warehouse)) {
            assertThat(Probes.lines(tarn, "SELECT position FROM t$writers")).containsExactly("7");
            assertThat(Probes.lines(tarn, "CALL sys.expire_snapshots('t', 1)")).containsExactly("1");
            try (Ingest ingest = tarn.ingest("w").into("t").start()) {
                assertThat(ingest.appendAt("s", 6, 1, List.of("x"))).isFalse();
            }
        }
    }

    @Tag("slow")
    @Test
    void aRealDiskFillsAndIsFreed() throws Exception {
        List<String> smallDisk = List.of(
                "unshare",
                "--map-root-user",
                "--mount",
                "sh",
                "-c",
                "mount -t tmpfs -o size=4m tmpfs \"$0\" && exec \"$@\"",
                warehouse.toString());
        Assumptions.assumeTrue(canRun(smallDisk), "needs unshare, to mount a small file system");
        try (ChildJvm child = new ChildJvm(smallDisk, Filler.class, List.of(), warehouse)) {
            assertThat(child.output()).contains("nothing lost");
        }
    }

    private static boolean canRun(List<String> wrapper) throws InterruptedException {
        try {
            return new ProcessBuilder(Stream.concat(wrapper.stream(), Stream.of("true"))
                                    .toList())
                            .start()
                            .waitFor()
                    == 0;
        } catch (IOException e) {
            return false;
        }
    }

    /** Ingests until the disk is full, tries a compaction too, and then makes room. */
    static final class Filler {
        private Filler() {}

        public static void main(String[] arguments) throws IOException {
            Path warehouse = Path.of(arguments[0]);
            Path ballast = Files.write(warehouse.resolve("ballast"), new byte[3 << 20]);
            int rows = 0;
            try (Tarn tarn =
                    Tarn.builder(warehouse).set("maintenance_interval", "off").open()) {
                tarn.execute(LOG);
                try (Ingest ingest =
                        tarn.ingest("w").into("t").set("freshness", "1h").start()) {
                    do {
                        for (int end = rows + 2000; rows < end; rows++) {
                            ingest.appendAt(
                                    "s", rows, rows, List.of(UUID.randomUUID().toString()));
                        }
                    } while (!failsForSpace(ingest));
                    assertThat(Probes.failure(ErrorKind.IO, () -> tarn.execute("CALL sys.compact('t')")))
                            .hasMessageContaining(FULL);
                    assertThat(Long.parseLong(
                                    Probes.lines(tarn, "SELECT count(*) FROM t").get(0)))
                            .isIn(rows - 2000L, (long) rows);
                    Files.delete(ballast);
                    Probes.await("the retry", () -> !failsForSpace(ingest));
                }
                tarn.execute("CALL sys.compact('t')");
                tarn.execute("CALL sys.expire_snapshots('t', 1)");
                assertThat(Probes.lines(tarn, "SELECT count(*), count(DISTINCT id) FROM t"))
                        .containsExactly(rows + " | " + rows);
            }
            assertThat(Leftovers.in(Stock.in(warehouse))).isEmpty();
            System.out.println("nothing lost");
        }
    }
}
