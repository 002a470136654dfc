package dev.tarn.internal.job;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.settings.JobOptions;
import dev.tarn.internal.settings.Settings;
import dev.tarn.internal.sql.statement.JobStatement;
import dev.tarn.internal.storage.catalog.JobFiles;
import dev.tarn.internal.storage.io.HeldLock;
import dev.tarn.internal.vector.data.failure.Suggestions;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.cast.JavaValues;
import dev.tarn.internal.vector.expression.cast.ValueText;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries out the statements that change jobs. They run under one lock, so that no two can close a cycle between them. */
public final class JobEditor {
    static final int MOST_JOBS = 1000;

    private static final int MOST_COMPENSATED_TICKS = 1000;
    private static final int MOST_RERUN_TICKS = 1_000_000;
    private static final long LOCK_POLL_NANOS = 10_000_000;

    private final Jobs jobs;
    private final JobFiles files;
    private final String database;
    private final ZoneId sessionZone;
    private final Runnable checkCancelled;

    JobEditor(Jobs jobs, String database, ZoneId sessionZone, Runnable checkCancelled) {
        this.jobs = jobs;
        this.files = jobs.files();
        this.database = database;
        this.sessionZone = sessionZone;
        this.checkCancelled = checkCancelled;
    }

    @SuppressWarnings("try")
    public void apply(JobStatement statement) {
        try (HeldLock lock = await(files::tryLockDefinitions)) {
            Optional<Job> known = Job.find(files, statement.name());
            if (statement instanceof JobStatement.Create create) {
                if (known.isEmpty()) {
                    store(create(create));
                } else if (!create.ifNotExists()) {
                    throw new TarnException(
                            ErrorKind.ALREADY_EXISTS,
                            "Job %s already exists. ALTER JOB changes it.".formatted(create.name()));
                }
            } else if (known.isPresent()) {
                change(known.get(), statement);
            } else if (!(statement instanceof JobStatement.Drop drop && drop.ifExists())) {
                throw missing(statement.name());
            }
        }
    }

    private void change(Job job, JobStatement statement) {
        if (statement instanceof JobStatement.Alter alter) {
            store(sound(altered(job, alter.clauses())));
        } else if (statement instanceof JobStatement.Pause pause) {
            store(job.with(pause.paused(), job.reruns()));
        } else if (statement instanceof JobStatement.Rerun rerun) {
            store(withRerun(job, rerun));
        } else {
            drop(job);
        }
    }

    private void store(Job job) {
        files.write(job.name(), Job.FILE, job);
        files.markChanged();
    }

