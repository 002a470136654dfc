package dev.tarn.internal.storage.catalog;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.Location;
import dev.tarn.internal.storage.io.VersionedJson;
import dev.tarn.internal.vector.table.view.View;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The views of a warehouse, for which Paimon's filesystem catalog has no place. Each is a small JSON file, {@code
 * _tarn/views/<database>/<view>.json}, with both names in lower case. Nothing is cached or locked: a file appears,
 * changes and goes in one step.
 */
public final class Views {
    private static final int VERSION = 1;
    private static final String SUFFIX = ".json";

    private final FileStore files;
    private final Location root;

    /** The contents of a file, which says whether replication wrote it. */
    record Stored(
            int version, String name, String currentDatabase, List<String> columns, String sql, boolean replica) {}

    public Views(FileStore files, Location warehouse) {
        this.files = files;
        this.root = warehouse.child("_tarn").child("views");
    }

    /** Returns a view as it is now. Names match in any case. */
    public Optional<View> find(String database, String name) {
        return Names.isValid(database) && Names.isValid(name) ? read(file(database, name)) : Optional.empty();
    }

    /** Lists the views of a database that exists, sorted. */
    public List<String> names(String database) {
        Location directory = directory(database);
        try {
            return files.listNames(directory, "").stream()
                    .filter(name -> name.endsWith(SUFFIX))
                    .flatMap(name -> read(directory.child(name)).stream())
                    .map(View::name)
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw FileFailures.reading("the views in " + directory, e);
        }
    }

    /** Stores a view in a database that exists, and returns false if it may not replace the one that is there. */
    public boolean create(String database, View view, boolean replace) {
        return store(database, view, replace, false);
    }

    /** Stores a copy of another warehouse's view, in place of an earlier copy but never of a view that was made here. */
    public void replicate(String database, View view) {
        Location file = file(database, view.name());
        try {
            String json = files.readIfExists(file);
            if (json != null && !parse(json, file).replica()) {
                throw new TarnException(
                        ErrorKind.ALREADY_EXISTS,
                        "Cannot replicate view %s.%s: the target has its own of that name."
                                .formatted(database, view.name()));
            }
        } catch (IOException e) {
            throw FileFailures.changing(file, e);
        }
        store(database, view, true, true);
    }

    private boolean store(String database, View view, boolean replace, boolean replica) {
        Names.checkNew("view", view.name());
        Location file = file(database, view.name());
        String json = VersionedJson.write(
                new Stored(VERSION, view.name(), view.currentDatabase(), view.columns(), view.sql(), replica));
        try {
            if (replace) {
                files.put(file, json);
            }
            return replace || files.putIfAbsent(file, json);
        } catch (IOException e) {
            throw FileFailures.changing(file, e);
        }
    }

    /** Removes a view, and returns false if there is none. */
    public boolean drop(String database, String name) {
        return Names.isValid(database) && Names.isValid(name) && delete(file(database, name));
    }

    public void dropAll(String database) {
        delete(directory(database));
    }

    private boolean delete(Location path) {
        try {
            return files.deleteAll(path);
        } catch (IOException e) {
            throw FileFailures.changing(path, e);
        }
    }

    private Optional<View> read(Location file) {
        try {
            String json = files.readIfExists(file);
            return json == null ? Optional.empty() : Optional.of(viewOf(parse(json, file)));
        } catch (IOException | RuntimeException e) {
            throw FileFailures.reading("the view in " + file, e);
        }
    }

    private static Stored parse(String json, Location file) throws IOException {
        return VersionedJson.read(json, VERSION, Stored.class, "The view in " + file);
    }

    private static View viewOf(Stored stored) {
        return new View(
                requireNonNull(stored.name(), "no name"),
                requireNonNull(stored.currentDatabase(), "no currentDatabase"),
                requireNonNull(stored.columns(), "no columns"),
                requireNonNull(stored.sql(), "no sql"));
    }

    private Location directory(String database) {
        return root.child(database.toLowerCase(Locale.ROOT));
    }

    private Location file(String database, String name) {
        return directory(database).child(name.toLowerCase(Locale.ROOT) + SUFFIX);
    }
}
