package dev.tarn.internal.storage.paimon.compaction;

import dev.tarn.internal.storage.paimon.merge.StoredRecords;
import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.plan.SortKey;
import dev.tarn.internal.vector.table.ScanRequest;
import java.util.List;
import java.util.stream.Stream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.RowType;

/**
 * What is read of a primary-key table's records: some of its columns, then the sequence number and the kind.
 *
 * @param places where a file has them
 * @param order the order of merging, in which a key's last record wins
 * @param keys how many of the first sort keys are the table's key
 */
record RecordColumns(List<Integer> places, List<Type> types, List<SortKey> order, int keys) {
    static RecordColumns all(TableSchema schema) {
        return of(schema, schema.fieldNames());
    }

    /** Returns only the columns that decide which record wins. */
    static RecordColumns ordering(TableSchema schema) {
        return of(
                schema,
                Stream.concat(
                                schema.trimmedPrimaryKeys().stream(),
                                new CoreOptions(schema.options()).sequenceField().stream())
                        .distinct()
                        .toList());
    }

    private static RecordColumns of(TableSchema schema, List<String> names) {
        RowType columns = schema.projectedLogicalRowType(names);
        int width = schema.fields().size();
        return new RecordColumns(
                Stream.concat(names.stream().map(schema.fieldNames()::indexOf), Stream.of(width, width + 1))
                        .toList(),
                Stream.concat(
                                columns.getFields().stream()
                                        .map(field -> PaimonTypes.toTarn(field.type(), field.name())),
                                Stream.of(Type.Scalar.BIGINT, Type.Scalar.TINYINT))
                        .toList(),
                StoredRecords.order(schema, columns),
                schema.trimmedPrimaryKeys().size());
    }

    List<Integer> withRowId() {
        return Stream.concat(places.stream(), Stream.of(ScanRequest.ROW_ID)).toList();
    }

    List<Integer> keyColumns() {
        return order.stream().limit(keys).map(SortKey::column).toList();
    }

    int kind() {
        return places.size() - 1;
    }

    /** Returns the order in which a key's first record wins. */
    List<SortKey> winnerFirst() {
        return Stream.concat(
                        order.stream().limit(keys),
                        order.stream()
                                .skip(keys)
                                .map(key -> new SortKey(key.column(), !key.descending(), !key.nullsFirst())))
                .toList();
    }
}
