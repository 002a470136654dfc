package dev.tarn.internal.job;

import dev.tarn.internal.storage.catalog.JobFiles;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.runtime.pipeline.Inline;
import dev.tarn.internal.vector.table.BatchTable;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableSchema;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code sys.jobs} and {@code sys.job_runs}. They are read from the warehouse, so every engine shows the same. */
public record JobViews(JobFiles files) {
    private static final List<Field> JOBS = List.of(
            text("name"),
            text("state"),
            text("schedule"),
            new Field("last_tick", Type.Timestamp.PLAIN),
            new Field("next_tick", Type.Timestamp.PLAIN),
            count("rerun_done"),
            count("rerun_total"),
            text("error"),
            new Field("options", new Type.MapOf(Type.Scalar.VARCHAR, Type.Scalar.VARCHAR)),
            new Field("checks", new Type.MapOf(Type.Scalar.VARCHAR, Type.Scalar.VARCHAR)),
            text("statement"));

    private static final List<Field> RUNS = List.of(
            text("job"),
            new Field("tick", Type.Timestamp.PLAIN),
            text("cause"),
            text("outcome"),
            count("attempts"),
            count("rows"),
            new Field("started", Type.Timestamp.ZONED),
            count("duration_ms"),
            count("lag_ms"),
            count("process"),
            text("error"));

    public Table jobs() {
        return BatchTable.ofJava(
                "sys.jobs", JOBS, Job.all(files).stream().map(this::row).toList());
    }

    private List<@Nullable Object> row(Job job) {
        Schedule schedule = job.schedule();
        JobProgress progress = JobProgress.of(files, job);
        return Arrays.asList(
                job.name(),
                job.paused() ? "paused" : progress.retries.isEmpty() ? "active" : "retrying",
                job.timing().toString(),
                progress.through > job.born() ? Schedule.reading(progress.through) : null,
                Schedule.reading(schedule.next(progress.through)),
                job.reruns().stream()
                        .mapToLong(rerun -> progress.nextOf(rerun, schedule).isPresent()
                                ? progress.reached(rerun).done()
                                : rerun.total())
                        .sum(),
                job.reruns().stream().mapToLong(Job.Rerun::total).sum(),
                progress.retries.values().stream()
                        .map(JobProgress.Retry::error)
                        .findFirst()
                        .orElse(null),
                job.options(),
                new TreeMap<>(job.checks().stream()
                        .collect(Collectors.toMap(
                                Job.Check::name, check -> check.condition() + (check.warns() ? " ELSE WARN" : "")))),
                job.sql());
    }

    /** Reads one job's history at a time, as the scan asks for it. */
    public Table runs() {
        List<Job> jobs = Job.all(files);
        return new BatchTable(
                "sys.job_runs",
                TableSchema.of(RUNS),
                jobs.size(),
                1,
                () -> arena -> Inline.sequence(jobs.stream()
                        .<Supplier<BatchReader>>map(
                                job -> () -> runsOf(job).sharing().get().apply(arena))
                        .toList()));
    }

    private BatchTable runsOf(Job job) {
        return BatchTable.ofJava(
                job.name(),
                RUNS,
                JobProgress.of(files, job).history(files, job).stream()
                        .map(run -> Arrays.<@Nullable Object>asList(
                                job.name(),
                                Schedule.reading(run.tick()),
                                run.cause().name().toLowerCase(Locale.ROOT),
                                run.outcome().name().toLowerCase(Locale.ROOT),
                                run.attempts(),
                                run.rows(),
                                Instant.ofEpochMilli(run.startedMillis()),
                                run.durationMillis(),
                                run.lagMillis(),
                                run.process(),
                                run.error()))
                        .toList());
    }

    private static Field text(String name) {
        return new Field(name, Type.Scalar.VARCHAR);
    }

    private static Field count(String name) {
        return new Field(name, Type.Scalar.BIGINT);
    }
}
