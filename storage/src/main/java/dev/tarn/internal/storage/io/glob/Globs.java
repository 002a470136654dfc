package dev.tarn.internal.storage.io.glob;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileEntry;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.FileStore.Sought;
import dev.tarn.internal.storage.io.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Expands the path argument of a file-reading function.
 *
 * <p>A path that exists is taken as written, whatever characters it holds. Otherwise each of its parts may use {@code *}, {@code ?}, {@code [a-z]} and <code>{a,b}</code>, and the part {@code **} stands for any number of directories. As in a shell, wildcards pass over names that start with a dot.
 *
 * <p>An object store is listed once, from the text before the first wildcard: for {@code logs/ds=2026-*}{@code /a.csv} that is the keys that start with {@code logs/ds=2026-}.
 */
public final class Globs {
    private static final String ANY_DEPTH = "**";

    private final FileStore store;
    private final Map<Location, FileEntry> found = new HashMap<>();
    private final Map<String, NamePattern> patterns = new HashMap<>();

    private Globs(FileStore store) {
        this.store = store;
    }

    /**
     * Returns the matching files, sorted. A directory stands for all files below it, except the hidden ones and the markers and scratch space of writers, whose names start with an underscore. One that belongs to a {@link TableFormat} is refused.
     *
     * @throws PatternSyntaxException if the path neither exists nor is a pattern
     */
    public static List<FileEntry> expand(FileStore store, Location pattern) throws IOException {
        Globs search = new Globs(store);
        search.run(pattern);
        return search.found.values().stream()
                .sorted(Comparator.comparing(file -> file.location().toString()))
                .toList();
    }

    /** Returns the directory in which a search for a pattern begins, or the path itself if it has no wildcard. */
    public static Location fixedStart(Location pattern) {
        Location start = pattern.top();
        for (String name : pattern.names()) {
            if (NamePattern.hasWildcard(name)) {
                break;
            }
            start = start.child(name);
        }
        return start;
    }

    private void run(Location pattern) throws IOException {
        Location start = fixedStart(pattern);
        List<String> parts = new ArrayList<>(pattern.names());
        parts.subList(0, start.names().size()).clear();
        Tree tree = store.isObjectStore() && !parts.isEmpty() ? listed(pattern, start, parts) : new Tree.Live(store);
        FileEntry written = asWritten(tree, pattern);
        if (written != null && written.isDirectory()) {
            addDirectory(pattern);
        } else if (written != null) {
            add(written);
        } else if (!parts.isEmpty()) {
            if (pattern.name().equals(ANY_DEPTH)) {
                parts.add("*");
            }
            match(tree, FileEntry.directory(start), parts);
        }
    }

    /** One object needs no listing, which its reader may not be allowed. But an empty one may only mark a directory. */
    private static @Nullable FileEntry asWritten(Tree tree, Location path) throws IOException {
        FileEntry file = tree.find(path, Sought.FILE);
        FileEntry directory = file != null && file.size() > 0 ? null : tree.find(path, Sought.DIRECTORY);
        return directory == null ? file : directory;
    }

    /** It keeps only the keys that may matter, since a prefix can have millions. */
    private Tree listed(Location pattern, Location start, List<String> parts) throws IOException {
        Tree.Listed tree = new Tree.Listed();
        String prefix = NamePattern.fixedStart(parts.get(0));
        if (parts.size() == 1 && !parts.get(0).equals(ANY_DEPTH)) {
            store.list(start, prefix).forEach(tree::add);
            return tree;
        }
        Predicate<String> isWanted = lastName(pattern.name());
        String written = pattern.toString();
        store.walk(start, prefix, file -> {
            if (isWanted.test(file.name()) || file.location().toString().startsWith(written)) {
                tree.add(file);
            }
        });
        return tree;
    }

    private Predicate<String> lastName(String part) {
        try {
            return NamePattern.hasWildcard(part) ? patternOf(part)::matches : part::equals;
        } catch (PatternSyntaxException e) {
            // It may yet exist as written.
            return part::equals;
        }
    }

    private NamePattern patternOf(String part) {
        return patterns.computeIfAbsent(part, NamePattern::new);
    }

    private void add(FileEntry entry) {
        if (entry.isFile()) {
            found.put(entry.location(), entry);
        }
    }

    private void addDirectory(Location directory) throws IOException {
        TableFormat.refuseAbove(store, directory, TableFormat.Purpose.READING);
        addAllBelow(treeBelow(store, directory), directory);
    }

    private void addAllBelow(Tree tree, Location directory) throws IOException {
        TableFormat.refuseAt(tree, directory, TableFormat.Purpose.READING);
        for (FileEntry child : tree.list(directory, "")) {
            String name = child.name();
            if (name.startsWith(".") || (name.startsWith("_") && !name.contains("="))) {
                continue;
            }
            if (child.kind() == FileEntry.Kind.DIRECTORY) {
                addAllBelow(tree, child.location());
            } else {
                add(child);
            }
        }
    }

    private void match(Tree tree, FileEntry at, List<String> parts) throws IOException {
        if (parts.isEmpty()) {
            add(at);
            return;
        }
        if (!at.isDirectory()) {
            return;
        }
        String part = parts.get(0);
        List<String> rest = parts.subList(1, parts.size());
        if (part.equals(ANY_DEPTH)) {
            match(tree, at, rest);
            for (FileEntry child : tree.list(at.location(), "")) {
                if (child.kind() == FileEntry.Kind.DIRECTORY && !child.name().startsWith(".")) {
                    match(tree, child, parts);
                }
            }
            return;
        }
        FileEntry written = tree.find(at.location().child(part), rest.isEmpty() ? Sought.FILE : Sought.DIRECTORY);
        if (written != null) {
            match(tree, written, rest);
        } else if (NamePattern.hasWildcard(part)) {
            NamePattern pattern = patternOf(part);
            for (FileEntry child : tree.list(at.location(), NamePattern.fixedStart(part))) {
                if (pattern.matches(child.name())) {
                    match(tree, child, rest);
                }
            }
        }
    }

    /** Returns every file below a directory, hidden ones too, for a writer that replaces them all. It refuses what is part of a warehouse. */
    public static List<FileEntry> replaceable(FileStore store, Location directory) throws IOException {
        TableFormat.refuseAbove(store, directory, TableFormat.Purpose.REPLACING);
        List<FileEntry> files = new ArrayList<>();
        collect(treeBelow(store, directory), directory, files);
        return files;
    }

    private static void collect(Tree tree, Location directory, List<FileEntry> files) throws IOException {
        TableFormat.refuseAt(tree, directory, TableFormat.Purpose.REPLACING);
        if (directory.names().contains("_tarn")) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    "%s holds a warehouse's views and jobs, which OVERWRITE would destroy. Write to another directory."
                            .formatted(directory));
        }
        for (FileEntry child : tree.list(directory, "")) {
            if (child.kind() == FileEntry.Kind.DIRECTORY) {
                collect(tree, child.location(), files);
            } else if (child.isDirectory()) {
                throw new IOException(child.location() + " is a link to a directory, which OVERWRITE does not follow");
            } else {
                files.add(child);
            }
        }
    }

    private static Tree treeBelow(FileStore store, Location directory) throws IOException {
        if (!store.isObjectStore()) {
            return new Tree.Live(store);
        }
        Tree.Listed tree = new Tree.Listed();
        store.walk(directory, "", tree::add);
        return tree;
    }
}
