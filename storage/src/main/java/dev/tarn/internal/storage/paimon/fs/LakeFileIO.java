package dev.tarn.internal.storage.paimon.fs;

import static dev.tarn.internal.storage.paimon.fs.PaimonPaths.locate;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.cache.ByteRange;
import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.cache.PinnedRead;
import dev.tarn.internal.cache.ReadListener;
import dev.tarn.internal.storage.io.Draft;
import dev.tarn.internal.storage.io.FileEntry;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.FileStore.Sought;
import dev.tarn.internal.storage.io.HeldLock;
import dev.tarn.internal.storage.io.Location;
import dev.tarn.internal.storage.io.remote.WindowedInput;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.PositionOutputStream;
import org.apache.paimon.fs.SeekableInputStream;
import org.apache.paimon.utils.SupplierWithIOException;
import org.jspecify.annotations.Nullable;

/**
 * A {@link FileStore} as Paimon's file system, with that store's guarantees. Methods that share a name with one of the store's do as that says.
 *
 * <p>It adds what Paimon's layout tells: remote files that never change are read through the block cache, and enter it as they are written. Paimon's catalogs close the file system that they were lent, so closing this leaves the store open.
 */
public sealed class LakeFileIO implements FileIO permits UndoableFileIO, DoubleListing {
    private static final long serialVersionUID = 1L;
    private static final int SIZES_REMEMBERED = 16_384;

    private final transient FileStore store;
    private final transient BlockCache cache;
    private final transient Executor requests;

    /** Paimon opens a remote file by its name alone, though we mostly know its size. */
    private final transient Cache<Path, Long> sizes;

    private final transient Consumer<Path> beforeDelete;

    /** @param requests runs single requests, which wait for nothing but the store */
    public LakeFileIO(FileStore store, BlockCache cache, Executor requests) {
        this.store = store;
        this.cache = cache;
        this.requests = requests;
        this.beforeDelete = file -> {};
        this.sizes = Caffeine.newBuilder()
                .maximumSize(SIZES_REMEMBERED)
                .executor(Runnable::run)
                .build();
    }

    /** Makes another view of the same files. */
    LakeFileIO(LakeFileIO files) {
        this(files, files.beforeDelete);
    }

    private LakeFileIO(LakeFileIO files, Consumer<Path> beforeDelete) {
        this.beforeDelete = beforeDelete;
        this.store = files.store;
        this.cache = files.cache;
        this.requests = files.requests;
        this.sizes = files.sizes;
    }

    /** Returns a view that, like all views of it, shows {@code listener} each single file that it is about to delete. */
    public LakeFileIO beforeDelete(Consumer<Path> listener) {
        return new LakeFileIO(this, listener);
    }

    /** Returns a path below a directory. Unlike Paimon's constructor from text, this takes no colon for the end of a scheme. */
    public static Path child(Path directory, String name) {
        return new Path(directory, new Path(null, null, "./" + name));
    }

    public FileStore store() {
        return store;
    }

    public boolean isRemote() {
        return store.isRemote();
    }

    @Override
    public boolean isObjectStore() {
        return store.isObjectStore();
    }

    public boolean createsAtomically() {
        return store.createsAtomically();
    }

    /** Returns how long to pause between two looks at a file that another process is about to change. */
    public Duration pollInterval() {
        return Duration.ofMillis(isRemote() ? 50 : 2);
    }

    @Override
    public void configure(CatalogContext context) {}

    /** Starts one call that uses no cache, beside others if that is a gain. */
    public <T extends @Nullable Object> CompletableFuture<T> startRequest(SupplierWithIOException<T> request) {
        return isRemote()
                ? CompletableFuture.completedFuture(request).thenComposeAsync(LakeFileIO::call, requests)
                : call(request);
    }

