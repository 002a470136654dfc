package dev.tarn.internal.storage.paimon.replica;

import dev.tarn.internal.storage.io.VersionedJson;
import dev.tarn.internal.storage.paimon.fs.LakeFileIO;
import dev.tarn.internal.storage.paimon.lock.TableLocks;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.apache.paimon.Snapshot;
import org.apache.paimon.fs.Path;
import org.apache.paimon.utils.JsonSerdeUtil;
import org.jspecify.annotations.Nullable;

/**
 * The file {@code _tarn/replica.json}, without which a table is never written over as a replica.
 *
 * @param snapshots those that the replica may be at: the last one copied, and the one under way
 * @param tags the names of the tags' files that were copied, and so may be replaced or removed
 * @param first whether the copy under way is what brings the table into being
 */
public record ReplicaMark(int version, List<String> snapshots, Set<String> tags, boolean first) {
    static final String NAME = "replica.json";
    private static final int VERSION = 1;

    ReplicaMark(List<String> snapshots, Set<String> tags, boolean first) {
        this(VERSION, snapshots, tags, first);
    }

    /** Returns whether a table is a replica that has had no commit of its own. */
    public static boolean isUntouched(LakeFileIO files, Path table, @Nullable Snapshot latest) throws IOException {
        ReplicaMark mark = read(files, table);
        return mark != null && (latest == null || mark.snapshots().contains(nameOf(latest)));
    }

    /** Returns whether a table that has no snapshot only looks empty, because its first copy has not ended. */
    public static boolean awaitsFirstSnapshot(LakeFileIO files, Path table) throws IOException {
        ReplicaMark mark = read(files, table);
        return mark != null && mark.first();
    }

    static @Nullable ReplicaMark read(LakeFileIO files, Path table) throws IOException {
        String json = files.readIfExists(fileOf(table));
        return json == null ? null : VersionedJson.read(json, VERSION, ReplicaMark.class, "The replica in " + table);
    }

    void write(LakeFileIO files, Path table) throws IOException {
        files.overwriteFileUtf8(fileOf(table), JsonSerdeUtil.toFlatJson(this));
    }

    /** Numbers repeat after a rollback, but the name of a manifest list does not. */
    static String nameOf(Snapshot snapshot) {
        return snapshot.id() + " " + snapshot.deltaManifestList();
    }

    static long idOf(String name) {
        return Long.parseLong(name.substring(0, name.indexOf(' ')));
    }

    private static Path fileOf(Path table) {
        return new Path(TableLocks.directoryOf(table), NAME);
    }
}
