package dev.tarn.write;

import static dev.tarn.Probes.failure;
import static dev.tarn.Probes.lines;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Ingest;
import dev.tarn.Probes;
import dev.tarn.Session;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.ingest.WatchedDisk;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A purge that is killed or cancelled, or that runs beside writers and readers. */
class DisturbedPurgeTest {
    private static final String SECRET = "zed@example.org";
    private static final String PURGE = "CALL sys.purge('default.t', max_wait => '1 min')";

    private static final int MOST_COMMITS = 1000;

    @TempDir
    Path root;

    private static void createAndErase(Tarn tarn, String rest) {
        tarn.execute("CREATE TABLE t (id INT, mail STRING" + rest);
        tarn.execute("INSERT INTO t VALUES (-1, 'al@example.org'), (-2, '%s')".formatted(SECRET));
        tarn.execute("DELETE FROM t WHERE id = -2");
    }

    /** A copy of the warehouse after each change to it is what a kill at that moment would leave. */
    @Tag("slow")
    @ParameterizedTest
    @ValueSource(
            strings = {
                ") WITH ('deletion-vectors.enabled' = 'true')",
                ", PRIMARY KEY (id, mail)) PARTITIONED BY (mail) WITH ('changelog-producer' = 'input')"
            })
    void killedAtAnyStepItRunsAgain(String rest) {
        Path warehouse = root.resolve("lake");
        List<Path> crashes = new ArrayList<>();
        AtomicBoolean armed = new AtomicBoolean();
        try (Tarn tarn = Probes.open(warehouse, Map.of(), WatchedDisk.of(change -> {
            synchronized (crashes) {
                if (armed.get() && change.done()) {
                    crashes.add(copy(warehouse, root.resolve("crash-" + crashes.size())));
                }
            }
        }))) {
            createAndErase(tarn, rest);
            armed.set(true);
            tarn.execute(PURGE);
        }
        assertThat(ByteSearch.find("zed", crashes.get(0))).isNotEmpty();
        for (Path crash : crashes) {
            try (Tarn tarn = Tarn.open(crash)) {
                assertThat(lines(tarn, "SELECT id FROM t")).containsExactly("-1");
                tarn.execute("CALL sys.purge('default.t', max_wait => '1 s')");
                assertThat(lines(tarn, "SELECT id FROM t")).containsExactly("-1");
                assertThat(ByteSearch.find(SECRET, crash)).isEmpty();
            }
        }
    }

    private static Path copy(Path from, Path to) throws IOException {
        Files.createDirectory(to);
        for (File file : requireNonNullElse(from.toFile().listFiles(), new File[0])) {
            try {
                if (file.isDirectory()) {
                    copy(file.toPath(), to.resolve(file.getName()));
                } else if (file.getName().endsWith(".lock")) {
                    // Closing a file would give up this process's lock on it.
                    Files.createFile(to.resolve(file.getName()));
                } else {
                    Files.copy(file.toPath(), to.resolve(file.getName()), StandardCopyOption.COPY_ATTRIBUTES);
                }
            } catch (NoSuchFileException e) {
                // Expiry deletes on several threads.
            }
        }
        return to;
    }

