package dev.tarn.internal.storage.paimon.manifest;

import dev.tarn.internal.vector.data.type.Bytes;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataFileMetaSerializer;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Turns Paimon's description of a file, less its value statistics, into plain values that {@link Packed} can hold, and back.
 * It follows Paimon's own row type, so a field that a later version adds is kept too.
 */
final class FileFields {
    private static final RowType TYPE = DataFileMeta.SCHEMA;
    private static final List<String> NAMES = namesOf(TYPE).toList();

    static final int COUNT = NAMES.size();
    static final int NAME = NAMES.indexOf("_FILE_NAME");
    static final int SIZE = NAMES.indexOf("_FILE_SIZE");
    static final int ROW_COUNT = NAMES.indexOf("_ROW_COUNT");
    static final int SCHEMA_ID = NAMES.indexOf("_SCHEMA_ID");
    static final int LEVEL = NAMES.indexOf("_LEVEL");
    static final int EXTRA_FILES = NAMES.indexOf("_EXTRA_FILES");
    static final int DELETE_ROW_COUNT = NAMES.indexOf("_DELETE_ROW_COUNT");
    static final int EMBEDDED_INDEX = NAMES.indexOf("_EMBEDDED_FILE_INDEX");
    static final int EXTERNAL_PATH = NAMES.indexOf("_EXTERNAL_PATH");

    /** Only its conversions to and from rows are used, which have no state. */
    private static final DataFileMetaSerializer SERIALIZER = new DataFileMetaSerializer();

    private FileFields() {}

    private static Stream<String> namesOf(RowType type) {
        return type.getFields().stream()
                .flatMap(field -> field.type() instanceof RowType members ? namesOf(members) : Stream.of(field.name()));
    }

    /** Hands over {@link #COUNT} values. */
    static void split(DataFileMeta file, Consumer<@Nullable Object> values) {
        split(SERIALIZER.toRow(file.copyWithoutStats()), TYPE, values);
    }

    private static void split(InternalRow row, RowType type, Consumer<@Nullable Object> values) {
        for (int i = 0; i < type.getFieldCount(); i++) {
            if (type.getTypeAt(i) instanceof RowType members) {
                split(row.getRow(i, members.getFieldCount()), members, values);
            } else {
                values.accept(row.isNullAt(i) ? null : plain(row, i, type.getTypeAt(i)));
            }
        }
    }

    private static Object plain(InternalRow row, int field, DataType type) {
        return switch (type.getTypeRoot()) {
            case TINYINT -> (long) row.getByte(field);
            case INTEGER -> (long) row.getInt(field);
            case BIGINT -> row.getLong(field);
            case TIMESTAMP_WITHOUT_TIME_ZONE -> row.getTimestamp(field, 3).getMillisecond();
            case VARCHAR -> new Bytes(row.getString(field).toBytes());
            case VARBINARY -> new Bytes(row.getBinary(field));
            case ARRAY -> row.getArray(field);
            default -> throw new IllegalStateException("a file's description has a field of type " + type);
        };
    }

    static DataFileMeta join(Iterator<@Nullable Object> values) {
        return SERIALIZER.fromRow(join(TYPE, values));
    }

    private static GenericRow join(RowType type, Iterator<@Nullable Object> values) {
        GenericRow row = new GenericRow(type.getFieldCount());
        for (int i = 0; i < type.getFieldCount(); i++) {
            DataType field = type.getTypeAt(i);
            row.setField(i, field instanceof RowType members ? join(members, values) : internal(values.next(), field));
        }
        return row;
    }

    private static @Nullable Object internal(@Nullable Object value, DataType type) {
        if (value == null) {
            return null;
        }
        return switch (type.getTypeRoot()) {
            case TINYINT -> (byte) (long) value;
            case INTEGER -> (int) (long) value;
            case TIMESTAMP_WITHOUT_TIME_ZONE -> Timestamp.fromEpochMillis((long) value);
            case VARCHAR -> BinaryString.fromBytes(((Bytes) value).array());
            case VARBINARY -> ((Bytes) value).array();
            default -> value;
        };
    }
}
