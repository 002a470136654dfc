package dev.tarn.search;

import static dev.tarn.Probes.failure;
import static dev.tarn.Probes.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Profile;
import dev.tarn.Session;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.ingest.WatchedDisk;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a script cannot show of the statements about indexes. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class IndexStatementsTest {
    private static final int FILES = 12;
    private static final String CREATE = "CREATE INDEX words ON t (line) USING INVERTED";

    private final Path warehouse;
    private final Tarn tarn;
    private final AtomicInteger builds = new AtomicInteger();

    /** Is given the number, from 1, of each index file that a worker is about to begin. */
    private volatile IntConsumer beforeBuild = number -> {};

    IndexStatementsTest(@TempDir Path directory) {
        this.warehouse = directory.resolve("lake");
        this.tarn = Probes.open(warehouse, Map.of("threads", "2"), WatchedDisk.of(change -> {
            if (change.isCreating() && !change.done() && change.file().endsWith(".idx")) {
                beforeBuild.accept(builds.incrementAndGet());
            }
        }));
        tarn.execute(
                "CREATE TABLE t PARTITIONED BY (p) AS SELECT n %% %d AS p, 'order a' || n AS line FROM range(%d) AS r(n)"
                        .formatted(FILES, 10 * FILES));
    }

    @AfterEach
    void close() {
        tarn.close();
    }

    private static int indexedFiles(Tarn engine) {
        return Integer.parseInt(lines(engine, "SHOW INDEX FROM t").get(0).split(" \\| ", -1)[2]);
    }

    private static String plan(Tarn engine, Object words) {
        return Probes.profile(engine, "SELECT p FROM t WHERE line MATCH ?", words)
                .toString();
    }

    @Test
    void twoWorkersBuildAtOnce() {
        Phaser both = new Phaser(2);
        beforeBuild = number -> {
            if (number <= 2) {
                both.arriveAndAwaitAdvance();
            }
        };
        tarn.execute(CREATE);
        assertThat(indexedFiles(tarn)).isEqualTo(FILES);
    }

    @Test
    void aBuildShowsItsProgressAndResumesAfterACancel() {
        List<Profile.Scan> seen = new CopyOnWriteArrayList<>();
        try (Session session = tarn.newSession()) {
            CompletableFuture<?> cancelled = new CompletableFuture<>();
            beforeBuild = number -> {
                if (number == FILES / 2) {
                    seen.addAll(session.progress().orElseThrow().scans());
                    session.cancel();
                    cancelled.complete(null);
                } else if (number > FILES / 2) {
                    cancelled.join();
                }
            };
            failure(ErrorKind.CANCELLED, () -> session.execute(CREATE));
        }
        assertThat(seen).singleElement().satisfies(progress -> {
            assertThat(progress.files().kept()).isEqualTo(FILES);
            assertThat(progress.filesOpened()).isBetween(4L, 5L);
            assertThat(progress.rows()).isBetween(40L, 50L);
        });
        Probes.assertNothingHeld(tarn);
        int kept = indexedFiles(tarn);
        assertThat(kept).isBetween(4, FILES - 1);
        assertThat(lines(tarn, "SELECT count(*) FROM t WHERE line MATCH 'order'"))
                .containsExactly("120");
        assertThat(plan(tarn, "a7")).contains("index missing or damaged: " + (FILES - kept));

        beforeBuild = number -> {};
        builds.set(0);
        tarn.execute(CREATE);
        assertThat(builds).hasValue(FILES - kept);
        assertThat(plan(tarn, "a8"))
                .contains("inverted index: kept 1 of 120 rows")
                .doesNotContain("index missing");
    }

    @Test
    void aCachedPlanTakesOtherWordsAndNoticesTheIndex() {
        assertThat(plan(tarn, "a1")).doesNotContain("inverted index");
        tarn.execute(CREATE);
        String query = "SELECT count(*) FROM t WHERE line MATCH_ALL ? AND line NOT MATCH ?";
        assertThat(lines(tarn, query, "order", "a1")).containsExactly("119");
        assertThat(lines(tarn, query, "order", "a1 a2")).containsExactly("118");
        assertThat(lines(tarn, query, "A3' --", "a1")).containsExactly("1");
        assertThat(lines(tarn, query, "", "a1")).containsExactly("0");
        assertThat(lines(tarn, query, null, "a1")).containsExactly("0");
        assertThat(lines(tarn, "SELECT hits >= 3 FROM sys.caches WHERE cache = 'plans'"))
                .containsExactly("true");
        assertThat(plan(tarn, "a2 a3")).contains("inverted index: kept 2 of 120 rows");
        tarn.execute("DROP INDEX words ON t");
        assertThat(plan(tarn, "a4")).doesNotContain("index");
    }

    @Test
    void showCreateTableMakesTheSameIndexes() {
        tarn.execute("""
                CREATE TABLE u (`a``b` STRING, m MAP<STRING, STRING>, r ROW<`from` STRING>, v VARIANT,
                    INDEX `map` (`a``b`) USING INVERTED COMMENT 'it''s', INDEX k (m['a''b\\']) USING INVERTED,
                    INDEX r (r.`from`) USING INVERTED, INDEX v (v ->> '$."a.b"[-1]') USING INVERTED)""");
        List<String> indexes = lines(tarn, "SHOW INDEX FROM u");
        String definition = lines(tarn, "SHOW CREATE TABLE u").get(0);
        assertThat(definition).doesNotContain("tarn.index");
        tarn.execute("DROP TABLE u");
        tarn.execute(definition);
        assertThat(lines(tarn, "SHOW INDEX FROM u")).hasSize(4).isEqualTo(indexes);
    }

    @Test
    void aReadOnlyEngineUsesIndexesAndChangesNone() {
        tarn.execute(CREATE);
        try (Tarn reader = Tarn.builder(warehouse).set("read_only", "true").open()) {
            for (String change :
                    List.of(CREATE, "BUILD INDEX ON t", "DROP INDEX words", "ALTER TABLE t DROP INDEX words")) {
                failure(ErrorKind.READ_ONLY, () -> reader.execute(change));
            }
            assertThat(indexedFiles(reader)).isEqualTo(FILES);
            assertThat(plan(reader, "a1")).contains("inverted index: kept 1 of 120 rows");
        }
    }

    @Test
    void replicationOutlastsABuildInTheReplicaButNotADrop() {
        Path backup = warehouse.resolveSibling("backup");
        String replicate = "CALL sys.replicate('default.t', '%s')".formatted(backup);
        tarn.execute(CREATE);
        tarn.execute(replicate);
        try (Tarn replica = Tarn.builder(backup).open()) {
            replica.execute("BUILD INDEX ON t");
            tarn.execute(replicate);
            assertThat(indexedFiles(replica)).isEqualTo(FILES);
            replica.execute("DROP INDEX words ON t");
            failure(ErrorKind.CONFLICT, () -> tarn.execute(replicate));
        }
    }
}
