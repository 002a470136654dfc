package dev.tarn.jmh.harness;

import static java.util.Objects.requireNonNull;

import dev.tarn.Tarn;
import dev.tarn.jmh.engine.Engine;
import dev.tarn.jmh.lake.BenchmarkLake;
import dev.tarn.jmh.lake.ClusteredLake;
import dev.tarn.jmh.lake.LakeSize;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What the suites that run in one JVM share: their options, and the timing of one query beside its peers. */
public final class Comparison {
    private static final int TURNS = 5;

    @Option(
            names = "--seconds",
            paramLabel = "N",
            description = "How long each engine warms up on a query, and then is timed (${DEFAULT-VALUE}).")
    public double seconds = 10;

    @Option(names = "--threads", paramLabel = "N", description = "Threads for each engine (${DEFAULT-VALUE}).")
    public int threads = Runtime.getRuntime().availableProcessors();

    @Option(names = "--set", paramLabel = "NAME=VALUE", description = "A setting for Tarn.")
    public Map<String, String> settings = new LinkedHashMap<>();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    private Report report = new Report();

    public Comparison() {}

    /** Takes another default for {@code --seconds}. */
    public Comparison(double seconds) {
        this.seconds = seconds;
    }

    public void check(long events) {
        if (seconds <= 0 || threads <= 0 || events < LakeSize.FEWEST_EVENTS) {
            throw new IllegalArgumentException("--seconds and --threads must be positive, and --events at least %d."
                    .formatted(LakeSize.FEWEST_EVENTS));
        }
    }

    /** Times a query on Tarn and then on each peer, and fails if their rows differ. */
    public void run(String label, String sql, Engine tarn, List<Engine> peers, int users) throws RunnerException {
        Trial ours = new Trial(tarn, sql, users);
        double ourMillis = time(label, tarn, ours);
        if (peers.isEmpty()) {
            report.addAlone(label, ourMillis);
        }
        for (Engine peer : peers) {
            Trial theirs = new Trial(peer, sql, users);
            double theirMillis = time(label, peer, theirs);
            report.add(new Report.Ratio(
                    label,
                    ourMillis,
                    peer.name(),
                    theirMillis,
                    peer.givesSameRows() ? ours.requireSameAnswers(theirs) : 0));
        }
    }

    /**
     * Times a query on two Tarns, in short turns. They share compiled code, so whichever went first for long would warm
     * the other up.
     */
    public void runInTurns(String label, String sql, Engine tarn, Engine twin, int users) throws RunnerException {
        List<Trial> trials = List.of(new Trial(tarn, sql, users), new Trial(twin, sql, users));
        double[][] medians = new double[trials.size()][TURNS];
        for (int turn = 0; turn < TURNS; turn++) {
            for (int i = 0; i < trials.size(); i++) {
                int next = (i + turn) % trials.size();
                medians[next][turn] = QueryBenchmark.medianMillis(
                        trials.get(next), Duration.ofMillis((long) (seconds * 1000 / TURNS) + 1));
            }
        }
        Arrays.stream(medians).forEach(Arrays::sort);
        say("Query %s is done".formatted(label));
        report.add(new Report.Ratio(
                label,
                medians[0][TURNS / 2],
                twin.name(),
                medians[1][TURNS / 2],
                twin.givesSameRows() ? trials.get(0).requireSameAnswers(trials.get(1)) : 0));
    }

    private double time(String label, Engine engine, Trial trial) throws RunnerException {
        double outside = QueryBenchmark.medianMillis(trial, Duration.ofMillis((long) (seconds * 1000)));
        double millis = trial.ownMedianMillis().orElse(outside);
        say(String.format(Locale.ROOT, "Query %s, %s: %.2f ms", label, engine.name(), millis));
        return millis;
    }

    /** Starts to open a warehouse with the threads and settings that were asked for. */
    public Tarn.Builder builder(Path warehouse) {
        Tarn.Builder builder = Tarn.builder(warehouse).set("threads", threads);
        settings.forEach(builder::set);
        return builder;
    }

    /** Repeats some work for as long as a query would warm up. */
    public void warmUp(Callable<?> work) throws Exception {
        long start = System.nanoTime();
        do {
            work.call();
        } while (System.nanoTime() - start < seconds * 1e9);
    }

    /** Reports work that was done once by each, with the same outcome. */
    public void add(String label, double tarnMillis, String peer, double peerMillis) {
        report.add(new Report.Ratio(label, tarnMillis, peer, peerMillis, 1));
    }

    /** Says how fast a writer was, and returns its time in milliseconds. */
    public double announceWrite(String writer, long rows, Duration time) {
        double millis = time.toNanos() / 1e6;
        say(String.format(Locale.ROOT, "%s: %,.0f rows a second", writer, rows * 1000 / millis));
        return millis;
    }

    /** Adds a line below the report's table. */
    public void note(String line) {
        report.note(line);
    }

    public void say(String progress) {
        requireNonNull(command).commandLine().getErr().println(progress);
    }

    /** Returns the stock lake at its full size, in its usual place. */
    public BenchmarkLake fullLake() throws Exception {
        check(LakeSize.FULL_EVENTS);
        BenchmarkLake lake = new BenchmarkLake(BenchmarkLake.defaultDirectory(), LakeSize.of(LakeSize.FULL_EVENTS));
        lake.ensureBuilt(this::say);
        return lake;
    }

    /** Returns the directory of its clustered copy. */
    public Path clusteredLake() throws Exception {
        ClusteredLake copy = ClusteredLake.beside(fullLake());
        copy.ensureBuilt(this::say);
        return copy.directory();
    }

    /** Prints what has been reported so far under a title, and begins another table. */
    public void endTable(String title) {
        requireNonNull(command).commandLine().getOut().printf("%n%s%n", title);
        finish();
        report = new Report();
    }

    public int finish() {

        report.print(requireNonNull(command).commandLine().getOut());
        return CommandLine.ExitCode.OK;
    }
}
