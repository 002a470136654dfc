package dev.tarn.write;

import static dev.tarn.Probes.failure;
import static dev.tarn.Probes.lines;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Result;
import dev.tarn.Session;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.StreamTableCommit;
import org.apache.paimon.table.sink.StreamTableWrite;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a purge leaves of an erased value on local disk and in the engine, and what it refuses. */
class PurgeTest {
    private static final String SECRET = "zed@example.org";
    private static final String PURGE = "CALL sys.purge('default.t', max_wait => '0')";

    @TempDir
    Path warehouse;

    @TempDir
    Path cache;

    private Tarn tarn;

    @BeforeEach
    void open() {
        tarn = Tarn.builder(warehouse)
                .set("cache_dir", cache.toString())
                .set("cache_disk", "8MiB")
                .open();
    }

    @AfterEach
    void close() {
        tarn.close();
    }

    private List<String> search(String text) {
        return ByteSearch.find(text, warehouse, cache);
    }

    private void create(String options) {
        tarn.execute("CREATE TABLE t (id INT, mail STRING%s".formatted(options));
        tarn.execute("INSERT INTO t VALUES (1, 'al@example.org'), (2, '%s'), (3, 'cy@example.org')".formatted(SECRET));
    }

    private void erase() {
        tarn.execute("DELETE FROM t WHERE id = 2");
    }

    private void assertPurges(String call) {
        assertThat(search(SECRET)).isNotEmpty();
        tarn.execute(call);
        assertThat(search(SECRET)).isEmpty();
        assertThat(lines(tarn, "SELECT id FROM t")).containsExactlyInAnyOrder("1", "3");
    }

