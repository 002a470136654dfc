package dev.tarn.remote;

import static dev.tarn.Probes.failure;
import static dev.tarn.Probes.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Ingest;
import dev.tarn.Probes;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.Location;
import dev.tarn.internal.vector.testing.ChildJvm;
import dev.tarn.internal.vector.testing.Servers;
import dev.tarn.remote.StoreProxy.Fault;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** All that a warehouse does, on a real S3 server, also while that fails. */
@Tag("slow")
class S3WarehouseTest {
    private S3Lake lake;

    @BeforeEach
    void start() throws IOException {
        lake = new S3Lake();
    }

    @AfterEach
    void stop() throws IOException {
        if (lake != null) {
            lake.close();
        }
    }

    @Test
    void tablesAreCreatedChangedAndDropped() {
        try (Tarn tarn = lake.open();
                Tarn reader = lake.open()) {
            tarn.execute("CREATE DATABASE shop");
            assertThat(lines(reader, "SHOW DATABASES")).containsExactly("default", "shop");
            tarn.execute(
                    "CREATE TABLE shop.t (k INT, v STRING, p STRING, PRIMARY KEY (k, p)) PARTITIONED BY (p) WITH ('deletion-vectors.enabled' = 'true')");
            tarn.execute("INSERT INTO shop.t VALUES (1, 'a', 'x y+z'), (2, 'b', '首页/%'), (3, 'c', 'x y+z')");
            tarn.execute("CALL sys.create_tag('shop.t', 'first')");
            tarn.execute("UPDATE shop.t SET v = 'new' WHERE k = 2");
            tarn.execute("DELETE FROM shop.t WHERE k = 3");
            tarn.execute("CREATE VIEW shop.v AS SELECT k, v, p FROM shop.t");
            tarn.execute("CREATE TABLE shop.orc WITH ('file.format' = 'orc') AS SELECT k FROM shop.t");
            tarn.execute("CALL sys.compact('shop.t')");
            tarn.execute("CALL sys.expire_snapshots('shop.t', 1)");
            assertThat(lines(tarn, "CALL sys.remove_orphan_files('shop.t', now() + INTERVAL 1 HOUR)"))
                    .isEmpty();
            assertThat(lines(reader, "SELECT * FROM SHOP.V ORDER BY k"))
                    .containsExactly("1 | a | x y+z", "2 | new | 首页/%");
            assertThat(lines(reader, "SELECT count(*) FROM shop.t FOR VERSION AS OF 'first'"))
                    .containsExactly("3");
            assertThat(lines(reader, "SELECT sum(k) FROM shop.orc")).containsExactly("3");
            failure(ErrorKind.ALREADY_EXISTS, () -> reader.execute("CREATE TABLE shop.T (k INT)"));
            failure(ErrorKind.UNSUPPORTED, () -> tarn.execute("ALTER TABLE shop.t RENAME TO u"));
            failure(
                    ErrorKind.INVALID_DATA,
                    () -> tarn.execute("CREATE TABLE shop.bad AS SELECT CAST(v AS INT) AS n FROM shop.t"));
            assertThat(lines(reader, "SHOW TABLES FROM shop")).containsExactly("orc", "t", "v");
            tarn.execute("DROP DATABASE shop CASCADE");
            assertThat(lines(reader, "SHOW DATABASES")).containsExactly("default");
            assertThat(lake.server.keys(lake.prefix)).isEmpty();
        }
    }

    @Test
    void aTableIsReplacedBesideAReaderEvenIfTheStoreFailsHalfway() {
        String whole = "SELECT count(*), max(n) - min(n) FROM t";
        AtomicBoolean over = new AtomicBoolean();
        try (Tarn tarn = lake.open();
                Tarn reader = lake.open("read_only=true")) {
            tarn.execute("CREATE TABLE t AS SELECT range AS k, 0 AS n FROM range(100)");
            CompletableFuture<Void> reading = CompletableFuture.runAsync(
                    () -> {
                        do {
                            assertThat(lines(reader, whole)).containsExactly("100 | 0");
                        } while (!over.get());
                    },
                    work -> new Thread(work).start());
            try {
                String replace =
                        "CREATE OR REPLACE TABLE t PARTITIONED BY (p) AS SELECT k % 3 || ' +é' AS p, n + 1 AS n, k FROM t";
                lake.proxy.faults = request -> denyingPut(request, "/t/snapshot/snapshot-2");
                failure(ErrorKind.IO, () -> tarn.execute(replace));
                assertThat(lake.server.keys(lake.prefix))
                        .filteredOn(key -> key.contains("data-"))
                        .hasSize(1);

                lake.proxy.faults = request -> denyingPut(request, "/t/schema/schema-1");
                tarn.execute(replace);
                assertThat(lines(reader, "SELECT n, p FROM t WHERE k = 4")).containsExactly("1 | 1 +é");

                lake.proxy.faults = request -> Fault.NONE;
                tarn.execute("UPDATE t SET n = n + 1");
                tarn.execute(
                        "CREATE OR REPLACE TABLE t (k INT PRIMARY KEY, n INT) WITH ('bucket' = '1') AS SELECT k, n + 1 FROM t");
            } finally {
                over.set(true);
            }
            reading.join();
            tarn.execute("CALL sys.expire_snapshots('t', retain_max => 1)");
            assertThat(lines(reader, "SELECT sum(n) FROM t")).containsExactly("300");
            assertThat(lake.server.keys(lake.prefix))
                    .filteredOn(key -> key.contains("data-") || key.contains("replacements/"))
                    .hasSize(1);
        }
    }

