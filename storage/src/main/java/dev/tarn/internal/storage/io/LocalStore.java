package dev.tarn.internal.storage.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.cache.LocalFile;
import dev.tarn.internal.storage.io.FileEntry.Kind;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The local disk.
 *
 * <p>To check for a file and then rename onto it would let two processes both succeed, and lose a commit. So a name is claimed by a hard link, which the kernel refuses when the name is taken. Every new file and directory is synced with its parent as it is made, so whatever a snapshot names is on disk before the snapshot is.
 */
public final class LocalStore implements FileStore {
    private static final int CREATE_ATTEMPTS = 5;

    private static Path pathOf(Location place) {
        if (place instanceof Location.Local local) {
            return local.path();
        }
        throw new TarnException(
                ErrorKind.UNSUPPORTED, "A table on local disk names a file that is elsewhere: " + place);
    }

    private static Path parentOf(Path path) {
        return requireNonNull(path.toAbsolutePath().getParent());
    }

    @Override
    public boolean isRemote() {
        return false;
    }

    @Override
    public boolean isObjectStore() {
        return false;
    }

    @Override
    public boolean createsAtomically() {
        return true;
    }

    @Override
    public @Nullable FileEntry status(Location place, Sought sought) throws IOException {
        Path path = pathOf(place);
        try {
            BasicFileAttributes own = Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            BasicFileAttributes found =
                    own.isSymbolicLink() ? Files.readAttributes(path, BasicFileAttributes.class) : own;
            Kind ofDirectory = own.isSymbolicLink() ? Kind.LINKED_DIRECTORY : Kind.DIRECTORY;
            Kind ofOthers = found.isRegularFile() ? Kind.FILE : Kind.OTHER;
            return new FileEntry(
                    place,
                    found.isDirectory() ? ofDirectory : ofOthers,
                    found.size(),
                    found.lastModifiedTime().toMillis(),
                    null);
        } catch (NoSuchFileException e) {
            return null;
        } catch (FileSystemException e) {
            if (Stream.iterate(path.getParent(), Objects::nonNull, Path::getParent)
                    .anyMatch(Files::isRegularFile)) {
                return null;
            }
            throw e;
        }
    }

    @Override
    public List<FileEntry> list(Location directory, String prefix) throws IOException {
        List<FileEntry> entries = new ArrayList<>();
        for (Path child : children(pathOf(directory), prefix)) {
            Location place = new Location.Local(child);
            // A link may lead in a circle, or where we may not look, and a file may have gone since it was listed.
            FileEntry entry = Files.exists(child) || !Files.isSymbolicLink(child)
                    ? status(place, Sought.EITHER)
                    : new FileEntry(place, Kind.OTHER, 0, 0, null);
            if (entry != null) {
                entries.add(entry);
            }
        }
        return entries;
    }

    @Override
    public List<String> listNames(Location directory, String prefix) throws IOException {
        return children(pathOf(directory), prefix).stream()
                .map(child -> child.getFileName().toString())
                .toList();
    }

