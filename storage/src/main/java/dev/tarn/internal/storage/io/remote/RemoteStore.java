package dev.tarn.internal.storage.io.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.storage.io.Draft;
import dev.tarn.internal.storage.io.FileEntry;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.HeldLock;
import dev.tarn.internal.storage.io.Location;
import dev.tarn.internal.storage.io.SeekableInput;
import dev.tarn.internal.storage.io.StoreFailure;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Executor;
import org.apache.commons.io.output.ProxyOutputStream;
import org.jspecify.annotations.Nullable;

/** A store across the network. It builds streams, drafts and locks from the few requests that a subclass makes. */
public abstract class RemoteStore implements FileStore {
    private final Resources resources;

    /**
     * What a remote store is lent.
     *
     * @param requests runs single requests, which wait for nothing but the store
     * @param scratch where files are collected before they are uploaded
     */
    public record Resources(Executor requests, Path scratch) {}

    /** Bytes that the store has, but does not show yet. */
    public interface Upload {
        void complete() throws IOException;

        void abort() throws IOException;
    }

    protected RemoteStore(Resources resources) {
        this.resources = resources;
    }

    /** Returns what tells this store from another that has the same paths. */
    protected abstract String site();

    /** Reads exactly {@code length} bytes. If it is given a version, it fails on any other. */
    protected abstract void read(
            Location file, @Nullable String version, long position, byte[] into, int at, int length) throws IOException;

    /** Returns a small file, or null if it does not exist. */
    protected abstract @Nullable SmallFile readSmall(Location file) throws IOException;

    /** Writes a file, in place of any that is there. */
    protected abstract void upload(Location file, Payload payload) throws IOException;

    /** Likewise, but leaves the last step for later. Only directories that {@code COPY} writes need a store that can. */
    protected Upload startUpload(Location file, Payload payload) throws IOException {
        throw cannotStage(file);
    }

    /** Likewise with the bytes that a file has now. */
    protected Upload startCopy(FileEntry file) throws IOException {
        throw cannotStage(file.location());
    }

    private static IOException cannotStage(Location file) {
        return new StoreFailure("The store of %s shows each file as soon as it has it.".formatted(file));
    }

    /** Writes a small file if it is still as {@code expected}, where null stands for absent. Of all who race, one succeeds. */
    protected abstract boolean putIf(Location file, @Nullable SmallFile expected, byte[] bytes) throws IOException;

    protected abstract void deleteFile(Location file) throws IOException;

    /** Removes a directory with all that it holds. */
    protected abstract void deleteDirectory(Location directory) throws IOException;

    @Override
    public final boolean isRemote() {
        return true;
    }

    @Override
    public final ByteSource source(FileEntry file) {
        return RemoteFile.versionOf(this, file);
    }

    @Override
    public final ByteSource immutableSource(Location file, long size) {
        return RemoteFile.immutable(this, file, size);
    }

    @Override
    public final SeekableInput open(Location file) throws IOException {
        SmallFile found = readSmall(file);
        if (found == null) {
            throw new FileNotFoundException(file + " does not exist");
        }
        return WindowedInput.of(found.bytes());
    }

    @Override
    public final @Nullable String readIfExists(Location file) throws IOException {
        SmallFile found = readSmall(file);
        return found == null ? null : found.text();
    }

    @Override
    public final OutputStream create(Location file, boolean overwrite) throws IOException {
        Spool spool = new Spool(resources.scratch());
        return new ProxyOutputStream(spool.out()) {
            private boolean closed;

            @Override
            public void close() throws IOException {
                if (closed) {
                    return;
                }
                closed = true;
                try (spool) {
                    Payload payload = spool.finish();
                    if (overwrite) {
                        upload(file, payload);
                    } else if (!putIf(file, null, payload.open().readAllBytes())) {
                        throw new FileAlreadyExistsException(file.toString());
                    }
                }
            }
        };
    }

    @Override
    public final Draft draft(Location file) throws IOException {
        return new RemoteDraft(this, file, new Spool(resources.scratch()));
    }

    @Override
    public final Draft backUp(FileEntry file) throws IOException {
        return new RemoteDraft(this, file.location(), startCopy(file));
    }

    @Override
    public final void put(Location file, String text) throws IOException {
        upload(file, Payload.of(text.getBytes(UTF_8)));
    }

    @Override
    public final boolean putIfAbsent(Location file, String text) throws IOException {
        return putIf(file, null, text.getBytes(UTF_8));
    }

    /** Leaves even an empty directory, since a writer may be filling it by now. */
    @Override
    public final boolean delete(Location file, Sought sought) throws IOException {
        if (sought != Sought.FILE) {
            FileEntry found = status(file, sought);
            if (found == null || found.isDirectory()) {
                return false;
            }
        }
        deleteFile(file);
        return true;
    }

    @Override
    public final boolean deleteAll(Location place) throws IOException {
        FileEntry found = status(place, Sought.EITHER);
        if (found == null) {
            return false;
        }
        if (found.isDirectory()) {
            deleteDirectory(place);
        } else {
            deleteFile(place);
        }
        return true;
    }

    @Override
    public final @Nullable HeldLock tryLock(Location file) throws IOException {
        return Lease.tryTake(this, file, resources.requests());
    }

    @Override
    public final Duration lockTimeout() {
        return Lease.TIMEOUT;
    }

    @Override
    public final long lockedAt(Location file, long modified) throws IOException {
        SmallFile lease = readSmall(file);
        return lease == null ? modified : Lease.takenAt(lease);
    }
}
