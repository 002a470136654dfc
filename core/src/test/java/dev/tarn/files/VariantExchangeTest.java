package dev.tarn.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Ingest;
import dev.tarn.Probes;
import dev.tarn.Result;
import dev.tarn.Row;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways in which a VARIANT comes into an engine and leaves it. */
class VariantExchangeTest {
    private static final String LINES = """
            {"id":1,"v":{"a":[1.50,null,"é\\n"],"b":18446744073709551616}}
            {"id":2,"v":"{\\"not\\": \\"parsed\\"}"}
            {"id":3,"v":7}
            {"id":4,"v":""}
            {"id":5,"v":null}
            """;
    private static final List<String> ROWS = List.of(
            "1 | {\"a\":[1.50,null,\"é\\n\"],\"b\":18446744073709551616}",
            "2 | \"{\\\"not\\\": \\\"parsed\\\"}\"",
            "3 | 7",
            "4 | \"\"",
            "5 | NULL");

    @TempDir
    Path directory;

    private Tarn tarn;

    @BeforeEach
    void open() {
        tarn = Tarn.builder(directory.resolve("lake")).open();
        tarn.execute("CREATE TABLE t (id INT, v VARIANT)");
    }

    @AfterEach
    void close() {
        tarn.close();
    }

    private List<String> rows(String table) {
        return Probes.lines(tarn, "SELECT * FROM " + table + " ORDER BY id");
    }

    @Test
    void textFilesKeepEveryValue() throws IOException {
        Path source = Files.writeString(directory.resolve("in.jsonl"), LINES);
        assertThat(rows("read_json('%s', types = {'v': 'JSON'})".formatted(source)))
                .isEqualTo(ROWS);
        tarn.execute("INSERT INTO t SELECT * FROM read_json('%s')".formatted(source));
        assertThat(rows("t")).isEqualTo(ROWS);
        Path json = directory.resolve("out.jsonl");
        tarn.execute("COPY (SELECT * FROM t ORDER BY id) TO '%s'".formatted(json));
        assertThat(json).hasContent(LINES);
        Path csv = directory.resolve("out.csv");
        tarn.execute("COPY t TO '%s'".formatted(csv));
        assertThat(rows("read_csv('%s', types = {'v': 'VARIANT'})".formatted(csv)))
                .isEqualTo(ROWS);
    }

    @Test
    void aFileForSparkReadsBackWithoutTheAnnotation() throws IOException {
        tarn.execute("INSERT INTO t SELECT * FROM read_json('%s')"
                .formatted(Files.writeString(directory.resolve("in.jsonl"), LINES)));
        Path file = directory.resolve("out.parquet");
        String copy = "COPY (SELECT *, %s AS more FROM t) TO '%s' (VARIANT_ANNOTATION false)";
        tarn.execute(copy.formatted("[v]", file));
        assertThat(rows("(SELECT id, v FROM read_parquet('%s'))".formatted(file)))
                .isEqualTo(ROWS);
        assertThat(rows("(SELECT id, more[1] FROM read_parquet('%s'))".formatted(file)))
                .isEqualTo(ROWS);
        assertThat(Probes.failure(ErrorKind.UNSUPPORTED, () -> tarn.execute(copy.formatted("TIME '10:00:00'", file))))
                .hasMessageContaining("Column 'more' holds a TIME");
    }

    @Test
    void ingestTakesJsonAndJavaValues() {
        try (Ingest ingest = tarn.ingest("w").into("t").start()) {
            LINES.lines().forEach(ingest::appendJson);
            ingest.append(6, "{\"b\": 1, \"a\": 2}");
            ingest.append(7, Map.of("day", LocalDate.of(2026, 3, 1), "mixed", Arrays.asList(1, "[x", null, 2.5)));
            ingest.append(8, BigInteger.TEN.pow(40));
            assertThat(Probes.failure(ErrorKind.INVALID_DATA, () -> ingest.append(9, "{")))
                    .message()
                    .contains("Column v", "is not JSON");
        }
        assertThat(rows("t"))
                .startsWith(ROWS.toArray(new String[0]))
                .endsWith(
                        "6 | {\"a\":2,\"b\":1}",
                        "7 | {\"day\":\"2026-03-01\",\"mixed\":[1,\"[x\",null,2.5]}",
                        "8 | \"" + BigInteger.TEN.pow(40) + "\"");
    }

