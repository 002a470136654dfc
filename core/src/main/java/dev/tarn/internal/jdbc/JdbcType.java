package dev.tarn.internal.jdbc;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.failure.Limits;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.JavaValues;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.util.Map;

/**
 * How JDBC describes a type.
 *
 * @param code one of {@link Types}
 * @param javaClass what {@code getObject} returns
 * @param precision the digits of a number, or else the characters of its longest text
 */
record JdbcType(int code, Class<?> javaClass, int precision, int scale) {
    /** Takes one of {@link Types}. */
    static JDBCType named(int code) {
        try {
            return JDBCType.valueOf(code);
        } catch (IllegalArgumentException e) {
            throw new TarnException(ErrorKind.UNSUPPORTED, code + " is none of java.sql.Types", e);
        }
    }

    static JdbcType of(Type type) {
        if (type instanceof Type.Decimal decimal) {
            return new JdbcType(Types.DECIMAL, BigDecimal.class, decimal.precision(), decimal.scale());
        }
        if (type instanceof Type.Timestamp time) {
            int length = "2026-03-01 12:00:00.".length() + time.precision();
            return time.zoned()
                    ? new JdbcType(
                            Types.TIMESTAMP_WITH_TIMEZONE,
                            OffsetDateTime.class,
                            length + "+00:00".length(),
                            time.precision())
                    : new JdbcType(Types.TIMESTAMP, Timestamp.class, length, time.precision());
        }
        if (type instanceof Type.Scalar scalar) {
            return switch (scalar) {
                case NULL -> new JdbcType(Types.NULL, Object.class, 0, 0);
                case BOOLEAN -> new JdbcType(Types.BOOLEAN, Boolean.class, 1, 0);
                case TINYINT -> new JdbcType(Types.TINYINT, Integer.class, 3, 0);
                case SMALLINT -> new JdbcType(Types.SMALLINT, Integer.class, 5, 0);
                case INTEGER -> new JdbcType(Types.INTEGER, Integer.class, 10, 0);
                case BIGINT -> new JdbcType(Types.BIGINT, Long.class, 19, 0);
                case FLOAT -> new JdbcType(Types.REAL, Float.class, 9, 0);
                case DOUBLE -> new JdbcType(Types.DOUBLE, Double.class, 17, 0);
                case DATE -> new JdbcType(Types.DATE, Date.class, 10, 0);
                case TIME -> new JdbcType(Types.TIME, Time.class, 18, 9);
                case VARCHAR -> new JdbcType(Types.VARCHAR, String.class, Limits.VALUE_BYTES, 0);
                case VARIANT -> new JdbcType(Types.OTHER, String.class, Limits.VALUE_BYTES, 0);
                case VARBINARY, BITMAP -> new JdbcType(Types.VARBINARY, byte[].class, Limits.VALUE_BYTES, 0);
                case INTERVAL_YEAR_MONTH, INTERVAL_DAY_TIME, INTERVAL ->
                    new JdbcType(Types.OTHER, JavaValues.javaClass(type), 0, 0);
            };
        }
        if (type instanceof Type.ArrayOf) {
            return new JdbcType(Types.ARRAY, java.sql.Array.class, 0, 0);
        }
        return type instanceof Type.RowOf
                ? new JdbcType(Types.STRUCT, java.sql.Struct.class, 0, 0)
                : new JdbcType(Types.JAVA_OBJECT, Map.class, 0, 0);
    }
}
