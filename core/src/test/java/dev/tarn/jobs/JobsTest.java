package dev.tarn.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.JobRun;
import dev.tarn.Probes;
import dev.tarn.error.ErrorKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs on a simulated clock, which starts at 10:00. */
class JobsTest {
    private static final String SUMMARY = """
            INSERT INTO sales SELECT :tick, shop, sum(amount) FROM orders
            WHERE ts >= :tick - INTERVAL 15 SECOND AND ts < :tick GROUP BY shop""";

    @TempDir
    Path directory;

    private SimulatedLake lake;

    @BeforeEach
    void open() {
        lake = new SimulatedLake(directory, "2026-03-01T10:00:00Z");
        lake.execute(
                "CREATE TABLE orders (ts TIMESTAMP, shop STRING, amount BIGINT); CREATE TABLE ticks (tick TIMESTAMP)");
    }

    @AfterEach
    void close() {
        lake.close();
    }

    private void order(String time, String shop, int amount) {
        lake.execute("INSERT INTO orders VALUES (TIMESTAMP '2026-03-01 %s', '%s', %d)".formatted(time, shop, amount));
    }

    private List<String> sales() {
        return lake.lines("SELECT strftime(tick, '%M:%S'), shop, amount FROM sales ORDER BY 1, 2");
    }

    @Tag("slow")
    @Test
    void everyTickHasOneOutcomeThroughAFailureAndARestart() {
        lake.hook = tick -> {
            if (tick.getMinute() == 5 && tick.getSecond() == 0) {
                throw new IllegalStateException("out of order");
            }
        };
        lake.execute(
                "CREATE JOB j ON SCHEDULE EVERY 1 SECOND DO INSERT INTO ticks SELECT :tick WHERE second(hook(:tick)) = 0");
        for (int second = 1; second <= 1200; second++) {
            if (second == 700) {
                lake.restart();
            }
            // It is down for a while.
            lake.run(1, second >= 700 && second < 730 ? new String[0] : new String[] {"j"});
        }

        assertThat(
                        lake.lines(
                                "SELECT outcome, count(*), count(DISTINCT tick), max(attempts) FROM sys.job_runs GROUP BY 1 ORDER BY 1"))
                .containsExactly("failed | 1 | 1 | 4", "succeeded | 1199 | 1199 | 1");
        assertThat(lake.lines("SELECT count(*), count(DISTINCT tick) FROM ticks"))
                .containsExactly("19 | 19");
        assertThat(lake.runs)
                .hasSize(1200)
                .filteredOn(run -> run.error().isPresent())
                .singleElement()
                .satisfies(run -> {
                    assertThat(run.error().orElseThrow()).contains("out of order");
                    assertThat(run.lag()).as("the back-offs").isEqualTo(Duration.ofSeconds(1 + 2 + 4));
                });
    }

    @Test
    void crashBetweenTheCommitAndItsRecordDoublesNothing() throws IOException {
        lake.execute("CREATE JOB j ON SCHEDULE EVERY 1 SECOND DO INSERT INTO ticks VALUES (:tick)");
        lake.run(1, "j");
        Path progress = directory.resolve("_tarn/jobs/j/progress.json");
        byte[] before = Files.readAllBytes(progress);
        lake.run(1, "j");
        Files.write(progress, before);
        lake.restart();
        lake.run(1, "j");

        assertThat(lake.history("j")).containsExactly("00:01 succeeded", "00:02 succeeded", "00:03 succeeded");
        assertThat(lake.lines("SELECT count(*) FROM ticks")).containsExactly("3");
    }

    @ParameterizedTest
    @CsvSource({"serial, 10 20 30 40, ''", "skip, 10 40, 20 30"})
    void runThatOutlastsItsInterval(String misfire, String ran, String skipped) {
        AtomicBoolean slow = new AtomicBoolean(true);
        lake.hook = tick -> lake.pass(slow.getAndSet(false) ? 35 : 0);
        lake.execute(
                "CREATE JOB j ON SCHEDULE EVERY 10 SECOND WITH ('misfire' = '%s') DO INSERT INTO ticks SELECT hook(:tick)"
                        .formatted(misfire));
        lake.run(10, "j");

        assertThat(secondsOf(JobRun.Outcome.SUCCEEDED)).isEqualTo(ran);
        assertThat(secondsOf(JobRun.Outcome.SKIPPED)).isEqualTo(skipped);
        assertThat(String.join(" ", lake.lines("SELECT second(tick) FROM ticks ORDER BY 1")))
                .isEqualTo(ran);
    }

