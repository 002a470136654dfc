package dev.tarn.files;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.error.ErrorKind;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Directories of files: those named {@code key=value}, and those that belong to a table. */
class DirectoriesTest extends Desk {
    private void put(String name, String text) throws IOException {
        Files.createDirectories(requireNonNull(directory.resolve(name).getParent()));
        write(name, text);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"csv | 'cell\n%s\n'", "json | {\"cell\": \"%s\"}"})
    void keysAreColumns(String format, String text) throws IOException {
        put("in/net=4G/hh=07/a", text.formatted("c1"));
        put("in/net=5G/hh=10/a", text.formatted("c2"));
        String read = "read_" + format;

        assertThat(rows("SELECT * FROM %s('$/in')".formatted(read))).containsExactly("c1 | 07 | 4G", "c2 | 10 | 5G");
        assertThat(rows("SELECT hh + 1, cell FROM %s('$/in/*/*/a', types = {'hh': 'INT'}) WHERE net = '4G'"
                        .formatted(read)))
                .containsExactly("8 | c1");
        assertThat(columns(read + "('$/in', hive_partitioning = false)")).containsExactly("cell VARCHAR");
        assertThat(columns(read + "('$/in/net=4G/hh=07/a')")).containsExactly("cell VARCHAR");
        assertThat(rows("SELECT net FROM %s('$/in/net=4G/hh=07/a', hive_partitioning = true)".formatted(read)))
                .containsExactly("4G");
        assertThat(failure(ErrorKind.INVALID_DATA, "SELECT * FROM %s('$/in', types = {'net': 'INT'})".formatted(read)))
                .contains("column net", "does not fit");

        execute("CREATE TABLE t (net STRING, cell STRING)");
        execute("INSERT INTO t SELECT net, cell FROM %s('$/in')".formatted(read));
        assertThat(rows("SELECT * FROM t ORDER BY 1")).containsExactly("4G | c1", "5G | c2");
    }

    @Test
    void anInsertTakesKeysOnlyIfItsTableHasRoomForThem() throws IOException {
        put("in/net=4G/a.csv", "cell,n\nc1,5\n");
        execute("CREATE TABLE narrow (cell STRING, n INT)");
        execute("CREATE TABLE wide (cell STRING, n INT, net STRING)");

        execute("INSERT INTO narrow SELECT * FROM read_csv('$/in') WHERE n > 0");
        execute("INSERT INTO wide SELECT * FROM read_csv('$/in')");
        execute("INSERT INTO wide SELECT *, '5G' FROM read_csv('$/in')");

        assertThat(rows("SELECT * FROM narrow")).containsExactly("c1 | 5");
        assertThat(rows("SELECT * FROM wide ORDER BY net")).containsExactly("c1 | 5 | 4G", "c1 | 5 | 5G");
    }

    @Test
    void aFilesOwnColumnGoesBeforeADirectorys() throws IOException {
        put("in/day=1/a.csv", "day,n\n2026-03-01,5\n");

        assertThat(rows("SELECT * FROM read_csv('$/in')")).containsExactly("2026-03-01 | 5");
    }

    @ParameterizedTest
    @CsvSource({
        "_delta_log/00000000000000000000.json, Delta Lake",
        ".hoodie/hoodie.properties, Hudi",
        "metadata/v1.metadata.json, Iceberg"
    })
    void anotherFormatsTableIsRefusedByName(String marker, String format) throws IOException {
        put("in/t/" + marker, "{}");
        Files.createDirectories(directory.resolve("in/t/data"));
        execute("COPY (SELECT 1) TO '$/in/t/data/a.parquet'");

        for (String call : List.of(
                "read_parquet('$/in/t')",
                "read_parquet('$/in')",
                "read_parquet('$/in/t/data')",
                "read_csv('$/in/t')",
                "read_json('$/in/t')")) {
            assertThat(failure(ErrorKind.UNSUPPORTED, "SELECT * FROM " + call))
                    .contains(format + " table", "give a pattern");
        }
        assertThat(rows("SELECT * FROM read_parquet('$/in/t/**/*.parquet')")).containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "csv", "json"})
    void aListIsReadPathByPath(String format) {
        execute("COPY (SELECT n, n AS k FROM range(3) AS r(n)) TO '$/t' (FORMAT %s, PARTITION_BY k)".formatted(format));
        String from = "read_" + format;

        assertThat(rows(
                        "SELECT n, k FROM %s(['$/t/k=[02]/*', '$/t/k=2'], hive_partitioning = true) ORDER BY n DESC LIMIT 5"
                                .formatted(from)))
                .containsExactly("2 | 2", "2 | 2", "0 | 0");
        for (int k = 0; k < 2; k++) {
            String path = resolve("$/t/k=" + k);
            assertThat(Probes.lines(tarn, "SELECT n FROM %s(?)".formatted(from), List.of(path, path)))
                    .containsExactly("" + k, "" + k);
            assertThat(Probes.lines(tarn, "SELECT n FROM %s(ARRAY[?])".formatted(from), path))
                    .containsExactly("" + k);
        }
        assertThat(failure(ErrorKind.NOT_FOUND, "SELECT * FROM %s(['$/t', '$/none/*'])".formatted(from)))
                .contains("'$/none/*'");
        assertThat(failure(ErrorKind.INVALID_STATEMENT, "SELECT * FROM %s([])".formatted(from)))
                .contains("empty");
        failure(ErrorKind.INVALID_STATEMENT, "SELECT * FROM %s(['$/t', NULL])".formatted(from));
    }

    @Test
    void aPaimonTableIsQueriedByName() {
        execute("CREATE TABLE t AS SELECT 1 AS n");
        execute("UPDATE t SET n = 2");

        assertThat(failure(ErrorKind.UNSUPPORTED, "SELECT n FROM read_parquet('$/lake/default.db/t')"))
                .contains("$/lake/default.db/t is a Paimon table");
        assertThat(failure(ErrorKind.UNSUPPORTED, "SELECT n FROM read_parquet('$/lake/default.db/t/bucket-0')"))
                .contains("part of a Paimon table");
        assertThat(rows("SELECT n FROM read_parquet('$/lake/default.db/t/*/*.parquet') ORDER BY n"))
                .containsExactly("1", "2");
    }
}
