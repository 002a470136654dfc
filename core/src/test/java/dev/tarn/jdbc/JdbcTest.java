package dev.tarn.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class JdbcTest {
    @TempDir
    Path warehouse;

    private String url;
    private Connection connection;
    private Statement statement;

    @BeforeEach
    void connect() throws SQLException {
        url = "jdbc:tarn:" + warehouse + "?time_zone=+08:00&memory_limit=64MiB";
        connection = DriverManager.getConnection(url, "ignored", "ignored");
        statement = connection.createStatement();
    }

    @AfterEach
    void close() throws SQLException {
        connection.close();
    }

    @Test
    void executeQueryWritesNothing() throws SQLException {
        statement.execute("CREATE TABLE t AS SELECT 1 AS n");
        assertThatThrownBy(() -> statement.executeQuery("DELETE FROM t")).hasMessageContaining("was not run");
        assertThatThrownBy(connection.prepareStatement("DELETE FROM t")::executeQuery)
                .hasMessageContaining("was not run");
        assertThat(statement.executeUpdate("DELETE FROM t")).isOne();
    }

    @Test
    void valuesSurviveATable() throws SQLException {
        assertThat(
                        statement.executeUpdate(
                                "CREATE TABLE t (i SMALLINT, s STRING, m DECIMAL(10, 2), d DATE, ts TIMESTAMP(6), z TIMESTAMP(3) WITH LOCAL TIME ZONE, b BYTES)"))
                .isZero();
        PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?, ?, ?, ?, ?)");
        insert.setNull(1, Types.SMALLINT);
        insert.setString(2, "x'); --");
        insert.setBigDecimal(3, new BigDecimal("1.5"));
        insert.setDate(4, Date.valueOf("2026-03-01"));
        insert.setTimestamp(5, Timestamp.valueOf("2026-03-01 12:00:00.123456"));
        insert.setObject(6, OffsetDateTime.parse("2026-03-01T00:00:00Z"));
        assertThatThrownBy(insert::executeUpdate).hasMessage("Parameter 7 has no value");
        insert.setBytes(7, new byte[] {1});
        assertThat(insert.executeUpdate()).isEqualTo(1);

        ResultSet rows = statement.executeQuery("SELECT * FROM t");
        assertThat(rows.next()).isTrue();
        assertThat(rows.getInt("I")).isZero();
        assertThat(rows.wasNull()).isTrue();
        assertThat(rows.getString(2)).isEqualTo("x'); --");
        assertThat(rows.wasNull()).isFalse();
        assertThat(rows.getBigDecimal("m")).isEqualTo(new BigDecimal("1.50"));
        assertThat(rows.getObject("d")).isEqualTo(Date.valueOf("2026-03-01"));
        assertThat(rows.getObject("d", LocalDate.class)).isEqualTo(LocalDate.of(2026, 3, 1));
        assertThat(rows.getObject("ts")).isEqualTo(Timestamp.valueOf("2026-03-01 12:00:00.123456"));
        assertThat(rows.getTimestamp("ts", Calendar.getInstance(TimeZone.getTimeZone("GMT+02:00")))
                        .toInstant())
                .isEqualTo("2026-03-01T10:00:00.123456Z");
        assertThat(rows.getObject("z")).hasToString("2026-03-01T08:00+08:00");
        assertThat(rows.getBytes("b")).containsExactly(1);
        ResultSetMetaData columns = rows.getMetaData();
        assertThat(List.of(
                        columns.getColumnLabel(3),
                        columns.getColumnType(3),
                        columns.getPrecision(3),
                        columns.getScale(3)))
                .isEqualTo(List.of("m", Types.DECIMAL, 10, 2));
        assertThat(rows.next()).isFalse();
    }

    @Test
    void failuresCarryTheirStates() {
        Map.of(
                        "SELEC 1",
                        "42601",
                        "SELECT * FROM absent",
                        "42704",
                        "SELECT CAST('x' || CAST(n AS STRING) AS INT) FROM range(1) AS r(n)",
                        "22000")
                .forEach((sql, state) -> assertThatThrownBy(() -> statement.executeQuery(sql))
                        .isInstanceOfSatisfying(
                                SQLException.class,
                                e -> assertThat(e.getSQLState()).isEqualTo(state)));
        assertThatThrownBy(() -> connection.setAutoCommit(false)).isInstanceOf(SQLFeatureNotSupportedException.class);
        assertThatThrownBy(() -> DriverManager.getConnection(url + "&thread=2"))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining("Did you mean 'threads'?");
        assertThatThrownBy(() -> DriverManager.getConnection("jdbc:tarn:"))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining("no warehouse");
    }

    @Test
    void executeReportsOneResult() throws SQLException {
        statement.setMaxRows(2);
        assertThat(statement.execute("SELECT n FROM range(1000000000000) AS r(n)"))
                .isTrue();
        ResultSet rows = statement.getResultSet();
        assertThatThrownBy(() -> rows.getLong(1)).hasMessageContaining("next()");
        assertThat(column(rows, "n")).hasSize(2);
        assertThat(statement.getMoreResults()).isFalse();
        assertThat(statement.getUpdateCount()).isEqualTo(-1);
        assertThat(rows.isClosed()).isTrue();
    }

    @Test
    @Timeout(60)
    void cancelStopsOnlyTheRunningStatement() throws Exception {
        ResultSet bystander = connection.createStatement().executeQuery("SELECT n FROM range(100000) AS r(n)");
        FutureTask<ResultSet> endless =
                new FutureTask<>(() -> statement.executeQuery("SELECT sum(n % 7) FROM range(1000000000000) AS r(n)"));
        new Thread(endless).start();
        while (!endless.isDone()) {
            statement.cancel();
            Thread.sleep(1);
        }
        assertThatThrownBy(endless::get)
                .cause()
                .isInstanceOfSatisfying(
                        SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("57014"));
        assertThat(column(bystander, "n")).hasSize(100_000);
        assertThat(column(statement.executeQuery("SELECT 1 AS n"), "n")).containsExactly("1");
    }

    @Test
    void connectionsShareAnEngineButNotADatabase() throws SQLException {
        statement.execute("CREATE DATABASE logs");
        connection.setSchema("logs");
        statement.execute("CREATE TABLE t AS SELECT 1 AS n");
        column(statement.executeQuery("SELECT * FROM t"), "n");
        try (Connection other = DriverManager.getConnection(url)) {
            connection.close();
            assertThat(statement.isClosed()).isTrue();
            assertThat(other.getSchema()).isEqualTo("default");
            assertThat(column(other.createStatement().executeQuery("EXPLAIN ANALYZE SELECT * FROM logs.t"), "plan"))
                    .anyMatch(line -> line.contains(" 0 B from source"));
        }
    }

    @Test
    void metadataListsTheWarehouse() throws SQLException {
        statement.execute(
                "CREATE TABLE a_b (k INT, v STRING COMMENT 'why', PRIMARY KEY (k) NOT ENFORCED) WITH ('bucket' = '1')");
        statement.execute("CREATE TABLE axb (n BIGINT)");
        DatabaseMetaData metadata = connection.getMetaData();
        assertThat(column(metadata.getSchemas(), "TABLE_SCHEM")).containsExactly("default");
        assertThat(column(metadata.getTables(null, "%", "A_B", null), "TABLE_NAME"))
                .containsExactly("a_b", "axb");
        assertThat(column(metadata.getTables(null, null, "a\\_%", new String[] {"TABLE"}), "TABLE_NAME"))
                .containsExactly("a_b");
        assertThat(column(metadata.getTables(null, null, null, new String[] {"VIEW"}), "TABLE_NAME"))
                .isEmpty();
        assertThat(column(metadata.getColumns(null, "default", "a\\_b", "%"), "IS_NULLABLE"))
                .containsExactly("NO", "YES");
        assertThat(column(metadata.getColumns(null, null, null, "v"), "REMARKS"))
                .containsExactly("why");
        assertThat(column(metadata.getPrimaryKeys(null, "default", "a_b"), "COLUMN_NAME"))
                .containsExactly("k");
        statement.execute("CREATE INDEX words ON a_b (v) USING INVERTED");
        assertThat(column(metadata.getIndexInfo(null, null, "A_B", false, true), "INDEX_NAME"))
                .containsExactly("words");
        assertThat(column(metadata.getIndexInfo(null, "default", "a_b", false, true), "COLUMN_NAME"))
                .containsExactly("v");
        assertThat(column(metadata.getIndexInfo(null, null, "a_b", true, true), "INDEX_NAME"))
                .isEmpty();
        assertThat(column(metadata.getIndexInfo(null, null, "axb", false, true), "INDEX_NAME"))
                .isEmpty();
        assertThat(metadata.supportsTransactions()).isFalse();
    }

    /** The proxy has no compiler to check the types of its answers. */
    @Test
    void everyMetadataQuestionIsAnsweredOrRefused() throws ReflectiveOperationException, SQLException {
        for (Method question : DatabaseMetaData.class.getMethods()) {
            try {
                if (question.getParameterCount() == 0) {
                    assertThat(question.invoke(connection.getMetaData()))
                            .as(question.getName())
                            .isNotNull();
                }
            } catch (InvocationTargetException e) {
                assertThat(e.getCause()).as(question.getName()).isInstanceOf(SQLFeatureNotSupportedException.class);
            }
        }
    }

    @Test
    void versionIsTheBuilds() throws SQLException, IOException {
        assertThat(Files.readString(Path.of(System.getProperty("tarn.root"), "core/pom.xml")))
                .contains("<version>" + connection.getMetaData().getDriverVersion() + ".");
    }

    private static List<String> column(ResultSet rows, String label) throws SQLException {
        List<String> values = new ArrayList<>();
        while (rows.next()) {
            values.add(rows.getString(label));
        }
        return values;
    }
}
