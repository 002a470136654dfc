package dev.tarn.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.tarn.internal.vector.testing.RandomJson;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The JSON functions give on a stored VARIANT what DuckDB's give on its text. The encoding orders an object's keys and has each
 * once, so DuckDB is given text that Jackson has tidied in that way.
 */
class VariantOracleTest {
    private static final long SEED = Long.getLong("tarn.seed", 1);
    private static final int DOCUMENTS = 150;
    private static final int MOST_DIGITS = 38;
    private static final List<String> FUNCTIONS = List.of(
            "json_extract", "json_extract_string", "json_keys", "json_array_length", "json_exists", "json_type");
    private static final List<String> STARTS = List.of("$", "$.a", "$.*", "$[*]", "$[#-1]", "$.\"订单 号\"", "$..b");
    private static final List<String> ENDS = List.of("", ".b", "[0]", "[-2]", ".*", "[*].имя", ".**");
    private static final JsonFactory JSON =
            JsonFactory.builder().enable(JsonReadFeature.ALLOW_TRAILING_COMMA).build();

    private static Engines engines;

    @BeforeAll
    static void load(@TempDir Path directory) throws SQLException, IOException {
        engines = new Engines(directory);
        RandomJson json = new RandomJson(new Random(SEED));
        Engines.execute(engines.duckDb(), "CREATE TABLE docs (id INT, doc JSON, written VARCHAR)");
        try (PreparedStatement insert = engines.duckDb().prepareStatement("INSERT INTO docs VALUES (?, ?, ?)")) {
            for (int id = 0; id < DOCUMENTS; id++) {
                String document = id % 30 == 0 ? null : json.document();
                insert.setInt(1, id);
                insert.setString(2, document == null ? null : tidy(document));
                insert.setString(3, document);
                insert.execute();
            }
        }
        Engines.execute(engines.tarn(), "CREATE TABLE docs (id INT, doc VARIANT)");
        engines.insertIntoTarn("docs", "SELECT id, written FROM docs");
    }

    @AfterAll
    static void close() throws SQLException {
        engines.close();
    }

    @Test
    void wholeDocuments() {
        engines.assertSameRows("SELECT to_json(doc)::VARCHAR, json_array(doc, id)::VARCHAR FROM docs ORDER BY id");
    }

    @Test
    void paths() {
        Random random = new Random(SEED);
        for (int query = 0; query < 3; query++) {
            StringJoiner calls = new StringJoiner(", ");
            for (int i = 0; i < 3 * FUNCTIONS.size(); i++) {
                String function = FUNCTIONS.get(i % FUNCTIONS.size());
                String call = "%s(doc, '%s')"
                        .formatted(
                                function,
                                STARTS.get(random.nextInt(STARTS.size())) + ENDS.get(random.nextInt(ENDS.size())));
                calls.add(function.equals("json_extract") ? "to_json(" + call + ")::VARCHAR" : call);
            }
            engines.assertSameRows("SELECT %s FROM docs ORDER BY id".formatted(calls));
        }
    }

    @Test
    void subscriptsAndOperators() {
        engines.assertSameRows("""
                SELECT to_json(doc['a'][0])::VARCHAR, to_json(doc['имя']['b'])::VARCHAR, doc[-1] ->> 'a', doc -> 'b' ->> 1, doc ->> '/0/a'
                FROM docs ORDER BY id""");
    }

    @Test
    void eachMemberOrElement() {
        engines.assertSameRowsInAnyOrder(
                "SELECT docs.id, e.key, e.value::VARCHAR, e.type, e.fullkey FROM docs, json_each(doc) AS e");
    }

    @Test
    void groupsAndJoins() {
        Answer groups = engines.assertSameRowsInAnyOrder(
                "SELECT count(*), min(id) FROM docs WHERE json_type(doc['a']) <> 'DOUBLE' GROUP BY doc['a']");
        assertThat(groups.rows()).hasSizeGreaterThan(10);
        engines.assertSameRowsInAnyOrder("SELECT x.id, y.id FROM docs AS x JOIN docs AS y ON x.doc['a'] = y.doc['b']");
    }

    private static String tidy(String document) throws IOException {
        try (JsonParser parser = JSON.createParser(document)) {
            parser.nextToken();
            return tidy(parser);
        }
    }

    private static String tidy(JsonParser parser) throws IOException {
        if (parser.hasToken(JsonToken.START_ARRAY)) {
            StringJoiner elements = new StringJoiner(",", "[", "]");
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                elements.add(tidy(parser));
            }
            return elements.toString();
        }
        if (parser.hasToken(JsonToken.START_OBJECT)) {
            Map<String, String> members =
                    new TreeMap<>(Comparator.comparing(key -> key.getBytes(UTF_8), Arrays::compareUnsigned));
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                parser.nextToken();
                members.putIfAbsent(key, tidy(parser));
            }
            StringJoiner text = new StringJoiner(",", "{", "}");
            members.forEach((key, value) -> text.add(quote(key) + ":" + value));
            return text.toString();
        }
        boolean tooLong = parser.hasToken(JsonToken.VALUE_NUMBER_INT)
                && parser.getDecimalValue().precision() > MOST_DIGITS;
        return tooLong || parser.hasToken(JsonToken.VALUE_STRING) ? quote(parser.getText()) : parser.getText();
    }

    private static String quote(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }
}
