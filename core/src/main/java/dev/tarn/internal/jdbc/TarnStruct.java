package dev.tarn.internal.jdbc;

import java.sql.Struct;
import java.util.List;
import java.util.Map;

/** The members of a row, as {@link JdbcValues#toJdbc} gives them. */
record TarnStruct(String typeName, List<?> members) implements Struct {
    @Override
    public String getSQLTypeName() {
        return typeName;
    }

    @Override
    public Object[] getAttributes() {
        return members.toArray();
    }

    @Override
    public Object[] getAttributes(Map<String, Class<?>> types) {
        return getAttributes();
    }

    @Override
    public String toString() {
        return members.toString();
    }
}
