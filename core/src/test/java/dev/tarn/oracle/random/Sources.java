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

    private static final List<Kind> ORDERED =
            List.of(Kind.SMALL, Kind.SMALL, Kind.INTEGER, Kind.MONEY, Kind.TEXT, Kind.DATE, Kind.TIMESTAMP, Kind.ZONED);

    private final Queries queries;
    private final List<RandomTable> tables;
    private final List<String> commonTables = new ArrayList<>();
    private final List<Source> commonSources = new ArrayList<>();
    private final TableForms forms;
    private int aliases;

    Sources(Queries queries, List<RandomTable> tables) {
        this.queries = queries;
        this.tables = tables;
        forms = new TableForms(queries, this);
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
                source = own.chance(10) ? asOf(own, source) : join(own, source, budget, nesting);
            }
        }
        Dice own = dice.fork();
        return own.chance(6) ? unnest(own, source) : source;
    }

    String alias() {
        return "r" + aliases++;
    }

    private Source single(Dice dice, long budget, int nesting) {
        if (dice.chance(10) && nesting > 0 && budget >= TableForms.FEWEST_ROWS) {
            return forms.any(dice.fork(), Math.min(budget, DERIVED_ROWS), nesting - 1);
        }
        String alias = alias();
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
        return table(dice, budget);
    }

    /** Returns one of the stored tables. */
    Source table(Dice dice, long budget) {
        String alias = alias();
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
            commonTables.add(name + dice.pick(" AS ", " AS ", " AS MATERIALIZED ", " AS NOT MATERIALIZED ") + table);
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
                                            : own.chance(20) ? range(own, these, those) : link(own, these, those)));
        }
        if (kind.equals("SEMI JOIN") || kind.equals("ANTI JOIN")) {
            return new Source(sql, left.columns(), left.unique(), left.rows());
        }
        String unique = left.unique() == null || right.unique() == null
                ? null
                : "(coalesce(%s, -1)::BIGINT * 10000 + coalesce(%s, -1))".formatted(left.unique(), right.unique());
        return new Source(sql, columns, unique, left.rows() * right.rows());
    }

    /** The right side shows only the columns that are compared, so it does not matter which of several ties is taken. */
    private Source asOf(Dice dice, Source left) {
        String alias = alias();
        List<Kind> kinds = new ArrayList<>(List.of(dice.pick(ORDERED)));
        if (dice.chance(60)) {
            kinds.add(dice.pick(List.of(Kind.SMALL, Kind.TEXT, Kind.BOOLEAN)));
        }
        Queries.Select right = queries.query(dice.fork(), kinds, List.of(), DERIVED_ROWS, 0);
        Expressions these = over(left.columns());
        String on = "%s %s %s.c0".formatted(these.column(dice, kinds.get(0)), dice.pick(">=", ">", "<=", "<"), alias);
        if (kinds.size() > 1) {
            on += " AND %s = %s.c1".formatted(these.column(dice, kinds.get(1)), alias);
        }
        if (!on.matches("r\\d+\\..*")) {
            return left;
        }
        return new Source(
                "%s ASOF %s (%s) %s ON %s"
                        .formatted(left.sql(), dice.pick("JOIN", "LEFT JOIN"), right.sql(), alias, on),
                Stream.concat(left.columns().stream(), numbered(alias, kinds).stream())
                        .toList(),
                left.unique(),
                left.rows());
    }

    /** Returns a test of whether a value of one table lies in a range of the other, or whether two ranges meet. */
    private static String range(Dice dice, Expressions left, Expressions right) {
        Kind kind = dice.chance(50) ? dice.pick(Kind.COMPARED) : Kind.SMALL;
        boolean swapped = dice.chance(50);
        Expressions point = swapped ? right : left;
        Expressions range = swapped ? left : right;
        return dice.pick(
                        "(%1$s BETWEEN %2$s AND %3$s)",
                        "(%1$s > %2$s AND %1$s <= %3$s)",
                        "(%1$s >= %2$s AND (%1$s < %3$s OR %3$s IS NULL))",
                        "(%1$s <= %3$s AND %2$s < %4$s)")
                .formatted(
                        point.of(dice, kind, 0),
                        range.of(dice, kind, 0),
                        range.of(dice, kind, 1),
                        point.of(dice, kind, 0));
    }

    /** Returns a comparison between two tables, mostly an equality of columns. */
    static String link(Dice dice, Expressions left, Expressions right) {
        Kind kind = dice.chance(50) ? dice.pick(Kind.COMPARED) : Kind.SMALL;
        String operator = dice.chance(25) ? dice.pick("<", ">=", "<>", "IS NOT DISTINCT FROM") : "=";
        int depth = dice.chance(20) ? 1 : 0;
        return "(" + left.of(dice, kind, depth) + " " + operator + " " + right.of(dice, kind, depth) + ")";
    }

    private Source unnest(Dice dice, Source source) {
        String alias = alias();
        List<Term> columns = new ArrayList<>(numbered(alias, List.of(Kind.SMALL)));
        columns.addAll(source.columns());
        Expressions left = over(source.columns());
        String rows = dice.chance(25)
                ? "%s(%s %% 2, %s %% 3)"
                        .formatted(
                                dice.pick("generate_series", "range"),
                                left.of(dice, Kind.SMALL, 0),
                                left.of(dice, Kind.SMALL, 1))
                : "UNNEST(" + left.of(dice, Kind.LIST, 1) + ")";
        return new Source(
                "%s CROSS JOIN %s AS %s(c0)".formatted(source.sql(), rows, alias), columns, null, source.rows() * 3);
    }

    Expressions over(List<Term> columns) {
        return new Expressions(queries, new Scope(columns, List.of(), null, 1, 0));
    }

    static List<Term> numbered(String alias, List<Kind> kinds) {
        return IntStream.range(0, kinds.size())
                .mapToObj(i -> new Term(alias + ".c" + i, kinds.get(i)))
                .toList();
    }

    static List<Term> qualified(String alias, List<Term> columns) {
        return columns.stream()
                .map(column -> new Term(alias + "." + column.sql(), column.kind()))
                .toList();
    }
}