    @Test
    void waitsForAReaderUnlessCancelled() throws Exception {
        try (Tarn tarn = Tarn.open(root);
                Session reader = tarn.newSession();
                Session purger = tarn.newSession()) {
            createAndErase(tarn, ")");
            reader.execute("SET hold_snapshots = true");
            reader.execute("SELECT * FROM t");
            BooleanSupplier purging =
                    () -> !lines(tarn, "SELECT id FROM sys.queries WHERE state = 'running' AND statement LIKE 'CALL%'")
                            .isEmpty();
            Future<?> cancelled =
                    CompletableFuture.runAsync(() -> failure(ErrorKind.CANCELLED, () -> purger.execute(PURGE)));
            Probes.await("the purge", purging);
            purger.cancel();
            cancelled.get();
            assertThat(ByteSearch.find(SECRET, root)).isNotEmpty();

            Future<?> patient = CompletableFuture.runAsync(() -> purger.execute(PURGE));
            Probes.await("the purge", purging);
            reader.execute("SET hold_snapshots = false");
            patient.get();
            assertThat(ByteSearch.find(SECRET, root)).isEmpty();
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(
            strings = {
                ")",
                ", PRIMARY KEY (id))",
                ", PRIMARY KEY (id)) WITH ('bucket' = '2', 'deletion-vectors.enabled' = 'true')"
            })
    void ingestAndItsFollowerLoseAndDoubleNothing(String rest) throws Exception {
        try (Tarn tarn = Tarn.open(root)) {
            createAndErase(tarn, rest);
            tarn.execute("CREATE TABLE followed (id INT)");
            AtomicBoolean done = new AtomicBoolean();
            int rows;
            try (Ingest follower = tarn.ingest("f")
                    .follow("t")
                    .pipeline("INSERT INTO followed SELECT id FROM incoming WHERE id >= 0")
                    .set("freshness", "100ms")
                    .start()) {
                Future<Integer> writing = CompletableFuture.supplyAsync(() -> {
                    try (Ingest ingest = tarn.ingest("w").into("t").start()) {
                        int id = 0;
                        for (; !done.get() && id < MOST_COMMITS; id++) {
                            ingest.appendAt("queue", id, id, "x");
                            ingest.checkpoint();
                        }
                        return id;
                    }
                });
                try {
                    for (int round = 0; round < 3; round++) {
                        tarn.execute(PURGE);
                    }
                } finally {
                    done.set(true);
                }
                rows = writing.get();
                follower.checkpoint();
            }
            tarn.execute("CALL sys.reset_consumer('default.t', '%s')"
                    .formatted(
                            lines(tarn, "SELECT consumer_id FROM t$consumers").get(0)));
            assertThat(ByteSearch.find(SECRET, root)).isEmpty();
            tarn.execute(PURGE);
            try (Ingest ingest = tarn.ingest("w").into("t").start()) {
                assertThat(ingest.position("queue")).isEqualTo(rows);
            }
            for (String table : List.of("t", "followed")) {
                assertThat(lines(tarn, "SELECT count(*), count(DISTINCT id) FROM %s WHERE id >= 0".formatted(table)))
                        .containsExactly(rows + " | " + rows);
            }
        }
    }

    @Tag("slow")
    @Test
    void anotherEnginesJobGoesOnWriting() throws Exception {
        try (Tarn tarn = Tarn.open(root)) {
            tarn.execute("CREATE TABLE t (k INT PRIMARY KEY, v BIGINT) WITH ('bucket' = '2', 'write-only' = 'true')");
            AtomicBoolean done = new AtomicBoolean();
            try (StockStream job = new StockStream(Stock.in(root).table())) {
                job.commit(Map.of(0, ByteSearch.NUMBER));
                job.commit(Map.of(0, 0L));
                assertThat(ByteSearch.find(ByteSearch.SPELLED_NUMBER, root)).isNotEmpty();
                FutureTask<Integer> writing = new FutureTask<>(() -> {
                    int key = 1;
                    // Commits without pause or end would lengthen each purge, and so pile up still more for the next.
                    for (; !done.get() && key < MOST_COMMITS; key++) {
                        job.commit(Map.of(key - 1, 1L, key, 0L));
                        Thread.sleep(50);
                    }
                    return key;
                });
                new Thread(writing).start();
                try {
                    for (int round = 0; round < 4; round++) {
                        tarn.execute(PURGE);
                    }
                } finally {
                    done.set(true);
                }
                int keys = writing.get();
                assertThat(job.restarts()).isZero();
                assertThat(lines(tarn, "SELECT count(*), sum(v) FROM t")).containsExactly(keys + " | " + (keys - 1));
                assertThat(Stock.in(root).countRows()).isEqualTo(keys);
                assertThat(ByteSearch.find(ByteSearch.SPELLED_NUMBER, root)).isEmpty();
            }
        }
    }
}
