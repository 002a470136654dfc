package dev.tarn.guest;

import static dev.tarn.Probes.lines;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.tarn.Ingest;
import dev.tarn.Page;
import dev.tarn.Probes;
import dev.tarn.Result;
import dev.tarn.Row;
import dev.tarn.Session;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tarn in a host that runs for long. {@code -Dtarn.soak=PT20M} sets how long. */
@Tag("slow")
class SoakTest {
    private static final Duration LENGTH = Duration.parse(System.getProperty("tarn.soak", "PT1M"));
    private static final int DEVICES = 100;
    private static final int ROWS_PER_DAY = 200_000;
    private static final int DAYS_KEPT = 2;

    @TempDir
    Path warehouse;

    private final AtomicLong answers = new AtomicLong();
    private final AtomicLong cancelled = new AtomicLong();
    private volatile boolean over;

    /** What the process holds. */
    private record Holdings(long heap, long offHeap, long threads, long files) {
        static Holdings now(long offHeap) {
            System.gc();
            return new Holdings(
                    ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
                    offHeap,
                    ManagementFactory.getThreadMXBean().getThreadCount(),
                    ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                            ? unix.getOpenFileDescriptorCount()
                            : 0);
        }
    }

    @Test
    void everyAnswerIsRightAndNothingGrows() throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try (Tarn tarn = Tarn.builder(warehouse)
                        .set("memory_limit", "128MiB")
                        .set("maintenance_interval", "1s")
                        .open();
                Session interrupted = tarn.newSession()) {
            tarn.execute("""
                    CREATE TABLE log (device BIGINT, n BIGINT, body STRING, day BIGINT) PARTITIONED BY (day) WITH ('bucket' = '4', 'bucket-key' = 'device',
                    'clustering.columns' = 'device,n', 'snapshot.time-retained' = '10s', 'snapshot.num-retained.min' = '5')""");
            Random random = new Random(1);
            List<Future<?>> work = Stream.<Runnable>of(
                            () -> ingest(tarn),
                            () -> repeat(() -> lookUp(tarn.newSession(), random)),
                            () -> repeat(() -> lookUp(interrupted, random)),
                            () -> repeat(() -> scan(tarn.newSession())),
                            () -> repeat(() -> scan(interrupted)),
                            () -> {
                                while (!over) {
                                    LockSupport.parkNanos(random.nextInt(100_000_000));
                                    interrupted.cancel();
                                }
                            })
                    .<Future<?>>map(threads::submit)
                    .toList();
            List<Holdings> samples = new ArrayList<>();
            while (samples.size() < 20 && work.stream().noneMatch(Future::isDone)) {
                Thread.sleep(LENGTH.toMillis() / 20);
                samples.add(Holdings.now(Probes.cacheBytes(tarn) + Probes.statementBytes(tarn)));
            }
            over = true;
            for (Future<?> each : work) {
                each.get();
            }
            System.out.printf(
                    "Soak of %s: %s answers, %s cancelled%n%s%n",
                    LENGTH,
                    answers,
                    cancelled,
                    samples.stream().map(Holdings::toString).collect(Collectors.joining("\n")));
            assertThat(List.of(answers.get(), cancelled.get())).allMatch(count -> count > 50);
            assertFlat(samples, Holdings::heap, 16 << 20);
            assertFlat(samples, Holdings::threads, 4);
            assertFlat(samples, Holdings::files, 10);
            assertThat(samples).allMatch(sample -> sample.offHeap() < 140 << 20);
        } finally {
            over = true;
            threads.shutdown();
        }
    }

    /** The least of some samples leaves out what statements held just then. */
    private static void assertFlat(List<Holdings> samples, ToLongFunction<Holdings> figure, long slack) {
        long early = samples.subList(5, 10).stream().mapToLong(figure).min().orElseThrow();
        assertThat(samples.subList(15, 20).stream().mapToLong(figure).min().orElseThrow())
                .isLessThanOrEqualTo(early + slack);
    }

    /** Rows are numbered without a gap, and old days are dropped whole, so that any snapshot can be checked by itself. */
    private void ingest(Tarn tarn) {
        try (Ingest ingest =
                tarn.ingest("feed").into("log").set("freshness", "500ms").start()) {
            for (long n = 0; !over; n++) {
                ingest.append(n % DEVICES, n, "event " + n, n / ROWS_PER_DAY);
                if (n % 100 == 0) {
                    LockSupport.parkNanos(10_000_000);
                }
                if (n % ROWS_PER_DAY == 0) {
                    tarn.execute(
                            "ALTER TABLE log DROP IF EXISTS PARTITION (day = ?)", n / ROWS_PER_DAY - DAYS_KEPT - 1);
                }
            }
        }
    }

    private void repeat(Runnable check) {
        while (!over) {
            try {
                check.run();
                answers.incrementAndGet();
            } catch (TarnException e) {
                if (e.kind() != ErrorKind.CANCELLED) {
                    throw e;
                }
                cancelled.incrementAndGet();
            }
            LockSupport.parkNanos(5_000_000);
        }
    }

    private static void lookUp(Session session, Random random) {
        String sql = "SELECT n, body FROM log WHERE device = ? ORDER BY n DESC";
        long device = random.nextInt(DEVICES);
        Page first = session.page(sql, 20, null, device);
        List<Row> rows = new ArrayList<>(first.rows());
        first.nextToken()
                .ifPresent(token ->
                        rows.addAll(session.page(sql, 20, token, device).rows()));
        for (int i = 0; i < rows.size(); i++) {
            long n = rows.get(0).getLong(0) - (long) i * DEVICES;
            assertThat(n % DEVICES + ": " + Probes.line(rows.get(i))).isEqualTo(device + ": " + n + " | event " + n);
        }
    }

    private static void scan(Session session) {
        try (Result result = session.query("""
                SELECT coalesce(sum(c) = max(high) - min(low) + 1 AND 2 * sum(s) = sum(c) * (min(low) + max(high)), true)
                FROM (SELECT count(*) AS c, sum(n) AS s, min(n) AS low, max(n) AS high FROM log WHERE body LIKE 'event %' GROUP BY device) AS each""")) {
            assertThat(lines(result)).containsExactly("true");
        }
    }

    @Test
    void fiveHundredEnginesLeaveNothing() {
        try (Tarn tarn = Tarn.open(warehouse)) {
            tarn.execute("CREATE TABLE t AS SELECT n FROM range(1000) AS r(n)");
        }
        Holdings warm = null;
        for (int round = 0; round < 550; round++) {
            warm = round == 50 ? Holdings.now(0) : warm;
            Tarn tarn = Tarn.builder(warehouse).set("query_timeout", "1min").open();
            try (tarn) {
                assertThat(lines(tarn, "SELECT sum(n) FROM t")).containsExactly("499500");
                tarn.query("SELECT n FROM range(100000000) AS r(n)");
            }
            assertThat(Probes.cacheBytes(tarn) + Probes.statementBytes(tarn)).isZero();
        }
        Holdings last = Holdings.now(0);
        assertThat(last.heap() - warm.heap()).isLessThan(10 << 20);
        assertThat(last.threads() - warm.threads()).isLessThan(4);
        assertThat(last.files() - warm.files()).isLessThan(4);
    }
}
