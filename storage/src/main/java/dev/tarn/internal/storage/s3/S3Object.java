package dev.tarn.internal.storage.s3;

import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;

/** The status of an object, or of a prefix that stands for a directory. */
record S3Object(Path path, long size, boolean isDir, long modified) implements FileStatus {
    static String bucketOf(Path path) {
        return path.toUri().getAuthority();
    }

    static String keyOf(Path path) {
        return path.toUri().getPath().replaceFirst("^/", "");
    }

    /** Returns what the keys below a directory start with. */
    static String prefixOf(Path directory) {
        return keyOf(directory).isEmpty() ? "" : keyOf(directory) + "/";
    }

    /** Returns the path of a key in the same bucket as another path. */
    static Path pathOf(Path beside, String key) {
        return new Path(beside.toUri().getScheme(), bucketOf(beside), "/" + key);
    }

    @Override
    public long getLen() {
        return size;
    }

    @Override
    public Path getPath() {
        return path;
    }

    @Override
    public long getModificationTime() {
        return modified;
    }
}
