package dev.tarn.write;

import static dev.tarn.Probes.lines;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.Probes;
import dev.tarn.Profile;
import dev.tarn.Tarn;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.paimon.data.GenericArray;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.variant.GenericVariant;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.source.ReadBuilder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** VARIANT in files, beside Paimon's own reader and writer and DuckDB's. {@code -Dtarn.variant.seeds=200} tries more documents. */
class VariantStorageTest {
    private static final int ROWS = 400;
    private static final List<String> KEYS =
            List.of("a", "b", "value", "typed_value", "metadata", "x.y", "键", "ｚ", "😀");

    /** No other engine takes these as the names of columns. */
    private static final List<String> ODD_KEYS =
            Stream.concat(KEYS.stream(), Stream.of("", " ", "A")).toList();

    private static final String COLUMNS = "(k INT, v VARIANT, r ROW<v VARIANT>, a ARRAY<VARIANT>)";

    /** Several row groups and pages, and a schema that only the first rows decide. */
    private static final String SMALL_PARTS =
            "'file.block-size' = '128 kb', 'parquet.page.row.count.limit' = '30', 'variant.shredding.maxInferBufferRow' = '50'";

    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    @TempDir
    Path directory;

    private Tarn tarn;

    @BeforeEach
    void open() {
        tarn = Tarn.builder(directory).set("query_cache", false).open();
    }

