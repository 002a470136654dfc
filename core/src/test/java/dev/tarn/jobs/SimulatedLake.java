package dev.tarn.jobs;

import dev.tarn.JobResult;
import dev.tarn.JobRun;
import dev.tarn.Probes;
import dev.tarn.Script;
import dev.tarn.Tarn;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** A warehouse whose jobs go by a clock that the test moves. */
final class SimulatedLake implements AutoCloseable {
    final List<JobRun> runs = new CopyOnWriteArrayList<>();
    final List<JobResult> results = new CopyOnWriteArrayList<>();

    /** Runs whenever a statement evaluates {@code hook(tick)}, which gives that tick back. */
    volatile Consumer<LocalDateTime> hook = tick -> {};

    private final Path directory;
    private volatile Instant now;
    private Tarn tarn;

    SimulatedLake(Path directory, String start) {
        this.directory = directory;
        this.now = Instant.parse(start);
        open();
    }

    private void open() {
        tarn = Probes.open(
                Tarn.builder(directory)
                        .set("time_zone", "UTC")
                        .onJobRun(runs::add)
                        .onJobResult(results::add),
                () -> now);
        tarn.createFunction("hook", LocalDateTime.class, LocalDateTime.class, tick -> {
            hook.accept(tick);
            return tick;
        });
    }

    void restart() {
        close();
        open();
    }

    void execute(String script) {
        Script.of(script).statements().forEach(tarn::execute);
    }

    List<String> lines(String sql) {
        return Probes.lines(tarn, sql);
    }

    /** Returns a job's runs in the order of their record, as minutes and seconds and the outcome. */
    List<String> history(String job) {
        return lines("SELECT strftime(tick, '%M:%S ') || outcome FROM sys.job_runs WHERE job = '" + job + "'");
    }

    void pass(long seconds) {
        now = now.plusSeconds(seconds);
    }

    /** Moves the clock, and then has some jobs do what is due. */
    void run(long seconds, String... jobs) {
        pass(seconds);
        Arrays.stream(jobs).forEach(job -> Probes.runJob(tarn, job));
    }

    @Override
    public void close() {
        Probes.assertNothingHeld(tarn);
        tarn.close();
    }
}
