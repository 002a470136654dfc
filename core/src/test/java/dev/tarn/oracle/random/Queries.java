package dev.tarn.oracle.random;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes one random query. Its answer is fixed by SQL: a LIMIT follows an ORDER BY on every column, and whatever
 * depends on the order of rows is given a total one.
 */
final class Queries {
    /** A whole statement, and whether the order of its rows is fixed. */
    record Question(String sql, boolean ordered) {}

    /** A query, and a bound on its rows. */
    record Select(String sql, long rows) {}

    /** The FROM clause, those from WHERE to HAVING, and what the select list may use. */
    private record Body(String from, String rest, Scope scope) {
        String sql() {
            return " " + from + rest;
        }
    }

    private static final long MOST_ROWS = 30_000;
    private static final int NESTING = 2;

    private final Sources sources;

    private Queries(List<RandomTable> tables) {
        sources = new Sources(this, tables);
    }

    static Question ask(Dice dice, List<RandomTable> tables) {
        Queries queries = new Queries(tables);
        Question question = queries.outermost(dice);
        return new Question(queries.sources.with() + question.sql(), question.ordered());
    }

    private Question outermost(Dice dice) {
        if (dice.chance(15)) {
            return new Question(special(dice.fork()), false);
        }
        List<Kind> kinds = dice.several(4, own -> own.chance(3) ? Kind.LIST : own.pick(Kind.COMPARED));
        String sql =
                unordered(dice.fork(), kinds, List.of(), MOST_ROWS, NESTING).sql();
        return dice.chance(35) && !kinds.contains(Kind.LIST)
                ? new Question(sql + orderBy(dice.fork(), kinds.size()) + (dice.chance(60) ? limit(dice) : ""), true)
                : new Question(sql, false);
    }

    /** Returns a query for a value that may fail or may be inexact, of which every row is computed and shown. */
    private String special(Dice dice) {
        Body body = filtered(dice.fork(), List.of(), MOST_ROWS, 1);
        Expressions expressions = new Expressions(this, body.scope().local());
        String heading = dice.pick("risky", "approximate", "aggregate approximate", "window approximate");
        String key = dice.pick(body.scope().terms().stream()
                        .filter(term -> term.kind() != Kind.LIST)
                        .toList())
                .sql();
        return "SELECT " + key + ", " + expressions.special(dice.fork(), heading) + body.sql()
                + (heading.startsWith("aggregate") ? " GROUP BY " + key : "");
    }

    /** Returns a query with columns c0, c1 and so on, of the given kinds. */
    Select query(Dice dice, List<Kind> kinds, List<Term> outer, long budget, int nesting) {
        Select select = unordered(dice.fork(), kinds, outer, budget, nesting);
        return dice.chance(12)
                ? new Select(select.sql() + orderBy(dice.fork(), kinds.size()) + limit(dice), select.rows())
                : select;
    }

    String subquery(Dice dice, Kind kind, Scope enclosing) {
        List<Term> outer = dice.chance(65) ? enclosing.visibleInside() : List.of();
        long budget = outer.isEmpty() ? MOST_ROWS : 4 * MOST_ROWS / enclosing.rows();
        int nesting = enclosing.nesting() - 1;
        if (kind == Kind.BOOLEAN) {
            Expressions local = new Expressions(this, enclosing.local());
            Term sought = local.any(dice.fork(), 1);
            Dice pair = dice.fork();
            if (pair.chance(20)) {
                String first = local.of(pair, Kind.SMALL, 1);
                // DuckDB takes a row only if the subquery is not correlated.
                Select rows = query(dice.fork(), List.of(Kind.SMALL, sought.kind()), List.of(), budget, nesting);
                return "((%s, %s) %s (%s))"
                        .formatted(first, sought.sql(), pair.pick("NOT IN", "NOT IN", "IN"), rows.sql());
            }
            String test = dice.pick(
                    "EXISTS",
                    "NOT EXISTS",
                    "? IN",
                    "? NOT IN",
                    "? IN",
                    "? NOT IN",
                    "? < ANY",
                    "? >= ALL",
                    "? > ALL",
                    "? <> ANY");
            return "(%s (%s))"
                    .formatted(
                            test.replace("?", sought.sql()),
                            query(dice.fork(), List.of(sought.kind()), outer, budget, nesting)
                                    .sql());
        }
        if (dice.chance(25)) {
            return "("
                    + select(dice.fork(), List.of(kind), outer, budget, nesting).sql() + orderBy(dice, 1) + " LIMIT 1)";
        }
        Body body = filtered(dice.fork(), outer, budget, nesting);
        return "(SELECT " + new Expressions(this, body.scope().local()).aggregate(dice.fork(), kind) + body.sql() + ")";
    }

    private Select unordered(Dice dice, List<Kind> kinds, List<Term> outer, long budget, int nesting) {
        Select result = select(dice.fork(), kinds, outer, budget, nesting);
        for (int percent = 10; dice.chance(percent) && !kinds.contains(Kind.LIST); percent = 20) {
            Select right = select(dice.fork(), kinds, outer, budget, Math.min(nesting, 1));
            String operator = dice.pick("UNION", "UNION", "INTERSECT", "EXCEPT") + dice.pick(" ALL ", " ");
            result = new Select(result.sql() + " " + operator + right.sql(), result.rows() + right.rows());
        }
        return result;
    }

