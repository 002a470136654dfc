package dev.tarn.oracle.corpus;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.oracle.Answer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One query of the corpus with the result that SQLite gave.
 *
 * @param place the file and line
 * @param types a letter per column that says how to print it: I for integer, R for real, T for text
 * @param sorting nosort, rowsort or valuesort
 * @param expected a printed value per line, or one line with their count and hash
 */
record CorpusQuery(String place, String sql, String types, String sorting, List<String> expected) {
    boolean isOrdered() {
        return sorting.equals("nosort");
    }

    boolean accepts(Answer answer) {
        if (answer.failed() || answer.rows().stream().anyMatch(row -> row.size() != types.length())) {
            return false;
        }
        Stream<String[]> rows = answer.rows().stream().map(this::print);
        Stream<String> values =
                (sorting.equals("rowsort") ? rows.sorted(Arrays::compare) : rows).flatMap(Arrays::stream);
        List<String> printed = (sorting.equals("valuesort") ? values.sorted() : values).toList();
        return expected.equals(printed)
                || expected.equals(List.of(printed.size() + " values hashing to " + hash(printed)));
    }

    private String[] print(List<@Nullable Object> row) {
        return IntStream.range(0, row.size())
                .mapToObj(i -> print(row.get(i), types.charAt(i)))
                .toArray(String[]::new);
    }

    private static String print(@Nullable Object value, char type) {
        if (value == null) {
            return "NULL";
        }
        if (value instanceof Boolean flag) {
            return flag ? "1" : "0";
        }
        if (value instanceof Number number && type != 'T') {
            return type == 'I'
                    ? Long.toString(number.longValue())
                    : String.format(Locale.ROOT, "%.3f", number.doubleValue());
        }
        return value.equals("") ? "(empty)" : value.toString();
    }

    private static String hash(List<String> values) {
        try {
            MessageDigest digest = MessageDigest.getInstance("MD5");
            values.forEach(value -> digest.update((value + "\n").getBytes(UTF_8)));
            return HexFormat.of().formatHex(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }
}
