package dev.tarn.internal.storage.io.remote;

import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.storage.io.FileEntry;
import dev.tarn.internal.storage.io.Location;
import java.io.IOException;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One version of a remote file.
 *
 * @param version what each reply must have, or null for any
 */
record RemoteFile(
        RemoteStore store, Location location, @Nullable String version, Identity identity) implements ByteSource {
    /** @param version empty if the name is never used for other contents */
    record Identity(String site, String path, long size, String version) {
        /** The disk tier stores a digest of this text, so it must never change. */
        @Override
        public String toString() {
            return "Identity[site=" + site + ", path=" + path + ", size=" + size + "]" + version;
        }
    }

    static RemoteFile immutable(RemoteStore store, Location file, long size) {
        return new RemoteFile(store, file, null, new Identity(store.site(), file.toString(), size, ""));
    }

    /** Where the store tells no version, each look at a file is one of its own, and shares no cached bytes. */
    static RemoteFile versionOf(RemoteStore store, FileEntry file) {
        String version = Objects.requireNonNullElseGet(
                file.version(), () -> UUID.randomUUID().toString());
        return new RemoteFile(
                store,
                file.location(),
                file.version(),
                new Identity(store.site(), file.location().toString(), file.size(), "@" + version));
    }

    @Override
    public String name() {
        return identity.path();
    }

    @Override
    public long size() {
        return identity.size();
    }

    @Override
    public boolean isRemote() {
        return true;
    }

    @Override
    public void read(long position, byte[] into, int at, int length) throws IOException {
        store.read(location, version, position, into, at, length);
    }
}
