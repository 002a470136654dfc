package dev.tarn.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.vector.data.json.JsonPath;
import dev.tarn.internal.vector.testing.RandomJson;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The functions of JSON text give DuckDB's results, whether or not they share their parsing. */
@Tag("slow")
class JsonOracleTest {
    private static final long SEED = Long.getLong("tarn.seed", 1);
    private static final int DOCUMENTS = 150;
    private static final List<String> FUNCTIONS = List.of(
            "json_extract", "json_extract_string", "json_keys", "json_array_length", "json_exists", "json_type");

    private static Engines engines;

    @BeforeAll
    static void load(@TempDir Path directory) throws SQLException {
        engines = new Engines(directory);
        RandomJson json = new RandomJson(new Random(SEED));
        Engines.execute(engines.duckDb(), "CREATE TABLE docs (id INT, doc VARCHAR, typed VARCHAR)");
        try (PreparedStatement insert = engines.duckDb().prepareStatement("INSERT INTO docs VALUES (?, ?, ?)")) {
            for (int id = 0; id < DOCUMENTS; id++) {
                String document = json.document();
                insert.setInt(1, id);
                insert.setString(2, id % 30 == 0 ? null : document);
                insert.setString(
                        3,
                        "{\"texts\": [%s, null], \"n\": [%d, \"7\", true, null], \"m\": {%s: [%s], \"other\": 1.5}}"
                                .formatted(json.string(), (long) id << 55, json.string(), document));
                insert.execute();
            }
        }
        engines.copyToTarn("docs");
    }

    @AfterAll
    static void close() throws SQLException {
        engines.close();
    }

    @Test
    void paths() {
        Random random = new Random(SEED);
        for (int query = 0; query < 4; query++) {
            StringJoiner calls = new StringJoiner(", ");
            for (int i = 0; i < 3 * FUNCTIONS.size(); i++) {
                String function = FUNCTIONS.get(i % FUNCTIONS.size());
                String path = path(random);
                // DuckDB's driver gives its JSON type as no String.
                String cast = !function.equals("json_extract")
                        ? ""
                        : JsonPath.hasWildcard(path) ? "::VARCHAR[]" : "::VARCHAR";
                calls.add("%s(doc, '%s')%s".formatted(function, path, cast));
            }
            String condition = query % 2 == 0 ? "true" : "json_exists(doc, '$.a') OR (doc ->> 0) IS NOT NULL";
            engines.assertSameRows(
                    "SELECT %s, (doc -> '/a/0')::VARCHAR FROM docs WHERE %s ORDER BY id".formatted(calls, condition));
        }
    }

    private static String path(Random random) {
        StringBuilder path = new StringBuilder("$");
        boolean descends = false;
        for (int steps = random.nextInt(4); steps > 0; steps--) {
            int kind = random.nextInt(descends ? 7 : 8);
            descends |= kind == 7;
            path.append(
                    switch (kind) {
                        case 0 -> "[" + random.nextInt(-2, 3) + "]";
                        case 1 -> random.nextBoolean() ? "[*]" : "[#-1]";
                        case 2, 3 -> ".*";
                        case 7 -> steps == 1 ? ".**" : "..b";
                        default -> ".\"" + RandomJson.NAMES.get(random.nextInt(RandomJson.NAMES.size())) + '"';
                    });
        }
        return path.toString();
    }

    @Test
    void eachMemberOrElement() {
        String columns =
                "SELECT docs.id, e.key, e.value::VARCHAR, e.type, e.atom::VARCHAR, e.id, e.parent, e.fullkey, e.path";
        engines.assertSameRowsInAnyOrder(columns + " FROM docs, json_each(doc) AS e");
        engines.assertSameRowsInAnyOrder(
                "SELECT json_extract_string(doc, fullkey) FROM docs, json_each(doc) AS e WHERE key <> ''");
        engines.assertSameRowsInAnyOrder(columns
                + " FROM docs, LATERAL json_each(doc, '$') AS a LEFT JOIN json_each(a.value, '$.a') AS e ON true");
    }

    @Test
    void writing() {
        engines.assertSameRows("""
                SELECT to_json(doc)::VARCHAR, to_json(json_keys(doc))::VARCHAR, json_array(id, doc ->> 'a', [doc, NULL], id > 9)::VARCHAR,
                  json_object('id', id, coalesce(doc ->> 'b', '键'), doc -> 'a', 'in', json_object('all', doc ->> '$.*'))::VARCHAR
                FROM docs ORDER BY id""");
    }

    @Test
    void casts() {
        String sql = "SELECT to_json(CAST(%s AS %s))::VARCHAR FROM docs ORDER BY id";
        Answer expected = Answer.of(
                engines.duckDb(),
                sql.formatted("typed::JSON", "STRUCT(m MAP(VARCHAR, VARCHAR), n BIGINT[], texts VARCHAR[])"));
        Answer actual = Answer.of(
                engines.tarn(),
                sql.formatted("typed", "ROW<m MAP<STRING, STRING>, n ARRAY<BIGINT>, texts ARRAY<STRING>>"));
        assertThat(expected.failed()).as("%s", expected).isFalse();
        assertThat(expected.difference(actual)).isEmpty();
    }

    /** The documents fill several batches, in runs of two shapes, so that the wrong batch's tapes or the wrong shape could be used. */
    @Test
    void manyBatches() {
        engines.assertSameRows("""
                SELECT doc ->> 'k', sum(CAST(doc ->> '$.n[0]' AS INT)), sum(CAST(doc -> 'n' ->> -1 AS INT)), count(doc ->> '$.n[2]'), sum(length(doc ->> 's'))
                FROM (
                  SELECT json_object('k', i % 7, 's', repeat(chr(10), i % 2), 'n', if(i % 500 < 300, [i, i % 11], [-i, NULL, 1])) || '' AS doc
                  FROM range(10000) AS numbers(i) LIMIT 9999) AS made
                WHERE json_valid(doc) AND (doc ->> 'k') <> '3' GROUP BY 1 ORDER BY 1""");
    }
}
