package dev.tarn.internal.storage.paimon.inverted;

import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.storage.format.inverted.IndexFile;
import dev.tarn.internal.storage.io.FileEntry;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.vector.data.memory.HeapBudget;
import dev.tarn.internal.vector.data.memory.HeapCache;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.fs.Path;

/** Opens the index files of one store, and remembers their footers and which are missing. Thread-safe. */
public final class IndexFiles {
    private static final long MOST_BYTES = 64 << 20;
    private static final int ENTRY_BYTES = 512;

    /** Another process may write a missing index at any time. */
    private static final long MISSING_NANOS = 10_000_000_000L;

    private final FileStore store;
    private final BlockCache blocks;
    private final Executor io;
    private final HeapCache<Key, Known> known;

    private record Key(Path table, String index, BinaryRow partition, int bucket, String file) {
        static Key of(IndexPlace place) {
            return new Key(
                    place.table(),
                    place.index(),
                    place.partition(),
                    place.bucket(),
                    place.file().fileName());
        }
    }

    /** What was found at a place, and when. */
    private record Known(Optional<IndexFile> file, boolean damaged, long nanos) {}

    public IndexFiles(FileStore store, BlockCache blocks, HeapBudget heap, Executor io) {
        this.store = store;
        this.blocks = blocks;
        this.io = io;
        this.known = heap.newCache(
                "index footers",
                heap.part(4, MOST_BYTES),
                (key, found) ->
                        ENTRY_BYTES + found.file().map(IndexFile::heapBytes).orElse(0L));
    }

    /** Gives nothing if the file is missing or cannot be used. */
    CompletableFuture<Optional<IndexFile>> open(IndexPlace place, ScanRequest request) {
        boolean cached = request.uses(Shortcut.FOOTER_CACHE);
        Known before = cached ? known.find(Key.of(place)) : null;
        if (before != null && (before.file().isPresent() || System.nanoTime() - before.nanos() < MISSING_NANOS)) {
            return CompletableFuture.completedFuture(before.file());
        }
        return CompletableFuture.supplyAsync(() -> source(place), io)
                .thenCompose(source -> source.map(found -> IndexFile.open(blocks, found, place.subject(), request)
                                .thenApply(Optional::of))
                        .orElseGet(() -> CompletableFuture.completedFuture(Optional.empty())))
                .handle((file, failure) -> {
                    Known now =
                            new Known(failure == null ? file : Optional.empty(), failure != null, System.nanoTime());
                    if (cached) {
                        known.put(Key.of(place), now);
                    }
                    return now.file();
                });
    }

    private Optional<ByteSource> source(IndexPlace place) {
        try {
            FileEntry entry = store.status(place.location(), FileStore.Sought.FILE);
            return entry == null || !entry.isFile() ? Optional.empty() : Optional.of(store.source(entry));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void noteDamaged(IndexPlace place) {
        known.put(Key.of(place), new Known(Optional.empty(), true, System.nanoTime()));
    }

    /** Returns whether a search has lately failed to read a file. */
    public boolean isDamaged(IndexPlace place) {
        Known found = known.peek(Key.of(place));
        return found != null && found.damaged();
    }

    /** Has the next search look at the store again. */
    public void forget(IndexPlace place) {
        known.remove(Key.of(place));
    }

    public void clear() {
        known.clear();
    }
}
