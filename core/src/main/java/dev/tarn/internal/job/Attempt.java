package dev.tarn.internal.job;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.result.RowValues;
import dev.tarn.internal.vector.table.lake.LakeTable;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One try at one tick, to which the engine reports as it goes. For one thread. */
public final class Attempt {
    private final String job;
    private final Step.Tick step;
    private final RunLedger ledger;
    private final JobHooks hooks;
    private final WriteGate gate;
    private final Instant started;
    private final List<String> failedChecks = new ArrayList<>();
    private long output;
    private boolean blocked;
    private boolean ended;

    Attempt(Job job, Step.Tick step, RunLedger ledger, Jobs jobs) {
        this.job = job.name();
        this.step = step;
        this.ledger = ledger;
        this.hooks = jobs.hooks();
        this.gate = jobs.writeGate();
        this.started = hooks.clock().instant();
    }

    public LocalDateTime tick() {
        return Schedule.reading(step.tick());
    }

    /** Returns whether the target may already have rows of this tick. */
    public boolean isRepeat() {
        return step.cause() != TickRun.Cause.SCHEDULE;
    }

    /** Takes the digest of the statement's rows, and returns false if they are what the tick gave before, so that the attempt ends. */
    public boolean proceedsWith(long digest) {
        output = digest;
        failedChecks.clear();
        ended = Objects.equals(step.knownOutput(), digest);
        return !ended;
    }

    public void checkFailed(Job.Check check, long rows) {
        failedChecks.add("Check %s (%s) failed%s."
                .formatted(check.name(), check.condition(), rows > 1 ? " for " + rows + " rows" : ""));
        blocked |= !check.warns();
    }

    /** Fails if a check forbids going on. */
    public void checkNotBlocked() {
        if (blocked) {
            throw new TarnException(ErrorKind.INVALID_DATA, String.join(" ", failedChecks));
        }
    }

    /** Writes once no more urgent run is waiting to. */
    public void writeByUrgency(Runnable checkCancelled, Runnable writing) {
        gate.pass(started.plus(ledger.intervalAfter(step.tick())), checkCancelled, writing);
    }

    /** Ends the attempt with a commit, which is given the properties for its snapshot. */
    public void commit(LakeTable table, long rows, Consumer<Map<String, String>> committing) {
        ledger.commit(table, () -> success(rows), committing);
        ended = true;
    }

    /** Ends it with a query's rows. */
    public void deliver(long count, Supplier<List<RowValues>> rows) {
        if (!hooks.resultHooks().isEmpty()) {
            JobHooks.Output result = new JobHooks.Output(job, tick(), rows.get());
            try {
                hooks.resultHooks().forEach(hook -> hook.accept(result));
            } catch (RuntimeException e) {
                throw new TarnException(ErrorKind.IO, "The hook for its result failed: " + e, e);
            }
        }
        succeed(count);
    }

    /** Ends it without a commit of the job's own. */
    public void succeed(long rows) {
        ledger.record(success(rows));
        ended = true;
    }

    void blockBy(String upstream) {
        String reason = "Job %s has not succeeded for this time.".formatted(upstream);
        ledger.record(new RunLedger.Entry(run(TickRun.Outcome.BLOCKED, 0, reason), 0, true));
    }

    void fail(TarnException failure) {
        if (blocked) {
            ledger.record(new RunLedger.Entry(run(TickRun.Outcome.BLOCKED, 0, failure.getMessage()), output, false));
        } else if (!ended) {
            ledger.fail(run(TickRun.Outcome.FAILED, 0, failure.getMessage()));
        }
    }

    private RunLedger.Entry success(long rows) {
        TickRun run = failedChecks.isEmpty()
                ? run(TickRun.Outcome.SUCCEEDED, rows, null)
                : run(TickRun.Outcome.WARNED, rows, String.join(" ", failedChecks));
        return new RunLedger.Entry(run, output, false);
    }

    private TickRun run(TickRun.Outcome outcome, long rows, @Nullable String error) {
        return new TickRun(
                step.tick(),
                step.cause(),
                outcome,
                step.attempt(),
                rows,
                started.toEpochMilli(),
                Duration.between(step.due(), started).toMillis(),
                Duration.between(started, hooks.clock().instant()).toMillis(),
                ProcessHandle.current().pid(),
                error);
    }
}
