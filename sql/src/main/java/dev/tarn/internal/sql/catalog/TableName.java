package dev.tarn.internal.sql.catalog;

/** A table's name as it was typed, with the current database filled in where none was given. */
public record TableName(String database, String table) implements TableSource {
    @Override
    public String toString() {
        return database + "." + table;
    }
}
