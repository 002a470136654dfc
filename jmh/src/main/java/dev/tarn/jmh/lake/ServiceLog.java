package dev.tarn.jmh.lake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tarn.Tarn;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Consumer;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.table.Table;

/** Lines with a message, a JSON body, a map, an array and a row. DuckDB makes them, as a Parquet file that is kept between runs. */
public record ServiceLog(Path directory, long rows) {
    public static final String TABLE = "ops.service_log";

    public ServiceLog {
        if (rows <= 0) {
            throw new IllegalArgumentException("--rows must be positive.");
        }
    }

    public static Path defaultDirectory() {
        return BenchmarkLake.defaultDirectory().resolveSibling("service-log");
    }

    /** Returns the file, having written it if need be. It appears whole or not at all. */
    public Path file(Consumer<String> progress) throws IOException, SQLException {
        Path log = directory.resolve(rows + ".parquet");
        if (!Files.exists(log)) {
            progress.accept("Writing the service log to " + log);
            Path draft = Files.createTempFile(Files.createDirectories(directory), "draft", ".tmp");
            try {
                writeContinuation(0, "*", draft);
                Files.move(draft, log);
            } finally {
                Files.deleteIfExists(draft);
            }
        }
        return log;
    }

    /** Writes some columns of as many lines as the log has, which follow so many such logs. They have ids, traces and orders of their own. */
    public void writeContinuation(int before, String columns, Path file) throws IOException, SQLException {
        generate(
                script("service-log.sql")
                        .replace("$FIRST", String.valueOf(before * rows))
                        .replace("$ROWS", String.valueOf(rows))
                        .replace("$COLUMNS", columns),
                file);
    }

    /** Writes the log with more columns, of every type that functions take. */
    public void writeSamples(Path file, Consumer<String> progress) throws IOException, SQLException {
        generate(script("samples.sql").replace("$LOG", escaped(file(progress))), file);
    }

    /** Has Tarn make {@link #TABLE} of a file's columns, with default options, and returns it as Paimon's library sees it. */
    public static Table load(Path file, String columns, Path warehouse) throws Exception {
        Identifier table = Identifier.fromString(TABLE);
        try (Tarn tarn = Tarn.open(warehouse)) {
            tarn.execute("CREATE DATABASE " + table.getDatabaseName());
            tarn.execute(
                    "CREATE TABLE %s AS SELECT %s FROM read_parquet(?)".formatted(TABLE, columns), file.toString());
        }
        return table(warehouse);
    }

    /** Returns {@link #TABLE} as Paimon's library sees it. */
    @SuppressWarnings("try") // Paimon's catalog declares that closing throws any exception.
    public static Table table(Path warehouse) throws Exception {
        try (Catalog catalog = BenchmarkLake.openCatalog(warehouse)) {
            return catalog.getTable(Identifier.fromString(TABLE));
        }
    }

    /** Returns a path as it stands between quotes in SQL. */
    public static String escaped(Path path) {
        return path.toString().replace("'", "''");
    }

    private static void generate(String script, Path file) throws SQLException {
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement()) {
            statement.execute(script.replace("$FILE", escaped(file)));
        }
    }

    private static String script(String name) throws IOException {
        try (InputStream in = requireNonNull(ServiceLog.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
