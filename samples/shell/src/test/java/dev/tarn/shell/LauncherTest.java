package dev.tarn.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses the launcher on a fresh copy of the sources, through a link, from another directory and with spaces in every path. */
@Tag("slow")
class LauncherTest {
    @TempDir
    Path temporary;

    @Test
    void buildsWhenNeededAndRunsTheDemo() throws Exception {
        Path clone = temporary.resolve("fresh clone");
        copySources(Run.ROOT, clone);
        Files.createSymbolicLink(
                Files.createDirectory(temporary.resolve("my work")).resolve("tarn"), Path.of("../fresh clone/tarn"));

        Run demo = run("./tarn demo 'my lake'");
        assertThat(demo.code()).as(demo.err()).isZero();
        assertThat(demo.err()).contains("Building Tarn").doesNotContain("WARNING");
        assertThat(demo.out()).contains("Page 1", "Page 2").containsPattern("logs.app_log: opened [1-3] of 224 files");
        assertThat(demo.out().lines().filter(line -> line.startsWith("2026-03-01 ")))
                .hasSize(20)
                .doesNotHaveDuplicates();

        assertThat(run("./tarn sql 'my lake' --format csv -e \"SELECT count(*) AS n, '首页' AS s FROM logs.web_log\""))
                .isEqualTo(new Run(0, "n,s\n14400,首页\n", ""));

        Files.writeString(temporary.resolve("my work/App.java"), """
                class App {
                    public static void main(String[] arguments) throws Exception {
                        try (var connection = java.sql.DriverManager.getConnection("jdbc:tarn:my lake")) {
                            var result = connection.createStatement().executeQuery("SELECT count(*) FROM logs.web_log");
                            result.next();
                            System.out.print(result.getLong(1));
                        }
                    }
                }
                """);
        assertThat(run("\"$JAVA_HOME/bin/java\" -cp \"$(./tarn classpath)\" App.java")
                        .out())
                .isEqualTo("14400");

        Files.writeString(clone.resolve("vector/src/main/java/Broken.java"), "class Broken {");
        Run broken = run("./tarn classpath");
        assertThat(broken.code()).isEqualTo(1);
        assertThat(broken.out()).isEmpty();
        assertThat(broken.err()).contains("Broken.java", "The build failed");
    }

    private Run run(String commandLine) throws Exception {
        return Run.of(temporary.resolve("my work"), commandLine, Map.of("LC_ALL", "C"));
    }

    private static void copySources(Path from, Path to) throws IOException {
        Files.copy(from, to, StandardCopyOption.COPY_ATTRIBUTES);
        if (Files.isDirectory(from)) {
            try (DirectoryStream<Path> children =
                    Files.newDirectoryStream(from, child -> !child.endsWith("target") && !child.endsWith(".git"))) {
                for (Path child : children) {
                    copySources(child, to.resolve(child.getFileName()));
                }
            }
        }
    }
}
