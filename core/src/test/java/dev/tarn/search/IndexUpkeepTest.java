package dev.tarn.search;

import static dev.tarn.search.IndexedTable.COLUMNS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Ingest;
import dev.tarn.Probes;
import dev.tarn.Profile;
import dev.tarn.Result;
import dev.tarn.Session;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.ingest.WatchedDisk;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.LocalStore;
import dev.tarn.search.IndexedTable.Line;
import dev.tarn.write.ByteSearch;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.paimon.operation.LocalOrphanFilesClean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who builds and removes index files, and when. */
@Timeout(120)
class IndexUpkeepTest {
    private static final Map<String, String> SETTINGS =
            Map.of("maintenance_interval", "20ms", "threads", "2", "disable", "result_cache");

    private final Path warehouse;
    private final IndexedTable table;
    private final Tarn tarn;

    /** Each call to the store, as its method and its path. */
    private final List<String> calls = new CopyOnWriteArrayList<>();

    private volatile Watcher watcher = call -> {};

    private interface Watcher {
        void before(String call) throws IOException;
    }

    IndexUpkeepTest(@TempDir Path directory) {
        this.warehouse = directory.resolve("lake");
        this.table = new IndexedTable(warehouse);
        FileStore disk = new LocalStore();
        this.tarn = Probes.open(warehouse, SETTINGS, (FileStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {FileStore.class}, (proxy, method, arguments) -> {
                    if (arguments != null) {
                        String call = method.getName() + " " + arguments[0];
                        calls.add(call);
                        watcher.before(call);
                    }
                    try {
                        return method.invoke(disk, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }

    @AfterEach
    void close() {
        tarn.close();
    }

    private void run(String... statements) {
        Stream.of(statements).forEach(tarn::execute);
    }

    private void create(String options) {
        run("CREATE TABLE t (%s) PARTITIONED BY (p) WITH (%s)".formatted(COLUMNS, options));
    }

    private String one(String sql) {
        return Probes.lines(tarn, sql).get(0);
    }

    private String unindexed() {
        return one("SELECT unindexed_files FROM t$health");
    }

    private static boolean isIndexDraft(String call) {
        return call.startsWith("draft ") && call.endsWith(".idx");
    }

    private long builds() {
        return calls.stream().filter(IndexUpkeepTest::isIndexDraft).count();
    }

    private String search(String word) {
        return Probes.profile(tarn, "SELECT k FROM t WHERE m MATCH ?", word).toString();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ") PARTITIONED BY (p)",
                ", PRIMARY KEY (p, k)) PARTITIONED BY (p) WITH ('bucket' = '1', 'deletion-vectors.enabled' = 'true')",
                ", PRIMARY KEY (k)) WITH ('bucket' = '1', 'changelog-producer' = 'lookup', 'file.compression' = 'snappy')"
            })
    void everyKindOfWriteIndexesItsFiles(String layout) {
        run("CREATE TABLE t (" + COLUMNS + layout);
        for (String write : List.of(
                "INSERT INTO t SELECT n % 2, n, 'a' || n FROM range(20) r(n)",
                "INSERT OVERWRITE t SELECT n % 2, n, 'b' || n FROM range(20) r(n)",
                "UPDATE t SET m = 'c' WHERE k = 3",
                "DELETE FROM t WHERE k = 4",
                "MERGE INTO t USING (VALUES (5), (50)) s(k) ON t.k = s.k WHEN MATCHED THEN UPDATE SET m = 'd' WHEN NOT MATCHED THEN INSERT VALUES (0, s.k, 'e')",
                "CALL sys.compact('t')")) {
            run(write);
            assertThat(unindexed()).as(write).isEqualTo("0");
        }
        try (Ingest ingest = tarn.ingest("w").into("t").start()) {
            ingest.append(1, 99, "ingested");
            ingest.checkpoint();
        }
        assertThat(search("ingested")).contains("inverted index: kept").doesNotContain("index missing");
    }

    @Test
    void aJobIndexesItsFiles() {
        create("'bucket' = '-1'");
        AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("2030-01-01T00:00:01Z"));
        try (Tarn scheduling = Probes.open(Tarn.builder(warehouse), now::get)) {
            scheduling.execute("CREATE JOB j ON SCHEDULE EVERY 1 MINUTE DO INSERT INTO t VALUES (0, 1, 'scheduled')");
            now.set(now.get().plusSeconds(60));
            Probes.runJob(scheduling, "j");
        }
        table.assertAnIndexFileForEachDataFile();
    }

    @Test
    void writesThatBeganBeforeAnIndexFillItToo() {
        run("CREATE TABLE t (p INT, k INT, m STRING)");
        try (Ingest ingest = tarn.ingest("w").into("t").start()) {
            ingest.append(0, 1, "before");
            ingest.checkpoint();
            once("(create|draft) .*parquet", "CREATE INDEX words ON t (m) USING INVERTED");
            run("INSERT INTO t VALUES (0, 2, 'during')");
            table.assertAnIndexFileForEachDataFile();
            ingest.append(0, 3, "after");
            ingest.checkpoint();
        }
        assertThat(table.indexFiles()).hasSize(3);
    }

    /** Has another thread run a statement to its end, just before the first call that matches. */
    private void once(String pattern, String statement) {
        AtomicBoolean first = new AtomicBoolean(true);
        watcher = call -> {
            if (call.matches(pattern) && first.getAndSet(false)) {
                CompletableFuture.runAsync(() -> run(statement)).join();
            }
        };
    }

    @Test
    void aNewOrReplacedTableAndAViewAreIndexed() {
        run("CREATE TABLE t (%s) AS SELECT 0, 1, 'first'".formatted(COLUMNS));
        table.assertAnIndexFileForEachDataFile();
        List<Path> before = table.indexFiles();
        run("CREATE OR REPLACE TABLE t (%s) PARTITIONED BY (p) AS SELECT n::INT, 1, 'second' FROM range(2) r(n)"
                .formatted(COLUMNS));
        assertThat(table.indexFiles()).hasSize(2).doesNotContainAnyElementsOf(before);
        assertThat(unindexed()).isEqualTo("0");
        run(
                "CREATE MATERIALIZED VIEW v AS SELECT m, count(*) AS n FROM t GROUP BY m",
                "CREATE INDEX words ON v (m) USING INVERTED",
                "INSERT INTO t VALUES (0, 2, 'third')",
                "REFRESH MATERIALIZED VIEW v");
        assertThat(one("SELECT files, unindexed_files FROM v$health")).isEqualTo("1 | 0");
        run("CREATE OR REPLACE TABLE t AS SELECT 1 AS k");
        assertThat(table.indexFiles()).isEmpty();
    }

    @Test
    void aWriteLooksAtNoFileButItsOwn() throws Exception {
        run("CREATE TABLE plain AS SELECT 'a' AS m", "INSERT INTO plain VALUES ('b')");
        assertThat(calls).isNotEmpty().noneMatch(call -> call.contains("_tarn/index"));

        run(
                "CREATE TABLE t (%s, PRIMARY KEY (k)) WITH ('bucket' = '1', 'full-compaction.delta-commits' = '1')"
                        .formatted(COLUMNS),
                "INSERT INTO t VALUES (0, 1, 'a')");
        calls.clear();
        run("INSERT INTO t VALUES (0, 1, 'b')");
        assertThat(table.dataFiles()).hasSize(3);
        assertThat(builds()).as("only the compaction's file").isOne();
        assertThat(calls).noneMatch(call -> call.matches("(list|walk).*_tarn/indexes.*"));

        run("DROP TABLE t");
        create("'bucket' = '-1'");
        table.writeElsewhere(new Line(0, 1, "theirs"));
        run("INSERT INTO t VALUES (0, 2, 'ours')");
        assertThat(unindexed()).isEqualTo("1");
    }

    @Test
    void aWriteOutlivesAFailureOrACancelOfItsIndexing() {
        run("CREATE TABLE t (%s, PRIMARY KEY (k)) WITH ('bucket' = '1')".formatted(COLUMNS));
        watcher = call -> {
            if (isIndexDraft(call)) {
                throw new IOException("No space left on device");
            }
        };
        try (Result result = tarn.query("INSERT INTO t VALUES (0, 1, 'a')")) {
            assertThat(result.updateCount()).hasValue(1);
            assertThat(result.warnings()).singleElement().asString().contains("is committed", "No space left");
        }
        try (Session session = tarn.newSession()) {
            watcher = call -> {
                if (isIndexDraft(call)) {
                    session.cancel();
                }
            };
            assertThat(session.execute("INSERT INTO t VALUES (0, 2, 'b')")).isOne();
        }
        assertThat(one("SELECT count(*) FROM t$snapshots")).isEqualTo("2");
        assertThat(table.indexFiles()).allMatch(file -> file.toString().endsWith(".idx"));
        Probes.assertNothingHeld(tarn);

        // Another write to the keyed table gets through while this one is indexing.
        once("draft .*idx", "UPDATE t SET m = 'c' WHERE k = 1");
        run("INSERT INTO t VALUES (0, 3, 'c')");
        assertThat(one("SELECT count(*) FROM t WHERE m MATCH 'c'")).isEqualTo("2");
    }

    @Test
    void aBuildShowsItsProgressAndKeepsFewDraftsOpen() {
        run("CREATE TABLE t PARTITIONED BY (p) AS SELECT n AS p, 'a' AS m FROM range(60) r(n)");
        AtomicLong mostDrafts = new AtomicLong();
        watcher = call -> {
            if (isIndexDraft(call)) {
                mostDrafts.accumulateAndGet(
                        table.indexed().stream().filter(FileStore::isScratch).count(), Math::max);
            }
        };
        Profile.Scan build = Probes.profile(tarn, "CREATE INDEX words ON t (m) USING INVERTED")
                .scans()
                .get(0);
        assertThat(List.of(build.files().kept(), build.filesOpened(), build.rows()))
                .containsOnly(60L);
        assertThat(mostDrafts).hasValueLessThan(16);
        table.assertAnIndexFileForEachDataFile();
    }

    @Test
    void aBuildReplacesWhatItCannotOpenAndPassesOverADamagedDataFile() throws Exception {
        create("'bucket' = '-1'");
        run("INSERT INTO t SELECT n, n, 'a' FROM range(4) r(n)");
        List<Path> files = table.indexFiles();
        byte[] whole = Files.readAllBytes(files.get(0));
        Files.write(files.get(0), Arrays.copyOf(whole, whole.length - 3));
        Files.write(files.get(1), new byte[0]);
        Files.write(files.get(2), whole);
        calls.clear();
        run("BUILD INDEX words ON t");
        assertThat(builds()).isEqualTo(3);
        assertThat(search("a")).doesNotContain("index missing");

        for (Path file : files) {
            Files.delete(file);
        }
        Path data = table.dataFiles().get(1);
        Files.writeString(data, "damaged");
        try (Tarn cold = Tarn.builder(warehouse).open()) {
            assertThat(Probes.failure(ErrorKind.CORRUPT_FILE, () -> cold.execute("BUILD INDEX words ON t")))
                    .hasMessageContainingAll(
                            "Cannot index a file", data.getFileName().toString());
            Probes.assertNothingHeld(cold);
        }
        assertThat(table.indexFiles()).hasSize(3);
    }

    @Test
    void maintenanceFollowsAnotherEngineAndMendsDamage() throws Exception {
        create("'bucket' = '1', 'bucket-key' = 'k', 'write-only' = 'true'");
        table.writeElsewhere(new Line(0, 1, "one"));
        run("CALL sys.maintain('t')");
        Probes.await("the first file's index", () -> unindexed().equals("0"));
        table.writeElsewhere(new Line(0, 2, "two"));
        table.writeElsewhere(new Line(0, 3, "three"));
        table.compactElsewhere();
        table.expireElsewhere();
        List<String> left = List.of(table.stock().files().get(0).fileName());
        Probes.await("only the compacted file's index", () -> table.indexed().equals(left));

        Path file = table.indexFiles().get(0);
        byte[] whole = Files.readAllBytes(file);
        awaitRounds();
        calls.clear();
        watcher = call -> {
            if (call.startsWith("status ") && call.endsWith(".idx")) {
                throw new IOException("Input/output error");
            }
        };
        assertThat(search("one")).contains("index missing");
        watcher = call -> {};
        awaitRounds();
        assertThat(builds()).as("builds after a passing failure").isZero();
        assertThat(calls).as("calls of idle rounds").noneMatch(call -> call.contains("_tarn/indexing"));

        IndexedTable.flipFirstByte(file);
        assertThat(search("one")).contains("index missing");
        Probes.await("a new index file", () -> builds() == 1 && !search("one").contains("index missing"));
        assertThat(file).hasBinaryContent(whole);
    }

    private void awaitRounds() {
        LongSupplier rounds = () -> calls.stream()
                .filter(call -> call.matches("tryLock .*expiry.lock"))
                .count();
        long before = rounds.getAsLong();
        Probes.await("some rounds", () -> rounds.getAsLong() > before + 4);
    }

    @Test
    void maintenanceIndexesTheNewestFirstAndReportsWhatItCannot() throws Exception {
        create("'write-only' = 'true'");
        for (int p = 0; p < 4; p++) {
            table.writeElsewhere(new Line(p, p, "a"));
        }
        List<Path> data = table.dataFiles();
        Files.writeString(data.get(2), "damaged");
        List<String> started = new CopyOnWriteArrayList<>();
        try (Tarn alone = Probes.open(
                warehouse, Map.of("maintenance_interval", "20ms", "threads", "1"), WatchedDisk.of(change -> {
                    if (IndexedTable.isIndexDraft(change) && change.done()) {
                        started.add(change.file());
                    }
                }))) {
            alone.execute("CALL sys.maintain('t')");
            String report = "SELECT unindexed_files, contains(maintenance_error, '%s') FROM t$health"
                    .formatted(data.get(2).getFileName());
            Probes.await("the error", () -> Probes.lines(alone, report).equals(List.of("1 | true")));
        }
        assertThat(started)
                .zipSatisfy(
                        List.of(3, 2, 1, 0),
                        (file, p) -> assertThat(file)
                                .contains(data.get(p).getFileName().toString()));
    }

    @Test
    void anIndexFileGoesWithItsDataFile() {
        create("'partition.expiration-time' = '1 d', 'partition.timestamp-formatter' = 'yyyyMMdd'");
        run(
                "INSERT INTO t VALUES (20200101, 1, 'a'), (29990101, 2, 'b')",
                "CALL sys.create_tag('t', 'kept')",
                "INSERT INTO t VALUES (20200101, 3, 'c'), (29990101, 4, 'd')",
                "CALL sys.compact('t')");
        String expire = "CALL sys.expire_snapshots('t', retain_max => 1)";
        for (Map.Entry<String, Integer> step : List.of(
                Map.entry("SELECT 1", 6),
                Map.entry(expire, 4),
                Map.entry("CALL sys.delete_tag('t', 'kept')", 2),
                Map.entry("CALL sys.expire_partitions('t')", 2),
                Map.entry(expire, 1),
                Map.entry("INSERT INTO t VALUES (29990101, 5, 'e')", 2),
                Map.entry("CALL sys.rollback_to('t', snapshot_id => 4)", 2),
                Map.entry("CALL sys.remove_orphan_files('t', older_than => now() + INTERVAL 1 HOUR)", 1),
                Map.entry(
                        "ALTER TABLE t SET ('snapshot.num-retained.min' = '1', 'snapshot.num-retained.max' = '1')", 1),
                Map.entry("UPDATE t SET m = 'f'", 1))) {
            run(step.getKey());
            assertThat(table.indexFiles()).as(step.getKey()).hasSize(step.getValue());
            table.assertAnIndexFileForEachDataFile();
        }
        assertThat(search("f")).contains("inverted index: kept");
        run("DROP INDEX words ON t");
        assertThat(table.stock().directory().resolve("_tarn/indexes")).isEmptyDirectory();
        run("CREATE INDEX words ON t (m) USING INVERTED", "ALTER TABLE t DROP COLUMN m");
        assertThat(table.stock().directory().resolve("_tarn/indexes")).isEmptyDirectory();
    }

    @Test
    void anIndexThatIsDroppedUnderItsBuildLeavesNothing() {
        run("CREATE TABLE t PARTITIONED BY (p) AS SELECT n AS p, 'a' AS m FROM range(3) r(n)");
        once("makeDirectory .*_tarn/indexes.*", "DROP INDEX words ON t");
        run("CREATE INDEX words ON t (m) USING INVERTED");
        assertThat(builds()).isEqualTo(3);
        assertThat(table.indexFiles()).isEmpty();
    }

    @Test
    void indexFilesFollowTheirPartitionAndTheirTable() {
        create("'snapshot.num-retained.min' = '1', 'snapshot.num-retained.max' = '1'");
        run("INSERT INTO t SELECT n, n, 'a' FROM range(3) r(n)", "ALTER TABLE t DROP PARTITION (p = 1)");
        assertThat(table.indexFiles()).hasSize(2);
        run("ALTER TABLE t RENAME TO u");
        assertThat(Probes.profile(tarn, "SELECT k FROM u WHERE m MATCH 'a'").toString())
                .contains("inverted index: kept")
                .doesNotContain("index missing");
        run("DROP TABLE u");
        assertThat(ByteSearch.find(".idx", warehouse)).isEmpty();

        create("'bucket' = '-1'");
        once("makeDirectory .*_tarn/indexes.*", "DROP TABLE t");
        run("INSERT INTO t VALUES (0, 1, 'a')");
        assertThat(Probes.lines(tarn, "SHOW TABLES")).isEmpty();
        assertThat(table.indexFiles()).isEmpty();
        create("'bucket' = '-1'");
        run("INSERT INTO t VALUES (0, 1, 'b')", "TRUNCATE TABLE t", "CALL sys.expire_snapshots('t', retain_max => 1)");
        assertThat(table.indexFiles()).isEmpty();
    }

    @Test
    void aPurgeWaitsForABuildThatMayHaveReadErasedRows() throws Exception {
        run(
                "CREATE TABLE t (p INT, k INT, m STRING) WITH ('deletion-vectors.enabled' = 'true')",
                "INSERT INTO t VALUES (0, 1, 'kept'), (0, 2, 'zebediah')",
                "DELETE FROM t WHERE k = 2");
        CompletableFuture<Void> building = new CompletableFuture<>();
        CompletableFuture<Void> waitedFor = new CompletableFuture<>();

        // The build is another engine's, so this one knows of it only by its lock.
        try (Tarn other = Probes.open(warehouse, Map.of(), WatchedDisk.of(change -> {
            if (IndexedTable.isIndexDraft(change) && change.done() && building.complete(null)) {
                waitedFor.join();
            }
        }))) {
            FutureTask<Long> build =
                    new FutureTask<>(() -> other.execute("CREATE INDEX words ON t (m) USING INVERTED"));
            new Thread(build).start();
            building.join();
            String lock = ByteSearch.find("indexing-", warehouse).get(0);
            watcher = call -> {
                if (call.endsWith(lock) && calls.stream().filter(call::equals).count() > 2) {
                    waitedFor.complete(null);
                }
            };
            try {
                run("CALL sys.purge('t', max_wait => '30 s')");
                assertThat(waitedFor).isDone();
            } finally {
                waitedFor.complete(null);
            }
            build.get();
        }
        assertThat(ByteSearch.find("zebediah", warehouse)).isEmpty();
        table.assertAnIndexFileForEachDataFile();
    }

    @Test
    void paimonLeavesIndexFilesAloneAndOurCleanUpRemovesTheDeadOnes() throws Exception {
        create("'bucket' = '1', 'bucket-key' = 'k'");
        run(
                "INSERT INTO t VALUES (0, 1, 'a'), (1, 2, 'b')",
                "INSERT INTO t VALUES (0, 3, 'c')",
                "INSERT INTO t VALUES (0, 4, 'd')");
        Path directory = table.indexFiles().get(0).getParent();
        Files.writeString(directory.resolve(FileStore.scratchName()), "of a killed build");
        Files.writeString(
                Files.createDirectory(directory.resolveSibling("0123456789abcdef"))
                        .resolve("00000000-a.parquet.idx"),
                "dropped");
        List<Path> before = table.indexFiles();
        for (Path file : before) {
            Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(2))));
        }
        table.compactElsewhere();
        table.expireElsewhere();
        new LocalOrphanFilesClean(table.stock().table(), System.currentTimeMillis() + 1000, false).clean();
        assertThat(table.indexFiles()).isEqualTo(before);
        assertThat(table.stock().lines()).containsExactlyInAnyOrder("0 | 1 | a", "1 | 2 | b", "0 | 3 | c", "0 | 4 | d");

        List<String> found = Probes.lines(tarn, "CALL sys.remove_orphan_files('t', dry_run => true)");
        assertThat(found).hasSize(5).allMatch(line -> line.startsWith("_tarn/indexes/"));
        assertThat(Probes.lines(tarn, "CALL sys.remove_orphan_files('t')")).isEqualTo(found);
        assertThat(table.indexFiles()).hasSize(1);
        assertThat(directory.resolveSibling("0123456789abcdef")).doesNotExist();
    }

