package dev.tarn.jmh.suite;

import dev.tarn.jmh.engine.Answer;
import dev.tarn.jmh.engine.JdbcEngine;
import dev.tarn.jmh.harness.Comparison;
import dev.tarn.jmh.harness.Report;
import dev.tarn.jmh.lake.ServiceLog;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.paimon.table.Table;
import org.apache.paimon.utils.FileIOUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "functions",
        description =
                "Times every scalar and aggregate function that DuckDB has too, and the common casts, on the same files. Checks that the values agree, and prints the slowest first.")
public final class FunctionsSuite implements Callable<Integer> {
    /** A zone whose clocks change, which is the harder case. */
    private static final String ZONE = "America/New_York";

    private static final int ROWS_COMPARED = 2_000;

    @Mixin
    private final Comparison comparison = new Comparison();

    @Option(
            names = "--function",
            paramLabel = "NAME",
            split = ",",
            description = "Time only these functions. The casts go by the name cast.")
    private List<String> chosen = new ArrayList<>();

    @Option(names = "--rows", paramLabel = "N", description = "Values for each call (${DEFAULT-VALUE}).")
    private long rows = 1_000_000;

    @Option(
            names = "--warm-ups",
            paramLabel = "N",
            description = "Runs of each call that are not timed (${DEFAULT-VALUE}).")
    private int warmUps = 3;

    @Option(names = "--runs", paramLabel = "N", description = "Timed runs of each call (${DEFAULT-VALUE}).")
    private int runs = 3;

    @Option(
            names = "--own-table",
            description = "Give DuckDB a table of its own in memory, so that it spends no time on Parquet.")
    private boolean ownTable;

    @Option(
            names = "--cpu",
            description = "Give each engine one thread and measure its CPU time, for a machine that has other work.")
    private boolean cpu;

    @Option(
            names = "--lake",
            paramLabel = "DIRECTORY",
            description = "Where the service log is kept (${DEFAULT-VALUE}).")
    private Path directory = ServiceLog.defaultDirectory();

    private final List<Timing> timings = new ArrayList<>();
    private final List<String> faults = new ArrayList<>();

    private record Timing(FunctionCall call, double ourMillis, double theirMillis) {}

    @Override
    public Integer call() throws Exception {
        if (runs <= 0 || warmUps < 0 || comparison.threads <= 0) {
            throw new IllegalArgumentException("--runs and --threads must be positive, and --warm-ups not negative.");
        }
        List<FunctionCall> calls = chosenCalls();
        Path scratch = Files.createTempDirectory("tarn-functions");
        try {
            Path samples = scratch.resolve("samples.parquet");
            new ServiceLog(directory, rows).writeSamples(samples, comparison::say);
            Path warehouse = scratch.resolve("warehouse");
            compare(calls, warehouse, ServiceLog.load(samples, "*", warehouse));
        } finally {
            FileIOUtils.deleteDirectory(scratch.toFile());
        }
        timings.sort(Comparator.comparingDouble(timing -> timing.theirMillis() / timing.ourMillis()));
        timings.forEach(timing ->
                comparison.add(timing.call().ours(), timing.ourMillis(), JdbcEngine.DUCKDB, timing.theirMillis()));
        int status = comparison.finish();
        faults.forEach(comparison::say);
        return faults.isEmpty() ? status : CommandLine.ExitCode.SOFTWARE;
    }

    private List<FunctionCall> chosenCalls() throws IOException {
        List<FunctionCall> all = FunctionCall.all();
        for (String name : chosen) {
            if (all.stream().noneMatch(call -> call.function().equals(name))) {
                throw new IllegalArgumentException(
                        "No call of '%s' is timed. A function goes by its own name, not an alias.".formatted(name));
            }
        }
        return all.stream()
                .filter(call -> chosen.isEmpty() || chosen.contains(call.function()))
                .toList();
    }

    private void compare(List<FunctionCall> calls, Path warehouse, Table table) throws SQLException {
        int threads = cpu ? 1 : comparison.threads;
        Map<String, String> settings = new LinkedHashMap<>(comparison.settings);
        settings.put("time_zone", ZONE);
        try (JdbcEngine tarn = JdbcEngine.tarn(warehouse, threads, settings);
                JdbcEngine duckDb = JdbcEngine.duckDb(List.of(table), threads)) {
            duckDb.execute("SET TimeZone = '%s'".formatted(ZONE));
            if (ownTable) {
                duckDb.execute(
                        "CREATE TABLE ops.own AS FROM %1$s; DROP VIEW %1$s; ALTER TABLE ops.own RENAME TO service_log"
                                .formatted(ServiceLog.TABLE));
            }
            if (chosen.isEmpty()) {
                FunctionCall.uncalled(calls, duckDb)
                        .forEach(name -> faults.add("functions.txt has no call of " + name));
            }
            // All are checked before any is timed, so that none is timed on code that was compiled for it alone.
            Map<FunctionCall, String> types = new LinkedHashMap<>();
            for (FunctionCall call : calls) {
                try {
                    types.put(call, check(call, tarn, duckDb));
                } catch (SQLException e) {
                    faults.add("%s failed: %s".formatted(call.ours(), e.getMessage()));
                }
            }
            for (Map.Entry<FunctionCall, String> call : types.entrySet()) {
                time(call.getKey(), call.getValue(), tarn, duckDb);
            }
        }
    }

