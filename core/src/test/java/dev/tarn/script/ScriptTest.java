package dev.tarn.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.tarn.Probes;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each {@link SqlScript} under {@code src/test/resources/scripts}, with all shortcuts on and with all off. */
class ScriptTest {
    private static final Path SCRIPTS = Path.of(System.getProperty("tarn.root"), "core/src/test/resources/scripts");
    private static final Pattern SHARED = Pattern.compile("\\$\\{shared}/([^']+)");

    /** {@code -Dtarn.script=joins} picks scripts by name. */
    static List<String> names() throws IOException {
        try (Stream<Path> files = Files.list(SCRIPTS)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.contains(System.getProperty("tarn.script", "")))
                    .sorted()
                    .toList();
        }
    }

    static Stream<Arguments> scripts() throws IOException {
        return names().stream().flatMap(name -> Stream.of(Arguments.of(name, true), Arguments.of(name, false)));
    }

    static SqlScript read(String name) throws IOException {
        return SqlScript.parse(Files.readAllLines(SCRIPTS.resolve(name)));
    }

    static Tarn open(SqlScript script, boolean shortcuts, Path warehouse) throws IOException {
        if (script.lake().isPresent()) {
            Shared.copy(script.lake().get(), warehouse);
        }
        // Outside the steps, so that missing data skips the script as a whole.
        script.steps().forEach(step -> resolve(step.sql()));
        Tarn.Builder builder = Tarn.builder(warehouse).set("time_zone", "UTC").set("disable", shortcuts ? "" : "all");
        script.settings().forEach(builder::set);
        return builder.open();
    }

    @ParameterizedTest(name = "{0}, shortcuts {1}")
    @MethodSource("scripts")
    void passes(String name, boolean shortcuts, @TempDir Path warehouse) throws IOException {
        SqlScript script = read(name);
        assertThat(script.steps()).isNotEmpty();
        // Temporary tables hold memory between statements, until the script drops them.
        boolean keepsRows = script.steps().stream().anyMatch(step -> step.sql().startsWith("CREATE TEMP"));
        try (Tarn tarn = open(script, shortcuts, warehouse)) {
            assertAll(name, script.steps().stream().<Executable>map(step -> () -> {
                try {
                    check(tarn, step, shortcuts);
                    if (!keepsRows) {
                        Probes.assertNothingHeld(tarn);
                    }
                } catch (AssertionError | TarnException e) {
                    throw new AssertionError(
                            "%s:%d%n%s%n%s".formatted(name, step.line(), step.sql(), e.getMessage()), e);
                }
            }));
            Probes.assertNothingHeld(tarn);
        }
    }

    static void check(Tarn tarn, SqlScript.Step step, boolean shortcuts) {
        String sql = resolve(step.sql());
        if (step.expected().isEmpty()) {
            tarn.execute(sql);
            return;
        }
        List<String> expected = step.expected().get();
        String first = expected.isEmpty() ? "" : expected.get(0);
        List<String> rest = expected.stream().skip(1).toList();
        if (first.startsWith("error ")) {
            TarnException failure =
                    Probes.failure(ErrorKind.valueOf(first.substring("error ".length())), () -> tarn.execute(sql));
            rest.forEach(part -> assertThat(failure.getMessage()).contains(part));
        } else if (first.startsWith("wrote ")) {
            assertThat("wrote " + tarn.execute(sql)).isEqualTo(first);
        } else if (first.equals("plan")) {
            String plan = String.join("\n", Probes.lines(tarn, sql));
            if (shortcuts) {
                assertThat(plan).contains(rest);
            }
        } else if (step.isOrdered()) {
            assertThat(Probes.lines(tarn, sql)).isEqualTo(expected);
        } else {
            assertThat(Probes.lines(tarn, sql).stream().sorted().toList())
                    .isEqualTo(expected.stream().sorted().toList());
        }
    }

    private static String resolve(String sql) {
        return SHARED.matcher(sql)
                .replaceAll(path -> Matcher.quoteReplacement(
                        Shared.path(path.group(1)).toString().replace("'", "''")));
    }
}
