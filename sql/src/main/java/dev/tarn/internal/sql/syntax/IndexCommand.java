package dev.tarn.internal.sql.syntax;

import org.apache.calcite.sql.SqlIdentifier;
import org.jspecify.annotations.Nullable;

/** A statement about indexes, as it was written. */
public sealed interface IndexCommand {
    /** CREATE INDEX. */
    record Create(SqlIdentifier table, AlterClause.AddIndex clause) implements IndexCommand {}

    /** DROP INDEX. Without a table, the index's name may begin with a database. */
    record Drop(@Nullable SqlIdentifier table, AlterClause.DropIndex clause) implements IndexCommand {}

    /** BUILD INDEX, which need not name one. */
    record Build(SqlIdentifier table, @Nullable SqlIdentifier name) implements IndexCommand {}

    /** SHOW INDEX. */
    record Show(SqlIdentifier table) implements IndexCommand {}
}
