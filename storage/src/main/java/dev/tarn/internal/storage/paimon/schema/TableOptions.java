package dev.tarn.internal.storage.paimon.schema;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.option.EffectiveOptions;
import dev.tarn.internal.storage.paimon.option.Hadoop;
import dev.tarn.internal.storage.paimon.option.Option;
import dev.tarn.internal.storage.paimon.option.OptionRule.Trait;
import dev.tarn.internal.storage.paimon.option.OptionTable;
import dev.tarn.internal.storage.paimon.table.OwnOptions;
import dev.tarn.internal.vector.data.failure.Suggestions;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.CoreOptions.MergeEngine;
import org.apache.paimon.factories.FactoryUtil;
import org.apache.paimon.mergetree.compact.aggregate.factory.FieldAggregatorFactory;
import org.apache.paimon.options.ConfigOption;
import org.apache.paimon.options.ConfigOptions;
import org.apache.paimon.options.Options;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.BucketMode;

/** Catches the options that Paimon would silently ignore, or stumble over only later. */
public final class TableOptions {
    private static final Set<String> FORMATS = Set.of("parquet", "orc", "avro");

    private static final Map<String, ConfigOption<?>> KNOWN = OptionTable.PAIMON.declared();

    private TableOptions() {}

    public static boolean isWritable(TableSchema schema) {
        return schema.primaryKeys().isEmpty()
                || (schema.numBuckets() != BucketMode.POSTPONE_BUCKET && !schema.crossPartitionUpdate());
    }

