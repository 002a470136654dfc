package dev.tarn.internal.vector.data.arrow;

import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.function.time.Ticks;
import java.util.List;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** The Arrow type of each SQL type. Their units are those of the physical values, so copying converts nothing but an INTERVAL. */
final class ArrowTypes {
    private static final int DECIMAL_BITS = 128;

    private ArrowTypes() {}

    static Field field(String name, Type type, boolean nullable) {
        return new Field(name, new FieldType(nullable, arrowType(type), null), children(type));
    }

    private static List<Field> children(Type type) {
        if (type instanceof Type.ArrayOf array) {
            return List.of(field("item", array.element(), true));
        }
        if (type instanceof Type.MapOf map) {
            return List.of(new Field(
                    "entries",
                    FieldType.notNullable(ArrowType.Struct.INSTANCE),
                    List.of(field("key", map.key(), false), field("value", map.value(), true))));
        }
        return type instanceof Type.RowOf row
                ? row.fields().stream()
                        .map(member -> field(member.name(), member.type(), true))
                        .toList()
                : List.of();
    }

    private static ArrowType arrowType(Type type) {
        if (type instanceof Type.Scalar scalar) {
            return scalarType(scalar);
        }
        if (type instanceof Type.Decimal decimal) {
            return new ArrowType.Decimal(decimal.precision(), decimal.scale(), DECIMAL_BITS);
        }
        if (type instanceof Type.Timestamp timestamp) {
            return new ArrowType.Timestamp(
                    timestamp.ticksPerSecond() == Ticks.MICROS_PER_SECOND ? TimeUnit.MICROSECOND : TimeUnit.NANOSECOND,
                    timestamp.zoned() ? "UTC" : null);
        }
        if (type instanceof Type.MapOf) {
            return new ArrowType.Map(false);
        }
        return type instanceof Type.ArrayOf ? ArrowType.List.INSTANCE : ArrowType.Struct.INSTANCE;
    }

    private static ArrowType scalarType(Type.Scalar type) {
        return switch (type) {
            case BOOLEAN -> ArrowType.Bool.INSTANCE;
            case TINYINT -> new ArrowType.Int(Byte.SIZE, true);
            case SMALLINT -> new ArrowType.Int(Short.SIZE, true);
            // A bare NULL is an INTEGER in DuckDB too. Arrow's own null type cannot be a map's key.
            case NULL, INTEGER -> new ArrowType.Int(Integer.SIZE, true);
            case BIGINT -> new ArrowType.Int(Long.SIZE, true);
            case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
            case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
            case DATE -> new ArrowType.Date(DateUnit.DAY);
            case TIME -> new ArrowType.Time(TimeUnit.NANOSECOND, Long.SIZE);
            case INTERVAL_YEAR_MONTH -> new ArrowType.Interval(IntervalUnit.YEAR_MONTH);
            case INTERVAL_DAY_TIME -> new ArrowType.Duration(TimeUnit.MICROSECOND);
            case INTERVAL -> new ArrowType.Interval(IntervalUnit.MONTH_DAY_NANO);
            case VARCHAR, VARIANT -> ArrowType.Utf8.INSTANCE;
            case VARBINARY, BITMAP -> ArrowType.Binary.INSTANCE;
        };
    }
}
