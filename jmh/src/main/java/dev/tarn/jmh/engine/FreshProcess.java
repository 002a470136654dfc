package dev.tarn.jmh.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.jmh.lake.BenchmarkLake;
import dev.tarn.jmh.lake.LakeTables;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Starts a process for each query, and takes the first cell of each line that it prints, after a header, as the answer. */
public record FreshProcess(String name, List<String> command) implements Engine {
    /** Runs the launcher's shell. */
    public static FreshProcess tarn(Path launcher, BenchmarkLake lake, int threads) {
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
        List<String> all = new ArrayList<>(command);
        all.add(sql.replace(":user", "'" + BenchmarkLake.userId(user) + "'"));
        return () -> {
            Process process = new ProcessBuilder(all)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try (BufferedReader output = process.inputReader(UTF_8)) {
                Answer answer = new Answer(output.lines()
                        .skip(1)
                        .map(line -> List.<@Nullable Object>of(line.split(",", 2)[0]))
                        .toList());
                if (process.waitFor() != 0) {
                    throw new IOException("This failed: " + String.join(" ", all));
                }
                return answer;
            }
        };
    }
}
