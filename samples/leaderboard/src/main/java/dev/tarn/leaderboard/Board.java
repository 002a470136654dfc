package dev.tarn.leaderboard;

import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * A leaderboard. Its SQL comes from the application's developers, and is used as it stands.
 *
 * @param entity what is ranked: a column of every stream, such as {@code shop_id}
 * @param score SQL over the metrics' names, such as {@code revenue + 10 * likes}
 * @param size how many places there are
 * @param lateness how late an event may arrive and still count
 */
public record Board(
        String name, Period period, String entity, List<Source> streams, String score, int size, Duration lateness) {
    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_]{0,39}");

    public Board {
        streams = List.copyOf(streams);
        checkName(name);
        List<String> metrics = streams.stream()
                .flatMap(stream -> stream.metrics().keySet().stream())
                .toList();
        if (metrics.isEmpty() || Set.copyOf(metrics).size() < metrics.size() || size < 1) {
            throw new IllegalArgumentException("A board needs a place, a metric, and no two metrics of one name.");
        }
    }

    private static void checkName(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "'%s' must be up to 40 small letters, digits and underscores.".formatted(name));
        }
    }

    /**
     * A table of events.
     *
     * @param time its TIMESTAMP column
     * @param metrics by name, aggregates whose values add up over time, such as {@code sum(amount)} or {@code count(*)}
     */
    public record Source(String table, String time, Map<String, String> metrics) {
        public Source {
            metrics = Collections.unmodifiableMap(new TreeMap<>(metrics));
            metrics.keySet().forEach(Board::checkName);
        }
    }

    /** After how long the ranking starts afresh. */
    public sealed interface Period {
        /** Returns SQL for the start of the period that a time lies in. */
        String startOf(String time);

        /** Returns SQL for whether a time lies in any period. */
        default String includes(String time) {
            return "true";
        }
    }

    /** The periods that follow one another for ever. */
    public enum Every implements Period {
        HOUR,
        DAY;

        @Override
        public String startOf(String time) {
            return "date_trunc('%s', %s)".formatted(name().toLowerCase(Locale.ROOT), time);
        }
    }

    /** One period, from one time up to another. */
    public record Campaign(LocalDateTime from, LocalDateTime to) implements Period {
        @Override
        public String startOf(String time) {
            return literal(from);
        }

        @Override
        public String includes(String time) {
            return "%1$s >= %2$s AND %1$s < %3$s".formatted(time, literal(from), literal(to));
        }
    }

    static String literal(LocalDateTime time) {
        return "TIMESTAMP '" + DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time) + "'";
    }

    /** Returns the name of the job whose results are the top places: {@code period, place, entity, score}. */
    public String rankingJob() {
        return name + "_ranking";
    }
}
