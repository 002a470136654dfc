package dev.tarn.lake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.vector.function.text.Calls;
import dev.tarn.internal.vector.testing.RandomJson;
import dev.tarn.oracle.Answer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Searches of text and JSON give the same rows with each of their shortcuts off. */
class KernelShortcutsTest {
    private static final int ROWS = 400;

    /** So few that what is sought often begins in one row and ends in the next. */
    private static final List<String> PIECES = List.of("ab", "b", "a", "AB", " ", " ", "首", "é");

    private static final List<String> SEARCHES = List.of(
            "contains(line, '$1$2')",
            "line LIKE '%$1$2%'",
            "line LIKE '%$1_$2%'",
            "line ILIKE '%$1$2%'",
            "line MATCH_ANY '$1 $2'",
            "line MATCH_PHRASE '$1 $2'",
            "regexp_matches(line, '$1.?$2')",
            "regexp_matches(line, '[ab]+$1|$2$')");

    /** Most rows, so that they lie nearly end to end, or few. */
    private static final List<String> CONDITIONS = List.of("true", "id % 5 > 0", "id % 5 = 0");

    private static Connection tarn;

    private final Random random = new Random(1);

    @BeforeAll
    static void load(@TempDir Path warehouse) throws SQLException {
        tarn = DriverManager.getConnection("jdbc:tarn:" + warehouse + "?query_cache=false");
        execute("CREATE TABLE t (id INT, line VARCHAR, doc VARCHAR)");
        Random random = new Random(2);
        RandomJson json = new RandomJson(random);
        try (PreparedStatement insert = tarn.prepareStatement("INSERT INTO t VALUES (?, ?, ?)")) {
            String document = json.document();
            for (int id = 0; id < ROWS; id++) {
                // Runs of rows have one shape, with values of other lengths.
                document = random.nextInt(4) == 0 ? json.document() : document;
                insert.setInt(1, id);
                insert.setString(2, id % 97 == 0 ? null : Calls.text(random, PIECES, 12));
                insert.setString(3, "{\"b\": %s, \"a\": %s}".formatted(json.string(), document));
                insert.addBatch();
            }
            insert.executeBatch();
        }
    }

    @AfterAll
    static void close() throws SQLException {
        tarn.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"batch_search", "regex_dfa", "match_anchors"})
    void searches(String shortcut) throws SQLException {
        for (String condition : CONDITIONS) {
            String searches = SEARCHES.stream()
                    .map(search -> search.replace("$1", word()).replace("$2", word()))
                    .collect(Collectors.joining(", "));
            compare(shortcut, "SELECT id, %s FROM t WHERE %s ORDER BY id".formatted(searches, condition));
        }
    }

    @Test
    void jsonPaths() throws SQLException {
        List<String> functions = List.of("json_extract", "json_extract_string", "json_type", "json_keys");
        for (String condition : CONDITIONS) {
            String calls = several(8, () -> "%s(doc, '%s')".formatted(pick(functions), path()), ", ");
            compare(
                    "shared_json",
                    "SELECT id, %s FROM t WHERE %s AND (json_exists(doc, '%s') OR length(doc ->> 'b') > 1) ORDER BY id"
                            .formatted(calls, condition, path()));
        }
    }

    private static void compare(String shortcut, String sql) throws SQLException {
        execute("SET disable = '" + shortcut + "'");
        Answer expected = Answer.of(tarn, sql);
        execute("SET disable = ''");

        assertThat(expected.rows()).as("%s%n%s", sql, expected).isNotEmpty();
        assertThat(Answer.of(tarn, sql).rows()).as(sql).isEqualTo(expected.rows());
    }

    private static void execute(String sql) throws SQLException {
        try (Statement statement = tarn.createStatement()) {
            statement.execute(sql);
        }
    }

    private String word() {
        return several(1 + random.nextInt(2), () -> pick(List.of("ab", "b", "a", "é")), "");
    }

    private String path() {
        Supplier<String> step = () -> random.nextInt(3) == 0 ? "[0]" : ".\"" + pick(RandomJson.NAMES) + '"';
        return "$.a" + several(random.nextInt(3), step, "");
    }

    private static String several(int count, Supplier<String> part, String separator) {
        return Stream.generate(part).limit(count).collect(Collectors.joining(separator));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
