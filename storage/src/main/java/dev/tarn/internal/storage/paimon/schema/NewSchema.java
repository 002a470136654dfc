package dev.tarn.internal.storage.paimon.schema;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.inverted.IndexDefinition;
import dev.tarn.internal.storage.paimon.option.EffectiveOptions;
import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.storage.paimon.rows.StoredDefaults;
import dev.tarn.internal.vector.table.TableColumn;
import java.util.HashMap;
import java.util.Map;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaValidation;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.DataType;
import org.jspecify.annotations.Nullable;

/** Checks what CREATE TABLE asks for, and puts it in Paimon's terms. */
public final class NewSchema {

    private NewSchema() {}

    public static TableSchema of(
            String table, dev.tarn.internal.vector.table.TableSchema declared, @Nullable String comment) {
        TableOptions.checkValues(declared.options());
        new EffectiveOptions(declared.options()).checkReadable(table);
        try {
            Schema.Builder builder = Schema.newBuilder()
                    .partitionKeys(declared.partitionKeys())
                    .primaryKey(declared.primaryKeys())
                    .options(withDefaults(declared))
                    .comment(comment);
            for (TableColumn column : declared.columns()) {
                DataType type = PaimonTypes.toPaimon(column);
                builder.column(
                        column.name(),
                        type,
                        column.comment(),
                        StoredDefaults.write(column.name(), type, column.defaultValue()));
            }
            TableSchema schema = TableSchema.create(0, builder.build());
            TableOptions.check(declared.options(), schema);
            TableOptions.checkWritable(table, schema);
            SchemaValidation.validateTableSchema(schema);
            TableOptions.checkOrderOfMerging(schema);
            if (!declared.newIndexes().isEmpty()) {
                TableOptions.checkIndexable(table, schema);
            }
            return TableSchema.fromJson(
                    IndexDefinition.addedTo(schema, declared.newIndexes()).toString());
        } catch (TarnException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "Cannot create table %s: %s".formatted(table, FileFailures.reason(e)),
                    e);
        }
    }

    private static Map<String, String> withDefaults(dev.tarn.internal.vector.table.TableSchema declared) {
        Map<String, String> options = new HashMap<>(declared.options());
        options.putAll(Clustering.companions(declared.options(), declared.primaryKeys()));
        options.putAll(OrcInstants.companions(options));
        return options;
    }
}
