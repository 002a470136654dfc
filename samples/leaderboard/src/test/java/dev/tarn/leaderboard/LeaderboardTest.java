package dev.tarn.leaderboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.Result;
import dev.tarn.Tarn;
import dev.tarn.internal.vector.testing.Servers;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.resps.Tuple;

/** Runs boards on the real scheduler and a real Valkey, and compares them with a recomputation from the raw events. */
class LeaderboardTest {
    private static final List<Board.Source> STREAMS = List.of(
            new Board.Source("orders", "ts", Map.of("revenue", "sum(amount)", "sales", "count(*)")),
            new Board.Source("likes", "ts", Map.of("likes", "count(*)")));

    @Test
    @Tag("slow")
    void equalsARecomputation(@TempDir Path lake) throws IOException {
        int port = Servers.freePort();
        Process valkey = new ProcessBuilder(
                        Servers.program("valkey-server").toString(),
                        "--bind",
                        "127.0.0.1",
                        "--port",
                        "" + port,
                        "--save",
                        "")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        // In this zone an hour ends five seconds from now.
        ZoneOffset zone = ZoneOffset.ofTotalSeconds(Math.floorMod(-Instant.now().getEpochSecond() - 5, 3600));
        LocalDateTime start = LocalDateTime.now(zone).minusSeconds(3).withNano(0);
        List<Board> boards = List.of(
                board("hourly", Board.Every.HOUR),
                board("sale", new Board.Campaign(start.plusSeconds(2), start.plusDays(3))));
        try (RedisClient redis = RedisClient.create("127.0.0.1", port)) {
            await(() -> answers(redis), () -> "Valkey to start");
            Tarn.Builder builder = Tarn.builder(lake).set("scheduler", true).set("time_zone", zone.getId());
            boards.forEach(board -> builder.onJobResult(new RedisExport(board, redis)));
            try (Tarn tarn = builder.open()) {
                tarn.execute("CREATE TABLE orders (ts TIMESTAMP, shop INT, amount DECIMAL(10, 2))");
                tarn.execute("CREATE TABLE likes (ts TIMESTAMP, shop INT)");
                boards.forEach(board -> Layers.create(tarn, board, start));
                Layers.create(tarn, boards.get(0), start);
                feed(tarn, start, zone);
                for (Board board : boards) {
                    Map<String, Map<String, Double>> expected = recomputed(tarn, board);
                    assertThat(expected).hasSize(board.period() == Board.Every.HOUR ? 2 : 1);
                    await(
                            () -> exported(redis, board).equals(expected),
                            () -> expected + " in place of " + exported(redis, board));
                }
            }
        } finally {
            valkey.destroyForcibly();
        }
    }

    @Test
    void refusesAMetricThatTwoStreamsWouldOverwrite() {
        assertThatThrownBy(() -> new Board(
                        "b",
                        Board.Every.DAY,
                        "shop",
                        List.of(STREAMS.get(1), STREAMS.get(1)),
                        "likes",
                        1,
                        Duration.ZERO))
                .hasMessageContaining("no two metrics of one name");
    }

    private static Board board(String name, Board.Period period) {
        return new Board(name, period, "shop", STREAMS, "revenue + 2 * sales + 30 * likes", 5, Duration.ofMinutes(3));
    }

    /** Events are spread over all the time since the start, so most of them are late. */
    private static void feed(Tarn tarn, LocalDateTime start, ZoneOffset zone) {
        for (int round = 0; round < 6 || LocalDateTime.now(zone).isBefore(start.plusSeconds(10)); round++) {
            long span = Duration.between(start, LocalDateTime.now(zone)).toMillis();
            String events = "SELECT ? + INTERVAL 1 MILLISECOND * (hash(n, ?) % ?), hash(?, n) % 12";
            tarn.execute(
                    "INSERT INTO orders " + events + ", n * 1.25 FROM range(40) AS r(n)", start, round, span, round);
            tarn.execute("INSERT INTO likes " + events + " + 3 FROM range(40) AS r(n)", start, -round, span, -round);
            LockSupport.parkNanos(700_000_000);
        }
    }

    private static Map<String, Map<String, Double>> recomputed(Tarn tarn, Board board) {
        try (Result top = tarn.query(
                """
                SELECT %s AS period, shop, sum(points) AS score
                FROM (SELECT ts, shop, amount + 2 AS points FROM orders UNION ALL SELECT ts, shop, 30 FROM likes)
                WHERE %s GROUP BY 1, 2
                QUALIFY row_number() OVER (PARTITION BY period ORDER BY score DESC, shop) <= 5""".formatted(board.period().startOf("ts"), board.period().includes("ts")))) {
            return top.stream()
                    .collect(Collectors.groupingBy(
                            row -> board.name() + ":" + row.get(0),
                            Collectors.toMap(row -> row.getString(1), row -> row.getDouble(2))));
        }
    }

    private static Map<String, Map<String, Double>> exported(RedisClient redis, Board board) {
        return redis.keys(board.name() + ":*").stream()
                .collect(Collectors.toMap(
                        key -> key,
                        key -> redis.zrangeWithScores(key, 0, -1).stream()
                                .collect(Collectors.toMap(Tuple::getElement, Tuple::getScore))));
    }

    private static boolean answers(RedisClient redis) {
        try {
            return redis.ping().equals("PONG");
        } catch (JedisConnectionException notYet) {
            return false;
        }
    }

    private static void await(BooleanSupplier condition, Supplier<String> what) {
        for (Instant deadline = Instant.now().plusSeconds(60);
                !condition.getAsBoolean();
                LockSupport.parkNanos(100_000_000)) {
            assertThat(Instant.now()).as(what).isBefore(deadline);
        }
    }
}
