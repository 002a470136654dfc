package dev.tarn.internal.storage.paimon.maintenance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.io.VersionedJson;
import dev.tarn.internal.storage.paimon.lock.TableLocks;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.vector.table.lake.Lineage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.paimon.fs.Path;
import org.apache.paimon.schema.SchemaManager;

/**
 * A materialized view's {@code _tarn/lineage.json}. A table's id is a digest of its first schema's file, which has the time of
 * its creation and is never changed or expired. So nothing is written to the tables that a view reads.
 */
public record LineageFile(TableDefinition table) implements Lineage {

    private static final int VERSION = 1;

    /** The file's contents. */
    record Stored(int version, List<String> sources) {}

    @Override
    public Optional<String> id() {
        if (table.isKeptByServer()) {
            return Optional.empty();
        }
        try {
            SchemaManager schemas = table.paimon().schemaManager();
            long first = schemas.listAllIds().stream().min(Long::compare).orElse(0L);
            return Optional.ofNullable(table.files().readIfExists(new Path(table.location(), "schema/schema-" + first)))
                    .map(schema ->
                            UUID.nameUUIDFromBytes(schema.getBytes(UTF_8)).toString());
        } catch (IOException | RuntimeException e) {
            throw FileFailures.reading("the first schema of " + table.name(), e);
        }
    }

    @Override
    public Set<String> sources() {
        try {
            String json = table.files().readIfExists(path());
            return json == null
                    ? Set.of()
                    : Set.copyOf(VersionedJson.read(json, VERSION, Stored.class, "The lineage of " + table.name())
                            .sources());
        } catch (IOException e) {
            throw FileFailures.reading(path().toString(), e);
        }
    }

    @Override
    public void keepSources(Set<String> ids) {
        try {
            table.files().overwriteFileUtf8(path(), VersionedJson.write(new Stored(VERSION, List.copyOf(ids))));
        } catch (IOException e) {
            throw FileFailures.writing(table.name(), e);
        }
    }

    private Path path() {
        return new Path(TableLocks.directoryOf(table.location()), "lineage.json");
    }
}
