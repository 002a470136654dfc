package dev.tarn.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.error.ErrorKind;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Declared types, bad rows, gzip and encodings in {@code read_csv}. */
class LoadCsvTest extends Desk {
    private static final String ORDERS = """
id;day;amount;code
1;02.03.2026;1.234,50;1.10
x2;03.03.2026;1,00;2
3;31.02.2026;1,00;3
4;15.03.2026
005;16.03.2026;7,25;4
""";

    @Test
    void readsGzipAmongOtherFiles() throws IOException {
        write("a.csv", "n,s\n1,x\n");
        write("b.csv.gz", "\uFEFFs,n\r\n首,2\r\n");
        assertThat(rows("SELECT * FROM read_csv('$/*.csv*')")).containsExactly("1 | x", "2 | 首");

        Path zipped = directory.resolve("b.csv.gz");
        Files.write(zipped, Arrays.copyOf(Files.readAllBytes(zipped), (int) Files.size(zipped) - 5));
        assertThat(failure(ErrorKind.CORRUPT_FILE, "SELECT * FROM read_csv('$/b.csv.gz')"))
                .contains("$/b.csv.gz", "cut short");
    }

    @ParameterizedTest
    @ValueSource(strings = {"utf-16be", "utf-16le"})
    void knowsUtf16ByItsMark(String encoding) throws IOException {
        Files.writeString(directory.resolve("a.csv"), "\uFEFFname\tn\r\n首页\t1\r\n", Charset.forName(encoding));
        assertThat(rows("SELECT name, n FROM read_csv('$/a.csv')")).containsExactly("首页 | 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"utf-16le", "windows-1252"})
    void readsAnotherEncodingOnlyIfItIsNamed(String encoding) throws IOException {
        Files.writeString(
                directory.resolve("a.csv"),
                "name\tn\nJose\t1\n" + (encoding.endsWith("le") ? "" : "José\t2\n"),
                Charset.forName(encoding));
        assertThat(failure(ErrorKind.INVALID_DATA, "SELECT * FROM read_csv('$/a.csv')"))
                .contains("not UTF-8", "encoding =");
        assertThat(rows("SELECT * FROM read_csv('$/a.csv', encoding = '" + encoding + "')"))
                .startsWith("Jose | 1")
                .isSubsetOf("Jose | 1", "José | 2");
    }

    @Test
    void typesOverrideSomeColumnsAndKeepTheFilesSpellings() throws IOException {
        write("a.csv", "id;day;amount;code\n007;15.03.2026;1.234,5;1,10\n");
        String file =
                "read_csv('$/a.csv', types = {'ID': 'INT', 'amount': 'DECIMAL(8, 2)', code: 'STRING', 'day': 'TIMESTAMP(3)'})";
        assertThat(columns(file))
                .containsExactly("id INTEGER", "day TIMESTAMP(3)", "amount DECIMAL(8, 2)", "code VARCHAR");
        assertThat(rows("SELECT * FROM " + file)).containsExactly("7 | 2026-03-15 00:00:00 | 1234.50 | 1,10");

        assertThat(failure(ErrorKind.NOT_FOUND, "SELECT * FROM read_csv('$/a.csv', types = {'amuont': 'INT'})"))
                .contains("Did you mean 'amount'?");
        assertThat(failure(ErrorKind.INVALID_DATA, "SELECT * FROM read_csv('$/a.csv', types = {'amount': 'INT'})"))
                .startsWith("$/a.csv, line 2, column amount: '1.234,5' does not fit the type INTEGER.");
    }

    @Test
    void aCachedPlanDoesNotServeOtherTypes() throws IOException {
        write("a.csv", "n\n01\n");
        assertThat(rows("SELECT n FROM read_csv('$/a.csv', types = {'n': 'INT'})"))
                .containsExactly("1");
        assertThat(rows("SELECT n FROM read_csv('$/a.csv', types = {'n': 'DOUBLE'})"))
                .containsExactly("1.0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1,a\n", "n,s\n1,a\n", "S,N\na,1\n", "other,s,n\nx,a,1\n", "number,letter\n1,a\n"})
    void columnsNameThemAllWithOrWithoutAHeader(String text) throws IOException {
        write("a.csv", text);
        write("empty.csv", "");
        assertThat(rows("SELECT n + 1, s FROM read_csv('$/*.csv', columns = {'n': 'INT', 's': 'STRING'})"))
                .containsExactly("2 | a");
    }

    @Test
    void declaringTypesSettlesNoOtherDoubt() throws IOException {
        write("a.csv", "Ada,London\n");
        assertThat(failure(
                        ErrorKind.INVALID_DATA,
                        "SELECT * FROM read_csv('$/a.csv', columns = {'a': 'STRING', 'b': 'STRING'})"))
                .contains("header = false");
        write("a.csv", "day\n01/02/2026\n");
        assertThat(failure(ErrorKind.INVALID_DATA, "SELECT * FROM read_csv('$/a.csv', types = {'day': 'DATE'})"))
                .contains("dateformat = '%d/%m/%Y'");
        write("a.csv", "day\n01-02-26\n");
        assertThat(failure(ErrorKind.INVALID_DATA, "SELECT * FROM read_csv('$/a.csv', types = {'day': 'DATE'})"))
                .contains("line 2", "set dateformat");
        write("a.csv", "a;b\n1,5;x\n2.5;y\n");
        assertThat(failure(ErrorKind.INVALID_DATA, "SELECT * FROM read_csv('$/a.csv', types = {'a': 'DOUBLE'})"))
                .contains("decimal_separator");
    }

    @Test
    void aBadRowFailsALoadAndCommitsNothing() throws IOException {
        execute("CREATE TABLE t (id INT, day DATE)");
        write("a.csv", "id,day\n" + "1,2026-03-01\n".repeat(20_000) + "2,soon\n");
        assertThat(failure(ErrorKind.INVALID_DATA, "INSERT INTO t SELECT * FROM read_csv('$/a.csv')"))
                .startsWith("$/a.csv, line 20002, column day: 'soon' does not fit the type DATE.")
                .contains("rejects_file");
        assertThat(failure(
                        ErrorKind.INVALID_DATA,
                        "INSERT INTO t (day, id) SELECT f.day, id AS other FROM read_csv('$/a.csv') AS f"))
                .startsWith("$/a.csv, line 20002, column day: 'soon'");
        assertThat(rows("SELECT count(*) FROM t")).containsExactly("0");
        assertThat(execute("INSERT INTO t SELECT * FROM read_csv('$/a.csv') WHERE day <> 'soon'"))
                .isEqualTo(20_000);
    }

    @Test
    void badRowsAreSetAsideOnRequest() throws IOException {
        execute("CREATE TABLE t (id INT, day DATE, amount DECIMAL(8, 2), code STRING)");
        write("a.csv", ORDERS);
        assertThat(execute("INSERT INTO t SELECT * FROM read_csv('$/a.csv', rejects_file = '$/bad.csv')"))
                .isEqualTo(2);
        assertThat(rows("SELECT * FROM t ORDER BY id"))
                .containsExactly("1 | 2026-03-02 | 1234.50 | 1.10", "5 | 2026-03-16 | 7.25 | 4");
        assertThat(rows("SELECT file, line, \"column\", value, \"row\" FROM read_csv('$/bad.csv')"))
                .containsExactly(
                        "$/a.csv | 3 | id | x2 | x2;03.03.2026;1,00;2",
                        "$/a.csv | 4 | day | 31.02.2026 | 3;31.02.2026;1,00;3",
                        "$/a.csv | 5 | NULL | NULL | 4;15.03.2026");
    }

    @Test
    void rowsAreSetAsideWhateverColumnsAreRead() throws IOException {
        write("a.csv", ORDERS);
        String count =
                "SELECT count(*) FROM read_csv('$/a.csv', types = {'id': 'INT', 'code': 'STRING'}, rejects_file = '$/bad.csv')";
        execute("EXPLAIN " + count);
        assertThat(directory.resolve("bad.csv")).doesNotExist();
        assertThat(rows(count)).containsExactly("3");
        assertThat(read("bad.csv")).hasLineCount(3);
    }

    @Test
    void theRejectsFileNeverReplacesAnInput() throws IOException {
        write("a.csv", ORDERS);
        assertThat(failure(
                        ErrorKind.INVALID_STATEMENT, "SELECT * FROM read_csv('$/*.csv', rejects_file = '$/./a.csv')"))
                .contains("among the files to read");
        assertThat(read("a.csv")).isEqualTo(ORDERS);
    }
}
