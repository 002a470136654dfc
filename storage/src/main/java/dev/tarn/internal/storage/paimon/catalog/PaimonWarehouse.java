package dev.tarn.internal.storage.paimon.catalog;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.storage.catalog.JobFiles;
import dev.tarn.internal.storage.catalog.MaterializedViews;
import dev.tarn.internal.storage.catalog.Names;
import dev.tarn.internal.storage.catalog.Tables;
import dev.tarn.internal.storage.catalog.Views;
import dev.tarn.internal.storage.catalog.Warehouse;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.io.s3.S3Access;
import dev.tarn.internal.storage.paimon.capability.PaimonLakeTable;
import dev.tarn.internal.storage.paimon.fs.LakeFileIO;
import dev.tarn.internal.storage.paimon.fs.PaimonPaths;
import dev.tarn.internal.storage.paimon.replica.TableCopy;
import dev.tarn.internal.storage.paimon.schema.NewSchema;
import dev.tarn.internal.storage.paimon.table.Readers;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.write.NewTableWriter;
import dev.tarn.internal.storage.paimon.write.ProvisionalTableWriter;
import dev.tarn.internal.vector.data.failure.Suggestions;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.change.TableWrite;
import dev.tarn.internal.vector.table.change.WriteContext;
import dev.tarn.internal.vector.table.lake.LakeTable;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.paimon.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A Paimon filesystem warehouse. Thread-safe; its methods block, and looking at it writes nothing, unless it was told to {@link #recoverTables}.
 *
 * <p>Names match in any case. A path is only ever built from a name that was found in a directory or has passed {@link Names#checkNew}, so no name leads outside.
 */
public final class PaimonWarehouse implements Warehouse {

    /** What comes before the names of its tables: nothing, or the name that it is attached under and a dot. */
    private final String prefix;

    private final Path root;
    private final LakeFileIO files;
    private final Readers readers;
    private final FileSystems fileSystems;
    private final Directories directories;
    private final TableHeadCache pinned;

    /**
     * Opens a location, which may be empty or not exist yet.
     *
     * @param options those of a Paimon catalog that say how to reach it
     */
    public PaimonWarehouse(FileSystems fileSystems, String location, Map<String, String> options) {
        this("", Locations.root(location), fileSystems, options);
    }

    private PaimonWarehouse(String prefix, Path root, FileSystems fileSystems, Map<String, String> options) {
        this.prefix = prefix;
        this.root = root;
        this.fileSystems = fileSystems;
        this.readers = fileSystems.at(root, options);
        this.files = readers.files();
        this.directories = new Directories(files, root);
        this.pinned = new TableHeadCache(prefix, directories, readers);
    }

    @Override
    public void checkReach(Map<String, String> given, BiConsumer<String, Collection<String>> check) {
        CatalogProperties properties = new CatalogProperties(given);
        Set<String> others = new TreeSet<>(properties.options().keySet());
        others.removeAll(
                properties.kind().equals("filesystem") ? Set.of("warehouse", "metastore") : Set.of("warehouse"));
        check.accept(properties.options().getOrDefault("warehouse", ""), others);
    }

    @Override
    public Tables attach(String name, Map<String, String> given) {
        Names.checkNew("catalog", name);
        CatalogProperties properties = new CatalogProperties(given);
        if (!properties.kind().equals("filesystem")) {
            return new Metastore(name, properties, fileSystems);
        }
        PaimonWarehouse other = new PaimonWarehouse(name + ".", properties.root(), fileSystems, properties.options());
        if (pinned.recovers()) {
            other.recoverTables();
        }
        return other;
    }

    @Override
    public String location() {
        return root.toString();
    }

    @Override
    public boolean isRemote() {
        return files.isRemote();
    }

    @Override
    public Warehouse openBeside(String location, @Nullable String s3Endpoint) {
        return new PaimonWarehouse(
                fileSystems, location, s3Endpoint == null ? Map.of() : Map.of(S3Access.ENDPOINT, s3Endpoint));
    }

    @Override
    public boolean holds(LakeTable table) {
        TableDefinition definition = PaimonLakeTable.unwrap(table).definition();
        return definition.readers().files().equals(files) && directories.contains(definition.location());
    }

    @Override
    public Map<String, List<ByteSource>> dataFiles() {
        Map<String, List<ByteSource>> found = new LinkedHashMap<>();
        for (String database : databases()) {
            for (String table : tables(database)) {
                try {
                    pinned.pinExactly(database, table).ifPresent(each -> found.put(each.name(), each.files()));
                } catch (TarnException e) {
                    if (e.kind() != ErrorKind.UNSUPPORTED) {
                        throw e;
                    }
                }
            }
        }
        return found;
    }

    @Override
    public Copied replicate(
            Supplier<LakeTable> source, String database, String table, Executor io, Runnable checkCancelled) {
        Names.checkNew("table", table);
        String spelled = Names.match(table, directories.entries(database)).orElse(table);
        return new TableCopy(() -> PaimonLakeTable.unwrap(source.get()), readers, directories.of(database, spelled))
                .run(io, checkCancelled);
    }

    @Override
    public boolean isMissing() {
        return !files.isRemote() && directories.isEmpty();
    }

    /** From now on, the first use of a table completes any write whose process died between its two commits. */
    public void recoverTables() {
        pinned.startRecovering();
    }

    @Override
    public List<String> databases() {
        return directories.databases();
    }

    @Override
    public List<String> tables(String database) {
        return directories.tables(database(database));
    }

    @Override
    public Optional<LakeTable> pin(String database, String table) {
        return pinned.pin(database, table).map(PaimonLakeTable::new);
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
            return files.mkdirs(directories.of(name));
        } catch (IOException e) {
            throw new TarnException(
                    ErrorKind.IO, "Cannot create database '%s': %s".formatted(name, FileFailures.reason(e)), e);
        }
    }

    /** The table appears, with its rows, only when the writer commits. In an object store it can be seen, empty, meanwhile. */
    @Override
    public TableWrite beginCreate(
            String database, String table, TableSchema schema, @Nullable String comment, WriteContext context) {
        Names.checkNew("table", table);
        String spelled = database(database);
        String name = prefix + spelled + "." + table;
        if (views().find(spelled, table).isPresent()) {
            throw new TarnException(
                    ErrorKind.ALREADY_EXISTS, "%s is a view, so it cannot name a table.".formatted(name));
        }
        if (directories.hasTable(spelled, table)) {
            throw new TarnException(ErrorKind.ALREADY_EXISTS, "Table %s already exists".formatted(name));
        }
        if (files.isObjectStore()) {
            return createInPlace(
                    spelled, table, NewSchema.of(name, schema, comment).toString(), context);
        }
        TableDefinition staged =
                new TableDefinition(name, directories.newStaging(), NewSchema.of(name, schema, comment), readers);
        return new NewTableWriter(staged, directories.of(spelled, table), context);
    }

    private TableWrite createInPlace(String database, String table, String schema, WriteContext context) {
        Path location = directories.of(database, table);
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
        return new ProvisionalTableWriter(
                context, () -> pinned.pinExactly(database, table).orElseThrow(), () -> {
                    // Others could see it, and may have written to it or replaced it.
                    if (directories.isAsCreated(location, schema)) {
                        directories.removeTable(location, "table " + table);
                    }
                });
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
        if (!ifExists || directories.locate(database, table).isPresent()) {
            directories.removeTable(locateExisting(database, table), "table " + database + "." + table);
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
        boolean taken = directories
                .locate(spelled, newName)
                .filter(other -> !other.equals(source) || other.getName().equals(newName))
                .isPresent();
        if (taken
                || views().find(spelled, newName).isPresent()
                || !directories.move(source, directories.of(spelled, newName))) {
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
        Optional<String> entry = Stream.concat(directories.entries(spelled).stream(), views().names(spelled).stream())
                .filter(found -> !found.startsWith(".") && !directories.isEmptyPrefix(directories.of(spelled, found)))
                .sorted()
                .findFirst();
        if (entry.isPresent() && !cascade) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "Database '%s' is not empty: it holds '%s'. Add CASCADE to drop it with all that it holds."
                            .formatted(spelled, entry.get()));
        }
        if (cascade) {
            views().dropAll(spelled);
            directories.removeDatabase(spelled);
        } else {
            directories.removeEmptyDatabase(spelled);
        }
    }

    private Path locateExisting(String database, String table) {
        return directories
                .locate(database, table)
                .orElseThrow(() -> new TarnException(
                        ErrorKind.NOT_FOUND,
                        "There is no table '%s.%s'.%s"
                                .formatted(database, table, Suggestions.didYouMean(table, tables(database)))));
    }

    @Override
    public void removeLeftovers() {
        directories.removeLeftovers();
    }

    @Override
    public Views views() {
        return new Views(files.store(), PaimonPaths.locate(root));
    }

    @Override
    public JobFiles jobFiles() {
        return new JobFiles(files.store(), PaimonPaths.locate(root));
    }

    @Override
    public MaterializedViews materializedViews() {
        return new MaterializedViews(files.store(), PaimonPaths.locate(root));
    }

    /** Returns the estimated heap that the manifest cache takes. */
    public long manifestBytes() {
        return readers.manifests().bytes();
    }

    @Override
    public void close() {
        pinned.forgetAll();
    }
}
