package dev.tarn.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** How a real process ended. */
record Run(int code, String out, String err) {
    static final Path ROOT =
            Path.of(System.getProperty("tarn.root")).toAbsolutePath().normalize();

    /** What a script leaves in the background is no longer our descendant once the script has ended. */
    private static final String END_JOBS = "trap 'kill $(jobs -p) 2>/dev/null' EXIT\n";

    /** Runs a command line in which {@code ./tarn} starts the classes under test, without the launcher and its build. */
    static Run bash(Path directory, String commandLine) throws IOException, InterruptedException {
        Path shim = Files.writeString(directory.resolve("tarn"), """
                #!/bin/sh
                exec "$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx128m -Duser.home="$PWD" $TARN_JAVA_OPTS \\
                  --enable-native-access=ALL-UNNAMED -Dsun.misc.unsafe.memory.access=allow dev.tarn.shell.Main "$@"
                """);
        assertThat(shim.toFile().setExecutable(true)).isTrue();
        return of(
                directory,
                commandLine,
                Map.of("CLASSPATH", System.getProperty("java.class.path"), "LC_ALL", "C.UTF-8"));
    }

    static Run of(Path directory, String commandLine, Map<String, String> environment)
            throws IOException, InterruptedException {
        // A file carries the command's characters whatever this JVM's locale.
        Path script = Files.writeString(directory.resolve(".command"), END_JOBS + commandLine);
        Path out = directory.resolve(".out");
        Path err = directory.resolve(".err");
        ProcessBuilder builder = new ProcessBuilder("bash", script.toString())
                .directory(directory.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().remove("JAVA_TOOL_OPTIONS");
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().putAll(environment);
        Process process = builder.start();
        try {
            process.getOutputStream().close();
            assertThat(process.waitFor(10, TimeUnit.MINUTES))
                    .as("%s ends", commandLine)
                    .isTrue();
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
        return new Run(process.exitValue(), Files.readString(out), Files.readString(err));
    }
}
