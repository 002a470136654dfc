package dev.tarn.internal.vector.table;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A column as it was declared.
 *
 * @param declaredType the type in Paimon's SQL spelling, which may say more than {@code type}: {@code CHAR(5)}
 */
public record TableColumn(
        String name,
        Type type,
        String declaredType,
        boolean nullable,
        @Nullable String comment,
        @Nullable ColumnDefault defaultValue) {
    public TableColumn(String name, Type type, String declaredType, boolean nullable, @Nullable String comment) {
        this(name, type, declaredType, nullable, comment, null);
    }

    public static TableColumn of(Field field) {
        return new TableColumn(field.name(), field.type(), declare(field.type()), true, null);
    }

    public TableColumn notNull() {
        return new TableColumn(name, type, declaredType, false, comment, defaultValue);
    }

    /** Returns the physical value that the column gets where a row gives it none. */
    public @Nullable Object valueIfOmitted() {
        if (defaultValue != null && defaultValue.value() == null) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    "Column '%s' has DEFAULT %s, which is no constant of %s. Give it a value, or another default."
                            .formatted(name, defaultValue.sql(), declaredType));
        }
        return defaultValue == null ? null : defaultValue.value();
    }

    private static String declare(Type type) {
        if (type instanceof Type.ArrayOf array) {
            return "ARRAY<" + declare(array.element()) + ">";
        }
        if (type instanceof Type.MapOf map) {
            return "MAP<" + declare(map.key()) + ", " + declare(map.value()) + ">";
        }
        if (type instanceof Type.RowOf row) {
            return row.fields().stream()
                    .map(field -> "`" + field.name().replace("`", "``") + "` " + declare(field.type()))
                    .collect(Collectors.joining(", ", "ROW<", ">"));
        }
        if (type instanceof Type.Scalar scalar) {
            // Bare VARCHAR and VARBINARY mean a length of one to Paimon, and bare TIME whole seconds.
            return switch (scalar) {
                case VARCHAR -> "STRING";
                case VARBINARY -> "BYTES";
                case TIME -> "TIME(3)";
                case INTEGER, NULL -> "INT";
                default -> type.toString();
            };
        }
        return type.toString();
    }
}
