package dev.tarn.jmh;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.jmh.engine.Engine;
import dev.tarn.jmh.engine.JdbcEngine;
import dev.tarn.jmh.engine.Peers;
import dev.tarn.jmh.lake.BenchmarkLake;
import dev.tarn.jmh.lake.LakeSize;
import java.io.PrintWriter;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command {@code tarn bench}. */
@Command(
        name = "tarn bench",
        sortOptions = false,
        description =
                "Times queries on Tarn and its peers, in one JVM and on the same files, and checks that their rows are equal. Prints median times.")
public final class Bench implements Callable<Integer> {
    @Option(names = "--only-tarn", description = "Leave out the peers, and so the check of rows.")
    private boolean onlyTarn;

    @Option(
            names = "--workload",
            paramLabel = "FILE",
            description = "Other queries on the lake, in place of the three lookups.")
    private @Nullable Path workload;

    @Option(names = "--query", paramLabel = "N", split = ",", description = "Run only these queries, counted from 1.")
    private List<Integer> chosen = new ArrayList<>();

    @Option(
            names = "--seconds",
            paramLabel = "N",
            description = "How long each engine warms up on a query, and then is timed (${DEFAULT-VALUE}).")
    private double seconds = 10;

    @Option(names = "--threads", paramLabel = "N", description = "Threads for each engine (${DEFAULT-VALUE}).")
    private int threads = Runtime.getRuntime().availableProcessors();

    @Option(names = "--set", paramLabel = "NAME=VALUE", description = "A setting for Tarn.")
    private Map<String, String> settings = new LinkedHashMap<>();

    @Option(names = "--lake", paramLabel = "DIRECTORY", description = "Where the lake is kept (${DEFAULT-VALUE}).")
    private Path directory = BenchmarkLake.defaultDirectory();

    @Option(names = "--events", paramLabel = "N", description = "The lake's size (${DEFAULT-VALUE}).")
    private long events = LakeSize.FULL_EVENTS;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private final PrintWriter out;
    private final PrintWriter err;
    private final Report report = new Report();

    private Bench(PrintWriter out, PrintWriter err) {
        this.out = out;
        this.err = err;
    }

    public static void main(String[] arguments) {
        System.exit(run(new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8), arguments));
    }

    static int run(PrintWriter out, PrintWriter err, String... arguments) {
        return new CommandLine(new Bench(out, err))
                .setOut(out)
                .setErr(err)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    err.println("Error: " + describe(failure));
                    return CommandLine.ExitCode.SOFTWARE;
                })
                .execute(arguments);
    }

    private static String describe(Throwable failure) {
        // JMH files a benchmark's own failure as suppressed by the cause of its exception.
        if (failure instanceof RunnerException
                && failure.getCause() != null
                && failure.getCause().getSuppressed().length > 0) {
            return describe(failure.getCause().getSuppressed()[0]);
        }
        return failure instanceof FileSystemException
                ? failure.toString()
                : Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    }

    @Override
    public Integer call() throws Exception {
        List<String> queries = workload == null ? Workload.lookup() : Workload.queries(Files.readString(workload));
        List<Integer> numbers = IntStream.rangeClosed(1, queries.size()).boxed().toList();
        if (!numbers.containsAll(chosen)) {
            throw new IllegalArgumentException("--query takes numbers from 1 to %d.".formatted(queries.size()));
        }
        if (seconds <= 0 || threads <= 0 || events < LakeSize.FEWEST_EVENTS) {
            throw new IllegalArgumentException("--seconds and --threads must be positive, and --events at least %d."
                    .formatted(LakeSize.FEWEST_EVENTS));
        }
        BenchmarkLake lake = new BenchmarkLake(directory, LakeSize.of(events));
        lake.ensureBuilt(err::println);
        try (JdbcEngine tarn = JdbcEngine.tarn(lake, threads, settings);
                Peers peers = onlyTarn ? null : Peers.open(lake, threads)) {
            for (int number : chosen.isEmpty() ? numbers : chosen) {
                compare(
                        number,
                        queries.get(number - 1),
                        tarn,
                        peers,
                        lake.size().users());
            }
        }
        report.print(out);
        return CommandLine.ExitCode.OK;
    }

    private void compare(int number, String sql, Engine tarn, @Nullable Peers peers, int users) throws RunnerException {
        Trial ours = new Trial(tarn, sql, users);
        double ourMillis = time(number, tarn, ours);
        if (peers == null) {
            report.addAlone(number, ourMillis);
            return;
        }
        for (Engine peer : (workload == null && number == 1) ? peers.all() : List.of(peers.duckDb())) {
            Trial theirs = new Trial(peer, sql, users);
            double theirMillis = time(number, peer, theirs);
            report.add(
                    number,
                    ourMillis,
                    peer.name(),
                    theirMillis,
                    ours.requireSameAnswers(theirs),
                    peer.equals(peers.duckDb()));
        }
    }

    private double time(int number, Engine engine, Trial trial) throws RunnerException {
        double millis = QueryBenchmark.medianMillis(trial, Duration.ofMillis((long) (seconds * 1000)));
        err.printf(Locale.ROOT, "Query %d, %s: %.2f ms%n", number, engine.name(), millis);
        return millis;
    }
}
