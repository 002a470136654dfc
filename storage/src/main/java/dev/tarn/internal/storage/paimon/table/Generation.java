package dev.tarn.internal.storage.paimon.table;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongFunction;
import org.apache.paimon.Snapshot;
import org.apache.paimon.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/**
 * Which of the tables that have had one directory a schema belongs to. CREATE OR REPLACE TABLE begins the next, and notes
 * that among the schema's options, where every engine's ALTER carries it on.
 *
 * <p>Numbers of snapshots and of schemas go on rising across generations, but a snapshot must never be read under a schema
 * of another. The two are separate files, so the generation's first snapshot holds its schema too: publishing that one file
 * replaces the table.
 *
 * @param firstSnapshot 0 for a table that has never been replaced
 * @param id tells the replacement that took effect from others that tried for the same number
 */
public record Generation(long firstSnapshot, String id) {
    private static final Generation ORIGINAL = new Generation(0, "");
    private static final String PREFIX = "tarn.generation.";
    private static final String VERSION = "1";
    private static final String SCHEMA_PROPERTY = PREFIX + "schema";

    public static Generation of(TableSchema schema) {
        Map<String, String> options = schema.options();
        String version = options.get(PREFIX + "version");
        if (version == null) {
            return ORIGINAL;
        }
        if (!version.equals(VERSION)) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    "The table was replaced in format version %s, and this Tarn reads version %s. Upgrade Tarn."
                            .formatted(version, VERSION));
        }
        return new Generation(
                Long.parseLong(options.getOrDefault(PREFIX + "first-snapshot", "0")),
                options.getOrDefault(PREFIX + "id", ""));
    }

    static boolean isOption(String key) {
        return key.startsWith(PREFIX);
    }

    public Map<String, String> addedTo(Map<String, String> options) {
        Map<String, String> all = new TreeMap<>(options);
        all.put(PREFIX + "version", VERSION);
        all.put(PREFIX + "first-snapshot", Long.toString(firstSnapshot));
        all.put(PREFIX + "id", id);
        return all;
    }

    /** Returns the property of a generation's first snapshot. */
    public static Map<String, String> property(TableSchema first) {
        return Map.of(SCHEMA_PROPERTY, first.toString());
    }

    /** Returns the text of the schema that a snapshot replaces its table with, if it does. */
    public static Optional<String> begunBy(@Nullable Snapshot snapshot) {
        return Optional.ofNullable(snapshot)
                .map(Snapshot::properties)
                .map(properties -> properties.get(SCHEMA_PROPERTY));
    }

    /**
     * Returns the schema to read a table's latest snapshot under. That is its latest schema, unless a replacement is under
     * way, or came between the two looks.
     *
     * @param latest read after the snapshot
     * @param schemas reads an earlier one
     */
    public static TableSchema schemaFor(
            @Nullable Snapshot snapshot, TableSchema latest, LongFunction<TableSchema> schemas) {
        long id = snapshot == null ? 0 : snapshot.id();
        long first = of(latest).firstSnapshot();
        if (snapshot == null && first > Snapshot.FIRST_SNAPSHOT_ID) {
            throw new TarnException(
                    ErrorKind.IO, "The table's snapshots are not listed, though it has some. Try again.");
        }
        if (first < id) {
            return begunBy(snapshot).map(TableSchema::fromJson).orElse(latest);
        }
        TableSchema schema = latest;
        while (of(schema).firstSnapshot() > id) {
            schema = schemas.apply(schema.id() - 1);
        }
        return schema;
    }
}
