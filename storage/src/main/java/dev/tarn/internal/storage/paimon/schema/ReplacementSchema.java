package dev.tarn.internal.storage.paimon.schema;

import dev.tarn.internal.storage.paimon.inverted.IndexDefinition;
import dev.tarn.internal.storage.paimon.table.OwnOptions;
import dev.tarn.internal.vector.table.InvertedIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.ReassignFieldId;

/** Numbers the schema that a replacement writes its files under, for other engines' readers who still hold the old one. */
public final class ReplacementSchema {
    private ReplacementSchema() {}

    /**
     * A column with the name and type of an old one keeps its field id, and any other gets one that was never used. So a
     * reader with the old schema finds a column's own values or NULL, and never another's. If nothing differs, the files
     * get the old schema's number too, and that reader needs no other.
     */
    public static TableSchema of(TableSchema declared, TableSchema old) {
        AtomicInteger highest = new AtomicInteger(old.highestFieldId());
        Map<String, DataField> byName =
                old.fields().stream().collect(Collectors.toMap(DataField::name, field -> field));
        List<DataField> fields = new ArrayList<>();
        for (DataField field : declared.fields()) {
            DataField same = byName.get(field.name());
            fields.add(
                    same != null
                                    && same.type()
                                            .copy(true)
                                            .asSQLString()
                                            .equals(field.type().copy(true).asSQLString())
                            ? field.newId(same.id())
                                    .newType(same.type().copy(field.type().isNullable()))
                            : field.newId(highest.incrementAndGet())
                                    .newType(ReassignFieldId.reassign(field.type(), highest)));
        }
        boolean unchanged = fields.equals(old.fields())
                && declared.partitionKeys().equals(old.partitionKeys())
                && declared.primaryKeys().equals(old.primaryKeys())
                && OwnOptions.removedFrom(declared.options()).equals(OwnOptions.removedFrom(old.options()));
        TableSchema renumbered = new TableSchema(
                unchanged ? old.id() : old.id() + 1,
                fields,
                highest.get(),
                declared.partitionKeys(),
                declared.primaryKeys(),
                OwnOptions.removedFrom(declared.options()),
                declared.comment());
        List<InvertedIndex> indexes = IndexDefinition.allOf(declared).stream()
                .map(IndexDefinition.Resolved::index)
                .toList();
        return TableSchema.fromJson(IndexDefinition.addedTo(renumbered, indexes).toString());
    }
}
