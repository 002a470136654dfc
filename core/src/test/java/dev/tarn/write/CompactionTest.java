package dev.tarn.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Tarn;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.paimon.manifest.ManifestEntry;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What compaction does to a table's files, and that it gives the rows that Paimon's does. */
class CompactionTest {
    private static final String VECTORS = "deletion-vectors.enabled=true";
    private static final String KEY = ", PRIMARY KEY (g, k)";

    private final Path warehouse;
    private final Tarn tarn;
    private final Stock stock;

    CompactionTest(@TempDir Path warehouse) {
        this.warehouse = warehouse;
        this.tarn = Tarn.open(warehouse);
        this.stock = Stock.in(warehouse);
    }

    @AfterEach
    void close() {
        Probes.assertNothingHeld(tarn);
        tarn.close();
    }

    private Tarn withPaimonsWriter() {
        return Tarn.builder(warehouse).set("disable", "vectorized_write").open();
    }

    private static String with(String options) {
        return " WITH (%s)"
                .formatted(options.replaceAll("(\\S+)=(\\S+)", "'$1'='$2'").replace(" ", ", "));
    }

    private void createKeyed(String options) {
        tarn.execute("CREATE TABLE t (k BIGINT PRIMARY KEY, v BIGINT)" + with("bucket=1 " + options));
    }

    private List<String> fileNames() {
        return stock.files().stream().map(ManifestEntry::fileName).toList();
    }

    private List<String> paths() {
        return stock.files().stream()
                .map(file -> stock.directory()
                        .resolve("bucket-" + file.bucket())
                        .resolve(file.fileName())
                        .toString())
                .toList();
    }

    /** Returns a subquery that reads the live data files by themselves, in Tarn or in DuckDB. */
    private String liveFiles() {
        return paths().stream()
                .map(path -> "SELECT * FROM read_parquet('%s')".formatted(path))
                .collect(Collectors.joining(" UNION ALL ", "(", ")"));
    }

    @Test
    void aLargeFileThatOverlapsNothingMovesUpAsItIs() {
        createKeyed("target-file-size=64kb compaction.small-file-ratio=0.1");
        tarn.execute("INSERT INTO t SELECT range, hash(range) % 1000000 FROM range(100, 3000)");
        List<String> large = fileNames();
        tarn.execute("INSERT INTO t VALUES (1, 1), (3, 3)");
        tarn.execute("INSERT INTO t VALUES (2, 2), (3, 30)");
        tarn.execute("CALL sys.compact('t')");

        assertThat(fileNames()).containsAll(large).hasSize(large.size() + 1);
        assertThat(stock.files()).allMatch(file -> file.level() == 5);
        assertThat(stock.files().stream()
                        .map(file -> file.file().valueStats().minValues().getLong(0)))
                .as("statistics")
                .contains(1L, 100L);
        assertThat(Probes.lines(tarn, "SELECT * FROM t WHERE k < 100 ORDER BY k"))
                .containsExactly("1 | 1", "2 | 2", "3 | 30");
    }

    @Test
    void aDeleteStaysUntilItHasNothingLeftToHide() throws IOException {
        createKeyed("num-sorted-run.compaction-trigger=3");
        tarn.execute("INSERT INTO t SELECT range, hash(range) % 1000000 FROM range(5000)");
        tarn.execute("CALL sys.compact('t')");
        tarn.execute("DELETE FROM t WHERE k = 7");
        tarn.execute("INSERT INTO t VALUES (8, -8)");

        assertThat(stock.files().stream()
                        .map(file -> file.level() + ": "
                                + file.file().deleteRowCount().orElseThrow()))
                .containsExactlyInAnyOrder("3: 0", "2: 1");
        assertThat(stock.countRows()).isEqualTo(4999);

        String numbers = "SELECT k, max(_SEQUENCE_NUMBER) FROM %s WHERE k IN (6, 8) GROUP BY k ORDER BY k";
        List<String> before = Probes.lines(tarn, numbers.formatted(liveFiles()));
        tarn.execute("CALL sys.compact('t')");

        assertThat(stock.files()).singleElement().matches(file -> file.file().rowCount() == 4999);
        assertThat(Probes.lines(tarn, numbers.formatted(liveFiles()))).isEqualTo(before);
    }

