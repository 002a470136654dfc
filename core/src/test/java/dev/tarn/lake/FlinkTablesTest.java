package dev.tarn.lake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Result;
import dev.tarn.ResultColumn;
import dev.tarn.Tarn;
import dev.tarn.internal.vector.testing.Shared;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that Flink wrote, against the rows that Paimon's own reader returns. */
class FlinkTablesTest {
    private static final String LOOKUP = """
            SELECT * FROM logs.app_log
            WHERE ds = '20260301'
              AND device_id IN (SELECT device_id FROM logs.user_device WHERE user_id = ? AND ds = '20260301')
            ORDER BY event_time DESC LIMIT 20""";

    private static Tarn open(String disabled) {
        return Tarn.builder(Shared.path("flink-lake/warehouse"))
                .set("read_only", true)
                .set("disable", disabled)
                .open();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "all"})
    void everyTableEqualsItsExpectedRows(String disabled) throws SQLException {
        try (Tarn tarn = open(disabled)) {
            List<String> tables = Probes.lines(tarn, "SHOW TABLES IN logs");
            assertThat(tables).hasSize(11).contains("app_log", "web_log", "user_device", "all_types");
            for (String table : tables) {
                List<Map<String, String>> expected = expected(table);
                List<String> names = List.copyOf(expected.get(0).keySet());
                try (Result result = tarn.query("SELECT * FROM logs." + table)) {
                    Map<String, Class<?>> classes = result.columns().stream()
                            .collect(Collectors.toMap(ResultColumn::name, ResultColumn::javaClass));
                    List<String> actual = result.stream()
                            .map(row -> names.stream()
                                    .map(name -> spell(row.get(name)))
                                    .toList()
                                    .toString())
                            .sorted()
                            .toList();
                    assertThat(actual)
                            .as(table)
                            .isEqualTo(expected.stream()
                                    .map(row -> names.stream()
                                            .map(name -> spell(parse(row.get(name), classes.get(name))))
                                            .toList()
                                            .toString())
                                    .sorted()
                                    .toList());
                }
            }
            Probes.assertNothingHeld(tarn);
        }
    }

    @Test
    void mainJobGivesTheSameRowsThroughJavaAndJdbc() throws SQLException {
        Set<String> devices = expected("user_device").stream()
                .filter(row ->
                        row.get("user_id").equals("user-7") && row.get("ds").equals("20260301"))
                .map(row -> row.get("device_id"))
                .collect(Collectors.toSet());
        List<Long> ids = expected("app_log").stream()
                .filter(row -> row.get("ds").equals("20260301") && devices.contains(row.get("device_id")))
                .sorted(Comparator.comparing(row -> -Long.parseLong(row.get("event_time"))))
                .limit(20)
                .map(row -> Long.valueOf(row.get("id")))
                .toList();
        assertThat(ids).isNotEmpty();

        try (Tarn tarn = open("");
                Result result = tarn.query(LOOKUP, "user-7")) {
            assertThat(result.stream().map(row -> row.getLong("id"))).isEqualTo(ids);
        }
        try (Connection connection = DriverManager.getConnection(
                        "jdbc:tarn:" + Shared.path("flink-lake/warehouse") + "?read_only=true");
                PreparedStatement lookup = connection.prepareStatement(LOOKUP)) {
            lookup.setString(1, "user-7");
            List<Long> actual = new ArrayList<>();
            for (ResultSet rows = lookup.executeQuery(); rows.next(); ) {
                actual.add(rows.getLong("id"));
            }
            assertThat(actual).isEqualTo(ids);
        }
    }

    @Test
    void warmLookupReadsNoManifestAndNoFile() {
        // Which files a cut-off spares depends on how the threads race, so the second run might open others.
        try (Tarn tarn = open("top_n_cutoff")) {
            assertThat(Probes.profile(tarn, LOOKUP, "user-7").scans())
                    .hasSize(2)
                    .allSatisfy(scan -> {
                        assertThat(scan.manifestsRead()).isPositive();
                        assertThat(scan.bytesFromSource()).isPositive();
                    });
            // The second run is the one that keeps its pages.
            Probes.profile(tarn, LOOKUP, "user-7");
            assertThat(Probes.profile(tarn, LOOKUP, "user-7").scans()).allSatisfy(scan -> {
                assertThat(scan.manifestsRead()).isZero();
                assertThat(scan.bytesFromSource()).isZero();
            });
        }
    }

    /** DuckDB reads the CSV file, so that no code under test is on both sides. */
    private static List<Map<String, String>> expected(String table) throws SQLException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                PreparedStatement read = duck.prepareStatement(
                        "FROM read_csv(?, header = true, all_varchar = true, quote = '\"', escape = '\"', nullstr = '\\N')")) {
            read.setString(
                    1, Shared.path("flink-lake/expected/" + table + ".csv").toString());
            List<Map<String, String>> rows = new ArrayList<>();
            for (ResultSet csv = read.executeQuery(); csv.next(); ) {
                Map<String, String> row = new LinkedHashMap<>();
                for (int column = 1; column <= csv.getMetaData().getColumnCount(); column++) {
                    row.put(csv.getMetaData().getColumnLabel(column), csv.getString(column));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    private static Object parse(String text, Class<?> type) {
        return text == null
                ? null
                : switch (type.getSimpleName()) {
                    case "Float" -> Float.valueOf(text);
                    case "Double" -> Double.valueOf(text);
                    case "BigDecimal" -> new BigDecimal(text);
                    case "LocalTime" -> LocalTime.parse(text);
                    case "LocalDateTime" -> LocalDateTime.parse(text.replace(' ', 'T'));
                    case "Instant" ->
                        LocalDateTime.parse(text.replace(' ', 'T')).toInstant(ZoneOffset.UTC);
                    default -> text;
                };
    }

    private static String spell(Object value) {
        return value == null
                ? "NULL"
                : "'" + (value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value) + "'";
    }
}
