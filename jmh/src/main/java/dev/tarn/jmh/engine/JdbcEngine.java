package dev.tarn.jmh.engine;

import dev.tarn.jmh.lake.BenchmarkLake;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.apache.paimon.table.Table;
import org.duckdb.DuckDBConnection;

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

    public static JdbcEngine duckDb(List<Table> tables, int threads) throws SQLException {
        Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET threads = " + threads);
            statement.execute("SET parquet_metadata_cache = true");
            for (String sql : DuckDbTables.views(tables)) {
                statement.execute(sql);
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

    @Override
    public String name() {
        return name;
    }

    @Override
    public Callable<Answer> prepare(String sql, int user) {
        String withMarks = withMarks(sql);
        List<String> parameters = parameters(sql, user);
        return () -> Answer.fetch(connection, withMarks, parameters);
    }

    public static boolean namesUser(String sql) {
        return sql.contains(USER);
    }

    /** Returns a query with a parameter wherever it names the user. */
    public static String withMarks(String sql) {
        return sql.replace(USER, "?");
    }

    public static List<String> parameters(String sql, int user) {
        int marks = (sql.length() - withMarks(sql).length()) / (USER.length() - 1);
        return Collections.nCopies(marks, BenchmarkLake.userId(user));
    }

    public void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    public Answer query(String sql) throws SQLException {
        return Answer.fetch(connection, sql, List.of());
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
