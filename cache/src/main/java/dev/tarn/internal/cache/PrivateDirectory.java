package dev.tarn.internal.cache;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;

/**
 * One cache's own directory below a root that others may share.
 *
 * <p>Its owner holds a lock on a file inside it. The operating system releases the lock however the process ends, so a directory whose lock can be taken is abandoned, and the next cache to start removes it.
 */
final class PrivateDirectory implements AutoCloseable {
    private static final String PREFIX = "tarn-blocks-";
    private static final String LOCK = "lock";

    /** Marks this process's directories, which it must not probe: closing any channel to a file drops the process's lock on it. The start time tells apart containers that reuse a process id. */
    private static final String OWN_PREFIX = PREFIX + ProcessHandle.current().pid() + "-"
            + ProcessHandle.current()
                    .info()
                    .startInstant()
                    .map(Instant::toEpochMilli)
                    .orElse(0L) + "-";

    private final Path path;
    private final FileChannel lock;

    private PrivateDirectory(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    static PrivateDirectory claim(Path root) throws IOException {
        Files.createDirectories(root);
        try (DirectoryStream<Path> others = Files.newDirectoryStream(root, PREFIX + "*")) {
            others.forEach(PrivateDirectory::removeIfAbandoned);
        }
        Path path = Files.createTempDirectory(root, OWN_PREFIX);
        // The file gets its name once it is locked, so that no other process sees it free.
        Path unnamed = path.resolve(LOCK + ".new");
        PrivateDirectory directory = new PrivateDirectory(
                path, FileChannel.open(unnamed, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE));
        try {
            directory.lock.lock();
            Files.move(unnamed, path.resolve(LOCK));
            return directory;
        } catch (IOException e) {
            directory.close();
            throw e;
        }
    }

    private static void removeIfAbandoned(Path other) {
        if (other.getFileName().toString().startsWith(OWN_PREFIX)
                || !Files.isDirectory(other, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        try (FileChannel channel = FileChannel.open(other.resolve(LOCK), StandardOpenOption.WRITE)) {
            if (channel.tryLock() != null) {
                remove(other);
            }
        } catch (IOException | OverlappingFileLockException ignored) {
            // It belongs to another user, or someone else is creating or removing it.
        }
    }

    Path resolve(String name) {
        return path.resolve(name);
    }

    /** Returns false once someone has cleared the directory away. */
    boolean isIntact() {
        return Files.exists(path.resolve(LOCK));
    }

    /** Removes the lock file last, so that a removal that is cut short is taken up again. */
    private static void remove(Path directory) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, file -> !file.endsWith(LOCK))) {
            files.forEach(PrivateDirectory::tryDelete);
        } catch (DirectoryIteratorException e) {
            throw new IOException(e);
        }
        tryDelete(directory.resolve(LOCK));
        tryDelete(directory);
    }

    static void tryDelete(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException ignored) {
            // A cache file that stays behind costs only space.
        }
    }

    @Override
    public void close() {
        try (lock) {
            remove(path);
        } catch (IOException ignored) {
            // It is gone already, or the next cache to start removes it.
        }
    }
}
