package dev.tarn.internal.catalog;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.storage.catalog.Tables;
import dev.tarn.internal.storage.catalog.Views;
import dev.tarn.internal.storage.catalog.Warehouse;
import dev.tarn.internal.vector.data.failure.Suggestions;
import dev.tarn.internal.vector.table.lake.LakeTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;

/**
 * The engine's own warehouse, and the catalogs attached beside it. Everywhere else, a database of an attached catalog is
 * known as {@code catalog.database}. Thread-safe.
 */
public final class Catalogs implements AutoCloseable {
    private static final String OWN = "default_catalog";

    private final Warehouse own;
    private final ConcurrentNavigableMap<String, Tables> attached;

    /**
     * A database, which may not exist.
     *
     * @param prefix what qualifies the names of its catalog's databases
     */
    public record Place(Tables catalog, String prefix, String database) {
        public List<String> databases() {
            return catalog.databases().stream().map(name -> prefix + name).toList();
        }

        /** Returns the qualified name in its own spelling, or fails with a suggestion. */
        public String spelled() {
            return prefix + catalog.database(database);
        }

        public List<String> tables() {
            return catalog.tables(database);
        }

        /** Only a filesystem warehouse has a place for views. */
        public Optional<Views> views() {
            return catalog instanceof Warehouse warehouse ? Optional.of(warehouse.views()) : Optional.empty();
        }

        public List<String> viewNames() {
            return views().map(views -> views.names(catalog.database(database))).orElse(List.of());
        }
    }

    public Catalogs(Warehouse own) {
        this(own, new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER));
    }

    private Catalogs(Warehouse own, ConcurrentNavigableMap<String, Tables> attached) {
        this.own = own;
        this.attached = attached;
    }

    public Warehouse own() {
        return own;
    }

    /** Returns the same catalogs beside another warehouse. It needs no closing. */
    public Catalogs beside(Warehouse other) {
        return new Catalogs(other, attached);
    }

    /** Returns whether pinning a table of a database takes requests across the network. It asks nobody. */
    public boolean isRemote(String database) {
        Tables catalog = attached.getOrDefault(database.substring(0, Math.max(0, database.indexOf('.'))), own);
        return catalog instanceof Warehouse warehouse && warehouse.isRemote();
    }

    public Place find(String database) {
        int dot = database.indexOf('.');
        if (dot < 0) {
            return new Place(own, "", database);
        }
        String name = database.substring(0, dot);
        Map.Entry<String, Tables> entry = attached.ceilingEntry(name);
        if (entry != null && entry.getKey().equalsIgnoreCase(name)) {
            return new Place(entry.getValue(), entry.getKey() + ".", database.substring(dot + 1));
        }
        if (name.equalsIgnoreCase(OWN)) {
            return new Place(own, "", database.substring(dot + 1));
        }
        // Another engine may have put a dot in a database's name.
        if (own.databases().stream().anyMatch(database::equalsIgnoreCase)) {
            return new Place(own, "", database);
        }
        throw missing(name);
    }

    public Optional<LakeTable> pin(TableName name) {
        Place place = find(name.database());
        return place.catalog().pin(place.database(), name.table());
    }

    /** Lists the databases of all catalogs, the engine's own first. */
    public List<Place> allDatabases() {
        List<Place> all = new ArrayList<>();
        own.databases().forEach(database -> all.add(new Place(own, "", database)));
        attached.forEach((name, catalog) ->
                catalog.databases().forEach(database -> all.add(new Place(catalog, name + ".", database))));
        return all;
    }

    public List<String> names() {
        return Stream.concat(Stream.of(OWN), attached.keySet().stream()).toList();
    }

    public synchronized void attach(String name, Map<String, String> properties, boolean ifNotExists) {
        if (names().stream().noneMatch(name::equalsIgnoreCase)) {
            attached.put(name, own.attach(name, properties));
        } else if (!ifNotExists) {
            throw new TarnException(ErrorKind.ALREADY_EXISTS, "Catalog '%s' already exists".formatted(name));
        }
    }

    /** Forgets a catalog, and leaves its tables as they are. */
    public synchronized void detach(String name, boolean ifExists) {
        if (name.equalsIgnoreCase(OWN)) {
            throw new TarnException(ErrorKind.INVALID_STATEMENT, "The catalog '%s' cannot be dropped".formatted(OWN));
        }
        Tables detached = attached.remove(name);
        if (detached != null) {
            detached.close();
        } else if (!ifExists) {
            throw missing(name);
        }
    }

    private TarnException missing(String name) {
        return new TarnException(
                ErrorKind.NOT_FOUND,
                "There is no catalog '%s'.%s".formatted(name, Suggestions.didYouMean(name, names())));
    }

    @Override
    public synchronized void close() {
        attached.values().forEach(Tables::close);
        attached.clear();
    }
}
