package dev.tarn.files;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.tarn.Probes;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.oracle.Answer;
import dev.tarn.oracle.Engines;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** COPY with PARTITION_BY. */
class PartitionedCopyTest extends Desk {
    private static final String ODD_VALUES = """
            SELECT n, k, CAST(d AS DATE) AS d FROM (VALUES
              (1, 'a b', '2026-03-01'), (2, NULL, NULL), (3, '', '2026-03-01'), (4, '../../x', '2026-03-02'), (5, '..', NULL),
              (6, '首~-_.*+%41=:', NULL), (7, '__HIVE_DEFAULT_PARTITION__', NULL), (8, '/etc', NULL), (9, 'a b', '2026-03-01'),
              (10, 'a' || chr(92) || chr(10), NULL)) AS v(n, k, d)""";

    /** Lists all that lies in a directory but for directories that hold something. */
    private List<String> leaves(String name) throws IOException {
        Path root = directory.resolve(name);
        try (Stream<Path> all = Files.walk(root)) {
            return all.filter(path -> !Files.isDirectory(path) || path.toFile().list().length == 0)
                    .map(path -> root.relativize(path).toString())
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "csv", "json"})
    void theLayoutIsDuckDbsAndBothReadTheSameRowsBack(String format) throws IOException, SQLException {
        String rows = ODD_VALUES;
        String copy = "COPY (" + rows + ") TO '$/@' (FORMAT " + format + ", PARTITION_BY (K, d))";
        assertThat(execute(copy.replace("@", "ours"))).isEqualTo(10);
        try (Engines engines = new Engines(directory);
                Statement duckDb = engines.duckDb().createStatement()) {
            duckDb.execute(resolve(copy.replace("@", "theirs")));
            assertThat(leaves("ours")).isEqualTo(leaves("theirs"));
            for (String written : List.of("ours", "theirs")) {
                String back = resolve("SELECT n, k, d FROM read_%s('$/%s/*/*/*')".formatted(format, written));
                assertThat(Answer.of(engines.duckDb(), rows + " ORDER BY n")
                                .difference(engines.assertSameRows(back + " ORDER BY n")))
                        .isEmpty();
            }
        }
        assertThat(columns("read_%s('$/ours', hive_partitioning = false)".formatted(format)))
                .singleElement()
                .asString()
                .startsWith("n ");
    }

    @Test
    void textThatSomeReadersTakeForNullStaysText() throws SQLException {
        execute("""
                COPY (SELECT * FROM (VALUES (1, 'NULL'), (2, 'null'), (3, '__DEFAULT_PARTITION__'), (4, NULL)) AS v(n, k))
                TO '$/out' (FORMAT parquet, PARTITION_BY k)""");
        String back = "SELECT n, k IS NULL, k FROM read_parquet('$/out/*/*') ORDER BY n";
        assertThat(rows(back))
                .containsExactly(
                        "1 | false | NULL", "2 | false | null", "3 | false | __DEFAULT_PARTITION__", "4 | true | NULL");
        try (Engines engines = new Engines(directory)) {
            engines.assertSameRows(resolve(back));
        }
    }

    @Test
    void everyTypeOfKeyComesBackWhereItIsDeclared() {
        String rows = """
                SELECT 1 AS n, true AS b, 1.50 AS d, 1e20 AS f, '12' AS s, TIME '01:02:03' AS t, TIMESTAMP '2026-01-02 03:04:05.5' AS ts,
                  CAST('2026-03-01 10:00:00+08:00' AS TIMESTAMPTZ) AS tz, CAST('\\xFFa' AS BYTES) AS x, 7 AS `.a/b=`""";
        execute("COPY (" + rows + ") TO '$/out' (FORMAT parquet, PARTITION_BY (b, d, f, s, t, ts, tz, x, `.a/b=`))");
        assertThat(rows("""
                SELECT n, b, d, f, s || '', t, ts, tz, x, `.a/b=` FROM read_parquet('$/out', hive_types = {
                  'b': 'BOOLEAN', 'd': 'DECIMAL(3, 2)', 'f': 'DOUBLE', 's': 'STRING', 't': 'TIME', 'ts': 'TIMESTAMP', 'tz': 'TIMESTAMPTZ', 'x': 'BYTES'})""")).isEqualTo(rows(rows));
        assertThat(failure(ErrorKind.INVALID_DATA, "SELECT * FROM read_parquet('$/out', hive_types = {'b': 'DATE'})"))
                .contains("column b: the directory's 'true' does not fit");
        assertThat(failure(ErrorKind.NOT_FOUND, "SELECT * FROM read_parquet('$/out', hive_types = {'n': 'INT'})"))
                .contains("no column 'n' in the directories");
    }

