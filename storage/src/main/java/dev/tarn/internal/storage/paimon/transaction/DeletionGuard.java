package dev.tarn.internal.storage.paimon.transaction;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.paimon.fs.DoubleListing;
import dev.tarn.internal.storage.paimon.fs.LakeFileIO;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.paimon.Snapshot;
import org.apache.paimon.fs.Path;
import org.apache.paimon.table.FileStoreTable;

/** What anything that deletes a table's files does first, with the expiry lock held. */
public final class DeletionGuard {
    private DeletionGuard() {}

    /** Returns Paimon's object for the table as it is now, once its store has been seen to list what it has. Blocks. */
    public static FileStoreTable open(TableDefinition table) throws IOException {
        new Rollback(table).finishAbandoned();
        PaimonTable latest = table.latest();
        TableReplacement.finish(latest);
        FileStoreTable paimon =
                latest.definition().open(new DoubleListing(latest.definition().files()), Map.of());
        Path directory = paimon.snapshotManager().snapshotDirectory();
        LakeFileIO files = table.files();
        if (latest.snapshot() == null) {
            // These are asked for by name, which needs no listing.
            for (String name : List.of("LATEST", "EARLIEST", "snapshot-" + Snapshot.FIRST_SNAPSHOT_ID)) {
                if (files.exists(new Path(directory, name)) && table.latest().snapshot() == null) {
                    throw unlisted(table, name);
                }
            }
        } else {
            String name = "snapshot-" + latest.snapshotId();
            if (!files.listNames(directory, name).contains(name) && files.exists(new Path(directory, name))) {
                throw unlisted(table, name);
            }
        }
        return paimon;
    }

    private static TarnException unlisted(TableDefinition table, String file) {
        return new TarnException(
                ErrorKind.IO,
                "Nothing was removed from table %s, because its store's listings leave out %s. Try again later."
                        .formatted(table.name(), file));
    }
}
