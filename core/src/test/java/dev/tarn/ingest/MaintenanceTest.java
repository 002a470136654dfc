package dev.tarn.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Ingest;
import dev.tarn.Probes;
import dev.tarn.Result;
import dev.tarn.Row;
import dev.tarn.Session;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.ingest.WatchedDisk.Action;
import dev.tarn.write.Stock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compaction, expiry and clean-up, each at the worst moment for somebody else. */
class MaintenanceTest {
    private static final String ONE_SNAPSHOT = "'snapshot.num-retained.min' = '1', 'snapshot.num-retained.max' = '1'";

    @TempDir
    Path warehouse;

    /** Runs once, on the thread that is about to write a commit's first data file. */
    private final AtomicReference<Runnable> interloper = new AtomicReference<>();

    private Tarn openWatched() {
        return Probes.open(warehouse, Map.of(), WatchedDisk.of(change -> {
            Runnable work = change.is(Action.CREATE, "data-", true) ? interloper.getAndSet(null) : null;
            if (work != null) {
                work.run();
            }
        }));
    }

    private static void fill(Tarn tarn, String options, int commits, int rowsEach) {
        tarn.execute("CREATE TABLE t (id BIGINT) WITH (" + options + ")");
        for (int commit = 0; commit < commits; commit++) {
            tarn.execute("INSERT INTO t SELECT * FROM range(?, ?)", commit * rowsEach, (commit + 1) * rowsEach);
        }
    }

