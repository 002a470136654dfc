package dev.tarn.jmh.suite;

import dev.tarn.Session;
import dev.tarn.Tarn;
import dev.tarn.jmh.engine.Answer;
import dev.tarn.jmh.engine.JdbcEngine;
import dev.tarn.jmh.engine.LakeFiles;
import dev.tarn.jmh.harness.Comparison;
import dev.tarn.jmh.harness.Workload;
import dev.tarn.jmh.lake.BenchmarkLake;
import dev.tarn.jmh.lake.LakeSize;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "clients",
        description =
                "Has many clients look up first pages at once, on Tarn and on DuckDB, and then one beside two endless scans.")
public final class ClientsSuite implements Callable<Integer> {
    private static final String SCAN = "SELECT count(*), max(args) FROM logs.app_log WHERE url LIKE '%7%'";

    private static final int WARM_UP_RUNS = 6;
    private static final int CANCELS = 100;
    private static final List<String> LONG_QUERIES = List.of(
            SCAN,
            "SELECT url, ts FROM logs.app_log ORDER BY url, ts",
            "SELECT event_id, count(*), max(url) FROM logs.app_log GROUP BY event_id",
            "SELECT count(*) FROM logs.app_log AS a JOIN logs.app_log AS b ON a.event_id = b.event_id",
            "SELECT max(n) FROM (SELECT row_number() OVER (PARTITION BY city ORDER BY url) AS n FROM logs.app_log) AS t");

    @Option(names = "--clients", paramLabel = "N", split = ",", description = "How many at once (${DEFAULT-VALUE}).")
    private List<Integer> clients = List.of(2, 16, 64, 256);

    @Option(
            names = "--duckdb-clients",
            paramLabel = "N",
            split = ",",
            description = "The same for DuckDB, or 0 for none (${DEFAULT-VALUE}).")
    private List<Integer> peerClients = List.of(2, 16, 64, 256);

    @Option(
            names = "--stock",
            description = "Give Tarn the files that Paimon wrote, as DuckDB has, and not its clustered copy.")
    private boolean stock;

    @Mixin
    private final Comparison comparison = new Comparison();

    private final int users = LakeSize.of(LakeSize.FULL_EVENTS).users();
    private final AtomicInteger lookups = new AtomicInteger();

    /** The times of all lookups of a run, in rising milliseconds. */
    private record Run(List<Double> millis, double seconds) {
        double perSecond() {
            return millis.size() / seconds;
        }

        double percentile(int percent) {
            return millis.get(millis.size() * percent / 100);
        }
    }

    @Override
    public Integer call() throws Exception {
        BenchmarkLake lake = comparison.fullLake();
        Path ours = stock ? lake.directory() : comparison.clusteredLake();
        String sql = Workload.lookup().get(0);
        try (JdbcEngine tarn = JdbcEngine.tarn(ours, comparison.threads, comparison.settings);
                JdbcEngine duckDb = JdbcEngine.duckDb(LakeFiles.of(lake).tables(), comparison.threads)) {
            if (!tarn.prepare(sql, 1).call().matches(duckDb.prepare(sql, 1).call())) {
                throw new IllegalStateException("Tarn's rows are not DuckDB's.");
            }
            Callable<JdbcEngine> connecting = () -> JdbcEngine.tarn(ours, comparison.threads, comparison.settings);
            for (int round = 0; round < WARM_UP_RUNS; round++) {
                run(connecting, sql, comparison.threads);
            }
            for (int count : clients) {
                report("Tarn", count, run(connecting, sql, count));
            }
            besideScans(connecting, sql);
            cancelAtRandom(ours);
            for (int count : peerClients.stream().filter(count -> count > 0).toList()) {
                report(JdbcEngine.DUCKDB, count, run(duckDb::duplicate, sql, count));
            }
        }
        return comparison.finish();
    }

    private void besideScans(Callable<JdbcEngine> connecting, String sql) throws Exception {
        Run idle = run(connecting, sql, 1);
        ExecutorService scanners = Executors.newCachedThreadPool();
        Callable<Integer> scanning = () -> {
            try (JdbcEngine engine = connecting.call()) {
                int scans = 0;
                for (; !scanners.isShutdown(); scans++) {
                    engine.prepare(SCAN, 0).call();
                }
                return scans;
            }
        };
        List<Future<Integer>> scans = List.of(scanners.submit(scanning), scanners.submit(scanning));
        Run busy;
        try {
            run(connecting, sql, 1);
            busy = run(connecting, sql, 1);
        } finally {
            scanners.shutdown();
        }
        comparison.note(String.format(
                Locale.ROOT,
                "One client: median %.2f ms idle and %.2f ms beside two scans, %.2f times as long. %d scans ended meanwhile.",
                idle.percentile(50),
                busy.percentile(50),
                busy.percentile(50) / idle.percentile(50),
                scans.get(0).get() + scans.get(1).get()));
    }

    /** Times from the call of {@code cancel} until the statement has thrown and freed its memory. */
    private void cancelAtRandom(Path lake) throws InterruptedException, ExecutionException {
        Random random = new Random(0);
        List<Double> millis = new ArrayList<>();
        try (Tarn tarn = Tarn.builder(lake)
                        .set("threads", comparison.threads)
                        .set("query_cache", false)
                        .open();
                Session session = tarn.newSession()) {
            for (int round = 0; round < CANCELS; round++) {
                String sql = LONG_QUERIES.get(round % LONG_QUERIES.size());
                CompletableFuture<Boolean> stopped = CompletableFuture.supplyAsync(
                                () -> session.execute(sql), work -> new Thread(work).start())
                        .handle((rows, failure) -> failure != null);
                Thread.sleep(20 + random.nextInt(500));
                long asked = System.nanoTime();
                session.cancel();
                if (stopped.get()) {
                    millis.add((System.nanoTime() - asked) / 1e6);
                }
            }
        }
        Collections.sort(millis);
        comparison.note(String.format(
                Locale.ROOT,
                "%d cancellations: median %.1f ms, longest %.1f ms",
                millis.size(),
                millis.get(millis.size() / 2),
                Collections.max(millis)));
    }

    /** Each client has its own connection, and asks for another user as soon as it has its answer. */
    private Run run(Callable<JdbcEngine> connecting, String sql, int count)
            throws InterruptedException, ExecutionException {
        ExecutorService threads = Executors.newFixedThreadPool(count);
        List<Double> millis = Collections.synchronizedList(new ArrayList<>());
        long start = System.nanoTime();
        Callable<Answer> client = () -> {
            try (JdbcEngine engine = connecting.call()) {
                Answer last;
                do {
                    Callable<Answer> lookup = engine.prepare(sql, (int) (lookups.incrementAndGet() * 7919L % users));
                    long asked = System.nanoTime();
                    last = lookup.call();
                    millis.add((System.nanoTime() - asked) / 1e6);
                } while (System.nanoTime() - start < comparison.seconds * 1e9);
                return last;
            }
        };
        try {
            for (Future<Answer> ended : threads.invokeAll(Collections.nCopies(count, client))) {
                ended.get();
            }
        } finally {
            threads.shutdown();
        }
        return new Run(millis.stream().sorted().toList(), (System.nanoTime() - start) / 1e9);
    }

    private void report(String engine, int count, Run run) {
        String line = String.format(
                Locale.ROOT,
                "%-7s %4d clients: %8.2f lookups a second, p50 %9.1f ms, p99 %9.1f ms",
                engine,
                count,
                run.perSecond(),
                run.percentile(50),
                run.percentile(99));
        comparison.say("%s with %d clients is done".formatted(engine, count));
        comparison.note(line);
    }
}
