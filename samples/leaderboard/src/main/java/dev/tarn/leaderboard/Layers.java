package dev.tarn.leaderboard;

import dev.tarn.Result;
import dev.tarn.Tarn;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The tables and one-second jobs behind a board, in three layers.
 *
 * <ol>
 *   <li>For each stream, {@code <board>_<n>_seconds} has the metrics of each entity and second. Late events redo their second.
 *   <li>{@code <board>_metrics} has each entity's totals for a period. It is a partial-update table in which every stream fills
 *       its own columns, so the streams are joined without any waiting for another.
 *   <li>The view {@code <board>} ranks those, and a job hands its current periods to the hooks.
 * </ol>
 */
public final class Layers {
    private static final String METRIC = "DECIMAL(38, 6)";

    private final Board board;
    private final String schedule;
    private final String entityType;
    private final String metricsTable;

    private Layers(Board board, LocalDateTime start, String entityType) {
        this.board = board;
        this.schedule = "ON SCHEDULE EVERY 1 SECOND STARTS "
                + Board.literal(start.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1));
        this.entityType = entityType;
        this.metricsTable = board.name() + "_metrics";
    }

    /** Creates what is missing of a board, in the current database. It counts the events from {@code start} on. */
    public static void create(Tarn tarn, Board board, LocalDateTime start) {
        try (Result none = tarn.query("SELECT %s FROM %s LIMIT 0"
                .formatted(board.entity(), board.streams().get(0).table()))) {
            String type = none.columns().get(0).type();
            new Layers(board, start, type).statements().forEach(tarn::execute);
        }
    }

    private List<String> statements() {
        List<String> metrics = board.streams().stream()
                .flatMap(stream -> stream.metrics().keySet().stream())
                .toList();
        List<String> statements = new ArrayList<>();
        List<String> totalJobs = new ArrayList<>();
        statements.add("""
                CREATE TABLE IF NOT EXISTS %s (period TIMESTAMP, entity %s, %s, PRIMARY KEY (period, entity))
                WITH ('bucket' = '1', 'merge-engine' = 'partial-update')""".formatted(metricsTable, entityType, list(metrics, "`%s` " + METRIC)));
        for (Board.Source stream : board.streams()) {
            String prefix = board.name() + "_" + (totalJobs.size() + 1);
            statements.addAll(seconds(stream, prefix + "_seconds"));
            statements.add(totals(stream, prefix + "_seconds", prefix + "_totals"));
            totalJobs.add(prefix + "_totals");
        }
        statements.add("""
                CREATE VIEW IF NOT EXISTS %s AS
                SELECT period, row_number() OVER (PARTITION BY period ORDER BY score DESC, entity) AS place, entity, score
                FROM (SELECT period, entity, %s AS score FROM (SELECT period, entity, %s FROM %s))
                QUALIFY place <= %d""".formatted(
                        board.name(),
                        board.score(),
                        list(metrics, "coalesce(`%1$s`, 0) AS `%1$s`"),
                        metricsTable,
                        board.size()));
        statements.add(
                """
                CREATE JOB IF NOT EXISTS %s %s WITH ('after' = '%s', 'misfire' = 'skip')
                DO SELECT * FROM %s WHERE %s ORDER BY period, place""".formatted(board.rankingJob(), schedule, String.join(",", totalJobs), board.name(), isRecent()));
        return statements;
    }

    private List<String> seconds(Board.Source stream, String name) {
        return List.of(
                """
                CREATE TABLE IF NOT EXISTS %s (period TIMESTAMP, entity %s, tick TIMESTAMP, %s, PRIMARY KEY (period, entity, tick))
                WITH ('bucket' = '1')""".formatted(name, entityType, list(stream.metrics().keySet(), "`%s` " + METRIC)), """
                CREATE JOB IF NOT EXISTS %1$s %2$s WITH ('delay' = '1 s', 'compensate' = '%3$d s', 'tick_column' = 'tick')
                DO INSERT INTO %1$s SELECT %4$s, %5$s, :tick, %6$s FROM %7$s
                   WHERE %8$s >= :tick - INTERVAL 1 SECOND AND %8$s < :tick AND %5$s IS NOT NULL AND %9$s
                   GROUP BY 1, 2""".formatted(
                                name,
                                schedule,
                                board.lateness().toSeconds(),
                                board.period().startOf(stream.time()),
                                board.entity(),
                                String.join(", ", stream.metrics().values()),
                                stream.table(),
                                stream.time(),
                                board.period().includes(stream.time())));
    }

    /** It writes only the totals that have changed, so an idle board commits nothing. */
    private String totals(Board.Source stream, String seconds, String name) {
        Set<String> metrics = stream.metrics().keySet();
        return """
                CREATE JOB IF NOT EXISTS %1$s %2$s WITH ('after' = '%3$s')
                DO INSERT INTO %4$s (period, entity, %5$s)
                   SELECT period, entity, %6$s FROM %3$s WHERE %7$s GROUP BY 1, 2
                   EXCEPT SELECT period, entity, %5$s FROM %4$s WHERE %7$s""".formatted(
                name, schedule, seconds, metricsTable, list(metrics, "`%s`"), list(metrics, "sum(`%s`)"), isRecent());
    }

    /** A period stays open for twice the lateness, which leaves time for its last corrections to pass through the layers. */
    private String isRecent() {
        return "period >= "
                + board.period()
                        .startOf(":tick - INTERVAL %d SECOND"
                                .formatted(2 * board.lateness().toSeconds() + 1));
    }

    private static String list(Collection<String> names, String format) {
        return names.stream().map(format::formatted).collect(Collectors.joining(", "));
    }
}
