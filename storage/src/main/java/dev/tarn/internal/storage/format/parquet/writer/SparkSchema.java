package dev.tarn.internal.storage.format.parquet.writer;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Type;
import java.util.List;

/** Spells a file's columns as the JSON that Spark keeps in a footer, and trusts before Parquet's own schema. */
final class SparkSchema {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

    private SparkSchema() {}

    /** @throws TarnException if Spark has no type for one */
    static String of(List<OutputColumn> columns) {
        ObjectNode row = JSON.objectNode().put("type", "struct");
        ArrayNode fields = row.putArray("fields");
        columns.forEach(column -> fields.add(field(column.name(), type(column.type(), column.name()))));
        return row.toString();
    }

    private static JsonNode field(String name, JsonNode type) {
        ObjectNode field = JSON.objectNode().put("name", name).put("nullable", true);
        field.putObject("metadata");
        return field.set("type", type);
    }

    private static JsonNode type(Type type, String column) {
        ObjectNode nested = JSON.objectNode();
        if (type instanceof Type.ArrayOf array) {
            return nested.put("type", "array")
                    .put("containsNull", true)
                    .set("elementType", type(array.element(), column));
        }
        if (type instanceof Type.MapOf map) {
            nested.put("type", "map").put("valueContainsNull", true).set("keyType", type(map.key(), column));
            return nested.set("valueType", type(map.value(), column));
        }
        if (type instanceof Type.RowOf row) {
            ArrayNode fields = nested.put("type", "struct").putArray("fields");
            row.fields().forEach(member -> fields.add(field(member.name(), type(member.type(), column))));
            return nested;
        }
        return JSON.textNode(scalar(type, column));
    }

    private static String scalar(Type type, String column) {
        if (type instanceof Type.Decimal decimal) {
            return "decimal(" + decimal.precision() + "," + decimal.scale() + ")";
        }
        if (type instanceof Type.Timestamp timestamp) {
            if (timestamp.countsNanos()) {
                throw unknown(type, column);
            }
            return timestamp.zoned() ? "timestamp" : "timestamp_ntz";
        }
        return switch ((Type.Scalar) type) {
            case BOOLEAN -> "boolean";
            case TINYINT -> "byte";
            case SMALLINT -> "short";
            case INTEGER, NULL -> "integer";
            case BIGINT -> "long";
            case FLOAT -> "float";
            case DOUBLE -> "double";
            case DATE -> "date";
            case VARCHAR -> "string";
            case VARBINARY, BITMAP -> "binary";
            case VARIANT -> "variant";
            case TIME, INTERVAL_YEAR_MONTH, INTERVAL_DAY_TIME, INTERVAL -> throw unknown(type, column);
        };
    }

    private static TarnException unknown(Type type, String column) {
        return new TarnException(
                ErrorKind.UNSUPPORTED,
                "Column '%s' holds a %s, which Spark 4.0 does not read. Cast it to another type."
                        .formatted(column, type));
    }
}
