package dev.tarn.internal.storage.schema;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.CoreOptions.MergeEngine;
import org.apache.paimon.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** What a primary-key table's options say about how each column is merged. */
public final class MergeOptions {
    private static final Pattern SEQUENCE_GROUP = Pattern.compile("fields\\.(.+)\\.sequence-group");

    private static final Pattern IDEMPOTENT =
            Pattern.compile("min|max|(first|last)_.*|bool_(and|or)|rbm(32|64)|(hll|theta)_sketch|merge_map");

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
        schema.options().keySet().stream()
                .map(SEQUENCE_GROUP::matcher)
                .filter(Matcher::matches)
                .forEach(group -> columns.addAll(List.of(group.group(1).split(",", -1))));
        return columns;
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
                            ? "last_non_null_value"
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
