package dev.tarn.internal.sql.statement;

import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.lake.LakeTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a piece of SQL asks for. Planning a statement changes nothing. */
public sealed interface Statement {
    /** Returns the query that a statement runs, or whose rows it writes. */
    static Optional<BoundPlan> rowsOf(Statement statement) {
        if (statement instanceof Select select) {
            return Optional.of(select.rows());
        } else if (statement instanceof Explain explain) {
            return rowsOf(explain.query());
        } else if (statement instanceof Cache cache) {
            return Optional.of(cache.rows());
        } else if (statement instanceof Copy copy) {
            return Optional.of(copy.rows());
        } else if (statement instanceof CreateTable create) {
            return Optional.ofNullable(create.rows());
        } else if (statement instanceof OnTemporary temporary) {
            return Optional.ofNullable(temporary.statement().rows());
        }
        WriteStatement write = statement instanceof Write each ? each.statement() : null;
        if (write instanceof WriteStatement.Insert insert) {
            return Optional.of(insert.rows());
        }
        return write instanceof WriteStatement.Change change ? Optional.of(change.changes()) : Optional.empty();
    }

    /** A query. */
    record Select(BoundPlan rows, LogicalQuery logical) implements Statement {}

    /** EXPLAIN or EXPLAIN ANALYZE of a query. */
    record Explain(Select query, boolean analyze) implements Statement {}

    /** Any of the statements that change or remove a table. */
    record Write(WriteStatement statement) implements Statement {}

    /** SHOW CREATE TABLE. */
    record ShowCreateTable(LakeTable table) implements Statement {}

    /** SHOW INDEX. */
    record ShowIndexes(LakeTable table) implements Statement {}

    /** CREATE DATABASE. */
    record CreateDatabase(String database, boolean ifNotExists) implements Statement {}

    /**
     * CREATE TABLE.
     *
     * @param schema its keys are spelled as its columns are, and primary key columns are NOT NULL
     * @param rows for AS SELECT, with the columns and types of {@code schema}
     */
    record CreateTable(
            TableName table,
            TableSchema schema,
            @Nullable String comment,
            boolean ifNotExists,
            @Nullable BoundPlan rows,
            @Nullable Replacing replacing)
            implements Statement {}

    /**
     * The OR REPLACE of a CREATE TABLE.
     *
     * @param old null if there is no such table yet
     * @param readsOld whether the statement's query reads it
     */
    record Replacing(@Nullable LakeTable old, boolean readsOld) {}

    /** Any of the statements about views. */
    record OnView(ViewStatement statement) implements Statement {}

    /** Any of the statements that make, change or remove a temporary table or view. */
    record OnTemporary(TemporaryStatement statement) implements Statement {}

    /** Any of the statements about materialized views. */
    record OnMaterializedView(MaterializedViewStatement statement) implements Statement {}

    /** Any of the statements about jobs. */
    record OnJob(JobStatement statement) implements Statement {}

    /** SET or, without a value, RESET. Neither the name nor the value has been checked. */
    record Set(String name, @Nullable String value) implements Statement {}

    /** SET on its own, which lists the session's settings. */
    record ShowSettings() implements Statement {}

    /** ANALYZE TABLE, whose {@code rows} read that one table. */
    record Analyze(Analysis analysis, BoundPlan rows) implements Statement {}

    /**
     * COPY to a file.
     *
     * @param options as text, under lower-case names
     * @param partitionBy the columns that name directories, by which the rows come sorted; none for one file
     */
    record Copy(BoundPlan rows, String path, Map<String, String> options, List<Integer> partitionBy)
            implements Statement {}

    /** USE. The database has not been looked up. */
    record Use(String database) implements Statement {}

    /** SHOW DATABASES of the catalog that a database, which need not exist, is in. */
    record ShowDatabases(String beside) implements Statement {}

    /** CREATE EXTERNAL CATALOG. */
    record CreateCatalog(String name, boolean ifNotExists, Map<String, String> properties) implements Statement {}

    /** DROP CATALOG. */
    record DropCatalog(String name, boolean ifExists) implements Statement {}

    /** SHOW CATALOGS. */
    record ShowCatalogs() implements Statement {}

    /** CACHE SELECT. */
    record Cache(BoundPlan rows) implements Statement {}

    /** {@code CALL sys.replicate}, where a star stands for all tables or databases. */
    record Replicate(
            List<TableName> tables, String target, @Nullable String s3Endpoint) implements Statement {}

    /** SHOW TABLES. The database has not been looked up. */
    record ShowTables(String database) implements Statement {}

    /** DESCRIBE of a table, of files or of a query's result. */
    record Describe(TableSchema schema) implements Statement {}
}
