package dev.tarn.internal.storage.paimon.replica;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.internal.storage.io.VersionedJson;
import dev.tarn.internal.storage.paimon.lock.TableLocks;
import dev.tarn.internal.storage.paimon.snapshot.Commits;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.paimon.Snapshot;
import org.apache.paimon.fs.Path;
import org.apache.paimon.utils.JsonSerdeUtil;

/**
 * What a table knows of one of its replicas, in {@code _tarn/replicas/}, so that a purge can name it.
 *
 * @param location the replica's directory
 * @param snapshots all those whose files it has, tagged ones too; none while a copy is under way, when that is not known
 */
public record ReplicaNote(int version, String location, List<String> snapshots) {
    private static final int VERSION = 1;

    /** A table on a store that may only be read can be replicated all the same. */
    static void write(TableDefinition source, Path replica, List<Snapshot> held) {
        ReplicaNote note = new ReplicaNote(
                VERSION,
                replica.toString(),
                held.stream().map(ReplicaMark::nameOf).distinct().toList());
        try {
            source.files().overwriteFileUtf8(note.fileIn(source), JsonSerdeUtil.toFlatJson(note));
        } catch (IOException e) {
            // A purge will not know of this replica.
        }
    }

    /** Returns the replicas that may have any files but those of the table's snapshots from {@code first} on. Blocks. */
    public static List<ReplicaNote> behind(TableDefinition source, long first) throws IOException {
        List<ReplicaNote> found = new ArrayList<>();
        for (String name : source.files().listNames(directoryOf(source))) {
            Path file = new Path(directoryOf(source), name);
            String json = name.endsWith(".json") ? source.files().readIfExists(file) : null;
            ReplicaNote note =
                    json == null ? null : VersionedJson.read(json, VERSION, ReplicaNote.class, "The file " + file);
            if (note != null && !note.startsAt(source, first) && !note.isDropped(source)) {
                found.add(note);
            }
        }
        return found;
    }

    private boolean startsAt(TableDefinition source, long first) {
        return !snapshots.isEmpty()
                && snapshots.stream()
                        .allMatch(name -> Commits.find(source, ReplicaMark.idOf(name))
                                .filter(snapshot -> snapshot.id() >= first
                                        && ReplicaMark.nameOf(snapshot).equals(name))
                                .isPresent());
    }

    /** It looks only in the table's own store. A warehouse that is empty may be a disk that is not mounted. */
    private boolean isDropped(TableDefinition source) throws IOException {
        Path replica = new Path(location);
        URI here = source.location().toUri();
        return Objects.equals(here.getScheme(), replica.toUri().getScheme())
                && Objects.equals(here.getAuthority(), replica.toUri().getAuthority())
                && !source.files().listNames(replica.getParent().getParent()).isEmpty()
                && source.files().listFiles(replica, true).length == 0;
    }

    public Path fileIn(TableDefinition source) {
        return new Path(directoryOf(source), UUID.nameUUIDFromBytes(location.getBytes(UTF_8)) + ".json");
    }

    private static Path directoryOf(TableDefinition source) {
        return new Path(TableLocks.directoryOf(source.location()), "replicas");
    }
}
