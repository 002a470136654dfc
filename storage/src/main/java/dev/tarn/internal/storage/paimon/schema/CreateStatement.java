package dev.tarn.internal.storage.paimon.schema;

import dev.tarn.internal.storage.paimon.inverted.IndexDefinition;
import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.storage.paimon.table.OwnOptions;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.table.ColumnDefault;
import dev.tarn.internal.vector.table.InvertedIndex;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.DataField;

/** Writes a table's definition as CREATE TABLE. */
public final class CreateStatement {
    private CreateStatement() {}

    public static String of(TableDefinition table) {
        TableSchema schema = table.stored();
        List<String> elements = new ArrayList<>();
        for (DataField field : schema.fields()) {
            ColumnDefault value = PaimonTypes.toColumn(field).defaultValue();
            elements.add(name(field.name()) + " " + PaimonTypes.spell(field.type())
                    + (value == null ? "" : " DEFAULT " + value.sql())
                    + (field.description() == null ? "" : " COMMENT " + text(field.description())));
        }
        if (!schema.primaryKeys().isEmpty()) {
            elements.add("PRIMARY KEY " + names(schema.primaryKeys()) + " NOT ENFORCED");
        }
        List<Field> columns = schema.fields().stream()
                .map(PaimonTypes::toColumn)
                .map(column -> new Field(column.name(), column.type()))
                .toList();
        for (IndexDefinition.Resolved resolved : table.indexes()) {
            InvertedIndex index = resolved.index();
            elements.add("INDEX " + name(index.name()) + " (" + index.target(columns, CreateStatement::name)
                    + ") USING INVERTED" + (index.comment() == null ? "" : " COMMENT " + text(index.comment())));
        }
        String qualified = Arrays.stream(table.name().split("\\.", -1))
                .map(CreateStatement::name)
                .collect(Collectors.joining("."));
        StringBuilder sql = new StringBuilder("CREATE TABLE " + qualified + " " + block(elements));
        if (schema.comment() != null && !schema.comment().isEmpty()) {
            sql.append("\nCOMMENT ").append(text(schema.comment()));
        }
        if (!schema.partitionKeys().isEmpty()) {
            sql.append("\nPARTITIONED BY ").append(names(schema.partitionKeys()));
        }
        List<String> options = OwnOptions.removedFrom(schema.options()).entrySet().stream()
                .filter(option -> !option.getKey().equals(CoreOptions.PATH.key()))
                .map(option -> text(option.getKey()) + " = " + text(option.getValue()))
                .toList();
        if (!options.isEmpty()) {
            sql.append("\nWITH ").append(block(options));
        }
        return sql.toString();
    }

    private static String block(List<String> lines) {
        return "(\n  " + String.join(",\n  ", lines) + "\n)";
    }

    private static String names(List<String> names) {
        return names.stream().map(CreateStatement::name).collect(Collectors.joining(", ", "(", ")"));
    }

    private static String name(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    private static String text(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