    private static Fault denyingPut(StoreProxy.Request request, String file) {
        return request.method().equals("PUT") && request.target().contains(file) ? Fault.DENIED : Fault.NONE;
    }

    @Test
    void aDropThatDiedIsFinishedByTheNextCreation() {
        try (Tarn tarn = lake.open()) {
            tarn.execute("CREATE TABLE t AS SELECT 1 AS k");
            AtomicInteger deletions = new AtomicInteger();
            lake.proxy.faults = request ->
                    request.target().contains("delete") && deletions.incrementAndGet() > 1 ? Fault.DENIED : Fault.NONE;
            failure(ErrorKind.IO, () -> tarn.execute("DROP TABLE t"));
            lake.proxy.faults = request -> Fault.NONE;
            tarn.execute("CREATE TABLE t AS SELECT 'new' AS other");
            assertThat(lines(tarn, "SELECT * FROM t")).containsExactly("new");
        }
    }

    @Test
    void aCommitWhoseReplyIsLostCountsOnce() {
        try (Tarn tarn = lake.open()) {
            tarn.execute("CREATE TABLE t (k INT)");
            for (int lost : List.of(1, 12)) {
                AtomicInteger left = new AtomicInteger(lost);
                lake.proxy.faults =
                        request -> request.isCommit() && left.getAndDecrement() > 0 ? Fault.LOST_REPLY : Fault.NONE;
                tarn.execute("INSERT INTO t VALUES (?)", lost);
                assertThat(left.get()).isLessThan(lost);
            }
            // The repetition is refused for another reason, which says nothing of the first attempt.
            AtomicBoolean sent = new AtomicBoolean();
            lake.proxy.faults = request ->
                    !request.isCommit() ? Fault.NONE : sent.getAndSet(true) ? Fault.DENIED : Fault.LOST_REPLY;
            tarn.execute("INSERT INTO t VALUES (20)");
        }
        try (Tarn cold = lake.open()) {
            assertThat(lines(cold, "SELECT k FROM t ORDER BY k")).containsExactly("1", "12", "20");
            assertThat(lines(cold, "SELECT count(*) FROM `t$snapshots`")).containsExactly("3");
        }
    }

    @Test
    void aCreationThatFailsSparesTheCommitsOfOthers() {
        try (Tarn tarn = lake.open();
                Tarn other = lake.open()) {
            tarn.createFunction("intrude", long.class, Long.class, n -> other.execute("INSERT INTO t VALUES (7)") / 0);
            failure(
                    ErrorKind.INVALID_DATA,
                    () -> tarn.execute("CREATE TABLE t AS SELECT intrude(n) AS k FROM range(1) AS r(n)"));
            assertThat(lines(tarn, "SELECT k FROM t")).containsOnly("7");
        }
    }

    @Test
    void aCommitOfUnknownFateSaysSoAndKeepsItsFiles() {
        try (Tarn tarn = lake.open()) {
            tarn.execute("CREATE TABLE t (k INT)");
            AtomicBoolean sent = new AtomicBoolean();
            lake.proxy.faults = request -> request.isCommit() && !sent.getAndSet(true)
                    ? Fault.LOST_REPLY
                    : sent.get() && request.target().contains("snapshot") ? Fault.RESET : Fault.NONE;
            assertThat(failure(ErrorKind.IO, () -> tarn.execute("INSERT INTO t VALUES (1)")))
                    .hasMessageContaining("unknown whether");
        }
        lake.proxy.faults = request -> Fault.NONE;
        try (Tarn tarn = lake.open()) {
            assertThat(lines(tarn, "SELECT k FROM t")).containsExactly("1");
        }
    }

    @Test
    void oneRequestInTenMayFail() {
        commitWhileRequestsFail(1, 6);
    }

