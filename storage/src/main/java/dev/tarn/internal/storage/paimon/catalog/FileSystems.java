package dev.tarn.internal.storage.paimon.catalog;

import dev.tarn.internal.storage.format.parquet.ParquetFiles;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.resolve.FileStores;
import dev.tarn.internal.storage.paimon.deletion.DeletionVectors;
import dev.tarn.internal.storage.paimon.fs.LakeFileIO;
import dev.tarn.internal.storage.paimon.fs.PaimonStore;
import dev.tarn.internal.storage.paimon.inverted.IndexFiles;
import dev.tarn.internal.storage.paimon.manifest.ManifestCache;
import dev.tarn.internal.storage.paimon.merge.MergeCache;
import dev.tarn.internal.storage.paimon.table.Readers;
import dev.tarn.internal.vector.data.memory.HeapBudget;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.net.URI;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.paimon.fs.Path;

/** The file systems that one engine has reached, each with what reads its tables. Thread-safe. */
public final class FileSystems implements AutoCloseable {
    private final FileStores stores;
    private final HeapBudget heap;
    private final WriteContext housekeeping;
    private final ParquetFiles parquet;
    private final DeletionVectors deletions;
    private final MergeCache merges;
    private final IdentityHashMap<FileStore, Readers> reached = new IdentityHashMap<>();

    /** The stores stay the caller's to close. */
    public FileSystems(FileStores stores, HeapBudget heap, WriteContext housekeeping) {
        this.stores = stores;
        this.heap = heap;
        this.housekeeping = housekeeping;
        this.parquet = new ParquetFiles(stores.cache(), heap);
        this.deletions = new DeletionVectors(stores.cache());
        this.merges = new MergeCache(heap);
        readersOf(stores.disk());
    }

    public ParquetFiles parquet() {
        return parquet;
    }

    /** Takes the options of a Paimon catalog. */
    Readers at(Path location, Map<String, String> options) {
        if (Locations.isLocal(location)) {
            return readersOf(stores.disk());
        }
        URI uri = location.toUri();
        return readersOf(
                uri.getScheme().matches("s3a?")
                        ? stores.s3(options)
                        : stores.reach(
                                List.of(uri.getScheme(), String.valueOf(uri.getAuthority()), Map.copyOf(options)),
                                resources -> new PaimonStore(location, options, resources)));
    }

    /** Two stores may have the same paths, so they cannot share a manifest cache. */
    private synchronized Readers readersOf(FileStore store) {
        return reached.computeIfAbsent(
                store,
                first -> new Readers(
                        new LakeFileIO(store, stores.cache(), stores.requests()),
                        new ManifestCache(heap, stores.io(store)),
                        parquet,
                        deletions,
                        merges,
                        new IndexFiles(store, stores.cache(), heap, stores.io(store)),
                        heap,
                        stores.io(store),
                        housekeeping));
    }

    @Override
    public synchronized void close() {
        for (Readers readers : reached.values()) {
            readers.manifests().clear();
            readers.indexes().clear();
        }
        reached.clear();
    }
}
