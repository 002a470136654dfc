package dev.tarn.internal.job;

import dev.tarn.internal.settings.JobOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out a job's next step. Its own ticks come first, then those that were blocked, then reruns, and last compensation.
 *
 * <p>At 10:03:20, a job of one tick a minute that is through 10:00 runs 10:01 next or, if it skips misfires, jumps to 10:03. Had an
 * upstream job covered only 10:00, it would wait. The answer depends on nothing but the arguments, so any process that reads the same
 * files at the same time takes the same step.
 */
final class Agenda {
    private static final int MOST_PARALLEL_RUNS = 8;
    private static final Duration SHORTEST_POLL = Duration.ofMillis(25);
    private static final Duration LONGEST_POLL = Duration.ofSeconds(5);
    private static final Duration LONGEST_SLEEP = Duration.ofMinutes(1);

    /** Within its window, a tick is compared this often, but from once a second to once a minute. */
    private static final int COMPARISONS = 20;

    private final Job job;
    private final JobOptions options;
    private final Schedule schedule;
    private final JobProgress progress;
    private final List<Upstream> upstreams;
    private final Set<Long> running;
    private final Instant now;
    private Instant wake;

    Agenda(Job job, Schedule schedule, JobProgress progress, List<Upstream> upstreams, Set<Long> running, Instant now) {
        this.job = job;
        this.options = job.settings();
        this.schedule = schedule;
        this.progress = progress;
        this.upstreams = upstreams;
        this.running = running;
        this.now = now;
        this.wake = now.plus(LONGEST_SLEEP);
    }

    /**
     * @param toCompare the ticks that a round of compensation has yet to compare
     * @param compared when this driver last began such a round
     */
    Step next(Deque<Long> toCompare, Instant compared) {
        boolean parallel = options.misfire() == JobOptions.Misfire.PARALLEL;
        if (job.paused() || running.size() >= (parallel ? MOST_PARALLEL_RUNS : 1)) {
            return new Step.Wait(wake);
        }
        return scheduled()
                .or(() -> running.isEmpty()
                        ? unblocked().or(this::rerun).or(() -> compensation(toCompare, compared))
                        : Optional.empty())
                .orElseGet(() -> new Step.Wait(wake));
    }

    private Optional<Step> scheduled() {
        long covered = upstreams.stream().mapToLong(Upstream::covered).min().orElse(Long.MAX_VALUE);
        long ready = Math.min(covered, schedule.reachedAt(now.minus(options.delay())));
        long tick = schedule.next(progress.through);
        if (options.misfire() == JobOptions.Misfire.SKIP && schedule.next(tick) <= ready) {
            return Optional.of(new Step.Skip(schedule.latest(ready)));
        }
        for (; tick <= ready; tick = schedule.next(tick)) {
            if (!progress.ahead.contains(tick) && !running.contains(tick)) {
                Optional<Step> step = attempt(tick, TickRun.Cause.SCHEDULE, due(tick));
                if (step.isPresent()
                        || options.misfire() == JobOptions.Misfire.SERIAL
                        || progress.retries.size() >= MOST_PARALLEL_RUNS) {
                    return step;
                }
            }
        }
        if (due(tick).isAfter(now)) {
            wakeBy(due(tick));
        } else {
            pollUpstream(due(tick));
        }
        return Optional.empty();
    }

    private Optional<Step> unblocked() {
        Stretches free = progress.waiting;
        for (Stretches.Stretch hole : upstreams.stream()
                .flatMap(upstream -> upstream.holes().all().stream())
                .toList()) {
            free = free.minus(hole.after(), hole.upTo());
        }
        if (!progress.waiting.all().isEmpty()) {
            wakeBy(now.plus(LONGEST_POLL));
        }
        // The first tick of a free stretch may reach back into a hole, but the second cannot.
        return free.all().stream()
                .flatMap(stretch -> schedule.between(stretch.after(), stretch.upTo())
                        .limit(2)
                        .boxed())
                .filter(tick -> blockerOf(tick) == null)
                .findFirst()
                .flatMap(tick -> attempt(tick, TickRun.Cause.UNBLOCKED, now));
    }

    private Optional<Step> rerun() {
        return progress.unfinishedReruns(job, schedule).stream().findFirst().flatMap(rerun -> {
            long tick = progress.nextOf(rerun, schedule).orElseThrow();
            if (upstreams.stream().anyMatch(upstream -> upstream.rerunning().overlaps(schedule.previous(tick), tick))) {
                wakeBy(now.plusSeconds(1));
                return Optional.empty();
            }
            return attempt(tick, TickRun.Cause.RERUN, now);
        });
    }

    private Optional<Step> compensation(Deque<Long> toCompare, Instant compared) {
        Long tick = toCompare.poll();
        if (tick != null) {
            return Optional.of(new Step.Tick(
                    tick, TickRun.Cause.COMPENSATION, 1, now, progress.outputs.getOrDefault(tick, 0L), null));
        }
        long oldest = schedule.reachedAt(now.minus(options.delay()).minus(options.compensate()));
        List<Long> recent = List.copyOf(progress.outputs.tailMap(oldest, false).keySet());
        if (options.compensate().isZero() || recent.isEmpty()) {
            return Optional.empty();
        }
        long pause = Math.max(
                1000, Math.min(LONGEST_SLEEP.toMillis(), options.compensate().toMillis() / COMPARISONS));
        Instant next = Instant.ofEpochMilli(Math.max(compared.toEpochMilli(), progress.comparedMillis) + pause);
        if (next.isAfter(now)) {
            wakeBy(next);
            return Optional.empty();
        }
        return Optional.of(new Step.Compare(progress.inputsCompared, recent));
    }

    /** Returns nothing while the tick backs off after a failure. */
    private Optional<Step> attempt(long tick, TickRun.Cause cause, Instant due) {
        JobProgress.Retry retry = progress.retries.get(tick);
        if (retry != null && retry.notBeforeMillis() > now.toEpochMilli()) {
            wakeBy(Instant.ofEpochMilli(retry.notBeforeMillis()));
            return Optional.empty();
        }
        return Optional.of(
                new Step.Tick(tick, cause, retry == null ? 1 : retry.attempts() + 1, due, null, blockerOf(tick)));
    }

    private @Nullable String blockerOf(long tick) {
        return upstreams.stream()
                .filter(upstream -> upstream.holes().overlaps(schedule.previous(tick), tick))
                .map(Upstream::name)
                .findFirst()
                .orElse(null);
    }

    private Instant due(long tick) {
        return schedule.instantOf(tick).plus(options.delay());
    }

    /** The longer it has waited, the less often it asks. */
    private void pollUpstream(Instant since) {
        Duration pause = Duration.between(since, now).dividedBy(10);
        wakeBy(now.plus(Collections.min(List.of(LONGEST_POLL, Collections.max(List.of(SHORTEST_POLL, pause))))));
    }

    private void wakeBy(Instant moment) {
        wake = moment.isBefore(wake) ? moment : wake;
    }
}
