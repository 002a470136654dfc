package dev.tarn.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.result.JavaConversions;
import dev.tarn.internal.sql.Planner;
import dev.tarn.internal.statement.Parameters;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.cast.Conversions;
import dev.tarn.internal.vector.expression.cast.JavaValues;
import dev.tarn.internal.vector.function.time.Ticks;
import java.math.BigDecimal;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns what JDBC's setters are given into the engine's parameters. */
final class ParameterValues {
    private ParameterValues() {}

    /** Returns a value with the type that its class suggests, copying what its owner could change. */
    static @Nullable Object of(@Nullable Object value, @Nullable Calendar calendar) throws SQLException {
        if (value instanceof Calendar moment) {
            return of(moment.getTime(), moment);
        }
        Object reading = plain(value, moment -> LegacyTimes.reading(moment, calendar), calendar);
        Object instant = plain(value, LegacyTimes::instant, calendar);
        return Objects.equals(reading, instant)
                ? reading
                : SqlErrors.call(() -> new Parameters.Moment(JavaValues.literal(reading), JavaValues.literal(instant)));
    }

    /** @param timestamps says what a timestamp stands for */
    private static @Nullable Object plain(
            @Nullable Object value, Function<java.util.Date, Object> timestamps, @Nullable Calendar calendar)
            throws SQLException {
        if (value instanceof java.sql.Array array) {
            return plain(array.getArray(), timestamps, calendar);
        } else if (value instanceof java.sql.Struct struct) {
            return rowOf((List<?>) requireNonNull(plain(struct.getAttributes(), timestamps, calendar)));
        } else if (value instanceof Object[] || value instanceof Collection) {
            List<@Nullable Object> items = new ArrayList<>();
            for (Object item : value instanceof Object[] array ? Arrays.asList(array) : (Collection<?>) value) {
                items.add(plain(item, timestamps, calendar));
            }
            return items;
        } else if (value instanceof Map<?, ?> entries) {
            Map<@Nullable Object, @Nullable Object> converted = new LinkedHashMap<>();
            for (Map.Entry<?, ?> entry : entries.entrySet()) {
                converted.put(
                        plain(entry.getKey(), timestamps, calendar), plain(entry.getValue(), timestamps, calendar));
            }
            return converted;
        } else if (value instanceof java.sql.Date date) {
            return SqlErrors.call(() -> LegacyTimes.reading(date, calendar).toLocalDate());
        } else if (value instanceof Time time) {
            return SqlErrors.call(() -> LegacyTimes.reading(time, calendar).toLocalTime());
        } else if (value instanceof java.util.Date moment) {
            return SqlErrors.call(() -> timestamps.apply(moment));
        }
        return value instanceof byte[] bytes ? JavaValues.literal(bytes) : value;
    }

    /** A struct's members have no names, and fill a row by position. */
    private static Expr.Literal rowOf(List<?> members) throws SQLException {
        List<Expr.Literal> values =
                SqlErrors.call(() -> members.stream().map(JavaValues::literal).toList());
        return new Expr.Literal(
                values.stream().map(Expr.Literal::value).toList(),
                Type.RowOf.positional(values.stream().map(Expr.Literal::type).toList()));
    }

