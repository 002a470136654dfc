package dev.tarn.internal.vector.table;

import dev.tarn.internal.vector.data.type.Field;
import java.util.List;
import java.util.Map;

/**
 * All that a plan may assume of a table: a plan stays valid for as long as its tables' schemas are equal.
 *
 * @param options the table's options, as in {@code WITH (…)}
 * @param newIndexes those to create a table with. The schema of one that exists lists none, since an index changes no plan and no row.
 */
public record TableSchema(
        List<TableColumn> columns,
        List<String> partitionKeys,
        List<String> primaryKeys,
        Map<String, String> options,
        List<InvertedIndex> newIndexes) {
    public TableSchema(
            List<TableColumn> columns,
            List<String> partitionKeys,
            List<String> primaryKeys,
            Map<String, String> options) {
        this(columns, partitionKeys, primaryKeys, options, List.of());
    }

    public TableSchema withNewIndexes(List<InvertedIndex> indexes) {
        return new TableSchema(columns, partitionKeys, primaryKeys, options, List.copyOf(indexes));
    }

    public static TableSchema of(List<Field> fields) {
        return new TableSchema(fields.stream().map(TableColumn::of).toList(), List.of(), List.of(), Map.of());
    }

    public List<Field> fields() {
        return columns.stream()
                .map(column -> new Field(column.name(), column.type()))
                .toList();
    }

    public boolean isPartitionKey(int column) {
        return partitionKeys.contains(columns.get(column).name());
    }
}
