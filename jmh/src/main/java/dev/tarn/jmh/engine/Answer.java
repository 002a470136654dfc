package dev.tarn.jmh.engine;

import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A query's rows, as the engine's own Java objects.
 *
 * @param elapsed how long the query took, if it ran in another process and was timed there
 */
public record Answer(
        List<List<@Nullable Object>> rows, @Nullable Duration elapsed) {
    /** Sums of doubles depend on the order in which threads add them. */
    private static final double RELATIVE_ERROR = 1e-9;

    public Answer(List<List<@Nullable Object>> rows) {
        this(rows, null);
    }

    /** Returns whether both have the same values in the same order, whatever classes hold them. */
    public boolean matches(Answer other) {
        return same(rows, other.rows);
    }

    /** Returns one row alone. */
    public Answer row(int index) {
        return new Answer(rows.subList(index, index + 1));
    }

    private static boolean same(@Nullable Object left, @Nullable Object right) {
        if (left instanceof List<?> these && right instanceof List<?> those) {
            return these.size() == those.size()
                    && IntStream.range(0, these.size()).allMatch(i -> same(these.get(i), those.get(i)));
        }
        if (left instanceof Double a && right instanceof Double b) {
            return a.equals(b) || Math.abs(a - b) <= RELATIVE_ERROR * Math.abs(a);
        }
        if (left instanceof Number a && right instanceof Number b) {
            return new BigDecimal(a.toString()).compareTo(new BigDecimal(b.toString())) == 0;
        }
        return Objects.equals(modern(left), modern(right));
    }

    private static @Nullable Object modern(@Nullable Object value) {
        if (value instanceof java.sql.Date date) {
            return date.toLocalDate();
        }
        return value instanceof Timestamp timestamp ? timestamp.toLocalDateTime() : value;
    }
}
