package dev.tarn.internal.storage.io.resolve;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileEntry;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.Location;
import dev.tarn.internal.storage.io.glob.Globs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.regex.PatternSyntaxException;

/** The one way from a path in a statement to a file. It lets through only what lies in the allowed places. */
public final class StatementFiles {
    private final FileStores stores;
    private final AllowedPlaces allowed;

    public StatementFiles(FileStores stores, AllowedPlaces allowed) {
        this.stores = stores;
        this.allowed = allowed;
    }

    /** Names some paths in a message, however many they are. */
    public static String describe(List<String> paths) {
        return paths.get(0) + (paths.size() == 1 ? "" : " and %d more".formatted(paths.size() - 1));
    }

    /** Returns the files of each path or {@linkplain Globs pattern} in turn, and fails if one has none. Blocks. */
    public List<InputFile> find(List<String> paths) {
        List<Location> patterns = paths.stream().map(allowed::parse).toList();
        patterns.forEach(allowed::checkPattern);
        List<String> typed = patterns.stream()
                .map(Location::names)
                .reduce(InputFile::commonStart)
                .orElse(List.of());
        return patterns.stream()
                .flatMap(pattern -> find(pattern, typed).stream())
                .toList();
    }

    private List<InputFile> find(Location pattern, List<String> typed) {
        FileStore store = stores.of(pattern);
        List<FileEntry> found;
        try {
            found = Globs.expand(store, pattern);
        } catch (PatternSyntaxException e) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "'%s' is neither an existing path nor a valid pattern.".formatted(pattern),
                    e);
        } catch (IOException e) {
            throw new TarnException(
                    ErrorKind.IO, "Cannot list the files of '%s': %s".formatted(pattern, FileFailures.reason(e)), e);
        }
        if (found.isEmpty()) {
            String hint = store.isRemote()
                    ? ""
                    : " A relative path starts at %s.".formatted(Path.of("").toAbsolutePath());
            throw new TarnException(ErrorKind.NOT_FOUND, "No file matches '%s'.%s".formatted(pattern, hint));
        }
        found.forEach(file -> allowed.checkFile(file.location()));
        return found.stream()
                .map(file -> new InputFile(store, stores.cache(), typed, file))
                .toList();
    }

    /** Returns the threads on which these files may be waited for. */
    public Executor io(List<InputFile> files) {
        return stores.io(files.stream()
                .map(InputFile::store)
                .filter(FileStore::isRemote)
                .findAny()
                .orElse(stores.disk()));
    }

    public Executor io(OutputPath path) {
        return stores.io(path.store());
    }

    /** Returns a file to write. */
    public OutputPath file(String typed) {
        Location file = allowed.parse(typed);
        allowed.checkFile(file);
        if (file instanceof Location.Remote && (typed.endsWith("/") || file.parent() == null)) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT, "Cannot write to '%s': give the name of a file.".formatted(typed));
        }
        return new OutputPath(stores.of(file), file);
    }

    /** Returns a directory to write to. */
    public OutputPath directory(String typed) {
        Location directory = allowed.parse(typed);
        allowed.checkDirectory(directory);
        return new OutputPath(stores.of(directory), directory);
    }

    /** Returns a file to write below such a directory, from which a link could lead elsewhere. */
    public OutputPath file(OutputPath directory, List<String> names) {
        Location file = directory.location();
        for (String name : names) {
            file = file.child(name);
        }
        allowed.checkFile(file);
        return new OutputPath(directory.store(), file);
    }
}
