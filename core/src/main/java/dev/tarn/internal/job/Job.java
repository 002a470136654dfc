package dev.tarn.internal.job;

import dev.tarn.internal.settings.JobOptions;
import dev.tarn.internal.storage.catalog.JobFiles;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A job's definition, as {@code definition.json} holds it.
 *
 * @param id tells it from earlier jobs of the same name
 * @param database the one in which its SQL's unqualified names are found
 * @param target the table into which it inserted when it was last defined
 * @param born the second after which its ticks run by themselves
 */
public record Job(
        int version,
        String name,
        String id,
        String database,
        Schedule.Timing timing,
        long born,
        Map<String, String> options,
        List<Check> checks,
        String sql,
        @Nullable String target,
        boolean paused,
        List<Rerun> reruns) {
    static final String FILE = "definition";
    private static final Pattern NAME = Pattern.compile("[a-z0-9_-]{1,100}");

    /** A condition on a run's output. */
    public record Check(String name, String condition, boolean warns) {}

    /** A request to run the ticks after one second, up to and with another, which were {@code total} when it was made. */
    record Rerun(String id, long after, long upTo, boolean onlyMissing, long total) {}

    static boolean isName(String name) {
        return NAME.matcher(name).matches();
    }

    static Optional<Job> find(JobFiles files, String name) {
        return isName(name) ? files.read(name, FILE, Job.class) : Optional.empty();
    }

    static List<Job> all(JobFiles files) {
        return files.names().stream()
                .flatMap(name -> find(files, name).stream())
                .toList();
    }

    public JobOptions settings() {
        return JobOptions.parse(options);
    }

    public ZoneId zone() {
        return ZoneId.of(timing.zone());
    }

    Schedule schedule() {
        return new Schedule(timing);
    }

    Job with(boolean isPaused, List<Rerun> requests) {
        return new Job(version, name, id, database, timing, born, options, checks, sql, target, isPaused, requests);
    }

    Job into(@Nullable String table) {
        return new Job(version, name, id, database, timing, born, options, checks, sql, table, paused, reruns);
    }
}
