package dev.tarn.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Result;
import dev.tarn.Session;
import dev.tarn.Tarn;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Asks seeded questions of tables with several indexes, and expects the rows that a scan without any shortcut gives. */
@Tag("slow")
class IndexedScanTest {
    private static final List<String> WORDS = List.of("disk", "Disk", "full", "fully", "7", "true", "支付", "失败", "é");
    private static final List<String> TEXTS = List.of(
            "m",
            "m",
            "lower(m)",
            "k",
            "labels['pod']",
            "labels['other']",
            "client.os",
            "(body ->> '$.note')",
            "CAST(body['note'] AS STRING)");

    private static final List<String> QUERIES = List.of(
            "SELECT k, n, m FROM t WHERE %s ORDER BY ALL",
            "SELECT count(*) FROM t WHERE %s",
            "SELECT count(*) FROM t WHERE %s",
            "SELECT p, count(*), count(m), max(n) FROM t WHERE %s GROUP BY p ORDER BY p",
            "SELECT n, k, m, labels FROM t WHERE %s ORDER BY n DESC LIMIT 5",
            "SELECT count(*) FROM (SELECT 1 FROM t WHERE %s LIMIT 30)",
            "SELECT n FROM t JOIN (VALUES ('key 3'), ('key 77'), ('key 150')) v(wanted) ON k = wanted WHERE %s ORDER BY n");

    private final Random random = new Random(Long.getLong("tarn.seed", 1));
    private int written;

    @ParameterizedTest
    @ValueSource(
            strings = {
                ") PARTITIONED BY (p) WITH ('deletion-vectors.enabled' = 'true'",
                ", PRIMARY KEY (k)) WITH ('bucket' = '1', 'write-only' = 'true'",
                ", PRIMARY KEY (k)) WITH ('bucket' = '1', 'deletion-vectors.enabled' = 'true', 'compaction.size-ratio' = '-90'",
                ", PRIMARY KEY (k)) WITH ('bucket' = '1', 'write-only' = 'true', 'merge-engine' = 'partial-update', 'partial-update.remove-record-on-delete' = 'true'"
            })
    void anIndexChangesNoAnswer(String layout, @TempDir Path warehouse) {
        try (Tarn tarn = Tarn.builder(warehouse).set("query_cache", false).open();
                Session plain = tarn.newSession()) {
            tarn.execute("""
                    CREATE TABLE t (k STRING, p INT, n INT, m STRING, labels MAP<STRING, STRING>, client ROW<cores INT, os STRING>, body VARIANT,
                        INDEX a (k) USING INVERTED, INDEX b (m) USING INVERTED, INDEX c (labels['pod']) USING INVERTED,
                        INDEX d (client.os) USING INVERTED, INDEX e (body['note']) USING INVERTED
                    %s, 'parquet.page.row.count.limit' = '20', 'parquet.block.size' = '4096')""".formatted(layout));
            insert(tarn, 0, 400);
            insert(tarn, 50, 90);
            tarn.execute("DELETE FROM t WHERE m MATCH_ALL 'disk 7' OR n % 11 = 0");
            insert(tarn, 70, 100);
            plain.execute("SET disable = 'all'");
            int questions = Integer.getInteger("tarn.rounds", 25);
            int indexed = 0;
            for (int i = 0; i < questions; i++) {
                String sql = pick(QUERIES).formatted(condition(2));
                try (Result expected = plain.query(sql);
                        Result actual = tarn.query(sql)) {
                    assertThat(Probes.lines(actual)).as(sql).isEqualTo(Probes.lines(expected));
                    indexed += actual.profile().toString().contains("inverted index: kept") ? 1 : 0;
                }
            }
            // A partial update makes rows that no file holds, so all that overlaps is read.
            assertThat(indexed > 0).isEqualTo(!layout.contains("partial-update"));
        }
    }

