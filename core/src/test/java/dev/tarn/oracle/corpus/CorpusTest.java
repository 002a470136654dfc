package dev.tarn.oracle.corpus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.oracle.Answer;
import dev.tarn.oracle.Engines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Of the queries that DuckDB answers as the corpus does, Tarn gets none wrong and refuses at most one in two hundred.
 *
 * <p>The corpus prints a fraction as an integer, so Tarn's values are also compared with DuckDB's own.
 */
class CorpusTest {
    private static final double MOST_REFUSED = 0.005;

    /** The slow suite asks every so many of the queries. */
    private static final int STRIDE = Integer.getInteger("tarn.stride", 3);

    private static final Map<String, Integer> RANDOM_FILES =
            new TreeMap<>(Map.of("aggregates", 130, "expr", 120, "groupby", 14, "select", 127));

    private final List<String> wrong = new ArrayList<>();
    private final List<String> refused = new ArrayList<>();
    private int asked;
    private int judged;

    @TempDir
    Path directory;

    @Test
    void aSmallSample() throws Exception {
        run(List.of("select1.test"), 20);
        run(List.of("select2.test"), 20);
        run(randomFiles(1000), 100);
        assertVerdict("a small sample", 400);
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({
        "select1.test, 500",
        "select2.test, 500",
        "select3.test, 1500",
        "select4.test, 2800",
        "select5.test, 700"
    })
    void theQueriesOf(String file, int atLeast) throws Exception {
        run(List.of(file), STRIDE);
        assertVerdict(file, atLeast / STRIDE);
    }

    @Tag("slow")
    @Test
    void aSampleOfEveryRandomFile() throws Exception {
        run(randomFiles(1), 170 * STRIDE);
        assertVerdict("random/", 20_000 / STRIDE);
    }

    private static List<String> randomFiles(int stride) {
        List<String> files = new ArrayList<>();
        RANDOM_FILES.forEach((folder, count) -> {
            for (int i = 0; i < count; i += stride) {
                files.add("random/%s/slt_good_%d.test".formatted(folder, i));
            }
        });
        return files;
    }

    /** Files that set up the same tables share them. */
    private void run(List<String> files, int stride) throws IOException, SQLException {
        Map<List<String>, List<CorpusQuery>> bySetup = new LinkedHashMap<>();
        for (String name : files) {
            CorpusFile file = CorpusFile.read(name, stride);
            bySetup.computeIfAbsent(file.setup(), setup -> new ArrayList<>()).addAll(file.queries());
        }
        for (Map.Entry<List<String>, List<CorpusQuery>> group : bySetup.entrySet()) {
            try (Engines engines = new Engines(Files.createTempDirectory(directory, "corpus"))) {
                for (String statement : group.getKey()) {
                    engines.executeOnBoth(statement);
                }
                group.getValue().forEach(query -> judge(engines, query));
            }
        }
    }

    private void judge(Engines engines, CorpusQuery query) {
        asked++;
        Answer expected = Answer.of(engines.duckDb(), query.sql());
        if (!query.accepts(expected)) {
            return;
        }
        judged++;
        Answer actual = Answer.of(engines.tarn(), query.sql());
        Optional<String> difference = query.isOrdered()
                ? expected.difference(actual)
                : expected.sorted().difference(actual.sorted());
        difference.ifPresent(text ->
                (actual.failed() ? refused : wrong).add("%s%n%s%n%s%n".formatted(query.place(), query.sql(), text)));
    }

    private void assertVerdict(String title, int atLeast) {
        System.out.printf(
                "sqllogictest %s: %d queries, %d that DuckDB answers as the corpus does, %d wrong, %d refused%n",
                title, asked, judged, wrong.size(), refused.size());
        Stream.concat(shortest(wrong), shortest(refused)).forEach(System.out::println);
        assertThat(wrong.size()).as("wrong answers").isZero();
        assertThat(refused.size()).as("refused queries").isLessThanOrEqualTo((int) (judged * MOST_REFUSED));
        assertThat(judged).as("judged queries").isGreaterThanOrEqualTo(atLeast);
    }

    private static Stream<String> shortest(List<String> reports) {
        return reports.stream().sorted(Comparator.comparingInt(String::length)).limit(100);
    }
}
