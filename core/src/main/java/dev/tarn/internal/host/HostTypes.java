package dev.tarn.internal.host;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.JavaValues;
import dev.tarn.internal.vector.function.time.Ticks;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** The SQL types of an application's classes and Arrow vectors. */
final class HostTypes {
    /** A class says nothing of a decimal's digits. */
    static final Type.Decimal DECIMAL = new Type.Decimal(38, 10);

    private static final int MOST_LEVELS = 50;
    private static final Map<Class<?>, Type> SIMPLE = Stream.concat(
                    Stream.<Type>of(Type.Scalar.values())
                            .filter(type -> type != Type.Scalar.NULL
                                    && type != Type.Scalar.BITMAP
                                    && type != Type.Scalar.VARIANT),
                    Stream.of(DECIMAL, new Type.Timestamp(6, false), new Type.Timestamp(6, true)))
            .collect(Collectors.toMap(JavaValues::javaClass, type -> type));

    private HostTypes() {}

    static Class<?> boxed(Class<?> type) {
        return MethodType.methodType(type).wrap().returnType();
    }

    static Type of(java.lang.reflect.Type declared) {
        return of(declared, 0);
    }

    private static Type of(java.lang.reflect.Type declared, int level) {
        if (declared instanceof ParameterizedType generic && level < MOST_LEVELS) {
            java.lang.reflect.Type[] arguments = generic.getActualTypeArguments();
            if (generic.getRawType() == List.class) {
                return new Type.ArrayOf(of(arguments[0], level + 1));
            } else if (generic.getRawType() == Map.class) {
                return new Type.MapOf(of(arguments[0], level + 1), of(arguments[1], level + 1));
            }
        } else if (declared instanceof Class<?> type && level < MOST_LEVELS) {
            if (type.isRecord()) {
                List<Field> members = new ArrayList<>();
                for (RecordComponent component : type.getRecordComponents()) {
                    members.add(new Field(component.getName(), of(component.getGenericType(), level + 1)));
                }
                return new Type.RowOf(members);
            }
            Type simple = type.isEnum() || type == UUID.class ? Type.Scalar.VARCHAR : SIMPLE.get(boxed(type));
            if (simple != null) {
                return simple;
            }
        }
        throw new TarnException(
                ErrorKind.UNSUPPORTED,
                "No SQL type suits %s. Use a primitive, String, BigDecimal, byte[], a java.time class, an enum, or a record, List or Map of these."
                        .formatted(declared.getTypeName()));
    }

    /** Returns a type whose timestamps have nanoseconds wherever those of a {@linkplain Records#toPlain plain} value do. */
    static Type holding(Type type, @Nullable Object value) {
        if (type instanceof Type.Timestamp timestamp && value instanceof TemporalAccessor time) {
            return time.get(ChronoField.NANO_OF_SECOND) % Ticks.NANOS_PER_MICRO == 0
                    ? type
                    : new Type.Timestamp(9, timestamp.zoned());
        } else if (type instanceof Type.ArrayOf array && value instanceof List<?> items) {
            return new Type.ArrayOf(holdingAll(array.element(), items.iterator()));
        } else if (type instanceof Type.MapOf map && value instanceof Map<?, ?> entries) {
            return new Type.MapOf(
                    holdingAll(map.key(), entries.keySet().iterator()),
                    holdingAll(map.value(), entries.values().iterator()));
        } else if (type instanceof Type.RowOf row && value instanceof Map<?, ?> members) {
            return new Type.RowOf(row.fields().stream()
                    .map(field -> new Field(field.name(), holding(field.type(), members.get(field.name()))))
                    .toList());
        }
        return type;
    }

    static Type holdingAll(Type type, Iterator<?> values) {
        Type wide = type;
        while (values.hasNext()) {
            wide = holding(wide, values.next());
        }
        return wide;
    }

    /** Returns a type in which every timestamp has nanoseconds. */
    static Type withNanos(Type type) {
        if (type instanceof Type.ArrayOf array) {
            return new Type.ArrayOf(withNanos(array.element()));
        } else if (type instanceof Type.MapOf map) {
            return new Type.MapOf(withNanos(map.key()), withNanos(map.value()));
        } else if (type instanceof Type.RowOf row) {
            return new Type.RowOf(row.fields().stream()
                    .map(field -> new Field(field.name(), withNanos(field.type())))
                    .toList());
        }
        return type instanceof Type.Timestamp timestamp ? new Type.Timestamp(9, timestamp.zoned()) : type;
    }

    static Field of(org.apache.arrow.vector.types.pojo.Field vector) {
        return new Field(vector.getName(), typeOf(vector));
    }

    private static Type typeOf(org.apache.arrow.vector.types.pojo.Field vector) {
        ArrowType type = vector.getType();
        List<Field> children = vector.getChildren().stream().map(HostTypes::of).toList();
        return switch (type.getTypeID()) {
            case Null -> Type.Scalar.NULL;
            case Bool -> Type.Scalar.BOOLEAN;
            case Int -> integer((ArrowType.Int) type);
            case FloatingPoint ->
                ((ArrowType.FloatingPoint) type).getPrecision() == FloatingPointPrecision.DOUBLE
                        ? Type.Scalar.DOUBLE
                        : Type.Scalar.FLOAT;
            case Decimal ->
                new Type.Decimal(
                        Math.min(Type.Decimal.MAX_PRECISION, ((ArrowType.Decimal) type).getPrecision()),
                        ((ArrowType.Decimal) type).getScale());
            case Utf8, LargeUtf8, Utf8View -> Type.Scalar.VARCHAR;
            case Binary, LargeBinary, BinaryView, FixedSizeBinary -> Type.Scalar.VARBINARY;
            case Date -> Type.Scalar.DATE;
            case Time -> Type.Scalar.TIME;
            case Duration -> Type.Scalar.INTERVAL_DAY_TIME;
            case Interval -> Type.Scalar.INTERVAL;
            case Timestamp -> timestamp((ArrowType.Timestamp) type);
            case List, LargeList, FixedSizeList ->
                new Type.ArrayOf(children.get(0).type());
            case Struct -> new Type.RowOf(children);
            case Map -> {
                List<Field> entry = ((Type.RowOf) children.get(0).type()).fields();
                yield new Type.MapOf(entry.get(0).type(), entry.get(1).type());
            }
            default ->
                throw new TarnException(
                        ErrorKind.UNSUPPORTED,
                        "The Arrow vector '%s' is %s, which no SQL type suits.".formatted(vector.getName(), type));
        };
    }

    private static Type integer(ArrowType.Int type) {
        return switch (type.getBitWidth() * (type.getIsSigned() ? 1 : 2)) {
            case Byte.SIZE -> Type.Scalar.TINYINT;
            case Short.SIZE -> Type.Scalar.SMALLINT;
            case Integer.SIZE -> Type.Scalar.INTEGER;
            case Long.SIZE -> Type.Scalar.BIGINT;
            default -> new Type.Decimal(20, 0);
        };
    }

    private static Type timestamp(ArrowType.Timestamp type) {
        int precision = switch (type.getUnit()) {
            case SECOND, MILLISECOND -> 3;
            case MICROSECOND -> 6;
            case NANOSECOND -> 9;
        };
        return new Type.Timestamp(
                precision, type.getTimezone() != null && !type.getTimezone().isEmpty());
    }
}
