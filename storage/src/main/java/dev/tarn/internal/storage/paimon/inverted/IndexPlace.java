package dev.tarn.internal.storage.paimon.inverted;

import dev.tarn.internal.storage.format.inverted.IndexSubject;
import dev.tarn.internal.storage.io.Location;
import dev.tarn.internal.storage.paimon.fs.PaimonPaths;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.UUID;
import java.util.zip.CRC32C;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.fs.Path;
import org.apache.paimon.io.DataFileMeta;

/** Where one index of one data file lies: {@code _tarn/indexes/INDEX/HASH-FILE.idx} in its table. */
public record IndexPlace(Path table, String index, BinaryRow partition, int bucket, DataFileMeta file) {
    private static final String SUFFIX = ".idx";

    public static Path directory(Path table, String index) {
        return new Path(table, "_tarn/indexes/" + index);
    }

    /** The files of a migrated table may have the same name in each partition, so a hash of that and the bucket goes first. */
    public String name() {
        CRC32C hash = new CRC32C();
        hash.update(partition.toBytes());
        hash.update(ByteBuffer.allocate(Integer.BYTES).putInt(0, bucket));
        return HexFormat.of().toHexDigits((int) hash.getValue()) + "-" + file.fileName() + SUFFIX;
    }

    public Location location() {
        return PaimonPaths.locate(directory(table, index)).child(name());
    }

    /** It names the partition in full, in a digest, and nothing that a copy or a rename of the table would change. */
    public IndexSubject subject() {
        return new IndexSubject(
                index + "/" + UUID.nameUUIDFromBytes(partition.toBytes()) + "/" + bucket + "/" + file.fileName() + "/"
                        + file.fileSize(),
                file.rowCount());
    }
}
