package dev.tarn.internal.job;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.catalog.JobFiles;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A job that another depends on, with its times on the dependant's clock.
 *
 * @param covered the second up to which all its ticks have an outcome
 * @param rerunning the time that its unfinished reruns have yet to reach
 */
record Upstream(String name, long covered, Stretches holes, Stretches rerunning) {
    static Upstream of(JobFiles files, String name, Schedule dependant) {
        Job job = Job.find(files, name)
                .orElseThrow(
                        () -> new TarnException(ErrorKind.NOT_FOUND, "The upstream job '%s' is gone.".formatted(name)));
        Schedule own = job.schedule();
        JobProgress progress = JobProgress.of(files, job);
        Function<Stream<Stretches.Stretch>, Stretches> converted = stretches -> new Stretches(stretches
                .map(each -> new Stretches.Stretch(
                        dependant.convert(each.after(), own), dependant.convert(each.upTo(), own)))
                .toList());
        // Before its first tick, a job that was created in mid-interval has covered nothing of that interval.
        return new Upstream(
                name,
                dependant.convert(own.latest(progress.through), own),
                converted.apply(progress.holes.all().stream()),
                converted.apply(progress.unfinishedReruns(job, own).stream()
                        .map(rerun ->
                                new Stretches.Stretch(progress.reached(rerun).tick(), rerun.upTo()))));
    }
}
