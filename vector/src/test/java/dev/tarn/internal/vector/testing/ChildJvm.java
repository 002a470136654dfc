package dev.tarn.internal.vector.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Another process, running a test's {@code main} method. */
public final class ChildJvm implements AutoCloseable {
    private final Process process;

    public ChildJvm(Class<?> main, List<String> flags, Object... arguments) throws IOException {
        this(List.of(), main, flags, arguments);
    }

    /** Starts it through a command that runs its arguments, such as {@code env}. */
    public ChildJvm(List<String> wrapper, Class<?> main, List<String> flags, Object... arguments) throws IOException {
        List<String> command = new ArrayList<>(wrapper);
        command.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(flags);
        command.add(main.getName());
        Arrays.stream(arguments).map(String::valueOf).forEach(command::add);
        this.process = new ProcessBuilder(command).redirectErrorStream(true).start();
    }

    /** Returns the flags that take the jars with some word in their path off the class path. */
    public static List<String> withoutJars(String word) {
        return List.of(
                "-cp",
                Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                        .filter(jar -> !jar.contains(word))
                        .collect(Collectors.joining(File.pathSeparator)));
    }

    /** Waits for it to succeed, and returns what it printed. */
    public String output() throws IOException, InterruptedException {
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    /** Waits for it to end in any way, and returns its exit status. */
    public int exitStatus() throws IOException, InterruptedException {
        process.getInputStream().transferTo(OutputStream.nullOutputStream());
        return process.waitFor();
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Returns the next line that it prints, or null once it has ended. */
    public String nextLine() throws IOException {
        return process.inputReader(UTF_8).readLine();
    }

    /** Ends it as {@code kill -9} does, and waits until it is gone. What it has printed can still be read. */
    public void kill() throws InterruptedException {
        process.toHandle().destroyForcibly();
        process.waitFor();
    }

    /** In a child: waits until {@code count} processes have called this with the same directory. */
    public static void meet(Path directory, int count) throws IOException, InterruptedException {
        Files.createTempFile(Files.createDirectories(directory), "ready", "");
        while (directory.toFile().list().length < count) {
            Thread.sleep(1);
        }
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
