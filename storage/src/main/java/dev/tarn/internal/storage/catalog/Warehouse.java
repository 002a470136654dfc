package dev.tarn.internal.storage.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.storage.deletion.DeletionVectors;
import dev.tarn.internal.storage.fs.FileFailures;
import dev.tarn.internal.storage.fs.LakeFileIO;
import dev.tarn.internal.storage.fs.LocalDiskIO;
import dev.tarn.internal.storage.manifest.ManifestCache;
import dev.tarn.internal.storage.merge.MergeCache;
import dev.tarn.internal.storage.parquet.ParquetFiles;
import dev.tarn.internal.storage.schema.NewSchema;
import dev.tarn.internal.storage.table.PaimonTable;
import dev.tarn.internal.storage.table.Readers;
import dev.tarn.internal.storage.table.TableDefinition;
import dev.tarn.internal.storage.write.NewTableWriter;
import dev.tarn.internal.storage.write.TableEditor;
import dev.tarn.internal.vector.failure.Suggestions;
import dev.tarn.internal.vector.scan.Table;
import dev.tarn.internal.vector.scan.TableSchema;
import dev.tarn.internal.vector.scan.TableWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.apache.paimon.Snapshot;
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

    private static final String DATABASE_SUFFIX = ".db";
    private static final long DEFAULT_MANIFEST_BYTES = 64 << 20;
    private static final int TABLES_REMEMBERED = 1024;

    /** What comes before the names of its tables: nothing, or the name that it is attached under and a dot. */
    private final String prefix;

    private final Path root;
    private final LakeFileIO files;
    private final Readers readers;
    private volatile boolean recovers;
    /** By database and table in their own spelling. */
    private final Cache<List<String>, Pinned> pinned = Caffeine.newBuilder()
            .maximumSize(TABLES_REMEMBERED)
            .executor(Runnable::run)
            .build();

    /** Opens a warehouse on any file system, with a limit on the heap that its manifest cache takes. */
    public Warehouse(
            LakeFileIO files, Path root, BlockCache blocks, ParquetFiles parquet, Executor io, long manifestBytes) {
        this(
                "",
                root,
                new Readers(
                        files,
                        new ManifestCache(manifestBytes, io),
                        parquet,
                        new DeletionVectors(blocks),
                        new MergeCache(),
                        io));
    }

    private Warehouse(String prefix, Path root, Readers readers) {
        this.prefix = prefix;
        this.root = root;
        this.files = readers.files();
        this.readers = readers;
    }

    /** Opens another catalog, which shares this one's caches. */
    public Tables attach(String name, Map<String, String> given) {
        Names.checkNew("catalog", name);
        CatalogProperties properties = new CatalogProperties(given);
        if (!properties.kind().equals("filesystem")) {
            return new Metastore(name, properties, readers);
        }
        Warehouse other = new Warehouse(name + ".", rootOf(properties.directory()), readers);
        other.recovers = recovers;
        return other;
    }

    /** Opens a local directory, which may be empty or not exist yet. The caches and the executor stay the caller's to close. */
    public static Warehouse open(
            java.nio.file.Path directory, LakeFileIO files, BlockCache blocks, ParquetFiles parquet, Executor io) {
        return new Warehouse(files, rootOf(directory), blocks, parquet, io, DEFAULT_MANIFEST_BYTES);
    }

    private static Path rootOf(java.nio.file.Path directory) {
        if (Files.exists(directory) && !Files.isDirectory(directory)) {
            throw new TarnException(ErrorKind.IO, "%s is a file, but a warehouse is a directory".formatted(directory));
        }
        Locations.checkNotInsideWarehouse(directory, DATABASE_SUFFIX);
        return LocalDiskIO.pathOf(directory);
    }

    /** From now on, the first use of a table completes any write whose process died between its two commits. */
    public void recoverTables() {
        recovers = true;
    }

    @Override
    public List<String> databases() {
        List<String> found = list(root).stream()
                .filter(name -> name.endsWith(DATABASE_SUFFIX) && isDirectory(child(root, name)))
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
        return list(directory).stream()
                .filter(name -> isTable(child(directory, name)))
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
            TableHead head = TableHead.read(files, location);
            if (head == null) {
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
            pinned.put(key, new Pinned(head, current));
            return known == null && recovers && recover(current) ? pinExactly(database, table) : Optional.of(current);
        } catch (IOException | RuntimeException e) {
            throw FileFailures.reading("the latest schema or snapshot of table %s in %s".formatted(name, location), e);
        }
    }

    private static boolean recover(PaimonTable table) {
        TableEditor editor = new TableEditor(table);
        try {
            return editor.isUnsettled() && editor.settle();
        } catch (TarnException e) {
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

    /** The table appears, with its rows, only when the writer commits. */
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
        TableDefinition staged = new TableDefinition(
                name, child(root, ".creating-" + UUID.randomUUID()), NewSchema.of(name, schema, comment), readers);
        return new NewTableWriter(staged, child(directory(spelled), table));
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
            remove(locateExisting(database, table), "table " + database + "." + table);
        }
    }

    @Override
    public synchronized void renameTable(String database, String table, String newDatabase, String newName) {
        Path source = locateExisting(database, table);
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
                .filter(found -> !found.startsWith("."))
                .sorted()
                .findFirst();
        if (entry.isPresent() && !cascade) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "Database '%s' is not empty: it holds '%s'. Add CASCADE to drop it with all that it holds."
                            .formatted(spelled, entry.get()));
        }
        views().dropAll(spelled);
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

    /** The directory is first moved out of sight, so that no reader and no crash ever sees a part of it. */
    private void remove(Path directory, String what) {
        Path hidden = child(root, ".dropping-" + UUID.randomUUID());
        if (!move(directory, hidden)) {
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

    /** Returns the estimated heap that the manifest cache takes. */
    public long manifestBytes() {
        return readers.manifests().bytes();
    }

    private boolean hasTable(String database, String table) {
        Path directory = directory(database);
        return list(directory).stream()
                .anyMatch(name -> name.equalsIgnoreCase(table) && isTable(child(directory, name)));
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

    private boolean isDirectory(Path path) {
        return looking(path, () -> files.exists(path) && files.isDir(path));
    }

    private boolean isTable(Path path) {
        return isDirectory(path) && looking(path, () -> TableHead.exists(files, path));
    }

    private static <T> T looking(Path path, SupplierWithIOException<T> look) {
        try {
            return look.get();
        } catch (IOException e) {
            throw new TarnException(ErrorKind.IO, "Cannot list %s: %s".formatted(path, FileFailures.reason(e)), e);
        }
    }

    @Override
    public void close() {
        pinned.invalidateAll();
        if (prefix.isEmpty()) {
            readers.manifests().clear();
        }
    }

    private record Pinned(TableHead head, PaimonTable table) {}
}
