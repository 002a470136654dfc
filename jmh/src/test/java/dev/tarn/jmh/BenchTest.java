package dev.tarn.jmh;

import static java.nio.charset.StandardCharsets.UTF_8;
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

class BenchTest {
    /** A query's line in a table, with a ratio. */
    private static final String COMPARED = "\\| \\d+ \\| .*×.*";

    @TempDir
    Path lake;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @Test
    @Tag("slow")
    void rewritesAnUnfinishedLakeAndFindsAllEnginesAgreed() throws IOException {
        Path leftover = Files.createDirectories(lake.resolve("stock/logs.db/app_log/leftover"));
        Files.createFile(lake.resolve("stock/benchmark-lake.txt"));
        Path chart = lake.resolve("chart.svg");

        assertThat(forked("--workload=lookup", "--state=uncached,warm", "--chart=" + chart))
                .as("%s", err)
                .isZero();
        assertThat(leftover).doesNotExist();
        assertThat(out.toString().lines())
                .anyMatch(line -> line.matches("\\| lookup \\| DuckDB \\| [\\d.]+×.*"))
                .anyMatch(line -> line.startsWith("| lookup | DuckDB handed the files, query 1 | "))
                .filteredOn(line -> line.matches(COMPARED))
                .hasSize(2 * Workload.lookup().size());
        assertThat(chart).content(UTF_8).contains("Uncached", "Warm");
        assertThat(err.toString().lines())
                .as("one DuckDB serves both states")
                .filteredOn(line -> line.contains(": DuckDB took"))
                .hasSize(1);

        assertThat(forked("--workload=analytics", "--state=warm", "--query=3"))
                .as("%s", err)
                .isZero();
        assertThat(out.toString()).contains("| analytics | DuckDB on its own tables | ");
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
    void aGrownLakeGivesTheSameDaysTheSameRows() {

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
                        "0.1"))
                .as("%s", err)
                .isZero();
        assertThat(out.toString()).contains("Geometric mean of Tarn on the lake itself");
    }

    @Test
    @Tag("slow")
    void aLongLogGivesTheSameFirstPageOverAllDaysAsOverOne() {
        String[] arguments = {
            "metadata",
            "--lake",
            lake.resolve("long").toString(),
            "--days",
            "20",
            "--launches",
            "1",
            "--seconds",
            "0.01"
        };

        assertThat(Bench.run(new PrintWriter(out), new PrintWriter(err), arguments))
                .as("%s", err)
                .isZero();
        assertThat(out.toString()).contains("Tarn on a small table", "Tarn on one day", "for 1,024 files");
    }

    @Test
    @Tag("slow")
    void writesAndLooksUpTheClusteredLayout() {
        String[] small = {"--lake", lake.resolve("stock").toString(), "--events", "20000", "--seconds", "0.1"};
        for (String suite : List.of("write", "first-page --clustered")) {
            assertThat(Bench.run(
                            new PrintWriter(out),
                            new PrintWriter(err),
                            Stream.concat(Stream.of(suite.split(" ")), Stream.of(small))
                                    .toArray(String[]::new)))
                    .as("%s", err)
                    .isZero();
        }
        assertThat(out.toString())
                .contains(
                        "Paimon, bucket by bucket",
                        "Geometric mean of Paimon's reader / Tarn",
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

    @Test
    @Tag("slow")
    void answersTheServiceLogsQuestionsAsDuckDbDoes() throws IOException {
        Path file = Files.writeString(
                lake.resolve("all.sql"), Workload.text("service.sql") + Workload.text("service-extra.sql"));

        assertThat(forked("--workload=" + file, "--state=first")).as("%s", err).isZero();
        assertThat(out.toString()).contains("| total ms | ", "| first rows ms | ");
        assertThat(out.toString().lines())
                .filteredOn(line -> line.matches(COMPARED))
                .hasSameSizeAs(Workload.named(file.toString()));
    }

    @Test
    @Tag("slow")
    void aVariantBodyAnswersAsItsTextDoesOnTwoBuilds() {
        String baseline = "--baseline=" + System.getProperty("java.class.path");

        assertThat(forked("--variant", "--workload=service-extra", "--state=first", baseline))
                .as("%s", err)
                .isZero();
        assertThat(out.toString()).contains("| service-extra, variant, on Baseline Tarn | DuckDB | ");
        assertThat(out.toString().lines())
                .filteredOn(line -> line.matches(COMPARED))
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
        Path table = Files.createDirectories(lake.resolve("stock/logs.db/app_log"));

        assertThat(forked()).isEqualTo(1);
        assertThat(err.toString()).contains("holds something other than a benchmark lake");
        assertThat(table).exists();
    }

    private int forked(String... more) {
        Stream<String> small = Stream.of(
                "--lake=" + lake.resolve("stock"),
                "--events=20000",
                "--rows=3000",
                "--launches=1",
                "--forks=1",
                "--iterations=2",
                "--users=2",
                "--warm-ups=1",
                "--jvm-flag=-XX:TieredStopAtLevel=1");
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
