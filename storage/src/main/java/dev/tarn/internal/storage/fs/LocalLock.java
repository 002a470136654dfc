package dev.tarn.internal.storage.fs;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.paimon.utils.IOUtils;
import org.jspecify.annotations.Nullable;

/** The operating system's lock on a file. */
final class LocalLock implements HeldLock {
    /** Closing any descriptor of a file drops the whole process's lock on it, so a locked file must not be opened again. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path path;
    private @Nullable RandomAccessFile file;
    private boolean closed;

    private LocalLock(Path path) {
        this.path = path;
    }

    static @Nullable HeldLock tryLock(Path file) throws IOException {
        Path directory = requireNonNull(file.getParent());
        if (!Files.isDirectory(directory)) {
            try {
                Files.createDirectory(directory);
                SyncedOutput.syncDirectory(requireNonNull(directory.getParent()));
            } catch (FileAlreadyExistsException e) {
                // Another writer was first.
            }
        }
        Path real = directory.toRealPath().resolve(file.getFileName());
        if (!HELD.add(real)) {
            return null;
        }
        LocalLock lock = new LocalLock(real);
        boolean taken = false;
        try {
            taken = lock.take();
            return taken ? lock : null;
        } finally {
            if (!taken) {
                lock.close();
            }
        }
    }

    private synchronized boolean take() throws IOException {
        file = new RandomAccessFile(path.toFile(), "rw");
        try {
            return file.getChannel().tryLock() != null;
        } catch (OverlappingFileLockException e) {
            // This JVM holds it under another name, or through another class loader.
            return false;
        }
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            IOUtils.closeQuietly(file);
            HELD.remove(path);
        }
    }
}
