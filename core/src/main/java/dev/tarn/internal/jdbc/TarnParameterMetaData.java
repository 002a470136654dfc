package dev.tarn.internal.jdbc;

import dev.tarn.internal.jdbc.refusal.JdbcObject;
import dev.tarn.internal.vector.data.type.Type;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;

/** The type that each marker's place asks for. A value of any other is converted as a literal would be. */
final class TarnParameterMetaData extends JdbcObject implements ParameterMetaData {
    private final List<Type> types;

    /** @param types NULL where any type will do */
    TarnParameterMetaData(List<Type> types) {
        this.types = types;
    }

    private Type type(int index) throws SQLException {
        if (index < 1 || index > types.size()) {
            throw SqlErrors.misuse(
                    "There is no parameter %d: the statement has %d, numbered from 1".formatted(index, types.size()));
        }
        return types.get(index - 1);
    }

    private JdbcType described(int index) throws SQLException {
        return type(index) == Type.Scalar.NULL
                ? new JdbcType(Types.JAVA_OBJECT, Object.class, 0, 0)
                : JdbcType.of(type(index));
    }

    @Override
    public int getParameterCount() {
        return types.size();
    }

    @Override
    public int isNullable(int index) {
        return parameterNullable;
    }

    @Override
    public boolean isSigned(int index) throws SQLException {
        return type(index).isNumeric();
    }

    @Override
    public int getPrecision(int index) throws SQLException {
        return described(index).precision();
    }

    @Override
    public int getScale(int index) throws SQLException {
        return described(index).scale();
    }

    @Override
    public int getParameterType(int index) throws SQLException {
        return described(index).code();
    }

    @Override
    public String getParameterTypeName(int index) throws SQLException {
        return type(index) == Type.Scalar.NULL ? "ANY" : type(index).toString();
    }

    @Override
    public String getParameterClassName(int index) throws SQLException {
        return described(index).javaClass().getName();
    }

    @Override
    public int getParameterMode(int index) {
        return parameterModeIn;
    }
}
