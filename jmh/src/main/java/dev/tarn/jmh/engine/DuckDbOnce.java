package dev.tarn.jmh.engine;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** A program that runs a script once on DuckDB. It finds the lake's files by their paths, and so loads nothing of Paimon. */
public final class DuckDbOnce {
    private DuckDbOnce() {}

    /** Takes the database's directory, the number of threads and the queries. */
    public static void main(String[] arguments) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute("SET threads = " + Integer.parseInt(arguments[1]));
            statement.execute("CREATE SCHEMA logs");
            for (String table : List.of("app_log", "user_device")) {
                statement.execute(
                        "CREATE VIEW logs.%s AS FROM read_parquet('%s/%s/**/*.parquet', hive_partitioning = true, hive_types_autocast = false)"
                                .formatted(table, arguments[0].replace("'", "''"), table));
            }
            for (String query : arguments[2].split(";\n", -1)) {
                try (ResultSet rows = statement.executeQuery(query)) {
                    System.out.println("first column");
                    while (rows.next()) {
                        System.out.println(rows.getString(1));
                    }
                }
            }
        }
    }
}
