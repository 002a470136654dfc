package dev.tarn.explorer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.Result;
import dev.tarn.Row;
import dev.tarn.Tarn;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The server's side of a search, on a log that has neither devices nor types of event. */
class SearchTest {
    private static Tarn tarn;

    @BeforeAll
    static void start(@TempDir Path lake) {
        tarn = Tarn.builder(lake).set("time_zone", "Asia/Kolkata").open();
        tarn.execute("""
                CREATE TABLE log AS
                SELECT CAST(t AS TIMESTAMP) AS ts, CAST(t AS TIMESTAMP WITH LOCAL TIME ZONE) AS zoned, epoch_ms(CAST(t AS TIMESTAMP)) AS millis,
                    status, status = 200 AS ok, [status] AS list, host, message
                FROM (VALUES ('2026-03-01 00:10:00', 200, '', 'Disk full'), ('2026-03-01 02:59:59.999', 500, 'NULL', 'disk FULL'),
                    ('2026-03-03 23:00:00', 500, NULL, 'fine'), (NULL, NULL, NULL, 'full disk'), (NULL, 200, 'a', NULL))
                    AS v(t, status, host, message)""");
    }

    @AfterAll
    static void stop() {
        tarn.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ANY | disk memory | Disk diskette, DISK_2 | [Disk] diskette, [DISK]_2
            ALL | 支付 a17 | 😀Order#A17支付失败，付款 | 😀Order#[A17支付]失败，[付]款
            ANY | ΟΔΟΣ istanbul 𐐨 | οδος İSTANBUL 𐐀𐐀 𐐀 | [οδος] [İSTANBUL] 𐐀𐐀 [𐐀]
            PHRASE | a a b | a a a-b, b a | a [a a-b], b a
            PHRASE | 支付失败 | 支付成功，支付 失败 | 支付成功，[支付 失败]
            PHRASE_PREFIX | disk fu | full disk: Full, disk stuff | full [disk: Full], disk stuff
            PHRASE_PREFIX | ord1 | ORD17 word1 | [ORD17] word1
            PHRASE | <> | a <> b | a <> b
            """)
    void marksWords(Match match, String words, String line, String expected) {
        StringBuilder marked = new StringBuilder(line);
        for (Highlighter.Span span : new Highlighter(tarn, words, match, List.of(line)).marks(line)) {
            int added = marked.length() - line.length();
            marked.insert(span.end() + added, ']').insert(span.start() + added, '[');
        }
        assertThat(marked).hasToString(expected);
    }

    @ParameterizedTest
    @EnumSource(names = {"ANY", "PHRASE", "PHRASE_PREFIX"})
    void marksJustTheLinesThatMatch(Match match) {
        Random random = new Random(match.ordinal());
        for (int round = 0; round < 20; round++) {
            String words = text(random, 3);
            List<String> lines =
                    Stream.generate(() -> text(random, 30)).limit(50).toList();
            Highlighter highlighter = new Highlighter(tarn, words, match, lines);
            try (Result result =
                    tarn.query("SELECT s, s %s ? FROM UNNEST(?) AS t(s)".formatted(match.operator()), words, lines)) {
                for (Row row : result) {
                    assertThat(!highlighter.marks(row.getString(0)).isEmpty())
                            .as("%s in %s", words, row)
                            .isEqualTo(row.getBoolean(1));
                }
            }
        }
    }

    private static String text(Random random, int length) {
        int[] alphabet = "aAİiι1  -支カ😀𐐀\u0301\u0345".codePoints().toArray();
        return random.ints(length, 0, alphabet.length)
                .mapToObj(i -> Character.toString(alphabet[i]))
                .collect(Collectors.joining());
    }

    @ParameterizedTest
    @CsvSource({"ts,", "zoned,Asia/Kolkata", "millis,UTC"})
    void histogramHasEveryBucketOfTheLogOrOfThePeriod(String time, String zone) {
        Layout layout = layout(time, null);
        assertThat(layout.zone()).isEqualTo(zone);
        Histogram all = search(layout, "words=disk").counts().histogram();
        assertThat(all.width()).isEqualTo("hour");
        assertThat(all.timeless()).isEqualTo(1);
        assertThat(all.bars())
                .hasSize(72)
                .filteredOn(bar -> bar.lines() > 0)
                .containsExactly(
                        new Histogram.Bar("2026-03-01 00:00", "2026-03-01 01:00", 1),
                        new Histogram.Bar("2026-03-01 02:00", "2026-03-01 03:00", 1));

        assertThat(search(layout, "from=2026-03-01 00:11", "to=2030-01-15")
                        .counts()
                        .histogram()
                        .bars())
                .startsWith(new Histogram.Bar("2026-03-01 00:11", "2026-04-01 00:00", 2))
                .endsWith(new Histogram.Bar("2030-01-01 00:00", "2030-01-16 00:00", 0));
        assertThat(search(layout, "from=2027-01-01").counts().histogram().bars())
                .isEmpty();
    }

    @Test
    void barOfARepeatedHourNarrowsToBoth() {
        tarn.execute(
                "CREATE TABLE autumn AS SELECT to_timestamp(1792886400 + n * 1200) AS ts, 'a' AS message FROM range(-80, 80) AS r(n)");
        tarn.execute("SET time_zone = 'Europe/Berlin'");
        try {
            Layout layout = Layout.of(tarn, names("autumn", null, null));
            Histogram.Bar bar = new Histogram.Bar("2026-10-25 02:00", "2026-10-25 03:00", 6);
            assertThat(search(layout).counts().histogram().bars()).contains(bar);
            assertThat(search(layout, "from=" + bar.from(), "to=" + bar.to())
                            .lines()
                            .answer()
                            .rows())
                    .hasSize(6);
        } finally {
            tarn.execute("RESET time_zone");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"1969-12-31T23:59:58.5", "2026-03-01T12:34:56"})
    void bucketsOfAnyPeriodAreTheEngines(LocalDateTime from) {
        for (long seconds = 1; seconds < 1e12; seconds *= 3) {
            LocalDateTime to = from.plusSeconds(seconds);
            BucketWidth width = BucketWidth.fitting(from, to);
            assertThat(Stream.iterate(width.floor(from), to::isAfter, width::next)
                            .count())
                    .isBetween(Math.min(seconds, 15), 82L);
            try (Result result = tarn.query("SELECT time_bucket(" + width.interval() + ", ?)", from)) {
                assertThat(result.stream().map(row -> row.get(0))).containsExactly(width.floor(from));
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ["host",null] | [fine, full disk]
            ["host","NULL"] | [disk FULL]
            ["host",""] | [Disk full]
            ["host","' OR 1 = 1 --"] | []
            ["status","500"] | [fine, disk FULL]
            ["ok","true"] | [Disk full, null]
            """)
    void filtersByAValue(String filter, String lines) {
        Answer answer = search(layout("ts", null, "HOST", "status", "ok"), "filter=" + filter)
                .lines()
                .answer();
        assertThat(answer.rows().stream().map(row -> row.get(7)).toList()).hasToString(lines);
    }

