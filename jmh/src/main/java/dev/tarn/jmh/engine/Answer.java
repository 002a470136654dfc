package dev.tarn.jmh.engine;

import java.io.Serializable;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A query's rows, as Java objects.
 *
 * @param elapsed how long the query took, if it ran in another process and was timed there
 */
public record Answer(
        List<List<@Nullable Object>> rows, @Nullable Duration elapsed) implements Serializable {
    /** Sums of doubles depend on the order in which threads add them. */
    private static final double RELATIVE_ERROR = 1e-9;

    public Answer(List<List<@Nullable Object>> rows) {
        this(rows, null);
    }

    /** Runs a query and fetches every value. */
    public static Answer fetch(Connection connection, String sql, List<String> parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.size(); i++) {
                statement.setString(i + 1, parameters.get(i));
            }
            try (ResultSet result = statement.executeQuery()) {
                int width = result.getMetaData().getColumnCount();
                List<List<@Nullable Object>> rows = new ArrayList<>();
                while (result.next()) {
                    List<@Nullable Object> row = new ArrayList<>(width);
                    for (int column = 1; column <= width; column++) {
                        row.add(portable(result.getObject(column)));
                    }
                    rows.add(row);
                }
                return new Answer(rows);
            }
        }
    }

    /** Returns a value in the JDK's own classes, so that another JVM can compare it. Nested values become lists. */
    private static @Nullable Object portable(@Nullable Object value) throws SQLException {
        if (value == null || value instanceof String || value instanceof Number) {
            return value;
        }
        if (value instanceof java.sql.Array array) {
            return portable(array.getArray());
        }
        if (value instanceof java.sql.Struct struct) {
            return portable(struct.getAttributes());
        }
        if (value instanceof java.sql.Blob blob) {
            return portable(blob.getBytes(1, (int) blob.length()));
        }
        if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        if (value instanceof Map<?, ?> map) {
            return portable(map.entrySet().toArray());
        }
        if (value instanceof Map.Entry<?, ?> entry) {
            return portable(new Object[] {entry.getKey(), entry.getValue()});
        }
        if (value instanceof List<?> list) {
            return portable(list.toArray());
        }
        if (value instanceof Object[] elements) {
            List<@Nullable Object> list = new ArrayList<>(elements.length);
            for (Object element : elements) {
                list.add(portable(element));
            }
            return list;
        }
        return value.getClass().getName().startsWith("java.") ? value : value.toString();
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
