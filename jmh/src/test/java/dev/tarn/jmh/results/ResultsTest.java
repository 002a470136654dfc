package dev.tarn.jmh.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultsTest {
    private static final String RUN = """
            w\tfirst\tTarn\t1\t1\t1
            w\tfirst\tTarn\ttotal ms\t400\t400
            w\tfirst\tTarn\tpeak MiB\t300\t300
            w\tfirst\tDuckDB\t1\t9\t9
            w\tfirst\tDuckDB\ttotal ms\t200\t200
            w\tfirst\tDuckDB\tpeak MiB\t200\t200
            w\twarm\tTarn\t1\t10 10 10\t10 10 10
            w\twarm\tTarn\t2\t10 10 10\t10 10 10
            w\twarm\tDuckDB\t1\t20 20 20\t20 20 20
            w\twarm\tDuckDB\t2\t45 45 45\t115 115 115
            """;

    @TempDir
    Path directory;

    @Test
    void scoresAreRatiosOfTotalsOrMeansOfRatiosAndWidenWhenForksDisagree() throws IOException {
        Results results = Results.read(List.of(file("run", RUN)));

        assertThat(Tables.of(results).lines())
                .contains(
                        "| w | DuckDB | 0.50× | 300 against 200 MiB, 1.50× | 4.00× (3.00–4.80) | |",
                        "| 2 | 10.0 | 80.0 (45.0–115) | 8.00× (4.50–11.5) |");
        assertThat(Chart.ofScores(results))
                .contains(">0.50×<", ">4.00×<", ">300 against 200 MiB<")
                .doesNotContain("8.00×");
        assertThat(Chart.ofQueries(results)).contains(">8.00×<");
    }

    @Test
    void aLaterFileReplacesOnlyItsOwnStates() throws IOException {
        Series again = new Series("w", State.WARM, "Tarn", "1", List.of(List.of(1.5, 2.5), List.of(3.0, 4.0)));
        Path later = directory.resolve("later");
        new Results(List.of("A note."), List.of(again)).write(later);

        Results merged = Results.read(List.of(file("run", RUN), later));

        assertThat(merged.notes()).containsExactly("A note.");
        assertThat(merged.series()).hasSize(7).endsWith(again);
    }

    @Test
    void anotherFileIsRefused() throws IOException {
        Path file = file("other", RUN.replace("400", "slow"));

        assertThatThrownBy(() -> Results.read(List.of(file))).hasMessageStartingWith("Line 2 of ");
    }

    private Path file(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text);
    }
}
