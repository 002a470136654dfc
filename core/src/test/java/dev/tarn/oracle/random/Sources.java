package dev.tarn.oracle.random;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes random FROM clauses, whose rows stay within a budget. */
final class Sources {
    /** A FROM clause, with its columns, a number that tells its rows apart if one is known, and a bound on its rows. */
    record Source(String sql, List<Term> columns, @Nullable String unique, long rows) {}

    private static final long DERIVED_ROWS = 10_000;

    private final Queries queries;
    private final List<RandomTable> tables;
    private final List<String> commonTables = new ArrayList<>();
    private final List<Source> commonSources = new ArrayList<>();
    private int aliases;

    Sources(Queries queries, List<RandomTable> tables) {
        this.queries = queries;
        this.tables = tables;
    }

    /** Returns the WITH clause that the FROM clauses written so far need. */
    String with() {
        return commonTables.isEmpty() ? "" : "WITH " + String.join(", ", commonTables) + " ";
    }

    Source from(Dice dice, long budget, int nesting) {
        Source source = single(dice.fork(), budget, nesting);
        for (int percent : new int[] {nesting > 1 ? 40 : 15, nesting > 1 ? 12 : 0}) {
            Dice own = dice.fork();
            if (own.chance(percent)) {
                source = join(own, source, budget, nesting);
            }
        }
        Dice own = dice.fork();
        return own.chance(5) ? unnest(own, source) : source;
    }

    private Source single(Dice dice, long budget, int nesting) {
        String alias = "r" + aliases++;
        if (dice.chance(18) && nesting > 0) {
            return derived(dice.fork(), alias, Math.min(budget, DERIVED_ROWS), nesting - 1);
        }
        if (dice.chance(3)) {
            List<Kind> kinds = List.of(Kind.SMALL, dice.pick(Kind.COMPARED));
            List<String> rows = dice.several(
                    4,
                    own -> "(" + kinds.get(0).literal(own) + ", " + kinds.get(1).literal(own) + ")");
            return new Source(
                    "(VALUES %s) AS %s(c0, c1)".formatted(String.join(", ", rows), alias),
                    numbered(alias, kinds),
                    null,
                    rows.size());
        }
        int smallest = dice.chance(25) ? 0 : 3;
        long largest = Math.max(3, dice.chance(30) ? budget : Math.min(budget, 100));
        RandomTable table = dice.pick(tables.stream()
                .filter(each -> each.rows() >= smallest && each.rows() <= largest)
                .toList());
        return new Source(
                table.name() + " " + alias,
                qualified(alias, RandomTable.TERMS),
                alias + ".id",
                Math.max(1, table.rows()));
    }

    private Source derived(Dice dice, String alias, long budget, int nesting) {
        List<Source> reusable =
                commonSources.stream().filter(common -> common.rows() <= budget).toList();
        if (dice.chance(50) && !reusable.isEmpty()) {
            Source common = dice.pick(reusable);
            return new Source(common.sql() + " " + alias, qualified(alias, common.columns()), null, common.rows());
        }
        List<Kind> kinds = new ArrayList<>(List.of(Kind.SMALL));
        kinds.addAll(dice.several(4, own -> own.pick(Kind.COMPARED)));
        Queries.Select query = queries.query(dice.fork(), kinds, List.of(), budget, nesting);
        String table = "(" + query.sql() + ")";
        if (dice.chance(30)) {
            String name = "w" + commonTables.size();
            commonTables.add(name + " AS " + table);
            commonSources.add(new Source(
                    name,
                    IntStream.range(0, kinds.size())
                            .mapToObj(i -> new Term("c" + i, kinds.get(i)))
                            .toList(),
                    null,
                    query.rows()));
            table = name;
        }
        return new Source(table + " " + alias, numbered(alias, kinds), null, query.rows());
    }

    private Source join(Dice dice, Source left, long budget, int nesting) {
        Source right = single(dice.fork(), budget / left.rows(), nesting);
        String kind = dice.pick(
                "JOIN",
                "JOIN",
                "JOIN",
                "LEFT JOIN",
                "LEFT JOIN",
                "RIGHT JOIN",
                "FULL JOIN",
                "CROSS JOIN",
                "SEMI JOIN",
                "ANTI JOIN");
        String sql = left.sql() + " " + kind + " " + right.sql();
        List<Term> columns =
                Stream.concat(left.columns().stream(), right.columns().stream()).toList();
        if (!kind.equals("CROSS JOIN")) {
            Expressions these = over(left.columns());
            Expressions those = over(right.columns());
            sql += " ON "
                    + String.join(
                            dice.chance(8) ? " OR " : " AND ",
                            dice.several(
                                    2,
                                    own -> own.chance(25)
                                            ? over(columns).of(own, Kind.BOOLEAN, 2)
                                            : link(own, these, those)));
        }
        if (kind.equals("SEMI JOIN") || kind.equals("ANTI JOIN")) {
            return new Source(sql, left.columns(), left.unique(), left.rows());
        }
        String unique = left.unique() == null || right.unique() == null
                ? null
                : "(coalesce(%s, -1)::BIGINT * 10000 + coalesce(%s, -1))".formatted(left.unique(), right.unique());
        return new Source(sql, columns, unique, left.rows() * right.rows());
    }

    /** Returns a comparison between two tables, mostly an equality of columns. */
    static String link(Dice dice, Expressions left, Expressions right) {
        Kind kind = dice.chance(50) ? dice.pick(Kind.COMPARED) : Kind.SMALL;
        String operator = dice.chance(25) ? dice.pick("<", ">=", "<>", "IS NOT DISTINCT FROM") : "=";
        int depth = dice.chance(20) ? 1 : 0;
        return "(" + left.of(dice, kind, depth) + " " + operator + " " + right.of(dice, kind, depth) + ")";
    }

    private Source unnest(Dice dice, Source source) {
        String alias = "r" + aliases++;
        List<Term> columns = new ArrayList<>(numbered(alias, List.of(Kind.SMALL)));
        columns.addAll(source.columns());
        String list = over(source.columns()).of(dice, Kind.LIST, 1);
        return new Source(
                "%s CROSS JOIN UNNEST(%s) AS %s(c0)".formatted(source.sql(), list, alias),
                columns,
                null,
                source.rows() * 3);
    }

    private Expressions over(List<Term> columns) {
        return new Expressions(queries, new Scope(columns, List.of(), null, 1, 0));
    }

    private static List<Term> numbered(String alias, List<Kind> kinds) {
        return IntStream.range(0, kinds.size())
                .mapToObj(i -> new Term(alias + ".c" + i, kinds.get(i)))
                .toList();
    }

    private static List<Term> qualified(String alias, List<Term> columns) {
        return columns.stream()
                .map(column -> new Term(alias + "." + column.sql(), column.kind()))
                .toList();
    }
}
