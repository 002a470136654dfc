package dev.tarn.internal.storage.paimon.schema;

import dev.tarn.internal.storage.paimon.option.Option;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.CoreOptions.MergeEngine;
import org.apache.paimon.mergetree.compact.PartialUpdateMergeFunction;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.DataField;
import org.jspecify.annotations.Nullable;

/** What a primary-key table's options say about how each column is merged. */
public final class MergeOptions {
    private static final Pattern IDEMPOTENT =
            Pattern.compile("min|max|(first|last)_.*|bool_(and|or)|rbm(32|64)|(hll|theta)_sketch|merge_map");

    private static final String LAST_NON_NULL = "last_non_null_value";

    /** With these, the merge of two rows does not keep enough to fit a third in between them. */
    private static final Pattern ORDER_DEPENDENT = Pattern.compile("first_.*|listagg|merge_map|nested_partial_update");

    private MergeOptions() {}

    /** Returns whether no column's aggregate function counts a repeated value again. */
    public static boolean areIdempotent(TableSchema schema) {
        return aggregateFunctions(schema).stream()
                .allMatch(function ->
                        function == null || IDEMPOTENT.matcher(function).matches());
    }

    /** Returns the columns that decide which of two records is newer, for the row or for a sequence group. */
    public static Set<String> orderingColumns(TableSchema schema) {
        Set<String> columns = new HashSet<>(new CoreOptions(schema.options()).sequenceField());
        sequenceGroups(schema).forEach(group -> columns.addAll(group.keyColumns()));
        return columns;
    }

    private static Stream<Option> sequenceGroups(TableSchema schema) {
        return schema.options().entrySet().stream()
                .filter(option -> PartialUpdateMergeFunction.isSequenceGroupOption(option.getKey()))
                .map(option -> Option.of(option.getKey(), option.getValue()));
    }

    /**
     * Returns the columns, with their functions, that cannot take a late row once its neighbours have been merged. With
     * {@code first_value}, the rows of orders 10 and 30 are compacted into one of order 30, and a row of order 20 then comes first.
     */
    public static Map<DataField, String> orderDependentColumns(TableSchema schema) {
        CoreOptions options = new CoreOptions(schema.options());
        Set<String> exempt = orderingColumns(schema);
        exempt.addAll(schema.primaryKeys());
        List<String> grouped = sequenceGroups(schema)
                .flatMap(group -> group.valueColumns().stream())
                .toList();
        List<@Nullable String> functions = aggregateFunctions(schema);
        Map<DataField, String> dependent = new LinkedHashMap<>();
        for (int position = 0; position < functions.size(); position++) {
            DataField column = schema.fields().get(position);
            boolean inGroup = grouped.contains(column.name());
            String function = functions.get(position);
            if (function == null && options.mergeEngine() == MergeEngine.PARTIAL_UPDATE && !inGroup) {
                function = LAST_NON_NULL;
            }
            if (function != null
                    && !exempt.contains(column.name())
                    && (inGroup || !options.sequenceField().isEmpty())
                    && dependsOnOrder(function, column, options)) {
                dependent.put(column, function);
            }
        }
        return dependent;
    }

    private static boolean dependsOnOrder(String function, DataField column, CoreOptions options) {
        return switch (function) {
            case LAST_NON_NULL -> column.type().isNullable();
            case "nested_update" ->
                !options.fieldNestedUpdateAggNestedKey(column.name()).isEmpty()
                        && options.fieldNestedUpdateAggNestedSequenceField(column.name())
                                .isEmpty();
            default -> ORDER_DEPENDENT.matcher(function).matches();
        };
    }

    /** Returns the columns whose merge may keep one record's value, or a part of it, after it has looked at a later one's. */
    static List<DataField> columnsKeepingEarlierValues(TableSchema schema) {
        CoreOptions options = new CoreOptions(schema.options());
        List<String> grouped = sequenceGroups(schema)
                .flatMap(group -> group.valueColumns().stream())
                .toList();
        List<@Nullable String> functions = aggregateFunctions(schema);
        List<DataField> keeping = new ArrayList<>();
        for (int position = 0; position < functions.size(); position++) {
            DataField column = schema.fields().get(position);
            String function = functions.get(position);
            if (grouped.contains(column.name())
                    || (function != null
                            && (!function.startsWith("last_") || options.fieldAggIgnoreRetract(column.name())))) {
                keeping.add(column);
            }
        }
        return keeping;
    }

    /** Returns each column's aggregate function, or null where it has none. */
    public static List<@Nullable String> aggregateFunctions(TableSchema schema) {
        CoreOptions options = new CoreOptions(schema.options());
        MergeEngine engine = options.mergeEngine();
        Set<String> exempt = orderingColumns(schema);
        exempt.addAll(schema.primaryKeys());
        List<@Nullable String> functions = new ArrayList<>();
        for (String column : schema.fieldNames()) {
            String function = null;
            if ((engine == MergeEngine.AGGREGATE || engine == MergeEngine.PARTIAL_UPDATE) && !exempt.contains(column)) {
                function = options.fieldAggFunc(column) == null
                        ? options.fieldsDefaultFunc()
                        : options.fieldAggFunc(column);
            }
            functions.add(
                    function == null && engine == MergeEngine.AGGREGATE && !exempt.contains(column)
                            ? LAST_NON_NULL
                            : function);
        }
        return functions;
    }

    /** Returns options under which a sum or a product fails where it would wrap around, unless the table asks for that. */
    public static Map<String, String> failingOnOverflow(TableSchema schema) {
        List<@Nullable String> functions = aggregateFunctions(schema);
        Map<String, String> options = new HashMap<>();
        for (int column = 0; column < functions.size(); column++) {
            String function = functions.get(column);
            if ("sum".equals(function) || "product".equals(function)) {
                String key = "fields.%s.%s.fail-on-overflow"
                        .formatted(schema.fields().get(column).name(), function);
                options.put(key, schema.options().getOrDefault(key, "true"));
            }
        }
        return options;
    }
}
