package dev.tarn.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.function.UnaryOperator;

/** An empty DuckDB database beside an empty Tarn warehouse, which is open twice: as usual, and with no shortcuts. */
public final class Engines implements AutoCloseable {
    private final Path directory;
    private final Connection duckDb;
    private final Connection tarn;
    private final Connection plainTarn;
    private int exports;

    public Engines(Path directory) throws SQLException {
        this.directory = directory;
        duckDb = DriverManager.getConnection("jdbc:duckdb:");
        execute(duckDb, "SET threads = 1");
        execute(duckDb, "SET autoinstall_known_extensions = false");
        execute(
                duckDb,
                "SET temp_directory = " + quote(directory.resolve("duckdb").toString()));
        tarn = connect("");
        plainTarn = connect("&disable=all");
    }

    public static void execute(Connection connection, String sql) throws SQLException {
        try (java.sql.Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Returns text as a SQL literal. */
    public static String quote(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    public Connection duckDb() {
        return duckDb;
    }

    public Connection tarn() {
        return tarn;
    }

    /** Returns Tarn with every shortcut switched off. */
    public Connection plainTarn() {
        return plainTarn;
    }

    /** Opens another engine on the warehouse, with settings such as {@code &threads=1}. The caller closes it. */
    public Connection connect(String settings) throws SQLException {
        return DriverManager.getConnection(url(settings));
    }

    public String url(String settings) {
        return "jdbc:tarn:" + directory.resolve("warehouse") + "?time_zone=UTC" + settings;
    }

    public void setTimeZone(String zone) throws SQLException {
        execute(duckDb, "SET TimeZone = " + quote(zone));
        execute(tarn, "SET time_zone = " + quote(zone));
        execute(plainTarn, "SET time_zone = " + quote(zone));
    }

    public void executeOnBoth(String sql) throws SQLException {
        execute(duckDb, sql);
        execute(tarn, sql);
    }

    /** Gives Tarn a table with the columns and rows of DuckDB's. */
    public void copyToTarn(String table) throws SQLException {
        execute(tarn, "CREATE TABLE %s AS SELECT * FROM %s".formatted(table, export("SELECT * FROM " + table)));
    }

    /** Adds the rows of a DuckDB query to a table of Tarn's, in one commit. */
    public void insertIntoTarn(String table, String query) throws SQLException {
        execute(tarn, "INSERT INTO %s SELECT * FROM %s".formatted(table, export(query)));
    }

    /** Asserts that Tarn gives DuckDB's rows in DuckDB's order, with and without shortcuts, and returns them. */
    public Answer assertSameRows(String sql) {
        return assertSameRowsAs(sql, sql);
    }

    /** Does the same where DuckDB is given another wording of the query. */
    public Answer assertSameRowsAs(String sql, String forDuckDb) {
        return assertSame(sql, forDuckDb, UnaryOperator.identity());
    }

    public Answer assertSameRowsInAnyOrder(String sql) {
        return assertSame(sql, sql, Answer::sorted);
    }

    private Answer assertSame(String sql, String forDuckDb, UnaryOperator<Answer> arrange) {
        Answer expected = arrange.apply(Answer.of(duckDb, forDuckDb));
        assertThat(expected.failed()).as("DuckDB %s%n%s", expected, sql).isFalse();
        assertThat(expected.difference(arrange.apply(Answer.of(tarn, sql))))
                .as("%s", sql)
                .isEmpty();
        assertThat(expected.difference(arrange.apply(Answer.of(plainTarn, sql))))
                .as("With no shortcuts:%n%s", sql)
                .isEmpty();
        return expected;
    }

    private String export(String query) throws SQLException {
        String file =
                quote(directory.resolve("export-" + exports++ + ".parquet").toString());
        execute(duckDb, "COPY (%s) TO %s".formatted(query, file));
        return "read_parquet(" + file + ")";
    }

    @Override
    public void close() throws SQLException {
        try (duckDb;
                tarn) {
            plainTarn.close();
        }
    }
}
