package dev.tarn.internal.storage.paimon.catalog;

import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.storage.format.parquet.ParquetFiles;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.remote.RemoteStore;
import dev.tarn.internal.storage.io.s3.S3Access;
import dev.tarn.internal.storage.paimon.deletion.DeletionVectors;
import dev.tarn.internal.storage.paimon.fs.LakeFileIO;
import dev.tarn.internal.storage.paimon.fs.PaimonStore;
import dev.tarn.internal.storage.paimon.manifest.ManifestCache;
import dev.tarn.internal.storage.paimon.merge.MergeCache;
import dev.tarn.internal.storage.paimon.table.Readers;
import dev.tarn.internal.vector.data.memory.HeapBudget;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.apache.paimon.fs.Path;
import org.jspecify.annotations.Nullable;

/** The file systems that one engine has reached, each with what reads its tables. Thread-safe. */
public final class FileSystems implements AutoCloseable {
    private final Readers local;
    private final BlockCache blocks;
    private final Remote remote;
    private final Map<Object, Readers> reached = new HashMap<>();
    private final List<FileStore> stores = new ArrayList<>();

    /**
     * What remote file systems work with.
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
            java.nio.file.Path scratch,
            @Nullable URI s3Endpoint,
            @Nullable Boolean s3PathStyle) {}

    /** The cache and the executors stay the caller's to close. */
    public FileSystems(
            FileStore disk, BlockCache blocks, Executor io, HeapBudget heap, Remote remote, WriteContext housekeeping) {
        this.local = new Readers(
                new LakeFileIO(disk, blocks, remote.requests()),
                new ManifestCache(heap, io),
                new ParquetFiles(blocks, heap),
                new DeletionVectors(blocks),
                new MergeCache(heap),
                heap,
                io,
                housekeeping);
        this.blocks = blocks;
        this.remote = remote;
    }

    public ParquetFiles parquet() {
        return local.parquet();
    }

    /** Takes the options of a Paimon catalog. */
    Readers at(Path location, Map<String, String> options) {
        if (Locations.isLocal(location)) {
            return local;
        }
        URI uri = location.toUri();
        RemoteStore.Resources resources = new RemoteStore.Resources(remote.requests(), remote.scratch());
        if (!uri.getScheme().matches("s3a?")) {
            return reach(
                    List.of(uri.getScheme(), String.valueOf(uri.getAuthority()), Map.copyOf(options)),
                    () -> new PaimonStore(location, options, resources));
        }
        S3Access access = S3Access.of(options).orElse(remote.s3Endpoint(), remote.s3PathStyle());
        return reach(access, () -> access.open(resources));
    }

    /** Two stores may have the same paths, so they cannot share a manifest cache. */
    private synchronized Readers reach(Object key, Supplier<FileStore> opening) {
        return reached.computeIfAbsent(key, first -> {
            FileStore store = opening.get();
            stores.add(store);
            return new Readers(
                    new LakeFileIO(store, blocks, remote.requests()),
                    new ManifestCache(local.heap(), remote.io()),
                    local.parquet(),
                    local.deletions(),
                    local.merges(),
                    local.heap(),
                    remote.io(),
                    local.housekeeping());
        });
    }

    @Override
    public synchronized void close() {
        local.manifests().clear();
        reached.clear();
        stores.forEach(FileStore::close);
    }
}
