package dev.tarn.internal.storage.paimon.manifest;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.paimon.Snapshot;
import org.apache.paimon.schema.SchemaSerializer;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.shade.jackson2.com.fasterxml.jackson.core.JsonFactory;
import org.apache.paimon.shade.jackson2.com.fasterxml.jackson.core.JsonParser;
import org.apache.paimon.shade.jackson2.com.fasterxml.jackson.core.JsonToken;
import org.apache.paimon.shade.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.paimon.shade.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.paimon.shade.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.paimon.shade.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;

/**
 * Parses schemas and snapshots without Paimon's object mapper, which loads 500 classes. What is not in the form that Paimon
 * writes is left to that mapper, to accept or refuse.
 */
public final class MetadataJson {
    private static final JsonFactory PARSERS = new JsonFactory();
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private MetadataJson() {}

    public static TableSchema schema(String json) {
        try {
            return SchemaSerializer.INSTANCE.deserialize(tree(json));
        } catch (IOException | RuntimeException unusual) {
            return TableSchema.fromJson(json);
        }
    }

    public static Snapshot snapshot(String json) {
        try {
            return snapshot(tree(json));
        } catch (IOException | RuntimeException unusual) {
            return Snapshot.fromJson(json);
        }
    }

    static Snapshot snapshot(JsonNode root) {
        String operation = text(root.path("operation"));
        return new Snapshot(
                Math.toIntExact(required(root.path("version"))),
                text(root.path("uuid")),
                required(root.path("id")),
                required(root.path("schemaId")),
                text(root.path("baseManifestList")),
                number(root.path("baseManifestListSize")),
                text(root.path("deltaManifestList")),
                number(root.path("deltaManifestListSize")),
                text(root.path("changelogManifestList")),
                number(root.path("changelogManifestListSize")),
                text(root.path("indexManifest")),
                text(root.path("commitUser")),
                text(root.path("writerVersion")),
                required(root.path("commitIdentifier")),
                Snapshot.CommitKind.valueOf(root.path("commitKind").asText()),
                required(root.path("timeMillis")),
                required(root.path("totalRecordCount")),
                required(root.path("deltaRecordCount")),
                number(root.path("changelogRecordCount")),
                number(root.path("watermark")),
                text(root.path("statistics")),
                properties(root.path("properties")),
                number(root.path("nextRowId")),
                operation == null ? null : Snapshot.Operation.valueOf(operation));
    }

    private static long required(JsonNode node) {
        expect(node.isLong());
        return node.longValue();
    }

    private static @Nullable Long number(JsonNode node) {
        return isAbsent(node) ? null : required(node);
    }

    private static @Nullable String text(JsonNode node) {
        expect(isAbsent(node) || node.isTextual());
        return node.textValue();
    }

    private static @Nullable Map<String, @Nullable String> properties(JsonNode node) {
        if (isAbsent(node)) {
            return null;
        }
        expect(node.isObject());
        Map<String, @Nullable String> properties = new LinkedHashMap<>();
        node.fields().forEachRemaining(member -> properties.put(member.getKey(), text(member.getValue())));
        return properties;
    }

    private static boolean isAbsent(JsonNode node) {
        return node.isMissingNode() || node.isNull();
    }

    private static void expect(boolean usual) {
        if (!usual) {
            throw new IllegalArgumentException("a value is of another type");
        }
    }

    static JsonNode tree(String json) throws IOException {
        try (JsonParser parser = PARSERS.createParser(json)) {
            parser.nextToken();
            return value(parser);
        }
    }

    private static JsonNode value(JsonParser parser) throws IOException {
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                ObjectNode object = NODES.objectNode();
                while (parser.nextToken() != JsonToken.END_OBJECT) {
                    String name = parser.getText();
                    parser.nextToken();
                    object.set(name, value(parser));
                }
                yield object;
            }
            case START_ARRAY -> {
                ArrayNode array = NODES.arrayNode();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    array.add(value(parser));
                }
                yield array;
            }
            case VALUE_STRING -> NODES.textNode(parser.getText());
            case VALUE_NUMBER_INT -> NODES.numberNode(parser.getLongValue());
            case VALUE_NUMBER_FLOAT -> NODES.numberNode(parser.getDoubleValue());
            case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
            default -> NODES.nullNode();
        };
    }
}
