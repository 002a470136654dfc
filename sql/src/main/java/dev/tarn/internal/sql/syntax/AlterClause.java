package dev.tarn.internal.sql.syntax;

import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** One part of an ALTER TABLE that changes the schema, as it was written. A name with dots is that of a member of a ROW. */
public sealed interface AlterClause {
    /** ADD COLUMN, at the end unless it says FIRST or AFTER. */
    record Add(
            Command.Column column,
            boolean ifNotExists,
            boolean first,
            @Nullable SqlIdentifier after) implements AlterClause {}

    /** DROP COLUMN. */
    record Drop(SqlIdentifier column, boolean ifExists) implements AlterClause {}

    /** RENAME COLUMN. */
    record Rename(SqlIdentifier column, SqlIdentifier newName) implements AlterClause {}

    /** MODIFY or ALTER COLUMN. What is null stays as it is. */
    record Modify(
            SqlIdentifier column,
            @Nullable DeclaredType type,
            @Nullable Boolean nullable,
            @Nullable String comment) implements AlterClause {}

    /** ALTER COLUMN … SET DEFAULT or, without a value, DROP DEFAULT. */
    record SetDefault(SqlIdentifier column, @Nullable SqlNode value) implements AlterClause {}

    /** ADD INDEX. */
    record AddIndex(Command.Index index, boolean ifNotExists) implements AlterClause {}

    /** DROP INDEX. */
    record DropIndex(SqlIdentifier name, boolean ifExists) implements AlterClause {}

    /** SET (…). */
    record SetOptions(List<Command.Option> options) implements AlterClause {}

    /** One key of RESET (…). */
    record ResetOption(String key) implements AlterClause {}
}
