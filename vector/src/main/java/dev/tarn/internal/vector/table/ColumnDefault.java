package dev.tarn.internal.vector.table;

import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.ValueText;
import java.time.ZoneOffset;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The constant that a column gets where a row gives it no value. A row that gives NULL keeps it.
 *
 * @param sql as it is shown
 * @param value a physical value of the column's type, or null if another engine stored text that is none
 */
public record ColumnDefault(String sql, @Nullable Object value) {
    public static ColumnDefault of(Object value, Type type) {
        return new ColumnDefault(literal(value, type), value);
    }

    /** Returns SQL that gives the value when it is written to a column of its type. */
    private static String literal(@Nullable Object value, Type type) {
        if (value instanceof List<?> items) {
            return nested(items, type);
        }
        String text = ValueText.format(value, type, ZoneOffset.UTC);
        boolean finite = !(value instanceof Double number) || Double.isFinite(number);
        return value == null || type == Type.Scalar.BOOLEAN || (type.isNumeric() && finite)
                ? text
                : "'" + text.replace("'", "''") + "'";
    }

    private static String nested(List<?> items, Type type) {
        StringJoiner text = new StringJoiner(", ");
        for (int i = 0; i < items.size(); i++) {
            if (type instanceof Type.ArrayOf array) {
                text.add(literal(items.get(i), array.element()));
            } else if (type instanceof Type.MapOf map) {
                List<?> entry = (List<?>) items.get(i);
                text.add(literal(entry.get(0), map.key())).add(literal(entry.get(1), map.value()));
            } else {
                text.add(literal(
                        items.get(i), ((Type.RowOf) type).fields().get(i).type()));
            }
        }
        return (type instanceof Type.ArrayOf ? "ARRAY[%s]" : type instanceof Type.MapOf ? "MAP[%s]" : "ROW(%s)")
                .formatted(text);
    }
}
