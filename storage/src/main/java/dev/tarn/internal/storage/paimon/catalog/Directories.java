package dev.tarn.internal.storage.paimon.catalog;

import static dev.tarn.internal.storage.paimon.fs.LakeFileIO.child;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.catalog.Names;
import dev.tarn.internal.storage.catalog.Warehouse;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.fs.LakeFileIO;
import dev.tarn.internal.storage.paimon.lock.TableLocks;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;
import org.apache.paimon.utils.SupplierWithIOException;
import org.jspecify.annotations.Nullable;

/**
 * Lists, moves and removes the directories of a warehouse's databases and tables. Names are in their own spelling unless
 * a method says otherwise. Thread-safe; its methods block.
 */
final class Directories {
    static final String DATABASE_SUFFIX = ".db";

    private static final String CREATING = ".creating-";
    private static final String DROPPING = ".dropping-";
    private static final Duration TIME_TO_RENAME = Duration.ofMillis(200);

    private final LakeFileIO files;
    private final Path root;

    Directories(LakeFileIO files, Path root) {
        this.files = files;
        this.root = root;
    }

    Path of(String database) {
        return child(root, database + DATABASE_SUFFIX);
    }

    Path of(String database, String table) {
        return child(of(database), table);
    }

    /** Returns a place out of sight, in which to build a table. */
    Path newStaging() {
        return child(root, CREATING + UUID.randomUUID());
    }

    /** Returns whether a path lies below the root, whose text may or may not end in a slash. */
    boolean contains(Path path) {
        return path.toString().startsWith(root.toString().replaceFirst("/$", "") + "/");
    }

    boolean isEmpty() {
        return list(root).isEmpty();
    }

    List<String> databases() {
        List<String> found = directoriesIn(root).stream()
                .filter(name -> name.endsWith(DATABASE_SUFFIX))
                .map(name -> name.substring(0, name.length() - DATABASE_SUFFIX.length()))
                .toList();
        boolean hasDefault = found.stream().anyMatch(Warehouse.DEFAULT_DATABASE::equalsIgnoreCase);
        return Stream.concat(found.stream(), hasDefault ? Stream.empty() : Stream.of(Warehouse.DEFAULT_DATABASE))
                .sorted()
                .toList();
    }

    /** Returns the names of all that lies in a database, without looking whether it is a table. */
    List<String> entries(String database) {
        return list(of(database));
    }

    List<String> tables(String database) {
        return directoriesIn(of(database)).stream()
                .filter(name -> hasSchema(of(database, name)))
                .sorted()
                .toList();
    }

    /** Returns whether a database has a table of this name in any case. */
    boolean hasTable(String database, String table) {
        return directoriesIn(of(database)).stream()
                .anyMatch(name -> name.equalsIgnoreCase(table) && hasSchema(of(database, name)));
    }

    /** Finds a table by names in any case. */
    Optional<Path> locate(String database, String table) {
        return Names.match(database, databases())
                .flatMap(spelled -> Names.match(table, tables(spelled)).map(name -> of(spelled, name)));
    }

    /** Returns whether a table has this as its latest schema, and no commit. */
    boolean isAsCreated(Path table, String schema) {
        return new TableHead(schema, null).equals(looking(table, () -> TableHead.read(files, table)));
    }

    /** Some stores go on listing a prefix for a while after its last object has gone. */
    boolean isEmptyPrefix(Path path) {
        return files.isObjectStore()
                && looking(
                        path,
                        () -> files.listFiles(path, true).length == 0 && (!files.exists(path) || files.isDir(path)));
    }

    /** Returns false if the source is gone or the target is taken. */
    boolean move(Path source, Path target) {
        try {
            return files.rename(source, target);
        } catch (IOException e) {
            throw new TarnException(ErrorKind.IO, "Cannot move %s: %s".formatted(source, FileFailures.reason(e)), e);
        }
    }

    /** Removes a table, which {@code what} names in messages. */
    void removeTable(Path directory, String what) {
        try {
            if (files.isObjectStore()) {
                new ObjectTables(files, directory).drop(true);
            } else {
                remove(directory, what);
            }
        } catch (IOException e) {
            throw new TarnException(
                    ErrorKind.IO, "Cannot drop all of %s: %s".formatted(what, FileFailures.reason(e)), e);
        }
    }

