package dev.tarn.internal.storage.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.fs.FileFailures;
import dev.tarn.internal.storage.fs.LakeFileIO;
import dev.tarn.internal.storage.replica.ReplicaMark;
import dev.tarn.internal.storage.replica.TableCopy;
import dev.tarn.internal.storage.schema.NewSchema;
import dev.tarn.internal.storage.table.PaimonTable;
import dev.tarn.internal.storage.table.Readers;
import dev.tarn.internal.storage.table.TableDefinition;
import dev.tarn.internal.storage.write.NewTableWriter;
import dev.tarn.internal.storage.write.ProvisionalTableWriter;
import dev.tarn.internal.storage.write.TableEditor;
import dev.tarn.internal.vector.failure.Suggestions;
import dev.tarn.internal.vector.scan.Table;
import dev.tarn.internal.vector.scan.TableSchema;
import dev.tarn.internal.vector.scan.TableWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.paimon.Snapshot;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;
import org.apache.paimon.utils.SupplierWithIOException;
import org.jspecify.annotations.Nullable;

/**
 * A Paimon filesystem warehouse. Thread-safe; its methods block, and looking at it writes nothing, unless it was told to {@link #recoverTables}.
 *
 * <p>Names match in any case. A path is only ever built from a name that was found in a directory or has passed {@link Names#checkNew}, so no name leads outside.
 */
public final class Warehouse implements Tables {
    /** This database exists even while it has no directory. */
    public static final String DEFAULT_DATABASE = "default";

    static final String DATABASE_SUFFIX = ".db";
    private static final int TABLES_REMEMBERED = 1024;

    /** What comes before the names of its tables: nothing, or the name that it is attached under and a dot. */
    private final String prefix;

    private final Path root;
    private final LakeFileIO files;
    private final Readers readers;
    private final FileSystems fileSystems;
    private volatile boolean recovers;
    /** By database and table in their own spelling. */
    private final Cache<List<String>, Pinned> pinned = Caffeine.newBuilder()
            .maximumSize(TABLES_REMEMBERED)
            .executor(Runnable::run)
            .build();

    /**
     * Opens a location, which may be empty or not exist yet.
     *
     * @param options those of a Paimon catalog that say how to reach it
     */
    public Warehouse(FileSystems fileSystems, String location, Map<String, String> options) {
        this("", Locations.root(location), fileSystems, options);
    }

    private Warehouse(String prefix, Path root, FileSystems fileSystems, Map<String, String> options) {
        this.prefix = prefix;
        this.root = root;
        this.fileSystems = fileSystems;
        this.readers = fileSystems.at(root, options);
        this.files = readers.files();
    }

    /** Shows {@code check} a catalog's location, and the names of any properties that could lead elsewhere. */
    public static void checkReach(Map<String, String> given, BiConsumer<String, Collection<String>> check) {
        CatalogProperties properties = new CatalogProperties(given);
        Set<String> others = new TreeSet<>(properties.options().keySet());
        others.removeAll(
                properties.kind().equals("filesystem") ? Set.of("warehouse", "metastore") : Set.of("warehouse"));
        check.accept(properties.options().getOrDefault("warehouse", ""), others);
    }

    /** Opens another catalog, which shares this one's caches. */
    public Tables attach(String name, Map<String, String> given) {
        Names.checkNew("catalog", name);
        CatalogProperties properties = new CatalogProperties(given);
        if (!properties.kind().equals("filesystem")) {
            return new Metastore(name, properties, fileSystems);
        }
        Warehouse other = new Warehouse(name + ".", properties.root(), fileSystems, properties.options());
        other.recovers = recovers;
        return other;
    }

    public String location() {
        return root.toString();
    }

    public boolean isRemote() {
        return files.isRemote();
    }

    public boolean holds(TableDefinition table) {
        return table.files().equals(files) && table.location().toString().startsWith(root.toString());
    }

