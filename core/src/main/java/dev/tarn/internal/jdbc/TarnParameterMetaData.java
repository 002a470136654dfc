package dev.tarn.internal.jdbc;

import dev.tarn.internal.jdbc.refusal.JdbcObject;
import java.sql.ParameterMetaData;
import java.sql.Types;

/** A marker takes its type from the value that it is given, so all that is known beforehand is how many there are. */
final class TarnParameterMetaData extends JdbcObject implements ParameterMetaData {
    private final int count;

    TarnParameterMetaData(int count) {
        this.count = count;
    }

    @Override
    public int getParameterCount() {
        return count;
    }

    @Override
    public int isNullable(int index) {
        return parameterNullable;
    }

    @Override
    public boolean isSigned(int index) {
        return true;
    }

    @Override
    public int getPrecision(int index) {
        return 0;
    }

    @Override
    public int getScale(int index) {
        return 0;
    }

    @Override
    public int getParameterType(int index) {
        return Types.JAVA_OBJECT;
    }

    @Override
    public String getParameterTypeName(int index) {
        return "ANY";
    }

    @Override
    public String getParameterClassName(int index) {
        return Object.class.getName();
    }

    @Override
    public int getParameterMode(int index) {
        return parameterModeIn;
    }
}