    void removeDatabase(String database) {
        if (files.isObjectStore()) {
            tables(database).forEach(table -> removeTable(of(database, table), "table " + table));
        }
        remove(of(database), "database " + database);
    }

    /** Leaves alone a table that a listing did not show, or that has been created since. */
    void removeEmptyDatabase(String database) {
        try {
            for (String hidden : files.listNames(of(database), ".")) {
                files.delete(of(database, hidden), true);
            }
            if (!files.removeIfEmpty(of(database))) {
                throw new TarnException(
                        ErrorKind.INVALID_STATEMENT,
                        "Database '%s' is not empty. Add CASCADE to drop it with all that it holds."
                                .formatted(database));
            }
        } catch (IOException e) {
            throw new TarnException(
                    ErrorKind.IO, "Cannot drop database %s: %s".formatted(database, FileFailures.reason(e)), e);
        }
    }

    /** Removes the remains of tables whose creation or removal has died. */
    void removeLeftovers() {
        try {
            if (files.isObjectStore()) {
                for (String database : databases()) {
                    for (String table : directoriesIn(of(database))) {
                        new ObjectTables(files, of(database, table)).finishDrop();
                    }
                }
                return;
            }
            for (String name : files.listNames(root, CREATING)) {
                // It is moved first, so that a creator which is only slow fails, and publishes no part of a table.
                if (isAbandoned(child(root, name))) {
                    move(child(root, name), newHidingPlace());
                }
            }
            for (String name : files.listNames(root, DROPPING)) {
                files.delete(child(root, name), true);
            }
        } catch (IOException e) {
            throw new TarnException(
                    ErrorKind.IO, "Cannot remove what is left in %s: %s".formatted(root, FileFailures.reason(e)), e);
        }
    }

    /** A creator announces its write after it has made the directory, and before any rows. It ends that just before the rename. */
    private boolean isAbandoned(Path staging) throws IOException {
        boolean hasRows = Stream.of(files.listFiles(staging, true))
                .anyMatch(file -> file.getPath().getParent().getName().startsWith("bucket-"));
        if (!hasRows
                || new TableLocks(files, staging)
                        .earliestStart(TableLocks.Activity.WRITING)
                        .isPresent()) {
            return false;
        }
        LockSupport.parkNanos(TIME_TO_RENAME.toNanos());
        return true;
    }

    private Path newHidingPlace() {
        return child(root, DROPPING + UUID.randomUUID());
    }

    /** Where it can be, the directory is first moved out of sight, so that no reader and no crash ever sees a part of it. */
    private void remove(Path directory, String what) {
        Path hidden = files.isObjectStore() ? directory : newHidingPlace();
        if (!files.isObjectStore() && !move(directory, hidden)) {
            throw new TarnException(ErrorKind.NOT_FOUND, "Another statement has just dropped or renamed " + what);
        }
        try {
            files.delete(hidden, true);
        } catch (IOException e) {
            throw new TarnException(
                    ErrorKind.IO,
                    "Dropped %s, but some of its files remain in %s: %s"
                            .formatted(what, hidden, FileFailures.reason(e)),
                    e);
        }
    }

    private List<String> list(Path directory) {
        return looking(directory, () -> files.listNames(directory));
    }

    private List<String> directoriesIn(Path directory) {
        return Stream.of(looking(directory, () -> files.listStatus(directory)))
                .filter(FileStatus::isDir)
                .map(entry -> entry.getPath().getName())
                .toList();
    }

    private boolean hasSchema(Path path) {
        return looking(path, () -> TableHead.exists(files, path));
    }

    private static <T extends @Nullable Object> T looking(Path path, SupplierWithIOException<T> look) {
        try {
            return look.get();
        } catch (IOException e) {
            throw new TarnException(ErrorKind.IO, "Cannot list %s: %s".formatted(path, FileFailures.reason(e)), e);
        }
    }
}