    /** Returns all tables as they are now, but for those that cannot be read. */
    public List<PaimonTable> readableTables() {
        List<PaimonTable> found = new ArrayList<>();
        for (String database : databases()) {
            for (String table : tables(database)) {
                try {
                    pinExactly(database, table).map(PaimonTable.class::cast).ifPresent(found::add);
                } catch (TarnException e) {
                    if (e.kind() != ErrorKind.UNSUPPORTED) {
                        throw e;
                    }
                }
            }
        }
        return found;
    }

    /** Prepares to copy a table into a database of this warehouse, given in its own spelling. */
    public TableCopy copyOf(Supplier<PaimonTable> source, String database, String table) {
        Names.checkNew("table", table);
        return new TableCopy(
                source,
                readers,
                child(
                        directory(database),
                        Names.match(table, list(directory(database))).orElse(table)));
    }

    /** Returns whether it is a local directory that is missing or empty, as when its disk is not mounted. */
    public boolean isMissing() {
        return !files.isRemote() && list(root).isEmpty();
    }

    /** From now on, the first use of a table completes any write whose process died between its two commits. */
    public void recoverTables() {
        recovers = true;
    }

    @Override
    public List<String> databases() {
        List<String> found = directoriesIn(root).stream()
                .filter(name -> name.endsWith(DATABASE_SUFFIX))
                .map(name -> name.substring(0, name.length() - DATABASE_SUFFIX.length()))
                .toList();
        boolean hasDefault = found.stream().anyMatch(DEFAULT_DATABASE::equalsIgnoreCase);
        return Stream.concat(found.stream(), hasDefault ? Stream.empty() : Stream.of(DEFAULT_DATABASE))
                .sorted()
                .toList();
    }

    @Override
    public List<String> tables(String database) {
        Path directory = directory(database(database));
        return directoriesIn(directory).stream()
                .filter(name -> hasSchema(child(directory, name)))
                .sorted()
                .toList();
    }

    @Override
    public Optional<Table> pin(String database, String table) {
        Pinned known = pinned.getIfPresent(List.of(database, table));
        Optional<Table> again = known == null ? Optional.empty() : pinExactly(database, table);
        if (again.isPresent()) {
            return again;
        }
        return Names.match(database, databases())
                .flatMap(spelled ->
                        Names.match(table, list(directory(spelled))).flatMap(name -> pinExactly(spelled, name)));
    }

    private Optional<Table> pinExactly(String database, String table) {
        List<String> key = List.of(database, table);
        String name = prefix + database + "." + table;
        Pinned known = pinned.getIfPresent(key);
        Path location = known == null
                ? child(directory(database), table)
                : known.table().definition().location();
        try {
            TableHead head = known != null && files.isRemote()
                    ? HeadCheck.read(
                            files,
                            location,
                            known.table().snapshotId(),
                            known.table().definition().stored().id())
                    : TableHead.read(files, location);
            if (head == null || (head.snapshot() == null && ReplicaMark.awaitsFirstSnapshot(files, location))) {
                pinned.invalidate(key);
                return Optional.empty();
            }
            if (known != null && known.head().equals(head)) {
                return Optional.of(known.table());
            }
            TableDefinition definition = known != null && known.head().schema().equals(head.schema())
                    ? known.table().definition()
                    : new TableDefinition(
                            name, location, org.apache.paimon.schema.TableSchema.fromJson(head.schema()), readers);
            PaimonTable current =
                    new PaimonTable(definition, head.snapshot() == null ? null : Snapshot.fromJson(head.snapshot()));
            if (current.snapshot() != null
                    && current.snapshot().schemaId() > definition.stored().id()) {
                // Only requests that ran side by side can have seen this.
                pinned.invalidate(key);
                if (known != null) {
                    return pinExactly(database, table);
                }
            }
            pinned.put(key, new Pinned(head, current));
            return known == null && recovers && recover(current) ? pinExactly(database, table) : Optional.of(current);
        } catch (IOException | RuntimeException e) {
            throw FileFailures.reading("the latest schema or snapshot of table %s in %s".formatted(name, location), e);
        }
    }

