package dev.tarn.oracle;

import dev.tarn.internal.sql.text.SqlText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each query in the files under {@code src/test/resources/dialect} gives DuckDB's rows, over the tables of {@code tables.sql}. */
class DialectTest {
    private static final Path FILES = Path.of(System.getProperty("tarn.root"), "core/src/test/resources/dialect");
    private static final Pattern FINAL_ORDER = Pattern.compile("ORDER BY[^)]*$");

    @TempDir
    static Path directory;

    private static Engines engines;

    @BeforeAll
    static void createTables() throws Exception {
        engines = new Engines(directory);
        for (String statement : statements("tables")) {
            engines.executeOnBoth(statement);
        }
    }

    @AfterAll
    static void close() throws SQLException {
        engines.close();
    }

    static Stream<String> queries() throws IOException {
        List<String> queries = new ArrayList<>();
        for (String file : List.of(
                "names",
                "joins",
                "subqueries",
                "grouping",
                "windows",
                "sets",
                "unnest",
                "spellings",
                "shorthands",
                "pivots")) {
            queries.addAll(statements(file));
        }
        return queries.stream();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("queries")
    void givesDuckDbsRows(String sql) {
        if (FINAL_ORDER.matcher(sql).find()) {
            engines.assertSameRows(sql);
        } else {
            engines.assertSameRowsInAnyOrder(sql);
        }
    }

    private static List<String> statements(String file) throws IOException {
        return SqlText.split(Files.readString(FILES.resolve(file + ".sql"))).all();
    }
}
