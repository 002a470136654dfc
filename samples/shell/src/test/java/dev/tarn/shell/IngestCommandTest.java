package dev.tarn.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Result;
import dev.tarn.Tarn;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class IngestCommandTest {
    @TempDir
    Path directory;

    @BeforeEach
    void createTable() {
        try (Tarn tarn = Tarn.open(directory.resolve("lake"))) {
            tarn.execute("CREATE TABLE t (id INT, name STRING)");
        }
    }

    private List<String> rows() {
        try (Tarn tarn = Tarn.open(directory.resolve("lake"));
                Result result = tarn.query("SELECT concat(id, name) FROM t ORDER BY id")) {
            return result.stream().map(row -> row.getString(0)).toList();
        }
    }

    @Test
    void aBadLineStopsItAndTheSameInputThenGoesOnFromThere() throws Exception {
        Files.writeString(
                directory.resolve("in"), "\uFEFF{\"ID\": 1, \"name\": \"首\"}\r\n\r\n{\"id\": \"two\"}\r\n{\"id\": 3}");
        Run stopped = Run.bash(directory, "./tarn ingest lake --into t --source in < in");
        assertThat(stopped.code()).isEqualTo(1);
        assertThat(stopped.err()).contains("Line 3: Column id: 'two' does not fit", "1 row written");
        assertThat(rows()).containsExactly("1首");

        Run resumed = Run.bash(
                directory, "(cat in; printf '\\n\\377\\n') | ./tarn ingest lake --into t --source in --rejects bad");
        assertThat(resumed.code()).as(resumed.err()).isZero();
        assertThat(resumed.out()).isEmpty();
        assertThat(resumed.err()).contains("1 row written", "written before: 1", "set aside in bad: 2");
        assertThat(directory.resolve("bad"))
                .hasBinaryContent("{\"id\": \"two\"}\r\n\u00ff\n".getBytes(StandardCharsets.ISO_8859_1));
        assertThat(rows()).containsExactly("1首", "3");
    }

    @Test
    void aSignalCommitsWhatWasRead() throws Exception {
        // The bad line shows that the one before it has been taken in.
        Run run = Run.bash(directory, """
                mkfifo in
                ./tarn ingest lake --freshness 1h --rejects bad --columns 'n INT' -e "INSERT INTO t SELECT n, '!' FROM incoming" < in &
                exec 5> in
                printf '{"n": 7}\\nend\\n' >&5
                until [ -s bad ] || ! kill -0 $!; do sleep 0.1; done
                kill $!
                wait $!""");
        assertThat(run.err()).contains("1 row written");
        assertThat(rows()).containsExactly("7!");
    }
}
