package dev.tarn.internal.storage.paimon.inverted;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.VersionedJson;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.variant.VariantPath;
import dev.tarn.internal.vector.expression.cast.VariantAccess;
import dev.tarn.internal.vector.table.InvertedIndex;
import dev.tarn.internal.vector.table.PathStep;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.MapType;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/**
 * An inverted index as a table's option {@code tarn.index.NAME} holds it. Scans thus learn of it with the schema, at no further cost, and
 * other engines carry it along unread.
 *
 * @param id names the directory of its files. An index that is dropped and created again gets another.
 * @param field the column's field id, which a rename keeps
 * @param path for a ROW a member's field id, for a map a key, and for a VARIANT a key or a position
 */
public record IndexDefinition(
        int version,
        String id,
        int field,
        List<Object> path,
        @Nullable String comment) {
    private static final int VERSION = 1;
    private static final String PREFIX = "tarn.index.";
    private static final Pattern ID = Pattern.compile("[0-9a-f]{16}");
    private static final SecureRandom IDS = new SecureRandom();

    /** A definition, and what it means under one schema. */
    public record Resolved(String id, InvertedIndex index) {}

    public static boolean isOption(String key) {
        return key.startsWith(PREFIX);
    }

    /** Returns the indexes that can be used. One of a later version, or whose column another engine has dropped, is passed over. */
    public static List<Resolved> allOf(TableSchema schema) {
        return allOf(schema, schema);
    }

    /** Returns those of one schema's indexes that mean something under another of the same table. */
    public static List<Resolved> allOf(TableSchema defining, TableSchema schema) {
        List<Resolved> indexes = new ArrayList<>();
        new TreeMap<>(defining.options()).forEach((key, json) -> {
            if (isOption(key)) {
                parse(json)
                        .flatMap(stored -> stored.resolve(key.substring(PREFIX.length()), schema))
                        .ifPresent(indexes::add);
            }
        });
        return List.copyOf(indexes);
    }

    public static String optionOf(String index) {
        return PREFIX + index;
    }

    /** Returns a schema with more indexes, each under a new id. */
    public static TableSchema addedTo(TableSchema schema, List<InvertedIndex> indexes) {
        Map<String, String> options = new HashMap<>(schema.options());
        for (InvertedIndex index : indexes) {
            if (options.put(optionOf(index.name()), VersionedJson.write(of(index, schema))) != null) {
                throw new TarnException(
                        ErrorKind.ALREADY_EXISTS,
                        "The table has an index '%s' that this Tarn cannot read. Choose another name, or upgrade Tarn."
                                .formatted(index.name()));
            }
        }
        return schema.copy(options);
    }

    /** Returns a schema without the indexes whose column or member is gone, or holds no text any more. */
    public static TableSchema withoutOrphans(TableSchema schema) {
        Map<String, String> options = new HashMap<>(schema.options());
        options.entrySet()
                .removeIf(option -> isOption(option.getKey())
                        && parse(option.getValue())
                                .filter(stored -> stored.resolve("", schema).isEmpty())
                                .isPresent());
        return schema.copy(options);
    }

    private static IndexDefinition of(InvertedIndex index, TableSchema schema) {
        DataField column = schema.fields().get(index.column());
        DataType type = column.type();
        List<Object> path = new ArrayList<>();
        for (PathStep step : index.steps()) {
            if (step instanceof PathStep.Member member) {
                DataField field = ((RowType) type).getFields().get(member.index());
                path.add(field.id());
                type = field.type();
            } else if (step instanceof PathStep.Key key) {
                path.add(key.key().toString());
                type = ((MapType) type).getValueType();
            } else {
                for (VariantPath.Step inner :
                        ((PathStep.IntoVariant) step).access().path().steps()) {
                    path.add(
                            inner instanceof VariantPath.Key key
                                    ? key.name().toString()
                                    : (Object) ((VariantPath.Index) inner).index());
                }
            }
        }
        return new IndexDefinition(
                VERSION, HexFormat.of().toHexDigits(IDS.nextLong()), column.id(), path, index.comment());
    }

    private static Optional<IndexDefinition> parse(String json) {
        try {
            return Optional.of(VersionedJson.read(json, VERSION, IndexDefinition.class, "An index"))
                    .filter(stored -> ID.matcher(stored.id).matches())
                    .map(stored -> new IndexDefinition(
                            VERSION, stored.id, stored.field, List.copyOf(stored.path), stored.comment));
        } catch (IOException | RuntimeException e) {
            return Optional.empty();
        }
    }

    /** Returns whether an index's files are to be kept: it can be used, or a later version has defined it. */
    public static boolean needs(TableSchema schema, String id) {
        return schema.options().entrySet().stream()
                .filter(option -> isOption(option.getKey()) && option.getValue().contains(id))
                .anyMatch(option -> parse(option.getValue())
                        .map(stored -> stored.resolve("", schema).isPresent())
                        .orElse(true));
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
        return Optional.of(
                new Resolved(id, new InvertedIndex(name, columns.getFieldIndexByFieldId(field), steps, comment)));
    }

    private static boolean isText(DataType type) {
        return type.isAnyOf(DataTypeRoot.CHAR, DataTypeRoot.VARCHAR);
    }
}
