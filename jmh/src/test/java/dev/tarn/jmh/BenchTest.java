package dev.tarn.jmh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.jmh.engine.JdbcEngine;
import dev.tarn.jmh.harness.Workload;
import dev.tarn.jmh.suite.FunctionCall;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BenchTest {
    @TempDir
    Path lake;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @Test
    @Tag("slow")
    void rewritesAnUnfinishedLakeAndFindsAllEnginesAgreed() throws IOException {
        Files.createFile(lake.resolve("benchmark-lake.txt"));
        Path leftover = Files.createDirectories(lake.resolve("logs.db/app_log/leftover"));

        assertThat(bench()).as("%s", err).isZero();
        assertThat(leftover).doesNotExist();
        assertThat(out.toString().lines())
                .hasSize(7)
                .anyMatch(line -> line.contains("Paimon's reader"))
                .last()
                .asString()
                .startsWith("Geometric mean");

        err.getBuffer().setLength(0);
        assertThat(bench("--only-tarn", "--query", "3")).isZero();
        assertThat(err.toString().lines()).singleElement().asString().startsWith("Query 3, Tarn: ");
    }

    @Test
    @Tag("slow")
    void scansAgreeWithPaimonsReader() {
        assertThat(Bench.run(
                        new PrintWriter(out), new PrintWriter(err), "scans", "--events", "20000", "--seconds", "0.1"))
                .as("%s", err)
                .isZero();
        assertThat(out.toString().lines())
                .filteredOn(line -> line.contains("  Paimon's reader"))
                .hasSize(3);
    }

    @Test
    @Tag("slow")
    void aGrownLakeGivesTheSameDaysTheSameRows(@TempDir Path output) throws IOException {
        Path chart = output.resolve("chart.svg");
        assertThat(Bench.run(
                        new PrintWriter(out),
                        new PrintWriter(err),
                        "growth",
                        "--lake",
                        lake.resolve("small").toString(),
                        "--events",
                        "2000",
                        "--times",
                        "3",
                        "--seconds",
                        "0.1",
                        "--chart",
                        chart.toString()))
                .as("%s", err)
                .isZero();
        assertThat(out.toString()).contains("Geometric mean of Tarn on the lake itself");
        assertThat(Files.readString(chart).lines())
                .filteredOn(line -> line.contains("×"))
                .hasSize(2);
    }

    @Test
    @Tag("slow")
    void writesAndLooksUpTheClusteredLayout() {
        String[] small = {"--lake", lake.resolve("stock").toString(), "--events", "20000", "--seconds", "0.1"};
        for (String suite : List.of("write", "--clustered")) {
            assertThat(Bench.run(
                            new PrintWriter(out),
                            new PrintWriter(err),
                            Stream.concat(Stream.of(suite), Stream.of(small)).toArray(String[]::new)))
                    .as("%s", err)
                    .isZero();
        }
        assertThat(out.toString())
                .contains(
                        "Paimon, bucket by bucket",
                        "Geometric mean of DuckDB / Tarn",
                        "Read for a first page with cold caches");
    }

    @Test
    @Tag("slow")
    void countsTheFilesOfEachKindOfTable() {
        String[] small = {"compaction", "--commits", "2", "--rate", "300", "--single-rows", "2"};
        assertThat(Bench.run(new PrintWriter(out), new PrintWriter(err), small))
                .as("%s", err)
                .isZero();
        assertThat(out.toString())
                .contains("log: the fullest bucket had at most 2 files", "keyed: ", "vectors: ", "one row");
    }

    @Test
    @Tag("slow")
    void loadsTheRowsThatDuckDbCopies() {
        String[] small = {"load", "--lake", lake.toString(), "--rows", "5000", "--runs", "1"};
        assertThat(Bench.run(new PrintWriter(out), new PrintWriter(err), small))
                .as("%s", err)
                .isZero();
        assertThat(out.toString()).contains("flat: Tarn", "nested: Tarn", "keyed: Tarn");
    }

    @ParameterizedTest
    @Tag("slow")
    @ValueSource(strings = {"service", "service-extra"})
    void answersTheServiceLogsQuestionsAsDuckDbDoes(String workload) throws IOException {
        assertThat(onSmallLog("service", "--workload", workload, "--seconds", "0.001"))
                .as("%s", err)
                .isZero();
        assertThat(out.toString().lines())
                .filteredOn(line -> line.matches("\\d+ .* DuckDB .* [1-9]\\d*"))
                .hasSameSizeAs(Workload.named(workload));
    }

    @Test
    @Tag("slow")
    void aVariantBodyAnswersAsItsTextDoes() {
        assertThat(onSmallLog("service", "--variant", "--workload", "service-extra", "--seconds", "0.001"))
                .as("%s", err)
                .isZero();
        assertThat(out.toString().lines())
                .filteredOn(line -> line.matches("\\d+ .* DuckDB .* [1-9]\\d*"))
                .hasSize(5);
    }

    @Test
    @Tag("slow")
    void searchesFindWhatDuckDbFinds() {
        assertThat(onSmallLog(
                        "search",
                        "--part",
                        "index,scan,load,growth",
                        "--times",
                        "2",
                        "--runs",
                        "1",
                        "--seconds",
                        "0.01"))
                .as("%s", err)
                .isZero();
        assertThat(out.toString().lines())
                .filteredOn(line -> line.matches(".*  DuckDB .* [1-9]\\d*"))
                .hasSize(10);
        assertThat(out.toString()).contains("Tarn without the index", "On 6,000 rows", "for 2 data files");
    }

    @Test
    @Tag("slow")
    void everyFunctionAgreesWithDuckDb() throws IOException {
        assertThat(onSmallLog("functions", "--runs", "1", "--warm-ups", "0"))
                .as("%s", err)
                .isZero();
        assertThat(out.toString().lines())
                .filteredOn(line -> line.contains("  DuckDB  "))
                .hasSameSizeAs(FunctionCall.all());
    }

    @Test
    void everyFunctionThatDuckDbHasTooIsTimed() throws IOException, SQLException {
        List<FunctionCall> calls = FunctionCall.all();
        try (JdbcEngine duckDb = JdbcEngine.duckDb(List.of(), 1)) {
            assertThat(FunctionCall.uncalled(calls, duckDb))
                    .as("functions that need a line in functions.txt")
                    .isEmpty();
            assertThat(FunctionCall.uncalled(List.of(), duckDb)).contains("strftime", "array_min", "median");
        }
    }

    private int onSmallLog(String... arguments) {
        Stream<String> small = Stream.of("--lake", lake.toString(), "--rows", "3000");
        return Bench.run(
                new PrintWriter(out),
                new PrintWriter(err),
                Stream.concat(Stream.of(arguments), small).toArray(String[]::new));
    }

    @Test
    void leavesAnotherDirectoryAlone() throws IOException {
        Path table = Files.createDirectories(lake.resolve("logs.db/app_log"));

        assertThat(bench()).isEqualTo(1);
        assertThat(err.toString()).contains("holds something other than a benchmark lake");
        assertThat(table).exists();
    }

    private int bench(String... more) {
        Stream<String> small = Stream.of("--lake", lake.toString(), "--events", "20000", "--seconds", "0.2");
        return Bench.run(
                new PrintWriter(out),
                new PrintWriter(err),
                Stream.concat(small, Stream.of(more)).toArray(String[]::new));
    }

    @Test
    @Tag("slow")
    void ingestAgreesWithPaimonsStreamingWriter() {
        assertThat(Bench.run(
                        new PrintWriter(out),
                        new PrintWriter(err),
                        "ingest",
                        "--events",
                        "20000",
                        "--rate",
                        "10000",
                        "--seconds",
                        "0.1"))
                .as("%s", err)
                .isZero();
        assertThat(out.toString()).contains("Paimon's streaming writer", "99% of rows", "the largest bucket");
    }
}
