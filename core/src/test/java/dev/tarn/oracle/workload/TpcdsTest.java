package dev.tarn.oracle.workload;

import dev.tarn.oracle.Engines;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.ColumnType;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The 99 queries of TPC-DS give DuckDB's rows. */
@Tag("slow")
class TpcdsTest {
    private static final Session SCALE = Session.getDefaultSession().withScale(0.01);
    private static final Pattern FINAL_ORDER =
            Pattern.compile("(?is)(.*\\border\\s+by\\b(?:(?!\\bselect\\b|\\bfrom\\b).)*?)(\\s+LIMIT 100)?");

    @TempDir
    static Path directory;

    private static Engines engines;
    private static int queries;
    private static int queriesWithRows;

    @BeforeAll
    static void generate() throws Exception {
        engines = new Engines(directory);
        for (Table table : Table.getBaseTables()) {
            if (table != Table.DBGEN_VERSION) {
                GeneratedTable.load(
                        engines,
                        directory,
                        table.getName(),
                        Arrays.stream(table.getColumns())
                                .map(column -> column.getName() + " " + type(column.getType()))
                                .toList(),
                        StreamSupport.stream(
                                        Results.constructResults(table, SCALE).spliterator(), false)
                                .map(rows -> rows.get(0).stream()
                                        .map(value -> Objects.toString(value, ""))
                                        .collect(Collectors.joining("|"))));
            }
        }
    }

    @AfterAll
    static void close() throws SQLException {
        engines.close();
        System.out.printf("TPC-DS: %d statements agree, %d of them with rows%n", queries, queriesWithRows);
    }

    static IntStream numbers() {
        return IntStream.rangeClosed(1, 99);
    }

    @ParameterizedTest(name = "Q{0}")
    @MethodSource("numbers")
    void givesDuckDbsRows(int number) throws Exception {
        for (String sql : new TpcdsTemplate(number, engines.duckDb()).queries()) {
            queriesWithRows += engines.assertSameRows(withoutTies(sql)).rows().isEmpty() ? 0 : 1;
            queries++;
        }
    }

    /** Ends the ORDER BY with every column, since many of the queries leave open which rows come first. */
    private static String withoutTies(String sql) throws SQLException {
        Matcher order = FINAL_ORDER.matcher(sql);
        if (!order.matches()) {
            return sql;
        }
        try (PreparedStatement statement = engines.duckDb().prepareStatement(sql)) {
            String columns = IntStream.rangeClosed(1, statement.getMetaData().getColumnCount())
                    .mapToObj(i -> ", " + i)
                    .collect(Collectors.joining());
            return order.group(1) + columns + Objects.toString(order.group(2), "");
        }
    }

    private static String type(ColumnType type) {
        return switch (type.getBase()) {
            case IDENTIFIER -> "BIGINT";
            case CHAR -> "VARCHAR";
            case DECIMAL ->
                "DECIMAL(%d, %d)"
                        .formatted(
                                type.getPrecision().orElseThrow(),
                                type.getScale().orElseThrow());
            case INTEGER, DATE, TIME, VARCHAR -> type.getBase().name();
        };
    }
}
