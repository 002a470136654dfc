package dev.tarn.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the console examples of the manual. An example that shows a file with {@code cat} creates it. */
@Tag("slow")
class ManualTest {
    private static final Pattern BLOCK = Pattern.compile("(?s)```console\n(.*?)```");
    private static final Pattern EXAMPLE = Pattern.compile("(?m)^\\$ (.*\n(?:> .*\n)*)((?:(?!\\$ ).*\n)*)");

    @ParameterizedTest
    @ValueSource(strings = {"shell.md", "files.md", "ingest.md"})
    void examplesPrintWhatTheyShow(String page, @TempDir Path directory) throws Exception {
        List<MatchResult> examples = BLOCK.matcher(
                        Files.readString(Run.ROOT.resolve("docs").resolve(page)))
                .results()
                .flatMap(block -> EXAMPLE.matcher(block.group(1)).results())
                .toList();
        assertThat(examples).isNotEmpty();
        for (MatchResult example : examples) {
            String command = example.group(1).replace("\n> ", "\n").strip();
            if (command.startsWith("cat ")) {
                Files.writeString(directory.resolve(command.substring("cat ".length())), example.group(2));
            } else {
                Run run = Run.bash(directory, command);
                assertThat(run.out()).as("%s%n%s", command, run.err()).isEqualTo(example.group(2));
            }
        }
    }
}
