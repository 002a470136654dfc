package dev.tarn.jmh.suite;

import dev.tarn.Result;
import dev.tarn.Tarn;
import dev.tarn.jmh.engine.JdbcEngine;
import dev.tarn.jmh.harness.Comparison;
import dev.tarn.jmh.lake.ServiceLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.paimon.utils.FileIOUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "load",
        description =
                "Loads the service log from a Parquet file with CREATE TABLE AS, beside DuckDB's COPY to zstd Parquet. Both engines have their default memory limits, and are opened anew for each run.")
public final class LoadSuite implements Callable<Integer> {
    /** The JVM is still compiling the writer for so many runs. */
    private static final int WARM_UPS = 3;

    private static final String FLAT_COLUMNS =
            "id, ts, service, host, level, trace_id, user_id, client_ip, url, status, latency_ms, price, message, body";

    @Mixin
    private final Comparison comparison = new Comparison();

    @Option(names = "--form", split = ",", description = "Some of ${COMPLETION-CANDIDATES}.")
    private List<Form> forms = List.of(Form.values());

    @Option(names = "--key", paramLabel = "COLUMNS", description = "The primary key (${DEFAULT-VALUE}).")
    private String key = "trace_id, id";

    @Option(names = "--rows", paramLabel = "N", description = "The log's size (${DEFAULT-VALUE}).")
    private long rows = 1_000_000;

    @Option(
            names = "--runs",
            paramLabel = "N",
            description = "Timed runs of each engine, after three that are not (${DEFAULT-VALUE}).")
    private int runs = 3;

    @Option(names = "--lake", paramLabel = "DIRECTORY", description = "Where the log is kept (${DEFAULT-VALUE}).")
    private Path directory = ServiceLog.defaultDirectory();

    enum Form {
        FLAT(FLAT_COLUMNS),
        NESTED(FLAT_COLUMNS + ", labels, tags, client"),
        KEYED(FLAT_COLUMNS);

        private final String columns;

        Form(String columns) {
            this.columns = columns;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** @param cpu that of the whole process */
    private record Run(Duration elapsed, Duration cpu) {}

    @FunctionalInterface
    private interface Work {
        void run() throws SQLException;
    }

    @Override
    public Integer call() throws Exception {
        if (rows <= 0 || runs <= 0 || comparison.threads <= 0) {
            throw new IllegalArgumentException("--rows, --runs and --threads must be positive.");
        }
        Path log = new ServiceLog(directory, rows).file(comparison::say);
        Path scratch = Files.createTempDirectory("tarn-load");
        try {
            for (Form form : forms) {
                compare(form, "SELECT %s FROM %s".formatted(form.columns, scan(log)), scratch);
            }
        } finally {
            FileIOUtils.deleteDirectory(scratch.toFile());
        }
        comparison.note("%,d rows, in a heap of %d MiB"
                .formatted(rows, Runtime.getRuntime().maxMemory() >> 20));
        return comparison.finish();
    }

    private void compare(Form form, String query, Path scratch) throws IOException, SQLException {
        Path warehouse = scratch.resolve(form.toString());
        Path copy = scratch.resolve(form + ".parquet");
        boolean keyed = form == Form.KEYED;
        String create = "CREATE TABLE log %s AS %s".formatted(keyed ? "(PRIMARY KEY (%s))".formatted(key) : "", query);
        String export = "COPY (%s %s) TO '%s' (COMPRESSION zstd)"
                .formatted(query, keyed ? "ORDER BY " + key : "", ServiceLog.escaped(copy));
        List<Run> ours = new ArrayList<>();
        List<Run> theirs = new ArrayList<>();
        for (int run = 0; run < WARM_UPS + runs; run++) {
            FileIOUtils.deleteDirectory(warehouse.toFile());
            Files.deleteIfExists(copy);
            try (Tarn tarn = comparison.builder(warehouse).open()) {
                ours.add(time(() -> tarn.execute(create)));
            }
            try (JdbcEngine duckDb = JdbcEngine.duckDb(List.of(), comparison.threads)) {
                theirs.add(time(() -> duckDb.execute(export)));
            }
            comparison.say("%s: Tarn %,d ms, DuckDB %,d ms"
                    .formatted(
                            form,
                            ours.get(run).elapsed().toMillis(),
                            theirs.get(run).elapsed().toMillis()));
        }
        requireSameRows(form, warehouse, copy);
        comparison.add(form.toString(), median(ours, Run::elapsed), JdbcEngine.DUCKDB, median(theirs, Run::elapsed));
        comparison.note(String.format(
                Locale.ROOT,
                "%s: Tarn took %,.0f ms of CPU and wrote %,d MB, and DuckDB %,.0f ms and %,d MB",
                form,
                median(ours, Run::cpu),
                bytesIn(warehouse) / 1_000_000,
                median(theirs, Run::cpu),
                bytesIn(copy) / 1_000_000));
    }

    private void requireSameRows(Form form, Path warehouse, Path copy) {
        String digest = "SELECT count(*) || ' ' || bit_xor(hash(%s)) FROM ".formatted(form.columns);
        try (Tarn tarn = comparison.builder(warehouse).open();
                Result equal = tarn.query("SELECT (%s log) = (%s %s)".formatted(digest, digest, scan(copy)))) {
            if (!equal.iterator().next().getBoolean(0)) {
                throw new IllegalStateException("The two engines wrote different rows.");
            }
        }
    }

    private static Run time(Work work) throws SQLException {
        Duration cpu = cpuTime();
        long start = System.nanoTime();
        work.run();
        return new Run(Duration.ofNanos(System.nanoTime() - start), cpuTime().minus(cpu));
    }

    private static Duration cpuTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
    }

    /** Leaves out the warm-up, and returns milliseconds. */
    private static double median(List<Run> all, Function<Run, Duration> measure) {
        List<Duration> times = all.stream().skip(WARM_UPS).map(measure).sorted().toList();
        return times.get(times.size() / 2).toNanos() / 1e6;
    }

    private static long bytesIn(Path path) throws IOException {
        try (Stream<Path> files = Files.walk(path)) {
            return files.filter(Files::isRegularFile)
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }

    private static String scan(Path file) {
        return "read_parquet('%s')".formatted(ServiceLog.escaped(file));
    }
}