    @Test
    void valuesThatSortAsEqualLoseNoRow() {
        execute("""
                COPY (SELECT n, CAST(CASE WHEN n % 2 = 0 THEN '0.0' ELSE '-0.0' END AS DOUBLE) AS k FROM range(6) AS r(n) ORDER BY n)
                TO '$/out' (PARTITION_BY k)""");
        assertThat(rows("SELECT k, sum(n) FROM read_csv('$/out') GROUP BY k ORDER BY 2"))
                .containsExactly("0.0 | 6", "-0.0 | 9");
    }

    @ParameterizedTest
    @CsvSource({"'', 8 6 4 2 0", "LIMIT 4, 8 6"})
    void eachFileKeepsTheOrderOfTheQuery(String limit, String expected) throws IOException {
        execute(
                "COPY (SELECT n, n %% 2 AS k FROM range(10) AS r(n) ORDER BY -n %s) TO '$/out' (PARTITION_BY k, HEADER 0)"
                        .formatted(limit));
        assertThat(read("out/k=0/data_0.csv").lines()).containsExactly(expected.split(" "));
    }

    @Test
    void olderFilesAreRefusedKeptOrReplacedAsAsked() throws IOException {
        String copy = "COPY (SELECT %d AS n, k FROM (VALUES %s) AS v(k)) TO '$/out' (PARTITION_BY 'k'%s)";
        String all = "SELECT k, n FROM read_csv('$/out') ORDER BY k, n";
        execute(copy.formatted(1, "('a'), ('b')", ""));
        assertThat(failure(ErrorKind.ALREADY_EXISTS, copy.formatted(2, "('c')", ", OVERWRITE false")))
                .contains("$/out is not empty", "APPEND");

        execute(copy.formatted(2, "('b'), ('c')", ", OVERWRITE_OR_IGNORE"));
        assertThat(rows(all)).containsExactly("a | 1", "b | 2", "c | 2");
        execute(copy.formatted(3, "('a')", ", APPEND"));
        assertThat(rows(all)).containsExactly("a | 1", "a | 3", "b | 2", "c | 2");

        execute("""
                COPY (SELECT n + 10 AS n, k FROM read_csv('$/out') WHERE k = 'b') TO '$/out'
                (PARTITION_BY (k), OVERWRITE, FILENAME_PATTERN 'part', FILE_EXTENSION 'txt', WRITE_PARTITION_COLUMNS)""");
        assertThat(leaves("out")).containsExactly("k=b/part0.txt");
        assertThat(read("out/k=b/part0.txt")).isEqualTo("n,k\n12,b\n");
    }

