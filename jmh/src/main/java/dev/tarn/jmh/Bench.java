package dev.tarn.jmh;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.jmh.engine.Engine;
import dev.tarn.jmh.engine.JdbcEngine;
import dev.tarn.jmh.engine.Peers;
import dev.tarn.jmh.engine.Renamed;
import dev.tarn.jmh.harness.Comparison;
import dev.tarn.jmh.harness.Workload;
import dev.tarn.jmh.lake.BenchmarkLake;
import dev.tarn.jmh.lake.ClusteredLake;
import dev.tarn.jmh.lake.LakeSize;
import dev.tarn.jmh.suite.ClientsSuite;
import dev.tarn.jmh.suite.CompactionSuite;
import dev.tarn.jmh.suite.EventsSuite;
import dev.tarn.jmh.suite.FloorSuite;
import dev.tarn.jmh.suite.FunctionsSuite;
import dev.tarn.jmh.suite.GrowthSuite;
import dev.tarn.jmh.suite.IngestSuite;
import dev.tarn.jmh.suite.JobsSuite;
import dev.tarn.jmh.suite.LeaderboardSuite;
import dev.tarn.jmh.suite.LoadSuite;
import dev.tarn.jmh.suite.MemorySuite;
import dev.tarn.jmh.suite.RemoteSuite;
import dev.tarn.jmh.suite.RerunSuite;
import dev.tarn.jmh.suite.ScansSuite;
import dev.tarn.jmh.suite.SearchSuite;
import dev.tarn.jmh.suite.ServiceSuite;
import dev.tarn.jmh.suite.StartSuite;
import dev.tarn.jmh.suite.TpchSuite;
import dev.tarn.jmh.suite.WriteSuite;
import java.io.PrintWriter;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command {@code tarn bench}. */
@Command(
        name = "tarn bench",
        sortOptions = false,
        subcommands = {
            ScansSuite.class,
            ServiceSuite.class,
            SearchSuite.class,
            FunctionsSuite.class,
            TpchSuite.class,
            WriteSuite.class,
            LoadSuite.class,
            CompactionSuite.class,
            IngestSuite.class,
            StartSuite.class,
            GrowthSuite.class,
            FloorSuite.class,
            RemoteSuite.class,
            RerunSuite.class,
            ClientsSuite.class,
            EventsSuite.class,
            JobsSuite.class,
            LeaderboardSuite.class,
            MemorySuite.class
        },
        description =
                "Times queries on Tarn and its peers, in one JVM and on the same files, and checks that their rows are equal. Prints median times.")
public final class Bench implements Callable<Integer> {
    @Option(names = "--only-tarn", description = "Leave out the peers, and so the check of rows.")
    private boolean onlyTarn;

    @Option(
            names = "--clustered",
            description =
                    "Give Tarn a copy of the lake that it wrote itself, sorted by device and time. The peers keep the stock layout.")
    private boolean clustered;

    @Option(
            names = "--versus",
            paramLabel = "NAME=VALUE",
            description = "Make the only peer a second Tarn with this setting.")
    private Map<String, String> versus = new LinkedHashMap<>();

    @Option(
            names = "--workload",
            paramLabel = Workload.LABEL,
            description = "Other queries on the lake, in place of the three lookups: analytics, dashboard or a file.")
    private @Nullable String workload;

    @Option(names = "--query", paramLabel = "N", split = ",", description = "Run only these queries, counted from 1.")
    private List<Integer> chosen = new ArrayList<>();

    @Option(names = "--lake", paramLabel = "DIRECTORY", description = "Where the lake is kept (${DEFAULT-VALUE}).")
    private Path directory = BenchmarkLake.defaultDirectory();

    @Option(names = "--events", paramLabel = "N", description = "The lake's size (${DEFAULT-VALUE}).")
    private long events = LakeSize.FULL_EVENTS;

    @Mixin
    private final Comparison comparison = new Comparison();

    public static void main(String[] arguments) {
        System.exit(run(new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8), arguments));
    }

    static int run(PrintWriter out, PrintWriter err, String... arguments) {
        return new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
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
        List<String> queries = Workload.named(workload, Workload.lookup());
        List<Integer> numbers = Workload.numbers(queries, chosen);
        comparison.check(events);
        BenchmarkLake lake = new BenchmarkLake(directory, LakeSize.of(events));
        lake.ensureBuilt(comparison::say);
        Path ours = clustered ? clusteredCopy(lake) : directory;
        if (clustered && workload == null) {
            comparison.note(ColdReads.measure(
                    ours, queries.get(0), lake.size().users(), comparison.threads, comparison.settings));
        }
        try (JdbcEngine tarn = JdbcEngine.tarn(ours, comparison.threads, comparison.settings);
                JdbcEngine twin = versus.isEmpty() ? null : JdbcEngine.tarn(ours, comparison.threads, twinSettings());
                Peers peers = onlyTarn || twin != null ? null : Peers.open(lake, comparison.threads)) {
            for (int number : numbers) {
                String label = String.valueOf(number);
                String sql = queries.get(number - 1);
                if (twin == null) {
                    comparison.run(
                            label, sql, tarn, rivals(peers, number), lake.size().users());
                } else {
                    comparison.runInTurns(
                            label,
                            sql,
                            tarn,
                            new Renamed("Tarn with " + versus, twin, true),
                            lake.size().users());
                }
            }
        }
        return comparison.finish();
    }

    private Map<String, String> twinSettings() {
        Map<String, String> settings = new LinkedHashMap<>(comparison.settings);
        settings.putAll(versus);
        return settings;
    }

    private Path clusteredCopy(BenchmarkLake stock) {
        ClusteredLake copy = ClusteredLake.beside(stock);
        copy.ensureBuilt(comparison::say);
        return copy.directory();
    }

    private List<Engine> rivals(@Nullable Peers peers, int query) {
        if (peers == null) {
            return List.of();
        }
        return workload == null && query == 1 ? peers.all() : List.of(peers.duckDb());
    }
}
