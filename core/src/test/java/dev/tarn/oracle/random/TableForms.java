package dev.tarn.oracle.random;

import dev.tarn.oracle.random.Queries.Select;
import dev.tarn.oracle.random.Sources.Source;
import java.util.List;

/** Writes the tables that a special form of query makes: series, recursions, pivots and their like. */
final class TableForms {
    /** The smallest budget that every form can keep to. */
    static final long FEWEST_ROWS = 50;

    private final Queries queries;
    private final Sources sources;

    TableForms(Queries queries, Sources sources) {
        this.queries = queries;
        this.sources = sources;
    }

    Source any(Dice dice, long budget, int nesting) {
        return switch (dice.roll(7)) {
            case 0 -> series(dice);
            case 1 -> replaced(dice, budget, nesting);
            case 2 -> unionByName(dice, budget, nesting);
            case 3 -> pivot(dice, budget, nesting);
            case 4 -> unpivot(dice, budget, nesting);
            case 5 -> aliasInSubquery(dice, budget);
            default -> recursion(dice, budget);
        };
    }

    private Source series(Dice dice) {
        String function = dice.pick("generate_series", "range");
        if (dice.chance(30)) {
            return named(
                    "%s(%s '2024-01-31', TIMESTAMP '2024-03-31', INTERVAL %s)"
                            .formatted(
                                    function,
                                    dice.pick("TIMESTAMP", "DATE"),
                                    dice.pick("1 MONTH", "7 DAY", "100 HOUR")),
                    List.of(Kind.TIMESTAMP),
                    15);
        }
        String arguments = dice.pick("3", "1, 5", "-2, 10, 3", "7, -2, -2", "2, 2", "3, 1", "1, NULL");
        return named(function + "(" + arguments + ")", List.of(Kind.SMALL), 5);
    }

    private Source replaced(Dice dice, long budget, int nesting) {
        Source table = sources.table(dice.fork(), budget);
        Expressions values =
                new Expressions(queries, new Scope(table.columns(), List.of(), null, table.rows(), nesting));
        String alias = sources.alias();
        return new Source(
                "(SELECT * REPLACE (%s AS i, %s AS s) FROM %s) %s"
                        .formatted(values.of(dice, Kind.SMALL, 2), values.of(dice, Kind.TEXT, 1), table.sql(), alias),
                Sources.qualified(alias, RandomTable.TERMS),
                alias + ".id",
                table.rows());
    }

    private Source unionByName(Dice dice, long budget, int nesting) {
        List<Kind> kinds = List.of(Kind.SMALL, dice.pick(Kind.COMPARED), dice.pick(Kind.COMPARED));
        Select left = query(dice, kinds.subList(0, 2), budget / 2, nesting);
        Select right = query(dice, kinds, budget / 2, nesting);
        return named(
                "((%s) UNION %sBY NAME SELECT %s FROM (%s))"
                        .formatted(
                                left.sql(),
                                dice.pick("ALL ", ""),
                                dice.pick("c2, c1, c0", "c2, c0", "c2"),
                                right.sql()),
                kinds,
                left.rows() + right.rows());
    }

    private Source pivot(Dice dice, long budget, int nesting) {
        Kind key = dice.pick(Kind.COMPARED);
        Kind value = dice.pick(Kind.COMPARED);
        Select input = query(dice, List.of(key, Kind.SMALL, value), budget, nesting);
        String function = dice.pick("min", "max", "count");
        Kind cell = function.equals("count") ? Kind.INTEGER : value;
        return named(
                dice.pick(
                                "(PIVOT (%1$s) ON c1 IN (%2$s) USING %3$s(c2) GROUP BY c0)",
                                "(PIVOT (%1$s) ON c1 IN (%2$s) USING %3$s(c2))",
                                "(SELECT * FROM (%1$s) PIVOT (%3$s(c2) FOR c1 IN (%2$s)))")
                        .formatted(input.sql(), dice.pick("1, 2", "0 AS x, 3 AS y", "1, NULL"), function),
                List.of(key, cell, cell),
                input.rows());
    }

