package dev.tarn.oracle;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random lambdas, and the functions that take arrays apart by position, give DuckDB's results. */
class ListOracleTest {
    private static final long SEED = Long.getLong("tarn.seed", 1);
    private static final int QUERIES = Integer.getInteger("tarn.queries", 2);

    private static Engines engines;

    private final Random random = new Random(SEED);

    /** The elements fill several batches, and one array is longer than a batch. */
    @BeforeAll
    static void load(@TempDir Path directory) throws SQLException {
        engines = new Engines(directory);
        Engines.execute(engines.duckDb(), """
                CREATE TABLE t AS SELECT id, ns, list_transform(ns, lambda n: 'é' || n) AS words, list_reduce(ns[:4], lambda s, n: s || n, '首') AS s,
                  nullif((hash(id, SEED, 1) % 12)::BIGINT - 6, 5) AS a, (hash(id, SEED, 2) % 13)::BIGINT - 6 AS b
                FROM (
                  SELECT id, if(id % 17 = 0, NULL, list_transform(
                    range(if(id = 5, 4500, (hash(id, SEED) % 7)::BIGINT)), lambda i: nullif((hash(id, i, SEED) % 12)::BIGINT, 11))) AS ns
                  FROM range(400) AS ids(id))""".replace("SEED", Long.toString(SEED)));
        engines.copyToTarn("t");
    }

    @AfterAll
    static void close() throws SQLException {
        engines.close();
    }

    @Test
    void lambdas() {
        List<String> columns = List.of("a", "b");
        for (int query = 0; query < QUERIES; query++) {
            engines.assertSameRows("SELECT id, %s, %s, %s FROM t WHERE id = 5 OR %s IS DISTINCT FROM 3 ORDER BY id"
                    .formatted(
                            mapped("ns", columns, 3),
                            kept("ns", columns, 3),
                            reduced("ns", columns, 2),
                            reduced("ns", columns, 2)));
        }
    }

    @Test
    void parts() {
        engines.assertSameRows("""
                SELECT ns[a:b], words[a:], ns[:b], ns[a:b:2], ns[a:b:-2], s[a:b], s[a:], s[b], array_pop_front(ns), array_pop_back(words),
                  list_resize(ns, abs(a)), list_resize(words, abs(b), s), list_prepend(a, ns), list_select(words, [b, 1, 0]),
                  list_where(words, [b > 0, true, false, b < 3]), list_sort(ns, 'DESC', 'NULLS FIRST'),
                  list_zip(ns, words[2:], b > 0)
                FROM t ORDER BY id""");
    }

    @Test
    void aggregates() {
        engines.assertSameRows("""
                SELECT list_count(ns), list_unique(words), list_first(words), list_last(ns), list_any_value(ns), list_median(ns),
                  list_aggregate(words, 'string_agg', '|'), list_aggr(ns, 'max'), list_bit_or(ns), list_var_pop(ns),
                  list_bool_and([n > b FOR n IN ns]), list_aggregate(words, 'list')
                FROM t ORDER BY id""");
    }

    private String number(List<String> names, int depth) {
        int next = depth - 1;
        return switch (depth <= 0 ? random.nextInt(3) : random.nextInt(2, 10)) {
            case 0 -> random.nextInt(9) + "::BIGINT";
            case 1, 2 -> names.get(Math.max(random.nextInt(names.size()), random.nextInt(names.size())));
            case 3, 4 -> "(%s + %s)".formatted(number(names, next), number(names, next));
            case 5 -> "coalesce(%s, %s)".formatted(number(names, next), number(names, next));
            case 6 -> "if(%s, %s, %s)".formatted(condition(names, next), number(names, next), number(names, next));
            case 7 -> "len(%s)".formatted(kept(array(names, next), names, next));
            case 8 -> "%s[%s %% 4]".formatted(mapped(array(names, next), names, next), number(names, next));
            default -> reduced(array(names, next), names, next);
        };
    }

    private String condition(List<String> names, int depth) {
        return switch (random.nextInt(4)) {
            case 0 -> number(names, depth) + " IN (1, 2, 5, 8)";
            case 1 -> "'w' || " + number(names, depth) + " LIKE '%1%'";
            default -> number(names, depth) + " < " + number(names, depth);
        };
    }

    private String array(List<String> names, int depth) {
        return random.nextBoolean() ? "ns[:3]" : "[%s, %s]".formatted(number(names, depth), number(names, 0));
    }

    private String mapped(String array, List<String> names, int depth) {
        return "list_transform(%s, %s)".formatted(array, lambda(1, names, inner -> number(inner, depth)));
    }

    private String kept(String array, List<String> names, int depth) {
        return "list_filter(%s, %s)".formatted(array, lambda(1, names, inner -> condition(inner, depth)));
    }

    private String reduced(String array, List<String> names, int depth) {
        String step = lambda(2, names, inner -> number(inner, depth) + " % 1000");
        return random.nextBoolean()
                ? "list_reduce(%s, %s, %s)".formatted(array, step, number(names, 0))
                : "list_reduce(list_append(%s, b), %s)".formatted(array, step);
    }

    /** Writes a lambda that may take the position too. */
    private String lambda(int needed, List<String> names, Function<List<String>, String> body) {
        List<String> own = IntStream.range(0, needed + random.nextInt(2))
                .mapToObj(i -> "p" + (names.size() + i))
                .toList();
        return "lambda " + String.join(", ", own) + ": "
                + body.apply(Stream.concat(names.stream(), own.stream()).toList());
    }
}
