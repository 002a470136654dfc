package dev.tarn.internal.sql.rel;

import dev.tarn.internal.sql.typing.Coerce;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeMappingRule;
import org.apache.calcite.sql.type.SqlTypeName;

/** Our types as Calcite's, and back. Every one admits NULL, so no rule drops a test for it. */
public final class Types {
    /** Gives the columns of a set operation their types by our rules. Thread-safe. */
    public static final RelDataTypeFactory FACTORY = new SqlTypeFactoryImpl(RelDataTypeSystem.DEFAULT) {
        @Override
        public RelDataType leastRestrictive(List<RelDataType> rows, SqlTypeMappingRule ignored) {
            return common(rows, "UNION");
        }
    };

    /** Calcite's own, since its rules make conditions of their own. */
    private static final RelDataType BOOLEAN =
            FACTORY.createTypeWithNullability(FACTORY.createSqlType(SqlTypeName.BOOLEAN), true);

    private Types() {}

    public static RelDataType toCalcite(Type type) {
        return type == Type.Scalar.BOOLEAN ? BOOLEAN : new ValueType(type);
    }

    public static Type of(RelDataType type) {
        return type instanceof ValueType ours
                ? ours.type()
                : Type.Scalar.valueOf(type.getSqlTypeName().name());
    }

    /** Returns the type of a row. Calcite needs names that differ, so one that repeats gets a number after a dollar sign. */
    public static RelDataType row(List<Field> fields) {
        return FACTORY.createStructType(
                fields.stream().map(field -> toCalcite(field.type())).toList(), distinctNames(Field.names(fields)));
    }

    static List<String> distinctNames(List<String> names) {
        Set<String> taken = new HashSet<>();
        List<String> distinct = new ArrayList<>(names.size());
        for (String name : names) {
            String free = name;
            while (!taken.add(free)) {
                free += "$" + distinct.size();
            }
            distinct.add(free);
        }
        return distinct;
    }

    public static List<Field> fields(RelDataType row) {
        return row.getFieldList().stream()
                .map(field -> new Field(field.getName(), of(field.getType())))
                .toList();
    }

    /** Returns the type of the rows of a set operation, whose inputs have one width. */
    public static RelDataType common(List<RelDataType> rows, String operation) {
        List<Field> fields = new ArrayList<>();
        for (RelDataTypeField first : rows.get(0).getFieldList()) {
            List<Type> types = rows.stream()
                    .map(row -> of(row.getFieldList().get(first.getIndex()).getType()))
                    .distinct()
                    .toList();
            fields.add(new Field(first.getName(), Coerce.columnType(types, operation)));
        }
        return row(fields);
    }
}
