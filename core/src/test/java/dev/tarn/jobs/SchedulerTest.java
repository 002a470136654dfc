package dev.tarn.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.JobRun;
import dev.tarn.Probes;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.testing.ChildJvm;
import dev.tarn.internal.vector.testing.Postgres;
import dev.tarn.internal.vector.testing.Servers;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs on the real clock and the real scheduler. */
class SchedulerTest {
    private static final int JOBS = 6;

    @TempDir
    Path lake;

    @Test
    void runsJobsThatAnotherEngineCreatesAndEndsItsThreads() {
        List<JobRun> runs = new CopyOnWriteArrayList<>();
        AtomicInteger deliveries = new AtomicInteger();
        Tarn.Builder builder = Tarn.builder(lake)
                .set("scheduler", true)
                .onJobRun(runs::add)
                .onJobResult(result -> {
                    if (deliveries.incrementAndGet() == 1) {
                        throw new IllegalStateException("the cache is away");
                    }
                });
        try (Tarn scheduler = builder.open();
                Tarn other = Tarn.open(lake)) {
            other.execute("CREATE JOB j ON SCHEDULE EVERY 1 WEEK DO SELECT :tick");
            other.execute("BACKFILL JOB j AT '2026-03-02'");
            Probes.await("the backfill", () -> !runs.isEmpty());

            assertThat(Probes.lines(other, "SELECT outcome, attempts FROM sys.job_runs WHERE cause = 'rerun'"))
                    .containsExactly("succeeded | 2");
            assertThat(Probes.lines(
                            scheduler,
                            "SELECT DISTINCT workload_group FROM sys.queries WHERE statement = 'SELECT :tick'"))
                    .containsExactly("jobs");
        }
        Probes.await(
                "the scheduler's threads to end",
                () -> Thread.getAllStackTraces().keySet().stream()
                        .noneMatch(thread -> thread.getName().startsWith("tarn-job")));
    }

    @Test
    void unreachableDatabaseIsNamedWithoutItsPassword() throws IOException {
        String url = "jdbc:postgresql://127.0.0.1:%d/jobs?password=hunter2".formatted(Servers.freePort());
        TarnException failure = Probes.failure(
                ErrorKind.IO,
                () -> Tarn.builder(lake)
                        .set("scheduler", true)
                        .set("scheduler_url", url)
                        .open());

        assertThat(failure)
                .hasMessageContaining("refused")
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @Test
    void missingLibraryIsNamed() throws Exception {
        try (ChildJvm child =
                new ChildJvm(Scheduler.class, ChildJvm.withoutJars("db-scheduler"), lake, "jdbc:postgresql:none")) {
            assertThat(child.nextLine()).contains("Jobs need com.github.kagkarlsson:db-scheduler");
        }
    }

    @Test
    void confinedEngineCannotPlantAJob() {
        try (Tarn tarn = Tarn.builder(lake).set("allowed_directories", "").open()) {
            Probes.failure(
                    ErrorKind.NOT_ALLOWED, () -> tarn.execute("CREATE JOB j ON SCHEDULE EVERY 1 DAY DO SELECT 1"));
        }
    }

    @Test
    @Tag("slow")
    void threeProcessesOnPostgresTakeEachTickOnceWhileOneIsKilled(@TempDir Path data) throws Exception {
        Random random = new Random(10);
        List<ChildJvm> processes = new ArrayList<>();
        try (Postgres postgres = new Postgres(data);
                Tarn tarn = Tarn.open(lake)) {
            for (int i = 0; i < 3; i++) {
                processes.add(start(postgres));
            }
            tarn.execute("CREATE TABLE ticks (job INT, tick TIMESTAMP, n INT)");
            tarn.execute(
                    "CREATE TABLE sums (job INT, tick TIMESTAMP, n INT, PRIMARY KEY (job, tick)) WITH ('merge-engine' = 'aggregation', 'fields.n.aggregate-function' = 'sum')");
            for (int job = 0; job < JOBS; job++) {
                tarn.execute(
                        "CREATE JOB j%d ON SCHEDULE EVERY 1 SECOND WITH ('misfire' = '%s') DO INSERT INTO %s VALUES (%1$d, :tick, 1)"
                                .formatted(job, job % 3 == 0 ? "parallel" : "serial", job < 2 ? "sums" : "ticks"));
            }
            for (int kill = 0; kill < 8; kill++) {
                ChildJvm victim = busyOne(tarn, processes);
                // Ticks are on the second, so this lands in a run, and now and then in its commit.
                Thread.sleep(1000 - System.currentTimeMillis() % 1000 + random.nextInt(150));
                victim.kill();
                processes.set(processes.indexOf(victim), start(postgres));
            }
            LocalDateTime end = LocalDateTime.now().withNano(0);
            Probes.await(
                    "all jobs to be taken over",
                    () -> Probes.lines(tarn, "SELECT name FROM sys.jobs WHERE next_tick <= ?", end)
                            .isEmpty());

            String once = """
                    SELECT count(*) FROM (
                        SELECT job FROM %s WHERE tick <= ? GROUP BY job
                        HAVING count(*) = count(DISTINCT tick) AND count(*) = 1 + date_diff('second', min(tick), ?) AND bool_and(%s))""";
            assertThat(Probes.lines(
                            tarn,
                            once.formatted("(SELECT * FROM ticks UNION ALL SELECT * FROM sums)", "n = 1"),
                            end,
                            end))
                    .containsExactly("" + JOBS);
            assertThat(Probes.lines(tarn, once.formatted("sys.job_runs", "outcome = 'succeeded'"), end, end))
                    .containsExactly("" + JOBS);
        } finally {
            for (ChildJvm process : processes) {
                process.kill();
            }
        }
    }

    /** Waits for one of the processes to have run a tick that is newer than this call. */
    private static ChildJvm busyOne(Tarn tarn, List<ChildJvm> processes) {
        LocalDateTime since = LocalDateTime.now();
        List<ChildJvm> busy = new ArrayList<>();
        Probes.await("a run", () -> {
            LockSupport.parkNanos(300_000_000);
            List<String> ids = Probes.lines(tarn, "SELECT process FROM sys.job_runs WHERE tick > ?", since);
            return busy.addAll(processes.stream()
                    .filter(process -> ids.contains("" + process.pid()))
                    .toList());
        });
        return busy.get(0);
    }

    private ChildJvm start(Postgres postgres) throws IOException {
        return new ChildJvm(Scheduler.class, List.of(), lake, postgres.uri());
    }

    /** Runs jobs until it is killed. */
    static final class Scheduler {
        private Scheduler() {}

        @SuppressWarnings("try")
        public static void main(String[] arguments) throws IOException {
            try (Tarn tarn = Tarn.builder(arguments[0])
                    .set("scheduler", true)
                    .set("scheduler_url", arguments[1])
                    .open()) {
                System.in.readAllBytes();
            }
        }
    }
}
