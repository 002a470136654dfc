package dev.tarn.shell;

import dev.tarn.JobRun;
import dev.tarn.Result;
import dev.tarn.Tarn;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "jobs", sortOptions = false, description = "Run a warehouse's jobs until Ctrl-C.")
final class JobsCommand implements Callable<Integer> {
    @Mixin
    private final EngineOptions engine = new EngineOptions();

    @Option(names = "--quiet", description = "Report only the runs that did not succeed.")
    private boolean quiet;

    private final Screen screen;
    private final OrderlyExit exit;

    JobsCommand(Screen screen, OrderlyExit exit) {
        this.screen = screen;
        this.exit = exit;
    }

    @Override
    public Integer call() {
        try (Tarn tarn = engine.builder()
                        .set("scheduler", true)
                        .onJobRun(this::report)
                        .open();
                Result jobs = tarn.query("SELECT count(*) FROM sys.jobs")) {
            long count = jobs.stream().toList().get(0).getLong(0);
            screen.say("Running %d job%s, and any that are created later. Ctrl-C stops."
                    .formatted(count, count == 1 ? "" : "s"));
            exit.awaitSignal();
        }
        return 0;
    }

    private void report(JobRun run) {
        if (!quiet || run.outcome() != JobRun.Outcome.SUCCEEDED) {
            screen.say(run.toString());
        }
    }
}