    private Job create(JobStatement.Create create) {
        if (!Job.isName(create.name())) {
            throw invalid("%s cannot name a job: a name has 1 to 100 letters, digits, hyphens and underscores."
                    .formatted(ValueText.quote(create.name())));
        }
        if (files.names().size() >= MOST_JOBS) {
            throw new TarnException(ErrorKind.LIMIT_EXCEEDED, "A warehouse has at most 1,000 jobs.");
        }
        Schedule.Timing timing = timingOf(requireNonNull(create.clauses().timing()), sessionZone);
        long now = new Schedule(timing).reachedAt(jobs.hooks().clock().instant());
        String id = HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits());
        Job blank = new Job(
                JobFiles.VERSION,
                create.name(),
                id,
                database,
                timing,
                timing.starts() == null ? now : timing.starts() - 1,
                Map.of(),
                List.of(),
                "",
                null,
                false,
                List.of());
        return sound(altered(blank, create.clauses()));
    }

    private Job altered(Job job, JobStatement.Clauses clauses) {
        Map<String, String> options = new TreeMap<>(job.options());
        options.putAll(clauses.options());
        Map<String, Job.Check> checks = new LinkedHashMap<>();
        job.checks().forEach(check -> checks.put(check.name(), check));
        for (String name : clauses.droppedChecks()) {
            if (checks.remove(name) == null) {
                throw new TarnException(ErrorKind.NOT_FOUND, "Job %s has no check '%s'.".formatted(job.name(), name));
            }
        }
        for (JobStatement.Check check : clauses.checks()) {
            if (checks.put(check.name(), new Job.Check(check.name(), check.condition(), check.warns())) != null) {
                throw new TarnException(
                        ErrorKind.ALREADY_EXISTS,
                        "Job %s already has a check '%s'.".formatted(job.name(), check.name()));
            }
        }
        Schedule.Timing timing = clauses.timing() == null ? job.timing() : timingOf(clauses.timing(), job.zone());
        if (!ZoneId.of(timing.zone()).normalized().equals(job.zone().normalized())) {
            throw invalid(
                    "A job's time zone cannot change, since its ticks would repeat or be lost. Drop it and create it again.");
        }
        return new Job(
                JobFiles.VERSION,
                job.name(),
                job.id(),
                clauses.sql() == null ? job.database() : database,
                timing,
                timing.starts() == null ? job.born() : Math.max(job.born(), timing.starts() - 1),
                options,
                List.copyOf(checks.values()),
                Objects.requireNonNullElse(clauses.sql(), job.sql()),
                job.target(),
                job.paused(),
                job.reruns());
    }

    private static Schedule.Timing timingOf(JobStatement.Timing written, ZoneId otherwise) {
        ZoneId zone = written.zone() == null
                ? otherwise
                : Settings.parse(Map.of("time_zone", written.zone())).timeZone();
        return new Schedule.Timing(
                written.everySeconds(),
                written.cron(),
                zone.getId(),
                written.starts() == null ? null : Schedule.tickOf(readingOf(written.starts(), zone)));
    }

    private static LocalDateTime readingOf(Expr.Literal time, ZoneId zone) {
        if (!(JavaValues.toJava(JavaValues.toPhysical(time, Type.Timestamp.PLAIN, zone), Type.Timestamp.PLAIN)
                instanceof LocalDateTime reading)) {
            throw invalid("A job's time cannot be NULL.");
        }
        return reading;
    }

    private Job sound(Job job) {
        JobOptions options = job.settings();
        Schedule schedule = job.schedule();
        checkUpstream(job.name(), options.after(), new ArrayList<>(), new HashSet<>());
        JobEngine.Facts facts = inspect(job);
        if (facts.takesTickForInstant()
                && schedule.hasSkippedTicks(jobs.hooks().clock().instant())) {
            throw invalid(
                    "Job %s uses :tick as a zoned timestamp, and daylight saving in %s skips some of its ticks. Those would stand for the same instants as the next hour's, whose rows would count twice. Create it with TIME ZONE 'UTC'."
                            .formatted(job.name(), job.zone()));
        }
        if (!facts.hasOutput()
                && (!job.checks().isEmpty()
                        || options.tickColumn() != null
                        || !options.compensate().isZero())) {
            throw invalid("Checks, 'tick_column' and 'compensate' need a job whose statement is an INSERT or a query.");
        }
        if (!options.compensate().isZero() && facts.whyNotRepeatable() != null) {
            throw invalid("Job %s cannot compensate: %s".formatted(job.name(), facts.whyNotRepeatable()));
        }
        if (schedule.between(job.born(), job.born() + options.compensate().toSeconds())
                .skip(MOST_COMPENSATED_TICKS)
                .findAny()
                .isPresent()) {
            throw new TarnException(
                    ErrorKind.LIMIT_EXCEEDED,
                    "'compensate' may span at most 1,000 ticks. Shorten it, or lengthen the interval.");
        }
        return unshared(job.into(facts.target()));
    }

    /** A rerun removes all rows of its tick, whoever wrote them. */
    private Job unshared(Job job) {
        for (Job other : job.target() == null ? List.<Job>of() : Job.all(files)) {
            if (!other.name().equals(job.name())
                    && Objects.equals(other.target(), job.target())
                    && (job.settings().tickColumn() != null || other.settings().tickColumn() != null)) {
                throw invalid(
                        "Job %s already writes %s, and with a 'tick_column' a rerun of one job would remove the other's rows. Give each its own table, or join them with UNION ALL."
                                .formatted(other.name(), job.target()));
            }
        }
        return job;
    }

    private JobEngine.Facts inspect(Job job) {
        Schedule schedule = job.schedule();
        return jobs.engine()
                .inspect(
                        job,
                        Schedule.reading(schedule.latest(
                                schedule.reachedAt(jobs.hooks().clock().instant()))));
    }

    private void checkUpstream(String start, List<String> after, List<String> path, Set<String> seen) {
        for (String name : after) {
            List<String> longer = Stream.concat(path.stream(), Stream.of(name)).toList();
            if (name.equals(start)) {
                throw invalid("Jobs cannot depend on each other in a cycle: %s after %s."
                        .formatted(start, String.join(" after ", longer)));
            }
            if (seen.add(name)) {
                checkUpstream(
                        start,
                        Job.find(files, name)
                                .orElseThrow(() -> missing(name))
                                .settings()
                                .after(),
                        longer,
                        seen);
            }
        }
    }

    private Job withRerun(Job job, JobStatement.Rerun asked) {
        Schedule schedule = job.schedule();
        JobProgress progress = JobProgress.of(files, job);
        long after = Schedule.tickOf(readingOf(asked.from(), job.zone()).minusNanos(1));
        // Later ticks are the schedule's, and those before a start that is yet to come cannot be known.
        long upTo = LongStream.of(
                        Schedule.tickOf(readingOf(asked.to(), job.zone())),
                        progress.through,
                        schedule.reachedAt(jobs.hooks().clock().instant()))
                .min()
                .orElseThrow();
        long[] ticks = schedule.between(after, upTo)
                .limit(MOST_RERUN_TICKS + 1)
                .peek(tick -> checkCancelled.run())
                .toArray();
        if (ticks.length > MOST_RERUN_TICKS) {
            throw new TarnException(ErrorKind.LIMIT_EXCEEDED, "One rerun or backfill takes at most 1,000,000 ticks.");
        }
        if (ticks.length == 0) {
            throw invalid("Job %s has had no tick in that time. The nearest before its end is %s."
                    .formatted(job.name(), Schedule.format(schedule.latest(upTo))));
        }
        long missing = Arrays.stream(ticks)
                .filter(tick -> progress.applied.around(tick).isEmpty())
                .count();
        String harm = inspect(job).whyNotRepeatable();
        if (harm != null && !asked.onlyMissing() && missing < ticks.length) {
            throw invalid("Job %s cannot rerun ticks that took effect: %s BACKFILL JOB runs only the others."
                    .formatted(job.name(), harm));
        }
        boolean onlyMissing = asked.onlyMissing() || harm != null;
        Job.Rerun rerun = new Job.Rerun(
                UUID.randomUUID().toString(), after, upTo, onlyMissing, onlyMissing ? missing : ticks.length);
        return job.with(
                job.paused(),
                Stream.concat(progress.unfinishedReruns(job, schedule).stream(), Stream.of(rerun))
                        .toList());
    }

    @SuppressWarnings("try")
    private void drop(Job job) {
        Job.all(files).stream()
                .filter(other -> other.settings().after().contains(job.name()))
                .findFirst()
                .ifPresent(other -> {
                    throw invalid("Job %s runs after %s. Drop or alter it first.".formatted(other.name(), job.name()));
                });
        files.delete(job.name(), Job.FILE);
        try (HeldLock lastRunHasEnded = await(() -> files.tryLockJob(job.name()))) {
            files.deleteAll(job.name());
        }
    }

    private HeldLock await(Supplier<@Nullable HeldLock> trying) {
        while (true) {
            HeldLock lock = trying.get();
            if (lock != null) {
                return lock;
            }
            checkCancelled.run();
            LockSupport.parkNanos(LOCK_POLL_NANOS);
        }
    }

    private TarnException missing(String name) {
        return new TarnException(
                ErrorKind.NOT_FOUND,
                "There is no job '%s'.%s".formatted(name, Suggestions.didYouMean(name, files.names())));
    }

    private static TarnException invalid(String message) {
        return new TarnException(ErrorKind.INVALID_STATEMENT, message);
    }
}
