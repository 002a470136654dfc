package dev.tarn.leaderboard;

import dev.tarn.JobResult;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import redis.clients.jedis.AbstractTransaction;
import redis.clients.jedis.UnifiedJedis;

/** A hook that keeps each period's top places in the sorted set {@code <board>:<start of the period>}, which changes in one step. */
public final class RedisExport implements Consumer<JobResult> {
    private final Board board;
    private final UnifiedJedis redis;
    private Map<String, Map<String, Double>> exported = Map.of();

    /** The connection stays the caller's to close. */
    public RedisExport(Board board, UnifiedJedis redis) {
        this.board = board;
        this.redis = redis;
    }

    @Override
    public synchronized void accept(JobResult result) {
        if (!result.job().equals(board.rankingJob())) {
            return;
        }
        Map<String, Map<String, Double>> latest = result.rows().stream()
                .collect(Collectors.groupingBy(
                        row -> board.name() + ":" + row.get("period"),
                        Collectors.toMap(row -> row.getString("entity"), row -> row.getDouble("score"))));
        latest.forEach((key, scores) -> {
            if (!scores.equals(exported.get(key))) {
                try (AbstractTransaction swap = redis.multi()) {
                    swap.del(key);
                    swap.zadd(key, scores);
                    swap.exec();
                }
            }
        });
        exported = latest;
    }
}