    @Test
    void oneRequestInTenMayFailAtLength() {
        commitWhileRequestsFail(2, 60);
    }

    private void commitWhileRequestsFail(long seed, int commits) {
        lake.proxy.failOneInTen(seed);
        try (Tarn tarn = lake.open();
                Tarn reader = lake.open("cache_memory=0")) {
            tarn.execute("CREATE TABLE t (k BIGINT, v STRING)");
            for (long commit = 1; commit <= commits; commit++) {
                tarn.execute("INSERT INTO t SELECT ?, md5(n || '') FROM range(1000) AS r(n)", commit);
                assertThat(lines(reader, "SELECT count(DISTINCT v), sum(k) FROM t"))
                        .containsExactly("1000 | " + 500 * commit * (commit + 1));
            }
            assertThat(lines(tarn, "SELECT max(snapshot_id) FROM `t$snapshots`"))
                    .containsExactly("" + commits);
        }
    }

    @Test
    void twoProcessesKeepAllTheirCommits() throws Exception {
        try (Tarn tarn = lake.open()) {
            tarn.execute("CREATE TABLE t (k INT)");
            IntFunction<String> script = first -> IntStream.range(first, first + 100)
                    .mapToObj("INSERT INTO t VALUES (%d)"::formatted)
                    .collect(Collectors.joining(";"));
            try (ChildJvm one = lake.elsewhere(script.apply(0));
                    ChildJvm other = lake.elsewhere(script.apply(100))) {
                one.output();
                other.output();
            }
            assertThat(lines(tarn, "SELECT count(*), count(DISTINCT k) FROM t")).containsExactly("200 | 200");
        }
    }

    @Test
    void aNamedWriterKeepsItsLockByRenewingItAndLosesItOtherwise() throws IOException {
        try (StoreProxy direct = new StoreProxy(lake.server.port);
                Tarn first = lake.open();
                Tarn second = S3Lake.openAt(lake.location, direct.endpoint())) {
            first.execute("CREATE TABLE t (k INT)");
            Ingest cutOff = first.ingest("feed").into("t").start();
            cutOff.append(1);
            cutOff.checkpoint();
            // This waits for longer than a lock that is not renewed would last.
            failure(
                    ErrorKind.ALREADY_EXISTS,
                    () -> second.ingest("feed").into("t").start());

            lake.proxy.faults = request -> request.target().contains("writer-feed.lock") ? Fault.DENIED : Fault.NONE;
            try (Ingest successor = second.ingest("feed").into("t").start()) {
                successor.append(2);
                lake.proxy.faults = request -> Fault.NONE;
                cutOff.append(3);
                assertThat(failure(ErrorKind.IO, cutOff::close)).hasMessageContaining("could not renew");
            }
            assertThat(lines(second, "SELECT k FROM t ORDER BY k")).containsExactly("1", "2");
        }
    }

    /** Writers take turns by a lock, which would hide a conditional put that does not work. */
    @Test
    void ofAllWhoRaceToPublishOneWins() throws Exception {
        lake.proxy.failOneInTen(3);
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try (FileStore store = lake.openStore()) {
            for (int round = 0; round < 10; round++) {
                Location file = lake.root.child("snapshot").child("snapshot-" + round);
                Callable<Boolean> publish = () -> store.putIfAbsent(file, "1");
                assertThat(threads.invokeAll(Collections.nCopies(8, publish)))
                        .filteredOn(S3WarehouseTest::resultOf)
                        .hasSize(1);
            }
        } finally {
            threads.shutdown();
        }
    }

    private static boolean resultOf(Future<Boolean> future) {
        return Assertions.assertDoesNotThrow(() -> future.get());
    }

    @Test
    void aLargeFileGoesInPartsAndIsAbortedOnFailure() {
        String insert = "INSERT INTO t SELECT md5(n || '') || md5(n || 'a') FROM range(300000) AS r(n)";
        try (Tarn tarn = lake.open("threads=1");
                Tarn reader = lake.open()) {
            tarn.execute("CREATE TABLE t (v STRING) WITH ('file.compression' = 'none')");
            lake.proxy.faults =
                    request -> request.target().contains("partNumber=2") ? Fault.INTERNAL_ERROR : Fault.NONE;
            failure(ErrorKind.IO, () -> tarn.execute(insert));
            assertThat(lake.server
                            .client
                            .listMultipartUploads(list -> list.bucket(SeaweedFs.BUCKET))
                            .uploads())
                    .isEmpty();
            assertThat(lake.server.keys(lake.prefix)).hasSize(1);

            AtomicBoolean lost = new AtomicBoolean();
            lake.proxy.faults = request ->
                    request.method().equals("POST") && request.target().contains("uploadId") && !lost.getAndSet(true)
                            ? Fault.LOST_REPLY
                            : Fault.NONE;
            tarn.execute(insert);
            assertThat(lost).isTrue();
            assertThat(lines(reader, "SELECT count(DISTINCT v) FROM t")).containsExactly("300000");
        }
    }

