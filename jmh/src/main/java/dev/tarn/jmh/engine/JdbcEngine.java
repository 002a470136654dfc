package dev.tarn.jmh.engine;

import dev.tarn.jmh.lake.BenchmarkLake;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.table.Table;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** An engine that is given each query as written, with the user as a parameter. */
public final class JdbcEngine implements Engine, AutoCloseable {
    public static final String DUCKDB = "DuckDB";

    private static final String USER = ":user";

    private final String name;
    private final Connection connection;

    private JdbcEngine(String name, Connection connection) {
        this.name = name;
        this.connection = connection;
    }

    public static JdbcEngine tarn(BenchmarkLake lake, int threads, Map<String, String> overrides) throws SQLException {
        return tarn(lake.directory(), threads, overrides);
    }

    public static JdbcEngine tarn(Path warehouse, int threads, Map<String, String> overrides) throws SQLException {
        return tarn(warehouse.toAbsolutePath().toString(), threads, overrides);
    }

    public static JdbcEngine tarn(String warehouse, int threads, Map<String, String> overrides) throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("threads", String.valueOf(threads));
        settings.setProperty("memory_limit", "1GiB");
        settings.setProperty("query_cache", "false");
        settings.putAll(overrides);
        return new JdbcEngine("Tarn", DriverManager.getConnection("jdbc:tarn:" + warehouse, settings));
    }

    /** DuckDB sees each table as a view of its live files, and prunes partitions by their directories' names. */
    public static JdbcEngine duckDb(List<Table> tables, int threads) throws SQLException {
        Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET threads = " + threads);
            statement.execute("SET parquet_metadata_cache = true");
            for (Table table : tables) {
                statement.execute("CREATE SCHEMA IF NOT EXISTS \"%s\""
                        .formatted(Identifier.fromString(table.fullName()).getDatabaseName()));
                statement.execute(
                        "CREATE VIEW %s AS SELECT %s FROM read_parquet([%s], hive_partitioning = true, hive_types_autocast = false)"
                                .formatted(
                                        table.fullName().replaceFirst("^default\\.", ""),
                                        String.join(", ", table.rowType().getFieldNames()),
                                        literals(LakeFiles.paths(table.newReadBuilder()))));
            }
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
        return new JdbcEngine(DUCKDB, connection);
    }

    /** Returns another connection to the same DuckDB. */
    public JdbcEngine duplicate() throws SQLException {
        return new JdbcEngine(name, connection.unwrap(DuckDBConnection.class).duplicate());
    }

    static String literals(List<String> texts) {
        return texts.stream().map(text -> "'" + text.replace("'", "''") + "'").collect(Collectors.joining(", "));
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Callable<Answer> prepare(String sql, int user) {
        String withMarks = sql.replace(USER, "?");
        int marks = (sql.length() - withMarks.length()) / (USER.length() - 1);
        return () -> run(withMarks, Collections.nCopies(marks, BenchmarkLake.userId(user)));
    }

    public void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    public Answer query(String sql) throws SQLException {
        return run(sql, List.of());
    }

    Answer run(String sql, List<String> parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.size(); i++) {
                statement.setString(i + 1, parameters.get(i));
            }
            try (ResultSet result = statement.executeQuery()) {
                return fetch(result);
            }
        }
    }

    private static Answer fetch(ResultSet result) throws SQLException {
        int width = result.getMetaData().getColumnCount();
        List<List<@Nullable Object>> rows = new ArrayList<>();
        while (result.next()) {
            List<@Nullable Object> row = new ArrayList<>(width);
            for (int column = 1; column <= width; column++) {
                row.add(result.getObject(column));
            }
            rows.add(row);
        }
        return new Answer(rows);
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
