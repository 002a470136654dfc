package dev.tarn.guest;

import static dev.tarn.Probes.failure;
import static dev.tarn.Probes.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Page;
import dev.tarn.Probes;
import dev.tarn.Row;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.internal.vector.testing.ChildJvm;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PagingTest {
    private static final String NEWEST = "SELECT * FROM log WHERE device = ? ORDER BY ts DESC";
    private static final String ROWS = """
            INSERT INTO log SELECT 'd' || (n %% 3), nullif(n * %d %% 40, 7), CASE WHEN n %% 5 > 0 THEN (n %% 4 - 1) * 0.0e0 + n %% 2 END, nullif('p' || (n %% 3), 'p0'), ARRAY[n %% 2]
            FROM range(90) AS r(n)""";

    @TempDir
    Path warehouse;

    private Tarn tarn;

    @BeforeEach
    void load() {
        tarn = Tarn.open(warehouse);
        tarn.execute(
                "CREATE TABLE log (device STRING, ts BIGINT, score DOUBLE, page STRING, tags ARRAY<BIGINT>) WITH ('bucket' = '2', 'bucket-key' = 'device')");
        tarn.execute(
                "CREATE TABLE owners AS SELECT 'd' || n AS device, CAST(n AS DECIMAL(30, 2)) AS usr FROM range(1, 5) AS r(n)");
        Stream.of(7, 7, 11).forEach(factor -> tarn.execute(ROWS.formatted(factor)));
    }

    @AfterEach
    void close() {
        Probes.assertNothingHeld(tarn);
        tarn.close();
    }

    /** The first column of each is its first key. Many rows tie, and some are equal throughout. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT ts, * FROM log ORDER BY 1 DESC",
                "SELECT ts, device FROM log ORDER BY ts NULLS FIRST, page DESC NULLS FIRST",
                "SELECT page FROM log ORDER BY page",
                "SELECT score + 0, score, tags FROM log ORDER BY 1 DESC NULLS FIRST",
                "SELECT ts % 3, upper(page) FROM log WHERE device IN (SELECT device FROM owners) ORDER BY 1, device",
                "SELECT usr, ts FROM log AS l LEFT JOIN owners AS o ON l.device = o.device ORDER BY usr DESC",
                "SELECT ts, usr FROM log AS l FULL JOIN owners AS o ON l.device = o.device ORDER BY ts",
                "SELECT ts, count(*) FROM log GROUP BY ts ORDER BY ts",
                "SELECT count(*), ts FROM log GROUP BY ts ORDER BY 1 DESC",
                "SELECT device, rank() OVER (ORDER BY device) FROM (SELECT device FROM log UNION ALL SELECT device FROM owners) AS u ORDER BY device"
            })
    void pagesAreTheFirstPagesRowsWhileOthersArrive(String sql) {
        Random random = new Random(sql.hashCode());
        List<String> expected = lines(tarn, sql);
        List<String> paged = new ArrayList<>();
        String token = null;
        do {
            int size = 1 + random.nextInt(random.nextBoolean() ? 3 : 25);
            Page page = tarn.page(sql, size, token);
            page.rows().stream().map(Probes::line).forEach(paged::add);
            token = page.nextToken().orElse(null);
            assertThat(page.rows().size()).isBetween(token == null ? 1 : size, size);
            if (random.nextInt(8) == 0) {
                tarn.execute(random.nextBoolean() ? ROWS.formatted(3) : "DELETE FROM log WHERE ts % 9 = 1");
            }
        } while (token != null);
        assertThat(paged).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(firstColumn(paged)).isEqualTo(firstColumn(expected));
    }

    private static List<String> firstColumn(List<String> lines) {
        return lines.stream()
                .map(line -> line.replaceFirst(" \\|.*", "").replace("-0.0", "0.0"))
                .toList();
    }

    @Tag("slow")
    @Test
    void aLatePageReadsNoMoreThanTheFirst() {
        tarn.execute(
                "CREATE TABLE big WITH ('clustering.columns' = 'ts') AS SELECT n / 3 AS exact, n DIV 3 AS ts, md5(n || '') AS v FROM range(200000) AS r(n)");
        String sql = "SELECT ts, v FROM big ORDER BY ts DESC";
        Page page = tarn.page(sql, 1000, null);
        long first = page.profile().scans().get(0).rows();
        for (int number = 2; number <= 100; number++) {
            page = tarn.page(sql, 1000, page.nextToken().orElseThrow());
        }
        assertThat(page.rows().get(0).getLong("ts")).isEqualTo((199_999 - 99_000) / 3);
        assertThat(page.profile().scans().get(0).rows()).isLessThan(Math.max(2 * first, 20_000));
    }

    @Test
    void aTokenNeitherShowsNorLetsAnyoneChangeWhereItsPageEnded() {
        tarn.execute("CREATE TABLE people AS SELECT n AS id, 'address-' || n AS email FROM range(3) AS r(n)");
        String sql = "SELECT id FROM people ORDER BY email";
        String token = tarn.page(sql, 1, null).nextToken().orElseThrow();
        byte[] bytes = Base64.getUrlDecoder().decode(token);
        assertThat(new String(bytes, StandardCharsets.ISO_8859_1)).doesNotContain("address");
        assertThat(tarn.page(sql, 1, token).rows().get(0).getLong(0)).isEqualTo(1);

        int length = bytes.length - Integer.BYTES;
        bytes[length - 20] ^= 1;
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, 0, length);
        ByteBuffer.wrap(bytes).putInt(length, (int) checksum.getValue());
        String changed = Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
        failure(ErrorKind.INVALID_DATA, () -> tarn.page(sql, 1, changed));
    }

    @Test
    void aTokenThatDoesNotFitIsRefused() {
        String token = tarn.page(NEWEST, 5, null, "d1").nextToken().orElseThrow();
        for (int at = 0; at < token.length(); at++) {
            String damaged = token.substring(0, at) + (token.charAt(at) == 'A' ? 'B' : 'A') + token.substring(at + 1);
            String cut = token.substring(0, at);
            Stream.of(damaged, cut)
                    .forEach(bad -> assertThat(failure(ErrorKind.INVALID_DATA, () -> tarn.page(NEWEST, 5, bad, "d1")))
                            .hasMessageContaining("damaged"));
        }
        assertThat(failure(ErrorKind.INVALID_DATA, () -> tarn.page(NEWEST, 5, token, "d2")))
                .hasMessageContaining("another query");

        tarn.execute("ALTER TABLE log DROP COLUMN page");
        assertThat(tarn.page(NEWEST, 5, token, "d1").columns()).hasSize(5);
        tarn.execute("CALL sys.rollback_to('log', 2)");
        tarn.execute("INSERT INTO log (device) VALUES ('d1')");
        failure(ErrorKind.SNAPSHOT_EXPIRED, () -> tarn.page(NEWEST, 5, token, "d1"));

        String expiring = tarn.page(NEWEST, 5, null, "d1").nextToken().orElseThrow();
        tarn.execute("INSERT INTO log (device) VALUES ('d1')");
        tarn.execute("CALL sys.expire_snapshots('log', 1)");
        failure(ErrorKind.SNAPSHOT_EXPIRED, () -> tarn.page(NEWEST, 5, expiring, "d1"));
    }

    @Test
    void whatHasNoSteadyOrderIsRefused() {
        Stream.of(
                        "SELECT * FROM log",
                        "SELECT * FROM log ORDER BY ts LIMIT 9",
                        "SELECT * FROM log ORDER BY random()",
                        "DELETE FROM log")
                .forEach(sql -> failure(ErrorKind.INVALID_STATEMENT, () -> tarn.page(sql, 5, null)));
        failure(ErrorKind.UNSUPPORTED, () -> tarn.page("SELECT * FROM sys.queries ORDER BY id", 5, null));
        assertThat(lines(tarn, "SELECT count(*) FROM log")).containsExactly("270");
        String now = "SELECT now(), ts FROM log ORDER BY ts";
        Page first = tarn.page(now, 1, null);
        assertThat(tarn.page(now, 1, first.nextToken().orElseThrow())
                        .rows()
                        .get(0)
                        .get(0))
                .isEqualTo(first.rows().get(0).get(0));
    }

    @Tag("slow")
    @Test
    void anotherProcessServesTheNextPage() throws Exception {
        String token = tarn.page(NEWEST, 7, null, "d1").nextToken().orElseThrow();
        List<Row> expected = tarn.page(NEWEST, 7, token, "d1").rows();
        tarn.execute("TRUNCATE TABLE log");
        try (ChildJvm child = new ChildJvm(NextPage.class, List.of(), warehouse, token)) {
            assertThat(child.output().lines().filter(line -> line.startsWith("{")))
                    .containsExactlyInAnyOrderElementsOf(
                            expected.stream().map(Row::toString).toList());
        }
    }

    static final class NextPage {
        private NextPage() {}

        public static void main(String[] arguments) {
            try (Tarn tarn = Tarn.open(arguments[0])) {
                tarn.page(NEWEST, 7, arguments[1], "d1").rows().forEach(System.out::println);
            }
        }
    }

    @Test
    void pivotKeepsTheColumnsOfItsFirstPage() {
        String sql = "PIVOT owners ON device GROUP BY usr ORDER BY usr";
        Page first = tarn.page(sql, 2, null);
        tarn.execute("INSERT INTO owners VALUES ('a', 9)");
        Page second = tarn.page(sql, 2, first.nextToken().orElseThrow());
        assertThat(second.columns()).hasSize(5).hasToString(first.columns().toString());
        assertThat(second.nextToken()).isEmpty();
        assertThat(tarn.page(sql, 2, null).columns()).hasSize(6);
    }
}