    private Source unpivot(Dice dice, long budget, int nesting) {
        Kind value = dice.pick(Kind.COMPARED);
        Select input = query(dice, List.of(Kind.SMALL, value, value), budget / 2, nesting);
        return named(
                dice.pick(
                                "(UNPIVOT (%s) ON c1, c2 INTO NAME k VALUE v)",
                                "(SELECT * FROM (%s) UNPIVOT (v FOR k IN (c2, c1)))",
                                "(SELECT * FROM (%s) UNPIVOT INCLUDE NULLS (v FOR k IN (c1, c2)))")
                        .formatted(input.sql()),
                List.of(Kind.SMALL, Kind.TEXT, value),
                input.rows() * 2);
    }

    private Source aliasInSubquery(Dice dice, long budget) {
        Source table = sources.table(dice.fork(), Math.min(budget, 100));
        Term alias = new Term(sources.alias() + "_value", Kind.SMALL);
        Scope scope = new Scope(List.of(), List.of(alias), null, table.rows(), 1);
        Kind kind = dice.pick(Kind.COMPARED);
        return named(
                "(SELECT %s AS %s, %s FROM %s%s)"
                        .formatted(
                                sources.over(table.columns()).of(dice, Kind.SMALL, 1),
                                alias.sql(),
                                queries.subquery(dice.fork(), kind, scope),
                                table.sql(),
                                dice.chance(30) ? " WHERE " + queries.subquery(dice.fork(), Kind.BOOLEAN, scope) : ""),
                List.of(Kind.SMALL, kind),
                table.rows());
    }

    /** Two rounds end a UNION ALL. A UNION ends by itself, since its values are few. */
    private Source recursion(Dice dice, long budget) {
        long side = (long) Math.cbrt(budget / 2.0);
        Kind kind = dice.pick(List.of(Kind.SMALL, Kind.TEXT, Kind.BOOLEAN, Kind.DATE, Kind.MAP));
        List<Kind> kinds = List.of(Kind.SMALL, Kind.SMALL, kind);
        Select first = query(dice, kinds.subList(1, 3), side, 0);
        String name = sources.alias();
        Source table = sources.table(dice.fork(), side);
        Expressions before = sources.over(Sources.numbered(name, kinds));
        Expressions joined = sources.over(table.columns());
        boolean counted = dice.chance(70);
        String step = "SELECT %s, CAST(%s AS INTEGER), CAST(%s AS %s) FROM %s %s %s ON %s%s"
                .formatted(
                        counted ? name + ".c0 + 1" : "1",
                        joined.of(dice, Kind.SMALL, 1),
                        (counted ? before : joined).of(dice, kind, 1),
                        kind.type(),
                        name,
                        dice.pick("JOIN", "JOIN", "LEFT JOIN"),
                        table.sql(),
                        Sources.link(dice.fork(), before, joined),
                        counted ? " WHERE " + name + ".c0 < 2" : "");
        return named(
                "(WITH RECURSIVE %1$s(c0, c1, c2) AS (SELECT 0, CAST(c0 AS INTEGER), CAST(c1 AS %2$s) FROM (%3$s) %4$s %5$s) FROM %1$s)"
                        .formatted(
                                name,
                                kind.type(),
                                first.sql(),
                                counted && dice.chance(60) ? "UNION ALL" : "UNION",
                                step),
                kinds,
                first.rows() * (1 + table.rows() + table.rows() * table.rows()));
    }

    private Select query(Dice dice, List<Kind> kinds, long budget, int nesting) {
        return queries.query(dice.fork(), kinds, List.of(), budget, nesting);
    }

    private Source named(String table, List<Kind> kinds, long rows) {
        String alias = sources.alias();
        String columns = String.join(", ", List.of("c0", "c1", "c2").subList(0, kinds.size()));
        return new Source("%s AS %s(%s)".formatted(table, alias, columns), Sources.numbered(alias, kinds), null, rows);
    }
}
