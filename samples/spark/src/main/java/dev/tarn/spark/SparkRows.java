package dev.tarn.spark;

import dev.tarn.Result;
import dev.tarn.ResultColumn;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Turns Tarn's types and values into Spark's. A type that Spark lacks becomes text.
 *
 * @param usesJavaTime whether Spark takes dates and instants as {@code java.time}'s classes, and not as {@code java.sql}'s
 */
record SparkRows(boolean usesJavaTime) implements Serializable {
    private static final Map<Class<?>, DataType> SCALARS = Map.ofEntries(
            Map.entry(Boolean.class, DataTypes.BooleanType),
            Map.entry(Byte.class, DataTypes.ByteType),
            Map.entry(Short.class, DataTypes.ShortType),
            Map.entry(Integer.class, DataTypes.IntegerType),
            Map.entry(Long.class, DataTypes.LongType),
            Map.entry(Float.class, DataTypes.FloatType),
            Map.entry(Double.class, DataTypes.DoubleType),
            Map.entry(byte[].class, DataTypes.BinaryType),
            Map.entry(LocalDate.class, DataTypes.DateType),
            Map.entry(LocalDateTime.class, DataTypes.TimestampNTZType),
            Map.entry(Instant.class, DataTypes.TimestampType),
            Map.entry(Period.class, DataTypes.createYearMonthIntervalType()),
            Map.entry(Duration.class, DataTypes.createDayTimeIntervalType()));

    /** Spark's factory would refuse two columns of one name, which a query may have. */
    static StructType typeOf(List<ResultColumn> columns) {
        return new StructType(columns.stream()
                .map(column -> DataTypes.createStructField(column.name(), typeOf(column), true))
                .toArray(StructField[]::new));
    }

    private static DataType typeOf(ResultColumn column) {
        List<ResultColumn> children = column.children();
        return switch (kindOf(column)) {
            case "ARRAY" -> DataTypes.createArrayType(typeOf(children.get(0)));
            case "MAP" -> DataTypes.createMapType(typeOf(children.get(0)), typeOf(children.get(1)));
            case "ROW" -> typeOf(children);
            case "DECIMAL" -> DataType.fromDDL(column.type());
            default -> SCALARS.getOrDefault(column.javaClass(), DataTypes.StringType);
        };
    }

    private static String kindOf(ResultColumn column) {
        return column.type().split("[<(]", 2)[0];
    }

    Iterator<Row> of(Result result) {
        List<UnaryOperator<@Nullable Object>> columns =
                result.columns().stream().map(this::converter).toList();
        return result.stream().map(row -> row(columns, row::get)).iterator();
    }

    private static Row row(List<UnaryOperator<@Nullable Object>> columns, IntFunction<@Nullable Object> values) {
        Object[] converted = new Object[columns.size()];
        Arrays.setAll(converted, column -> columns.get(column).apply(values.apply(column)));
        return RowFactory.create(converted);
    }

    private UnaryOperator<@Nullable Object> converter(ResultColumn column) {
        List<UnaryOperator<@Nullable Object>> children =
                column.children().stream().map(this::converter).toList();
        UnaryOperator<Object> present = switch (kindOf(column)) {
            case "ARRAY" ->
                value -> ((List<?>) value).stream().map(children.get(0)).toArray();
            case "MAP" ->
                value -> {
                    Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
                    ((Map<?, ?>) value)
                            .forEach((key, each) -> entries.put(
                                    children.get(0).apply(key), children.get(1).apply(each)));
                    return CollectionConverters.asScala(entries);
                };
            case "ROW" -> value -> row(children, new ArrayList<@Nullable Object>(((Map<?, ?>) value).values())::get);
            default -> typeOf(column).equals(DataTypes.StringType) ? Object::toString : this::scalar;
        };
        return value -> value == null ? null : present.apply(value);
    }

    private Object scalar(Object value) {
        if (!usesJavaTime && value instanceof LocalDate date) {
            return DateTimeUtils.toJavaDate(DateTimeUtils.localDateToDays(date));
        }
        return !usesJavaTime && value instanceof Instant instant
                ? DateTimeUtils.toJavaTimestamp(DateTimeUtils.instantToMicros(instant))
                : value;
    }
}
