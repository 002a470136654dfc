package dev.tarn.oracle.workload;

import dev.tarn.oracle.Engines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** Loads a data generator's rows into both engines. */
final class GeneratedTable {
    private GeneratedTable() {}

    /** Takes columns such as {@code "id BIGINT"}, and rows as text with a bar between values and nothing for NULL. */
    static void load(Engines engines, Path directory, String table, List<String> columns, Stream<String> rows)
            throws IOException, SQLException {
        Path file = directory.resolve(table + ".txt");
        Files.write(file, (Iterable<String>) rows::iterator);
        Engines.execute(engines.duckDb(), "CREATE TABLE %s (%s)".formatted(table, String.join(", ", columns)));
        Engines.execute(
                engines.duckDb(),
                "COPY %s FROM %s (FORMAT csv, DELIMITER '|', QUOTE '', AUTO_DETECT false, HEADER false)"
                        .formatted(table, Engines.quote(file.toString())));
        engines.copyToTarn(table);
    }
}
