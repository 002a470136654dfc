package dev.tarn.internal.storage.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The operating system's lock on a file. */
final class LocalLock implements HeldLock {
    /*
     * Closing any descriptor of a file drops the whole process's lock on it, so a locked file must not be opened again,
     * not even by a copy of Tarn under another class loader. The one table that those copies share is the JVM's own, of
     * file locks. So we first lock a byte of the directory, which the JVM grants only once. That lock is a shared one
     * and means nothing to other processes, so it does not matter when the operating system drops it.
     */

    private final List<FileChannel> opened = new ArrayList<>();

    /** The JVM's table refers to a lock only weakly. */
    private final List<FileLock> locks = new ArrayList<>();

    private LocalLock() {}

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

        LocalLock lock = new LocalLock();
        boolean taken = false;
        try {
            taken = lock.guard(directory, file.getFileName().toString())
                    && lock.take(new RandomAccessFile(file.toFile(), "rw").getChannel(), 0, Long.MAX_VALUE, false);
            return taken ? lock : null;
        } finally {
            if (!taken) {
                lock.close();
            }
        }
    }

    private boolean guard(Path directory, String name) throws IOException {
        long position = UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).getMostSignificantBits() >>> 2;
        // Windows cannot open a directory, and its locks belong to a descriptor.
        return File.separatorChar == '\\' || take(FileChannel.open(directory), position, 1, true);
    }

    private synchronized boolean take(FileChannel file, long position, long size, boolean shared) throws IOException {
        opened.add(0, file);
        try {
            FileLock lock = file.tryLock(position, size, shared);
            return lock != null && locks.add(lock);
        } catch (OverlappingFileLockException e) {
            return false;
        }
    }

    /** The guard goes last. */
    @Override
    public synchronized void close() {
        opened.forEach(IOUtils::closeQuietly);
        opened.clear();
        locks.clear();
    }
}
