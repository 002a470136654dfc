package dev.tarn.jmh.suite;

import dev.tarn.JobRun;
import dev.tarn.Result;
import dev.tarn.Tarn;
import dev.tarn.jmh.harness.Comparison;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.paimon.utils.FileIOUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "jobs",
        description =
                "Runs 200 jobs at 15 seconds and 5 at one second, each of which commits to a table, and reports how late they start.")
public final class JobsSuite implements Callable<Integer> {
    private static final int SLOW_JOBS = 200;
    private static final int FAST_JOBS = 5;
    private static final int SLOW_SECONDS = 15;
    private static final long TARGET_MILLIS = 250;

    @Option(
            names = "--spread",
            description = "Spread the 200 jobs over their interval with STARTS, in place of one tick for all.")
    private boolean spread;

    @Mixin
    private final Comparison comparison = new Comparison();

    @Override
    public Integer call() throws Exception {
        Path lake = Files.createTempDirectory("tarn-jobs");
        Queue<JobRun> runs = new ConcurrentLinkedQueue<>();
        try (Tarn tarn = comparison
                .builder(lake)
                .set("scheduler", true)
                .set("time_zone", "UTC")
                .onJobRun(runs::add)
                .open()) {
            LocalDateTime measuredFrom = createJobs(tarn).plusSeconds((long) comparison.seconds);
            LocalDateTime end = measuredFrom.plusSeconds((long) comparison.seconds);
            Thread.sleep(
                    Duration.between(LocalDateTime.now(ZoneOffset.UTC), end).toMillis());
            while (isBehind(tarn, end)) {
                Thread.sleep(1000);
            }
            List<JobRun> measured = runs.stream()
                    .filter(run ->
                            !run.tick().isBefore(measuredFrom) && run.tick().isBefore(end))
                    .toList();
            if (measured.stream().anyMatch(run -> run.outcome() != JobRun.Outcome.SUCCEEDED || run.rows() == 0)) {
                throw new IllegalStateException("A run failed or wrote nothing.");
            }
            report("All", measured);
            report(
                    "15 s",
                    measured.stream()
                            .filter(run -> run.job().startsWith("slow"))
                            .toList());
            report(
                    "1 s",
                    measured.stream()
                            .filter(run -> run.job().startsWith("fast"))
                            .toList());
        } finally {
            FileIOUtils.deleteDirectoryQuietly(lake.toFile());
        }
        return comparison.finish();
    }

    /** Returns when the last was created. */
    private LocalDateTime createJobs(Tarn tarn) {
        tarn.execute(
                "CREATE TABLE orders AS SELECT localtimestamp + INTERVAL 1 MILLISECOND * (n * 20) AS ts, n % 10 AS shop, n % 97 AS amount FROM range(200000) AS r(n)");
        for (int job = 0; job < SLOW_JOBS + FAST_JOBS; job++) {
            String name = (job < SLOW_JOBS ? "slow_" : "fast_") + job;
            int seconds = job < SLOW_JOBS ? SLOW_SECONDS : 1;
            long now = Instant.now().getEpochSecond();
            long first = now - now % seconds + seconds + (spread ? job % seconds : 0);
            tarn.execute("CREATE TABLE %s (tick TIMESTAMP, shop BIGINT, amount BIGINT)".formatted(name));
            tarn.execute("""
                    CREATE JOB %1$s ON SCHEDULE EVERY %2$d SECOND STARTS ?
                    DO INSERT INTO %1$s SELECT :tick, shop, sum(amount) FROM orders WHERE ts >= :tick - INTERVAL %2$d SECOND AND ts < :tick GROUP BY shop""".formatted(name, seconds), Instant.ofEpochSecond(first));
        }
        return LocalDateTime.now(ZoneOffset.UTC);
    }

    private static boolean isBehind(Tarn tarn, LocalDateTime end) {
        try (Result behind = tarn.query("SELECT name FROM sys.jobs WHERE next_tick < ?", end)) {
            return behind.iterator().hasNext();
        }
    }

    private void report(String label, List<JobRun> runs) {
        long[] lags =
                runs.stream().mapToLong(run -> run.lag().toMillis()).sorted().toArray();
        long[] durations = runs.stream()
                .mapToLong(run -> run.duration().toMillis())
                .sorted()
                .toArray();
        comparison.note(String.format(
                Locale.ROOT,
                "%-4s %5d runs: %.1f%% start within %d ms. Lag p50 %d ms, p99 %d ms. Duration p50 %d ms, p99 %d ms.",
                label,
                lags.length,
                100.0 * Arrays.stream(lags).filter(lag -> lag <= TARGET_MILLIS).count() / lags.length,
                TARGET_MILLIS,
                lags[lags.length / 2],
                lags[lags.length * 99 / 100],
                durations[lags.length / 2],
                durations[lags.length * 99 / 100]));
    }
}