    @AfterEach
    void close() {
        tarn.close();
    }

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("tarn.variant.seeds", 3));
    }

    /** Fills the table {@code texts}. */
    private List<String> store(RandomDocuments documents) {
        List<String> texts = Stream.generate(documents::next)
                .limit(ROWS)
                .map(JsonNode::toString)
                .toList();
        tarn.execute("CREATE TABLE texts (k INT, text STRING)");
        tarn.execute("INSERT INTO texts SELECT (i - 1)::INT, text FROM unnest(?) WITH ORDINALITY AS u(text, i)", texts);
        return texts;
    }

    private void createAndFill(String options) {
        tarn.execute("CREATE TABLE t %s WITH (%s)".formatted(COLUMNS, options));
        tarn.execute("""
                INSERT INTO t SELECT k, v, named_struct('v', v), [NULL, v]
                FROM (SELECT k, parse_json(text) AS v FROM texts) ORDER BY k""");
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("seeds")
    void paimonReadsWhatWeWrite(long seed) throws Exception {
        List<String> texts = store(new RandomDocuments(seed, ODD_KEYS));
        createAndFill(SMALL_PARTS);

        ReadBuilder read = Stock.in(directory).table().newReadBuilder();
        List<Integer> seen = new ArrayList<>();
        read.newRead().createReader(read.newScan().plan()).forEachRemaining(row -> {
            String text = texts.get(row.getInt(0));
            assertSameJson(row.getVariant(1).toJson(), text);
            assertSameJson(row.getRow(2, 1).getVariant(0).toJson(), text);
            assertSameJson(row.getArray(3).getVariant(1).toJson(), text);
            seen.add(row.getInt(0));
        });
        assertThat(seen).hasSize(ROWS);
        assertThat(typedLeaves(tableFiles())).isGreaterThan(5);
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("seeds")
    @SuppressWarnings("try")
    void weReadWhatPaimonWrites(long seed) throws Exception {
        RandomDocuments documents = new RandomDocuments(seed, KEYS);
        List<String> texts = store(documents);
        boolean shreds = seed % 3 != 0;
        tarn.execute("CREATE TABLE t %s WITH (%s, 'variant.inferShreddingSchema' = '%s')"
                .formatted(COLUMNS, SMALL_PARTS, shreds));
        BatchWriteBuilder builder = Stock.in(directory).table().newBatchWriteBuilder();
        try (BatchTableWrite write = builder.newWrite();
                BatchTableCommit commit = builder.newCommit()) {
            for (int k = 0; k < ROWS; k++) {
                GenericVariant v = GenericVariant.fromJson(texts.get(k));
                write.write(GenericRow.of(k, v, GenericRow.of(v), new GenericArray(new Object[] {null, v})));
            }
            commit.commit(write.prepareCommit());
        }

        assertThat(typedLeaves(tableFiles()) > 0).isEqualTo(shreds);
        for (String column : List.of("v", "t.r.v", "a[2]")) {
            assertSameJson(lines(tarn, "SELECT to_json(%s) FROM t ORDER BY k".formatted(column)), texts);
        }
        assertPathsAsInWholeValues(documents, "t");
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("seeds")
    void duckDbAndWeReadEachOthersFiles(long seed) throws SQLException {
        RandomDocuments documents = new RandomDocuments(seed, KEYS);
        List<String> texts = store(documents);
        Path ours = directory.resolve("ours.parquet");
        Path theirs = directory.resolve("theirs.parquet");
        tarn.execute("COPY (SELECT k, parse_json(text) AS v FROM texts) TO '%s'".formatted(ours));
        assertThat(typedLeaves(ours)).isGreaterThan(2);

        assertSameJson(duckDb("SELECT v::JSON FROM '%s' ORDER BY k".formatted(ours)), texts);
        duckDb("COPY (FROM '%s') TO '%s'; SELECT 1".formatted(ours, theirs));
        String file = "read_parquet('%s')".formatted(theirs);
        assertSameJson(lines(tarn, "SELECT to_json(v) FROM %s ORDER BY k".formatted(file)), texts);
        assertPathsAsInWholeValues(documents, file);
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("seeds")
    void valuesAndTheirPathsComeBackAsTheyWere(long seed) {
        RandomDocuments documents = new RandomDocuments(seed, ODD_KEYS);
        store(documents);
        createAndFill(SMALL_PARTS);
        assertThat(lines(tarn, "SELECT to_json(v), to_json(t.r.v), to_json(a[2]) FROM t ORDER BY k"))
                .isEqualTo(lines(
                        tarn, "SELECT j, j, j FROM (SELECT k, to_json(parse_json(text)) AS j FROM texts) ORDER BY k"));
        assertPathsAsInWholeValues(documents, "t");
    }

    private void assertPathsAsInWholeValues(RandomDocuments documents, String table) {
        List<String> paths = documents.paths();
        List<String> queries = new ArrayList<>();
        for (String form : List.of(
                "to_json(v%s)",
                "CAST(v%s AS VARCHAR)",
                "TRY_CAST(v%s AS INT)",
                "TRY_CAST(v%s AS DOUBLE)",
                "TRY_CAST(v%s AS DECIMAL(20, 3))")) {
            queries.add(
                    paths.stream().map(form::formatted).collect(Collectors.joining(", ", "SELECT ", " FROM " + table)));
        }
        queries.add(paths.stream()
                .map(path -> "json_exists(v, '$%s')"
                        .formatted(path.replace("['", ".\"").replace("']", "\"")))
                .collect(Collectors.joining(", ", "SELECT k, ", " FROM " + table)));
        List<String> conditions = List.of(
                "CAST(v%s AS VARCHAR) = '7'",
                "TRY_CAST(v%s AS BIGINT) > 8", "CAST(v%s AS VARCHAR) IS NULL", "TRY_CAST(v%s AS INT) IS NOT NULL");
        queries.add(IntStream.range(0, paths.size())
                .mapToObj(i -> "SELECT %d, k FROM %s WHERE %s"
                        .formatted(
                                i, table, conditions.get(i % conditions.size()).formatted(paths.get(i))))
                .collect(Collectors.joining(" UNION ALL ")));
        try (Tarn plain = Tarn.builder(directory).set("disable", "all").open()) {
            for (String sql : queries) {
                assertThat(lines(tarn, sql).stream().sorted().toList())
                        .as(sql)
                        .isEqualTo(lines(plain, sql).stream().sorted().toList());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"CAST(v['n']['id'] AS BIGINT) = 1234", "json_extract_string(v, '$.ref') = 'r01234'"})
    void aLookupReadsOnePageOfATypedColumnThoughSomeRowsAreNull(String condition) {
        tarn.execute("""
                CREATE TABLE t WITH ('parquet.page.row.count.limit' = '100') AS
                SELECT parse_json('{"n":{"id":' || if(i % 5 = 0, 'null', i::STRING) || '},"ref":"r' || lpad(i::STRING, 5, '0')
                  || '","k' || i || '":1}') AS v
                FROM range(3000) AS r(i) ORDER BY i""");
        String sql = "SELECT count(*) FROM t WHERE " + condition.replace("CAST", "TRY_CAST");
        Profile.Scan scan = Probes.profile(tarn, sql).scans().get(0);
        assertThat(List.of(scan.pages().kept(), scan.pages().total())).containsExactly(1L, 30L);
        assertThat(lines(tarn, sql)).containsExactly("1");
    }

    @Tag("slow")
    @Test
    void optionsBoundOrDeclareTheTypedColumns() throws SQLException {
        String declared = """
                'variant.shreddingSchema' = '{"type":"ROW","fields":[{"name":"v","type":{"type":"ROW","fields":[
                  {"name":"rare","type":"TINYINT"},{"name":"b","type":"VARIANT"}]}}]}'""";
        assertThat(typedPaths("'bucket' = '-1'")).containsExactly("a", "b.c");
        assertThat(typedPaths("'variant.shredding.minFieldCardinalityRatio' = '0.01'"))
                .containsExactly("a", "b.c", "rare");
        assertThat(typedPaths("'variant.shredding.maxSchemaDepth' = '1'")).containsExactly("a");
        assertThat(typedPaths("'variant.shredding.maxSchemaWidth' = '2'")).containsExactly("a");
        assertThat(typedPaths("'variant.shredding.maxInferBufferRow' = '1'")).containsExactly("a", "b.c", "rare");
        assertThat(typedPaths("'variant.inferShreddingSchema' = 'false'")).isEmpty();
        assertThat(typedPaths(declared)).containsExactly("rare");
    }

    private List<String> typedPaths(String options) throws SQLException {
        String rows = """
                SELECT parse_json('{"a":' || i || ',"b":{"c":"x"}' || if(i % 20 = 0, ',"rare":' || 10 * i, '') || '}') AS v
                FROM range(100) AS r(i) ORDER BY i""";
        tarn.execute("DROP TABLE IF EXISTS t");
        tarn.execute("CREATE TABLE t WITH (%s) AS %s".formatted(options, rows));
        assertThat(lines(tarn, "SELECT * FROM t")).isEqualTo(lines(tarn, rows));
        return duckDb("""
                SELECT replace(replace(path_in_schema[4:], ', typed_value', ''), 'typed_value, ', '').replace(', ', '.')
                FROM parquet_metadata('%s') WHERE path_in_schema LIKE '%%typed_value' ORDER BY 1""".formatted(tableFiles()));
    }

    private Path tableFiles() {
        return directory.resolve("default.db/t/bucket-0/*.parquet");
    }

    private static int typedLeaves(Path files) throws SQLException {
        return duckDb(
                        "SELECT DISTINCT path_in_schema FROM parquet_metadata('%s') WHERE path_in_schema LIKE '%%typed_value'"
                                .formatted(files))
                .size();
    }

    private static List<String> duckDb(String script) throws SQLException {
        List<String> values = new ArrayList<>();
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                ResultSet rows = duck.createStatement().executeQuery(script)) {
            while (rows.next()) {
                values.add(String.valueOf(rows.getString(1)));
            }
        }
        return values;
    }

    private static void assertSameJson(List<String> actual, List<String> expected) {
        assertThat(actual).hasSameSizeAs(expected);
        IntStream.range(0, actual.size()).forEach(i -> assertSameJson(actual.get(i), expected.get(i)));
    }

    /** Other engines change the scale of a number. */
    private static void assertSameJson(String actual, String expected) {
        Comparator<JsonNode> scalars = (a, b) ->
                a.isNumber() && b.isNumber() ? a.decimalValue().compareTo(b.decimalValue()) : a.equals(b) ? 0 : 1;
        try {
            assertThat(JSON.readTree(actual).equals(scalars, JSON.readTree(expected)))
                    .as("%s equals %s", actual, expected)
                    .isTrue();
        } catch (JsonProcessingException e) {
            throw new AssertionError(actual, e);
        }
    }
}
