package dev.tarn.script;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Tarn;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.testing.ChildJvm;
import dev.tarn.internal.vector.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tarn in a process whose class path has no Hadoop. */
class WithoutHadoopTest {
    private static final Pattern REFUSAL = Pattern.compile("[Tt]able [\\w.]*?(\\w+) .*needs Hadoop's classes");

    @TempDir
    Path directory;

    @Test
    void writesAndReadsParquetAndNamesWhatNeedsMore() throws IOException, InterruptedException {
        try (Tarn tarn = Tarn.open(directory)) {
            tarn.execute("CREATE TABLE in_orc WITH ('file.format' = 'orc') AS SELECT 1 AS k");
            tarn.execute("CREATE TABLE once_orc WITH ('file.format' = 'orc') AS SELECT 1 AS k");
            tarn.execute("ALTER TABLE once_orc SET ('file.format' = 'parquet')");
        }
        Path script = Path.of(System.getProperty("tarn.root"), "core/src/test/resources/without-hadoop.test");
        try (ChildJvm child = new ChildJvm(OneScript.class, flags(), script, directory)) {
            assertThat(child.output()).contains("passed");
        }
    }

    static final class OneScript {
        public static void main(String[] arguments) throws IOException {
            try (Tarn tarn = Tarn.open(arguments[1])) {
                for (SqlScript.Step step : SqlScript.parse(Files.readAllLines(Path.of(arguments[0])))
                        .steps()) {
                    ScriptTest.check(tarn, step, true);
                }
            }
            System.out.println("passed");
        }
    }

    /** A statement may be refused for want of Hadoop, if the message names its table. The rest of that table's are then left out. */
    @Test
    @Tag("slow")
    void runsTheScripts() throws IOException, InterruptedException {
        Shared.path("flink-lake");
        try (ChildJvm child = new ChildJvm(AllScripts.class, flags(), directory)) {
            assertThat(child.output().lines().filter(line -> !line.startsWith("WARNING")))
                    .hasSameSizeAs(ScriptTest.names())
                    .allMatch(line -> line.endsWith(": passed"));
        }
    }

    private static List<String> flags() {
        List<String> flags = new ArrayList<>(ChildJvm.withoutJars("hadoop"));
        System.getProperties().stringPropertyNames().stream()
                .filter(name -> name.startsWith("tarn."))
                .forEach(name -> flags.add("-D%s=%s".formatted(name, System.getProperty(name))));
        return flags;
    }

    static final class AllScripts {
        public static void main(String[] arguments) throws IOException {
            for (String name : ScriptTest.names()) {
                SqlScript script = ScriptTest.read(name);
                try (Tarn tarn = ScriptTest.open(script, true, Files.createDirectory(Path.of(arguments[0], name)))) {
                    System.out.println(name + ": " + outcome(tarn, script).replace('\n', ' '));
                }
            }
        }

        private static String outcome(Tarn tarn, SqlScript script) {
            Set<String> refused = new HashSet<>();
            for (SqlScript.Step step : script.steps()) {
                // A mistake about ORC is refused for want of Hadoop before it is found.
                boolean orcMistake = step.sql().contains("'orc'")
                        && step.expected().orElse(List.of()).stream().anyMatch(line -> line.startsWith("error "));
                if (orcMistake || Arrays.stream(step.sql().split("\\W+")).anyMatch(refused::contains)) {
                    continue;
                }
                try {
                    ScriptTest.check(tarn, step, true);
                } catch (AssertionError | TarnException e) {
                    Matcher refusal = REFUSAL.matcher(String.valueOf(e.getMessage()));
                    if (!refusal.find()) {
                        return "line %d: %s".formatted(step.line(), e.getMessage());
                    }
                    refused.add(refusal.group(1));
                }
            }
            return "passed";
        }
    }
}
