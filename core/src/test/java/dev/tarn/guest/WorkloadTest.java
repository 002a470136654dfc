package dev.tarn.guest;

import static dev.tarn.Probes.failure;
import static dev.tarn.Probes.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.Probes;
import dev.tarn.Profile;
import dev.tarn.Result;
import dev.tarn.Session;
import dev.tarn.Tarn;
import dev.tarn.TarnMetrics;
import dev.tarn.error.ErrorKind;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Statements beside each other. Nothing here is timed against a target: each test would hang if its rule did not hold. */
@Timeout(120)
class WorkloadTest {
    private static final String ENDLESS = "SELECT sum(n % 7) FROM range(1000000000000000) AS r(n)";
    private static final String UNREAD = "SELECT n FROM range(1000000000000000) AS r(n)";

    @TempDir
    Path warehouse;

    @Test
    void shortQueriesOvertakeScansAndScansStillAdvance() {
        try (Tarn tarn = Tarn.builder(warehouse).set("threads", 1).open()) {
            List<Result> scans =
                    Stream.generate(() -> tarn.query(ENDLESS)).limit(8).toList();
            Probes.await(
                    "the scans to grow old",
                    () -> scans.stream().allMatch(scan -> timeOf(scan).toMillis() > 100));
            long first = rowsOf(scans);
            // Taking equal turns, the eight would get through eight times its rows.
            try (Result quick = tarn.query("SELECT sum(n % 7) FROM range(1000000) AS r(n)")) {
                long atStart = rowsOf(scans);
                quick.iterator().next();
                assertThat(rowsOf(scans) - atStart).isLessThan(4_000_000);
            }
            Probes.await("the scans to go on", () -> rowsOf(scans) > first + 10_000_000);
        }
    }

    private static Duration timeOf(Result scan) {
        return sum(scan.profile().root().orElseThrow());
    }

    private static Duration sum(Profile.Operator operator) {
        return operator.inputs().stream().map(WorkloadTest::sum).reduce(operator.time(), Duration::plus);
    }

    private static long rowsOf(List<Result> scans) {
        return scans.stream()
                .mapToLong(scan -> scan.profile().scans().get(0).rows())
                .sum();
    }

    @Test
    void groupsDivideTheWorkersByTheirShares() {
        try (Tarn tarn = Tarn.builder(warehouse)
                        .set("threads", 1)
                        .set("workload.default.share", 4)
                        .set("workload.reports.share", 1)
                        .open();
                Session reports = tarn.newSession()) {
            reports.execute("SET workload_group = 'reports'");
            List<Result> many =
                    Stream.generate(() -> reports.query(ENDLESS)).limit(6).toList();
            Result one = tarn.query(ENDLESS);
            Duration before = many.stream().map(WorkloadTest::timeOf).reduce(Duration.ZERO, Duration::plus);
            Probes.await("some work", () -> timeOf(one).toMillis() > 2000);
            Duration theirs = many.stream()
                    .map(WorkloadTest::timeOf)
                    .reduce(Duration.ZERO, Duration::plus)
                    .minus(before);
            assertThat((double) timeOf(one).toNanos() / theirs.toNanos()).isBetween(2.5, 6.0);
        }
    }

    @Test
    void aGroupKeepsToItsThreadsAndItsMemory() {
        try (Tarn tarn = Tarn.builder(warehouse)
                        .set("threads", 4)
                        .set("workload.small.threads", 1)
                        .set("workload.small.memory", "8MiB")
                        .open();
                Session small = tarn.newSession()) {
            AtomicInteger inside = new AtomicInteger();
            AtomicInteger most = new AtomicInteger();
            tarn.createFunction("watched", long.class, long.class, n -> {
                most.accumulateAndGet(inside.incrementAndGet(), Math::max);
                Thread.yield();
                return n + inside.decrementAndGet();
            });
            small.execute("SET workload_group = 'small'");
            Stream.generate(() -> small.query("SELECT sum(watched(n)) FROM range(100000) AS r(n)"))
                    .limit(3)
                    .toList()
                    .forEach(Probes::lines);
            assertThat(most).hasValue(1);

            assertThat(Probes.lines(small.query(
                            "SELECT count(*) FROM (SELECT DISTINCT n FROM range(1000000) AS r(n)) AS spilled")))
                    .containsExactly("1000000");
            assertThat(Probes.peakBytes(tarn)).isLessThanOrEqualTo(8 << 20);
            String large = "SELECT cardinality(array_agg(n)) FROM range(3000000) AS r(n)";
            assertThat(failure(ErrorKind.OUT_OF_MEMORY, () -> small.execute(large)))
                    .hasMessageContaining("workload.small.memory");
            assertThat(lines(tarn, large)).containsExactly("3000000");
            failure(ErrorKind.INVALID_SETTING, () -> small.execute("SET workload_group = 'large'"));
            Probes.assertNothingHeld(tarn);
        }
    }

