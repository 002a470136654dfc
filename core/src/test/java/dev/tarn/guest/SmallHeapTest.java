package dev.tarn.guest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Tarn;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.aggregate.Aggregates;
import dev.tarn.internal.vector.testing.ChildJvm;
import dev.tarn.internal.workload.Threads;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tarn with its default settings, in a JVM of 256 MiB, beside an application thread that keeps 100 MiB alive and keeps allocating. */
@Tag("slow")
class SmallHeapTest {
    private static final int GROUPS = 500_000;

    @TempDir
    Path warehouse;

    @Test
    void everyAggregateGivesItsRows() throws Exception {
        List<String> queries = new ArrayList<>();
        for (Definition<?> function : Aggregates.library().definitions()) {
            queries.add(grouped(function.examples().get(0).sql(), 3L * GROUPS, GROUPS));
        }

        assertThat(run(1, queries)).hasSameSizeAs(queries).containsOnly("" + GROUPS);
    }

    @Test
    void largeGroupsSpillOrFailCleanly() throws Exception {
        List<String> outcomes = run(
                1,
                List.of(
                        grouped("approx_quantile(v, 0.5)", 12_000_000, 40_000),
                        grouped("approx_count_distinct(v)", 16_000_000, 8_000),
                        grouped("bitmap_union_int(v * 1000003)", 2_000_000, 20_000),
                        grouped("median(v)", 20_000_000, 1),
                        grouped("mode(v)", 8_000_000, 1),
                        grouped("bitmap_union_int(v * 1000003)", 4_000_000, 1),
                        grouped("window_funnel(1, 'default', v, x = 1, x = 2)", 12_000_000, 1),
                        "SELECT count(n) FROM (SELECT approx_quantile(range, 0.5) OVER (ORDER BY range ROWS 9 PRECEDING) n FROM range(6000000))"));

        assertThat(outcomes.subList(0, 5)).containsExactly("40000", "8000", "20000", "1", "1");
        assertThat(outcomes.subList(5, 8))
                .allSatisfy(outcome ->
                        assertThat(outcome).startsWith("OUT_OF_MEMORY").contains("heap_limit"));
    }

    @Test
    void severalEnginesShareOneBudget() throws Exception {
        assertThat(run(4, List.of(grouped("bitmap_union_int(v)", 2L * GROUPS, GROUPS))))
                .hasSize(4)
                .allMatch(outcome -> outcome.equals("" + GROUPS) || outcome.contains("heap_limit"));
    }

    @Test
    void paimonsWriterAndReadersKeepToTheBudget() throws Exception {
        String insert =
                "INSERT INTO t SELECT range, md5(CAST(range + %d AS STRING)) || sha256(CAST(range AS STRING)), %<d FROM range(900000)";

        assertThat(run(
                        1,
                        List.of(
                                "CREATE TABLE t (k BIGINT, s STRING, n INT, PRIMARY KEY (k) NOT ENFORCED) WITH ('bucket' = '2', 'merge-engine' = 'partial-update')",
                                insert.formatted(1),
                                insert.formatted(2),
                                "SELECT sum(n), count(s) FROM t",
                                "CALL sys.compact('default.t')",
                                "SELECT sum(n), count(s) FROM t")))
                .noneMatch(outcome -> outcome.contains(": "))
                .filteredOn(outcome -> outcome.equals("1800000 | 900000"))
                .hasSize(2);
    }

    @Test
    void statementsEndWhileTheApplicationFillsTheHeap() throws Exception {
        try (ChildJvm child = new ChildJvm(Starved.class, List.of("-Xmx128m"), warehouse)) {
            assertThat(child.output().lines()).contains("failed true", "workers 2", "count 200000", "held 0");
        }
    }

    /** The documented examples are over x, which is 1, 2 or 6. */
    private static String grouped(String call, long rows, int groups) {
        return ("SELECT count(*) FILTER (WHERE CAST(a AS STRING) IS DISTINCT FROM '?') FROM (SELECT %s AS a FROM (SELECT range %% %d AS g, range AS v, "
                        + "CAST(CASE range // %<d %% 3 WHEN 0 THEN 1 WHEN 1 THEN 2 ELSE 6 END AS INT) AS x FROM range(%d)) GROUP BY g)")
                .formatted(call, groups, rows);
    }

