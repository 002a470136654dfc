package dev.tarn.internal.storage.catalog;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.failure.Suggestions;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.change.TableWrite;
import dev.tarn.internal.vector.table.change.WriteContext;
import dev.tarn.internal.vector.table.lake.LakeTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The databases and tables of one catalog. Names match in any case. Thread-safe; its methods block. */
public interface Tables extends AutoCloseable {
    /** Lists the databases, sorted. */
    List<String> databases();

    /** Returns a database's name in its own spelling, or fails with a suggestion. */
    default String database(String name) {
        List<String> databases = databases();
        return Names.match(name, databases)
                .orElseThrow(() -> new TarnException(
                        ErrorKind.NOT_FOUND,
                        "Database '%s' does not exist.%s".formatted(name, Suggestions.didYouMean(name, databases))));
    }

    /** Lists the tables of a database that exists, sorted. */
    List<String> tables(String database);

    /** Returns a table as it is now, or nothing if it or its database is missing. */
    Optional<LakeTable> pin(String database, String table);

    /** Creates a database, and returns false if it was allowed to exist and does. */
    boolean createDatabase(String name, boolean ifNotExists);

    /** Creates an empty table, and returns false if it was allowed to exist and does. */
    default boolean createTable(
            String database,
            String table,
            TableSchema schema,
            @Nullable String comment,
            boolean ifNotExists,
            WriteContext context) {
        try (TableWrite write = beginCreate(database, table, schema, comment, context)) {
            write.commit(Map.of());
            return true;
        } catch (TarnException e) {
            if (ifNotExists
                    && e.kind() == ErrorKind.ALREADY_EXISTS
                    && tables(database).stream().anyMatch(table::equalsIgnoreCase)) {
                return false;
            }
            throw e;
        }
    }

    /**
     * Starts a table that stays only if the write commits.
     *
     * @throws TarnException of kind {@code ALREADY_EXISTS}, here or on committing, if the name is taken
     */
    TableWrite beginCreate(
            String database, String table, TableSchema schema, @Nullable String comment, WriteContext context);

    /** Removes a table with all its files. */
    void dropTable(String database, String table, boolean ifExists);

    /** Gives a table another name, in its own database or in another. */
    void renameTable(String database, String table, String newDatabase, String newName);

    /** Removes a database, which must be empty unless {@code cascade} is set. */
    void dropDatabase(String name, boolean ifExists, boolean cascade);

    @Override
    void close();
}
