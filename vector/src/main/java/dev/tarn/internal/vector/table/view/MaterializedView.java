package dev.tarn.internal.vector.table.view;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableSchema;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The query whose rows a table holds. It is kept in the table's options, so the two come and go together.
 *
 * @param currentDatabase the one in which the query's unqualified names are found
 * @param zone the {@code time_zone} that it runs in
 */
public record MaterializedView(String sql, String currentDatabase, ZoneId zone) {
    private static final String PREFIX = "tarn.materialized-view.";
    private static final String VERSION = "1";

    public static boolean isOne(Table table) {
        return table.schema().options().containsKey(PREFIX + "version");
    }

    public static boolean isPartOfDefinition(String option) {
        return option.startsWith(PREFIX);
    }

    public static MaterializedView of(Table table) {
        if (!isOne(table)) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT, "%s is a table, not a materialized view.".formatted(table.name()));
        }
        if (!option(table, "version").equals(VERSION)) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    "Materialized view %s has format version %s, and this Tarn reads version %s. Upgrade Tarn."
                            .formatted(table.name(), option(table, "version"), VERSION));
        }
        return new MaterializedView(
                option(table, "query"), option(table, "database"), ZoneId.of(option(table, "time-zone")));
    }

    private static String option(Table table, String name) {
        String value = table.schema().options().get(PREFIX + name);
        if (value == null) {
            throw new TarnException(
                    ErrorKind.INVALID_DATA,
                    "Materialized view %s has lost its option '%s'. Drop it and create it again."
                            .formatted(table.name(), PREFIX + name));
        }
        return value;
    }

    /** Returns a schema with the options that make its table this view. */
    public TableSchema addedTo(TableSchema schema) {
        Map<String, String> options = new LinkedHashMap<>(schema.options());
        options.put(PREFIX + "version", VERSION);
        options.put(PREFIX + "query", sql);
        options.put(PREFIX + "database", currentDatabase);
        options.put(PREFIX + "time-zone", zone.getId());
        return new TableSchema(schema.columns(), schema.partitionKeys(), schema.primaryKeys(), options);
    }
}
