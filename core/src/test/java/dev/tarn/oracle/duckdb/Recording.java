package dev.tarn.oracle.duckdb;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What DuckDB made of a script. All values are text, as a cast gives it.
 *
 * @param leftOut how many queries do not count, for each reason
 */
record Recording(List<Query> queries, Map<String, Integer> leftOut) implements Serializable {
    /** A query that DuckDB answered, with the tables that it may name as they then were. */
    record Query(
            int line, String sql, boolean ordered, String zone, List<Table> tables, List<List<@Nullable String>> rows)
            implements Serializable {}

    /** A table or a view. Its types are in DuckDB's words, and its nested values are JSON. */
    record Table(String name, List<String> columns, List<String> types, List<List<@Nullable String>> rows)
            implements Serializable {}

    static Recording read(Path file) throws IOException {
        try (ObjectInputStream in = new ObjectInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
            return (Recording) in.readObject();
        } catch (ClassNotFoundException e) {
            throw new IOException(file + " is no recording", e);
        }
    }

    void write(Path file) throws IOException {
        Path partial = file.resolveSibling(file.getFileName() + ".partial");
        try (ObjectOutputStream out =
                new ObjectOutputStream(new BufferedOutputStream(Files.newOutputStream(partial)))) {
            out.writeObject(this);
        }
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
