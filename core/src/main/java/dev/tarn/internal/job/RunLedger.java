package dev.tarn.internal.job;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.settings.JobOptions;
import dev.tarn.internal.storage.catalog.JobFiles;
import dev.tarn.internal.storage.io.HeldLock;
import dev.tarn.internal.vector.table.change.NamedWriter;
import dev.tarn.internal.vector.table.change.Position;
import dev.tarn.internal.vector.table.lake.LakeTable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Records each run exactly once, and together with its effect. Its holder has the job's lock. Thread-safe.
 *
 * <p>A run that writes a table describes itself in its snapshot, as the position of a named writer, under the next number of
 * the job's sequence. The progress file follows. Whoever opens the ledger after a crash between the two finds a position that
 * is one ahead, and completes the record. Runs may compute side by side, but commit one at a time, so there is at most one.
 */
final class RunLedger implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger("dev.tarn.jobs");
    private static final Duration LONGEST_BACK_OFF = Duration.ofMinutes(10);

    private final JobFiles files;
    private final JobEngine engine;
    private final HeldLock lock;
    private final JobProgress progress;
    private final List<TickRun> unannounced = new ArrayList<>();
    private Job job;
    private volatile Schedule schedule;
    private @Nullable NamedWriter writer;

    /** Set while it is unknown what the files say. Only opening the ledger again can tell. */
    private boolean inDoubt;

    /**
     * What is recorded of a run.
     *
     * @param output the digest of its rows
     */
    record Entry(TickRun run, long output, boolean waitsForUpstream) {}

    RunLedger(JobFiles files, JobEngine engine, HeldLock lock, Job job) {
        this.files = files;
        this.engine = engine;
        this.lock = lock;
        this.job = job;
        this.schedule = job.schedule();
        this.progress = JobProgress.of(files, job);
    }

    /** Completes the record of a run whose process died after its commit. */
    synchronized void recover() {
        Optional.ofNullable(progress.target).flatMap(engine::table).ifPresent(table -> {
            writer = table.writable().openWriter(writerName());
            Position position = writer.position();
            if (isUnrecorded(position)) {
                table.latest().writable().settle();
                writer.complete(position);
                record(entryOf(position.offsets()));
            }
        });
    }

    /** Takes the job's latest definition, and shows {@code reader} the progress. */
    synchronized <T> T read(Job latest, BiFunction<JobProgress, Schedule, T> reader) {
        checkSound();
        schedule = latest.timing().equals(job.timing()) ? schedule : latest.schedule();
        job = latest;
        progress.through = Math.max(progress.through, job.born());
        return reader.apply(progress, schedule);
    }

    Duration intervalAfter(long tick) {
        return Duration.ofSeconds(schedule.next(tick) - tick);
    }

    /** Records a run if {@code committing}, which is given the properties for its snapshot, takes effect. */
    synchronized void commit(LakeTable table, Supplier<Entry> entry, Consumer<Map<String, String>> committing) {
        checkSound();
        NamedWriter named = writerOn(table);
        Position next = named.position().next(offsetsOf(entry.get()));
        Map<String, String> properties = named.begin(next);
        inDoubt = true;
        try {
            committing.accept(properties);
        } catch (RuntimeException e) {
            if (!isUnrecorded(named.position())) {
                inDoubt = false;
                throw e;
            }
            LOG.warn("Job {} has committed, but then failed: {}", job.name(), e.getMessage());
            table.latest().writable().settle();
        }
        named.complete(next);
        inDoubt = false;
        record(entry.get());
    }

    private NamedWriter writerOn(LakeTable table) {
        if (writer != null && table.name().equals(progress.target)) {
            return writer;
        }
        close();
        writer = table.writable().openWriter(writerName());
        progress.target = table.name();
        save();
        return writer;
    }

    private String writerName() {
        return "job-%.50s-%s".formatted(job.name(), job.id());
    }

    private boolean isUnrecorded(Position position) {
        return position.offsets().getOrDefault("run", 0L) > progress.sequence;
    }

    private Map<String, Long> offsetsOf(Entry entry) {
        TickRun run = entry.run();
        return Map.of(
                "run", progress.sequence + 1,
                "tick", run.tick(),
                "cause", (long) List.of(TickRun.Cause.values()).indexOf(run.cause()),
                "warned", run.outcome() == TickRun.Outcome.WARNED ? 1L : 0L,
                "attempts", (long) run.attempts(),
                "rows", run.rows(),
                "started", run.startedMillis(),
                "lag", run.lagMillis(),
                "process", run.process(),
                "output", entry.output());
    }

    private static Entry entryOf(Map<String, Long> offsets) {
        ToLongFunction<String> value = key -> offsets.getOrDefault(key, 0L);
        boolean warned = value.applyAsLong("warned") != 0;
        TickRun run = new TickRun(
                value.applyAsLong("tick"),
                List.of(TickRun.Cause.values()).get((int) value.applyAsLong("cause")),
                warned ? TickRun.Outcome.WARNED : TickRun.Outcome.SUCCEEDED,
                (int) value.applyAsLong("attempts"),
                value.applyAsLong("rows"),
                value.applyAsLong("started"),
                value.applyAsLong("lag"),
                0,
                value.applyAsLong("process"),
                warned ? "A check failed." : null);
        return new Entry(run, value.applyAsLong("output"), false);
    }

    /** Records a run that committed nothing. */
    synchronized void record(Entry entry) {
        checkSound();
        enter(entry);
        save();
    }

    /** Notes a failed attempt, and records the run if that was its last. Compensation needs no retries, as it comes round again. */
    synchronized void fail(TickRun run) {
        JobOptions options = job.settings();
        if (run.attempts() > options.retries() || run.cause() == TickRun.Cause.COMPENSATION) {
            record(new Entry(run, 0, false));
            return;
        }
        checkSound();
        long backOff = Math.min(
                options.retryDelay().toMillis() << Math.min(run.attempts() - 1, 20),
                Math.max(options.retryDelay().toMillis(), LONGEST_BACK_OFF.toMillis()));
        progress.retries.put(
                run.tick(),
                new JobProgress.Retry(
                        run.attempts(),
                        run.startedMillis() + run.durationMillis() + backOff,
                        String.valueOf(run.error())));
        save();
    }

    /** Drops all ticks before one. Of a vast backlog, only those of the last hour are listed. */
    synchronized void skipUpTo(long newest, Instant now) {
        checkSound();
        LongStream listed = schedule.between(
                Math.max(progress.through, newest - Duration.ofHours(1).toSeconds()), newest - 1);
        LongStream first = LongStream.of(schedule.next(progress.through));
        for (long tick : LongStream.concat(first, listed)
                .distinct()
                .filter(each -> !progress.ahead.contains(each))
                .toArray()) {
            JobProgress.Retry failing = progress.retries.get(tick);
            enter(new Entry(
                    new TickRun(
                            tick,
                            TickRun.Cause.SCHEDULE,
                            failing == null ? TickRun.Outcome.SKIPPED : TickRun.Outcome.FAILED,
                            failing == null ? 0 : failing.attempts(),
                            0,
                            now.toEpochMilli(),
                            Duration.between(
                                            schedule.instantOf(tick)
                                                    .plus(job.settings().delay()),
                                            now)
                                    .toMillis(),
                            0,
                            ProcessHandle.current().pid(),
                            failing == null ? null : failing.error()),
                    0,
                    false));
        }
        progress.through = schedule.previous(newest);
        progress.ahead.removeIf(tick -> tick <= progress.through);
        save();
    }

    synchronized void noteCompared(String inputs, Instant now) {
        checkSound();
        progress.inputsCompared = inputs;
        progress.comparedMillis = now.toEpochMilli();
        save();
    }

    private void enter(Entry entry) {
        TickRun run = entry.run();
        long tick = run.tick();
        long after = schedule.previous(tick);
        progress.retries.remove(tick);
        progress.waiting =
                entry.waitsForUpstream() ? progress.waiting.plus(after, tick) : progress.waiting.minus(after, tick);
        if (run.outcome().tookEffect()) {
            progress.applied = progress.applied.plus(after, tick);
            progress.holes = progress.holes.minus(after, tick);
        } else if (run.outcome() != TickRun.Outcome.SKIPPED
                && progress.applied.around(tick).isEmpty()) {
            progress.holes = progress.holes.plus(after, tick);
        }
        advance(run);
        if (run.outcome() != TickRun.Outcome.SKIPPED && !entry.waitsForUpstream()) {
            noteOutput(entry);
        }
        progress.add(run);
        unannounced.add(run);
    }

    private void advance(TickRun run) {
        if (run.cause() == TickRun.Cause.SCHEDULE) {
            progress.ahead.add(run.tick());
            while (progress.ahead.remove(schedule.next(progress.through))) {
                progress.through = schedule.next(progress.through);
            }
        } else if (run.cause() == TickRun.Cause.RERUN) {
            // Requests run one after the other. A tick that has just been applied no longer counts as missing, so look
            // by range.
            job.reruns().stream()
                    .filter(rerun -> progress.reached(rerun).tick() < run.tick() && run.tick() <= rerun.upTo())
                    .findFirst()
                    .ifPresent(rerun -> progress.reruns.put(
                            rerun.id(),
                            new JobProgress.Reached(
                                    run.tick(), progress.reached(rerun).done() + 1)));
        }
    }

    private void noteOutput(Entry entry) {
        JobOptions options = job.settings();
        TickRun run = entry.run();
        // An upsert of an old tick may have overwritten what later ones wrote, so they must follow it.
        if (options.tickColumn() == null
                && run.cause() != TickRun.Cause.SCHEDULE
                && run.outcome().tookEffect()) {
            progress.outputs.tailMap(run.tick(), false).replaceAll((tick, digest) -> 0L);
            progress.inputsCompared = "";
        }
        progress.outputs.put(run.tick(), entry.output());
        progress.outputs
                .headMap(progress.through - options.compensate().toSeconds(), true)
                .clear();
    }

    /** Returns the runs recorded since the last call. */
    synchronized List<TickRun> takeUnannounced() {
        List<TickRun> runs = inDoubt ? List.of() : List.copyOf(unannounced);
        unannounced.clear();
        return runs;
    }

    private void save() {
        inDoubt = true;
        progress.save(files, job);
        inDoubt = false;
    }

    private void checkSound() {
        if (inDoubt || !lock.isHeld()) {
            throw new TarnException(ErrorKind.IO, "The progress of job %s must be read again.".formatted(job.name()));
        }
    }

    @Override
    public synchronized void close() {
        if (writer != null) {
            writer.close();
            writer = null;
        }
    }
}
