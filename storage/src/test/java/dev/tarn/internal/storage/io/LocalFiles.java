package dev.tarn.internal.storage.io;

import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.storage.io.resolve.AllowedPlaces;
import dev.tarn.internal.storage.io.resolve.FileStores;
import dev.tarn.internal.storage.io.resolve.StatementFiles;
import java.nio.file.Path;
import java.util.concurrent.Executor;

/** The file stores of a test that stays on local disk. */
public final class LocalFiles {
    private LocalFiles() {}

    public static FileStores stores(BlockCache cache, Executor io) {
        return new FileStores(new LocalStore(), cache, io, new FileStores.Remote(io, io, Path.of(""), null, null));
    }

    public static StatementFiles anywhere(Executor io) {
        return new StatementFiles(stores(new BlockCache(0, io), io), new AllowedPlaces(null));
    }
}