    private Select select(Dice dice, List<Kind> kinds, List<Term> outer, long budget, int nesting) {
        Body body = filtered(dice.fork(), outer, budget, nesting);
        Dice grouping = dice.fork();
        if (grouping.chance(30)) {
            body = grouped(grouping, body, kinds);
        }
        Dice windowing = dice.fork();
        boolean windows = windowing.chance(nesting == NESTING ? 20 : 8)
                && body.scope().terms().stream().anyMatch(term -> term.kind() != Kind.LIST);
        Expressions local = new Expressions(this, body.scope().local());
        Expressions expressions = new Expressions(this, body.scope());
        boolean distinct = dice.chance(14) && !kinds.contains(Kind.LIST);
        StringJoiner list = new StringJoiner(", ");
        for (int i = 0; i < kinds.size(); i++) {
            Dice own = dice.fork();
            Kind kind = kinds.get(i);
            list.add((own.chance(60) && windows && kind != Kind.LIST
                            ? local.window(own, kind)
                            : expressions.of(own, kind, nesting == NESTING ? 3 : 1))
                    + " AS c" + i);
        }
        String qualify = windows && windowing.chance(30)
                ? " QUALIFY " + local.window(windowing.fork(), Kind.INTEGER) + windowing.pick(" <= 2", " = 1", " > 1")
                : "";
        Dice form = dice.fork();
        boolean firstOfEach = distinct && form.chance(30);
        String head = (firstOfEach
                        ? "SELECT DISTINCT ON (c" + form.roll(kinds.size()) + ") "
                        : distinct ? "SELECT DISTINCT " : "SELECT ")
                + list;
        String sql = (form.chance(8) ? body.from() + " " + head + body.rest() : head + body.sql()) + qualify;
        return new Select(
                firstOfEach ? "SELECT * FROM (" + sql + orderBy(form, kinds.size()) + ")" : sql,
                body.scope().rows());
    }

    private Body filtered(Dice dice, List<Term> outer, long budget, int nesting) {
        Sources.Source source = sources.from(dice.fork(), budget, nesting);
        long evaluations = outer.isEmpty() ? source.rows() : source.rows() * 4 * MOST_ROWS / Math.max(1, budget);
        Scope scope = new Scope(source.columns(), outer, source.unique(), evaluations, nesting);
        List<String> conditions = new ArrayList<>();
        Dice correlation = dice.fork();
        if (correlation.chance(85) && !outer.isEmpty()) {
            conditions.add(Sources.link(
                    correlation,
                    new Expressions(this, scope.local()),
                    new Expressions(this, new Scope(outer, List.of(), null, 1, 0))));
        }
        for (int percent : new int[] {outer.isEmpty() ? 50 : 25, 10}) {
            Dice own = dice.fork();
            if (own.chance(percent)) {
                conditions.add(new Expressions(this, scope).of(own, Kind.BOOLEAN, nesting == NESTING ? 3 : 2));
            }
        }
        return new Body(
                "FROM " + source.sql(),
                conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions),
                scope);
    }

    private Body grouped(Dice dice, Body body, List<Kind> kinds) {
        Scope below = body.scope();
        Expressions arguments = new Expressions(this, below.local());
        List<Term> keys = !dice.chance(80)
                ? List.of()
                : dice.several(3, own -> arguments.any(own, own.chance(25) ? 1 : 0)).stream()
                        .filter(key -> key.sql().matches(".*\\br\\d+\\..*"))
                        .distinct()
                        .toList();
        List<Term> terms = new ArrayList<>(keys);
        for (Kind kind : kinds) {
            terms.add(new Term(arguments.aggregate(dice.fork(), kind), kind));
        }
        terms.add(new Term("count(*)", Kind.INTEGER));

        List<String> names = keys.stream().map(Term::sql).toList();
        String list = String.join(", ", names);
        boolean sets = dice.chance(25) && !keys.isEmpty();
        if (sets) {
            // In a correlated subquery, DuckDB gives NULL for the GROUPING of a total of no rows.
            terms.add(new Term(below.outer().isEmpty() ? "GROUPING(" + list + ")" : "least(count(*), 9)", Kind.SMALL));
            list = dice.pick(
                    "ROLLUP (" + list + ")",
                    "CUBE (" + list + ")",
                    "GROUPING SETS ((%s), (%s)%s)".formatted(list, names.get(0), dice.pick("", ", ()")));
        }
        String unique = sets || below.unique() == null ? null : "min(" + below.unique() + ")";
        Scope above = new Scope(terms, List.of(), unique, below.rows() * (sets ? 4 : 1), below.nesting());
        String sql = body.rest() + " GROUP BY " + (keys.isEmpty() ? "()" : list);
        return new Body(
                body.from(),
                dice.chance(25) ? sql + " HAVING " + new Expressions(this, above).of(dice, Kind.BOOLEAN, 2) : sql,
                above);
    }

    private static String orderBy(Dice dice, int columns) {
        int first = dice.roll(columns);
        boolean byName = dice.chance(50);
        return IntStream.range(0, columns)
                .map(i -> (first + i) % columns)
                .mapToObj(i -> (byName ? "c" + i : i + 1) + Expressions.direction(dice))
                .collect(Collectors.joining(", ", " ORDER BY ", ""));
    }

    private static String limit(Dice dice) {
        return " LIMIT " + dice.pick("3", "1", "10", "5", "100", "4096", "0")
                + dice.pick("", "", "", " OFFSET 1", " OFFSET 7");
    }
}
