package dev.tarn.internal.storage.paimon.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.catalog.Names;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.fs.LakeFileIO;
import dev.tarn.internal.storage.paimon.manifest.MetadataJson;
import dev.tarn.internal.storage.paimon.replica.ReplicaMark;
import dev.tarn.internal.storage.paimon.table.Generation;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.Readers;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.transaction.TableReplacement;
import dev.tarn.internal.storage.paimon.write.TableEditor;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.paimon.Snapshot;
import org.apache.paimon.fs.Path;
import org.apache.paimon.schema.FileSystemSchemaManager;
import org.apache.paimon.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/**
 * Pins a warehouse's tables at their latest snapshots. It remembers each, so that one whose {@link TableHead} has not
 * changed is not parsed again. Thread-safe; its methods block.
 */
final class TableHeadCache {
    private static final int TABLES_REMEMBERED = 1024;

    private final String prefix;
    private final Directories directories;
    private final Readers readers;
    private final LakeFileIO files;
    private volatile boolean recovers;

    /** By database and table in their own spelling. */
    private final Cache<List<String>, Pinned> pinned = Caffeine.newBuilder()
            .maximumSize(TABLES_REMEMBERED)
            .executor(Runnable::run)
            .build();

    /** @param listed the head's schema, which is the table's unless it is being replaced */
    private record Pinned(TableHead head, TableSchema listed, PaimonTable table) {
        boolean isUnder(TableHead latest, TableSchema schema) {
            TableSchema own = table.definition().stored();
            return head.schema().equals(latest.schema())
                    && own.id() == schema.id()
                    && own.timeMillis() == schema.timeMillis();
        }
    }

    /** @param prefix what comes before the names of the tables */
    TableHeadCache(String prefix, Directories directories, Readers readers) {
        this.prefix = prefix;
        this.directories = directories;
        this.readers = readers;
        this.files = readers.files();
    }

    /** From now on, the first pin of a table completes any write whose process died between its two commits. */
    void startRecovering() {
        recovers = true;
    }

    boolean recovers() {
        return recovers;
    }

    /** Takes names in any case. A table that is remembered under these very names costs no listing. */
    Optional<PaimonTable> pin(String database, String table) {
        Pinned known = pinned.getIfPresent(List.of(database, table));
        Optional<PaimonTable> again = known == null ? Optional.empty() : pinExactly(database, table);
        if (again.isPresent()) {
            return again;
        }
        return Names.match(database, directories.databases())
                .flatMap(spelled ->
                        Names.match(table, directories.entries(spelled)).flatMap(name -> pinExactly(spelled, name)));
    }

    /** Takes names in their own spelling. */
    Optional<PaimonTable> pinExactly(String database, String table) {
        List<String> key = List.of(database, table);
        String name = prefix + database + "." + table;
        Pinned known = pinned.getIfPresent(key);
        Path location = known == null
                ? directories.of(database, table)
                : known.table().definition().location();
        try {
            TableHead head = readHead(location, known);
            if (head == null || (head.snapshot() == null && ReplicaMark.awaitsFirstSnapshot(files, location))) {
                pinned.invalidate(key);
                return Optional.empty();
            }
            if (known != null && known.head().equals(head)) {
                return Optional.of(known.table());
            }
            Snapshot snapshot = head.snapshot() == null ? null : MetadataJson.snapshot(head.snapshot());
            TableSchema listed = known != null && known.head().schema().equals(head.schema())
                    ? known.listed()
                    : MetadataJson.schema(head.schema());
            TableSchema schema = Generation.schemaFor(
                    snapshot, listed, id -> new FileSystemSchemaManager(files, location).schema(id));
            TableDefinition definition = known != null && known.isUnder(head, schema)
                    ? known.table().definition()
                    : new TableDefinition(name, location, schema, readers);
            if (snapshot != null && snapshot.schemaId() > definition.stored().id()) {
                // Only requests that ran side by side can have seen this.
                pinned.invalidate(key);
                if (known != null) {
                    return pinExactly(database, table);
                }
            }
            PaimonTable current = new PaimonTable(definition, snapshot);
            pinned.put(key, new Pinned(head, listed, current));
            if (recovers && schema.id() > listed.id()) {
                finishReplacement(current);
            }
            return known == null && recovers && recover(current) ? pinExactly(database, table) : Optional.of(current);
        } catch (IOException | RuntimeException e) {
            throw FileFailures.reading("the latest schema or snapshot of table %s in %s".formatted(name, location), e);
        }
    }

    private @Nullable TableHead readHead(Path location, @Nullable Pinned known) throws IOException {
        if (known == null || !files.isRemote()) {
            return TableHead.read(files, location);
        }
        PaimonTable last = known.table();
        return HeadCheck.read(
                files, location, last.snapshotId(), last.definition().stored().id());
    }

    /** Other engines cannot read the table until that is done. */
    private static void finishReplacement(PaimonTable table) {
        try {
            TableReplacement.finishUnlessBusy(table.definition());
        } catch (IOException | TarnException e) {
            // The files may not be ours to write, and we can read the table as it is.
        }
    }

    private boolean recover(PaimonTable table) {
        TableEditor editor = new TableEditor(table);
        try {
            // A commit of its own would end a replica's replication, and the next copy brings the source's.
            return editor.isUnsettled()
                    && !ReplicaMark.isUntouched(files, table.definition().location(), table.snapshot())
                    && editor.settle();
        } catch (IOException | TarnException e) {
            // The files may not be ours to write. The table is still sound without the hidden rows.
            return false;
        }
    }

    void forgetAll() {
        pinned.invalidateAll();
    }
}
