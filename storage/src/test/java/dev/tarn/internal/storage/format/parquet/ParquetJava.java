package dev.tarn.internal.storage.format.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;

/** The oracle: reads a file with parquet-java, and puts its records in the shape of the types that Tarn chose. */
public final class ParquetJava {
    private ParquetJava() {}

    public static List<List<Object>> read(Path file, List<Field> fields) throws IOException {
        return read(file, fields, ParquetReadOptions.builder().build());
    }

    /** With a filter, returns the rows that the statistics and the page index do not rule out. */
    public static List<List<Object>> read(Path file, List<Field> fields, ParquetReadOptions options)
            throws IOException {
        List<List<Object>> rows = new ArrayList<>();
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file), options)) {
            MessageType schema = reader.getFileMetaData().getSchema();
            for (PageReadStore pages = reader.readNextFilteredRowGroup();
                    pages != null;
                    pages = reader.readNextFilteredRowGroup()) {
                RecordReader<Group> records = new ColumnIOFactory()
                        .getColumnIO(schema)
                        .getRecordReader(pages, new GroupRecordConverter(schema));
                for (long i = 0; i < pages.getRowCount(); i++) {
                    rows.add(row(records.read(), fields));
                }
            }
        }
        return rows;
    }

    private static List<Object> row(Group group, List<Field> fields) {
        assertThat(group.getType().getFieldCount()).isEqualTo(fields.size());
        return IntStream.range(0, fields.size())
                .mapToObj(i -> field(group, i, fields.get(i).type()))
                .toList();
    }

    private static Object field(Group group, int field, Type type) {
        int count = group.getFieldRepetitionCount(field);
        if (group.getType().getType(field).isRepetition(org.apache.parquet.schema.Type.Repetition.REPEATED)) {
            Type element = type instanceof Type.MapOf map ? map.entry() : ((Type.ArrayOf) type).element();
            return IntStream.range(0, count)
                    .mapToObj(i -> value(group, field, i, element))
                    .toList();
        }
        return count == 0 ? null : value(group, field, 0, type);
    }

    private static Object value(Group group, int field, int index, Type type) {
        if (group.getType().getType(field).isPrimitive()) {
            return primitive(group, field, index, type);
        }
        Group inner = group.getGroup(field, index);
        boolean wrapsElement = inner.getType().getFieldCount() == 1
                && Set.of("list", "bag").contains(inner.getType().getName())
                && !inner.getType().getType(0).isRepetition(org.apache.parquet.schema.Type.Repetition.REPEATED);
        return type instanceof Type.RowOf row && !wrapsElement ? row(inner, row.fields()) : field(inner, 0, type);
    }

    private static Object primitive(Group group, int field, int index, Type type) {
        PrimitiveType stored = group.getType().getType(field).asPrimitiveType();
        LogicalTypeAnnotation logical = stored.getLogicalTypeAnnotation();
        boolean unsigned =
                logical instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation integer && !integer.isSigned();
        return switch (stored.getPrimitiveTypeName()) {
            case BOOLEAN -> group.getBoolean(field, index) ? 1L : 0L;
            case FLOAT -> (double) group.getFloat(field, index);
            case DOUBLE -> group.getDouble(field, index);
            case INT32 ->
                integer(
                        unsigned
                                ? Integer.toUnsignedLong(group.getInteger(field, index))
                                : group.getInteger(field, index),
                        logical,
                        type);
            case INT64 ->
                unsigned
                        ? new BigInteger(Long.toUnsignedString(group.getLong(field, index)))
                        : integer(group.getLong(field, index), logical, type);
            case INT96 -> {
                ByteBuffer bytes = group.getInt96(field, index).toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
                long perSecond = ((Type.Timestamp) type).ticksPerSecond();
                yield Math.floorDiv(bytes.getLong(), 1_000_000_000 / perSecond)
                        + (bytes.getInt() - 2_440_588L) * 86_400 * perSecond;
            }
            case BINARY, FIXED_LEN_BYTE_ARRAY -> {
                byte[] bytes = group.getBinary(field, index).getBytes();
                if (logical instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation) {
                    yield type.layout() == Layout.LONG
                            ? (Object) new BigInteger(bytes).longValueExact()
                            : new BigInteger(bytes);
                }
                if (logical instanceof LogicalTypeAnnotation.UUIDLogicalTypeAnnotation) {
                    yield Bytes.utf8(stored.stringifier().stringify(group.getBinary(field, index)));
                }
                yield logical instanceof LogicalTypeAnnotation.Float16LogicalTypeAnnotation
                        ? (Object)
                                (double) Float.parseFloat(stored.stringifier().stringify(group.getBinary(field, index)))
                        : new Bytes(bytes);
            }
        };
    }

    private static Object integer(long value, LogicalTypeAnnotation logical, Type type) {
        if (logical instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation timestamp) {
            return timestamp.getUnit() == LogicalTypeAnnotation.TimeUnit.MILLIS ? value * 1000 : value;
        }
        if (logical instanceof LogicalTypeAnnotation.TimeLogicalTypeAnnotation time) {
            return value
                    * switch (time.getUnit()) {
                        case MILLIS -> 1_000_000;
                        case MICROS -> 1000;
                        case NANOS -> 1;
                    };
        }
        return type.layout() == Layout.INT128 ? BigInteger.valueOf(value) : (Object) value;
    }
}
