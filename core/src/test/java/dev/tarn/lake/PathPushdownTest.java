package dev.tarn.lake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Profile;
import dev.tarn.Session;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Paths that a scan serves are those that the query would compute from rows that were never stored. */
class PathPushdownTest {
    /** Each value has NULLs, empty lists and missing keys here and there, and some keys only in a stretch of rows. */
    private static final String ROWS = """
            SELECT i AS id,
              CASE WHEN h %% 11 > 0 THEN named_struct(
                'os', CASE WHEN h %% 7 > 0 THEN 'os' || h %% 5 END,
                'app', CASE WHEN h %% 13 > 0 THEN named_struct('build', i // 50, 'flags', MAP[h %% 3, h %% 4]) END) END AS client,
              CASE WHEN h %% 17 = 0 THEN NULL WHEN h %% 17 = 1 THEN map() WHEN h %% 17 < 9
                THEN MAP['zone', 'z' || h %% 3, 'k' || i // 300, CASE WHEN h %% 5 > 0 THEN 'v' || i END]
                ELSE MAP['note', NULL, 'order', 'o' || i %% %2$d, 'zone', 'z' || h %% 4] END AS args,
              CASE WHEN h %% 19 > 0 THEN array_slice(['t' || h %% 6, CASE WHEN h %% 23 > 0 THEN 't' || i // 100 END, 'u' || i %% %2$d], 1, h %% 4) END AS tags,
              MAP['a', CASE WHEN h %% 3 > 0 THEN named_struct('n', h %% 9, 'list', [i, h %% 2]) END] AS deep,
              [i %% 5, i] AS pair
            FROM (SELECT i, abs(hash(i, %1$d) %% 1000003) AS h FROM range(%3$d) AS r(i))""";

    private static final List<String> TEXTS = List.of(
            "t.client.os",
            "t.args['zone']",
            "t.args['order']",
            "t.args['note']",
            "t.args['k1']",
            "t.args['absent']",
            "t.tags[1]",
            "t.tags[2]",
            "t.tags[3]",
            "map_keys(t.args)[2]");
    private static final List<String> NUMBERS = List.of(
            "t.client.app.build",
            "t.client.app.flags[1]",
            "t.deep['a'].n",
            "t.deep['a'].list[2]",
            "t.pair[1]",
            "cardinality(t.args)",
            "cardinality(t.tags)",
            "cardinality(t.deep)");
    private static final List<String> OTHERS = List.of(
            "t.client",
            "t.client.app",
            "t.args",
            "t.tags",
            "t.pair",
            "t.deep['a']",
            "map_keys(t.args)",
            "map_values(t.args)",
            "list_contains(t.tags, 't3')",
            "map_contains(t.args, 'k2')");
    private static final List<String> WORDS =
            List.of("'os1'", "'z0'", "'z3'", "'o7'", "'v301'", "'t2'", "'t5'", "'u9'", "'k1'", "'order'", "'none'");
    private static final String SMALL_PAGES = "'parquet.page.row.count.limit' = '100', 'file.block-size' = '8kb'";

    @TempDir
    static Path warehouse;

    private static Tarn tarn;

    enum Kind {
        OURS(SMALL_PAGES),
        PLAIN_VALUES(SMALL_PAGES + ", 'parquet.enable.dictionary' = 'false', 'parquet.bloom.filter.enabled' = 'true'"),
        PAIMONS(SMALL_PAGES
                + ", 'file-index.bloom-filter.columns' = 'args[order]', 'file-index.bloom-filter.args[order].items' = '1000',"
                + " 'file-index.bitmap.columns' = 'args[k1]'"),
        ORC("'file.format' = 'orc'"),
        MERGED("'primary-key' = 'id', 'bucket' = '1', 'write-only' = 'true'"),
        REDUCED("'primary-key' = 'id', 'bucket' = '1', 'write-only' = 'true', 'merge-engine' = 'aggregation'"),
        DELETION_VECTORS("'primary-key' = 'id', 'bucket' = '1', 'deletion-vectors.enabled' = 'true'");

