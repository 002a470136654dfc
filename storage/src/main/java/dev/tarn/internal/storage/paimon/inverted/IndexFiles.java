package dev.tarn.internal.storage.paimon.inverted;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.storage.format.inverted.IndexFile;
import dev.tarn.internal.storage.io.FileEntry;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.Location;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.memory.HeapBudget;
import dev.tarn.internal.vector.data.memory.HeapCache;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.apache.paimon.fs.Path;

/** Opens the index files of one store, and remembers their footers and which are missing. Thread-safe. */
public final class IndexFiles {
    private static final long MOST_BYTES = 64 << 20;
    private static final int ENTRY_BYTES = 512;

    /** Another process may write a missing index at any time. */
    private static final long MISSING_NANOS = 10_000_000_000L;

    /** Searches note any others once these have been rebuilt. */
    private static final int MOST_DAMAGED = 1024;

    private final FileStore store;
    private final BlockCache blocks;
    private final Executor io;
    private final HeapCache<Key, Known> known;

    private final Set<Key> damaged = ConcurrentHashMap.newKeySet();

    private record Key(Path table, String index, String name) {
        static Key of(IndexPlace place) {
            return new Key(place.table(), place.index(), place.name());
        }
    }

    /** What was found at a place, and when. */
    private record Known(Optional<IndexFile> file, long nanos) {}

    public IndexFiles(FileStore store, BlockCache blocks, HeapBudget heap, Executor io) {
        this.store = store;
        this.blocks = blocks;
        this.io = io;
        this.known = heap.newCache(
                "index_footers",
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
        return read(place, request).handle((file, failure) -> {
            if (failure != null) {
                noteFailure(place, failure);
                return Optional.empty();
            }
            if (cached) {
                known.put(Key.of(place), new Known(file, System.nanoTime()));
            }
            return file;
        });
    }

    /** Reads a file's footer afresh, and gives whether it can be used. */
    public CompletableFuture<Boolean> check(IndexPlace place, ScanRequest request) {
        return read(place, request).handle((file, failure) -> failure == null && file.isPresent());
    }

    private CompletableFuture<Optional<IndexFile>> read(IndexPlace place, ScanRequest request) {
        return CompletableFuture.supplyAsync(() -> source(place), io)
                .thenCompose(source -> source.map(found -> IndexFile.open(blocks, found, place.subject(), request)
                                .thenApply(Optional::of))
                        .orElseGet(() -> CompletableFuture.completedFuture(Optional.empty())));
    }

    private Optional<ByteSource> source(IndexPlace place) {
        try {
            FileEntry entry = store.status(place.location(), FileStore.Sought.FILE);
            return entry == null || !entry.isFile() ? Optional.empty() : Optional.of(store.source(entry));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** After anything but damage, such as an outage or a file that another process has replaced, the next search just tries again. */
    void noteFailure(IndexPlace place, Throwable failure) {
        Key key = Key.of(place);
        if (Failures.translate(failure).kind() != ErrorKind.CORRUPT_FILE) {
            known.remove(key);
            return;
        }
        known.put(key, new Known(Optional.empty(), System.nanoTime()));
        if (damaged.size() < MOST_DAMAGED) {
            damaged.add(key);
        }
    }

    /** Returns whether a search has found a file damaged. */
    public boolean isDamaged(IndexPlace place) {
        return damaged.contains(Key.of(place));
    }

    /** Removes the files of a table that searches have found damaged, and returns whether there were any. Blocks. */
    public boolean removeDamaged(Path table) throws IOException {
        List<Key> found =
                damaged.stream().filter(key -> key.table().equals(table)).toList();
        for (Key key : found) {
            remove(table, key.index(), key.name());
        }
        return !found.isEmpty();
    }

    /** Deletes a file of an index, if it is there. Blocks. */
    public void remove(Path table, String index, String name) throws IOException {
        store.delete(IndexPlace.root(table).child(index).child(name), FileStore.Sought.FILE);
        forget(new Key(table, index, name));
    }

    /** Deletes an index's directory. Blocks. */
    public void removeAll(Path table, String index) throws IOException {
        Location directory = IndexPlace.root(table).child(index);
        List<String> names = store.listNames(directory, "");
        store.deleteAll(directory);
        names.forEach(name -> forget(new Key(table, index, name)));
    }

    /** Has the next search look at the store again. */
    public void forget(IndexPlace place) {
        forget(Key.of(place));
    }

    private void forget(Key key) {
        known.remove(key);
        damaged.remove(key);
    }

    public void clear() {
        known.clear();
        damaged.clear();
    }
}
