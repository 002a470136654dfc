package dev.tarn.internal.storage.files.export;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.files.export.DirectoryOptions.OlderFiles;
import dev.tarn.internal.storage.io.BackgroundIo;
import dev.tarn.internal.storage.io.Draft;
import dev.tarn.internal.storage.io.FileEntry;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.FileStore.Sought;
import dev.tarn.internal.storage.io.Location;
import dev.tarn.internal.storage.io.StoreFailure;
import dev.tarn.internal.storage.io.glob.Globs;
import dev.tarn.internal.storage.io.resolve.OutputPath;
import dev.tarn.internal.storage.io.resolve.StatementFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Files that enter a directory together, or leave it as it was. Thread-safe until it is published.
 *
 * <p>No store can do that in one step. So every new file is first staged, and every older one that is to go is backed up, as a staged draft of what it holds. Only then does anything show. If one of those last steps fails, the backups are published and the new files removed.
 */
final class DirectoryDraft implements AutoCloseable {
    private final StatementFiles files;
    private final OutputPath root;
    private final FileStore store;
    private final OlderFiles olderFiles;
    private final Executor io;
    private final BackgroundIo staging;
    private final Map<Location, Draft> drafts = new ConcurrentHashMap<>();
    private final Map<Location, Draft> backups = new ConcurrentHashMap<>();

    /** The files whose change has begun, whether or not it took effect. */
    private final Set<Location> touched = ConcurrentHashMap.newKeySet();

    /** The directories that were made or emptied, the deepest first. */
    private final Set<Location> mayBeEmpty =
            new TreeSet<>(Comparator.comparing(Location::toString).reversed());

    /** Fails now if it is plain that publishing would. */
    DirectoryDraft(StatementFiles files, String path, OlderFiles olderFiles) {
        this.files = files;
        this.root = files.directory(path);
        this.store = root.store();
        this.olderFiles = olderFiles;
        this.io = files.io(root);
        this.staging = new BackgroundIo(io);
        root.run(() -> {
            checkPlace();
            toRemove();
        });
    }

    private void checkPlace() throws IOException {
        FileEntry found = store.status(root.location(), Sought.EITHER);
        if (found != null && !found.isDirectory()) {
            throw new IOException("it exists, and is not a directory");
        }
        Location parent = root.location().parent();
        if (found == null
                && !store.isObjectStore()
                && parent != null
                && store.status(parent, Sought.DIRECTORY) == null) {
            throw new IOException("there is no directory " + parent);
        }
    }

    /** Returns the older files that must go even if no new one takes their place. */
    private List<FileEntry> toRemove() throws IOException {
        if (olderFiles == OlderFiles.REFUSE) {
            store.walk(root.location(), "", file -> {
                if (!FileStore.isScratch(file.name())) {
                    throw new TarnException(
                            ErrorKind.ALREADY_EXISTS,
                            "The directory %s is not empty. Add OVERWRITE to replace all its files, OVERWRITE_OR_IGNORE to replace those of the same names, or APPEND to keep them."
                                    .formatted(root.location()));
                }
            });
        }
        return olderFiles == OlderFiles.OVERWRITE
                ? Globs.replaceable(store, root.location()).stream()
                        .filter(file -> !FileStore.isScratch(file.name()))
                        .toList()
                : List.of();
    }

    /** Returns where a new file is to lie, with the directories made that its draft needs. */
    synchronized OutputPath place(List<String> directories, String name) {
        root.run(staging::check);
        List<String> names = new ArrayList<>(directories);
        names.add(name);
        OutputPath file = files.file(root, names);
        file.run(() -> makeDirectory(requireNonNull(file.location().parent())));
        return file;
    }

    private void makeDirectory(Location directory) throws IOException {
        if (!store.isObjectStore() && store.status(directory, Sought.DIRECTORY) == null) {
            makeDirectory(requireNonNull(directory.parent()));
            store.makeDirectory(directory);
            mayBeEmpty.add(directory);
        }
    }

