package dev.tarn.internal.storage.paimon.snapshot;

import dev.tarn.internal.storage.paimon.table.TableDefinition;
import java.io.FileNotFoundException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.LongStream;
import org.apache.paimon.Snapshot;
import org.apache.paimon.manifest.FileKind;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.table.source.ScanMode;

/** Looks at single commits of a table. Its methods block. */
public final class Commits {
    private Commits() {}

    /** Returns the snapshot with a number, unless it has expired or is yet to come. */
    public static Optional<Snapshot> find(TableDefinition table, long id) {
        try {
            return Optional.of(table.paimon().snapshotManager().tryGetSnapshot(id));
        } catch (FileNotFoundException e) {
            return Optional.empty();
        }
    }

    /** Returns the last snapshot that has a property, looking no further back than {@code earliest}. */
    public static Optional<Snapshot> latestWith(TableDefinition table, String property, long earliest) {
        long latest =
                Objects.requireNonNullElse(table.paimon().snapshotManager().latestSnapshotId(), 0L);
        return LongStream.iterate(latest, id -> id >= Math.max(earliest, Snapshot.FIRST_SNAPSHOT_ID), id -> id - 1)
                .mapToObj(id -> find(table, id))
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .filter(snapshot ->
                        snapshot.properties() != null && snapshot.properties().containsKey(property))
                .findFirst();
    }

    /** Returns the data files that a commit added. */
    public static List<ManifestEntry> filesAdded(TableDefinition table, Snapshot snapshot) {
        return table.paimon()
                .store()
                .newScan()
                .withSnapshot(snapshot)
                .withKind(ScanMode.DELTA)
                .plan()
                .files(FileKind.ADD);
    }
}