    @Test
    void thisEnginesExpirySparesItsQueriesAndPagers() throws IOException {
        try (Tarn tarn = Tarn.builder(warehouse)
                        .set("threads", 1)
                        .set("disable", "block_cache,page_cache")
                        .open();
                Session pager = tarn.newSession()) {
            fill(tarn, ONE_SNAPSHOT, 8, 50_000);
            try (Result running = tarn.query("SELECT * FROM t")) {
                Iterator<Row> rows = running.iterator();
                rows.next();
                tarn.execute("INSERT OVERWRITE t VALUES (1), (2)");
                assertThat(Probes.lines(tarn, "CALL sys.expire_snapshots('t')")).containsExactly("0");
                assertThat(rows).toIterable().hasSize(400_000 - 1);
            }
            pager.execute("SET hold_snapshots = true");
            assertThat(Probes.lines(pager.query("SELECT * FROM t ORDER BY id LIMIT 1")))
                    .containsExactly("1");
            tarn.execute("INSERT OVERWRITE t VALUES (3)");
            assertThat(Probes.lines(pager.query("SELECT * FROM t WHERE id > 1")))
                    .containsExactly("2");
            pager.close();
            assertThat(Probes.lines(tarn, "CALL sys.expire_snapshots('t')")).containsExactly("1");
        }
        assertThat(Leftovers.in(Stock.in(warehouse))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc"})
    void anotherEnginesExpiryIsNamed(String format) {
        try (Tarn tarn = Tarn.builder(warehouse).set("hold_snapshots", true).open();
                Tarn other = Tarn.open(warehouse)) {
            fill(other, ONE_SNAPSHOT + ", 'file.format' = '" + format + "'", 1, 10);
            tarn.execute("SELECT count(*) FROM t");
            other.execute("INSERT OVERWRITE t VALUES (3)");
            assertThat(Probes.failure(ErrorKind.SNAPSHOT_EXPIRED, () -> tarn.execute("SELECT sum(id) FROM t")))
                    .hasMessageContaining("Snapshot 1 of table default.t was expired by another engine");
        }
    }

    @Test
    void readersRacingThisEnginesExpiryNeverFail() {
        try (Tarn tarn = Tarn.builder(warehouse).set("disable", "all").open()) {
            fill(tarn, ONE_SNAPSHOT, 1, 10);
            CompletableFuture<Void> writing = CompletableFuture.runAsync(
                    () -> IntStream.range(0, 30)
                            .forEach(round -> tarn.execute("INSERT OVERWRITE t SELECT * FROM range(10)")),
                    work -> new Thread(work).start());
            while (!writing.isDone()) {
                assertThat(Probes.lines(tarn, "SELECT sum(id) FROM t")).containsExactly("45");
            }
            writing.join();
        }
    }

    @Test
    void cleanUpSparesAWriteInFlight() throws IOException {
        try (Tarn tarn = openWatched();
                Tarn other = Tarn.open(warehouse)) {
            fill(tarn, ONE_SNAPSHOT, 1, 10);
            Path orphan =
                    Files.writeString(Stock.in(warehouse).directory().resolve("bucket-0/data-left.parquet"), "left");
            Files.setLastModifiedTime(
                    orphan, java.nio.file.attribute.FileTime.from(Instant.now().minusSeconds(60)));
            assertThat(Probes.lines(other, "CALL sys.remove_orphan_files('t')")).isEmpty();
            assertThat(Probes.lines(other, "CALL sys.remove_orphan_files('t', now(), dry_run => true)"))
                    .containsExactly("bucket-0/data-left.parquet | 4");
            interloper.set(() -> {
                LockSupport.parkNanos(50_000_000);
                assertThat(Probes.lines(other, "CALL sys.remove_orphan_files('t', now() + INTERVAL 1 DAY)"))
                        .containsExactly("bucket-0/data-left.parquet | 4");
            });
            tarn.execute("INSERT INTO t VALUES (10)");
            assertThat(orphan).doesNotExist();
            assertThat(Probes.lines(tarn, "SELECT sum(id) FROM t")).containsExactly("55");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"CALL sys.compact('t')", "DELETE FROM t WHERE id = 0", "INSERT INTO t VALUES (0)"})
    void aCompactionThatIsOvertakenStartsAgain(String statement) throws IOException {
        try (Tarn tarn = openWatched();
                Tarn other = Tarn.open(warehouse)) {
            fill(tarn, ONE_SNAPSHOT, 3, 10);
            interloper.set(() -> other.execute(statement));
            tarn.execute("CALL sys.compact('t')");
            int rows = statement.startsWith("CALL") ? 30 : statement.startsWith("DELETE") ? 29 : 31;
            assertThat(Probes.lines(tarn, "SELECT count(*), sum(id) FROM t")).containsExactly(rows + " | 435");
            assertThat(Stock.in(warehouse).files()).hasSize(rows == 31 ? 2 : 1);
        }
        assertThat(Leftovers.in(Stock.in(warehouse))).isEmpty();
    }

    @Test
    void aCompactionYieldsToADeleteInAnotherEngine() {
        try (Tarn tarn = openWatched();
                Tarn other = Tarn.open(warehouse)) {
            fill(tarn, "'bucket' = '-1'", 3, 10);
            AtomicReference<CompletableFuture<Long>> compaction = new AtomicReference<>();
            interloper.set(() -> {
                compaction.set(CompletableFuture.supplyAsync(
                        () -> other.execute("CALL sys.compact('t')"), work -> new Thread(work).start()));
                Probes.await(
                        "the compaction's file",
                        () -> Stock.in(warehouse)
                                        .directory()
                                        .resolve("bucket-0")
                                        .toFile()
                                        .list()
                                        .length
                                == 5);
                LockSupport.parkNanos(300_000_000);
            });
            tarn.execute("DELETE FROM t WHERE id = 0");
            compaction.get().join();
            assertThat(Probes.lines(
                            tarn, "SELECT commit_kind FROM t$snapshots WHERE snapshot_id > 3 ORDER BY snapshot_id"))
                    .containsExactly("OVERWRITE", "COMPACT");
        }
    }

    @Test
    void compactionSortsWhatWasWrittenUnsortedAndOtherwiseKeepsTheOrderOfArrival() throws IOException {
        try (Tarn tarn = Tarn.open(warehouse)) {
            tarn.execute("CREATE TABLE t (id INT, k INT) WITH ('bucket' = '1', 'bucket-key' = 'k')");
            tarn.execute("INSERT INTO t VALUES (3, 0), (1, 0)");
            tarn.execute("INSERT INTO t VALUES (4, 0), (2, 0)");
            tarn.execute("CALL sys.compact('t')");
            tarn.execute("INSERT INTO t VALUES (0, 0)");
            assertThat(Stock.in(warehouse).lines()).containsExactly("3 | 0", "1 | 0", "4 | 0", "2 | 0", "0 | 0");
            tarn.execute("CALL sys.compact('t')");
            tarn.execute(
                    "ALTER TABLE t SET ('clustering.columns' = 'id', 'clustering.strategy' = 'order', 'bucket-append-ordered' = 'false')");
            tarn.execute("CALL sys.compact('t')");
            assertThat(Stock.in(warehouse).lines()).containsExactly("0 | 0", "1 | 0", "2 | 0", "3 | 0", "4 | 0");
        }
    }

    @Test
    void anIngestsTableIsMaintainedInTheBackground() {
        try (Tarn tarn =
                Tarn.builder(warehouse).set("maintenance_interval", "50ms").open()) {
            tarn.execute("""
                    CREATE TABLE t (id INT, ds STRING) PARTITIONED BY (ds)
                    WITH ('partition.expiration-time' = '7 d', 'partition.expiration-check-interval' = '10 ms', %s)""".formatted(ONE_SNAPSHOT));
            try (Ingest ingest = tarn.ingest("w").into("t").start()) {
                ingest.append(-1, "2020-01-01");
                for (int id = 0; id < 5; id++) {
                    ingest.append(id, "2999-01-01");
                    ingest.checkpoint();
                }
                Probes.await(
                        "one file",
                        () -> Probes.lines(tarn, "SELECT files, maintenance_error FROM t$health")
                                .equals(List.of("1 | NULL")));
            }
            assertThat(Probes.lines(tarn, "SELECT count(*), sum(id) FROM t")).containsExactly("5 | 10");
        }
    }

    @Test
    void aFailureInTheBackgroundShowsInTheHealthView() throws IOException {
        try (Tarn tarn =
                Tarn.builder(warehouse).set("maintenance_interval", "50ms").open()) {
            fill(tarn, "'write-only' = 'true'", 5, 10);
            String file = Stock.in(warehouse).files().get(0).file().fileName();
            Files.writeString(Stock.in(warehouse).directory().resolve("bucket-0/" + file), "damaged");
            tarn.execute("CALL sys.maintain('t')");
            Probes.await(
                    "the error",
                    () -> Probes.lines(tarn, "SELECT maintenance_error FROM t$health")
                            .get(0)
                            .contains(file));
        }
    }
}
