package dev.tarn.internal.storage.paimon.history;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.maintenance.Health;
import dev.tarn.internal.storage.paimon.position.WriterPositions;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.vector.data.failure.Suggestions;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.BatchTable;
import dev.tarn.internal.vector.table.Table;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.table.system.SystemTableLoader;
import org.jspecify.annotations.Nullable;

/** Opens the tables that Paimon derives from a table, such as {@code t$files}. */
public final class SystemTables {
    private static final List<String> OF_A_SNAPSHOT =
            List.of("audit_log", "buckets", "files", "manifests", "partitions", "ro");
    private static final List<String> OF_THE_TABLE =
            List.of("consumers", "health", "options", "schemas", "snapshots", "tags", "writers");

    /** Their timestamps are the user's own values. */
    private static final List<String> OF_ROWS = List.of("audit_log", "ro");

    private SystemTables() {}

    /**
     * Opens one by its name.
     *
     * @param isEarlier whether the table is a version that the user asked for
     * @param zone in which to show when things happened
     */
    public static Table open(
            PaimonTable table, String kind, boolean isEarlier, @Nullable String maintenanceError, ZoneId zone) {
        Snapshot snapshot = table.snapshot();
        if (isEarlier && OF_THE_TABLE.contains(known(kind))) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "$%s is about the whole table, and has no earlier versions.".formatted(kind));
        }
        return switch (known(kind)) {
            case "health" -> Health.of(table, maintenanceError);
            case "writers" -> writers(table.definition());
            default ->
                open(
                        table,
                        kind,
                        isEarlier && snapshot != null
                                ? Map.of(CoreOptions.SCAN_SNAPSHOT_ID.key(), Long.toString(snapshot.id()))
                                : Map.of(),
                        OF_ROWS.contains(known(kind)) ? ZoneId.systemDefault() : zone);
        };
    }

    private static Table writers(TableDefinition table) {
        String name = table.name() + "$writers";
        List<List<@Nullable Object>> rows = new ArrayList<>();
        try {
            new WriterPositions(table).all().forEach((writer, position) -> {
                if (position.offsets().isEmpty()) {
                    rows.add(Arrays.asList(Bytes.utf8(writer), position.checkpoint(), null, null));
                }
                position.offsets()
                        .forEach((source, offset) -> rows.add(
                                List.of(Bytes.utf8(writer), position.checkpoint(), Bytes.utf8(source), offset)));
            });
        } catch (IOException | RuntimeException e) {
            throw FileFailures.reading(name, e);
        }
        return BatchTable.of(
                name,
                List.of(
                        new Field("writer", Type.Scalar.VARCHAR),
                        new Field("checkpoints", Type.Scalar.BIGINT),
                        new Field("source", Type.Scalar.VARCHAR),
                        new Field("position", Type.Scalar.BIGINT)),
                rows);
    }

    /**
     * Returns the rows written after one version, up to and including another.
     *
     * @param kind "audit_log" for rows with their kinds, or null for the rows that were added
     */
    public static Table changes(PaimonTable table, @Nullable String kind, String after, String upTo) {
        if (kind != null && !known(kind).equals("audit_log")) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "Changes are read from a table or its $audit_log, not from $%s.".formatted(kind));
        }
        Versions versions = new Versions(table);
        boolean keyed = !table.schema().primaryKeys().isEmpty();
        long first = versions.isTag(after) || !after.matches("\\d{1,18}")
                ? versions.snapshot(after).id()
                : Long.parseLong(after);
        long last = versions.snapshot(upTo).id();
        if (first > last) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "Version '%s' of table %s is later than '%s'.".formatted(after, table.name(), upTo));
        }
        // Tags outlive the snapshots between them, and Paimon can compare two by key.
        if (keyed && first < last && versions.isTag(after) && versions.isTag(upTo)) {
            return open(table, kind, Map.of(CoreOptions.INCREMENTAL_BETWEEN.key(), after + "," + upTo));
        }
        Map<String, String> options = new HashMap<>(Map.of(CoreOptions.INCREMENTAL_BETWEEN.key(), first + "," + last));
        List<Snapshot> commits = LongStream.rangeClosed(first + 1, last)
                .mapToObj(versions::snapshot)
                .toList();
        options.put(
                CoreOptions.INCREMENTAL_BETWEEN_SCAN_MODE.key(),
                allHaveChangelog(table, commits) ? "changelog" : "delta");
        // Paimon would pass over such a commit in silence.
        OptionalLong overwrite = commits.stream()
                .filter(commit -> commit.commitKind() == Snapshot.CommitKind.OVERWRITE)
                .mapToLong(Snapshot::id)
                .findFirst();
        if (overwrite.isPresent()) {
            if (!keyed || first == 0) {
                throw new TarnException(
                        ErrorKind.UNSUPPORTED,
                        "Snapshot %d of table %s replaced or removed rows, and Paimon records no changes for that. Compare the two versions with VERSION AS OF and EXCEPT ALL."
                                .formatted(overwrite.getAsLong(), table.name()));
            }
            options.put(CoreOptions.INCREMENTAL_BETWEEN_SCAN_MODE.key(), "diff");
        }
        return open(table, kind, options);
    }

    /** Paimon would go by today's producer, and find no changelog in the commits from before it was set. */
    private static boolean allHaveChangelog(PaimonTable table, List<Snapshot> commits) {
        return commits.stream()
                .map(Snapshot::schemaId)
                .distinct()
                .map(table.definition().paimon().schemaManager()::schema)
                .allMatch(schema ->
                        new CoreOptions(schema.options()).changelogProducer() != CoreOptions.ChangelogProducer.NONE);
    }

    private static Table open(PaimonTable table, @Nullable String kind, Map<String, String> options) {
        return open(table, kind, options, ZoneId.systemDefault());
    }

    private static Table open(PaimonTable table, @Nullable String kind, Map<String, String> options, ZoneId zone) {
        TableDefinition definition = table.definition();
        String name = kind == null ? table.name() : table.name() + "$" + known(kind);
        try {
            return new DerivedTable(
                    name,
                    definition.paimon().copy(options),
                    rows -> kind == null ? rows : requireNonNull(SystemTableLoader.load(known(kind), rows)),
                    derived -> derived.newReadBuilder().newScan().plan().splits(),
                    table.estimatedRows(),
                    definition.readers(),
                    zone);
        } catch (RuntimeException e) {
            throw FileFailures.reading(name, e);
        }
    }

    private static String known(String kind) {
        List<String> all = Stream.concat(OF_A_SNAPSHOT.stream(), OF_THE_TABLE.stream())
                .sorted()
                .toList();
        return all.stream()
                .filter(kind::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> new TarnException(
                        ErrorKind.NOT_FOUND,
                        "There is no system table $%s.%s They are $%s."
                                .formatted(kind, Suggestions.didYouMean(kind, all), String.join(", $", all))));
    }
}