    @ParameterizedTest
    @CsvSource({"90 SECOND, 90 SECOND", "120 seconds, 2 MINUTE", "36 HOUR, 36 HOUR", "1 DAY, 1 DAY", "14 DAY, 2 WEEK"})
    void anIntervalIsShownInItsLargestUnit(String typed, String shown) {
        lake.execute("CREATE JOB j ON SCHEDULE EVERY %s TIME ZONE 'UTC' DO SELECT 1".formatted(typed));
        assertThat(lake.lines("SELECT schedule FROM sys.jobs")).containsExactly("EVERY " + shown + " TIME ZONE 'UTC'");
    }

    @Test
    void parallelRunsOvertakeASlowOne() {
        AtomicBoolean slow = new AtomicBoolean(true);
        lake.hook = tick -> {
            if (slow.getAndSet(false)) {
                lake.pass(25);
                Probes.await("the later ticks", () -> lake.runs.size() == 2);
                assertThat(lake.lines("SELECT last_tick FROM sys.jobs")).containsExactly("NULL");
            }
        };
        lake.execute(
                "CREATE JOB j ON SCHEDULE EVERY 10 SECOND WITH ('misfire' = 'parallel') DO INSERT INTO ticks SELECT hook(:tick)");
        lake.run(10, "j");

        assertThat(secondsOf(JobRun.Outcome.SUCCEEDED)).isIn("20 30 10", "30 20 10");
        assertThat(lake.lines("SELECT last_tick FROM sys.jobs")).containsExactly("2026-03-01 10:00:30");
    }

    private String secondsOf(JobRun.Outcome outcome) {
        return lake.runs.stream()
                .filter(run -> run.outcome() == outcome)
                .map(run -> "" + run.tick().getSecond())
                .collect(Collectors.joining(" "));
    }

