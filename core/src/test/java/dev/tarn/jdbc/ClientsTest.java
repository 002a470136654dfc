package dev.tarn.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.sql.Types;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.dao.QueryTimeoutException;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import sqlline.SqlLine;

/** The driver under the libraries and tools that people use. */
class ClientsTest {
    @TempDir
    Path warehouse;

    private HikariDataSource pool;
    private JdbcTemplate jdbc;

    record Visit(int id, String page, LocalDateTime seenAt) {}

    @BeforeEach
    void open() {
        pool = new HikariDataSource();
        pool.setDataSource(new TarnDataSource("jdbc:tarn:" + warehouse));
        pool.setMaximumPoolSize(3);
        jdbc = new JdbcTemplate(pool);
        jdbc.execute("CREATE TABLE visits (id INT, page STRING, seen_at TIMESTAMP(6), PRIMARY KEY (id))");
    }

    @AfterEach
    void close() {
        pool.close();
    }

    private long commits() {
        return jdbc.queryForObject("SELECT count(*) FROM `visits$snapshots` WHERE commit_kind = 'APPEND'", Long.class);
    }

    @Test
    void springWritesABatchInOneCommitAndMapsRows() {
        LocalDateTime noon = LocalDateTime.of(2026, 3, 1, 12, 0);
        List<Object[]> rows = IntStream.range(0, 1300)
                .mapToObj(i -> new Object[] {i % 1200, i % 2 == 0 ? "p" + i : null, noon})
                .toList();
        assertThat(jdbc.batchUpdate("INSERT INTO visits VALUES (?, ?, ?);", rows))
                .hasSize(1300)
                .containsOnly(1);
        assertThat(commits()).isEqualTo(1);
        assertThat(new NamedParameterJdbcTemplate(pool)
                        .query(
                                "SELECT * FROM visits WHERE id IN (:ids) ORDER BY id",
                                Map.of("ids", List.of(2, 999)),
                                new DataClassRowMapper<>(Visit.class)))
                .containsExactly(new Visit(2, "p1202", noon), new Visit(999, null, noon));
        assertThat(jdbc.batchUpdate(
                        "INSERT INTO visits (id) VALUES (-1), (-2)", "INSERT INTO visits (page, id) VALUES ('?', -3)"))
                .containsExactly(2, 1);
        assertThat(commits()).isEqualTo(2);
        assertThat(jdbc.batchUpdate("DELETE FROM visits WHERE id < ?", List.of(new Object[] {0}, new Object[] {10})))
                .containsExactly(3, 10);
        jdbc.setQueryTimeout(1);
        assertThatThrownBy(() -> jdbc.queryForList("SELECT sum(n % 7) FROM range(1000000000000000) AS r(n)"))
                .isInstanceOf(QueryTimeoutException.class);
    }

    @Test
    void aBatchThatFailsSaysWhatTookEffect() throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement insert = connection.prepareStatement("INSERT INTO visits (id) VALUES (?)");
                Statement mixed = connection.createStatement()) {
            for (Object id : Arrays.asList(1, "2", null)) {
                insert.setObject(1, id);
                insert.addBatch();
            }
            assertThat(Assertions.assertThrows(BatchUpdateException.class, insert::executeBatch)
                            .getUpdateCounts())
                    .isEmpty();
            assertThat(insert.executeBatch()).isEmpty();
            assertThat(commits()).isZero();
            mixed.addBatch("INSERT INTO visits (id) VALUES (1)");
            mixed.addBatch("DELETE FROM missing");
            assertThat(Assertions.assertThrows(BatchUpdateException.class, mixed::executeBatch)
                            .getUpdateCounts())
                    .containsExactly(1);
        }
    }

    @Test
    void arraysMapsAndStructsGoInAndOut() throws SQLException {
        jdbc.execute("CREATE TABLE nested (a ARRAY<STRING>, m MAP<STRING, INT>, s ROW<n INT, days ARRAY<DATE>>)");
        java.sql.Date day = java.sql.Date.valueOf("2026-03-01");
        try (Connection connection = pool.getConnection();
                PreparedStatement insert = connection.prepareStatement("INSERT INTO nested VALUES (?, ?, ?)");
                Statement query = connection.createStatement()) {
            insert.setArray(1, connection.createArrayOf("VARCHAR", new String[] {"a", null}));
            insert.setObject(2, Map.of("k", 1));
            insert.setObject(3, connection.createStruct("ROW", new Object[] {7, new Object[] {day}}));
            insert.execute();
            ResultSet row = query.executeQuery("SELECT * FROM nested");
            row.next();
            assertThat(row.isLast()).isTrue();
            assertThat(row.getMetaData().getColumnType(1)).isEqualTo(Types.ARRAY);
            assertThat((String[]) row.getArray("a").getArray()).containsExactly("a", null);
            assertThat(row.getObject(1, List.class)).isEqualTo(Arrays.asList("a", null));
            assertThat(row.getObject("m")).isEqualTo(Map.of("k", 1));
            Object[] members = ((Struct) row.getObject("s")).getAttributes();
            assertThat(members[0]).isEqualTo(7);
            assertThat((java.sql.Date[]) ((Array) members[1]).getArray()).containsExactly(day);
        }
    }

    @Test
    void aSchemaBrowserCanAskAnything() throws Exception {
        try (Connection connection = DriverManager.getConnection("jdbc:tarn:" + warehouse)) {
            for (Method question : DatabaseMetaData.class.getDeclaredMethods()) {
                Object[] arguments = Arrays.stream(question.getParameterTypes())
                        .map(type -> type == int.class ? (Object) 0 : type == boolean.class ? false : null)
                        .toArray();
                Object answer = Assertions.assertDoesNotThrow(
                        () -> question.invoke(connection.getMetaData(), arguments), question.getName());
                assertThat(answer).as(question.getName()).isNotNull();
                if (answer instanceof ResultSet rows) {
                    assertThat(rows.next())
                            .as(question.getName())
                            .isEqualTo(question.getName()
                                    .matches("get(Schemas|Table(Type)?s|Columns|TypeInfo|Functions)"));
                    rows.close();
                }
            }
        }
    }

    @Test
    void sqlLineBrowsesAndQueries() throws IOException {
        jdbc.update("INSERT INTO visits (id, page) VALUES (1, 'home')");
        ByteArrayOutputStream screen = new ByteArrayOutputStream();
        SqlLine shell = new SqlLine();
        shell.setOutputStream(screen);
        shell.setErrorStream(screen);
        String[] arguments = {
            "--outputformat=csv",
            "--historyFile=" + warehouse.resolve("history"),
            "-u",
            "jdbc:tarn:" + warehouse,
            "-n",
            "any",
            "-p",
            "any",
            "-e",
            "!tables",
            "-e",
            "!columns visits",
            "-e",
            "!primarykeys visits",
            "-e",
            "SELECT upper(page), ARRAY[id] FROM visits"
        };
        assertThat(shell.begin(arguments, new ByteArrayInputStream(new byte[0]), false))
                .as("%s", screen)
                .isEqualTo(SqlLine.Status.OK);
        assertThat(screen.toString(UTF_8))
                .contains("'default','visits','TABLE'", "'visits','seen_at','93'", "'HOME','[1]'")
                .doesNotContain("Error");
    }
}
