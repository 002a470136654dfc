package dev.tarn.internal.storage.paimon.history;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.snapshot.Commits;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.vector.data.failure.Suggestions;
import dev.tarn.internal.vector.table.lake.Versioned.Mark;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.paimon.Snapshot;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.utils.SnapshotManager;
import org.apache.paimon.utils.SupplierWithIOException;
import org.jspecify.annotations.Nullable;

/** Finds a table's earlier snapshots. Its methods block. */
public final class Versions {
    private final TableDefinition table;
    private final FileStoreTable paimon;
    private final SnapshotManager snapshots;

    public Versions(PaimonTable table) {
        this.table = table.definition();
        this.paimon = table.definition().paimon();
        this.snapshots = paimon.snapshotManager();
    }

    /** Returns the table at a tag or, if none has that name, at the snapshot with that number. */
    public PaimonTable at(String version) {
        return at(snapshot(version));
    }

    public static Mark markOf(PaimonTable table) {
        String identity = table.definition().stored().timeMillis() + " "
                + table.version().orElseThrow().rows();
        return new Mark(
                table.snapshotId(),
                table.definition().stored().id(),
                UUID.nameUUIDFromBytes(identity.getBytes(StandardCharsets.UTF_8))
                        .getLeastSignificantBits());
    }

    public PaimonTable at(Mark mark) {
        Optional<Snapshot> snapshot = mark.snapshot() < 1
                ? Optional.empty()
                : Commits.find(table, mark.snapshot()).or(() -> tagged(mark.snapshot()));
        PaimonTable found = null;
        if (reading(() -> paimon.schemaManager().schemaExists(mark.schema()))) {
            TableDefinition then = mark.schema() == table.stored().id()
                    ? table
                    : table.asOf(reading(() -> paimon.schemaManager().schema(mark.schema())));
            found = new PaimonTable(then, snapshot.orElse(null));
        }
        if (found == null || !markOf(found).equals(mark)) {
            throw new TarnException(
                    ErrorKind.SNAPSHOT_EXPIRED,
                    "Snapshot %d of table %s has expired or been replaced. Start again, from the first page if there are pages; 'snapshot.time-retained' says how long a snapshot stays."
                            .formatted(mark.snapshot(), table.name()));
        }
        return found;
    }

    /** A tag keeps a copy of its snapshot, which outlives the snapshot itself. */
    private Optional<Snapshot> tagged(long id) {
        return reading(() -> paimon.tagManager().taggedSnapshots()).stream()
                .filter(snapshot -> snapshot.id() == id)
                .findAny();
    }

    /** Returns the table as it was at an instant. */
    public PaimonTable at(Instant time) {
        Snapshot snapshot = reading(() -> snapshots.earlierOrEqualTimeMills(time.toEpochMilli()));
        if (snapshot == null || snapshot.timeMillis() > time.toEpochMilli()) {
            Snapshot earliest = reading(snapshots::earliestSnapshot);
            throw new TarnException(
                    ErrorKind.NOT_FOUND,
                    "Table %s has no snapshot from %s or before.%s"
                            .formatted(
                                    table.name(),
                                    time,
                                    earliest == null
                                            ? ""
                                            : " Its earliest is from " + Instant.ofEpochMilli(earliest.timeMillis())
                                                    + "."));
        }
        return at(snapshot);
    }

    /** An old snapshot shows the columns that the table had then. */
    private PaimonTable at(Snapshot snapshot) {
        if (snapshot.schemaId() == table.stored().id()) {
            return new PaimonTable(table, snapshot);
        }
        return new PaimonTable(table.asOf(reading(() -> paimon.schemaManager().schema(snapshot.schemaId()))), snapshot);
    }

    boolean isTag(String version) {
        return tags().contains(version);
    }

    Snapshot snapshot(String version) {
        if (isTag(version)) {
            return reading(() -> paimon.tagManager().getOrThrow(version).trimToSnapshot());
        }
        if (!version.matches("-?\\d{1,18}")) {
            throw new TarnException(
                    ErrorKind.NOT_FOUND,
                    "Table %s has no tag '%s'.%s"
                            .formatted(table.name(), version, Suggestions.didYouMean(version, tags())));
        }
        return snapshot(Long.parseLong(version));
    }

    Snapshot snapshot(long number) {
        return reading(() -> {
            if (snapshots.snapshotExists(number)) {
                return snapshots.snapshot(number);
            }
            Long earliest = snapshots.earliestSnapshotId();
            throw new TarnException(
                    ErrorKind.NOT_FOUND,
                    "Table %s has no snapshot %d. %s"
                            .formatted(
                                    table.name(),
                                    number,
                                    earliest == null
                                            ? "Nothing has been written to it."
                                            : "It has those from %d to %d."
                                                    .formatted(earliest, snapshots.latestSnapshotId())));
        });
    }

    /** A name is looked for among these, so that it never becomes part of a path unchecked. */
    private List<String> tags() {
        return reading(() -> paimon.tagManager().tagPaths(path -> true).stream()
                .map(path -> path.getName().substring("tag-".length()))
                .toList());
    }

    private <T extends @Nullable Object> T reading(SupplierWithIOException<T> read) {
        try {
            return read.get();
        } catch (IOException | RuntimeException e) {
            throw FileFailures.reading("the history of table " + table.name(), e);
        }
    }
}