    /** Berlin's clocks skip 02:00 to 03:00 on 29 March, and repeat it on 25 October. Both happen at 01:00 UTC. */
    @ParameterizedTest
    @CsvSource({"2026-03-28T22:45:00Z, 2026-03-29T01:00:00Z", "2026-10-24T21:45:00Z, 2026-10-25T01:30:00Z"})
    void daylightSavingNeitherLosesNorDoublesATick(String start, Instant halfPastTwo, @TempDir Path other) {
        try (SimulatedLake berlin = new SimulatedLake(other, start)) {
            berlin.execute("""
                    CREATE JOB nightly ON SCHEDULE CRON '30 2 * * *' TIME ZONE 'Europe/Berlin' DO SELECT 1;
                    CREATE JOB often ON SCHEDULE EVERY 30 MINUTE TIME ZONE 'Europe/Berlin' DO SELECT 1""");
            IntStream.range(0, 24).forEach(quarter -> berlin.run(900, "nightly", "often"));

            assertThat(
                            berlin.lines(
                                    "SELECT strftime(tick, '%H:%M'), epoch_ms(started) FROM sys.job_runs WHERE job = 'nightly'"))
                    .containsExactly("02:30 | " + halfPastTwo.toEpochMilli());
            assertThat(berlin.lines(
                            "SELECT strftime(tick, '%H:%M') FROM sys.job_runs WHERE job = 'often' AND hour(tick) < 4"))
                    .containsExactly("00:00", "00:30", "01:00", "01:30", "02:00", "02:30", "03:00", "03:30");
            assertThat(berlin.runs).allMatch(run -> run.lag().isZero());
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(
            strings = {
                ")",
                ", PRIMARY KEY (tick, shop))",
                ", PRIMARY KEY (tick, shop)) WITH ('deletion-vectors.enabled' = 'true')"
            })
    void lateRowsRedoOnlyTheirTickAndVanishedGroupsVanish(String key) {
        lake.execute("CREATE TABLE sales (tick TIMESTAMP(3), shop STRING, amount BIGINT" + key);
        lake.execute(
                "CREATE JOB j ON SCHEDULE EVERY 15 SECOND WITH ('delay' = '2 s', 'compensate' = '1 min', 'tick_column' = 'TICK') DO "
                        + SUMMARY);
        order("10:00:01", "a", 1);
        order("10:00:02", "gone", 5);
        lake.run(16, "j");
        assertThat(lake.runs).isEmpty();
        order("10:00:14", "a", 2);
        order("10:00:20", "b", 7);
        lake.run(16, "j");
        assertThat(sales()).containsExactly("00:15 | a | 3", "00:15 | gone | 5", "00:30 | b | 7");

        order("10:00:03", "a", 10);
        lake.execute("DELETE FROM orders WHERE shop = 'gone'");
        lake.run(5, "j");
        assertThat(sales()).containsExactly("00:15 | a | 13", "00:30 | b | 7");
        assertThat(lake.lines("SELECT second(tick), rows FROM sys.job_runs WHERE cause = 'compensation'"))
                .containsExactly("15 | 1");
        assertThat(lake.lines("SELECT count(*) FROM `sales$snapshots` WHERE commit_kind <> 'COMPACT'"))
                .containsExactly("3");

        lake.run(60, "j");
        order("10:00:04", "a", 100);
        lake.run(5, "j");
        assertThat(sales()).contains("00:15 | a | 13");
    }

    @Test
    void compensatedUpsertEndsWithTheNewestTick() {
        lake.execute("CREATE TABLE sales (tick TIMESTAMP, shop STRING PRIMARY KEY, amount BIGINT)");
        lake.execute("CREATE JOB j ON SCHEDULE EVERY 15 SECOND WITH ('compensate' = '1 min') DO " + SUMMARY);
        order("10:00:01", "a", 1);
        order("10:00:20", "a", 2);
        lake.run(30, "j");
        order("10:00:02", "a", 10);
        order("10:00:02", "late", 10);
        lake.run(5, "j");

        assertThat(sales()).containsExactly("00:15 | late | 10", "00:30 | a | 2");
    }

    @Test
    void backfillRunsOnlyWhatIsMissingAndShowsProgress() {
        List<String> progress = new ArrayList<>();
        lake.execute("CREATE JOB j ON SCHEDULE EVERY 1 MINUTE DO INSERT INTO ticks SELECT hook(:tick)");
        lake.run(120, "j");
        assertThat(Probes.failure(
                        ErrorKind.INVALID_STATEMENT, () -> lake.execute("RERUN JOB j AT '2026-03-01 10:01:00'")))
                .hasMessageContaining("tick_column");

        lake.hook = tick -> progress.addAll(lake.lines("SELECT rerun_done || '/' || rerun_total FROM sys.jobs"));
        lake.execute(
                "BACKFILL JOB j FROM '2026-03-01 09:58:00' TO '2026-03-02'; BACKFILL JOB j FROM '2026-03-01 09:56:00' TO '2026-03-01 09:59:00'");
        lake.run(0, "j");

        assertThat(lake.lines("SELECT minute(tick) FROM ticks ORDER BY tick"))
                .containsExactly("56", "57", "58", "59", "0", "1", "2");
        assertThat(progress.stream().distinct()).containsExactly("0/7", "1/7", "2/7", "3/7", "4/7");
        assertThat(lake.lines("SELECT rerun_done FROM sys.jobs")).containsExactly("7");
    }

    @Test
    void dependantsWaitAcrossIntervalsAndFollowARepair() {
        lake.execute("CREATE TABLE sales (tick TIMESTAMP, shop STRING, amount BIGINT)");
        lake.execute(
                "CREATE JOB up ON SCHEDULE EVERY 15 SECOND WITH ('tick_column' = 'tick') CHECK positive (amount > 0) DO "
                        + SUMMARY);
        lake.execute("""
                CREATE JOB slow ON SCHEDULE EVERY 30 SECOND WITH ('after' = 'up') DO SELECT sum(amount) FROM sales WHERE tick <= :tick;
                CREATE JOB fast ON SCHEDULE EVERY 10 SECOND TIME ZONE 'Asia/Tokyo' WITH ('after' = 'up') DO INSERT INTO ticks VALUES (:tick)""");
        order("10:00:01", "a", 1);
        order("10:00:35", "a", -1);
        lake.run(20, "up", "slow", "fast");
        assertThat(lake.history("fast")).containsExactly("00:10 succeeded");
        lake.run(40, "slow");
        assertThat(lake.history("slow")).isEmpty();

        lake.run(0, "up", "slow", "fast");
        assertThat(lake.history("up"))
                .containsExactly("00:15 succeeded", "00:30 succeeded", "00:45 blocked", "01:00 succeeded");
        assertThat(lake.history("slow")).containsExactly("00:30 succeeded", "01:00 blocked");
        assertThat(lake.history("fast"))
                .endsWith("00:30 succeeded", "00:40 blocked", "00:50 blocked", "01:00 succeeded");
        assertThat(lake.runs).anyMatch(run -> run.error().equals(Optional.of("Check positive (amount > 0) failed.")));
        assertThat(sales()).containsExactly("00:15 | a | 1");

        order("10:00:36", "a", 5);
        lake.execute("RERUN JOB up FROM '2026-03-01 10:00:00' TO '2026-03-01 10:01:00'");
        lake.run(1, "up", "slow", "fast");
        assertThat(sales()).containsExactly("00:15 | a | 1", "00:45 | a | 4");
        assertThat(lake.results).map(result -> result.rows().get(0).getLong(0)).containsExactly(1L, 5L);
        assertThat(lake.lines("SELECT count(*), count(DISTINCT tick) FROM ticks"))
                .containsExactly("6 | 6");
    }

    @Test
    void warningCommitsAndReachesTheListener() {
        lake.execute(
                "CREATE JOB j ON SCHEDULE EVERY 1 SECOND CHECK many (count(*) > (SELECT count(*) FROM ticks)) ELSE WARN DO INSERT INTO ticks VALUES (:tick)");
        lake.run(2, "j");

        assertThat(lake.runs).map(JobRun::outcome).containsExactly(JobRun.Outcome.SUCCEEDED, JobRun.Outcome.WARNED);
        assertThat(lake.lines("SELECT count(*) FROM ticks")).containsExactly("2");
    }

    @Test
    void pauseAlterAndDrop() {
        lake.execute("CREATE JOB j ON SCHEDULE EVERY 10 SECOND DO INSERT INTO ticks VALUES (:tick); PAUSE JOB j");
        lake.run(20, "j");
        assertThat(lake.runs).isEmpty();

        lake.execute("RESUME JOB j");
        lake.run(0, "j");
        lake.execute("CREATE MATERIALIZED VIEW n AS SELECT count(*) AS n FROM ticks");
        lake.execute(
                "ALTER JOB j ON SCHEDULE EVERY 1 MINUTE DO DELETE FROM ticks WHERE tick < :tick - INTERVAL 45 SECOND");
        lake.run(40, "j");
        assertThat(lake.history("j")).containsExactly("00:10 succeeded", "00:20 succeeded", "01:00 succeeded");

        lake.execute("DROP JOB j; CREATE JOB j ON SCHEDULE EVERY 1 MINUTE DO REFRESH MATERIALIZED VIEW n");
        lake.run(60, "j");
        assertThat(lake.history("j")).containsExactly("02:00 succeeded");
        assertThat(lake.lines("SELECT * FROM n")).containsExactly("1");
    }

    @Test
    void historyIsBounded() {
        lake.execute("CREATE JOB j ON SCHEDULE EVERY 1 SECOND WITH ('misfire' = 'skip') DO SELECT 1");
        lake.run(86_400, "j");

        assertThat(
                        lake.lines(
                                "SELECT count(*) BETWEEN 2000 AND 2050, max(tick), count(*) FILTER (WHERE outcome = 'succeeded') FROM sys.job_runs"))
                .containsExactly("true | 2026-03-02 10:00:00 | 1");
    }
}
