package dev.tarn.internal.sql.rel;

import dev.tarn.internal.sql.text.SqlText;
import dev.tarn.internal.vector.data.type.Type;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataTypeImpl;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * One of our types, under the name that Calcite has for it. Calcite's own classes would lose what tells a bitmap from bytes, or
 * a row with names from one without, and would have its validator look inside rows.
 */
final class ValueType extends RelDataTypeImpl {
    private final Type type;

    ValueType(Type type) {
        this.type = type;
        computeDigest();
    }

    Type type() {
        return type;
    }

    @Override
    public SqlTypeName getSqlTypeName() {
        if (type instanceof Type.Scalar scalar) {
            return switch (scalar) {
                case FLOAT -> SqlTypeName.REAL;
                case INTERVAL_DAY_TIME -> SqlTypeName.INTERVAL_DAY_SECOND;
                case BITMAP, INTERVAL -> SqlTypeName.OTHER;
                default -> SqlTypeName.valueOf(type.toString());
            };
        } else if (type instanceof Type.Timestamp timestamp) {
            return timestamp.zoned() ? SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE : SqlTypeName.TIMESTAMP;
        } else if (type instanceof Type.Decimal) {
            return SqlTypeName.DECIMAL;
        } else if (type instanceof Type.RowOf) {
            return SqlTypeName.STRUCTURED;
        }
        return type instanceof Type.MapOf ? SqlTypeName.MAP : SqlTypeName.ARRAY;
    }

    @Override
    public boolean isNullable() {
        return true;
    }

    @Override
    public int getPrecision() {
        return type instanceof Type.Decimal decimal ? decimal.precision() : super.getPrecision();
    }

    @Override
    public int getScale() {
        return type instanceof Type.Decimal decimal ? decimal.scale() : super.getScale();
    }

    /** Calcite takes types for equal if this text is. */
    @Override
    protected void generateTypeString(StringBuilder text, boolean withDetail) {
        text.append(spell(type));
    }

    private static String spell(Type type) {
        if (type instanceof Type.RowOf row) {
            return row.fields().stream()
                    .map(field -> (row.named() ? SqlText.quote(field.name()) + " " : "") + spell(field.type()))
                    .collect(Collectors.joining(", ", "ROW<", ">"));
        } else if (type instanceof Type.MapOf map) {
            return "MAP<" + spell(map.key()) + ", " + spell(map.value()) + ">";
        }
        return type instanceof Type.ArrayOf array ? "ARRAY<" + spell(array.element()) + ">" : type.toString();
    }
}