    private static List<Path> children(Path directory, String prefix) throws IOException {
        List<Path> children = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(
                directory, child -> child.getFileName().toString().startsWith(prefix))) {
            entries.forEach(children::add);
        } catch (NoSuchFileException | NotDirectoryException e) {
            return List.of();
        } catch (DirectoryIteratorException e) {
            throw requireNonNull(e.getCause());
        }
        return children;
    }

    @Override
    public ByteSource source(FileEntry file) throws IOException {
        return LocalFile.of(pathOf(file.location()));
    }

    @Override
    public ByteSource immutableSource(Location file, long size) {
        return LocalFile.immutable(pathOf(file), size);
    }

    @Override
    public SeekableInput open(Location file) throws IOException {
        return new LocalInput(pathOf(file).toFile());
    }

    @Override
    public @Nullable String readIfExists(Location file) throws IOException {
        try (InputStream in = new FileInputStream(pathOf(file).toFile())) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (FileNotFoundException e) {
            // The same exception stands for a file that we may not read, and the file may have appeared since.
            return status(file, Sought.FILE) == null ? null : Files.readString(pathOf(file));
        }
    }

    @Override
    public OutputStream create(Location file, boolean overwrite) throws IOException {
        return create(pathOf(file), overwrite, SyncedOutput.Name.FINAL);
    }

    private static OutputStream create(Path file, boolean overwrite, SyncedOutput.Name name) throws IOException {
        for (int attempt = 1; ; attempt++) {
            try {
                createDirectories(parentOf(file));
                if (!overwrite) {
                    Files.createFile(file);
                }
                return new SyncedOutput(file, name);
            } catch (NoSuchFileException e) {
                // Another writer gave up, and removed the empty directory that it had made.
                if (attempt == CREATE_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    @Override
    public Draft draft(Location file) throws IOException {
        return LocalDraft.empty(pathOf(file));
    }

    @Override
    public Draft backUp(FileEntry file) throws IOException {
        return LocalDraft.copyOf(pathOf(file.location()).toAbsolutePath());
    }

    @Override
    public void put(Location place, String text) throws IOException {
        Path file = pathOf(place);
        Path draft = file.resolveSibling("." + file.getFileName() + "." + UUID.randomUUID() + ".tmp");
        try {
            writeDraft(draft, text);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
        SyncedOutput.syncDirectory(parentOf(file));
    }

    @Override
    public boolean putIfAbsent(Location place, String text) throws IOException {
        Path file = pathOf(place);
        // Not named after the file, or a publisher would take it for another engine's draft.
        Path draft = file.resolveSibling(FileStore.scratchName());
        try {
            writeDraft(draft, text);
            try {
                Files.createLink(file, draft);
            } catch (FileAlreadyExistsException e) {
                return false;
            }
        } finally {
            Files.deleteIfExists(draft);
        }
        SyncedOutput.syncDirectory(parentOf(file));
        return true;
    }

    private static void writeDraft(Path file, String text) throws IOException {
        try (OutputStream out = create(file, false, SyncedOutput.Name.DRAFT)) {
            out.write(text.getBytes(UTF_8));
        }
    }

    @Override
    public void makeDirectory(Location directory) throws IOException {
        createDirectories(pathOf(directory));
    }

    private static void createDirectories(Path directory) throws IOException {
        if (Files.isDirectory(directory)) {
            return;
        }
        createDirectories(parentOf(directory));
        Files.createDirectories(directory);
        SyncedOutput.syncDirectory(parentOf(directory));
    }

    @Override
    public boolean rename(Location source, Location target) throws IOException {
        Path from = pathOf(source);
        Path to = pathOf(target);
        createDirectories(parentOf(to));
        try {
            if (Files.isDirectory(from)) {
                Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
            } else {
                Files.createLink(to, from);
                Files.delete(from);
            }
        } catch (FileSystemException e) {
            if (Files.exists(to) || !Files.exists(from)) {
                return false;
            }
            throw e;
        }
        SyncedOutput.syncDirectory(parentOf(to));
        SyncedOutput.syncDirectory(parentOf(from));
        return true;
    }

    /** Also removes an empty directory, and fails on any other. */
    @Override
    public boolean delete(Location file, Sought sought) throws IOException {
        return Files.deleteIfExists(pathOf(file));
    }

    @Override
    public boolean deleteAll(Location place) throws IOException {
        Path path = pathOf(place);
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            for (Path child : children(path, "")) {
                deleteAll(new Location.Local(child));
            }
        }
        return Files.deleteIfExists(path);
    }

    @Override
    public boolean deleteIfEmpty(Location directory) throws IOException {
        try {
            Files.deleteIfExists(pathOf(directory));
            return true;
        } catch (DirectoryNotEmptyException e) {
            return false;
        }
    }

    @Override
    public @Nullable HeldLock tryLock(Location file) throws IOException {
        return LocalLock.tryLock(pathOf(file));
    }

    @Override
    public Duration lockTimeout() {
        return Duration.ZERO;
    }

    @Override
    public long lockedAt(Location file, long modified) {
        return modified;
    }

    @Override
    public void close() {}
}