    /** Returns each statement's rows or error. */
    private List<String> run(int engines, List<String> statements) throws IOException, InterruptedException {
        List<Object> arguments = new ArrayList<>(List.of(warehouse, engines));
        arguments.addAll(statements);
        try (ChildJvm child =
                new ChildJvm(Host.class, List.of("-Xmx256m", "-XX:+ExitOnOutOfMemoryError"), arguments.toArray())) {
            return child.output()
                    .lines()
                    .filter(line -> line.startsWith("> "))
                    .map(line -> line.substring(2))
                    .toList();
        }
    }

    /** Any OutOfMemoryError, on any thread, ends this JVM with a failure. */
    static final class Host {
        private static final int KEPT_BLOCKS = 400;

        private Host() {}

        public static void main(String[] arguments) {
            Thread application = new Thread(Host::allocate);
            application.setDaemon(true);
            application.start();
            List<String> statements = List.of(arguments).subList(2, arguments.length);
            ExecutorService threads = Executors.newCachedThreadPool(Threads.named("caller"));
            try {
                IntStream.range(0, Integer.parseInt(arguments[1]))
                        .mapToObj(engine -> CompletableFuture.runAsync(() -> run(arguments[0], statements), threads)
                                .orTimeout(4, TimeUnit.MINUTES))
                        .toList()
                        .forEach(CompletableFuture::join);
            } finally {
                threads.shutdown();
            }
        }

        private static void allocate() {
            Deque<byte[]> kept = new ArrayDeque<>();
            while (true) {
                kept.add(new byte[256 << 10]);
                if (kept.size() > KEPT_BLOCKS) {
                    kept.remove();
                    LockSupport.parkNanos(10_000_000);
                }
            }
        }

        private static void run(String warehouse, List<String> statements) {
            try (Tarn tarn = Tarn.open(warehouse)) {
                for (String sql : statements) {
                    try {
                        System.out.println("> " + String.join(";", Probes.lines(tarn, sql)));
                    } catch (TarnException e) {
                        System.out.println("> " + e.kind() + ": " + e.getMessage());
                    }
                }
            }
        }
    }

    /** Takes every byte of the heap, again and again, while queries run. */
    static final class Starved {
        private static final String QUERY =
                "SELECT count(*) FROM (SELECT k, approx_count_distinct(s) n FROM t GROUP BY k) WHERE n > 0";
        private static volatile boolean starving = true;
        private static volatile int failures;

        private Starved() {}

        public static void main(String[] arguments) throws InterruptedException {
            Map<String, String> settings = Map.of(
                    "threads",
                    "2",
                    "query_cache",
                    "false",
                    "disable",
                    "block_cache,page_cache,footer_cache,manifest_cache");
            Tarn.Builder builder = Tarn.builder(arguments[0]);
            settings.forEach(builder::set);
            try (Tarn tarn = builder.open()) {
                tarn.execute(
                        "CREATE TABLE t WITH ('bucket' = '8', 'bucket-key' = 'k') AS SELECT range k, md5(CAST(range AS STRING)) s FROM range(200000)");
                tarn.execute(QUERY);
                Thread queries = new Thread(() -> query(tarn));
                queries.setDaemon(true);
                queries.start();
                for (int round = 0; round < 12; round++) {
                    Thread.sleep(37L * round);
                    fillHeap();
                }
                starving = false;
                queries.join(40_000);
                if (queries.isAlive()) {
                    System.out.println("hangs at " + List.of(queries.getStackTrace()));
                    System.exit(1);
                }

                System.out.println("failed " + (failures > 0));
                System.out.println("count " + Probes.lines(tarn, QUERY).get(0));
                System.out.println("held " + Probes.statementBytes(tarn));
                System.out.println("workers "
                        + Thread.getAllStackTraces().keySet().stream()
                                .filter(thread -> thread.getName().startsWith("tarn-worker"))
                                .count());
            }
        }

        @SuppressWarnings("NonAtomicVolatileUpdate") // Only this thread writes.
        private static void query(Tarn tarn) {
            while (starving) {
                try {
                    tarn.execute(QUERY);
                } catch (TarnException | OutOfMemoryError e) {
                    failures++;
                }
            }
        }

        private static void fillHeap() {
            Object[] chain = {};
            for (int size = 1 << 20; size > 0; size /= 16) {
                try {
                    while (true) {
                        chain = new Object[] {chain, new byte[size]};
                    }
                } catch (OutOfMemoryError full) {
                    // Smaller pieces fill what is left.
                }
            }
            LockSupport.parkNanos(100_000_000);
            Reference.reachabilityFence(chain);
        }
    }
}
