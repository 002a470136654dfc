package dev.tarn.internal.storage.paimon.inverted;

import dev.tarn.internal.storage.format.inverted.IndexSubject;
import dev.tarn.internal.storage.io.Location;
import dev.tarn.internal.storage.paimon.fs.PaimonPaths;
import dev.tarn.internal.storage.paimon.manifest.DataFile;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.fs.Path;

/**
 * Where one index of one data file lies: {@code _tarn/indexes/INDEX/HASH-FILE.idx} in its table.
 *
 * <p>The name follows from the data file's path alone, so whoever deletes or lists data files knows their index files without a manifest.
 * The files of a migrated table may have the same name in each partition, so a hash of the partition's and the bucket's directories goes first.
 */
public record IndexPlace(Path table, String index, String name, IndexSubject subject) {
    private static final String SUFFIX = ".idx";

    /** Its subject has nothing that a copy or a rename of the table would change. */
    public static IndexPlace of(Path table, String index, BinaryRow partition, DataFile file) {
        String path = fromPartition(file.source().name(), partition.getFieldCount());
        return new IndexPlace(
                table, index, nameFor(path), new IndexSubject(index + "/" + path + "/" + file.size(), file.rowCount()));
    }

    /** Returns the directory that has one for each index. */
    public static Location root(Path table) {
        return PaimonPaths.locate(table).child("_tarn").child("indexes");
    }

    public static String nameFor(Path dataFile, int partitionKeys) {
        return nameFor(fromPartition(PaimonPaths.locate(dataFile).toString(), partitionKeys));
    }

    /** Returns the name of the data file that a file in an index's directory is for, or nothing for a draft. */
    public static Optional<String> dataFileOf(String name) {
        return name.endsWith(SUFFIX) && !name.startsWith(".")
                ? Optional.of(name.substring(name.indexOf('-') + 1, name.length() - SUFFIX.length()))
                : Optional.empty();
    }

    private static String nameFor(String path) {
        CRC32C hash = new CRC32C();
        hash.update(path.getBytes(StandardCharsets.UTF_8));
        return HexFormat.of().toHexDigits((int) hash.getValue()) + "-" + path.substring(path.lastIndexOf('/') + 1)
                + SUFFIX;
    }

    /** Keeps a path's last names: one for each partition key, the bucket's, and the file's. */
    private static String fromPartition(String location, int partitionKeys) {
        String path = location.replace('\\', '/');
        int start = path.length();
        for (int names = 0; names < partitionKeys + 2; names++) {
            start = path.lastIndexOf('/', start - 1);
        }
        return path.substring(start + 1);
    }

    public Location location() {
        return root(table).child(index).child(name);
    }
}
