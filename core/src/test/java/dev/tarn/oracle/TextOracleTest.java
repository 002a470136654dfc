package dev.tarn.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Formats, measures of likeness and paths give DuckDB's text, on edge cases and seeded values. */
class TextOracleTest {
    private static Engines engines;

    @BeforeAll
    static void fill(@TempDir Path directory) throws SQLException {
        engines = new Engines(directory);
        Engines.execute(engines.duckDb(), """
                CREATE TABLE samples AS SELECT id,
                  coalesce([0, 1, -1, 999, 1000, -123456, 9223372036854775807, -9223372036854775808][id],
                           (hash(id) >> (1 + id % 63))::BIGINT * (1 - id % 2 * 2)) AS n,
                  coalesce(split('0 -0.0 0.5 1.5 2.5 0.125 2.675 1.005 999.9996 1e15 1e16 1e-4 1e-5 1e22 5e-324 inf -inf nan', ' ')[id]::DOUBLE,
                           (hash(id) % 2000001 / 1000 - 1000) * 10 ** (id % 25 - 12)) AS x,
                  translate(left(md5(id::VARCHAR), id % 11), '0123456789abcdef', 'aaaabbbcccé//\\..') AS a,
                  translate(right(md5(id::VARCHAR), id % 13), '0123456789abcdef', 'aaaabbbcccé//\\..') AS b
                FROM range(1, 600) AS t(id)
                """);
        engines.copyToTarn("samples");
    }

    @AfterAll
    static void close() throws SQLException {
        engines.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            printf; n; %d|%i|%8d|%-8d|%08d|%+d|% d|%.5d|%,d|%_d|%.d|%,015d|%lld|%x|%X|%#x|%#010x|%o|%#o|%b|%1$d%%%1$x
            printf; x; %f|%.0f|%.2f|%.10f|%.25f|%12.3f|%-12.3f|%+012.3f|%,.2f|%e|%.0e|%.3E|%.17e|%g|%.3g|%G|%.15g
            printf; a; %s|%8s|%-8s|%.3s|%8.2s
            printf; n > 0; %s|%d
            format; n; {}|{{{0}}}{0}|{:8}|{:<8}|{:*^9}|{:+}|{:08}|{:*=9}|{:,}|{:_}|{:t }|{:x}|{:#X}|{:#b}|{:o}|{:d}
            format; id * 1.25; {}|{:.1f}
            format; x; {}|{:12}|{:<12}|{:+}|{:,}|{:.2f}|{:,.2f}|{:012.3f}|{:.3}|{:e}|{:g}
            format; a; {}|{:8}|{:>8}|{:-^8}|{:.3}
            format; n > 0; {}|{:7}|{:d}
            """)
    void fills(String function, String value, String formats) {
        assertSame(Stream.of(formats.split("\\|"))
                .map(format -> "%s('%s', %s)".formatted(function, format, value))
                .collect(Collectors.joining(", ")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "levenshtein(a, b), damerau_levenshtein(a, b), jaccard(a || 'x', b || 'a'), hamming(md5(a), md5(b))",
                "jaro_similarity(a, b), jaro_winkler_similarity(a, b), jaro_winkler_similarity(a, b, 0.61)",
                "parse_filename(b), parse_filename(b, true), parse_filename(b, 'backslash'), parse_filename(b, true, 'forward_slash')",
                "parse_dirname(b), parse_dirpath(b), parse_path(b), parse_path(b, 'forward_slash')",
                "format_bytes(n), formatReadableDecimalSize(n), to_base(abs(n // 2), (2 + id % 35)::INT, 5), bar(id, 100, 500, 7)",
                "regexp_escape(b), strip_accents(b), bit_length(b), even(x), signbit(x), lcm(id, n % 1000)",
                "printf('%*d|%.*f', id % 15 - 7, id, id % 5, id / 7), format('{:{}.{}f}', id / 7, id % 9, id % 5)"
            })
    void computes(String expressions) {
        assertSame(expressions);
    }

    private static void assertSame(String expressions) {
        assertThat(engines.assertSameRows("SELECT n, x, a, b, " + expressions + " FROM samples ORDER BY id")
                        .rows())
                .isNotEmpty();
    }
}
