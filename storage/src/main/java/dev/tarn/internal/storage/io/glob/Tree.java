package dev.tarn.internal.storage.io.glob;

import dev.tarn.internal.storage.io.FileEntry;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.FileStore.Sought;
import dev.tarn.internal.storage.io.Location;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The directories that a search goes through. */
sealed interface Tree {
    /** Returns null for what does not exist. */
    @Nullable
    FileEntry find(Location place, Sought sought) throws IOException;

    List<FileEntry> list(Location directory, String prefix) throws IOException;

    default boolean isDirectory(Location place) throws IOException {
        FileEntry found = find(place, Sought.DIRECTORY);
        return found != null && found.isDirectory();
    }

    /** Asks the store at each step. */
    record Live(FileStore store) implements Tree {
        @Override
        public @Nullable FileEntry find(Location place, Sought sought) throws IOException {
            try {
                return store.status(place, sought);
            } catch (FileSystemException e) {
                // As in a shell: a name that is too long, or in a directory that we may not enter, matches nothing.
                return null;
            }
        }

        @Override
        public List<FileEntry> list(Location directory, String prefix) throws IOException {
            return store.list(directory, prefix);
        }
    }

    /** Holds what one listing of an object store showed, where each step would be a round trip. */
    final class Listed implements Tree {
        private final Map<Location, Map<String, FileEntry>> directories = new HashMap<>();

        /** Also adds the directories above it. A name may stand for both a file and a directory. */
        void add(FileEntry entry) {
            Location parent = entry.location().parent();
            if (parent != null) {
                if (!directories.containsKey(parent)) {
                    add(FileEntry.directory(parent));
                }
                directories
                        .computeIfAbsent(parent, first -> new HashMap<>())
                        .put(entry.name() + (entry.isDirectory() ? "/" : ""), entry);
            }
        }

        @Override
        public @Nullable FileEntry find(Location place, Sought sought) {
            Map<String, FileEntry> siblings = directories.getOrDefault(place.parent(), Map.of());
            FileEntry file = sought == Sought.DIRECTORY ? null : siblings.get(place.name());
            return file != null || sought == Sought.FILE ? file : siblings.get(place.name() + "/");
        }

        @Override
        public List<FileEntry> list(Location directory, String prefix) {
            return directories.getOrDefault(directory, Map.of()).values().stream()
                    .filter(entry -> entry.name().startsWith(prefix))
                    .toList();
        }
    }
}
