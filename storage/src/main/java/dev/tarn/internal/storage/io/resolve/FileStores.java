package dev.tarn.internal.storage.io.resolve;

import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.Location;
import dev.tarn.internal.storage.io.remote.RemoteStore;
import dev.tarn.internal.storage.io.s3.S3Access;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The stores that one engine has reached, for its tables and its plain files alike. Thread-safe. */
public final class FileStores implements AutoCloseable {
    private final FileStore disk;
    private final BlockCache cache;
    private final Executor io;
    private final Remote remote;
    private final Map<Object, FileStore> reached = new HashMap<>();

    /**
     * What remote stores work with.
     *
     * @param io runs work that makes requests and waits for them
     * @param requests runs single requests, and so must not be the same threads
     * @param scratch where files are collected before they are uploaded
     * @param s3Endpoint for a location that is given none of its own
     * @param s3PathStyle how that store is addressed, or null to go by its endpoint
     */
    public record Remote(
            Executor io,
            Executor requests,
            Path scratch,
            @Nullable URI s3Endpoint,
            @Nullable Boolean s3PathStyle) {}

    /** The cache and the executors stay the caller's to close. */
    public FileStores(FileStore disk, BlockCache cache, Executor io, Remote remote) {
        this.disk = disk;
        this.cache = cache;
        this.io = io;
        this.remote = remote;
    }

    public FileStore disk() {
        return disk;
    }

    /** Takes the options of a catalog, and the engine's own store where they name none. */
    public FileStore s3(Map<String, String> options) {
        S3Access access = S3Access.of(options).orElse(remote.s3Endpoint(), remote.s3PathStyle());
        return reach(access, access::open);
    }

    /** Returns the store of a path that a statement gave. */
    FileStore of(Location typed) {
        return typed instanceof Location.Local ? disk : s3(Map.of());
    }

    /** Opens a remote store, unless one is open under that key. */
    public synchronized FileStore reach(Object key, Function<RemoteStore.Resources, FileStore> opening) {
        return reached.computeIfAbsent(
                key, first -> opening.apply(new RemoteStore.Resources(remote.requests(), remote.scratch())));
    }

    public BlockCache cache() {
        return cache;
    }

    /** Returns the threads for work that waits for a store. */
    public Executor io(FileStore store) {
        return store.isRemote() ? remote.io() : io;
    }

    /** Returns the threads for single requests. */
    public Executor requests() {
        return remote.requests();
    }

    @Override
    public synchronized void close() {
        reached.values().forEach(FileStore::close);
        reached.clear();
    }
}
