package dev.tarn.write;

import static dev.tarn.Probes.lines;
import static dev.tarn.write.StockStream.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A primary-key table that another engine's streaming job keeps open. */
class StreamingWriterTest {
    private static final String WRITE_ONLY = "'bucket' = '2', 'write-only' = 'true'";
    private static final String ONE_BUCKET = "'bucket' = '1', 'write-only' = 'true'";
    private static final String COMPACTING = "'bucket' = '1'";
    private static final String VECTORS = "'bucket' = '1', 'deletion-vectors.enabled' = 'true'";

    private final Tarn tarn;
    private final Stock stock;

    StreamingWriterTest(@TempDir Path warehouse) {

        this.tarn = Tarn.open(warehouse);
        this.stock = Stock.in(warehouse);
    }

    @AfterEach
    void close() {
        tarn.close();
    }

    private StockStream create(String options) {
        tarn.execute("CREATE TABLE t (k INT PRIMARY KEY, v INT) WITH (" + options + ")");
        return new StockStream(stock.table());
    }

    @ParameterizedTest
    @ValueSource(strings = {WRITE_ONLY, COMPACTING})
    void itsLaterChangesWinOverOurUpdate(String options) throws Exception {
        try (StockStream job = create(options)) {
            job.commit(rows(0, 1000, 1));
            tarn.execute("UPDATE t SET v = 2");
            job.commit(rows(990, 1000, 3));
            job.commit(rows(5, 6, null));
        }
        assertThat(lines(tarn, "SELECT v, count(*) FROM t GROUP BY v ORDER BY v"))
                .containsExactly("2 | 989", "3 | 10");
        assertThat(lines(tarn, "SELECT * FROM t")).containsExactlyInAnyOrderElementsOf(stock.lines());
    }

    @ParameterizedTest
    @CsvSource({"NOBODY, ''", "TARN, ''", "PAIMON, ''", "TARN_AND_PAIMONS_COMPACTION, ''", "TARN, vectorized_write"})
    void itsChangesWinAlthoughWeWroteBeforeItsFirstCommit(Filler filler, String disabled) throws Exception {
        try (StockStream job = create(ONE_BUCKET);
                Tarn writer = Tarn.builder(stock.directory().getParent().getParent())
                        .set("disable", disabled)
                        .open()) {
            fill(filler);
            job.write(rows(20, 21, 5));
            writer.execute("INSERT INTO t SELECT range, 2 FROM range(10)");
            writer.execute("UPDATE t SET v = 3 WHERE k >= 5");
            writer.execute("CALL sys.compact('t')");
            writer.execute("DELETE FROM t WHERE k = 8");
            job.commit(rows(8, 10, 4));
        }
        assertThat(stock.lines())
                .hasSize(11)
                .contains("0 | 2", "7 | 3", "8 | 4", "9 | 4", "20 | 5")
                .containsExactlyInAnyOrderElementsOf(lines(tarn, "SELECT * FROM t"));
    }

    /** Who wrote a bucket's rows before the job opened it. */
    enum Filler {
        NOBODY,
        TARN,
        PAIMON,
        TARN_AND_PAIMONS_COMPACTION
    }

    private void fill(Filler filler) throws Exception {
        if (filler == Filler.PAIMON) {
            try (StockStream earlier = new StockStream(stock.table())) {
                earlier.commit(rows(0, 10, 1));
                earlier.endInput();
            }
        } else if (filler != Filler.NOBODY) {
            tarn.execute("INSERT INTO t SELECT range, 1 FROM range(10)");
        }
        if (filler == Filler.TARN_AND_PAIMONS_COMPACTION) {
            tarn.execute("UPDATE t SET v = 0");
            stock.compact();
        }
    }

    @ParameterizedTest
    @CsvSource({"TARN, 0", "PAIMON, 1"})
    void upsertsCopyABucketOnlyOnceAndOnlyIfAnotherEngineWroteIt(Filler filler, int copies, @TempDir Path scratch)
            throws Exception {
        create(ONE_BUCKET).close();
        fill(filler);
        for (int round = 2; round < 14; round++) {
            tarn.execute("INSERT INTO t VALUES (0, %d)".formatted(round));
            assertThat(stock.lookUp(scratch, 0, 9)).containsExactly(round, 1);
        }
        assertThat(lines(tarn, "SELECT count(*) FROM t$snapshots WHERE commit_kind = 'COMPACT'"))
                .containsExactly("" + copies);

        tarn.execute("CALL sys.compact('t')");
        long compacted = stock.latest().id();
        tarn.execute("UPDATE t SET v = 20");
        assertThat(stock.latest().id()).isEqualTo(compacted + 1);
    }

