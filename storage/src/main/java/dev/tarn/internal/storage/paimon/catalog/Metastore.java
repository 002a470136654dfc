package dev.tarn.internal.storage.paimon.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.catalog.Names;
import dev.tarn.internal.storage.catalog.Tables;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.capability.PaimonLakeTable;
import dev.tarn.internal.storage.paimon.option.EffectiveOptions;
import dev.tarn.internal.storage.paimon.option.OptionChange;
import dev.tarn.internal.storage.paimon.option.OptionRule;
import dev.tarn.internal.storage.paimon.schema.NewSchema;
import dev.tarn.internal.storage.paimon.table.Generation;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.Readers;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.write.ProvisionalTableWriter;
import dev.tarn.internal.vector.data.failure.Suggestions;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.change.TableWrite;
import dev.tarn.internal.vector.table.change.WriteContext;
import dev.tarn.internal.vector.table.lake.LakeTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.paimon.Snapshot;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.jdbc.JdbcCatalog;
import org.apache.paimon.jdbc.JdbcCatalogFactory;
import org.apache.paimon.jdbc.JdbcClientPool;
import org.apache.paimon.jdbc.JdbcUtils;
import org.apache.paimon.options.CatalogOptions;
import org.apache.paimon.options.Options;
import org.apache.paimon.rest.RESTCatalog;
import org.apache.paimon.schema.FileSystemSchemaManager;
import org.apache.paimon.schema.SchemaManager;
import org.apache.paimon.table.CatalogEnvironment;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.utils.IOUtils;
import org.apache.paimon.utils.SnapshotManager;
import org.jspecify.annotations.Nullable;

/** Paimon's JDBC or REST catalog. It says which tables there are and where; we read and write their files as any others. */
final class Metastore implements Tables {
    private static final int TABLES_REMEMBERED = 1024;

    private final String name;
    private final CatalogProperties properties;
    private final FileSystems fileSystems;
    private final Catalog catalog;
    private final Cache<Identifier, TableDefinition> definitions = Caffeine.newBuilder()
            .maximumSize(TABLES_REMEMBERED)
            .executor(Runnable::run)
            .build();

    Metastore(String name, CatalogProperties properties, FileSystems fileSystems) {
        this.name = name;
        this.properties = properties;
        this.fileSystems = fileSystems;
        properties.required("uri");
        this.catalog = asking(() -> {
            CatalogContext context = CatalogContext.create(Options.fromMap(properties.options()));
            return properties.kind().equals("rest") ? new RESTCatalog(context) : openJdbc(context);
        });
    }

    /**
     * Paimon looks for its table of locks with a cursor that it never closes, and on SQLite that keeps every other process
     * from writing. So we have it look on a connection that we can close.
     */
    private Catalog openJdbc(CatalogContext context) throws SQLException, InterruptedException {
        Options options = context.options();
        boolean locks = options.get(CatalogOptions.LOCK_ENABLED);
        if (locks) {
            try (JdbcClientPool once = new JdbcClientPool(1, options.get(CatalogOptions.URI), options.toMap())) {
                JdbcUtils.createDistributedLockTable(once, options);
            }
        }
        options.set(CatalogOptions.LOCK_ENABLED, false);
        Catalog opened = new JdbcCatalogFactory()
                .create(fileSystems.at(properties.root(), properties.options()).files(), properties.root(), context);
        options.set(CatalogOptions.LOCK_ENABLED, locks);
        return opened;
    }

    @Override
    public List<String> databases() {
        return asking(catalog::listDatabases).stream().sorted().toList();
    }

    @Override
    public List<String> tables(String database) {
        return list(database(database));
    }

    private List<String> list(String database) {
        return asking(() -> catalog.listTables(database)).stream().sorted().toList();
    }

    private Optional<Identifier> find(String database, String table) {
        return Names.match(database, databases())
                .flatMap(spelled -> Names.match(table, list(spelled)).map(found -> Identifier.create(spelled, found)));
    }

    private Identifier findExisting(String database, String table) {
        return find(database, table)
                .orElseThrow(() -> new TarnException(
                        ErrorKind.NOT_FOUND,
                        "There is no table '%s.%s.%s'.%s"
                                .formatted(name, database, table, Suggestions.didYouMean(table, tables(database)))));
    }

    @Override
    public Optional<LakeTable> pin(String database, String table) {
        return find(database, table).map(found -> new PaimonLakeTable(asking(() -> pin(found))));
    }

    private PaimonTable pin(Identifier identifier) throws Catalog.TableNotExistException {
        String fullName = name + "." + identifier.getFullName();
        if (!(catalog.getTable(identifier) instanceof FileStoreTable table)) {
            throw new TarnException(ErrorKind.UNSUPPORTED, "%s is not a Paimon data table.".formatted(fullName));
        }
        // A server may declare options that the schema file lacks, such as that it filters each user's rows.
        new EffectiveOptions(table.options()).checkReadable(fullName);
        Readers readers = fileSystems.at(table.location(), properties.options());
        // The snapshot first, so that the schema is at least as new as any of its files.
        CatalogEnvironment keeper = table.catalogEnvironment();
        SnapshotManager snapshots = keeper.supportsVersionManagement()
                ? table.snapshotManager()
                : new SnapshotManager(readers.files(), table.location(), null, null, null);
        Snapshot snapshot = snapshots.latestSnapshot();
        SchemaManager schemas = new FileSystemSchemaManager(readers.files(), table.location());
        var schema = Generation.schemaFor(snapshot, schemas.latestOrThrow("it has no schema"), schemas::schema);
        // If the ids differ, the table was altered between the two looks.
        if (properties.kind().equals("rest") && table.schema().id() == schema.id()) {
            checkSameRules(fullName, OptionChange.between(schema, table.schema()));
        }
        TableDefinition known = definitions.getIfPresent(identifier);
        if (known == null
                || !known.location().equals(table.location())
                || !known.stored().toString().equals(schema.toString())) {
            known = new TableDefinition(
                    fullName,
                    table.location(),
                    schema,
                    readers,
                    keeper.supportsVersionManagement() ? keeper : onlyLocking(keeper));
            definitions.put(identifier, known);
        }
        return new PaimonTable(known, snapshot);
    }

