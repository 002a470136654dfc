package dev.tarn.internal.sql.catalog;

/** A table's name as it was typed, with the current database filled in where none was given. In another catalog, that is {@code catalog.database}. */
public record TableName(String database, String table) implements TableSource {
    @Override
    public String toString() {
        return database + "." + table;
    }

    /** Returns another table of the same database. */
    public TableName withTable(String other) {
        return new TableName(database, other);
    }
}
