package dev.tarn.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.oracle.Answer;
import dev.tarn.oracle.Engines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CopyTest extends Desk {
    private static final String ROWS = """
SELECT n, n * 1234567890123456 AS big, CAST(n AS DOUBLE) / 7 AS ratio, CAST(n AS DECIMAL(20, 2)) AS amount, n % 2 = 0 AS even,
DATE '2026-03-01' AS d, TIMESTAMP '2026-03-01 10:00:00.123456' AS ts,
CASE n % 5 WHEN 0 THEN NULL WHEN 1 THEN ' 首页 ' WHEN 2 THEN 'a,"b"' WHEN 3 THEN 'two' || chr(10) || 'lines' ELSE '007' END AS s
FROM range(5000) AS r(n) ORDER BY n DESC""";

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"out.parquet", "out.csv", "out.tsv", "out.csv.gz", "out.jsonl", "out.json.gz"})
    void duckDbAndTarnReadBackWhatWasWritten(String name) throws SQLException {
        assertThat(execute("COPY (" + ROWS + ") TO '$/" + name + "'")).isEqualTo(5000);

        String function = name.contains("parquet") ? "read_parquet" : name.contains("json") ? "read_json" : "read_csv";
        String back = resolve(
                "SELECT n, big, ratio, CAST(amount AS DECIMAL(20, 2)), even, d, CAST(ts AS TIMESTAMP), s FROM %s('$/%s')"
                        .formatted(function, name));
        try (Engines engines = new Engines(directory)) {
            assertThat(Answer.of(engines.duckDb(), ROWS).difference(Answer.of(engines.duckDb(), back)))
                    .isEmpty();
            assertThat(engines.assertSameRows(back + " ORDER BY n").rows()).hasSize(5000);
        }
    }

    @Test
    void textKeepsNullsEmptyStringsAndNesting() throws IOException {
        execute("CREATE TABLE t (a STRING, b STRING, l ARRAY<DOUBLE>, m MAP<INT, DATE>, r ROW<x BYTES>)");
        execute(
                "INSERT INTO t VALUES ('', NULL, ARRAY[1.5, CAST('nan' AS DOUBLE)], MAP[1, DATE '2026-03-01'], ROW(CAST('hi' AS BYTES)))");

        execute("COPY (SELECT a, b, 'x;y' AS a FROM t) TO '$/out' WITH (FORMAT csv, DELIMITER ';', HEADER)");
        assertThat(read("out")).isEqualTo("a;b;a_1\n\"\";;\"x;y\"\n");
        execute("COPY t TO '$/out' (FORMAT 'JSON')");
        assertThat(read("out")).isEqualTo("""
{"a":"","b":null,"l":[1.5,"nan"],"m":{"1":"2026-03-01"},"r":{"x":"aGk="}}
""");
        execute("COPY t TO '$/out.parquet' (COMPRESSION snappy)");
        execute("INSERT INTO t SELECT * FROM read_json('$/out')");
        execute("INSERT INTO t SELECT * FROM read_parquet('$/out.parquet')");
        assertThat(rows("SELECT * FROM t"))
                .hasSize(3)
                .containsOnly("(empty) | NULL | [1.5, nan] | {1=2026-03-01} | {'x': hi}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "csv", "json"})
    void allWorkersWriteOneFileButSortedRowsKeepTheirOrder(String format) {
        tarn.close();
        tarn = Tarn.builder(directory.resolve("lake")).set("threads", 4).open();
        String rows =
                "SELECT n, 'v' || n AS v FROM range(20000) AS r(n) UNION ALL SELECT -n - 1, NULL FROM range(20000) AS r(n)";
        execute("COPY (%s) TO '$/any.%s'".formatted(rows, format));
        execute("COPY (SELECT n, v FROM read_%s('$/any.%s') ORDER BY -n) TO '$/sorted.%s'"
                .formatted(format, format, format));

        tarn.close();
        tarn = Tarn.builder(directory.resolve("lake")).set("threads", 1).open();
        assertThat(rows("SELECT * FROM read_%s('$/sorted.%s')".formatted(format, format)))
                .isEqualTo(rows("SELECT * FROM (%s) ORDER BY n DESC".formatted(rows)));
    }

    @Test
    void noRowsMakeAFileWithTheColumns() throws IOException {
        assertThat(execute("COPY (SELECT * FROM range(0) AS r(n)) TO '$/out.csv'"))
                .isZero();
        assertThat(read("out.csv")).isEqualTo("n\n");
        execute("COPY (SELECT * FROM range(0) AS r(n)) TO '$/out.parquet'");
        assertThat(columns("read_parquet('$/out.parquet')")).containsExactly("n BIGINT");
    }

    @Test
    void anOlderFileIsReplacedOnlyByACompleteOne() throws IOException {
        write("out.csv", "n\n1\n");
        Path file = Files.setPosixFilePermissions(
                directory.resolve("out.csv"), PosixFilePermissions.fromString("rw-------"));
        failure(
                ErrorKind.OUT_OF_RANGE,
                "COPY (SELECT CAST(n * 100000 AS INT) FROM range(100000) AS r(n)) TO '$/out.csv'");
        assertThat(read("out.csv")).isEqualTo("n\n1\n");

        execute("COPY (SELECT n + 1 FROM read_csv('$/out.csv')) TO '$/out.csv' (HEADER false)");
        assertThat(read("out.csv")).isEqualTo("2\n");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
TO '$/out.xlsx' | INVALID_STATEMENT | FORMAT csv
TO '$/out' (FORMAT orc) | INVALID_STATEMENT | 'orc'
TO '$/out.csv' (HEADR true) | INVALID_STATEMENT | Did you mean 'header'?
TO '$/out.csv' (HEADER, HEADER false) | INVALID_STATEMENT | twice
TO '$/out.csv' (COMPRESSION zstd) | INVALID_STATEMENT | gzip, none
TO '$/no/out.csv' | IO | there is no directory $/no
TO '$/lake' (FORMAT csv) | IO | is not a file
FROM '$/out.csv' | UNSUPPORTED | read_csv
""")
    void aWrongTargetOrOptionIsNamed(String rest, ErrorKind kind, String message) throws IOException {
        execute("CREATE TABLE t (n INT)");
        assertThat(failure(kind, "COPY t " + rest)).contains(message);
        try (Stream<Path> files = Files.list(directory)) {
            assertThat(files).containsExactly(directory.resolve("lake"));
        }
    }

    @Test
    void aReadOnlyEngineWritesNoFile() throws IOException {
        write("a.csv", "n\n1\n");
        tarn.close();
        tarn = Tarn.builder(directory.resolve("lake")).set("read_only", true).open();
        failure(ErrorKind.READ_ONLY, "COPY (SELECT 1) TO '$/out.csv'");
        failure(ErrorKind.READ_ONLY, "SELECT * FROM read_csv('$/a.csv', REJECTS_FILE = '$/out.csv')");
        assertThat(directory.resolve("out.csv")).doesNotExist();
    }
}
