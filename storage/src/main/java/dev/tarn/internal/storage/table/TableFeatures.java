package dev.tarn.internal.storage.table;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.util.Map;
import java.util.TreeMap;

/** The table options under which a table's rows are not simply those of its snapshot's files. */
public final class TableFeatures {
    /** Each with the only value that we can read. */
    private static final Map<String, String> REQUIRED = new TreeMap<>(Map.of(
            "type", "table",
            "branch", "main",
            "data-evolution.enabled", "false",
            "chain-table.enabled", "false",
            "query-auth.enabled", "false",
            "scan.fallback-branch", "",
            "scan.primary-branch", ""));

    private TableFeatures() {}

    public static void checkReadable(String table, Map<String, String> options) {
        REQUIRED.forEach((key, required) -> {
            String value = options.getOrDefault(key, required).strip();
            if (!value.equalsIgnoreCase(required) && !value.equals("materialized-table")) {
                throw new TarnException(
                        ErrorKind.UNSUPPORTED,
                        "Table %s has the option '%s' = '%s', which Tarn does not support"
                                .formatted(table, key, value));
            }
        });
    }
}
