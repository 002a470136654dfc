package dev.tarn.internal.storage.paimon.manifest;

import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.storage.io.Location;
import dev.tarn.internal.storage.paimon.fs.LakeFileIO;
import org.apache.paimon.fs.Path;
import org.apache.paimon.table.BucketMode;
import org.apache.paimon.utils.FileStorePathFactory;
import org.jspecify.annotations.Nullable;

/** Finds a partition's files as Paimon's path factory does, which spells out the partition again for each and takes ten times as long. */
record PartitionDirectory(LakeFileIO files, Location location) {
    ByteSource source(int bucket, String name, @Nullable String externalPath, long size) {
        if (externalPath != null) {
            return files.immutableSource(new Path(externalPath), size);
        }
        String folder =
                FileStorePathFactory.BUCKET_PATH_PREFIX + (bucket == BucketMode.POSTPONE_BUCKET ? "postpone" : bucket);
        return files.immutableSource(location.child(folder + "/" + name), size);
    }
}