    /** Takes over the complete draft of such a file. */
    void add(OutputPath file, Draft draft) {
        drafts.put(file.location(), draft);
        staging.start(() -> file.run(draft::stage));
    }

    @Nullable
    CompletableFuture<?> backPressure() {
        return staging.backPressure();
    }

    /** @param checkCancelled is heeded until the first file shows */
    void publish(Runnable checkCancelled) {
        root.run(() -> {
            staging.await();
            staging.check();
            makeDirectory(root.location());
            backUp(checkCancelled);
            checkCancelled.run();
            try {
                forEach(drafts.keySet(), file -> {
                    touched.add(file);
                    requireNonNull(drafts.get(file)).publish();
                });
                forEach(
                        backups.keySet().stream()
                                .filter(file -> !drafts.containsKey(file))
                                .toList(),
                        file -> {
                            touched.add(file);
                            store.delete(file, Sought.FILE);
                        });
            } catch (IOException | RuntimeException e) {
                undo(e);
                throw e;
            }
        });
        mayBeEmpty.clear();
        if (!store.isObjectStore()) {
            touched.stream().filter(file -> !drafts.containsKey(file)).forEach(this::noteDirectoriesAbove);
        }
    }

    private void noteDirectoriesAbove(Location file) {
        Location directory = file;
        for (int depth = file.names().size() - 1;
                depth > root.location().names().size();
                depth--) {
            directory = requireNonNull(directory.parent());
            mayBeEmpty.add(directory);
        }
    }

    private void backUp(Runnable checkCancelled) throws IOException {
        forEach(toRemove(), file -> {
            checkCancelled.run();
            backups.put(file.location(), store.backUp(file));
        });
        if (olderFiles == OlderFiles.OVERWRITE_OR_IGNORE) {
            forEach(drafts.keySet(), place -> {
                checkCancelled.run();
                FileEntry older = store.status(place, Sought.FILE);
                if (older != null) {
                    backups.put(place, store.backUp(older));
                }
            });
        }
    }

    private void undo(Exception cause) {
        try {
            forAll(touched, file -> {
                Draft backup = backups.get(file);
                if (backup == null) {
                    store.delete(file, Sought.FILE);
                } else {
                    backup.publish();
                }
            });
        } catch (IOException | RuntimeException e) {
            throw new TarnException(
                    ErrorKind.IO,
                    "Cannot write to %s: %s The directory could not be put back either, and may hold old and new files: %s"
                            .formatted(
                                    root.location(),
                                    FileFailures.reason(cause).replaceFirst("\\.?$", "."),
                                    FileFailures.reason(e)),
                    cause);
        }
    }

    /** Takes a step for each item, several at a time, and starts no more once one has failed. */
    private <T> void forEach(Collection<T> items, IOConsumer<T> step) throws IOException {
        BackgroundIo steps = new BackgroundIo(io);
        try {
            for (T item : items) {
                steps.check();
                steps.start(() -> step.accept(item));
            }
        } finally {
            steps.await();
        }
        steps.check();
    }

    /** Likewise, but goes on past a step that the store refuses. It stops if the store is out of reach. */
    private <T> void forAll(Collection<T> items, IOConsumer<T> step) throws IOException {
        AtomicReference<@Nullable IOException> refused = new AtomicReference<>();
        forEach(items, item -> {
            try {
                step.accept(item);
            } catch (IOException e) {
                if (e instanceof StoreFailure failure && failure.isUncertain()) {
                    throw e;
                }
                refused.set(e);
            }
        });
        IOException last = refused.get();
        if (last != null) {
            throw last;
        }
    }

    /** Drops the backups, and whatever was not published. */
    @Override
    public void close() {
        staging.await();
        try {
            forAll(
                    Stream.concat(drafts.values().stream(), backups.values().stream())
                            .toList(),
                    Draft::close);
            for (Location directory : mayBeEmpty) {
                store.deleteIfEmpty(directory);
            }
        } catch (IOException e) {
            // What is left is hidden from readers, and the statement's outcome stands.
        }
    }
}
