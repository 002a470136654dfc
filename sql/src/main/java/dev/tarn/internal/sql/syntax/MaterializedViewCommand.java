package dev.tarn.internal.sql.syntax;

import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/** A statement about materialized views, as it was written. */
public sealed interface MaterializedViewCommand {
    /** CREATE MATERIALIZED VIEW, whose query is the text from offset {@code start} up to {@code end}. */
    record Create(Command.CreateTable table, SqlNodeList columns, SqlNode query, int start, int end)
            implements MaterializedViewCommand {}

    /** REFRESH MATERIALIZED VIEW. */
    record Refresh(SqlIdentifier view) implements MaterializedViewCommand {}

    /** DROP MATERIALIZED VIEW. */
    record Drop(SqlIdentifier view, boolean ifExists) implements MaterializedViewCommand {}

    /** SHOW MATERIALIZED VIEWS. */
    record ShowAll(@Nullable SqlIdentifier database) implements MaterializedViewCommand {}
}