    @Test
    void noRowsMakeAnEmptyDirectory() {
        assertThat(execute("COPY (SELECT n, n AS k FROM range(0) AS r(n)) TO '$/out' (PARTITION_BY k)"))
                .isZero();
        assertThat(directory.resolve("out")).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"OVERWRITE", "OVERWRITE_OR_IGNORE", "APPEND"})
    void whicheverStepFailsTheDirectoryIsAsItWas(String mode) throws IOException {
        execute("COPY (SELECT n, n AS k FROM range(3) AS r(n)) TO '$/out' (PARTITION_BY k)");
        List<String> before = leaves("out");
        AtomicInteger untilFailure = new AtomicInteger();
        tarn.close();
        tarn = Probes.open(directory.resolve("lake"), Map.of(), WatchedDrafts.of(() -> {
            if (untilFailure.decrementAndGet() == 0) {
                throw new IOException("No space left on device");
            }
        }));
        String copy = "COPY (SELECT n + 10 AS n, n AS k FROM range(2, 4) AS r(n)) TO '$/out' (PARTITION_BY k, %s)"
                .formatted(mode);
        untilFailure.set(1000);
        execute(copy.replace("$/out", "$/counted"));
        int steps = 1000
                - untilFailure.get()
                + Map.of("OVERWRITE", 5, "OVERWRITE_OR_IGNORE", 1).getOrDefault(mode, 0);
        assertThat(steps).isGreaterThanOrEqualTo(6);

        for (int step = 1; step <= steps; step++) {
            untilFailure.set(step);
            assertThat(failure(ErrorKind.IO, copy)).contains("No space left");
            assertThat(leaves("out")).isEqualTo(before);
            assertThat(rows("SELECT k, n FROM read_csv('$/out')")).containsExactly("0 | 0", "1 | 1", "2 | 2");
        }
        execute(copy);
        assertThat(rows("SELECT n FROM read_csv('$/out')")).contains("12", "13");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
'$/out' (PARTITION_BY (kk)) | NOT_FOUND | Did you mean 'k'?
'$/out' (PARTITION_BY (k, K)) | INVALID_STATEMENT | twice
'$/out' (PARTITION_BY (k), PARTITION_BY (n)) | INVALID_STATEMENT | twice
'$/out' (PARTITION_BY (l)) | INVALID_STATEMENT | cannot be named by 'l'
'$/out' (PARTITION_BY (k), OVERWRITE, APPEND) | INVALID_STATEMENT | only one of
'$/out' (PARTITION_BY (k), APPEND, FILENAME_PATTERN 'a{i}') | INVALID_STATEMENT | needs {uuid}
'$/out' (PARTITION_BY (k), FILENAME_PATTERN 'a/../../../x') | INVALID_STATEMENT | no slash
'$/out' (PARTITION_BY (k), FILE_EXTENSION '/../../x') | INVALID_STATEMENT | no slash
'$/out.csv' (APPEND) | INVALID_STATEMENT | needs PARTITION_BY
'$/out' (PARTITION_BY (k, wide)) | IO | File name too long
'$/no/out' (PARTITION_BY (k)) | IO | there is no directory $/no
'$/lake' (PARTITION_BY (k), OVERWRITE) | UNSUPPORTED | OVERWRITE would destroy
'$/lake/default.db/t/bucket-0' (PARTITION_BY (k), OVERWRITE) | UNSUPPORTED | is part of a Paimon table
""")
    void aWrongTargetOrOptionIsNamedAndLeavesNothing(String rest, ErrorKind kind, String message) throws IOException {
        execute("CREATE TABLE t AS SELECT n, n AS k, [n] AS l, repeat('x', 300 * n) AS wide FROM range(2) AS r(n)");
        List<String> before = leaves("");
        assertThat(failure(kind, "COPY t TO " + rest)).contains(message);
        assertThat(leaves("")).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "csv", "json"})
    void aListOfPartitionsHasTheColumnThatTellsThemApart(String format) {
        execute("COPY (SELECT n, n * 10 AS k FROM range(3) AS r(n)) TO '$/out' (FORMAT %s, PARTITION_BY (k))"
                .formatted(format));
        assertThat(rows("SELECT * FROM read_%s(['$/out/k=10', '$/out/k=20/*']) ORDER BY n".formatted(format)))
                .containsExactly("1 | 10", "2 | 20");
    }

    @ParameterizedTest
    @CsvSource({"CREATE TABLE kept (n INT)", "CREATE VIEW kept AS SELECT 1 AS n WHERE false"})
    void overwriteSparesAWarehouseWithoutRows(String create) {
        execute(create);
        assertThat(failure(
                        ErrorKind.UNSUPPORTED,
                        "COPY (SELECT 1 AS n, 2 AS k) TO '$/lake' (PARTITION_BY (k), OVERWRITE)"))
                .contains("OVERWRITE would destroy");
        assertThat(rows("SELECT count(*) FROM kept")).containsExactly("0");
    }

    @Test
    void aLinkLeadsNoPartitionOutOfTheAllowedDirectory() throws IOException {
        Path outside = Files.createDirectory(directory.resolve("outside"));
        Files.createSymbolicLink(Files.createDirectory(directory.resolve("out")).resolve("k=1"), outside);
        tarn.close();
        tarn = Tarn.builder(directory.resolve("lake"))
                .set("allowed_directories", directory.resolve("out"))
                .open();
        failure(ErrorKind.NOT_ALLOWED, "COPY (SELECT 1 AS n, 1 AS k) TO '$/out' (PARTITION_BY k, APPEND)");
        failure(ErrorKind.NOT_ALLOWED, "COPY (SELECT 1 AS n, 1 AS k) TO '$/outside' (PARTITION_BY k)");
        assertThat(outside).isEmptyDirectory();
    }

    @Test
    @Tag("slow")
    void thousandsOfPartitionsNeedLittleMemoryAndFewOpenFiles() throws IOException {
        Assumptions.assumeTrue(
                ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean, "counts open files");
        UnixOperatingSystemMXBean system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        AtomicLong mostOpen = new AtomicLong();
        tarn.close();
        tarn = Probes.open(
                directory.resolve("lake"),
                Map.of("memory_limit", "32MB"),
                WatchedDrafts.of(() -> mostOpen.accumulateAndGet(system.getOpenFileDescriptorCount(), Math::max)));
        long before = system.getOpenFileDescriptorCount();

        execute(
                "COPY (SELECT n, md5(n || '') AS v, n % 3000 AS k FROM range(1000000) AS r(n)) TO '$/out' (FORMAT parquet, PARTITION_BY k)");

        assertThat(mostOpen.get() - before).isBetween(1L, 100L);
        assertThat(leaves("out")).hasSize(3000);
        assertThat(
                        rows(
                                "SELECT count(*), count(*) FILTER (WHERE k = n % 3000 AND v = md5(n || '')) FROM read_parquet('$/out')"))
                .containsExactly("1000000 | 1000000");
    }
}
