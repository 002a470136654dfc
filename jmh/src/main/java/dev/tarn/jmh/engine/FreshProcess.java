package dev.tarn.jmh.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.jmh.lake.BenchmarkLake;
import dev.tarn.jmh.lake.LakeTables;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Starts a process for each query, and takes the first cell of each line that it prints, after a header, as the answer. */
public record FreshProcess(String name, List<String> command) implements Engine {
    private static final Pattern HIGH_WATER_MARK = Pattern.compile("VmHWM:\\s*(\\d+) kB");

    /** Runs the launcher's shell. */
    public static FreshProcess tarn(BenchmarkLake lake, int threads) {
        Path launcher = Path.of(System.getProperty("tarn.root", "."), "tarn").toAbsolutePath();
        return new FreshProcess(
                "Tarn",
                List.of(
                        launcher.toString(),
                        "sql",
                        lake.directory().toString(),
                        "--format=csv",
                        "--set=threads=" + threads,
                        "-e"));
    }

    /** Runs {@link DuckDbOnce} in a new JVM. */
    public static FreshProcess duckDb(BenchmarkLake lake, int threads) {
        return new FreshProcess(
                JdbcEngine.DUCKDB,
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        DuckDbOnce.class.getName(),
                        lake.directory().resolve(LakeTables.DATABASE + ".db").toString(),
                        String.valueOf(threads)));
    }

    @Override
    public Callable<Answer> prepare(String sql, int user) {
        return () -> {
            Process process = builder(sql, user).start();
            try (BufferedReader output = process.inputReader(UTF_8)) {
                Answer answer = new Answer(output.lines()
                        .skip(1)
                        .map(line -> List.<@Nullable Object>of(line.split(",", 2)[0]))
                        .toList());
                awaitSuccess(process);
                return answer;
            }
        };
    }

    /** Runs a script, and returns the last high-water mark of resident memory that Linux showed for the process. */
    public long peakKibibytes(String script) throws IOException, InterruptedException {
        Process process = builder(script, 0)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        long peak = 0;
        try {
            while (!process.waitFor(20, TimeUnit.MILLISECONDS)) {
                Matcher mark = HIGH_WATER_MARK.matcher(
                        Files.readString(Path.of("/proc", Long.toString(process.pid()), "status")));
                peak = mark.find() ? Long.parseLong(mark.group(1)) : peak;
            }
        } catch (IOException e) {
            // Its entry goes as it ends.
            if (peak == 0) {
                throw e;
            }
        }
        awaitSuccess(process);
        return peak;
    }

    private ProcessBuilder builder(String sql, int user) {
        List<String> all = new ArrayList<>(command);
        all.add(sql.replace(":user", "'" + BenchmarkLake.userId(user) + "'"));
        return new ProcessBuilder(all).redirectError(ProcessBuilder.Redirect.DISCARD);
    }

    private void awaitSuccess(Process process) throws IOException, InterruptedException {
        if (process.waitFor() != 0) {
            throw new IOException("%s's process ended with the code %d.".formatted(name, process.exitValue()));
        }
    }
}