    private static <T extends @Nullable Object> CompletableFuture<T> call(SupplierWithIOException<T> request) {
        try {
            return CompletableFuture.completedFuture(request.get());
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Only a remote store gains by a guess. */
    private Sought sought(Path path) {
        return isRemote() ? FileKinds.sought(path) : Sought.EITHER;
    }

    @Override
    public boolean exists(Path path) throws IOException {
        return store.status(locate(path), sought(path)) != null;
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        FileEntry entry = store.status(locate(path), sought(path));
        if (entry == null) {
            throw new FileNotFoundException(locate(path) + " does not exist");
        }
        return new Status(path, entry);
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
        List<FileEntry> entries = sought(path) == Sought.FILE ? List.of() : store.list(locate(path), "");
        FileEntry file = entries.isEmpty() ? store.status(locate(path), Sought.FILE) : null;
        if (file != null && !file.isDirectory()) {
            return new FileStatus[] {new Status(path, file)};
        }
        return entries.stream()
                .filter(entry -> entry.kind() != FileEntry.Kind.OTHER)
                .map(entry -> new Status(PaimonPaths.listed(path, entry.location()), entry))
                .toArray(FileStatus[]::new);
    }

    @Override
    public FileStatus[] listFiles(Path path, boolean recursive) throws IOException {
        if (!recursive || !isRemote()) {
            return FileIO.super.listFiles(path, recursive);
        }
        List<FileStatus> files = new ArrayList<>();
        store.walk(locate(path), "", file -> files.add(new Status(PaimonPaths.listed(path, file.location()), file)));
        return files.toArray(FileStatus[]::new);
    }

    public List<String> listNames(Path directory) throws IOException {
        return listNames(directory, "");
    }

    public List<String> listNames(Path directory, String prefix) throws IOException {
        return store.listNames(locate(directory), prefix);
    }

    public ByteSource immutableSource(Path path, long size) {
        if (isRemote()) {
            sizes.put(path, size);
        }
        return store.immutableSource(locate(path), size);
    }

    public ByteSource immutableSource(Location file, long size) {
        return file instanceof Location.Remote remote
                ? immutableSource(PaimonPaths.of(remote), size)
                : store.immutableSource(file, size);
    }

    /** Says that a file whose name is never used for other contents is about to be read whole. */
    @SuppressWarnings("FutureReturnValueIgnored") // The read that follows meets any failure.
    public void prefetch(Path path, long size) {
        if (isRemote()) {
            PinnedRead read =
                    cache.read(immutableSource(path, size), List.of(new ByteRange(0, size)), ReadListener.NONE);
            read.ready().whenComplete((ready, failure) -> read.close());
        }
    }

    public @Nullable String readIfExists(Path path) throws IOException {
        return store.readIfExists(locate(path));
    }

    private boolean isCached(Path path) {
        return isRemote() && FileKinds.isImmutable(path);
    }

    @Override
    public SeekableInputStream newInputStream(Path path) throws IOException {
        if (!isCached(path)) {
            return PaimonStreams.input(store.open(locate(path)));
        }
        Long size = sizes.getIfPresent(path);
        return PaimonStreams.input(
                WindowedInput.of(immutableSource(path, size == null ? getFileSize(path) : size), cache));
    }

    @Override
    public PositionOutputStream newOutputStream(Path path, boolean overwrite) throws IOException {
        if (!isCached(path)) {
            OutputStream out = store.create(locate(path), overwrite);
            return PaimonStreams.output(out, size -> out.close());
        }
        Draft draft = store.draft(locate(path));
        return PaimonStreams.output(draft.out(), size -> {
            try (draft) {
                draft.publish();
                cache.admit(immutableSource(path, size), draft.reread());
            }
        });
    }

    /** Writes a new file that appears whole or not at all, and returns its size. */
    public long writeWhole(Path path, InputStream bytes) throws IOException {
        if (isObjectStore()) {
            try (Draft draft = store.draft(locate(path))) {
                long size = bytes.transferTo(draft.out());
                draft.publish();
                return size;
            }
        }
        Path draft = path.createTempPath();
        try {
            long size;
            try (OutputStream out = newOutputStream(draft, false)) {
                size = bytes.transferTo(out);
            }
            if (!rename(draft, path)) {
                throw new FileAlreadyExistsException(path.toString());
            }
            return size;
        } catch (IOException | RuntimeException e) {
            deleteQuietly(draft);
            throw e;
        }
    }

    @Override
    public boolean tryToWriteAtomic(Path path, String content) throws IOException {
        return store.putIfAbsent(locate(path), content);
    }

    @Override
    public void overwriteFileUtf8(Path path, String content) throws IOException {
        store.put(locate(path), content);
    }

    @Override
    public void overwriteHintFile(Path path, String content) throws IOException {
        overwriteFileUtf8(path, content);
    }

    @Override
    public boolean mkdirs(Path path) throws IOException {
        store.makeDirectory(locate(path));
        return true;
    }

    @Override
    public boolean rename(Path source, Path target) throws IOException {
        return store.rename(locate(source), locate(target));
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
        sizes.invalidate(path);
        if (recursive) {
            return store.deleteAll(locate(path));
        }
        beforeDelete.accept(path);
        return store.delete(locate(path), sought(path));
    }

    /** Removes a directory unless it holds files, and returns whether it is gone. */
    public boolean removeIfEmpty(Path directory) throws IOException {
        return store.deleteIfEmpty(locate(directory));
    }

    public @Nullable HeldLock tryLock(Path path) throws IOException {
        return store.tryLock(locate(path));
    }

    public Duration lockTimeout() {
        return store.lockTimeout();
    }

    public long lockedAt(FileStatus lock) throws IOException {
        return store.lockedAt(locate(lock.getPath()), lock.getModificationTime());
    }

    private record Status(Path path, FileEntry entry) implements FileStatus {
        @Override
        public long getLen() {
            return entry.size();
        }

        @Override
        public boolean isDir() {
            return entry.isDirectory();
        }

        @Override
        public Path getPath() {
            return path;
        }

        @Override
        public long getModificationTime() {
            return entry.modified();
        }
    }
}