    public static void checkWritable(String table, TableSchema schema) {
        Hadoop.requireToOpen(table, schema);
        if (!isWritable(schema)) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    schema.crossPartitionUpdate()
                            ? "Table %s has a primary key without all of its partition keys, and Tarn does not write such cross-partition upserts. Add %s to the PRIMARY KEY."
                                    .formatted(table, String.join(", ", schema.partitionKeys()))
                            : "Table %s has postponed buckets ('bucket' = '-2'), which Tarn does not write."
                                    .formatted(table));
        }
    }

    /** Refuses an index that no scan would ask, because Paimon reads the table's files and not our decoder. */
    public static void checkIndexable(String table, TableSchema schema) {
        againstIndexes(schema).ifPresent(reason -> {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED, "Table %s cannot have both an index and %s.".formatted(table, reason));
        });
    }

    public static Optional<String> againstIndexes(TableSchema schema) {
        CoreOptions options = new CoreOptions(schema.options());
        return Stream.concat(Stream.of(options.formatType()), options.fileFormatPerLevel().values().stream())
                .filter(format -> !format.equalsIgnoreCase("parquet"))
                .findFirst()
                .map(format -> format.toUpperCase(Locale.ROOT) + " files")
                .or(() -> new EffectiveOptions(schema.options())
                        .againstOurDecoder()
                        .map(option -> "the option " + option));
    }

    /** Checks each option by itself. */
    public static void checkValues(Map<String, String> options) {
        options.forEach((key, value) -> {
            OwnOptions.checkNotOne(key);
            if (Option.of(key, value).rule().has(Trait.EXTERNAL)) {
                throw new TarnException(
                        ErrorKind.UNSUPPORTED, "Tarn does not give tables the option '%s'".formatted(key));
            }
            checkSpelling(key);
            if (KNOWN.containsKey(key)) {
                checkValue(KNOWN.get(key), key, value);
            }
            if (isFunction(key)) {
                List<String> functions = FactoryUtil.discoverIdentifiers(
                        FieldAggregatorFactory.class.getClassLoader(), FieldAggregatorFactory.class);
                if (!functions.contains(value)) {
                    throw invalid(
                            key,
                            value,
                            "there is no such aggregate function." + Suggestions.didYouMean(value, functions));
                }
            }
        });
    }

    /** Users may keep notes of their own among the options, so a key is an error only if it is close to a real one, or a part of one. */
    public static void checkSpelling(String key) {
        if (!Option.of(key, "").rule().has(Trait.UNKNOWN)) {
            return;
        }
        // The column may stand anywhere, as in 'field.views.aggregate-function' or 'views.agg-function'.
        String[] parts = key.split("\\.", -1);
        String column = parts.length > 1 ? parts[parts.length - 2] : "<column>";
        Stream<String> ofColumn = OptionTable.PAIMON.keysFor(column).stream();
        String suggestion = Suggestions.didYouMean(
                key, Stream.concat(KNOWN.keySet().stream(), ofColumn).toList());
        if (suggestion.isEmpty()) {
            suggestion = KNOWN.keySet().stream()
                    .filter(whole ->
                            whole.startsWith(key + "-") || whole.startsWith(key + ".") || whole.endsWith("." + key))
                    .min(Comparator.comparingInt(String::length))
                    .map(whole -> " Did you mean '" + whole + "'?")
                    .orElse("");
        }
        if (!suggestion.isEmpty() || key.startsWith("fields.")) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT, "Unknown table option '%s'.%s".formatted(key, suggestion));
        }
    }

    private static void checkValue(ConfigOption<?> option, String key, String value) {
        boolean knownFormats;
        try {
            // Paimon declares this one a number, but its writer reads it as a boolean.
            ConfigOption<?> typed = key.equals(CoreOptions.PARQUET_ENABLE_DICTIONARY.key())
                    ? ConfigOptions.key(key).booleanType().noDefaultValue()
                    : option;
            new Options(Map.of(key, value)).get(typed);
            knownFormats = formatsIn(new CoreOptions(Map.of(key, value))).allMatch(FORMATS::contains);
        } catch (IllegalArgumentException e) {
            throw invalid(key, value, FileFailures.reason(e));
        }
        if (!knownFormats) {
            throw invalid(key, value, "use parquet, orc or avro");
        }
        if (key.endsWith("-file.prefix") && value.contains("/")) {
            throw invalid(key, value, "a file's name cannot hold a slash");
        }
    }

    /** Returns the formats in which options have files written. */
    static Stream<String> formatsIn(CoreOptions options) {
        return Stream.concat(
                        Stream.of(options.formatType(), options.changelogFileFormat()),
                        options.fileFormatPerLevel().values().stream())
                .filter(Objects::nonNull)
                .map(format -> format.toLowerCase(Locale.ROOT));
    }

    /** Checks that options fit the table that has them. */
    public static void check(Map<String, String> options, TableSchema schema) {
        MergeEngine engine = new CoreOptions(schema.options()).mergeEngine();
        options.forEach((key, value) -> {
            for (String column : Option.of(key, value).columns()) {
                if (!schema.fieldNames().contains(column)) {
                    throw new TarnException(
                            ErrorKind.INVALID_STATEMENT,
                            "The table option '%s' names the column '%s', which the table does not have.%s"
                                    .formatted(key, column, Suggestions.didYouMean(column, schema.fieldNames())));
                }
            }
            if (schema.primaryKeys().isEmpty()
                    && (key.equals(CoreOptions.MERGE_ENGINE.key()) || key.equals(CoreOptions.SEQUENCE_FIELD.key()))) {
                throw needs(key, "a PRIMARY KEY");
            }
            if (isFunction(key) && engine != MergeEngine.AGGREGATE && engine != MergeEngine.PARTIAL_UPDATE) {
                throw needs(key, "'merge-engine' = 'aggregation' or 'partial-update'");
            }
            if (key.endsWith(".sequence-group") && engine != MergeEngine.PARTIAL_UPDATE) {
                throw needs(key, "'merge-engine' = 'partial-update'");
            }
        });
    }

    private static boolean isFunction(String key) {
        return key.startsWith("fields.") && key.endsWith(CoreOptions.AGG_FUNCTION);
    }

    /** Refuses a table whose rows would depend on when it is compacted. */
    public static void checkOrderOfMerging(TableSchema schema) {
        CoreOptions options = new CoreOptions(schema.options());
        MergeOptions.orderDependentColumns(schema).forEach((column, function) -> {
            String order = options.sequenceField().isEmpty() ? "sequence group" : "'sequence.field'";
            String remedy = options.mergeEngine() == MergeEngine.AGGREGATE
                    ? "give the column a function such as last_value, min, max or sum"
                    : "put the column in a sequence group, with no function or one such as min, max or sum";
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "Column '%s' is merged by %s, so after a late row its value would depend on when compaction ran. If rows arrive in order, leave out the %s. Otherwise %s."
                            .formatted(column.name(), function, order, remedy));
        });
    }

    private static TarnException needs(String key, String what) {
        return new TarnException(
                ErrorKind.INVALID_STATEMENT, "The table option '%s' has no effect without %s.".formatted(key, what));
    }

    private static TarnException invalid(String key, String value, String reason) {
        return new TarnException(
                ErrorKind.INVALID_STATEMENT, "The table option '%s' cannot be '%s': %s".formatted(key, value, reason));
    }
}
