package dev.tarn.internal.storage.paimon.rows;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.TableColumn;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeChecks;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.DecimalType;
import org.apache.paimon.types.MapType;
import org.apache.paimon.types.MultisetType;
import org.apache.paimon.types.RowType;

/** Paimon's types in our terms, and back. */
public final class PaimonTypes {
    /**
     * Paimon has no type for bitmaps, and merges them as binary. A length that nobody would choose marks them as ours. As part
     * of the type, it follows its column through renames, and into arrays and rows. Another encoding would get another length.
     */
    static final DataType BITMAP = DataTypes.VARBINARY(Integer.MAX_VALUE - 64);

    private PaimonTypes() {}

    /** Returns a type as CREATE TABLE would declare it. */
    public static String spell(DataType type) {
        return type.asSQLString().replace(BITMAP.asSQLString(), Type.Scalar.BITMAP.name());
    }

    /** Returns the type of a column's values, or refuses the column by name. */
    public static Type toTarn(DataType type, String column) {
        return switch (type.getTypeRoot()) {
            case BOOLEAN -> Type.Scalar.BOOLEAN;
            case TINYINT -> Type.Scalar.TINYINT;
            case SMALLINT -> Type.Scalar.SMALLINT;
            case INTEGER -> Type.Scalar.INTEGER;
            case BIGINT -> Type.Scalar.BIGINT;
            case FLOAT -> Type.Scalar.FLOAT;
            case DOUBLE -> Type.Scalar.DOUBLE;
            case DATE -> Type.Scalar.DATE;
            case TIME_WITHOUT_TIME_ZONE -> Type.Scalar.TIME;
            case CHAR, VARCHAR -> Type.Scalar.VARCHAR;
            case BINARY, VARBINARY -> type.equalsIgnoreNullable(BITMAP) ? Type.Scalar.BITMAP : Type.Scalar.VARBINARY;
            case VARIANT -> Type.Scalar.VARIANT;
            case DECIMAL -> new Type.Decimal(precision(type), ((DecimalType) type).getScale());
            case TIMESTAMP_WITHOUT_TIME_ZONE -> new Type.Timestamp(precision(type), false);
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> new Type.Timestamp(precision(type), true);
            case ARRAY -> new Type.ArrayOf(toTarn(members(type).get(0), column));
            case MAP, MULTISET ->
                new Type.MapOf(
                        toTarn(members(type).get(0), column),
                        toTarn(members(type).get(1), column));
            case ROW ->
                new Type.RowOf(((RowType) type)
                        .getFields().stream()
                                .map(field -> new Field(field.name(), toTarn(field.type(), column)))
                                .toList());
            default ->
                throw new TarnException(
                        ErrorKind.UNSUPPORTED,
                        "Column '%s' has the type %s, which Tarn cannot read"
                                .formatted(column, type.copy(true).asSQLString()));
        };
    }

    /** Returns whether {@link #toTarn} gives a type that is neither nested nor VARIANT. */
    public static boolean isScalar(DataType type) {
        return switch (type.getTypeRoot()) {
            case VARIANT, BLOB, GEOMETRY, GEOGRAPHY, VECTOR, ARRAY, MAP, MULTISET, ROW -> false;
            default -> true;
        };
    }

    /** Returns the types of an array's element, a map's key and value or a row's fields. */
    public static List<DataType> members(DataType type) {
        return switch (type.getTypeRoot()) {
            case ARRAY -> List.of(((ArrayType) type).getElementType());
            case MAP -> List.of(((MapType) type).getKeyType(), ((MapType) type).getValueType());
            case MULTISET -> List.of(((MultisetType) type).getElementType(), DataTypes.INT());
            case ROW -> ((RowType) type).getFieldTypes();
            default -> List.of();
        };
    }

    /** Returns the field id of each member of a ROW inside some columns, by its path and in the order of the types. */
    public static Map<List<String>, Integer> memberIds(List<DataField> columns) {
        Map<List<String>, Integer> ids = new LinkedHashMap<>();
        columns.forEach(column -> addMemberIds(List.of(column.name()), column.type(), ids));
        return ids;
    }

    private static void addMemberIds(List<String> path, DataType type, Map<List<String>, Integer> ids) {
        List<DataType> members = members(type);
        List<String> names = type instanceof RowType row
                ? row.getFieldNames()
                : members.size() == 1 ? List.of("element") : List.of("key", "value");
        for (int i = 0; i < members.size(); i++) {
            List<String> inner =
                    Stream.concat(path.stream(), Stream.of(names.get(i))).toList();
            if (type instanceof RowType row) {
                ids.put(inner, row.getFields().get(i).id());
            }
            addMemberIds(inner, members.get(i), ids);
        }
    }

    /** Returns the precision of a decimal, time or timestamp. */
    public static int precision(DataType type) {
        return requireNonNull(DataTypeChecks.getPrecision(type));
    }

    /** Returns how many characters or bytes a value may have, which is unlimited unless it is text or binary. */
    public static int maxLength(DataType type) {
        return switch (type.getTypeRoot()) {
            case CHAR, VARCHAR, BINARY, VARBINARY -> DataTypeChecks.getLength(type);
            default -> Integer.MAX_VALUE;
        };
    }

    public static TableColumn toColumn(DataField field) {
        Type type = toTarn(field.type(), field.name());
        return new TableColumn(
                field.name(),
                type,
                spell(field.type().copy(true)),
                field.type().isNullable(),
                field.description(),
                StoredDefaults.read(field, type));
    }

    /** Returns the type in which a new table stores a column. Paimon assigns the ids of nested fields later. */
    public static DataType toPaimon(TableColumn column) {
        return DeclaredTypes.parse(column).copy(column.nullable());
    }
}