    /**
     * Converts what {@link #of} gave to one of JDBC's types, as CAST would.
     *
     * @param scale of a decimal, or null to keep its digits
     */
    static @Nullable Object convert(@Nullable Object value, JDBCType target, @Nullable Integer scale, ZoneId zone) {
        if (value == null) {
            return null;
        }
        Expr.Literal given = literal(value);
        return switch (target) {
            case BIT, BOOLEAN -> cast(given, Scalar.BOOLEAN, zone);
            case TINYINT -> cast(given, Scalar.TINYINT, zone);
            case SMALLINT -> cast(given, Scalar.SMALLINT, zone);
            case INTEGER -> cast(given, Scalar.INTEGER, zone);
            case BIGINT -> cast(given, Scalar.BIGINT, zone);
            case REAL -> cast(given, Scalar.FLOAT, zone);
            case FLOAT, DOUBLE -> cast(given, Scalar.DOUBLE, zone);
            case NUMERIC, DECIMAL -> decimal(given, scale, zone);
            case CHAR, VARCHAR, LONGVARCHAR, NCHAR, NVARCHAR, LONGNVARCHAR, CLOB, NCLOB ->
                cast(given, Scalar.VARCHAR, zone);
            case BINARY, VARBINARY, LONGVARBINARY, BLOB -> cast(given, Scalar.VARBINARY, zone);
            case DATE -> cast(given, Scalar.DATE, zone);
            case TIME -> cast(given, Scalar.TIME, zone);
            case TIMESTAMP -> {
                if (given.type() instanceof Type.Timestamp type) {
                    // JDBC's TIMESTAMP serves zoned columns too, so an instant must stay that instant for them.
                    yield type.zoned() ? new Parameters.Moment(timestamp(given, false, zone), given) : value;
                }
                yield timestamp(given, false, zone);
            }
            case TIMESTAMP_WITH_TIMEZONE ->
                timestamp(value instanceof Parameters.Moment moment ? moment.instant() : given, true, zone);
            case ARRAY -> require(given.type() instanceof Type.ArrayOf, value, target);
            case STRUCT ->
                require(given.type() instanceof Type.RowOf || given.type() instanceof Type.MapOf, value, target);
            case OTHER, JAVA_OBJECT -> value;
            case NULL, DISTINCT, REF, DATALINK, ROWID, SQLXML, REF_CURSOR, TIME_WITH_TIMEZONE ->
                throw new TarnException(ErrorKind.UNSUPPORTED, "Tarn has no values of JDBC's type " + target);
        };
    }

    /** Returns what converts to a type by JDBC's name for it, or else by Tarn's. */
    static UnaryOperator<@Nullable Object> conversionTo(String typeName, ZoneId zone) {
        for (JDBCType target : JDBCType.values()) {
            if (target.name().equalsIgnoreCase(typeName)) {
                return value -> convert(value, target, null, zone);
            }
        }
        // Tarn holds these as text.
        boolean text = Stream.of("uuid", "json").anyMatch(typeName::equalsIgnoreCase);
        Type type = text
                ? Scalar.VARCHAR
                : Planner.columnsOf("element " + typeName).get(0).type();
        return type instanceof Type.Timestamp timestamp && timestamp.zoned()
                ? value -> convert(value, JDBCType.TIMESTAMP_WITH_TIMEZONE, null, zone)
                : value -> cast(literal(value), type, zone);
    }

    /** Returns what {@link #of} or {@link #convert} gave, with timestamps as readings. */
    static Expr.Literal literal(@Nullable Object value) {
        return value instanceof Parameters.Moment moment ? moment.reading() : JavaValues.literal(value);
    }

    static Expr.Literal cast(Expr.Literal given, Type type, ZoneId zone) {
        return new Expr.Literal(JavaValues.toPhysical(given, type, zone), type);
    }

    /** Takes nanoseconds only for a value that has them, since they have fewer years. */
    static Expr.Literal timestamp(Expr.Literal given, boolean zoned, ZoneId zone) {
        Expr.Literal micros = cast(given, new Type.Timestamp(6, zoned), zone);
        Type fine = new Type.Timestamp(9, zoned);
        return Conversions.tryConvert(requireNonNull(given.value()), given.type(), fine, zone) instanceof Long nanos
                        && nanos % Ticks.NANOS_PER_MICRO != 0
                ? new Expr.Literal(nanos, fine)
                : micros;
    }

    private static Expr.Literal decimal(Expr.Literal given, @Nullable Integer scale, ZoneId zone) {
        if (scale != null && (scale < 0 || scale > Type.Decimal.MAX_PRECISION)) {
            throw new TarnException(ErrorKind.MISUSE, "A decimal's scale is 0 to 38, not " + scale);
        }
        if (scale != null) {
            return cast(given, new Type.Decimal(Type.Decimal.MAX_PRECISION, scale), zone);
        }
        // This refuses, in CAST's words, all that is no number or too large.
        cast(given, new Type.Decimal(Type.Decimal.MAX_PRECISION, 0), zone);
        try {
            return JavaValues.literal(JavaConversions.convert(
                    requireNonNull(JavaValues.toJava(given.value(), given.type())), BigDecimal.class, zone));
        } catch (ArithmeticException | NumberFormatException e) {
            throw new TarnException(ErrorKind.INVALID_DATA, "The value is no plain decimal number. Give a scale.", e);
        }
    }

    private static Object require(boolean fits, Object value, JDBCType target) {
        if (!fits) {
            throw new TarnException(
                    ErrorKind.INVALID_DATA,
                    "A value of type %s cannot be given as JDBC's %s"
                            .formatted(literal(value).type(), target));
        }
        return value;
    }
}