    @Test
    void itsLaterChangesWinInABucketThatWeHaveEmptied() throws Exception {
        try (StockStream job = create(ONE_BUCKET)) {
            job.commit(rows(0, 1, 1));
            // Each of these moves the bucket's numbers down, and the job then counts on from there.
            for (int round = 0; round < 3; round++) {
                tarn.execute("UPDATE t SET v = v + 1");
                stock.compact();
            }
            job.restart();
            job.commit(rows(0, 1, 5));
            tarn.execute("TRUNCATE TABLE t");
            tarn.execute("INSERT INTO t VALUES (0, 6)");
            job.commit(rows(0, 1, 7));
        }
        assertThat(stock.lines()).containsExactly("0 | 7");
    }

    @Test
    void itsLaterChangesWinIfItOpensABucketThatWasCompactedUnderOurWrite() throws Exception {
        try (StockStream job = create(ONE_BUCKET)) {
            job.commit(rows(0, 10, 1));
            job.commit(rows(5, 10, null));
            // Without the deletes, the bucket's highest number is a lower one.
            FutureTask<Integer> meanwhile = new FutureTask<>(() -> {
                stock.compact();
                job.restart();
                job.commit(rows(0, 1, 1));
                return 0;
            });
            tarn.createFunction("meanwhile", Long.class, Long.class, value -> {
                meanwhile.run();
                return value;
            });
            tarn.execute("INSERT INTO t SELECT 5, meanwhile(range) FROM range(2, 3)");
            assertThat(meanwhile.get()).isZero();
            job.commit(rows(5, 6, 3));
        }
        assertThat(stock.lines()).contains("5 | 3");
    }

    @Test
    void itsLaterChangesWinAfterAWeekWithoutInput() throws Exception {
        try (StockStream job = create(ONE_BUCKET)) {
            job.commit(rows(0, 10, 1));
            Path snapshot = stock.directory().resolve("snapshot/snapshot-1");
            long time = stock.latest().timeMillis();
            long weekAgo = time - Duration.ofDays(7).toMillis();
            Files.writeString(snapshot, Files.readString(snapshot).replace("" + time, "" + weekAgo));
            tarn.execute("UPDATE t SET v = 2");
            job.commit(rows(9, 10, 3));
        }
        assertThat(stock.lines()).contains("8 | 2", "9 | 3");
    }

