package dev.tarn.jmh.suite;

import dev.tarn.Ingest;
import dev.tarn.JobResult;
import dev.tarn.Result;
import dev.tarn.Row;
import dev.tarn.Tarn;
import dev.tarn.jmh.harness.Comparison;
import dev.tarn.leaderboard.Board;
import dev.tarn.leaderboard.Layers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.paimon.utils.FileIOUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "leaderboard",
        description =
                "Ingests two streams into the sample leaderboard, and times events from their append to its hook.")
public final class LeaderboardSuite implements Callable<Integer> {
    private static final int SHOPS = 1000;
    private static final int EVENTS_PER_ROUND = 100;
    private static final long ROUND_MILLIS = 97;

    /** Each round gives this shop one order, so its score tells which rounds have arrived. */
    private static final int TRACER = -1;

    private static final long TRACER_AMOUNT = 1_000_000;

    private static final Board BOARD = new Board(
            "shops",
            new Board.Campaign(LocalDateTime.of(2000, 1, 1, 0, 0), LocalDateTime.of(2100, 1, 1, 0, 0)),
            "shop",
            List.of(
                    new Board.Source("orders", "ts", Map.of("revenue", "sum(amount)")),
                    new Board.Source("likes", "ts", Map.of("likes", "count(*)"))),
            "revenue + 10 * likes",
            10,
            Duration.ofSeconds(20));

    @Mixin
    private final Comparison comparison = new Comparison();

    private final List<Long> appended = new CopyOnWriteArrayList<>();
    private final List<Long> delays = new CopyOnWriteArrayList<>();
    private volatile List<String> latest = List.of();

    @Override
    public Integer call() throws Exception {
        Path lake = Files.createTempDirectory("tarn-leaderboard");
        try (Tarn tarn = comparison
                .builder(lake)
                .set("scheduler", true)
                .set("time_zone", "UTC")
                .onJobResult(this::observe)
                .open()) {
            tarn.execute("CREATE TABLE orders (ts TIMESTAMP, shop INT, amount BIGINT)");
            tarn.execute("CREATE TABLE likes (ts TIMESTAMP, shop INT)");
            Layers.create(tarn, BOARD, LocalDateTime.now(ZoneOffset.UTC));
            feed(tarn);
            requireRecomputation(tarn);
        } finally {
            FileIOUtils.deleteDirectoryQuietly(lake.toFile());
        }
        List<Long> warm = delays.stream().skip(delays.size() / 2).sorted().toList();
        comparison.note(
                "From append to the hook, over %d events: median %d ms, p99 %d ms, longest %d ms. The board equals a recomputation."
                        .formatted(
                                warm.size(),
                                warm.get(warm.size() / 2),
                                warm.get(warm.size() * 99 / 100),
                                Collections.max(warm)));
        return comparison.finish();
    }

    private void feed(Tarn tarn) throws InterruptedException {
        Random random = new Random(0);
        try (Ingest orders = tarn.ingest("bench")
                        .into("orders")
                        .set("freshness", "1s")
                        .start();
                Ingest likes = tarn.ingest("bench")
                        .into("likes")
                        .set("freshness", "1s")
                        .start()) {
            for (long end = System.nanoTime() + (long) (2e9 * comparison.seconds);
                    System.nanoTime() < end;
                    Thread.sleep(ROUND_MILLIS)) {
                LocalDateTime now = LocalDateTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.MICROS);
                appended.add(System.nanoTime());
                orders.append(now, TRACER, TRACER_AMOUNT);
                for (int event = 0; event < EVENTS_PER_ROUND; event++) {
                    orders.append(now, random.nextInt(SHOPS), random.nextInt(100));
                    likes.append(now, random.nextInt(SHOPS));
                }
            }
        }
    }

    private void observe(JobResult result) {
        latest = result.rows().stream()
                .map(row -> row.getInt("entity") + " " + row.getLong("score"))
                .toList();
        for (Row row : result.rows()) {
            while (row.getInt("entity") == TRACER && delays.size() < row.getLong("score") / TRACER_AMOUNT) {
                delays.add((System.nanoTime() - appended.get(delays.size())) / 1_000_000);
            }
        }
    }

    private void requireRecomputation(Tarn tarn) throws InterruptedException {
        try (Result top = tarn.query("""
                SELECT shop, sum(amount) FROM (SELECT shop, amount FROM orders UNION ALL SELECT shop, 10 FROM likes)
                GROUP BY shop ORDER BY 2 DESC, 1 LIMIT 10""")) {
            List<String> expected = top.stream()
                    .map(row -> row.getInt(0) + " " + row.getLong(1))
                    .toList();
            for (long waited = 0; !latest.equals(expected); waited++, Thread.sleep(1000)) {
                if (waited > 2 * BOARD.lateness().toSeconds()) {
                    throw new IllegalStateException(
                            "The board is %s, but the events give %s.".formatted(latest, expected));
                }
            }
        }
    }
}