    @Test
    void listingsGoPastTheFirstPage() throws IOException {
        try (FileStore store = lake.openStore()) {
            for (int file = 0; file < 1100; file++) {
                store.put(lake.root.child("f" + file), "");
            }
            assertThat(store.list(lake.root, "")).hasSize(1100);
            store.deleteAll(lake.root);
            assertThat(store.list(lake.root, "")).isEmpty();
        }
    }

    @Test
    @Timeout(30)
    void whatIsWrongWithTheStoreIsNamedWithoutSecrets() throws IOException {
        String attach =
                "CREATE EXTERNAL CATALOG %s PROPERTIES ('warehouse' = '%s', 's3.endpoint' = '%s', 's3.access-key' = '%s', 's3.secret-key' = '%s')";
        String live = lake.proxy.endpoint();
        try (Tarn tarn = lake.open()) {
            tarn.execute(attach.formatted("wrong_secret", lake.location, live, SeaweedFs.ACCESS_KEY, "dummy-wrong"));
            tarn.execute(attach.formatted("wrong_key", lake.location, live, "dummy-wrong", "dummy-wrong"));
            tarn.execute(
                    attach.formatted("no_bucket", "s3://missing/w", live, SeaweedFs.ACCESS_KEY, SeaweedFs.SECRET_KEY));
            tarn.execute(attach.formatted(
                    "dead",
                    lake.location,
                    "http://127.0.0.1:" + Servers.freePort(),
                    SeaweedFs.ACCESS_KEY,
                    SeaweedFs.SECRET_KEY));
            Map.of(
                            "wrong_secret",
                            "Check the keys",
                            "wrong_key",
                            "Check the keys",
                            "no_bucket",
                            "no bucket 'missing'",
                            "dead",
                            "Cannot reach")
                    .forEach((catalog, cause) ->
                            assertFails(() -> tarn.execute("SELECT * FROM " + catalog + ".db.t"), cause));
            lake.proxy.faults = request -> Fault.DENIED;
            assertFails(() -> tarn.execute("SHOW TABLES"), "AccessDenied");
        }
        assertThat(failure(ErrorKind.INVALID_SETTING, () -> S3Lake.openAt(lake.location, "http://me:dummy@127.0.0.1")))
                .hasMessageNotContaining("dummy");
    }

    private static void assertFails(org.junit.jupiter.api.function.Executable statement, String cause) {
        StringWriter trace = new StringWriter();
        failure(ErrorKind.IO, statement).printStackTrace(new PrintWriter(trace));
        assertThat(trace.toString()).contains(cause).doesNotContain("dummy");
    }

    @Test
    void aJobFeedsATableThatAMaterializedViewCounts() {
        try (Tarn tarn = lake.open("scheduler=true")) {
            tarn.execute("CREATE TABLE t (tick TIMESTAMP)");
            tarn.execute("CREATE MATERIALIZED VIEW v AS SELECT count(*) AS n FROM t");
            tarn.execute("CREATE JOB j ON SCHEDULE EVERY 2 SECOND DO INSERT INTO t SELECT :tick");
            Probes.await(
                    "three ticks",
                    () -> Probes.lines(tarn, "SELECT count(*) >= 3 FROM t").equals(List.of("true")));
            tarn.execute("DROP JOB j");
            assertThat(Probes.lines(tarn, "SELECT tick FROM t")).doesNotHaveDuplicates();
            tarn.execute("REFRESH MATERIALIZED VIEW v");
            assertThat(String.join("\n", Probes.lines(tarn, "EXPLAIN SELECT count(*) FROM t")))
                    .contains("Answered from materialized view");
        }
    }

    @Test
    void withoutTheSdkTheMessageNamesIt() throws Exception {

        try (ChildJvm child =
                new ChildJvm(WithoutSdk.class, ChildJvm.withoutJars("awssdk"), lake.location, lake.proxy.endpoint())) {
            assertThat(child.output()).contains("Add software.amazon.awssdk:s3");
        }
    }

    static final class WithoutSdk {
        private WithoutSdk() {}

        public static void main(String[] arguments) {
            System.out.println(failure(
                            ErrorKind.UNSUPPORTED,
                            () -> Tarn.builder(arguments[0])
                                    .set("s3_endpoint", arguments[1])
                                    .open())
                    .getMessage());
        }
    }
}