    /** Returns the message, having checked that the history is still there. */
    private String refusal() {
        String message = failure(ErrorKind.IN_USE, () -> tarn.execute(PURGE)).getMessage();
        assertThat(lines(tarn, "SELECT mail FROM t VERSION AS OF 1")).contains(SECRET);
        return message;
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("dev.tarn.write.Erasure#sample")
    void noByteIsLeft(Erasure erasure) throws IOException {
        List<String> rows = erasure.check(tarn, this::search);
        assertThat(Stock.in(warehouse).lines().stream()
                        .map(line -> line.replaceFirst("^((?:[^|]*\\|){4} \\S+).*", "$1")))
                .containsExactlyInAnyOrderElementsOf(rows);
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("dev.tarn.write.Erasure#all")
    void noByteIsLeftOfAnyKind(Erasure erasure) throws IOException {
        noByteIsLeft(erasure);
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("dev.tarn.write.Erasure#sample")
    void noByteIsLeftByPaimonsWriter(Erasure erasure) throws IOException {
        tarn.close();
        tarn = Tarn.builder(warehouse).set("disable", "vectorized_write").open();
        noByteIsLeft(erasure);
    }

    @Test
    void reachesWhatCompactionAndExpiryLeave() throws IOException {
        create(") WITH ('file-index.bitmap.columns' = 'mail', 'manifest.sidecar.enabled' = 'true')");
        tarn.execute("INSERT INTO t VALUES (987654321, 'n')");
        tarn.execute("ANALYZE TABLE t");
        tarn.execute("DELETE FROM t WHERE mail = 'n'");
        tarn.execute("SELECT * FROM t WHERE id = 2");
        erase();
        tarn.execute("CALL sys.compact('default.t')");
        tarn.execute("CALL sys.expire_snapshots('default.t', retain_max => 1)");
        List<String> left = search(SECRET);
        assertThat(left).anyMatch(file -> file.contains("/manifest/")).anyMatch(file -> file.startsWith("tarn-blocks"));
        assertThat(search("987654321")).anyMatch(file -> file.contains("/statistics/"));

        assertPurges(PURGE);
        assertThat(search("987654321")).isEmpty();
        assertThat(Stock.in(warehouse).countRows()).isEqualTo(2);
    }

    @Test
    void engineForgets() {
        create(")");
        lines(tarn, "SELECT count(*) FROM t WHERE id = 2");
        erase();
        String history = "SELECT count(*) FROM sys.queries WHERE statement LIKE '%id = 2%'";
        String caches = "SELECT cache FROM sys.caches WHERE entries > 0 AND cache <> 'plans'";
        assertThat(lines(tarn, history)).containsExactly("2");
        assertThat(lines(tarn, caches)).contains("memory", "disk", "footers", "manifests", "results");
        tarn.execute(PURGE);
        assertThat(lines(tarn, caches)).isEmpty();
        assertThat(lines(tarn, history)).containsExactly("0");
    }

    @Test
    void dynamicBucketLosesTheHashOfADeletedKey() {
        create(
                ", PRIMARY KEY (id)) WITH ('dynamic-bucket.target-row-num' = '2', 'changelog-producer' = 'input', 'snapshot.num-retained.min' = '1', 'snapshot.num-retained.max' = '1', 'changelog.num-retained.max' = '9')");
        erase();
        String hash = new String(
                ByteBuffer.allocate(Integer.BYTES)
                        .putInt(BinaryRow.singleColumn(2).hashCode())
                        .array(),
                ISO_8859_1);
        assertThat(search(hash)).anyMatch(file -> file.contains("/index/"));
        assertThat(search(SECRET)).anyMatch(file -> file.contains("/changelog-"));
        assertPurges(PURGE);
        assertThat(search(hash)).isEmpty();
        tarn.execute("INSERT INTO t VALUES (4, 'd'), (3, 'c'), (2, 'b'), (1, 'a')");
        assertThat(lines(tarn, "SELECT mail FROM t")).containsExactlyInAnyOrder("a", "b", "c", "d");
    }

    @Test
    void viewsOverViewsAreRefreshedAndPurged() {
        create(")");
        tarn.execute("CREATE VIEW plain AS SELECT * FROM t");
        tarn.execute(
                "CREATE MATERIALIZED VIEW m PARTITIONED BY (mail) AS SELECT mail, count(*) AS n FROM range(1) r, plain GROUP BY mail");
        tarn.execute("CREATE MATERIALIZED VIEW both_ AS SELECT max(m.mail) AS top FROM t, m");
        tarn.execute("CREATE MATERIALIZED VIEW apart AS SELECT 1 AS one");
        erase();
        assertThat(search("zed")).anyMatch(file -> file.contains("/m/mail=zed"));
        assertThat(lines(tarn, PURGE).stream().map(row -> row.substring(0, row.indexOf(' '))))
                .containsExactly("default.t", "default.m", "default.both_");
        assertThat(search("zed@")).isEmpty();
        assertThat(search("=zed")).isEmpty();
        assertThat(lines(tarn, "SELECT * FROM both_")).containsExactly("cy@example.org");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void viewsThatOnceReadTheTableArePurgedOnce(boolean refreshed) {
        create(")");
        tarn.execute("ALTER TABLE t RENAME TO live");
        tarn.execute("CREATE VIEW plain AS SELECT * FROM live");
        tarn.execute("CREATE MATERIALIZED VIEW renamed AS SELECT mail FROM live");
        tarn.execute("CREATE MATERIALIZED VIEW redirected AS SELECT mail FROM plain");
        tarn.execute("CREATE MATERIALIZED VIEW between_ AS SELECT mail FROM live");
        tarn.execute("CREATE MATERIALIZED VIEW above AS SELECT mail FROM between_");
        tarn.execute("ALTER TABLE live RENAME TO t");
        tarn.execute("CREATE TABLE live LIKE t");
        tarn.execute("CREATE OR REPLACE VIEW plain AS SELECT 'nobody' AS mail");
        tarn.execute("DROP MATERIALIZED VIEW between_");
        tarn.execute("CREATE MATERIALIZED VIEW between_ AS SELECT mail FROM live");
        if (refreshed) {
            List.of("renamed", "redirected", "above")
                    .forEach(view -> tarn.execute("REFRESH MATERIALIZED VIEW " + view));
        }
        erase();
        assertPurges(PURGE);
        assertThat(lines(tarn, PURGE)).singleElement().asString().startsWith("default.t ");
    }

    @Test
    void namesViewsThatARefreshCannotMend() {
        create(")");
        tarn.execute("CREATE MATERIALIZED VIEW broken AS SELECT mail FROM t");
        tarn.execute("CREATE MATERIALIZED VIEW past AS SELECT * FROM t VERSION AS OF 1");
        tarn.execute("CREATE TABLE other AS SELECT 1 AS x, 2 AS y");
        tarn.execute("CREATE MATERIALIZED VIEW apart AS SELECT x FROM other");
        tarn.execute("ALTER TABLE other DROP COLUMN x");
        tarn.execute("ALTER TABLE t DROP COLUMN mail");
        assertThat(refusal())
                .contains("default.broken may hold its rows", "default.past reads the history")
                .doesNotContain("apart");
    }

    @Test
    void namesAllThatIsInTheWayAndCommitsNothing() {
        create(", PRIMARY KEY (id)) WITH ('bucket' = '1')");
        FileStoreTable stock = Stock.in(warehouse).table();
        tarn.execute("CALL sys.create_tag('default.t', 'audit')");
        stock.createBranch("draft", "audit");
        stock.consumerManager().resetConsumer("flink", new org.apache.paimon.consumer.Consumer(1));
        try (Session session = tarn.newSession();
                Result open = tarn.query("SELECT * FROM t, range(1000000)")) {
            session.execute("SET hold_snapshots = true");
            session.execute("SELECT * FROM t");
            erase();
            assertThat(refusal())
                    .contains("Tag 'audit'", "Branch 'draft'", "Consumer 'flink'", "hold_snapshots", "in sys.queries");
            assertThat(stock.latestSnapshot().orElseThrow().id()).isEqualTo(2);
            assertThat(open.stream().limit(1)).hasSize(1);
        }
        stock.deleteBranch("draft");
        tarn.execute("CALL sys.delete_tag('default.t', 'audit')");

        // A consumer that has read all there was must still pass the purge's own commits.
        tarn.execute("CALL sys.reset_consumer('default.t', 'flink', 3)");
        assertThat(refusal()).contains("Consumer 'flink' keeps snapshot 3. Let it read up to snapshot 4");
        tarn.execute("CALL sys.reset_consumer('default.t', 'flink', 5)");
        tarn.execute("CALL sys.create_tag('default.t', 'clean')");
        assertPurges(PURGE);
        assertThat(lines(tarn, "SELECT count(*) FROM t VERSION AS OF 'clean'")).containsExactly("2");
    }

    @Test
    void namesAReplicaUntilThatIsCleanToo(@TempDir Path backup) {
        create(") PARTITIONED BY (mail)");
        String replicate = "CALL sys.replicate('default.t', '%s')".formatted(backup);
        tarn.execute(replicate);
        erase();
        assertThat(refusal()).contains("The replica in", backup.toString());
        try (Tarn replica = Tarn.open(backup)) {
            assertThat(failure(ErrorKind.IN_USE, () -> replica.execute(PURGE))).hasMessageContaining("It is a replica");
        }
        assertPurges("CALL sys.purge('default.t', ignore_replicas => true)");
        tarn.execute(replicate);
        assertThat(ByteSearch.find(SECRET, backup)).isNotEmpty();
        failure(ErrorKind.IN_USE, () -> tarn.execute(PURGE));
        tarn.execute(replicate);
        tarn.execute(PURGE);
        assertThat(ByteSearch.find(SECRET, backup)).isEmpty();

        tarn.execute("DELETE FROM t WHERE id = 1");
        try (Tarn replica = Tarn.open(backup)) {
            replica.execute("DROP TABLE t");
        }
        tarn.execute(PURGE);
    }

    @Test
    void viewsReplicaInAnAttachedCatalogIsInTheWayOnlyUntilItIsClean(@TempDir Path backup) {
        create(")");
        tarn.execute("CREATE MATERIALIZED VIEW m AS SELECT mail FROM t");
        String replicate = "CALL sys.replicate('default.m', '%s')".formatted(backup);
        tarn.execute(replicate);
        tarn.execute("CREATE CATALOG backup WITH ('type' = 'paimon', 'warehouse' = '%s')".formatted(backup));
        erase();
        assertThat(refusal()).contains("default.m: The replica in");
        assertPurges("CALL sys.purge('default.t', ignore_replicas => true)");
        tarn.execute(replicate);
        tarn.execute(replicate);
        tarn.execute(PURGE);
        assertThat(ByteSearch.find(SECRET, backup)).isEmpty();
    }

    @Test
    void removesWhatDeadWritersLeft() throws IOException {
        create(")");
        Path table = Stock.in(warehouse).directory();
        Path data = warehouse.resolve(search(SECRET).stream()
                .filter(file -> file.contains("bucket-"))
                .findFirst()
                .orElseThrow());
        for (Path copy : List.of(
                Path.of(data + "-orphan"),
                table.resolve("bucket-0/data-foreign.parquet"),
                warehouse.resolve(".creating-1/bucket-0/data.parquet"),
                warehouse.resolve(".dropping-1/bucket-0/data.parquet"))) {
            Files.createDirectories(copy.getParent());
            Files.copy(data, copy);
        }
        erase();
        assertThat(refusal()).contains("data-foreign.parquet, which another engine may yet commit");
        assertPurges("CALL sys.purge('default.t', older_than => now())");
    }

    @Test
    @SuppressWarnings("try")
    void streamingJobCommitsItsFilesAndRestores() throws Exception {
        create(") WITH ('write-only' = 'true')");
        FileStoreTable stock = Stock.in(warehouse).table();
        try (StreamTableWrite write = stock.newWrite("job");
                StreamTableCommit commit = stock.newCommit("job")) {
            write.write(GenericRow.of(4, BinaryString.fromString("di@example.org")));
            List<CommitMessage> first = write.prepareCommit(true, 1);
            erase();
            assertThat(refusal()).contains("another engine may yet commit");
            commit.commit(1, first);
            tarn.execute("DELETE FROM t WHERE id = 4");
            assertPurges(PURGE);
            assertThat(search("di@example.org")).isEmpty();

            tarn.execute("TRUNCATE TABLE t");
            tarn.execute(PURGE);
            assertThat(commit.filterAndCommit(Map.of(1L, first)))
                    .as("checkpoints committed again")
                    .isZero();
            write.write(GenericRow.of(5, BinaryString.fromString("ed@example.org")));
            commit.commit(2, write.prepareCommit(true, 2));
        }
        assertThat(lines(tarn, "SELECT id FROM t")).containsExactly("5");
    }

    @Test
    void removesAnotherEnginesFilesOfAReplacedTable() throws Exception {
        tarn.execute("CREATE TABLE t (k INT, v BIGINT)");
        try (StockStream job = new StockStream(Stock.in(warehouse).table())) {
            job.commit(Map.of(1, ByteSearch.NUMBER));
        }
        tarn.execute("CREATE OR REPLACE TABLE t AS SELECT k FROM t");
        assertThat(search(ByteSearch.SPELLED_NUMBER)).isNotEmpty();
        tarn.execute(PURGE);
        assertThat(search(ByteSearch.SPELLED_NUMBER)).isEmpty();
        assertThat(lines(tarn, "SELECT * FROM t")).containsExactly("1");
    }

    @Test
    void namesAJobThatWouldWriteHashesBack() throws Exception {
        tarn.execute("CREATE TABLE t (k INT PRIMARY KEY, v INT) WITH ('write-only' = 'true')");
        try (StockStream job = new StockStream(Stock.in(warehouse).table())) {
            job.commit(StockStream.rows(0, 5, 1));
            job.commit(StockStream.rows(0, 5, 2));
            tarn.execute(PURGE);
            job.commit(StockStream.rows(0, 1, null));
            assertThat(failure(ErrorKind.IN_USE, () -> tarn.execute(PURGE)))
                    .hasMessageContaining("hashes of deleted keys");
            job.endInput();
        }
        tarn.execute(PURGE);
        assertThat(lines(tarn, "SELECT count(*), sum(v) FROM t")).containsExactly("4 | 8");
    }

    @Test
    void readOnlyEngineRefuses() {
        create(")");
        try (Tarn reader = Tarn.builder(warehouse).set("read_only", true).open()) {
            failure(ErrorKind.READ_ONLY, () -> reader.execute(PURGE));
        }
    }
}