    private static boolean recover(PaimonTable table) {
        TableEditor editor = new TableEditor(table);
        try {
            // A commit of its own would end a replica's replication, and the next copy brings the source's.
            return editor.isUnsettled()
                    && !ReplicaMark.isUntouched(
                            table.definition().files(), table.definition().location(), table.snapshot())
                    && editor.settle();
        } catch (IOException | TarnException e) {
            // The files may not be ours to write. The table is still sound without the hidden rows.
            return false;
        }
    }

    @Override
    public synchronized boolean createDatabase(String name, boolean ifNotExists) {
        Names.checkNew("database", name);
        if (databases().stream().anyMatch(name::equalsIgnoreCase)) {
            if (ifNotExists) {
                return false;
            }
            throw new TarnException(ErrorKind.ALREADY_EXISTS, "Database '%s' already exists".formatted(name));
        }
        if (name.equalsIgnoreCase("sys")) {
            throw new TarnException(ErrorKind.INVALID_STATEMENT, "Paimon keeps the database name 'sys' for itself");
        }
        try {
            return files.mkdirs(directory(name));
        } catch (IOException e) {
            throw new TarnException(
                    ErrorKind.IO, "Cannot create database '%s': %s".formatted(name, FileFailures.reason(e)), e);
        }
    }

    /** The table appears, with its rows, only when the writer commits. In an object store it can be seen, empty, meanwhile. */
    @Override
    public TableWriter createTableAs(String database, String table, TableSchema schema, @Nullable String comment) {
        Names.checkNew("table", table);
        String spelled = database(database);
        String name = prefix + spelled + "." + table;
        if (views().find(spelled, table).isPresent()) {
            throw new TarnException(
                    ErrorKind.ALREADY_EXISTS, "%s is a view, so it cannot name a table.".formatted(name));
        }
        if (hasTable(spelled, table)) {
            throw new TarnException(ErrorKind.ALREADY_EXISTS, "Table %s already exists".formatted(name));
        }
        if (files.isObjectStore()) {
            return createInPlace(
                    spelled, table, NewSchema.of(name, schema, comment).toString());
        }
        TableDefinition staged = new TableDefinition(
                name, child(root, ".creating-" + UUID.randomUUID()), NewSchema.of(name, schema, comment), readers);
        return new NewTableWriter(staged, child(directory(spelled), table));
    }

    private TableWriter createInPlace(String database, String table, String schema) {
        Path location = child(directory(database), table);
        try {
            if (!new ObjectTables(files, location).create(schema)) {
                throw new TarnException(
                        ErrorKind.ALREADY_EXISTS,
                        "Table %s%s.%s already exists, or other files are in its place at %s"
                                .formatted(prefix, database, table, location));
            }
        } catch (IOException e) {
            throw FileFailures.writing(prefix + database + "." + table, e);
        }
        return new ProvisionalTableWriter(() -> pinExactly(database, table).orElseThrow(), () -> {
            // Others could see it, and may have written to it or replaced it.
            if (new TableHead(schema, null).equals(looking(location, () -> TableHead.read(files, location)))) {
                removeTable(location, "table " + table);
            }
        });
    }

    /** Starts to add rows to a table from {@link #pin}, in the schema that it was pinned with. */
    public TableWriter insertInto(Table table) {
        return new TableEditor(table).insert();
    }

