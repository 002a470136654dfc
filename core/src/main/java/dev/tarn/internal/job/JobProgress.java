package dev.tarn.internal.job;

import dev.tarn.internal.storage.catalog.JobFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a job has done, and all else that its next steps depend on. For one thread at a time. */
final class JobProgress {
    private static final String FILE = "progress";
    private static final int RUNS_PER_FILE = 50;
    private static final int FILES_KEPT = 40;

    private final String jobId;

    /** Counts the runs recorded. */
    long sequence;

    /** The table whose writer position may know of a run that this does not. */
    @Nullable
    String target;

    /** All ticks up to here have an outcome, and so have those {@code ahead}. */
    long through;

    final Set<Long> ahead;

    /** The time of the ticks that took effect. */
    Stretches applied;

    /** The time of those that failed or were blocked, and that block dependants in turn. */
    Stretches holes;

    /** The part of that which waits for an upstream job. */
    Stretches waiting;

    final Map<Long, Retry> retries;
    final Map<String, Reached> reruns;

    /** For compensation: the digest of each recent tick's output, and that of the tables when all were last compared. */
    final NavigableMap<Long, Long> outputs;

    String inputsCompared;
    long comparedMillis;

    /** The runs that do not fill a file of their own yet. */
    private final List<TickRun> recent;

    record Retry(int attempts, long notBeforeMillis, String error) {}

    /** How far a rerun has got. */
    record Reached(long tick, long done) {}

    /** The contents of {@code progress.json}. */
    record Stored(
            int version,
            String jobId,
            long sequence,
            @Nullable String target,
            long through,
            Set<Long> ahead,
            List<Stretches.Stretch> applied,
            List<Stretches.Stretch> holes,
            List<Stretches.Stretch> waiting,
            Map<Long, Retry> retries,
            Map<String, Reached> reruns,
            Map<Long, Long> outputs,
            String inputsCompared,
            long comparedMillis,
            List<TickRun> recent) {}

    /** The contents of {@code runs-N.json}. The files are reused in turn. */
    record Archive(int version, String jobId, long number, List<TickRun> runs) {}

    private JobProgress(Stored stored) {
        this.jobId = stored.jobId();
        this.sequence = stored.sequence();
        this.target = stored.target();
        this.through = stored.through();
        this.ahead = new TreeSet<>(stored.ahead());
        this.applied = new Stretches(stored.applied());
        this.holes = new Stretches(stored.holes());
        this.waiting = new Stretches(stored.waiting());
        this.retries = new TreeMap<>(stored.retries());
        this.reruns = new TreeMap<>(stored.reruns());
        this.outputs = new TreeMap<>(stored.outputs());
        this.inputsCompared = stored.inputsCompared();
        this.comparedMillis = stored.comparedMillis();
        this.recent = new ArrayList<>(stored.recent());
    }

    static JobProgress of(JobFiles files, Job job) {
        JobProgress progress = new JobProgress(files.read(job.name(), FILE, Stored.class)
                .filter(stored -> stored.jobId().equals(job.id()))
                .orElseGet(() -> new Stored(
                        JobFiles.VERSION,
                        job.id(),
                        0,
                        null,
                        job.born(),
                        Set.of(),
                        List.of(),
                        List.of(),
                        List.of(),
                        Map.of(),
                        Map.of(),
                        Map.of(),
                        "",
                        0,
                        List.of())));
        progress.through = Math.max(progress.through, job.born());
        return progress;
    }

    void save(JobFiles files, Job job) {
        reruns.keySet().retainAll(job.reruns().stream().map(Job.Rerun::id).toList());
        while (recent.size() >= RUNS_PER_FILE) {
            List<TickRun> full = recent.subList(0, RUNS_PER_FILE);
            long number = archived();
            files.write(job.name(), archiveName(number), new Archive(JobFiles.VERSION, jobId, number, full));
            full.clear();
        }
        files.write(
                job.name(),
                FILE,
                new Stored(
                        JobFiles.VERSION,
                        jobId,
                        sequence,
                        target,
                        through,
                        ahead,
                        applied.all(),
                        holes.all(),
                        waiting.all(),
                        retries,
                        reruns,
                        outputs,
                        inputsCompared,
                        comparedMillis,
                        recent));
    }

    void add(TickRun run) {
        recent.add(run);
        sequence++;
    }

    /** Returns at least the last 2,000 runs, oldest first. */
    List<TickRun> history(JobFiles files, Job job) {
        Stream<TickRun> older = LongStream.range(Math.max(0, archived() - FILES_KEPT), archived())
                .boxed()
                .flatMap(number -> files
                        .read(job.name(), archiveName(number), Archive.class)
                        .filter(archive ->
                                archive.number() == number && archive.jobId().equals(jobId))
                        .stream())
                .flatMap(archive -> archive.runs().stream());
        return Stream.concat(older, recent.stream()).toList();
    }

    private long archived() {
        return (sequence - recent.size()) / RUNS_PER_FILE;
    }

    private static String archiveName(long number) {
        return "runs-" + number % FILES_KEPT;
    }

    /** Returns the next tick of a rerun, or nothing once it is finished. */
    OptionalLong nextOf(Job.Rerun rerun, Schedule schedule) {
        long tick = schedule.next(reached(rerun).tick());
        while (rerun.onlyMissing() && applied.around(tick).isPresent()) {
            tick = schedule.next(applied.around(tick).orElseThrow().upTo());
        }
        return tick <= rerun.upTo() ? OptionalLong.of(tick) : OptionalLong.empty();
    }

    Reached reached(Job.Rerun rerun) {
        return reruns.getOrDefault(rerun.id(), new Reached(rerun.after(), 0));
    }

    List<Job.Rerun> unfinishedReruns(Job job, Schedule schedule) {
        return job.reruns().stream()
                .filter(rerun -> nextOf(rerun, schedule).isPresent())
                .toList();
    }
}
