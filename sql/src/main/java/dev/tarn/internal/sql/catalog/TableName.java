package dev.tarn.internal.sql.catalog;

import dev.tarn.internal.sql.text.SqlText;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A table's name as it was typed, with the current database filled in where none was given. In another catalog, that is {@code catalog.database}. */
public record TableName(String database, String table) implements TableSource {
    /** Splits a table's full name, as {@code Table.name()} gives it. */
    public static TableName of(String qualified) {
        int dot = qualified.lastIndexOf('.');
        return new TableName(qualified.substring(0, dot), qualified.substring(dot + 1));
    }

    /** Returns the name as SQL. */
    public String quoted() {
        return Stream.concat(Stream.of(database.split("\\.", -1)), Stream.of(table))
                .map(SqlText::quote)
                .collect(Collectors.joining("."));
    }

    @Override
    public String toString() {
        return database + "." + table;
    }

    /** Returns another table of the same database. */
    public TableName withTable(String other) {
        return new TableName(database, other);
    }
}