    @Override
    public void dropTable(String database, String table, boolean ifExists) {
        if (Names.match(database, databases())
                .flatMap(spelled -> views().find(spelled, table))
                .isPresent()) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "%s%s.%s is a view. Use DROP VIEW.".formatted(prefix, database, table));
        }
        if (!ifExists || locate(database, table).isPresent()) {
            removeTable(locateExisting(database, table), "table " + database + "." + table);
        }
    }

    @Override
    public synchronized void renameTable(String database, String table, String newDatabase, String newName) {
        Path source = locateExisting(database, table);
        if (files.isObjectStore()) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    "An object store cannot rename a table in one step. Use CREATE TABLE … AS SELECT, and drop the old one.");
        }
        Names.checkNew("table", newName);
        String spelled = database(newDatabase);
        boolean taken = locate(spelled, newName)
                .filter(other -> !other.equals(source) || other.getName().equals(newName))
                .isPresent();
        if (taken || views().find(spelled, newName).isPresent() || !move(source, child(directory(spelled), newName))) {
            throw new TarnException(ErrorKind.ALREADY_EXISTS, "Table %s.%s already exists".formatted(spelled, newName));
        }
    }

    @Override
    public synchronized void dropDatabase(String name, boolean ifExists, boolean cascade) {
        if (ifExists && Names.match(name, databases()).isEmpty()) {
            return;
        }
        String spelled = database(name);
        if (spelled.equalsIgnoreCase(DEFAULT_DATABASE)) {
            throw new TarnException(ErrorKind.INVALID_STATEMENT, "The database 'default' cannot be dropped");
        }
        Optional<String> entry = Stream.concat(list(directory(spelled)).stream(), views().names(spelled).stream())
                .filter(found -> !found.startsWith(".") && !isEmptyPrefix(child(directory(spelled), found)))
                .sorted()
                .findFirst();
        if (entry.isPresent() && !cascade) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "Database '%s' is not empty: it holds '%s'. Add CASCADE to drop it with all that it holds."
                            .formatted(spelled, entry.get()));
        }
        views().dropAll(spelled);
        if (files.isObjectStore()) {
            tables(spelled).forEach(table -> removeTable(child(directory(spelled), table), "table " + table));
        }
        remove(directory(spelled), "database " + spelled);
    }

    private Optional<Path> locate(String database, String table) {
        return Names.match(database, databases())
                .flatMap(spelled -> Names.match(table, tables(spelled)).map(name -> child(directory(spelled), name)));
    }

    private Path locateExisting(String database, String table) {
        return locate(database, table)
                .orElseThrow(() -> new TarnException(
                        ErrorKind.NOT_FOUND,
                        "There is no table '%s.%s'.%s"
                                .formatted(database, table, Suggestions.didYouMean(table, tables(database)))));
    }

    private void removeTable(Path directory, String what) {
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

    /** Some stores go on listing a prefix for a while after its last object has gone. */
    private boolean isEmptyPrefix(Path path) {
        return files.isObjectStore() && hasNoFiles(path);
    }

    private boolean hasNoFiles(Path path) {
        return looking(
                path, () -> files.listFiles(path, true).length == 0 && (!files.exists(path) || files.isDir(path)));
    }

    /** Where it can be, the directory is first moved out of sight, so that no reader and no crash ever sees a part of it. */
    private void remove(Path directory, String what) {
        Path hidden = files.isObjectStore() ? directory : child(root, ".dropping-" + UUID.randomUUID());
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

    private boolean move(Path source, Path target) {
        try {
            return files.rename(source, target);
        } catch (IOException e) {
            throw new TarnException(ErrorKind.IO, "Cannot move %s: %s".formatted(source, FileFailures.reason(e)), e);
        }
    }

    public Views views() {
        return new Views(files, root);
    }

    public JobFiles jobFiles() {
        return new JobFiles(files, root);
    }

    public MaterializedViews materializedViews() {
        return new MaterializedViews(files, root);
    }

    /** Returns the estimated heap that the manifest cache takes. */
    public long manifestBytes() {
        return readers.manifests().bytes();
    }

    private boolean hasTable(String database, String table) {
        Path directory = directory(database);
        return directoriesIn(directory).stream()
                .anyMatch(name -> name.equalsIgnoreCase(table) && hasSchema(child(directory, name)));
    }

    private Path directory(String database) {
        return child(root, database + DATABASE_SUFFIX);
    }

    /** Unlike Paimon's constructor from text, this takes no colon for the end of a scheme. */
    static Path child(Path directory, String name) {
        return new Path(directory, new Path(null, null, "./" + name));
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

    @Override
    public void close() {
        pinned.invalidateAll();
    }

    private record Pinned(TableHead head, PaimonTable table) {}
}
