package dev.tarn.internal.storage.write;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.fs.FileFailures;
import dev.tarn.internal.storage.rows.PaimonTypes;
import dev.tarn.internal.storage.table.TableFeatures;
import dev.tarn.internal.vector.failure.Suggestions;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.format.OrcOptions;
import org.apache.paimon.options.ConfigOption;
import org.apache.paimon.options.Options;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaValidation;
import org.apache.paimon.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** Checks what CREATE TABLE asks for, and puts it in Paimon's terms. */
public final class NewSchema {
    /** These put files outside the table's directory, or record its location inside it. */
    private static final Set<String> PLACEMENT = Set.of(
            "path",
            "data-file.external-paths",
            "data-file.path-directory",
            "global-index.external-path",
            "metadata.iceberg.storage");

    private static final Set<String> FORMATS = Set.of("parquet", "orc", "avro");

    private NewSchema() {}

    public static TableSchema of(
            String table, dev.tarn.internal.vector.scan.TableSchema declared, @Nullable String comment) {
        checkOptions(declared.options());
        TableFeatures.checkReadable(table, declared.options());
        try {
            Schema.Builder builder = Schema.newBuilder()
                    .partitionKeys(declared.partitionKeys())
                    .primaryKey(declared.primaryKeys())
                    .options(withDefaults(declared))
                    .comment(comment);
            declared.columns()
                    .forEach(column -> builder.column(column.name(), PaimonTypes.toPaimon(column), column.comment()));
            TableSchema schema = TableSchema.create(0, builder.build());
            WriteOptions.checkWritable(table, schema);
            SchemaValidation.validateTableSchema(schema);
            return TableSchema.fromJson(schema.toString());
        } catch (TarnException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "Cannot create table %s: %s".formatted(table, FileFailures.reason(e)),
                    e);
        }
    }

    private static void checkOptions(Map<String, String> options) {
        Map<String, ConfigOption<?>> known = new TreeMap<>();
        for (ConfigOption<?> option : CoreOptions.getOptions()) {
            known.put(option.key(), option);
            option.fallbackKeys().forEach(fallback -> known.putIfAbsent(fallback.getKey(), option));
        }
        options.forEach((key, value) -> {
            if (PLACEMENT.contains(key)) {
                throw new TarnException(
                        ErrorKind.UNSUPPORTED, "Tarn does not create tables with the option '%s'".formatted(key));
            }
            ConfigOption<?> option = known.get(key);
            if (option != null) {
                checkValue(option, key, value);
                return;
            }
            // Formats and other engines have options of their own, so only a near miss is an error.
            String suggestion = Suggestions.didYouMean(key, known.keySet());
            if (!suggestion.isEmpty()
                    && FORMATS.stream().noneMatch(format -> key.startsWith(format + "."))
                    && !key.startsWith("fields.")) {
                throw new TarnException(
                        ErrorKind.INVALID_STATEMENT, "Unknown table option '%s'.%s".formatted(key, suggestion));
            }
        });
    }

    private static void checkValue(ConfigOption<?> option, String key, String value) {
        try {
            new Options(Map.of(key, value)).get(option);
        } catch (IllegalArgumentException e) {
            throw invalid(key, value, FileFailures.reason(e));
        }
        if (key.equals(CoreOptions.FILE_FORMAT.key()) && !FORMATS.contains(value.toLowerCase(Locale.ROOT))) {
            throw invalid(key, value, "use parquet, orc or avro");
        }
        if (key.endsWith("-file.prefix") && value.contains("/")) {
            throw invalid(key, value, "a file's name cannot hold a slash");
        }
    }

    private static TarnException invalid(String key, String value, String reason) {
        return new TarnException(
                ErrorKind.INVALID_STATEMENT, "The table option '%s' cannot be '%s': %s".formatted(key, value, reason));
    }

    /** Paimon's default shifts an instant in an ORC file by the time zone of the JVM that writes or reads it. */
    private static Map<String, String> withDefaults(dev.tarn.internal.vector.scan.TableSchema declared) {
        Map<String, String> options = new HashMap<>(declared.options());
        if ("orc".equalsIgnoreCase(options.get(CoreOptions.FILE_FORMAT.key()))) {
            options.putIfAbsent(OrcOptions.ORC_TIMESTAMP_LTZ_LEGACY_TYPE.key(), "false");
        }
        return options;
    }
}