    /** Other engines go by the catalog's options, and we by those of the schema file. */
    private static void checkSameRules(String table, List<OptionChange> differences) {
        for (OptionChange difference : differences) {
            if (difference.rule().decidesRows() && difference.alter() != OptionRule.Alter.ANY) {
                throw new TarnException(
                        ErrorKind.UNSUPPORTED,
                        "The catalog and the schema file of table %s disagree about the option '%s', which decides its rows."
                                .formatted(table, difference.key()));
            }
        }
    }

    /** Flink publishes a snapshot by a rename that would overwrite ours, so both must do it under the catalog's lock. */
    private static CatalogEnvironment onlyLocking(CatalogEnvironment catalog) {
        return new CatalogEnvironment(
                catalog.identifier(), null, null, catalog.lockFactory(), catalog.lockContext(), null, false, false);
    }

    @Override
    public boolean createDatabase(String database, boolean ifNotExists) {
        Names.checkNew("database", database);
        boolean exists = Names.match(database, databases()).isPresent();
        if (exists && !ifNotExists) {
            throw new TarnException(
                    ErrorKind.ALREADY_EXISTS, "Database '%s.%s' already exists".formatted(name, database));
        }
        if (!exists) {
            telling(() -> catalog.createDatabase(database, ifNotExists));
        }
        return !exists;
    }

    /** A metastore has no hidden tables, so this one can be seen, empty, while its rows are written. */
    @Override
    public TableWrite beginCreate(
            String database, String table, TableSchema schema, @Nullable String comment, WriteContext context) {
        Names.checkNew("table", table);
        Identifier identifier = Identifier.create(database(database), table);
        String fullName = name + "." + identifier.getFullName();
        if (find(database, table).isPresent()) {
            throw new TarnException(ErrorKind.ALREADY_EXISTS, "Table %s already exists".formatted(fullName));
        }
        if (!schema.newIndexes().isEmpty() && catalog.supportsVersionManagement()) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    "An index is not supported on table %s, because it is in a REST catalog.".formatted(fullName));
        }
        var checked = NewSchema.of(fullName, schema, comment);
        telling(() -> catalog.createTable(identifier, checked.toSchema(), false));
        return new ProvisionalTableWriter(
                context, () -> asking(() -> pin(identifier)), () -> telling(() -> catalog.dropTable(identifier, true)));
    }

    @Override
    public void dropTable(String database, String table, boolean ifExists) {
        if (!ifExists || find(database, table).isPresent()) {
            telling(() -> catalog.dropTable(findExisting(database, table), ifExists));
        }
    }

    @Override
    public void renameTable(String database, String table, String newDatabase, String newName) {
        Names.checkNew("table", newName);
        telling(() -> catalog.renameTable(
                findExisting(database, table), Identifier.create(database(newDatabase), newName), false));
    }

    @Override
    public void dropDatabase(String database, boolean ifExists, boolean cascade) {
        if (!ifExists || Names.match(database, databases()).isPresent()) {
            telling(() -> catalog.dropDatabase(database(database), ifExists, cascade));
        }
    }

    private interface Order {
        void give() throws Exception;
    }

    private void telling(Order order) {
        asking(() -> {
            order.give();
            return true;
        });
    }

    /** The failure itself is left out, since its message may hold a password. */
    private <T> T asking(Callable<T> question) {
        try {
            return question.call();
        } catch (TarnException e) {
            throw e;
        } catch (Exception e) {
            throw new TarnException(
                    kindOf(e), "Catalog %s: %s".formatted(name, properties.withoutSecrets(FileFailures.reason(e))));
        }
    }

    private static ErrorKind kindOf(Exception failure) {
        if (failure instanceof Catalog.TableAlreadyExistException
                || failure instanceof Catalog.DatabaseAlreadyExistException) {
            return ErrorKind.ALREADY_EXISTS;
        }
        if (failure instanceof Catalog.TableNotExistException || failure instanceof Catalog.DatabaseNotExistException) {
            return ErrorKind.NOT_FOUND;
        }
        return failure instanceof Catalog.DatabaseNotEmptyException ? ErrorKind.INVALID_STATEMENT : ErrorKind.IO;
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(catalog);
        if (catalog instanceof JdbcCatalog jdbc) {
            int connections = Options.fromMap(properties.options()).get(CatalogOptions.CLIENT_POOL_SIZE);
            // Two that each held some of the connections would wait for each other.
            synchronized (Metastore.class) {
                IOUtils.closeQuietly(() -> disconnect(jdbc.getConnections(), connections));
            }
        }
    }

    /**
     * Paimon keeps one pool for all catalogs with the same properties, until the JVM ends. So we close its connections and
     * leave it open: whoever else uses it connects again.
     */
    private static void disconnect(JdbcClientPool pool, int connections) throws SQLException {
        try {
            if (connections > 0) {
                pool.execute(connection -> {
                    connection.close();
                    disconnect(pool, connections - 1);
                });
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
