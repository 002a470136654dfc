package dev.tarn.internal.storage.paimon.fs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileEntry;
import dev.tarn.internal.storage.io.Location;
import dev.tarn.internal.storage.io.remote.Payload;
import dev.tarn.internal.storage.io.remote.RemoteStore;
import dev.tarn.internal.storage.io.remote.SmallFile;
import dev.tarn.internal.storage.paimon.option.Hadoop;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.SeekableInputStream;
import org.apache.paimon.fs.UnsupportedSchemeException;
import org.apache.paimon.options.Options;
import org.apache.paimon.utils.IOUtils;
import org.jspecify.annotations.Nullable;

/** One of Paimon's own file systems, such as HDFS or OSS, as a store. */
public final class PaimonStore extends RemoteStore {
    private final FileIO files;
    private final String scheme;

    public PaimonStore(Path location, Map<String, String> options, Resources resources) {
        super(resources);
        this.scheme = location.toUri().getScheme();
        try {
            this.files = FileIO.get(location, CatalogContext.create(Options.fromMap(options)));
        } catch (UnsupportedSchemeException e) {
            if (scheme.matches("hdfs|viewfs|s?webhdfs")) {
                Hadoop.require("A warehouse at '%s://…'".formatted(scheme));
            }
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    "Cannot open '%s://…': Paimon has no file system that reaches it. Put one on the class path, such as org.apache.paimon:paimon-oss, and check its options."
                            .formatted(scheme));
        } catch (IOException | RuntimeException e) {
            // The failure's own message may repeat the options.
            throw new TarnException(
                    ErrorKind.IO,
                    "Cannot open '%s://…': %s".formatted(scheme, e.getClass().getSimpleName()));
        }
    }

    /** A manifest, or a table's options, may name a file in a store of another kind. */
    private Path own(Location place) {
        if (place instanceof Location.Remote remote && remote.scheme().equals(scheme)) {
            return PaimonPaths.of(remote);
        }
        throw new TarnException(
                ErrorKind.UNSUPPORTED,
                "A table on '%s://' names a file that is elsewhere: %s".formatted(scheme, place));
    }

    /** A path names its own server. */
    @Override
    protected String site() {
        return "";
    }

    @Override
    public boolean isObjectStore() {
        return files.isObjectStore();
    }

    /** A file system's rename refuses a name that is taken. Of Paimon's object stores, only OSS has such a write. */
    @Override
    public boolean createsAtomically() {
        return !isObjectStore() || scheme.equals("oss");
    }

    @Override
    protected void read(Location file, @Nullable String version, long position, byte[] into, int at, int length)
            throws IOException {
        try (SeekableInputStream in = files.newInputStream(own(file))) {
            in.seek(position);
            if (in.readNBytes(into, at, length) < length) {
                throw new EOFException(file + " is truncated");
            }
        }
    }

    @Override
    protected @Nullable SmallFile readSmall(Location file) throws IOException {
        try (InputStream in = files.newInputStream(own(file))) {
            byte[] bytes = in.readAllBytes();
            Instant modified =
                    Instant.ofEpochMilli(files.getFileStatus(own(file)).getModificationTime());
            return new SmallFile(bytes, new String(bytes, UTF_8), modified, Duration.between(modified, Instant.now()));
        } catch (FileNotFoundException e) {
            return null;
        }
    }

    @Override
    public @Nullable FileEntry status(Location place, Sought sought) throws IOException {
        try {
            return entry(place, files.getFileStatus(own(place)));
        } catch (FileNotFoundException e) {
            return null;
        }
    }

    private static FileEntry entry(Location place, FileStatus status) {
        FileEntry.Kind kind = status.isDir() ? FileEntry.Kind.DIRECTORY : FileEntry.Kind.FILE;
        return new FileEntry(place, kind, status.getLen(), status.getModificationTime(), null);
    }

    @Override
    public List<FileEntry> list(Location directory, String prefix) throws IOException {
        FileEntry found = status(directory, Sought.DIRECTORY);
        if (found == null || !found.isDirectory()) {
            return List.of();
        }
        return Stream.of(files.listStatus(own(directory)))
                .map(status -> entry(directory.child(status.getPath().getName()), status))
                .filter(entry -> entry.name().startsWith(prefix))
                .toList();
    }

    @Override
    protected void upload(Location file, Payload payload) throws IOException {
        Path path = own(file);
        if (FileKinds.isImmutable(path)) {
            try (OutputStream out = files.newOutputStream(path, true)) {
                payload.open().transferTo(out);
            }
        } else {
            // Where it can, this replaces the file in one step.
            files.overwriteFileUtf8(path, new String(payload.open().readAllBytes(), UTF_8));
        }
    }

    /** Only creation is atomic. Replacing serves leases alone, which no commit depends on. */
    @Override
    protected boolean putIf(Location file, @Nullable SmallFile expected, byte[] bytes) throws IOException {
        if (expected == null) {
            return !files.exists(own(file)) && files.tryToWriteAtomic(own(file), new String(bytes, UTF_8));
        }
        SmallFile current = readSmall(file);
        boolean same = current != null && current.version().equals(expected.version());
        if (same) {
            upload(file, Payload.of(bytes));
        }
        return same;
    }

    @Override
    public void makeDirectory(Location directory) throws IOException {
        files.checkOrMkdirs(own(directory));
    }

    @Override
    protected void deleteFile(Location file) throws IOException {
        files.delete(own(file), false);
    }

    @Override
    protected void deleteDirectory(Location directory) throws IOException {
        files.delete(own(directory), true);
    }

    @Override
    public boolean deleteIfEmpty(Location directory) throws IOException {
        return list(directory, "").isEmpty() && (files.delete(own(directory), false) || !files.exists(own(directory)));
    }

    /** HDFS would move the source into a directory that exists. */
    @Override
    public boolean rename(Location source, Location target) throws IOException {
        files.mkdirs(own(target).getParent());
        return !files.exists(own(target)) && files.rename(own(source), own(target));
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(files);
    }
}
