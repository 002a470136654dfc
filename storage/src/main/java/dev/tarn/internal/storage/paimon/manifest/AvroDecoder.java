package dev.tarn.internal.storage.paimon.manifest;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericArray;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.shade.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/** Decodes an Avro value into Paimon's internal class for it. It knows only the types that manifests have. */
@FunctionalInterface
interface AvroDecoder {
    @Nullable
    Object read(AvroInput in) throws IOException;

    /** Returns null unless values written under an Avro schema are plainly of the wanted type. */
    static @Nullable AvroDecoder of(JsonNode written, DataType wanted) {
        if (written.isArray()) {
            return nullable(written, wanted);
        }
        String type = written.isObject() ? written.path("type").asText() : written.asText();
        return switch (wanted.getTypeRoot()) {
            case TINYINT -> type.equals("int") ? in -> (byte) in.readLong() : null;
            case INTEGER -> type.equals("int") ? in -> (int) in.readLong() : null;
            case BIGINT -> type.equals("long") ? AvroInput::readLong : null;
            case VARCHAR -> type.equals("string") ? in -> BinaryString.fromBytes(in.readBytes()) : null;
            case VARBINARY -> type.equals("bytes") ? AvroInput::readBytes : null;
            case TIMESTAMP_WITHOUT_TIME_ZONE ->
                written.path("logicalType").asText().equals("timestamp-millis")
                        ? in -> Timestamp.fromEpochMillis(in.readLong())
                        : null;
            case ARRAY -> type.equals("array") ? array(written.path("items"), (ArrayType) wanted) : null;
            case ROW -> type.equals("record") ? row(written.path("fields"), (RowType) wanted) : null;
            default -> null;
        };
    }

    private static @Nullable AvroDecoder nullable(JsonNode union, DataType wanted) {
        AvroDecoder value = union.size() == 2 && union.get(0).asText().equals("null") ? of(union.get(1), wanted) : null;
        return value == null ? null : in -> in.readLong() == 0 ? null : value.read(in);
    }

    private static @Nullable AvroDecoder array(JsonNode items, ArrayType wanted) {
        AvroDecoder item = of(items, wanted.getElementType());
        if (item == null) {
            return null;
        }
        return in -> {
            List<@Nullable Object> elements = new ArrayList<>();
            for (long count = in.readBlockCount(); count > 0; count = in.readBlockCount()) {
                for (long i = 0; i < count; i++) {
                    elements.add(item.read(in));
                }
            }
            return new GenericArray(elements.toArray());
        };
    }

    /** Each version of Paimon has added nullable fields at the end, and an older file lacks those. */
    private static @Nullable AvroDecoder row(JsonNode fields, RowType wanted) {
        if (fields.isEmpty() || fields.size() > wanted.getFieldCount()) {
            return null;
        }
        AvroDecoder[] members = new AvroDecoder[fields.size()];
        for (int i = 0; i < wanted.getFieldCount(); i++) {
            DataField field = wanted.getFields().get(i);
            if (i < members.length) {
                AvroDecoder member = of(fields.path(i).path("type"), field.type());
                if (member == null || !fields.path(i).path("name").asText().equals(field.name())) {
                    return null;
                }
                members[i] = member;
            } else if (!field.type().isNullable()) {
                return null;
            }
        }
        return in -> {
            GenericRow row = new GenericRow(wanted.getFieldCount());
            for (int i = 0; i < members.length; i++) {
                row.setField(i, members[i].read(in));
            }
            return row;
        };
    }
}
