package dev.tarn.internal.sql.syntax;

import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/** A statement about views, as it was written. */
public sealed interface ViewCommand {
    /**
     * CREATE VIEW.
     *
     * @param start the offset in the text at which the query starts
     * @param end the offset just past it
     */
    record Create(
            SqlIdentifier view,
            boolean orReplace,
            boolean ifNotExists,
            SqlNodeList columns,
            SqlNode query,
            int start,
            int end,
            boolean temporary)
            implements ViewCommand {}

    /** DROP VIEW. */
    record Drop(SqlIdentifier view, boolean ifExists) implements ViewCommand {}

    /** SHOW VIEWS. */
    record ShowAll(@Nullable SqlIdentifier database) implements ViewCommand {}

    /** SHOW CREATE VIEW. */
    record ShowCreate(SqlIdentifier view) implements ViewCommand {}
}
