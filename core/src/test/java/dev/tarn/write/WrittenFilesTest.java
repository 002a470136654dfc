package dev.tarn.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Result;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.deletionvectors.BitmapDeletionVector;
import org.apache.paimon.deletionvectors.DeletionVector;
import org.apache.paimon.deletionvectors.append.BaseAppendDeleteFileMaintainer;
import org.apache.paimon.index.IndexFileHandler;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.manifest.IndexManifestEntry;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What statements leave in a table beyond its rows: files, levels and changelogs, as Paimon's library finds them. */
class WrittenFilesTest {
    private final Path warehouse;
    private final Tarn tarn;
    private final Stock stock;

    WrittenFilesTest(@TempDir Path warehouse) {
        this.warehouse = warehouse;
        this.tarn = Tarn.open(warehouse);
        this.stock = Stock.in(warehouse);
    }

    @AfterEach
    void close() {
        Probes.assertNothingHeld(tarn);
        tarn.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"input", "lookup", "full-compaction"})
    void changesReachTheChangelog(String producer) throws IOException {
        tarn.execute("CREATE TABLE t (k INT PRIMARY KEY, v STRING) WITH ('changelog-producer' = '" + producer + "')");
        tarn.execute("INSERT INTO t VALUES (1, 'a'), (2, 'b')");
        long start = stock.latest().id();
        tarn.execute("UPDATE t SET v = ? WHERE k = ?", "c", 1);
        tarn.execute("DELETE FROM t WHERE k = ?", 2);
        tarn.execute("INSERT INTO t VALUES (3, 'd')");

        assertThat(stock.changelogAfter(start))
                .containsExactlyInAnyOrder("-U 1 | a", "+U 1 | c", "-D 2 | b", "+I 3 | d");
    }

    @ParameterizedTest
    @CsvSource({
        "num-sorted-run.compaction-trigger, 9, 1 2 3 4 5 6 7",
        "num-sorted-run.compaction-trigger, 3, 1 2 1 2 1 2 1",
        "full-compaction.delta-commits, 3, 1 2 1 2 3 1 2"
    })
    void optionsDecideWhenFilesAreMerged(String option, int value, String fileCounts) {
        tarn.execute("CREATE TABLE t (k INT PRIMARY KEY, v INT) WITH ('%s' = '%d')".formatted(option, value));
        StringJoiner counts = new StringJoiner(" ");
        for (int commit = 0; commit < 7; commit++) {
            tarn.execute("INSERT INTO t VALUES (1, ?), (2, ?)", commit, commit);
            counts.add(Integer.toString(stock.files().size()));
        }

        assertThat(counts).hasToString(fileCounts);
    }

    @Test
    void dynamicBucketsFillUpAndKeepTheirKeys() {
        tarn.execute("CREATE TABLE t (k INT PRIMARY KEY, v INT) WITH ('dynamic-bucket.target-row-num' = '10')");
        tarn.execute("INSERT INTO t SELECT range, 0 FROM range(25)");
        tarn.execute("INSERT INTO t SELECT range, 1 FROM range(35) ORDER BY range DESC");
        tarn.execute("CALL sys.compact('t')");

        assertThat(stock.files().stream().map(file -> file.file().rowCount()))
                .containsExactlyInAnyOrder(10L, 10L, 10L, 5L);
    }

    @Tag("slow")
    @Test
    void dynamicBucketsTakeFarMoreKeysThanFitInMemory() {
        tarn.execute("CREATE TABLE t (k INT PRIMARY KEY, v INT) WITH ('dynamic-bucket.target-row-num' = '200000')");
        tarn.execute("INSERT INTO t SELECT range * 10, 0 FROM range(500000)");
        try (Tarn small = Tarn.builder(warehouse)
                .set("memory_limit", "8MiB")
                .set("threads", 2)
                .open()) {
            small.execute("INSERT INTO t SELECT range, 1 FROM range(5000000)");
            Probes.assertNothingHeld(small);
        }

        assertThat(Probes.lines(tarn, "SELECT count(*), sum(v) FROM t")).containsExactly("5000000 | 5000000");
    }

    @Test
    void aDeleteOpensAndRewritesOnlyTheFilesThatItMust() {
        tarn.execute(
                "CREATE TABLE t (ds INT, device INT, n INT) PARTITIONED BY (ds) WITH ('bucket' = '4', 'bucket-key' = 'device')");
        tarn.execute("INSERT INTO t SELECT range % 2, range // 2 % 50, range FROM range(40000) ORDER BY range");
        List<String> before =
                stock.files().stream().map(ManifestEntry::fileName).toList();

        try (Result result = tarn.query("DELETE FROM t WHERE ds = 1 AND device IN (SELECT 7)")) {
            assertThat(result.updateCount()).hasValue(400);
            assertThat(result.profile().scans())
                    .singleElement()
                    .satisfies(scan -> assertThat(scan.filesOpened()).isOne());
        }

        assertThat(stock.files().stream().map(ManifestEntry::fileName))
                .hasSize(8)
                .filteredOn(before::contains)
                .hasSize(7);
    }

    @Test
    void aRewrittenFileKeepsItsOrder() throws IOException {
        tarn.execute("CREATE TABLE t (n INT) WITH ('file.block-size' = '16 kb')");
        tarn.execute("INSERT INTO t SELECT range FROM range(50000) ORDER BY range");
        tarn.execute("DELETE FROM t WHERE n % 1000 = 0");

        assertThat(stock.lines().stream().map(Integer::valueOf).toList())
                .hasSize(49950)
                .isSorted();
    }

    @ParameterizedTest
    @ValueSource(strings = {"'bucket' = '-1'", "'bucket' = '1', 'bucket-key' = 'n'", "'file.format' = 'orc'"})
    @SuppressWarnings("try")
    void rowsThatAnotherEngineDeletedByVectorStayDeleted(String options) throws Exception {
        tarn.execute("CREATE TABLE t (n INT) WITH ('deletion-vectors.enabled' = 'true', " + options + ")");
        tarn.execute("INSERT INTO t VALUES (1), (2), (3)");
        tarn.execute("INSERT INTO t VALUES (4), (5), (6)");
        IndexFileHandler indexes = stock.table().store().newIndexFileHandler();
        BaseAppendDeleteFileMaintainer vectors = options.contains("bucket-key")
                ? BaseAppendDeleteFileMaintainer.forBucketedAppend(indexes, stock.latest(), BinaryRow.EMPTY_ROW, 0)
                : BaseAppendDeleteFileMaintainer.forUnawareAppend(indexes, stock.latest(), BinaryRow.EMPTY_ROW);
        for (ManifestEntry file : stock.files()) {
            DeletionVector firstRow = new BitmapDeletionVector();
            firstRow.delete(0);
            vectors.notifyNewDeletionVector(file.fileName(), firstRow);
        }
        DataIncrement added = DataIncrement.indexIncrement(
                vectors.persist().stream().map(IndexManifestEntry::indexFile).toList());
        try (BatchTableCommit commit = stock.table().newBatchWriteBuilder().newCommit()) {
            commit.commit(List.of(
                    new CommitMessageImpl(BinaryRow.EMPTY_ROW, 0, null, added, CompactIncrement.emptyIncrement())));
        }

        assertThat(tarn.execute("UPDATE t SET n = 20 WHERE n <= 2")).isOne();
        assertThat(stock.lines()).containsExactlyInAnyOrder("20", "3", "5", "6");
        tarn.execute("CALL sys.compact('t')");
        assertThat(stock.files()).hasSize(1);
        assertThat(stock.lines()).containsExactlyInAnyOrder("20", "3", "5", "6");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " PRIMARY KEY"})
    void aFailedChangeLeavesNoFile(String key) throws IOException {
        tarn.execute("CREATE TABLE t (k INT" + key + ", v INT NOT NULL)");
        tarn.execute("INSERT INTO t SELECT range, 0 FROM range(10000)");
        List<Path> before = tree();

        Probes.failure(ErrorKind.CONSTRAINT, () -> tarn.execute("UPDATE t SET v = nullif(k, 9999)"));
        Probes.failure(ErrorKind.CONSTRAINT, () -> tarn.execute("INSERT OVERWRITE t SELECT k, nullif(k, 9999) FROM t"));
        Probes.failure(
                ErrorKind.INVALID_STATEMENT, () -> tarn.execute("ALTER TABLE t SET ('file.compression' = 'nope')"));
        assertThat(tree()).isEqualTo(before);

        tarn.execute("DROP TABLE t");
        assertThat(tree()).containsExactly(warehouse, warehouse.resolve("default.db"));
    }

    @Test
    void showCreateTableCreatesTheSameTable() {
        tarn.execute("""
CREATE TABLE t (`a ``b` CHAR(3) COMMENT 'it''s', day DATE, at TIMESTAMP_LTZ(3) NOT NULL, t TIME, raw BYTES,
  nested MAP<STRING, ARRAY<ROW<x DECIMAL(9, 2) NOT NULL>>>, PRIMARY KEY (day, `a ``b`))
COMMENT '首页' PARTITIONED BY (day) WITH ('bucket' = '2', 'team' = 'o''hare')""");
        String statement = Probes.lines(tarn, "SHOW CREATE TABLE t").get(0);
        Schema before = stock.table().schema().toSchema();
        tarn.execute("DROP TABLE t");
        tarn.execute(statement);

        assertThat(stock.table().schema().toSchema()).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "UPDATE t SET k = 1",
                "DELETE FROM t",
                "TRUNCATE t",
                "ALTER TABLE t ADD v INT",
                "ALTER TABLE t RENAME TO u",
                "DROP TABLE t",
                "CALL sys.compact('t')"
            })
    void aReadOnlyEngineChangesNothing(String sql) {
        tarn.execute("CREATE TABLE t (k INT)");
        try (Tarn reader = Tarn.builder(warehouse).set("read_only", true).open()) {
            Probes.failure(ErrorKind.READ_ONLY, () -> reader.execute(sql));
        }
    }

    private List<Path> tree() throws IOException {
        try (Stream<Path> tree = Files.walk(warehouse)) {
            return tree.sorted().toList();
        }
    }
}