    @Test
    void aFullQueueRefusesAndTheViewsSayWhy() {
        try (Tarn tarn = Tarn.builder(warehouse)
                        .set("workload.default.concurrency", 1)
                        .set("workload.default.queue", 1)
                        .open();
                Session waiting = tarn.newSession()) {
            SimpleMeterRegistry meters = new SimpleMeterRegistry();
            new TarnMetrics(tarn).bindTo(meters);
            Result running = tarn.query(UNREAD);
            String groups = "SELECT running, queued FROM sys.workload_groups WHERE name = 'default'";
            CompletableFuture<Long> cancelled =
                    CompletableFuture.supplyAsync(() -> waiting.execute("SELECT 1 FROM range(1) AS r(n)"));
            Probes.await("the queue", () -> lines(tarn, groups).equals(List.of("1 | 1")));
            assertThat(failure(ErrorKind.BUSY, () -> tarn.execute(ENDLESS))).hasMessageContaining("queue of 1 is full");
            tarn.execute("CREATE TABLE other_group AS SELECT 'secret' AS word");
            waiting.cancel();
            assertThatThrownBy(cancelled::join).hasMessageContaining("cancelled");

            CompletableFuture<List<String>> queued =
                    CompletableFuture.supplyAsync(() -> lines(tarn, "SELECT word FROM other_group"));
            Probes.await("the queue", () -> lines(tarn, groups).equals(List.of("1 | 1")));
            assertThat(
                            lines(
                                    tarn,
                                    "SELECT state, workload_group, error FROM sys.queries WHERE statement NOT LIKE '%sys.%' ORDER BY id"))
                    .containsExactly(
                            "running | default | NULL",
                            "cancelled | default | CANCELLED",
                            "failed | default | BUSY",
                            "finished | writes | NULL",
                            "queued | default | NULL");
            assertThat(lines(tarn, "SELECT statement FROM sys.queries WHERE workload_group = 'writes'"))
                    .containsExactly("CREATE TABLE other_group AS SELECT '…' AS word");
            assertThat(meters.get("tarn.statements.queued")
                            .tag("group", "default")
                            .gauge()
                            .value())
                    .isEqualTo(1);
            assertThat(meters.get("tarn.statements")
                            .tag("outcome", "busy")
                            .timer()
                            .count())
                    .isEqualTo(1);
            running.close();
            assertThat(queued.join()).containsExactly("secret");
            assertThat(lines(tarn, groups)).containsExactly("0 | 0");
        }
    }

    @Test
    void aTimeoutStopsAQueryAWriteAndAResultThatNobodyReads() {
        try (Tarn tarn = Tarn.open(warehouse);
                Session session = tarn.newSession()) {
            tarn.execute("CREATE TABLE t (n BIGINT)");
            session.execute("SET query_timeout = '300ms'");
            assertThat(failure(ErrorKind.TIMEOUT, () -> session.execute(ENDLESS)))
                    .hasMessageContaining("300 ms");
            failure(ErrorKind.TIMEOUT, () -> session.execute("INSERT INTO t " + ENDLESS));
            Result unread = session.query(UNREAD);
            Probes.await("its end", () -> session.progress().isEmpty());
            failure(ErrorKind.TIMEOUT, () -> unread.iterator().next());
            assertThat(lines(tarn, "SELECT count(*) FROM t")).containsExactly("0");
            Probes.assertNothingHeld(tarn);
        }
    }

    @Tag("slow")
    @Test
    void planningCanBeCancelled() throws Exception {
        String vast = IntStream.range(0, 3000)
                .mapToObj("SELECT %d + n AS n FROM range(2) AS r(n)"::formatted)
                .collect(Collectors.joining(" UNION ALL "));
        try (Tarn tarn = Tarn.open(warehouse);
                Session session = tarn.newSession()) {
            session.execute("SET query_timeout = '1ms'");
            failure(ErrorKind.TIMEOUT, () -> session.execute(vast));
            assertThat(Thread.getAllStackTraces().keySet())
                    .as("it did not wait for the planner")
                    .anyMatch(thread -> thread.getName().equals("tarn-planner"));
        }
        Probes.await(
                "the planner",
                () -> Thread.getAllStackTraces().keySet().stream()
                        .noneMatch(thread -> thread.getName().equals("tarn-planner")));
    }
}
