package dev.tarn.oracle;

import java.math.BigDecimal;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Values as both drivers can agree on them: an exact number is a {@link BigDecimal}, any other number a {@link
 * Double}, a time a class of {@code java.time}, and an array, a row or a map a list.
 */
public final class Cells {
    /** A sum of doubles depends on the order of its terms, and libraries round the last digit differently. */
    private static final double RELATIVE_ERROR = 1e-9;

    private Cells() {}

    /** Reads the current row. */
    public static List<@Nullable Object> row(ResultSet result) throws SQLException {
        ResultSetMetaData columns = result.getMetaData();
        List<@Nullable Object> row = new ArrayList<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            row.add(
                    switch (columns.getColumnType(i)) {
                        case Types.DATE -> result.getObject(i, LocalDate.class);
                        case Types.TIMESTAMP -> result.getObject(i, LocalDateTime.class);
                        default -> plain(result.getObject(i));
                    });
        }
        return row;
    }

    /** Returns whether two values are equal. Exact numbers must be so to the last digit, and never equal a double. */
    public static boolean same(@Nullable Object left, @Nullable Object right) {
        if (left instanceof List<?> these && right instanceof List<?> those) {
            return these.size() == those.size()
                    && IntStream.range(0, these.size()).allMatch(i -> same(these.get(i), those.get(i)));
        }
        if (left instanceof Double a && right instanceof Double b) {
            return a.equals(b) || Double.isFinite(a) && Math.abs(a - b) <= RELATIVE_ERROR * Math.max(Math.abs(a), 1e-3);
        }
        if (left instanceof BigDecimal a && right instanceof BigDecimal b) {
            return a.compareTo(b) == 0;
        }
        return Objects.equals(left, right);
    }

    /** Orders rows by their exact values first, so that a rounding error cannot pair the wrong ones. */
    static int compareRows(List<@Nullable Object> left, List<@Nullable Object> right) {
        int inexact = 0;
        int closest = 0;
        for (int i = 0; i < left.size(); i++) {
            if (left.get(i) instanceof Double a && right.get(i) instanceof Double b) {
                inexact = inexact != 0 ? inexact : Double.compare(coarse(a), coarse(b));
                closest = closest != 0 ? closest : Double.compare(a, b);
            } else {
                int order = compare(left.get(i), right.get(i));
                if (order != 0) {
                    return order;
                }
            }
        }
        return inexact != 0 ? inexact : closest;
    }

    /** Drops the last 24 bits, after absorbing what is nearly zero. */
    private static double coarse(double value) {
        double shifted = value + Math.PI / 1000;
        return Double.longBitsToDouble(Double.doubleToLongBits(shifted) & -1L << 24);
    }

    private static int compare(@Nullable Object left, @Nullable Object right) {
        if (left == null || right == null) {
            return Boolean.compare(left == null, right == null);
        }
        if (left instanceof List<?> these && right instanceof List<?> those) {
            return Arrays.compare(these.toArray(), those.toArray(), Cells::compare);
        }
        if (left instanceof Double a && right instanceof Double b) {
            // Either zero may stand for a group of both.
            return Double.compare(a + 0.0, b + 0.0);
        }
        return left instanceof BigDecimal a && right instanceof BigDecimal b
                ? a.compareTo(b)
                : left.toString().compareTo(right.toString());
    }

    private static @Nullable Object plain(@Nullable Object value) throws SQLException {
        if (value instanceof Array array) {
            return plain(Arrays.asList((Object[]) array.getArray()));
        }
        if (value instanceof Struct row) {
            return plain(Arrays.asList(row.getAttributes()));
        }
        if (value instanceof Map<?, ?> map) {
            return plain(map.entrySet().stream()
                    .map(entry -> Arrays.asList(entry.getKey(), entry.getValue()))
                    .toList());
        }
        if (value instanceof OffsetDateTime time) {
            return time.toInstant();
        }
        if (value instanceof List<?> elements) {
            List<@Nullable Object> list = new ArrayList<>();
            for (Object element : elements) {
                list.add(plain(element));
            }
            return list;
        }
        if (value instanceof Double || value instanceof Float) {
            return ((Number) value).doubleValue();
        }
        return value instanceof Number number ? new BigDecimal(number.toString()) : value;
    }
}
