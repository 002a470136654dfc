package dev.tarn.internal.storage.fs;

import dev.tarn.internal.cache.ByteSource;
import java.io.IOException;
import java.util.List;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where a warehouse lies. Beyond Paimon's contract, a file is durable once its stream is closed, and of all processes that call {@link #tryToWriteAtomic} on one path exactly one succeeds.
 */
public interface LakeFileIO extends FileIO {
    /** Returns a file whose name is never used for other contents, without touching it. */
    ByteSource immutableSource(Path path, long size);

    /** Returns a small file's text, or null if it does not exist. */
    @Nullable
    String readIfExists(Path path) throws IOException;

    /** Returns the names in a directory, and none if it does not exist. */
    List<String> listNames(Path directory) throws IOException;

    /** Locks a file, or returns null if another has. It makes the file, and its directory but no directory above that. */
    @Nullable
    HeldLock tryLock(Path path) throws IOException;
}
