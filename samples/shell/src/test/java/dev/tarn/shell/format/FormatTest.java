package dev.tarn.shell.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Result;
import dev.tarn.Tarn;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FormatTest {
    private static Tarn tarn;

    @BeforeAll
    static void open(@TempDir Path warehouse) {
        tarn = Tarn.open(warehouse);
    }

    @AfterAll
    static void close() {
        tarn.close();
    }

    @Test
    void tablesAlignWideCharactersAndSpellOutControls() throws IOException {
        assertThat(write(
                        Format.TABLE,
                        "SELECT ? AS wide, ? AS e, ? AS control, 5 AS number, CAST(NULL AS INT) AS n",
                        "首页😀",
                        "e\u0301",
                        "a\n\u001b[2J"))
                .isEqualTo("""
                wide   | e | control      | number |    n
                -------+---+--------------+--------+-----
                首页😀 | e\u0301 | a\\n\\u001b[2J |      5 | NULL
                """);
    }

    @Test
    void aTableRepeatsItsHeaderOnlyWhenAColumnGrows() throws IOException {
        List<String> lines = write(Format.TABLE, "SELECT i FROM range(3000) AS t(i) ORDER BY i")
                .lines()
                .toList();

        assertThat(lines)
                .hasSize(3004)
                .startsWith("  i", "---", "  0")
                .containsSequence("999", "   i", "----", "1000")
                .endsWith("2999");
    }

    @Test
    void csvTellsNullFromEmpty() throws IOException {
        assertThat(write(
                        Format.CSV,
                        "SELECT CAST(NULL AS INT) AS \"a,b\", '' AS c, ? AS d, ' x' AS e, DATE '2026-01-02' AS f",
                        "say \"hi\"\n"))
                .isEqualTo("\"a,b\",c,d,e,f\n,\"\",\"say \"\"hi\"\"\n\",\" x\",2026-01-02\n");
    }

    @Test
    void jsonKeepsTypesDigitsAndRepeatedNames() throws IOException {
        assertThat(write(
                        Format.JSONL,
                        "SELECT 9007199254740993 AS a, 0.00000010 AS a, TRUE AS a_1, ? AS s, ? AS nan, CAST(NULL AS INT) AS n, TIMESTAMP '2026-01-02 03:04:00' AS t",
                        "\"\n",
                        Double.NaN))
                .isEqualTo("""
                {"a":9007199254740993,"a_2":0.00000010,"a_1":true,"s":"\\"\\n","nan":"NaN","n":null,"t":"2026-01-02 03:04:00"}
                """);
    }

    @Test
    void jsonHasAVariantInPlaceAtAnyDepth() throws IOException {
        String sql = """
                SELECT v, [v['n'], NULL] AS a, MAP['k', named_struct('value', v['s'], 'text', '[1]')] AS m
                FROM (SELECT parse_json(?) AS v)""";

        assertThat(write(Format.JSONL, sql, "{\"n\": [1.50, NaN, -Infinity], \"s\": \"$1 \\\" NaN\"}"))
                .isEqualTo("""
                {"v":{"n":[1.50,"NaN","-Infinity"],"s":"$1 \\" NaN"},"a":[[1.50,"NaN","-Infinity"],null],"m":{"k":{"value":"$1 \\" NaN","text":"[1]"}}}
                """);
    }

    @Test
    void aVariantMayHaveALongStringOfEscapes() throws IOException {
        assertThat(write(Format.JSONL, "SELECT to_variant(?) AS v", "a\n".repeat(100_000)))
                .isEqualTo("{\"v\":\"" + "a\\n".repeat(100_000) + "\"}\n");
    }

    @Test
    void anEmptyResultHasOnlyItsHeader() throws IOException {
        String sql = "SELECT 'x' AS name WHERE 1 = 0";

        assertThat(write(Format.TABLE, sql)).isEqualTo("name\n----\n");
        assertThat(write(Format.CSV, sql)).isEqualTo("name\n");
        assertThat(write(Format.JSONL, sql)).isEmpty();
    }

    private static String write(Format format, String sql, Object... parameters) throws IOException {
        StringWriter out = new StringWriter();
        try (Result result = tarn.query(sql, parameters)) {
            format.write(result.columns(), result.iterator(), out);
        }
        return out.toString();
    }
}
