package dev.tarn.internal.storage.paimon.inverted;

import dev.tarn.internal.storage.io.VersionedJson;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.variant.VariantPath;
import dev.tarn.internal.vector.expression.cast.VariantAccess;
import dev.tarn.internal.vector.table.InvertedIndex;
import dev.tarn.internal.vector.table.PathStep;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.MapType;
import org.apache.paimon.types.RowType;

/**
 * An inverted index as a table's option {@code tarn.index.NAME} holds it. Scans thus learn of it with the schema, at no further cost, and
 * other engines carry it along unread.
 *
 * @param id names the directory of its files. An index that is dropped and created again gets another.
 * @param field the column's field id, which a rename keeps
 * @param path for a ROW a member's field id, for a map a key, and for a VARIANT a key or a position
 */
public record IndexDefinition(int version, String id, int field, List<Object> path) {
    private static final int VERSION = 1;
    private static final String PREFIX = "tarn.index.";
    private static final Pattern ID = Pattern.compile("[0-9a-f]{16}");

    /** A definition, and what it means under one schema. */
    public record Resolved(String id, InvertedIndex index) {}

    public static boolean isOption(String key) {
        return key.startsWith(PREFIX);
    }

    /** Returns the indexes that can be used. One of a later version, or whose column another engine has dropped, is passed over. */
    public static List<Resolved> allOf(TableSchema schema) {
        List<Resolved> indexes = new ArrayList<>();
        new TreeMap<>(schema.options()).forEach((key, json) -> {
            if (isOption(key)) {
                parse(json)
                        .flatMap(stored -> stored.resolve(key.substring(PREFIX.length()), schema))
                        .ifPresent(indexes::add);
            }
        });
        return List.copyOf(indexes);
    }

    private static Optional<IndexDefinition> parse(String json) {
        try {
            return Optional.of(VersionedJson.read(json, VERSION, IndexDefinition.class, "An index"))
                    .filter(stored -> ID.matcher(stored.id).matches())
                    .map(stored -> new IndexDefinition(VERSION, stored.id, stored.field, List.copyOf(stored.path)));
        } catch (IOException | RuntimeException e) {
            return Optional.empty();
        }
    }

    private Optional<Resolved> resolve(String name, TableSchema schema) {
        RowType columns = schema.logicalRowType();
        if (!columns.containsField(field)) {
            return Optional.empty();
        }
        DataType type = columns.getField(field).type();
        List<PathStep> steps = new ArrayList<>();
        for (int i = 0; i < path.size() && !type.is(DataTypeRoot.VARIANT); i++) {
            if (type instanceof RowType row && path.get(i) instanceof Integer member && row.containsField(member)) {
                steps.add(new PathStep.Member(row.getFieldIndexByFieldId(member)));
                type = row.getField(member).type();
            } else if (type instanceof MapType map && isText(map.getKeyType()) && path.get(i) instanceof String key) {
                steps.add(new PathStep.Key(Bytes.utf8(key)));
                type = map.getValueType();
            } else {
                return Optional.empty();
            }
        }
        if (type.is(DataTypeRoot.VARIANT)) {
            List<VariantPath.Step> inside = path.stream()
                    .skip(steps.size())
                    .<VariantPath.Step>map(step -> step instanceof Number position
                            ? new VariantPath.Index(position.longValue())
                            : new VariantPath.Key(Bytes.utf8(step.toString())))
                    .toList();
            steps.add(new PathStep.IntoVariant(new VariantAccess(new VariantPath(inside), Type.Scalar.VARCHAR, false)));
        } else if (!isText(type)) {
            return Optional.empty();
        }
        return Optional.of(new Resolved(id, new InvertedIndex(name, columns.getFieldIndexByFieldId(field), steps)));
    }

    private static boolean isText(DataType type) {
        return type.isAnyOf(DataTypeRoot.CHAR, DataTypeRoot.VARCHAR);
    }
}
