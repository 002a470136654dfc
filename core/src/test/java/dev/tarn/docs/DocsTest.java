package dev.tarn.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Result;
import dev.tarn.ResultColumn;
import dev.tarn.Script;
import dev.tarn.Tarn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the {@code sql} and {@code java} blocks of each page in order, on the warehouse of {@code lake.sql}. A {@code text} block directly after one is what it must print, apart from times and sizes. */
class DocsTest {
    private static final Path ROOT = Path.of(System.getProperty("tarn.root"));
    private static final Pattern EXAMPLE = Pattern.compile(
            "^```(sql|java)\\n(.*?)^```\\n(?:\\n```text\\n(.*?)^```)?", Pattern.DOTALL | Pattern.MULTILINE);

    static List<String> pages() throws IOException {
        List<String> pages = new ArrayList<>();
        try (Stream<Path> top = Files.list(ROOT);
                Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            for (Path page : Stream.concat(top, docs)
                    .filter(path -> path.toString().endsWith(".md"))
                    .sorted()
                    .toList()) {
                if (EXAMPLE.matcher(Files.readString(page)).find()) {
                    pages.add(ROOT.relativize(page).toString());
                }
            }
        }
        return pages;
    }

    @ParameterizedTest
    @MethodSource("pages")
    void examplesRun(String page, @TempDir Path warehouse, @TempDir Path scratch) throws IOException {
        try (Tarn tarn = Tarn.builder(warehouse).set("time_zone", "UTC").open()) {
            runSql(tarn, Files.readString(ROOT.resolve("core/src/test/resources/docs/lake.sql")));
            for (MatchResult example : EXAMPLE.matcher(Files.readString(ROOT.resolve(page)))
                    .results()
                    .toList()) {
                String code = example.group(2).replace("/data/lake", warehouse.toString());
                String output = Assertions.assertDoesNotThrow(
                        () -> example.group(1).equals("sql")
                                ? runSql(tarn, code)
                                : JavaExample.run(code, tarn, scratch),
                        page + "\n" + code);
                if (example.group(3) != null) {
                    assertThat(steady(output))
                            .as("%s%n%s%n%s", page, code, output)
                            .isEqualTo(steady(example.group(3)));
                }
            }
        }
    }

    /** Returns the header and the rows of the last statement. */
    private static String runSql(Tarn tarn, String script) {
        String output = "";
        for (String sql : Script.of(script).statements()) {
            try (Result result = tarn.query(sql)) {
                output = result.columns().stream().map(ResultColumn::name).collect(Collectors.joining(" | ")) + "\n"
                        + String.join("\n", Probes.lines(result));
            }
        }
        return output;
    }

    private static String steady(String output) {
        return output.strip().replaceAll("[\\d.]+ (m?s|B|[KM]iB)\\b", "#").replaceAll(" +", " ");
    }
}
