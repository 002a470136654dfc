package dev.tarn.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Result;
import dev.tarn.Tarn;
import dev.tarn.internal.vector.testing.Shared;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShellTest {
    @TempDir
    Path directory;

    @Test
    void aScriptStopsAtItsFirstFailure() throws Exception {
        Files.writeString(
                directory.resolve("my script.sql"),
                "\uFEFFSELECT 'a;首' AS x; -- one; two\r\n\r\n\uFEFFSELECT\u00a0* FROM nowhere;\r\nSELECT 2 AS y");
        Run run = Run.bash(directory, "./tarn sql 'my lake' --format csv -f 'my script.sql'");

        assertThat(run.code()).isEqualTo(1);
        assertThat(run.out()).isEqualTo("x\na;首\n");
        assertThat(run.err())
                .startsWith("Error: ")
                .contains("nowhere", "line 3 of the script")
                .doesNotContain("Exception");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sql | 2 | WAREHOUSE
            sql lake --format xml | 2 | xml
            sql lake -e 1 -f x | 1 | not both
            sql lake -f missing.sql | 1 | missing.sql does not exist
            sql lake --set thread=1 -e 1 | 1 | threads
            demo . | 1 | not empty
            """)
    void wrongArgumentsGetAMessageAndCreateNothing(String arguments, int code, String message) throws Exception {
        Run run = Run.bash(directory, "./tarn " + arguments);

        assertThat(run.code()).isEqualTo(code);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains(message).doesNotContain("Exception");
        assertThat(directory.resolve("lake")).doesNotExist();
    }

    @Test
    void looksUpAUserInTablesThatFlinkWrote() throws Exception {
        Path warehouse = Shared.path("flink-lake/warehouse");
        String lookup = """
SELECT * FROM logs.app_log
WHERE ds = '20260301'
  AND device_id IN (SELECT device_id FROM logs.user_device WHERE user_id = 'user-7' AND ds = '20260301')
ORDER BY event_time DESC LIMIT 20""";
        Files.writeString(directory.resolve("lookup.sql"), lookup);
        Run run = Run.bash(
                directory, "./tarn sql '%s' --set read_only=true --format csv -f lookup.sql".formatted(warehouse));

        try (Tarn tarn = Tarn.builder(warehouse).set("read_only", true).open();
                Result page = tarn.query(lookup)) {
            assertThat(run.out().lines().skip(1).map(line -> line.substring(0, line.indexOf(','))))
                    .hasSize(20)
                    .isEqualTo(page.stream().map(row -> row.getString("id")).toList());
        }
        assertThat(run.err()).isEmpty();
    }

    @Test
    void aDamagedFileUnderTheHomeDirectoryGetsOneLine() throws Exception {
        Run run = Run.bash(directory, """
./tarn sql lake -e "COPY (SELECT * FROM range(1000)) TO '~/whole.parquet'" 2>/dev/null
head -c 500 whole.parquet > cut.parquet
./tarn sql lake -e "SELECT * FROM read_parquet('~/*.parquet')"
""");
        assertThat(run.code()).isEqualTo(1);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).hasLineCount(1).contains("cut.parquet", "truncated");
    }

    @Test
    void anEndlessResultStreamsAndEndsWithItsReader() throws Exception {
        Run run = Run.bash(
                directory, "./tarn sql lake -e 'SELECT * FROM range(1000000000000)' | head -n 2000000 | wc -l");

        assertThat(run.out().strip()).isEqualTo("2000000");
        assertThat(run.err()).isEmpty();
    }

    @Test
    @Tag("slow")
    void aSignalCancelsAnInsertAndLeavesNoFiles() throws Exception {
        Run run = Run.bash(directory, """
                ./tarn sql lake -e 'CREATE TABLE t (i BIGINT); INSERT INTO t SELECT * FROM range(1000000000000)' &
                until find lake -name '*.parquet' 2>/dev/null | grep -q . || ! kill -0 $!; do sleep 0.1; done
                kill $!
                wait $! || ./tarn sql lake --format csv -e 'SELECT count(*) AS n FROM t'
                find lake -name '*.parquet'
                """);

        assertThat(run.out()).isEqualTo("n\n0\n");
        assertThat(run.err()).contains("cancelled");
    }
}
