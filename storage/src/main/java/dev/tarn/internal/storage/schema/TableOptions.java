package dev.tarn.internal.storage.schema;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.fs.FileFailures;
import dev.tarn.internal.vector.failure.Suggestions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.CoreOptions.MergeEngine;
import org.apache.paimon.factories.FactoryUtil;
import org.apache.paimon.mergetree.compact.aggregate.factory.FieldAggregatorFactory;
import org.apache.paimon.options.ConfigOption;
import org.apache.paimon.options.Options;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.BucketMode;

/** Catches the options that Paimon would silently ignore, or stumble over only later. */
public final class TableOptions {
    /** These put files outside the table's directory, or record its location inside it. */
    private static final Set<String> PLACEMENT = Set.of(
            "path",
            "data-file.external-paths",
            "data-file.path-directory",
            "global-index.external-path",
            "metadata.iceberg.storage");

    private static final Set<String> FORMATS = Set.of("parquet", "orc", "avro");

    /** Formats, file indexes and other engines have options of their own, which Paimon's core does not list. */
    private static final Pattern FOREIGN =
            Pattern.compile("(parquet|orc|avro|file-index|sink|source|flink|spark|hive)\\..+"
                    + "|scan\\.(infer-parallelism|parallelism|split-enumerator|watermark).*"
                    + "|lookup\\.(async|bootstrap-parallelism|cache$|dynamic-partition|refresh).*");

    /** What may follow {@code fields.<column>.}. */
    private static final List<String> FIELD_OPTIONS = List.of(
            "aggregate-function",
            "sequence-group",
            "ignore-retract",
            "distinct",
            "list-agg-delimiter",
            "nested-key",
            "nested-key-null-strategy",
            "nested-sequence-field",
            "count-limit",
            "ts-field",
            "stats-mode",
            "default-value",
            "sum.fail-on-overflow",
            "product.fail-on-overflow");

    private static final Pattern FIELD_OPTION = Pattern.compile("fields\\.(.+?)\\.(\\w+\\.fail-on-overflow|[^.]+)");

    /** Options whose value is a list of columns. */
    private static final Pattern COLUMN_LIST = Pattern.compile(
            "bucket-key|sequence\\.field|rowkind\\.field|clustering\\.columns|record-level\\.time-field|file-index\\.[^.]+\\.columns|fields\\..+\\.sequence-group");

    private static final Map<String, ConfigOption<?>> KNOWN = known();

    private TableOptions() {}

    private static Map<String, ConfigOption<?>> known() {
        Map<String, ConfigOption<?>> known = new TreeMap<>();
        for (ConfigOption<?> option : CoreOptions.getOptions()) {
            known.put(option.key(), option);
            option.fallbackKeys().forEach(fallback -> known.putIfAbsent(fallback.getKey(), option));
        }
        return known;
    }

    public static boolean isWritable(TableSchema schema) {
        return schema.primaryKeys().isEmpty()
                || (schema.numBuckets() != BucketMode.POSTPONE_BUCKET && !schema.crossPartitionUpdate());
    }

    public static void checkWritable(String table, TableSchema schema) {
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

    /** Checks each option by itself. */
    public static void checkValues(Map<String, String> options) {
        options.forEach((key, value) -> {
            if (PLACEMENT.contains(key)) {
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
        if (KNOWN.containsKey(key) || FOREIGN.matcher(key).matches()) {
            return;
        }
        Matcher field = FIELD_OPTION.matcher(key);
        if (field.matches() && FIELD_OPTIONS.contains(field.group(2))) {
            return;
        }
        // The column may stand anywhere, as in 'field.views.aggregate-function' or 'views.agg-function'.
        String[] parts = key.split("\\.", -1);
        String column = parts.length > 1 ? parts[parts.length - 2] : "<column>";
        Stream<String> ofColumn = FIELD_OPTIONS.stream().map(option -> "fields." + column + "." + option);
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

    /** Checks that options fit the table that has them. */
    public static void check(Map<String, String> options, TableSchema schema) {
        MergeEngine engine = new CoreOptions(schema.options()).mergeEngine();
        options.forEach((key, value) -> {
            for (String column : columnsNamed(key, value)) {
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

    /** Returns whether an option says something of one column, and of no other. */
    public static boolean isAbout(String key, String column) {
        return !COLUMN_LIST.matcher(key).matches() && columnsNamed(key, "").equals(List.of(column));
    }

    public static List<String> columnsNamed(String key, String value) {
        List<String> lists = new ArrayList<>();
        Matcher field = FIELD_OPTION.matcher(key);
        if (field.matches() && FIELD_OPTIONS.contains(field.group(2))) {
            lists.add(field.group(1));
        }
        if (COLUMN_LIST.matcher(key).matches()) {
            lists.add(value);
        }
        // A file index may be on one key of a map, as in attributes['os'].
        return lists.stream()
                .flatMap(list -> Arrays.stream(list.split(",", -1)))
                .map(name -> name.replaceFirst("\\[.*", "").strip())
                .filter(name -> !name.isEmpty())
                .toList();
    }

    /** Returns the names that a table's options take for columns, but that are none. */
    public static Set<String> missingColumns(TableSchema schema) {
        Set<String> names = new TreeSet<>();
        schema.options().forEach((key, value) -> names.addAll(columnsNamed(key, value)));
        schema.fieldNames().forEach(names::remove);
        return names;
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