    /** Compares a sample of the values, has Tarn compute them all, and returns their type. */
    private String check(FunctionCall call, JdbcEngine tarn, JdbcEngine duckDb) throws SQLException {
        String type = String.valueOf(
                tarn.query("SELECT typeof(%s) FROM %s WHERE id = 0".formatted(call.ours(), ServiceLog.TABLE))
                        .rows()
                        .get(0)
                        .get(0));
        if (call.agrees()) {
            checkAgreement(
                    call,
                    tarn.query(listing(call, call.ours(), type)),
                    duckDb.query(listing(call, call.theirs(), type)));
        }
        tarn.query(summary(call, call.ours(), type));
        return type;
    }

    private void time(FunctionCall call, String type, JdbcEngine tarn, JdbcEngine duckDb) throws SQLException {
        Timing timing = new Timing(
                call,
                medianMillis(tarn, summary(call, call.ours(), type)),
                medianMillis(duckDb, summary(call, call.theirs(), type)));
        comparison.say("%s: Tarn %s ms, DuckDB %s ms"
                .formatted(call.ours(), Report.figure(timing.ourMillis()), Report.figure(timing.theirMillis())));
        timings.add(timing);
    }

    /** Returns a query for values to compare. All but floating-point numbers are text, which the two drivers fetch alike. */
    private String listing(FunctionCall call, String sql, String type) {
        String value = (type.equals("DOUBLE") ? "%s" : "CAST(%s AS VARCHAR)").formatted(sql);
        return call.isAggregate()
                ? "SELECT service, %s FROM %s GROUP BY 1 ORDER BY 1".formatted(value, ServiceLog.TABLE)
                : "SELECT id, %s FROM %s WHERE id %% %d = 0 ORDER BY 1"
                        .formatted(value, ServiceLog.TABLE, rows / ROWS_COMPARED | 1);
    }

    /** Returns a query that needs every value, and does little else. An engine may find a mere count without them. */
    private static String summary(FunctionCall call, String sql, String type) {
        if (call.isAggregate()) {
            return "SELECT service, %s FROM %s GROUP BY 1".formatted(sql, ServiceLog.TABLE);
        }
        String summary = switch (type.split("[(<]", 2)[0]) {
            case "VARCHAR" -> "sum(strlen(%s))";
            case "VARBINARY" -> "sum(octet_length(%s))";
            case "ARRAY" -> "sum(len(%s))";
            case "MAP" -> "sum(cardinality(%s))";
            case "ROW" -> "bit_xor(hash(%s))";
            case "VARIANT" -> "count(%s)";
            default -> "max(%s)";
        };
        return "SELECT %s FROM %s".formatted(summary.formatted(sql), ServiceLog.TABLE);
    }

    private void checkAgreement(FunctionCall call, Answer ours, Answer theirs) {
        if (!ours.matches(theirs)) {
            faults.add(IntStream.range(
                            0, Math.min(ours.rows().size(), theirs.rows().size()))
                    .filter(row -> !ours.row(row).matches(theirs.row(row)))
                    .mapToObj(row -> "%s gives %s, and in DuckDB %s"
                            .formatted(
                                    call.ours(),
                                    ours.rows().get(row),
                                    theirs.rows().get(row)))
                    .findFirst()
                    .orElse(call.ours() + " gives another number of rows in DuckDB"));
        }
    }

    private double medianMillis(JdbcEngine engine, String sql) throws SQLException {
        long[] nanos = new long[warmUps + runs];
        for (int run = 0; run < nanos.length; run++) {
            long start = now();
            engine.query(sql);
            nanos[run] = now() - start;
        }
        Arrays.sort(nanos, warmUps, nanos.length);
        return nanos[warmUps + runs / 2] / 1e6;
    }

    /** With one thread DuckDB works in its caller's, so the CPU time of Java's threads covers both engines. It leaves out the collector. */
    private long now() {
        if (!cpu) {
            return System.nanoTime();
        }
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return Arrays.stream(threads.getAllThreadIds())
                .map(threads::getThreadCpuTime)
                .sum();
    }
}