    @Test
    void countsValues() {
        Layout layout = layout("ts", null);
        assertThat(search(layout, "facet=status", "words=full").facet().rows())
                .hasToString("[[200, 1, 3, 3], [500, 1, 3, 3], [null, 1, 3, 3]]");
        assertThat(search(layout, "facet=status", "containing=50").facet().rows())
                .hasToString("[[500, 2, 1, 2]]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            filter=["message\\" --","x"] | is not among those of --facet-columns
            filter=host | must be a column and a value
            filter=null | must be a column and a value
            match=near | must be any, all
            from=2026-02-30 | must be a time
            to=+999999999-12-31 | must be a time
            user=someone | logs
            """)
    void refusesBadInput(String parameter, String reason) {
        assertThatThrownBy(() -> search(layout("ts", null), parameter).lines()).hasMessageContaining(reason);
    }

    @Test
    void findsItsColumns() {
        assertThat(layout("ts", null).search().get())
                .isEqualTo(new SearchColumns("message", List.of("status", "host")));
        assertThat(layout("ts", "HOST").search().get()).isEqualTo(new SearchColumns("host", List.of("status")));
        assertThatThrownBy(() -> layout("ts", "status"))
                .hasMessage("log has no text column 'status'. Give --text-column one of: host, message.");
        assertThatThrownBy(() -> layout("ts", null, "list")).hasMessageContaining("Give --facet-columns one of");
    }

    private static Layout layout(String time, String text, String... facets) {
        return Layout.of(tarn, names("log", time, text, facets));
    }

    private static Names names(String log, String time, String text, String... facets) {
        return new Names(log, "logs.user_device", "user_id", "device_id", time, null, text, List.of(facets));
    }

    private static Search search(Layout layout, String... parameters) {
        return new Search(
                tarn,
                layout,
                new Request(Arrays.stream(parameters)
                        .map(parameter -> URLEncoder.encode(parameter, UTF_8).replaceFirst("%3D", "="))
                        .collect(Collectors.joining("&"))));
    }
}