    @Test
    void textFillsANestedColumnAsItsCastDoes() throws IOException {
        String texts = "[\"a\\tb\", \"\\u00e9\"]";
        String variants = "[1, \"x\", {\"b\": null}]";
        tarn.execute("CREATE TABLE n (id INT, s ARRAY<STRING>, a ARRAY<VARIANT>, m MAP<STRING, INT>)");
        try (Ingest ingest = tarn.ingest("w").into("n").start()) {
            ingest.append(1, texts, variants, "{\"k\": 1}");
            ingest.append(2, new String[] {"a\tb", "é"}, new Object[] {1, "\"x\"", "{\"b\": null}"}, Map.of("k", 1));
            assertThat(Probes.failure(ErrorKind.INVALID_DATA, () -> ingest.append(0, "oops", null, null)))
                    .message()
                    .contains("Column s", "'oops'");
        }
        tarn.execute("INSERT INTO n VALUES (3, ?, ?, CAST(? AS MAP<STRING, INT>))", texts, variants, "{\"k\": 1}");
        assertThat(Probes.lines(tarn, "SELECT s[1], s[2], to_json(a), m['k'] FROM n"))
                .hasSize(3)
                .containsOnly("a\tb | é | [1,\"x\",{\"b\":null}] | 1");

        Path csv = Files.writeString(directory.resolve("in.csv"), "id,s\n1,\"" + texts.replace("\"", "\"\"") + "\"\n");
        assertThat(Probes.lines(
                        tarn, "SELECT s[1], s[2] FROM read_csv('%s', types = {'s': 'ARRAY<STRING>'})".formatted(csv)))
                .containsExactly("a\tb | é");
    }

    @Test
    void jsonFilesHaveNoBareNan() {
        Path json = directory.resolve("out.jsonl");
        tarn.execute("COPY (SELECT v, [v[0]] AS a FROM (SELECT parse_json('[NaN, -Infinity, 1e2]') AS v)) TO '%s'"
                .formatted(json));
        assertThat(json).hasContent("{\"v\":[\"NaN\",\"-Infinity\",100.0],\"a\":[\"NaN\"]}");
    }

    @Test
    void arrowBatchesOfAResultFillAKeyedTable() throws IOException {
        tarn.execute("INSERT INTO t SELECT * FROM read_json('%s')"
                .formatted(Files.writeString(directory.resolve("in.jsonl"), LINES)));
        tarn.execute("CREATE TABLE keyed (id INT PRIMARY KEY, v VARIANT, a ARRAY<VARIANT>)");
        try (Ingest ingest = tarn.ingest("w").into("keyed").start();
                Result result = tarn.query("SELECT *, [v] AS a FROM t");
                ArrowReader reader = result.batches()) {
            while (reader.loadNextBatch()) {
                ingest.appendBatch(reader.getVectorSchemaRoot());
            }
        }
        assertThat(rows("(SELECT id, v FROM keyed)")).isEqualTo(ROWS);
        assertThat(rows("(SELECT id, a[1] FROM keyed)")).isEqualTo(ROWS);
    }

    @Test
    void resultsGiveJson() throws IOException {
        String query =
                "SELECT v, [v['a'], NULL] AS inside FROM (VALUES (parse_json('{\"a\": \"é\"}')), (NULL)) AS r(v)";
        try (Result result = tarn.query(query)) {
            assertThat(result.columns().get(0).type()).isEqualTo("VARIANT");
            Row row = result.iterator().next();
            assertThat(row.get(0)).isEqualTo("{\"a\":\"é\"}");
            assertThat(row.get(1)).isEqualTo(Arrays.asList("\"é\"", null));
        }
        try (Result result = tarn.query(query);
                ArrowReader reader = result.batches()) {
            assertThat(reader.loadNextBatch()).isTrue();
            VectorSchemaRoot batch = reader.getVectorSchemaRoot();
            assertThat(batch.getVector(0).getObject(0)).hasToString("{\"a\":\"é\"}");
            assertThat(batch.getVector(0).isNull(1)).isTrue();
            assertThat(((List<?>) batch.getVector(1).getObject(0)).get(0)).hasToString("\"é\"");
        }
    }

    @Test
    void jdbcTakesAndGivesJson() throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:tarn:" + directory.resolve("lake"));
                PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (1, ?)");
                PreparedStatement query = connection.prepareStatement("SELECT v, v[?] FROM t")) {
            insert.setString(1, "{\"n\": 12}");
            insert.executeUpdate();
            query.setString(1, "n");
            try (ResultSet rows = query.executeQuery()) {
                assertThat(rows.next()).isTrue();
                assertThat(rows.getObject(1)).isEqualTo("{\"n\":12}");
                assertThat(rows.getLong(2)).isEqualTo(12);
                assertThat(rows.getMetaData().getColumnType(1)).isEqualTo(Types.OTHER);
                assertThat(rows.getMetaData().getColumnTypeName(1)).isEqualTo("VARIANT");
            }
        }
    }
}
