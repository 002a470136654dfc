package dev.tarn.internal.sql.statement;

import dev.tarn.internal.sql.catalog.TableName;

/** A statement about materialized views. Neither the view nor its database has been looked up. */
public sealed interface MaterializedViewStatement {
    /** CREATE MATERIALIZED VIEW, whose query has been found sound. */
    record Create(Statement.CreateTable table, String sql, String currentDatabase)
            implements MaterializedViewStatement {}

    /** REFRESH MATERIALIZED VIEW. */
    record Refresh(TableName view) implements MaterializedViewStatement {}

    /** DROP MATERIALIZED VIEW. */
    record Drop(TableName view, boolean ifExists) implements MaterializedViewStatement {}

    /** SHOW MATERIALIZED VIEWS. */
    record ShowAll(String database) implements MaterializedViewStatement {}
}
