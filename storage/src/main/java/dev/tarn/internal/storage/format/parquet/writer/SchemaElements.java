package dev.tarn.internal.storage.format.parquet.writer;

import static org.apache.parquet.format.Type.BOOLEAN;
import static org.apache.parquet.format.Type.BYTE_ARRAY;
import static org.apache.parquet.format.Type.DOUBLE;
import static org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.format.Type.FLOAT;
import static org.apache.parquet.format.Type.INT32;
import static org.apache.parquet.format.Type.INT64;
import static org.apache.parquet.format.Type.INT96;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.format.parquet.writer.FileLayout.TimeTypes;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import java.math.BigInteger;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.MilliSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.VariantType;

/** Declares columns as Paimon does. */
final class SchemaElements {
    private static final int INT32_DIGITS = 9;

    private SchemaElements() {}

    static SchemaElement root(int columns) {
        return new SchemaElement("paimon_schema").setNum_children(columns);
    }

    /** @param topLevel the column that this is or lies in, for messages */
    static SchemaElement of(OutputColumn column, FileLayout layout, String topLevel) {
        SchemaElement element = new SchemaElement(column.name())
                .setRepetition_type(column.nullable() ? FieldRepetitionType.OPTIONAL : FieldRepetitionType.REQUIRED);
        column.id().ifPresent(element::setField_id);
        Type type = column.type();
        if (type instanceof Type.ArrayOf) {
            return annotate(element.setNum_children(1), ConvertedType.LIST, LogicalType.LIST(new ListType()));
        }
        if (type instanceof Type.MapOf) {
            return annotate(element.setNum_children(1), ConvertedType.MAP, LogicalType.MAP(new MapType()));
        }
        if (type instanceof Type.RowOf) {
            return element.setNum_children(column.members().size());
        }
        if (type instanceof Type.Decimal decimal) {
            return decimal(element, decimal);
        }
        if (type instanceof Type.Timestamp timestamp) {
            return timestamp(element, timestamp, layout.timeTypes());
        }
        return scalar(element, column, layout, topLevel);
    }

    /** Returns the group between an array and its element, or a map and its key and value. */
    static SchemaElement repeatedGroup(OutputColumn list) {
        SchemaElement group = list.type() instanceof Type.MapOf
                ? new SchemaElement("key_value").setConverted_type(ConvertedType.MAP_KEY_VALUE)
                : new SchemaElement("list");
        return group.setRepetition_type(FieldRepetitionType.REPEATED)
                .setNum_children(list.members().size());
    }

    private static SchemaElement scalar(
            SchemaElement element, OutputColumn column, FileLayout layout, String topLevel) {
        return switch ((Type.Scalar) column.type()) {
            case BOOLEAN -> element.setType(BOOLEAN);
            case TINYINT ->
                annotate(element.setType(INT32), ConvertedType.INT_8, LogicalType.INTEGER(new IntType((byte) 8, true)));
            case SMALLINT ->
                annotate(
                        element.setType(INT32),
                        ConvertedType.INT_16,
                        LogicalType.INTEGER(new IntType((byte) 16, true)));
            case INTEGER, NULL -> element.setType(INT32);
            case BIGINT -> element.setType(INT64);
            case FLOAT -> element.setType(FLOAT);
            case DOUBLE -> element.setType(DOUBLE);
            case DATE -> annotate(element.setType(INT32), ConvertedType.DATE, LogicalType.DATE(new DateType()));
            case TIME ->
                layout.timeTypes() == TimeTypes.NANOSECONDS
                        ? element.setType(INT64).setLogicalType(LogicalType.TIME(new TimeType(false, nanos())))
                        : annotate(
                                element.setType(INT32),
                                ConvertedType.TIME_MILLIS,
                                LogicalType.TIME(new TimeType(true, TimeUnit.MILLIS(new MilliSeconds()))));
            case VARCHAR ->
                annotate(element.setType(BYTE_ARRAY), ConvertedType.UTF8, LogicalType.STRING(new StringType()));
            case VARBINARY, BITMAP -> element.setType(BYTE_ARRAY);
            case VARIANT -> variant(element.setNum_children(column.members().size()), layout);
            case INTERVAL_YEAR_MONTH, INTERVAL_DAY_TIME, INTERVAL ->
                throw new TarnException(
                        ErrorKind.UNSUPPORTED,
                        "Column '%s' holds an INTERVAL, which Tarn does not write to Parquet. Cast it to another type."
                                .formatted(topLevel));
        };
    }

    /** Paimon leaves the annotation out of its tables, whose fields have ids, for the sake of readers that fail on it. */
    private static SchemaElement variant(SchemaElement group, FileLayout layout) {
        return group.isSetField_id() || layout.sparkSchema() != null
                ? group
                : group.setLogicalType(LogicalType.VARIANT(new VariantType().setSpecification_version((byte) 1)));
    }

    private static SchemaElement decimal(SchemaElement element, Type.Decimal type) {
        if (type.layout() == Layout.LONG) {
            element.setType(type.precision() <= INT32_DIGITS ? INT32 : INT64);
        } else {
            element.setType(FIXED_LEN_BYTE_ARRAY)
                    .setType_length(BigInteger.TEN.pow(type.precision()).bitLength() / Byte.SIZE + 1);
        }
        element.setPrecision(type.precision()).setScale(type.scale());
        return annotate(
                element, ConvertedType.DECIMAL, LogicalType.DECIMAL(new DecimalType(type.scale(), type.precision())));
    }

    private static SchemaElement timestamp(SchemaElement element, Type.Timestamp type, TimeTypes times) {
        if (type.countsNanos()) {
            return times == TimeTypes.NANOSECONDS
                    ? element.setType(INT64)
                            .setLogicalType(LogicalType.TIMESTAMP(new TimestampType(type.zoned(), nanos())))
                    : element.setType(INT96);
        }
        boolean millis = type.precision() <= 3;
        TimeUnit unit = millis ? TimeUnit.MILLIS(new MilliSeconds()) : TimeUnit.MICROS(new MicroSeconds());
        return annotate(
                element.setType(INT64),
                millis ? ConvertedType.TIMESTAMP_MILLIS : ConvertedType.TIMESTAMP_MICROS,
                LogicalType.TIMESTAMP(new TimestampType(type.zoned(), unit)));
    }

    private static TimeUnit nanos() {
        return TimeUnit.NANOS(new NanoSeconds());
    }

    private static SchemaElement annotate(SchemaElement element, ConvertedType legacy, LogicalType logical) {
        return element.setConverted_type(legacy).setLogicalType(logical);
    }
}
