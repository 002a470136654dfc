package dev.tarn.internal.sql.syntax;

import dev.tarn.error.ErrorKind;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** A statement as it was written, with no name looked up. */
public sealed interface Command {
    /** A query. */
    record Select(SqlNode query) implements Command {}

    /** EXPLAIN [ANALYZE]. */
    record Explain(SqlNode query, boolean analyze) implements Command {}

    /** CACHE SELECT. */
    record Cache(SqlNode query) implements Command {}

    /** DESCRIBE of a query, or of anything that may follow FROM. */
    record Describe(SqlNode subject) implements Command {}

    /** Any of the statements that change or remove a table. */
    record Write(WriteCommand command) implements Command {}

    /** CREATE DATABASE. */
    record CreateDatabase(SqlIdentifier name, boolean ifNotExists) implements Command {}

    /** CREATE TABLE, with one list of keys for each PRIMARY KEY written. */
    record CreateTable(
            SqlIdentifier table,
            boolean orReplace,
            boolean ifNotExists,
            @Nullable SqlIdentifier like,
            List<Column> columns,
            List<SqlNodeList> primaryKeys,
            List<Index> indexes,
            @Nullable String comment,
            SqlNodeList partitionKeys,
            List<Option> options,
            @Nullable SqlNode query,
            boolean temporary)
            implements Command {}

    /** Any of the statements about views. */
    record OnView(ViewCommand command) implements Command {}

    /** Any of the statements about materialized views. */
    record OnMaterializedView(MaterializedViewCommand command) implements Command {}

    /** Any of the statements about indexes, but for ALTER TABLE. */
    record OnIndex(IndexCommand command) implements Command {}

    /** SET or, without a value, RESET. */
    record Set(String name, @Nullable String value) implements Command {}

    /** SET on its own. */
    record ShowSettings() implements Command {}

    /** ANALYZE TABLE, where no columns means all. */
    record Analyze(SqlIdentifier table, SqlNodeList columns) implements Command {}

    /** COPY of a query or a named table to a file, or to a directory if it has columns to partition by. */
    record Copy(SqlNode source, SqlNode path, List<Option> options, SqlNodeList partitionBy) implements Command {
        public static SqlError refuseFrom(SqlParserPos position) {
            return new SqlError(
                    ErrorKind.UNSUPPORTED,
                    position,
                    "COPY FROM is not supported. Load a file with INSERT INTO table SELECT * FROM read_csv('path'), read_json or read_parquet.");
        }
    }

    /** USE. */
    record Use(SqlIdentifier database) implements Command {}

    /** SHOW DATABASES. */
    record ShowDatabases(@Nullable SqlIdentifier catalog) implements Command {}

    /** CREATE EXTERNAL CATALOG. */
    record CreateCatalog(SqlIdentifier name, boolean ifNotExists, List<Option> properties) implements Command {}

    /** DROP CATALOG. */
    record DropCatalog(SqlIdentifier name, boolean ifExists) implements Command {}

    /** SHOW CATALOGS. */
    record ShowCatalogs() implements Command {}

    /** SHOW TABLES. */
    record ShowTables(@Nullable SqlIdentifier database) implements Command {}

    /** A column of CREATE TABLE. */
    record Column(
            SqlIdentifier name,
            DeclaredType type,
            boolean nullable,
            @Nullable SqlNode defaultValue,
            @Nullable String comment) {}

    /** An inverted index, in whichever statement declares it. */
    record Index(
            SqlIdentifier name,
            SqlNode target,
            List<Option> properties,
            @Nullable String comment) {}

    /** An entry of {@code WITH (…)}. */
    record Option(String key, String value, SqlParserPos position) {}
}
