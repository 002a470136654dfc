package dev.tarn.jmh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tarn.jmh.results.ReportCommand;
import dev.tarn.jmh.results.ReportOptions;
import dev.tarn.jmh.results.Results;
import dev.tarn.jmh.results.Series;
import dev.tarn.jmh.results.State;
import dev.tarn.jmh.states.ClassPaths;
import dev.tarn.jmh.states.EngineOptions;
import dev.tarn.jmh.states.PreparedWorkload;
import dev.tarn.jmh.states.Rounds;
import dev.tarn.jmh.states.WorkloadOptions;
import dev.tarn.jmh.suite.ClientsSuite;
import dev.tarn.jmh.suite.CompactionSuite;
import dev.tarn.jmh.suite.EventsSuite;
import dev.tarn.jmh.suite.FirstPageSuite;
import dev.tarn.jmh.suite.FloorSuite;
import dev.tarn.jmh.suite.FunctionsSuite;
import dev.tarn.jmh.suite.GrowthSuite;
import dev.tarn.jmh.suite.IngestSuite;
import dev.tarn.jmh.suite.JobsSuite;
import dev.tarn.jmh.suite.LeaderboardSuite;
import dev.tarn.jmh.suite.LoadSuite;
import dev.tarn.jmh.suite.MetadataSuite;
import dev.tarn.jmh.suite.RemoteSuite;
import dev.tarn.jmh.suite.RerunSuite;
import dev.tarn.jmh.suite.ScansSuite;
import dev.tarn.jmh.suite.SearchSuite;
import dev.tarn.jmh.suite.WriteSuite;
import java.io.PrintWriter;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.paimon.utils.FileIOUtils;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The command {@code tarn bench}. */
@Command(
        name = "tarn bench",
        sortOptions = false,
        subcommands = {
            ReportCommand.class,
            FirstPageSuite.class,
            ScansSuite.class,
            SearchSuite.class,
            FunctionsSuite.class,
            WriteSuite.class,
            LoadSuite.class,
            CompactionSuite.class,
            IngestSuite.class,
            GrowthSuite.class,
            MetadataSuite.class,
            FloorSuite.class,
            RemoteSuite.class,
            RerunSuite.class,
            ClientsSuite.class,
            EventsSuite.class,
            JobsSuite.class,
            LeaderboardSuite.class
        },
        description =
                "Times workloads on Tarn and its peers on a first run, uncached and warm, and checks that their rows are equal. Each engine has JVMs of its own. Prints Markdown tables.")
public final class Bench implements Callable<Integer> {
    @Mixin
    private final WorkloadOptions workloads = new WorkloadOptions();

    @Mixin
    private final Rounds rounds = new Rounds();

    @Mixin
    private final EngineOptions engines = new EngineOptions();

    @Option(
            names = "--results",
            paramLabel = "FILE",
            description = "Where to write every measurement. The default is results.tsv, beside the lake.")
    private @Nullable Path results;

    @Mixin
    private final ReportOptions report = new ReportOptions();

    @Spec
    private @Nullable CommandSpec command;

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
        rounds.check();
        engines.check();
        CommandLine line = requireNonNull(command).commandLine();
        Consumer<String> progress = line.getErr()::println;
        Path file = results == null ? workloads.beside("results.tsv") : results.toAbsolutePath();
        Files.createDirectories(file.getParent());
        List<Series> series = new ArrayList<>();
        Path scratch = Files.createTempDirectory("tarn-bench");
        try {
            for (PreparedWorkload workload :
                    workloads.prepare(scratch, engines.hasDuckDb() && rounds.has(State.WARM), progress)) {
                series.addAll(rounds.measure(workload, engines, scratch, progress));
                // A later workload's failure does not lose these.
                new Results(notes(line), series).write(file);
            }
        } finally {
            FileIOUtils.deleteDirectory(scratch.toFile());
        }
        progress.accept("The measurements are in " + file);
        report.report(List.of(file), line.getOut());
        return CommandLine.ExitCode.OK;
    }

    /** Says what the figures depend on. Paths are left out, since they mean nothing on another machine. */
    private static List<String> notes(CommandLine line) {
        String options = line.getParseResult().matchedOptionsSet().stream()
                .filter(option ->
                        option.type() != Path.class && !option.longestName().equals("--baseline"))
                .map(option -> option.typeInfo().isBoolean()
                        ? option.longestName()
                        : option.longestName() + "=" + String.join(",", option.originalStringValues()))
                .collect(Collectors.joining(" "));
        List<String> notes = new ArrayList<>();
        notes.add("JDK %s on %s %s, with %d cores. Options: %s."
                .formatted(
                        System.getProperty("java.version"),
                        System.getProperty("os.name"),
                        System.getProperty("os.arch"),
                        Runtime.getRuntime().availableProcessors(),
                        options.isEmpty() ? "none" : options));
        if (!ClassPaths.areExact()) {
            notes.add("The launcher did not start this run, so Tarn had the benchmark's other jars too.");
        }
        return notes;
    }
}
