package dev.tarn.internal.storage.io;

import org.jspecify.annotations.Nullable;

/**
 * What a store says of one file or directory.
 *
 * @param modified epoch milliseconds, by the store's clock
 * @param version tells these contents from others at the same place, as an ETag does; null if the store has no such thing
 */
public record FileEntry(
        Location location,
        Kind kind,
        long size,
        long modified,
        @Nullable String version) {
    /** What lies there, or what a link there leads to. */
    public enum Kind {
        FILE,
        DIRECTORY,
        /** A search of unbounded depth passes it over, since it could lead in a circle. */
        LINKED_DIRECTORY,
        /** Such as a pipe or a device. */
        OTHER
    }

    public static FileEntry directory(Location location) {
        return new FileEntry(location, Kind.DIRECTORY, 0, 0, null);
    }

    public String name() {
        return location.name();
    }

    public boolean isFile() {
        return kind == Kind.FILE;
    }

    public boolean isDirectory() {
        return kind == Kind.DIRECTORY || kind == Kind.LINKED_DIRECTORY;
    }
}
