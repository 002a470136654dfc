package dev.tarn.lake;

import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes lookups, joins, aggregates and top-N queries over a {@link RandomLake}. Each has one right answer. */
final class RandomLookups {
    private final Random random;

    RandomLookups(Random random) {
        this.random = random;
    }

    String next() {
        boolean joined = random.nextInt(3) == 0;
        String from = (joined ? join() : "log l") + " WHERE " + condition(2)
                + (joined || random.nextBoolean() ? "" : " AND " + subquery());
        String mapped = joined ? ", m.usr, m.device AS md, m.ds AS mds" : "";
        String key = pick("l.device", "l.kind", "l.ds", "l.note", "l.ts % 10", joined ? "m.usr" : "l.amount");
        return switch (random.nextInt(7)) {
            case 6 -> summary();
            case 0 -> "SELECT l.id, l.device, l.note, l.amount" + mapped + " FROM " + from;
            case 1 -> "SELECT " + aggregates() + " FROM " + from;
            case 2 ->
                "SELECT " + key + ", " + aggregates() + " FROM " + from + " GROUP BY 1"
                        + pick("", " HAVING count(*) > 3");
            case 3 ->
                "SELECT " + key + " AS k, count(*) AS c FROM " + from + " GROUP BY 1 ORDER BY c" + direction() + ", k"
                        + direction() + page();
            default ->
                "SELECT l.*" + mapped + " FROM " + from + " ORDER BY "
                        + pick("l.ts", "l.ts", "l.note", "l.amount", "l.ds", "l.kind") + direction() + ", l.id"
                        + direction() + (joined ? ", m.usr, md, mds" : "") + page();
        };
    }

    /** A query that statistics can answer, at least for some files. */
    private String summary() {
        String table = pick("log", "log", "mapping");
        String column = table.equals("log") ? pick("ts", "id", "kind", "amount", "note", "device") : "kind";
        String calls =
                pick("count(*)", "min(%1$s), max(%1$s)", "count(*), max(%s), min(ds)", "count(DISTINCT ds), count(*)");
        String where = pick("", " WHERE ds " + pick("=", "<>", ">") + " " + literal("ds"), " WHERE ds LIKE '%1'");
        boolean grouped = random.nextBoolean();
        return "SELECT " + (grouped ? "ds, " : "") + calls.formatted(column) + " FROM " + table + where
                + (grouped ? " GROUP BY ds" : "");
    }

    private String join() {
        String mapping = pick("mapping", "(SELECT * FROM mapping WHERE " + user("") + ")") + " m";
        String kind = pick(" JOIN ", " JOIN ", " LEFT JOIN ", " RIGHT JOIN ", " FULL JOIN ");
        return (random.nextBoolean() ? "log l" + kind + mapping : mapping + kind + "log l") + " ON l.device = m.device"
                + pick("", " AND l.ds = m.ds", " AND l.kind = m.kind", " AND l.kind < m.kind", " AND " + user("m."));
    }

    private String subquery() {
        String not = pick("", "", "NOT ");
        return switch (random.nextInt(5)) {
            case 0 ->
                not + "EXISTS (SELECT 1 FROM mapping m WHERE m.device = l.device AND " + user("m.")
                        + pick("", " AND m.ds = l.ds", " AND m.kind > l.kind") + ")";
            case 1 ->
                "l.kind " + not + "IN (SELECT kind FROM mapping WHERE " + user("") + pick("", " AND ds = 'd1'") + ")";
            case 2 -> "l.kind = (SELECT min(kind) FROM mapping WHERE " + user("") + ")";
            case 3 -> "(l.kind = 1 OR l.device " + not + "IN (SELECT device FROM mapping WHERE " + user("") + "))";
            default ->
                "l.device " + not + "IN (SELECT device FROM mapping WHERE " + user("") + pick("", " AND kind > 4")
                        + ")";
        };
    }

    private String user(String qualifier) {
        return qualifier + "usr = 'user-" + random.nextInt(RandomLake.USERS + 1) + "'";
    }

    private String condition(int depth) {
        return switch (depth == 0 ? 9 : random.nextInt(7)) {
            case 0 -> "(" + condition(depth - 1) + " AND " + condition(depth - 1) + ")";
            case 1, 2 -> "(" + condition(depth - 1) + " OR " + condition(depth - 1) + ")";
            case 3 -> "NOT (" + condition(depth - 1) + ")";
            default -> comparison();
        };
    }

    private String comparison() {
        String column = pick("device", "device", "ts", "id", "kind", "amount", "note", "ds");
        String not = pick("", "", "NOT ");
        return "l." + column
                + switch (random.nextInt(8)) {
                    case 0 -> " IS " + not + "NULL";
                    case 1 ->
                        " " + not + "IN (" + literal(column) + ", " + literal(column) + ", "
                                + pick(literal(column), literal(column), "NULL") + ")";
                    case 2 -> " " + not + "BETWEEN " + literal(column) + " AND " + literal(column);
                    case 3 -> " IS " + not + "DISTINCT FROM " + literal(column);
                    default -> pick(" = ", " = ", " <> ", " < ", " <= ", " > ", " >= ") + literal(column);
                };
    }

    private String literal(String column) {
        return switch (column) {
            case "device" -> "'dev-" + random.nextInt(RandomLake.DEVICES + 5) + "'";
            case "ds" -> "'d" + random.nextInt(4) + "'";
            case "note" -> pick("''", "'首页'", "'note'", "'note " + random.nextInt(500) + "'");
            case "kind" -> pick("" + random.nextInt(8), "" + random.nextInt(8), "2.5", "3000000000");
            case "amount" -> (random.nextInt(250) - 50) + pick("", ".25", ".125");
            default -> "" + random.nextInt(RandomLake.EVENTS);
        };
    }

    private String aggregates() {
        return Stream.generate(() -> pick(
                        "count(*)",
                        "count(l.note)",
                        "count(DISTINCT l.device)",
                        "sum(l.kind)",
                        "sum(l.amount)",
                        "min(l.ts)",
                        "max(l.ts)",
                        "min(l.note)",
                        "max(l.device)",
                        "count(*) FILTER (WHERE l.kind > 3)"))
                .limit(1 + random.nextInt(3))
                .collect(Collectors.joining(", "));
    }

    private String direction() {
        return pick("", " DESC") + pick("", "", " NULLS FIRST");
    }

    private String page() {
        return " LIMIT " + pick("1", "20", "20", "300") + " OFFSET " + pick("0", "0", "3", "40");
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
