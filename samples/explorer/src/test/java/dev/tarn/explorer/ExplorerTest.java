package dev.tarn.explorer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.Tarn;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The server alone, on a log with other names and with times in milliseconds. */
class ExplorerTest {
    private static final Names NAMES =
            new Names("My Log", "owners", "who", "the \"device\"", "at", "what", null, List.of());

    @TempDir
    static Path lake;

    private static Tarn tarn;
    private static Explorer explorer;

    @BeforeAll
    static void start() throws IOException {
        tarn = Tarn.open(lake);
        tarn.execute(
                "CREATE TABLE `My Log` AS SELECT * FROM (VALUES (1, CAST(0 AS BIGINT), 'a'), (1, 60000, 'b'), (1, 86400000, 'a')) AS v(`the \"device\"`, `at`, what)");
        tarn.execute("CREATE TABLE owners AS SELECT '首页' AS who, 1 AS `the \"device\"`");
        explorer = new Explorer(tarn, NAMES, 0);
    }

    @AfterAll
    static void stop() {
        explorer.close();
        tarn.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /api/devices?user=%E9%A6%96%E9%A1%B5+ | 200 | "rows":[["1"]]
            /api/events?device=1&from=1970-01-01T00:01&to=1970-01-02T00:00 | 200 | "rows":[["1","60000","b"]]
            /api/trend?unit=day | 200 | ["1970-01-02 00:00:00","a","1"]
            /api/funnel?step=a&step=b&minutes=1 | 200 | "rows":[["2","1"]]
            /api/retention | 200 | ["1970-01-01","1","1","1"]
            /api/paths?step=a | 200 | "rows":[["1",null,"b","1"],["1",null,null,"1"],["2","b",null,"1"]]
            /api/events | 400 | Choose a device first
            /api/events?device=1&from=yesterday | 400 | must be a time
            /api/events?device=1&page=x | 400 | token
            /api/trend?by=what%22;DROP | 400 | no text column
            /api/layout | 200 | "lacks":{"search":"My Log has no text column 'message' or
            /api/lines | 400 | Give --text-column one of: what.
            /echarts.js | 200 | Apache
            /../../Explorer.class | 404 | no such page
            """)
    void answers(String path, int status, String part) throws IOException {
        assertThat(send("GET " + withToken(path), "localhost"))
                .startsWith("HTTP/1.1 " + status)
                .contains(part);
    }

    @Test
    void refusesForeignHostsAndWrites() throws IOException {
        assertThat(send("GET " + withToken("/api/retention"), "localhost.example.com"))
                .startsWith("HTTP/1.1 403")
                .doesNotContain("rows");
        assertThat(send("POST " + withToken("/api/retention"), "127.0.0.1:80")).startsWith("HTTP/1.1 405");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/", "/api/layout", "/api/retention", "/api/retention?token=", "/api/retention?token=null"})
    void refusesARequestWithoutItsToken(String path) throws IOException {
        assertThat(send("GET " + path, "localhost"))
                .startsWith("HTTP/1.1 403")
                .contains("with its token")
                .doesNotContain("My Log", explorer.address().getQuery());
    }

    @Test
    void eachStartHasItsOwnToken() throws IOException {
        try (Explorer other = new Explorer(tarn, NAMES, 0)) {
            assertThat(send("GET /api/retention?" + other.address().getQuery(), "localhost"))
                    .startsWith("HTTP/1.1 403");
        }
    }

    @Test
    void refusesAChartThatItCannotDrawWhole() throws IOException {
        tarn.execute("INSERT INTO `My Log` SELECT 2, (n + 1000000) * 60000, 'a' FROM range(100000) AS r(n)");
        try {
            assertThat(send("GET " + withToken("/api/trend?unit=minute"), "localhost"))
                    .startsWith("HTTP/1.1 400")
                    .contains("too many to draw");
        } finally {
            tarn.execute("DELETE FROM `My Log` WHERE `the \"device\"` = 2");
        }
    }

    @Test
    void namesTheOptionForAMissingColumn() {
        assertThatThrownBy(() -> new Explorer(
                        tarn, new Names("My Log", "owners", "who", "the \"device\"", null, "what", null, List.of()), 0))
                .hasMessageContainingAll("no column 'event_time' or 'ts'", "--time-column", "at, what");
    }

    private static String withToken(String path) {
        return path + (path.contains("?") ? "&" : "?") + explorer.address().getQuery();
    }

    private static String send(String request, String host) throws IOException {
        try (Socket socket = new Socket("localhost", explorer.address().getPort())) {
            socket.getOutputStream()
                    .write((request + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n")
                            .getBytes(StandardCharsets.UTF_8));
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
