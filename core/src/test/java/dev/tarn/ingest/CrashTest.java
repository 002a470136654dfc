package dev.tarn.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Ingest;
import dev.tarn.Probes;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.ingest.WatchedDisk.Action;
import dev.tarn.ingest.WatchedDisk.Change;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.vector.testing.ChildJvm;
import dev.tarn.write.Stock;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kills a real process at each stage of a checkpoint and of a compaction, while a reader looks on. */
@Tag("slow")
class CrashTest {
    private static final int KILLS_PER_STAGE = Integer.getInteger("tarn.kills", 2);
    private static final int ROWS_PER_COMMIT = 200;
    private static final String CLUSTERED =
            "'bucket' = '4', 'bucket-key' = 'device', 'clustering.columns' = 'device,id'";
    private static final String DYNAMIC = "'dynamic-bucket.target-row-num' = '40', 'dynamic-bucket.max-buckets' = '4'";
    private static final String REACHED = "reached";
    private static final String TOTALS =
            "SELECT count(*), count(DISTINCT id), coalesce(max(id) + 1, 0), count(*) FILTER (WHERE labels['ids'] = [id, -id]) FROM t";

    enum Stage {
        ONLY_TEMPORARY_OUTPUT,
        SOME_FILES_WRITTEN,
        ALL_WRITTEN_BUT_NOT_COMMITTED,
        COMMITTED_BUT_REPLY_LOST,
        OLD_INPUTS_AWAITING_EXPIRY,
        ANYWHERE;

        /** @param countdown starts at a random number, and falls with each change */
        boolean isAt(Change change, int dataFiles, int countdown) {
            return switch (this) {
                case ONLY_TEMPORARY_OUTPUT -> change.is(Action.CREATE, "data-", true);
                case SOME_FILES_WRITTEN -> dataFiles > 2;
                case ALL_WRITTEN_BUT_NOT_COMMITTED -> change.is(Action.PUBLISH, "snapshot-", false);
                case COMMITTED_BUT_REPLY_LOST -> change.is(Action.PUBLISH, "snapshot-", true);
                case OLD_INPUTS_AWAITING_EXPIRY ->
                    change.is(Action.DELETE, "data-", true) || change.is(Action.DELETE, "manifest-", true);
                case ANYWHERE -> countdown <= 0;
            };
        }
    }

    /** The key table has dynamic buckets, so a commit has index files too. */
    @ParameterizedTest
    @CsvSource({"false, false", "false, true", "true, false", "true, true"})
    void noRowIsLostOrDoubledOrSeenEarly(boolean keyed, boolean inCompaction, @TempDir Path warehouse)
            throws Exception {
        int kills = keyed ? (KILLS_PER_STAGE + 3) / 4 : KILLS_PER_STAGE;
        Random random = new Random(1);
        Stock stock = Stock.in(warehouse);
        AtomicBoolean over = new AtomicBoolean();
        try (Tarn tarn = Tarn.open(warehouse)) {
            tarn.execute("""
                    CREATE TABLE t (id BIGINT %s, device STRING, labels MAP<STRING, ARRAY<BIGINT>>)
                    WITH (%s, 'snapshot.num-retained.min' = '1', 'snapshot.num-retained.max' = '1')""".formatted(keyed ? "PRIMARY KEY" : "", keyed ? DYNAMIC : CLUSTERED));
            CompletableFuture<Integer> reads =
                    CompletableFuture.supplyAsync(() -> readUntil(over, tarn), work -> new Thread(work).start());
            int orphans = 0;
            try {
                for (int kill = 0; kill < kills * Stage.values().length; kill++) {
                    Stage stage = Stage.values()[kill % Stage.values().length];
                    long acknowledged = killAt(warehouse, stage, inCompaction, random.nextInt(50));
                    long rows = wholeRows(tarn);
                    assertThat(rows)
                            .as("after a kill at %s", stage)
                            .isBetween(acknowledged, acknowledged + ROWS_PER_COMMIT)
                            .isEqualTo(stock.countRows());
                    assertThat(Probes.lines(tarn, "SELECT position FROM t$writers"))
                            .containsExactly(Long.toString(rows));
                    // At other times the next process finds the remains.
                    if (random.nextBoolean()) {
                        orphans += cleanUp(tarn, stock);
                    }
                }
            } finally {
                over.set(true);
            }
            assertThat(reads.join()).isGreaterThan(KILLS_PER_STAGE);
            assertThat(orphans + cleanUp(tarn, stock)).isPositive();
        }
    }

