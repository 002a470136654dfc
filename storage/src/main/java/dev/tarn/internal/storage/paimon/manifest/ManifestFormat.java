package dev.tarn.internal.storage.paimon.manifest;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileFailures;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Map;
import org.apache.paimon.Snapshot;
import org.apache.paimon.fs.Path;
import org.apache.paimon.shade.org.apache.avro.file.DataFileConstants;
import org.apache.paimon.table.FileStoreTable;

/** Paimon 2 reads only Avro manifests, and takes others for damaged. It also writes Avro whatever the option says. */
public final class ManifestFormat {
    private static final String OPTION = "manifest.format";

    private ManifestFormat() {}

    public static boolean isInDoubt(Map<String, String> options) {
        return !options.getOrDefault(OPTION, "avro").equalsIgnoreCase("avro");
    }

    /** Refuses a table whose writer followed the option. Reads nothing unless it names another format. */
    public static void check(String name, FileStoreTable table) {
        Snapshot snapshot = isInDoubt(table.options()) ? table.snapshotManager().latestSnapshot() : null;
        if (snapshot == null) {
            return;
        }
        Path list = table.store().pathFactory().toManifestListPath(snapshot.deltaManifestList());
        try (InputStream in = table.fileIO().newInputStream(list)) {
            if (!Arrays.equals(in.readNBytes(DataFileConstants.MAGIC.length), DataFileConstants.MAGIC)) {
                throw new TarnException(
                        ErrorKind.UNSUPPORTED,
                        "Table %s was written with '%s' = '%s', and Paimon 2 reads only Avro manifests. Have its writer copy it to a table with '%2$s' = 'avro'."
                                .formatted(name, OPTION, table.options().get(OPTION)));
            }
        } catch (IOException e) {
            throw FileFailures.reading(list.toString(), e);
        }
    }
}