    /** Flink's lookup join takes a key from the first file that has it, and orders files by their sequence numbers. */
    @Test
    void paimonsLookupFindsOurChanges(@TempDir Path scratch) throws Exception {
        try (StockStream job = create(ONE_BUCKET)) {
            job.commit(rows(0, 10, 1));
            tarn.execute("UPDATE t SET v = 2 WHERE k < 3");
            tarn.execute("DELETE FROM t WHERE k = 0");
            assertThat(stock.lookUp(scratch, 0, 1, 3)).containsExactly(null, 2, 1);
            tarn.execute("UPDATE t SET v = 3 WHERE k IN (1, 9)");
            job.commit(rows(9, 10, 4));
            assertThat(stock.lookUp(scratch, 0, 1, 2, 3, 9)).containsExactly(null, 3, 2, 1, 4);
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(
            strings = {
                WRITE_ONLY,
                COMPACTING,
                VECTORS + ", 'write-only' = 'true'",
                WRITE_ONLY + ", 'changelog-producer' = 'input', 'file.format' = 'orc'",
                WRITE_ONLY + ", 'data-file.thin-mode' = 'true', 'file.format.per.level' = '0:avro'",
                WRITE_ONLY + ", 'sequence.snapshot-ordering' = 'true'"
            })
    void theLaterCommitWinsInAnyOrderOfTurns(String options) throws Exception {
        Random random = new Random(Long.getLong("tarn.seed", 1) + options.hashCode());
        Map<Integer, Integer> model = new TreeMap<>(rows(0, 12, 0));
        boolean writeOnly = options.contains("write-only");
        try (StockStream job = create(options)) {
            job.commit(model);
            for (int step = 1; step <= 50; step++) {
                int from = random.nextInt(12);
                int to = from + 1 + random.nextInt(4);
                Map<Integer, Integer> changed = rows(from, to, step);
                String range = "k >= %d AND k < %d".formatted(from, to);
                switch (random.nextInt(writeOnly ? 9 : 7)) {
                    case 0, 1, 2 -> job.commit(changed);
                    case 3 -> {
                        changed = rows(from, to, null);
                        job.commit(changed);
                    }
                    case 4, 5 -> {
                        changed.keySet().retainAll(model.keySet());
                        tarn.execute("UPDATE t SET v = %d WHERE %s".formatted(step, range));
                    }
                    case 6 -> {
                        changed = rows(from, to, null);
                        tarn.execute("DELETE FROM t WHERE " + range);
                    }
                    case 7 ->
                        tarn.execute("INSERT INTO t SELECT range, %d FROM range(%d, %d)".formatted(step, from, to));
                    default -> {
                        model.clear();
                        tarn.execute(
                                "INSERT OVERWRITE t SELECT range, %d FROM range(%d, %d)".formatted(step, from, to));
                    }
                }
                model.putAll(changed);
                model.values().removeIf(Objects::isNull);
                if (writeOnly && (options.contains("deletion-vectors") || random.nextInt(5) == 0)) {
                    tarn.execute("CALL sys.compact('t')");
                }
                assertThat(lines(tarn, "SELECT * FROM t"))
                        .as("step " + step)
                        .containsExactlyInAnyOrderElementsOf(stock.lines())
                        .containsExactlyInAnyOrderElementsOf(model.entrySet().stream()
                                .map(row -> row.getKey() + " | " + row.getValue())
                                .toList());
            }
            if (writeOnly) {
                assertThat(job.restarts()).isZero();
            }
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            value = {
                COMPACTING + "; INSERT INTO t VALUES (7, 7); 'write-only' = 'true'",
                COMPACTING + "; INSERT OVERWRITE t VALUES (1, 7); 'write-only' = 'true'",
                VECTORS + "; UPDATE t SET v = 7; 'write-only' = 'true'",
                "'write-only' = 'true'; INSERT INTO t VALUES (7, 7); a fixed 'bucket'"
            })
    void whatCannotBeOrderedIsRefusedUntilTheJobEnds(String options, String statement, String remedy) throws Exception {
        try (StockStream job = create(options)) {
            job.commit(rows(0, 3, 1));
            long before = stock.latest().id();
            assertThat(Probes.failure(ErrorKind.UNSUPPORTED, () -> tarn.execute(statement)))
                    .hasMessageContaining(remedy);
            assertThat(stock.latest().id()).isEqualTo(before);
            job.endInput();
        }
        tarn.execute(statement);
        assertThat(lines(tarn, "SELECT max(v) FROM t")).containsExactly("7");
    }

    @Test
    void aJobIsRememberedPastItsSnapshotsAndForgottenAfterTheTimeout() throws Exception {
        try (StockStream job = create(COMPACTING)) {
            job.commit(rows(0, 3, 1));
        }
        tarn.execute("UPDATE t SET v = 2");
        tarn.execute("CALL sys.expire_snapshots('t', retain_max => 1)");
        Probes.failure(ErrorKind.UNSUPPORTED, () -> tarn.execute("INSERT INTO t VALUES (7, 7)"));
        tarn.execute("ALTER TABLE t SET ('tarn.writer-timeout' = '1 ms')");
        assertThat(tarn.execute("INSERT INTO t VALUES (7, 7)")).isEqualTo(1);
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {WRITE_ONLY, COMPACTING, VECTORS + ", 'write-only' = 'true'"})
    void aLongUpdateFinishesBesideAnIngestOfOtherKeys(String options) throws Exception {
        AtomicBoolean updated = new AtomicBoolean();
        AtomicInteger commits = new AtomicInteger();
        try (StockStream job = create(options)) {
            tarn.execute("INSERT INTO t SELECT 2 * range, 0 FROM range(500000)");
            // The odd keys lie among the even ones, so that the files' ranges tell nothing.
            FutureTask<Void> ingest = new FutureTask<>(() -> {
                while (!updated.get()) {
                    job.commit(Map.of(2 * commits.get() + 1, -1, 999_999 - 2 * commits.get(), -1));
                    commits.incrementAndGet();
                    Thread.sleep(1000);
                }
                return null;
            });
            new Thread(ingest).start();
            Probes.await("the first commit", () -> commits.get() > 0);
            try {
                assertThat(tarn.execute("UPDATE t SET v = v + 1 WHERE k % 2 = 0"))
                        .isEqualTo(500_000);
            } finally {
                updated.set(true);
            }
            ingest.get();
        }
        tarn.execute("CALL sys.compact('t')");
        assertThat(commits.get()).isGreaterThan(1);
        assertThat(lines(tarn, "SELECT v, count(*) FROM t GROUP BY v ORDER BY v"))
                .containsExactly("-1 | " + 2 * commits.get(), "1 | 500000");
    }
}
