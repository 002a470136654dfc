package dev.tarn.internal.storage.io.resolve;

import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.storage.io.FileEntry;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.Location;
import dev.tarn.internal.storage.io.remote.RemoteStore;
import dev.tarn.internal.storage.io.remote.WindowedInput;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** A file that a statement found. If it is remote, it is read as it was then, or not at all. */
public final class InputFile {
    private static final int FILES_AHEAD = 16;

    private final FileStore store;
    private final BlockCache cache;
    private final List<String> typed;
    private final FileEntry entry;
    private final String name;

    /** @param typed the names that all of the statement's paths start with */
    InputFile(FileStore store, BlockCache cache, List<String> typed, FileEntry entry) {
        this.store = store;
        this.cache = cache;
        this.typed = typed;
        this.entry = entry;
        this.name = entry.location().toString();
    }

    /** Visits files in order. The first bytes of the next remote ones are fetched meanwhile, lest each cost a round trip. */
    public static void forEach(List<InputFile> files, Consumer<InputFile> action) {
        int prefetched = 0;
        for (int next = 0; next < files.size(); next++) {
            for (; prefetched < Math.min(files.size(), next + FILES_AHEAD); prefetched++) {
                files.get(prefetched).prefetch();
            }
            action.accept(files.get(next));
        }
    }

    private void prefetch() {
        if (store instanceof RemoteStore remote) {
            WindowedInput.prefetch(remote.source(entry), 0, cache);
        }
    }

    FileStore store() {
        return store;
    }

    /** Returns the names of the directories on the way to it. */
    public List<String> directories() {
        List<String> names = entry.location().names();
        return names.subList(0, names.size() - 1);
    }

    /** Returns those that the statement did not spell out, but a wildcard or the search of a directory found, or in which its paths differ. */
    public List<String> foundDirectories() {
        List<String> directories = directories();
        return directories.subList(commonStart(typed, directories).size(), directories.size());
    }

    static List<String> commonStart(List<String> some, List<String> others) {
        int differ = Arrays.mismatch(some.toArray(), others.toArray());
        return differ < 0 ? some : some.subList(0, differ);
    }

    public boolean isAt(OutputPath path) throws IOException {
        if (entry.location() instanceof Location.Local own && path.location() instanceof Location.Local other) {
            return Files.exists(other.path()) && Files.isSameFile(own.path(), other.path());
        }
        return entry.location().equals(path.location());
    }

    public ByteSource source() throws IOException {
        return store.source(entry);
    }

    /** A local file is read as it is now, since a log may still grow, and an interrupt ends the reading. */
    public InputStream open() throws IOException {
        return entry.location() instanceof Location.Local local
                ? Files.newInputStream(local.path())
                : WindowedInput.sequential(source(), cache);
    }

    @Override
    public String toString() {
        return name;
    }
}