    @Test
    void aReplicaGetsIndexFilesAndLosesThem() {
        IndexedTable replica = new IndexedTable(warehouse.resolveSibling("replica"));
        String replicate = "CALL sys.replicate('default.t', '%s')".formatted(replica.warehouse());
        run(
                "CREATE TABLE t PARTITIONED BY (p) AS SELECT n AS p, n AS k, 'w' || n AS m FROM range(3) r(n)",
                replicate,
                "CREATE INDEX words ON t (m) USING INVERTED");
        assertThat(one(replicate)).startsWith("default.t | 1 | 3 |");
        assertThat(one(replicate)).startsWith("default.t | 1 | 0 |");
        try (Tarn reader = Tarn.builder(replica.warehouse()).open()) {
            assertThat(Probes.profile(reader, "SELECT k FROM t WHERE m MATCH 'w1'")
                            .toString())
                    .contains("inverted index: kept")
                    .doesNotContain("index missing");
        }
        run("DELETE FROM t WHERE k = 1");
        for (int files : new int[] {3, 2}) {
            run(replicate);
            assertThat(replica.indexFiles()).hasSize(files);
            replica.assertAnIndexFileForEachDataFile();
        }
        run("DROP INDEX words ON t", replicate);
        assertThat(replica.indexFiles()).isEmpty();
    }
}