        final String options;

        Kind(String options) {
            this.options = options;
        }
    }

    @BeforeAll
    static void open() {
        tarn = Tarn.builder(warehouse).set("query_cache", false).open();
    }

    @AfterAll
    static void close() {
        tarn.close();
    }

    @Test
    void aFewQueriesOfOurFilesAgree() {
        check(Kind.OURS, 1, 1_000, 25);
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource(Kind.class)
    void everyKindOfTableAgrees(Kind kind) {
        check(kind, Long.getLong("tarn.seed", 2), 6_000, Integer.getInteger("tarn.queries", 20));
    }

    private static void check(Kind kind, long seed, int size, int queries) {
        Random random = new Random(seed + kind.name().hashCode());
        String table = "t_" + kind + size;
        String rows = ROWS.formatted(seed, 20 + random.nextInt(2) * size, size);
        tarn.execute("CREATE TABLE %s WITH (%s) AS %s WHERE id < %d"
                .formatted(table, kind.options, "SELECT * FROM (" + rows + ")", size * 2 / 3));
        // The second write repeats some keys, so that files must be merged.
        tarn.execute("INSERT INTO %s SELECT * FROM (%s) WHERE id >= %d OR (%s AND id %% 5 = 0)"
                .formatted(table, rows, size * 2 / 3, kind.options.contains("primary-key")));
        compare(table, "(" + rows + ")", random, queries);
    }

    private static void compare(String stored, String computed, Random random, int queries) {
        List<String> switches =
                List.of("page_pruning", "path_pushdown", "filter_pushdown", "page_cache", "vectorized_merge");
        for (int i = 0; i < queries; i++) {
            String query = query(random);
            List<String> expected = Probes.lines(tarn, query.replace("$t", computed));
            String sql = query.replace("$t", stored);
            assertThat(Probes.lines(tarn, sql)).as(sql).isEqualTo(expected);
            try (Session session = tarn.newSession()) {
                String off = pick(switches, random);
                session.execute("SET disable = '" + off + "'");
                assertThat(Probes.lines(session.query(sql)))
                        .as(sql + " without " + off)
                        .isEqualTo(expected);
            }
        }
    }

    private static String query(Random random) {
        String scalar = pick(random.nextBoolean() ? TEXTS : NUMBERS, random);
        String values = scalar + ", " + pick(OTHERS, random) + ", " + pick(TEXTS, random);
        String where = " WHERE " + condition(random)
                + (random.nextBoolean() ? "" : pick(List.of(" AND ", " OR "), random) + condition(random));
        return switch (random.nextInt(8)) {
            case 0 -> "SELECT " + scalar + ", count(*) FROM $t t" + where + " GROUP BY 1 ORDER BY 1";
            case 1 -> "SELECT " + values + " FROM $t t" + where + " ORDER BY 1 DESC, id LIMIT 9";
            case 2 ->
                "SELECT e, count(x) FROM (SELECT unnest(%s) AS e, %s AS x FROM $t t%s) GROUP BY 1 ORDER BY 1"
                        .formatted(
                                pick(List.of("tags", "pair", "map_keys(args)", "map_values(args)"), random),
                                scalar,
                                where);
            case 3 ->
                "SELECT %s, u.args['zone'], u.client.os FROM $t t %s JOIN (SELECT * FROM $t WHERE id %% 400 = 7) u ON %s = u.pair[1] AND t.args['zone'] <= u.args['zone'] ORDER BY t.id, u.id LIMIT 300"
                        .formatted(values, pick(List.of("", "LEFT", "RIGHT", "FULL"), random), pick(NUMBERS, random));
            case 4 ->
                "SELECT %s, n FROM (SELECT *, row_number() OVER (ORDER BY id) AS n FROM $t t%s) t ORDER BY n LIMIT 200"
                        .formatted(values, where);
            case 5 ->
                "SELECT %s FROM (SELECT * FROM $t t%s UNION ALL SELECT * FROM $t WHERE id < 9) t ORDER BY id LIMIT 200"
                        .formatted(values, where);
            default -> "SELECT count(*), sum(hash(id, " + values + ") % 1000) FROM $t t" + where;
        };
    }

    private static String condition(Random random) {
        String text = pick(TEXTS, random);
        String word = pick(WORDS, random);
        return switch (random.nextInt(10)) {
            case 0, 1 -> text + " = " + word;
            case 2 -> text + " IN (" + word + ", " + pick(WORDS, random) + ")";
            case 3 ->
                text + pick(List.of(" IS NULL", " IS NOT NULL", " IS DISTINCT FROM " + word, " > " + word), random);
            case 4 -> pick(NUMBERS, random) + pick(List.of(" = ", " < ", " >= "), random) + random.nextInt(6);
            case 5 ->
                pick(List.of("", "NOT "), random)
                        + pick(List.of("list_contains(t.tags, ", "map_contains(t.args, "), random) + word + ")";
            case 6 -> "t.id % " + (2 + random.nextInt(300)) + " = 1";
            case 7 -> "t.id > " + random.nextInt(1000);
            default -> "true";
        };
    }

    private static String pick(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    @Test
    void aRowMayGoOnInTheNextPage(@TempDir Path directory) throws IOException {
        Random random = new Random(5);
        List<List<Integer>> keys = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        for (int row = 0; row < 200; row++) {
            int first = random.nextInt(5);
            List<Integer> own =
                    IntStream.range(first, first + random.nextInt(9)).boxed().toList();
            keys.add(own);
            expected.add("%d | %s | %s | %s | %s"
                    .formatted(own.size(), own.contains(6) ? -6 : "NULL", own.contains(4), own, own.size()));
        }
        Path file = BrokenRows.write(directory.resolve("m.parquet"), keys, random);
        String sql =
                "SELECT cardinality(m), m[6], map_contains(m, 4), map_keys(m), cardinality(map_entries(m)) FROM read_parquet('"
                        + file + "')";
        assertThat(Probes.lines(tarn, sql)).isEqualTo(expected);
        assertThat(Probes.lines(tarn, sql + " WHERE m[6] < 0"))
                .isEqualTo(expected.stream().filter(line -> line.contains("-6")).toList());
    }

    @Test
    void aCastThatFailsInAScanDoesNotBlameTheFile() {
        tarn.execute("CREATE TABLE notes AS SELECT parse_json('{\"n\": \"many\"}') AS v");
        assertThat(Probes.failure(
                        ErrorKind.INVALID_DATA, () -> Probes.lines(tarn, "SELECT CAST(v['n'] AS INT) FROM notes")))
                .hasMessageContaining("many")
                .hasMessageNotContaining("Parquet");
    }

    @Test
    void aKeyMayBeAParameterAndPrunesByPaimonsIndex() {
        tarn.execute(
                "CREATE TABLE orders (id INT, args MAP<STRING, STRING>) WITH ('file-index.bloom-filter.columns' = 'args[order_id]',"
                        + " 'file-index.bloom-filter.args[order_id].items' = '100')");
        for (int id = 0; id < 3; id++) {
            tarn.execute("INSERT INTO orders VALUES (?, MAP['order_id', ?, 'other', 'o0'])", id, "o" + id);
        }
        String lookup = "SELECT id FROM orders WHERE args[?] = ? ORDER BY id";
        assertThat(Probes.lines(tarn, lookup, "order_id", "o0")).containsExactly("0");
        assertThat(Probes.lines(tarn, lookup, "other", "o0")).containsExactly("0", "1", "2");
        assertThat(Probes.lines(tarn, lookup, null, "o0")).isEmpty();
        Profile.Scan scan =
                Probes.profile(tarn, lookup, "order_id", "o2").scans().get(0);
        assertThat(scan.files().kept()).isEqualTo(1);
        assertThat(scan.files().total()).isEqualTo(3);
    }
}
