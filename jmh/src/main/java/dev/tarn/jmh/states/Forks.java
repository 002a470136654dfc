package dev.tarn.jmh.states;

import dev.tarn.jmh.fork.Outcome;
import dev.tarn.jmh.fork.PassBenchmark;
import dev.tarn.jmh.fork.Script;
import dev.tarn.jmh.fork.ScriptRunner;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** Runs a script in a new JVM, which has one engine's jars and only the flags of its state. */
final class Forks {
    private final Path scriptFile;
    private final Path outcomeFile;
    private final Path log;

    /** What a JVM measured, and when it was started. */
    record Finished(Instant start, Outcome outcome) {}

    Forks(Path scratch) {
        scriptFile = scratch.resolve("script");
        outcomeFile = scratch.resolve("outcome");
        log = scratch.resolve("log");
    }

    /** Starts a plain JVM, as an application would. JMH's own start would be counted in the time to the first rows. */
    Finished launch(Contender contender, Script script) throws Exception {
        prepare(contender, script);
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(contender.flags());
        command.addAll(List.of(
                "-cp",
                ClassPaths.withRunner(contender.classPath()),
                ScriptRunner.class.getName(),
                scriptFile.toString(),
                outcomeFile.toString()));
        Instant start = Instant.now();
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            if (process.waitFor() != 0) {
                throw failure(contender, Files.readString(log).strip());
            }
        } finally {
            process.destroyForcibly();
        }
        return new Finished(start, Outcome.read(outcomeFile));
    }

    /** Has JMH fork once. Forks are asked for singly so that the engines can take turns. */
    Finished fork(Contender contender, Script script) throws Exception {
        prepare(contender, script);
        Options options = new OptionsBuilder()
                .include(PassBenchmark.class.getName())
                .param("script", scriptFile.toString())
                .param("outcome", outcomeFile.toString())
                .forks(1)
                .jvmArgs(contender.flags().toArray(String[]::new))
                .warmupIterations(script.warmUps())
                .measurementIterations(script.passes().size() - script.warmUps())
                .shouldFailOnError(true)
                .output(log.toString())
                .build();
        // JMH has no option for a fork's class path, and takes it from this property.
        String own = System.setProperty(ClassPaths.OWN, ClassPaths.withJmh(contender.classPath()));
        Instant start = Instant.now();
        try {
            new Runner(options).runSingle();
        } catch (RunnerException e) {
            // JMH files a benchmark's own failure as suppressed by the cause of its exception.
            Throwable[] failures =
                    e.getCause() == null ? new Throwable[0] : e.getCause().getSuppressed();
            throw failure(
                    contender,
                    failures.length > 0 && failures[0] instanceof SQLException refusal
                            ? String.valueOf(refusal.getMessage())
                            : e.getMessage() + "\n" + Files.readString(log).strip());
        } finally {
            System.setProperty(ClassPaths.OWN, own);
        }
        return new Finished(start, Outcome.read(outcomeFile));
    }

    private void prepare(Contender contender, Script script) throws IOException {
        Files.deleteIfExists(outcomeFile);
        script.write(scriptFile);
        // Otherwise the engine that goes first would pay to bring the files into the operating system's cache.
        try (Stream<Path> paths = Files.walk(contender.data(), FileVisitOption.FOLLOW_LINKS)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                Files.copy(file, OutputStream.nullOutputStream());
            }
        }
    }

    private static IOException failure(Contender contender, String cause) {
        return new IOException("%s failed. %s".formatted(contender.name(), cause));
    }
}
