package dev.tarn.internal.storage.io;

import dev.tarn.internal.cache.ByteSource;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Where files lie: the local disk, S3, or another file system across the network. Thread-safe; its methods block.
 *
 * <p>Whatever is written is durable when the call, or the closing of the stream, returns.
 */
public interface FileStore extends AutoCloseable {
    /** What a caller hopes to find. An object store asks for a file and a directory apart, so this may spare a request. */
    enum Sought {
        FILE,
        DIRECTORY,
        EITHER
    }

    /** Returns a new name for a file that is about to be renamed or removed, which searches pass over. */
    static String scratchName() {
        return ".tarn-" + UUID.randomUUID() + ".tmp";
    }

    static boolean isScratch(String name) {
        return name.startsWith(".tarn-") && name.endsWith(".tmp");
    }

    /** Returns whether each call is a request across the network. */
    boolean isRemote();

    /** Returns true if directories are only a part of their files' names, and so cannot be renamed. */
    boolean isObjectStore();

    /** Returns false if {@link #putIfAbsent} looks first and writes second, so that only a lock makes it safe. */
    boolean createsAtomically();

    /** Returns null for what does not exist, and fails if it cannot tell. */
    @Nullable
    FileEntry status(Location place, Sought sought) throws IOException;

    /** Returns the entries of a directory whose names start with a prefix, and none if there is no such directory. */
    List<FileEntry> list(Location directory, String prefix) throws IOException;

    /** Returns only their names, which may cost less. */
    default List<String> listNames(Location directory, String prefix) throws IOException {
        return list(directory, prefix).stream().map(FileEntry::name).toList();
    }

    /** Visits the files among those entries, and at any depth below them. It follows no link to a directory. */
    default void walk(Location directory, String prefix, Consumer<FileEntry> visitor) throws IOException {
        for (FileEntry entry : list(directory, prefix)) {
            if (entry.kind() == FileEntry.Kind.DIRECTORY) {
                walk(entry.location(), "", visitor);
            } else if (entry.isFile()) {
                visitor.accept(entry);
            }
        }
    }

    /** Returns a file as it is now. Once it has been changed or replaced, reading it fails. */
    ByteSource source(FileEntry file) throws IOException;

    /** Returns a file whose name is never used for other contents, without touching it. */
    ByteSource immutableSource(Location file, long size);

    /** Opens a file, past any cache. A remote one is fetched whole. */
    SeekableInput open(Location file) throws IOException;

    /** Returns a small file's text, or null if it does not exist. */
    @Nullable
    String readIfExists(Location file) throws IOException;

    /** Writes a file in place, and makes the directories above it. */
    OutputStream create(Location file, boolean overwrite) throws IOException;

    /** Starts a file that appears whole or not at all. Where there are directories, its own must exist. */
    Draft draft(Location file) throws IOException;

    /** Returns a staged draft of what a file holds, which puts it back if it is published. The bytes stay in the store. */
    Draft backUp(FileEntry file) throws IOException;

    /** Writes a small file at once, so that no reader sees it half written. */
    void put(Location file, String text) throws IOException;

    /** Likewise, but returns false if the file exists. Of all processes that race, exactly one succeeds. */
    boolean putIfAbsent(Location file, String text) throws IOException;

    /** Also makes the directories above it. */
    void makeDirectory(Location directory) throws IOException;

    /** Returns false if the target is a file or a directory with contents. */
    boolean rename(Location source, Location target) throws IOException;

    /** Removes a file, and never a directory's contents. Returns false if it saw that there was nothing to remove. */
    boolean delete(Location file, Sought sought) throws IOException;

    /** Removes a file, or a directory with all that it holds. Returns false if there was none. */
    boolean deleteAll(Location place) throws IOException;

    /** Removes a directory unless it holds files, and returns whether it is gone. */
    boolean deleteIfEmpty(Location directory) throws IOException;

    /** Locks a file, or returns null if another has. It makes the file, and its directory but no directory above that. */
    @Nullable
    HeldLock tryLock(Location file) throws IOException;

    /** Returns how long a lock outlasts a process that died. */
    Duration lockTimeout();

    /** Returns when a lock on a file of its own was taken, by the clock that dates the files. */
    long lockedAt(Location file, long modified) throws IOException;

    @Override
    void close();
}