    /** A bitmap's containers, the row groups and the batches all end at other rows, and some words skip whole containers. */
    @Test
    void anIndexChangesNoAnswerOfALargerFile(@TempDir Path warehouse) {
        try (Tarn tarn = Tarn.builder(warehouse).set("threads", 1).open();
                Session plain = tarn.newSession()) {
            tarn.execute(
                    "CREATE TABLE t (n BIGINT, s STRING, m STRING, INDEX a (m) USING INVERTED) WITH ('parquet.block.size' = '500000')");
            tarn.execute("""
                    INSERT INTO t SELECT n, 's' || n % 11, 'all' || if(n % 3 = 0, ' third', '') || if(n % 997 = 0, ' rare', '')
                        || if(n % 65536 IN (0, 65535), ' edge', '') || if(n NOT BETWEEN 60000 AND 135000, ' ends', '') FROM range(150000) r(n)""");
            plain.execute("SET disable = 'all'");
            for (String words : List.of("all", "all third", "rare", "edge", "ends")) {
                for (String query : List.of(
                        "SELECT count(*), sum(n) FROM t WHERE %s",
                        "SELECT count(*), sum(n) FROM t WHERE %s AND s = 's4'",
                        "SELECT count(*), sum(n) FROM t WHERE %s AND n BETWEEN 50001 AND 140001",
                        "SELECT n FROM t WHERE %s ORDER BY n DESC LIMIT 1100",
                        "SELECT n FROM t WHERE %s AND s = 's4' ORDER BY n DESC LIMIT 100")) {
                    String sql = query.formatted("m MATCH_PHRASE '" + words + "'");
                    try (Result expected = plain.query(sql);
                            Result actual = tarn.query(sql)) {
                        assertThat(Probes.lines(actual)).as(sql).isEqualTo(Probes.lines(expected));
                        assertThat(actual.profile().toString()).contains("inverted index: kept");
                        assertThat(actual.profile().scans().get(0).rowGroups().total())
                                .isGreaterThan(1);
                    }
                }
            }
        }
    }

    private void insert(Tarn tarn, int from, int to) {
        record Line(
                String k,
                int p,
                int n,
                @Nullable String m,
                @Nullable String pod,
                @Nullable String os,
                String body) {}
        List<Line> lines = IntStream.range(from, to)
                .mapToObj(key -> new Line("key " + key, key % 2, written++, stored(), stored(), stored(), document()))
                .toList();
        tarn.register("lines", Line.class, lines);
        tarn.execute("""
                INSERT INTO t SELECT k, p, n, m, CASE WHEN n % 9 > 0 THEN MAP[if(n % 7 > 0, 'pod', 'other'), pod] END,
                    CASE WHEN n % 8 > 0 THEN ROW(n, os) END, parse_json(body) FROM lines""");
        tarn.unregister("lines");
    }

    private @Nullable String stored() {
        return random.nextInt(8) == 0 ? null : words(random.nextInt(5));
    }

    /** The indexed path has values of every type, or is missing. */
    private String document() {
        String text = '"' + words(2) + '"';
        String note =
                pick(List.of(text, text, text, text, "7", "7.5", "true", "null", "[" + text + "]", "{\"disk\": 7}"));
        return pick(List.of("{\"note\": %s}", "{\"note\": %s}", "{\"note\": %s}", "{\"other\": %s}", "%s"))
                .formatted(note);
    }

    private String words(int count) {
        return Stream.generate(() -> pick(WORDS)).limit(count).collect(Collectors.joining(" "));
    }

    private String condition(int depth) {
        String text = pick(TEXTS);
        String words = words(1 + random.nextInt(2));
        return switch (random.nextInt(depth == 0 ? 7 : 12)) {
            case 0, 1, 2, 3 ->
                "%s MATCH_%s '%s'".formatted(text, pick(List.of("ANY", "ALL", "PHRASE", "PHRASE_PREFIX")), words);
            case 4 -> "%s IN ('%s', 'key 77')".formatted(text, words);
            case 5 -> "%s %s '%% %s%%'".formatted(text, pick(List.of("LIKE", "ILIKE")), words);
            case 6 ->
                pick(List.of("p = 1", "n >= 0", "n < 400", "n BETWEEN 100 AND 420", "m IS NOT NULL", "k >= 'key 7'"));
            case 7 -> "NOT (%s)".formatted(condition(depth - 1));
            default ->
                "(%s %s %s)".formatted(condition(depth - 1), pick(List.of("AND", "AND", "OR")), condition(depth - 1));
        };
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