    /** The three sizes of change read all the older keys, those that a list leaves, and those of a range. */
    @ParameterizedTest
    @CsvSource({"3000, 300", "60000, 100", "60000, 6"})
    void newRowsBecomeDeletionVectorsOfTheOlderFiles(int rows, int step) throws IOException {
        createKeyed(VECTORS + " target-file-size=100kb");
        tarn.execute("INSERT INTO t SELECT range, hash(range) % 1000000 FROM range(?)", rows);
        List<String> older = fileNames();
        long updated = tarn.execute("UPDATE t SET v = -1 WHERE k % ? = 1", step);
        long deleted = tarn.execute("DELETE FROM t WHERE k IN (1, 2)");

        assertThat(fileNames()).containsAll(older);
        assertThat(Probes.lines(tarn, "SELECT count(*), count(DISTINCT k), count_if(v = -1) FROM t"))
                .containsExactly("%d | %d | %d".formatted(rows - deleted, rows - deleted, updated - 1));
        assertThat(stock.countRows()).isEqualTo(rows - 2);

        tarn.execute("CALL sys.compact('t')");
        assertThat(Probes.lines(tarn, "SELECT count(*) FROM " + liveFiles()))
                .containsExactly(Integer.toString(rows - 2));
    }

    /** At the lower limit the runs are too many to be open at once, and at the higher the buckets are. */
    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"64MB", "256MB"})
    void wideRowsAreMergedWithinTheMemoryLimit(String limit) {
        tarn.execute("CREATE TABLE t (k BIGINT PRIMARY KEY, run INT, v STRING)" + with("bucket=4 write-only=true"));
        for (int run = 0; run < 6; run++) {
            tarn.execute(
                    "INSERT INTO t SELECT range, ?, repeat('x', 2000) || range FROM range(?, 20000)", run, run * 100);
        }
        try (Tarn small = Tarn.builder(warehouse)
                .set("memory_limit", limit)
                .set("threads", 8)
                .open()) {
            small.execute("CALL sys.compact('t')");
            Probes.assertNothingHeld(small);
        }

        assertThat(Probes.lines(tarn, "SELECT count(*), count_if(run = least(k // 100, 5)) FROM " + liveFiles()))
                .containsExactly("20000 | 20000");
    }

    @Test
    void aLongValueThatRepeatsIsMergedInSmallBatches() {
        tarn.execute("CREATE TABLE t (k BIGINT PRIMARY KEY, v STRING)" + with("bucket=1"));
        tarn.execute("INSERT INTO t SELECT 2 * range, repeat('x', 20000) FROM range(2500)");
        tarn.execute("INSERT INTO t SELECT 2 * range + 1, repeat('y', 20000) FROM range(2500)");
        try (Tarn small = Tarn.builder(warehouse).set("memory_limit", "48MB").open()) {
            small.execute("CALL sys.compact('t')");
        }

        assertThat(Probes.lines(
                        tarn, "SELECT k % 2, left(v, 1), count(*) FROM " + liveFiles() + " GROUP BY 1, 2 ORDER BY 1"))
                .containsExactly("0 | x | 2500", "1 | y | 2500");
    }

    @Test
    void aTableThatTracksItsRowsKeepsTheirIds() throws IOException {
        tarn.execute("CREATE TABLE t (n INT)" + with("row-tracking.enabled=true"));
        tarn.execute("INSERT INTO t VALUES (10), (11)");
        tarn.execute("INSERT INTO t VALUES (12)");
        tarn.execute("CALL sys.compact('t')");

        assertThat(stock.files()).hasSize(1);
        assertThat(Probes.lines(tarn, "SELECT n, _ROW_ID FROM " + liveFiles()))
                .containsExactly("10 | 0", "11 | 1", "12 | 2");
    }

    @Test
    void changedAndCompactedFilesOfAClusteredTableAreSorted() {
        tarn.execute("CREATE TABLE t (k BIGINT, tags ARRAY<BIGINT>)" + with("clustering.columns=k"));
        try (Tarn paimon = withPaimonsWriter()) {
            paimon.execute("INSERT INTO t SELECT range * 7919 % 6000, [range] FROM range(6000)");
        }
        tarn.execute("UPDATE t SET k = -k WHERE k % 3 = 0");

        assertThat(stock.files()).hasSize(2);
        assertEachFileIsSorted();
        tarn.execute("CALL sys.compact('t')");
        assertThat(stock.files()).hasSize(1);
        assertEachFileIsSorted();
    }

    private void assertEachFileIsSorted() {
        for (String file : paths()) {
            assertThat(Probes.lines(tarn, "SELECT k FROM read_parquet('%s')".formatted(file)).stream()
                            .map(Long::valueOf)
                            .toList())
                    .hasSizeGreaterThan(1000)
                    .isSorted();
        }
    }

    @ParameterizedTest
    @CsvSource({"true, bucket=2 sequence.field=at " + VECTORS, "false, bucket=2 bucket-key=k"})
    void givesTheRowsOfPaimonsCompaction(boolean keyed, String options) throws Exception {
        compare(keyed, options, 1, 6, 1500);
    }

    /** {@code -Dtarn.seed=N} tries another history. */
    @Tag("slow")
    @ParameterizedTest
    @CsvSource({
        "true, dynamic-bucket.target-row-num=5000 " + VECTORS,
        "true, bucket=1 deletion-vectors.bitmap64=true sequence.field=at sequence.field.sort-order=descending "
                + VECTORS,
        "true, bucket=2 sequence.field=at data-file.thin-mode=true",
        "true, bucket=1 force-lookup=true sequence.field=at",
        "false, clustering.columns=g bucket=-1"
    })
    void givesTheRowsOfPaimonsCompactionAtLength(boolean keyed, String options) throws Exception {
        compare(keyed, options, Long.getLong("tarn.seed", 2), 12, 9000);
    }

    /** Runs the same random statements on the table t, and on a twin that only Paimon's writer touches. */
    private void compare(boolean keyed, String options, long seed, int steps, int mostRows) throws Exception {
        Random random = new Random(seed ^ options.hashCode());
        String digest = "SELECT count(*), bit_xor(hash(g, k, at, v, info)) FROM ";
        try (Tarn paimon = withPaimonsWriter()) {
            List<String> script = new ArrayList<>(List.of(
                    "CREATE TABLE @ (g STRING, k BIGINT, at BIGINT, v BIGINT, info ROW<tags ARRAY<STRING>, n BIGINT>%s)%s"
                            .formatted(
                                    keyed ? KEY : "",
                                    with(options + " target-file-size=40kb num-sorted-run.compaction-trigger=3"))));
            for (int step = 0; step < steps; step++) {
                script.add(randomChange(random, step, mostRows));
            }
            script.add("CALL sys.compact('@')");
            for (String sql : script) {
                assertThat(tarn.execute(sql.replace("@", "t")))
                        .as(sql)
                        .isEqualTo(paimon.execute(sql.replace("@", "twin")));
                assertThat(Probes.lines(tarn, digest + "t"))
                        .as("after %s in %s", sql, script)
                        .isEqualTo(Probes.lines(tarn, digest + "twin"));
            }
        }
        List<String> expected =
                Probes.lines(tarn, "SELECT count(*), sum(v), sum(info.n), sum(len(info.tags)) FROM twin");
        assertThat(expected.get(0)).startsWith(stock.countRows() + " | ").doesNotContain("NULL");
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement();
                ResultSet totals = statement.executeQuery(
                        "SELECT concat_ws(' | ', count(*), sum(v), sum(info.n), sum(len(info.tags))) FROM "
                                + liveFiles())) {
            totals.next();
            assertThat(expected).as("DuckDB").containsExactly(totals.getString(1));
        }
    }

    private static String randomChange(Random random, int step, int mostRows) {
        int first = random.nextInt(2 * mostRows);
        int stride = 1 + random.nextInt(3);
        int rows = random.nextBoolean() && step > 0 ? 1 + random.nextInt(50) : mostRows;
        String source = """
                SELECT 'group-of-' || range // 500 AS g, range AS k, nullif((range + %d) %% 5, 0) AS at, %d AS v,
                  if(range %% 7 = 0, NULL, CAST(ROW(['a', 'tag-' || range %% 11], range) AS ROW<tags ARRAY<STRING>, n BIGINT>)) AS info
                FROM range(%d, %d, %d)""".formatted(random.nextInt(5), step, first, first + rows * stride, stride);
        return switch (step < 2 ? 0 : random.nextInt(8)) {
            case 4 -> "DELETE FROM @ WHERE k %% %d = 0 AND k > %d".formatted(2 + random.nextInt(200), first);
            case 5 -> "UPDATE @ SET v = v + 100 WHERE k %% %d = 1".formatted(2 + random.nextInt(200));
            case 6 -> """
                    MERGE INTO @ AS t USING (%s) s ON t.g = s.g AND t.k = s.k WHEN MATCHED AND s.k %% 4 = 0 THEN DELETE
                    WHEN MATCHED THEN UPDATE SET info = s.info WHEN NOT MATCHED THEN INSERT *""".formatted(source);
            case 7 ->
                "CALL sys.compact('@', compact_strategy => '%s')".formatted(random.nextBoolean() ? "minor" : "full");
            default -> "INSERT INTO @ " + source;
        };
    }
}
