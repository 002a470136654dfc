package dev.tarn.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a prepared statement knows before it runs, and lists as values. */
class PreparedTest {
    private Connection connection;

    @BeforeEach
    void connect(@TempDir Path warehouse) throws SQLException {
        connection = DriverManager.getConnection("jdbc:tarn:" + warehouse);
        connection.createStatement().execute("""
                CREATE TABLE t PARTITIONED BY (ds) AS
                SELECT range AS id, 'd' || range AS device, range * 0.25 AS amount, DATE '2026-03-01' + (range % 3)::INT AS ds FROM range(9)""");
    }

    @AfterEach
    void close() throws SQLException {
        connection.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT * FROM t WHERE id = ? AND ds BETWEEN ? AND ? LIMIT ? | BIGINT DATE DATE BIGINT
            SELECT id FROM t WHERE device = md5(?) OR device LIKE ?     | VARCHAR VARCHAR
            SELECT ?, ?::DOUBLE                                         | ANY DOUBLE
            INSERT INTO t (device, id) VALUES (?, ?)                    | VARCHAR BIGINT
            UPDATE t SET device = ? WHERE id IN (?, ?)                  | VARCHAR BIGINT BIGINT
            SELECT * FROM read_csv(?)                                   | ANY
            """)
    void parametersHaveTheTypesOfTheirPlaces(String sql, String types) throws SQLException {
        ParameterMetaData parameters = connection.prepareStatement(sql).getParameterMetaData();
        List<String> names = new ArrayList<>();
        for (int i = 1; i <= parameters.getParameterCount(); i++) {
            names.add(parameters.getParameterTypeName(i));
        }
        assertThat(String.join(" ", names)).isEqualTo(types);
        assertThat(ids("SELECT count(*) FROM t")).containsExactly(9L);
    }

    @Test
    void columnsAreKnownWithoutValues() throws SQLException {
        ResultSetMetaData columns = connection
                .prepareStatement("SELECT ds, count(*) AS n FROM t WHERE device = ? GROUP BY ds")
                .getMetaData();
        assertThat(columns.getColumnLabel(2)).isEqualTo("n");
        assertThat(List.of(columns.getColumnType(1), columns.getColumnType(2)))
                .containsExactly(Types.DATE, Types.BIGINT);
        assertThat(connection.prepareStatement("DELETE FROM t WHERE id = ?").getMetaData())
                .isNull();
        assertThatThrownBy(connection.prepareStatement("SELECT absent FROM t WHERE id = ?")::getMetaData)
                .hasMessageContaining("absent");
    }

    @ParameterizedTest
    @CsvSource({"IN (?), NOT IN (?)", "= ANY (?), <> ALL (?)"})
    void aListFillsOneMarker(String in, String notIn) throws SQLException {
        assertThat(ids("SELECT id FROM t WHERE device " + in, List.of("d1", "d7", "x")))
                .containsExactlyInAnyOrder(1L, 7L);
        assertThat(ids("SELECT id FROM t WHERE device " + in, List.of("d2"))).containsExactly(2L);
        assertThat(ids("SELECT id FROM t WHERE id = 0 OR ds " + in, List.of("2026-03-02")))
                .containsExactlyInAnyOrder(0L, 1L, 4L, 7L);
        assertThat(ids("SELECT id FROM t WHERE id " + in, List.of())).isEmpty();
        assertThat(ids("SELECT id FROM t WHERE id " + notIn, List.of())).hasSize(9);
        assertThat(ids("SELECT id FROM t WHERE id " + notIn, List.of(1, 2))).hasSize(7);
        assertThat(ids("SELECT id FROM t WHERE id " + notIn, Arrays.asList(1, null)))
                .isEmpty();
    }

    @Test
    void aListPrunes() throws SQLException {
        PreparedStatement explain = connection.prepareStatement("EXPLAIN ANALYZE SELECT id FROM t WHERE ds IN (?)");
        explain.setObject(1, List.of(LocalDate.of(2026, 3, 2)));
        StringBuilder plan = new StringBuilder();
        for (ResultSet lines = explain.executeQuery(); lines.next(); ) {
            plan.append(lines.getString(1));
        }
        assertThat(plan).contains("1 of 3 partitions");
    }

    private List<Long> ids(String sql, Object... values) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        List<Long> ids = new ArrayList<>();
        for (ResultSet rows = statement.executeQuery(); rows.next(); ) {
            ids.add(rows.getLong(1));
        }
        return ids;
    }

    @Test
    void theColumnsOfPivotFollowItsParameters() throws SQLException {
        PreparedStatement pivot = connection.prepareStatement("PIVOT (SELECT device FROM t WHERE id < ?) ON device");
        assertThat(pivot.getMetaData()).isNull();
        for (int devices : new int[] {1, 3}) {
            pivot.setInt(1, devices);
            ResultSetMetaData columns = pivot.executeQuery().getMetaData();
            assertThat(columns.getColumnCount()).isEqualTo(devices);
            assertThat(columns.getColumnLabel(devices)).isEqualTo("d" + (devices - 1));
        }
    }
}