    /** Returns the rows that the process had acknowledged. */
    private static long killAt(Path warehouse, Stage stage, boolean inCompaction, int countdown) throws Exception {
        List<String> said = new ArrayList<>();
        try (ChildJvm child = new ChildJvm(Collector.class, List.of(), warehouse, stage, inCompaction, countdown)) {
            for (String line = child.nextLine(); line != null; line = child.nextLine()) {
                said.add(line);
                if (line.equals(REACHED)) {
                    child.kill();
                }
            }
        }
        assertThat(said).as("%s", stage).contains(REACHED);
        return said.stream()
                .filter(line -> line.matches("\\d+"))
                .mapToLong(Long::parseLong)
                .max()
                .orElseThrow();
    }

    private static long wholeRows(Tarn tarn) {
        String[] totals = Probes.lines(tarn, TOTALS).get(0).split(" \\| ");
        assertThat(totals).containsOnly(totals[0]);
        assertThat(Long.parseLong(totals[0]) % ROWS_PER_COMMIT).isZero();
        return Long.parseLong(totals[0]);
    }

    private static int readUntil(AtomicBoolean over, Tarn tarn) {
        int reads = 0;
        for (long last = 0; !over.get(); LockSupport.parkNanos(30_000_000)) {
            try {
                long rows = wholeRows(tarn);
                assertThat(rows).isGreaterThanOrEqualTo(last);
                last = rows;
                reads++;
            } catch (TarnException e) {
                assertThat(e.kind()).as(e.getMessage()).isEqualTo(ErrorKind.SNAPSHOT_EXPIRED);
            }
        }
        return reads;
    }

    private static int cleanUp(Tarn tarn, Stock stock) throws IOException {
        // The reader may be holding an earlier snapshot just now.
        Probes.await("expiry", () -> {
            tarn.execute("CALL sys.expire_snapshots('t')");
            return Probes.lines(tarn, "SELECT count(*) FROM t$snapshots").equals(List.of("1"));
        });
        int removed =
                Probes.lines(tarn, "CALL sys.remove_orphan_files('t', now())").size();
        assertThat(Leftovers.in(stock)).isEmpty();
        return removed;
    }

    /** Replays some rows, commits once, and then goes on committing and compacting until it gets to its stage. */
    static final class Collector {
        private static volatile boolean armed;

        private Collector() {}

        public static void main(String[] arguments) {
            Stage stage = Stage.valueOf(arguments[1]);
            boolean inCompaction = Boolean.parseBoolean(arguments[2]);
            AtomicInteger countdown = new AtomicInteger(Integer.parseInt(arguments[3]));
            AtomicInteger dataFiles = new AtomicInteger();
            FileStore disk = WatchedDisk.of(change -> {
                if (armed
                        && stage.isAt(
                                change,
                                dataFiles.addAndGet(change.is(Action.CREATE, "data-", false) ? 1 : 0),
                                countdown.decrementAndGet())) {
                    System.out.println(REACHED);
                    new Semaphore(0).acquireUninterruptibly();
                }
            });
            try (Tarn tarn = Probes.open(Path.of(arguments[0]), Map.of("maintenance_interval", "off"), disk);
                    Ingest ingest =
                            tarn.ingest("w").into("t").set("freshness", "1h").start()) {
                for (int round = 0; round < 10; round++) {
                    long position = ingest.position("s");
                    for (long id = Math.max(0, position - 150); id < position + ROWS_PER_COMMIT; id++) {
                        ingest.appendAt("s", id, id, "device-" + id % 97, Map.of("ids", List.of(id, -id)));
                    }
                    armed = round > 0 && !inCompaction;
                    ingest.checkpoint();
                    System.out.println(ingest.position("s"));
                    armed = inCompaction;
                    if (inCompaction) {
                        tarn.execute("CALL sys.compact('t')");
                    }
                }
            }
        }
    }
}
