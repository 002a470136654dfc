package dev.tarn.oracle.random;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Writes random expressions over one scope, by filling in the grammar's templates. */
final class Expressions {
    private static final Pattern HOLE = Pattern.compile("\\{(.*?)}");
    private static final List<String> BOUNDS = List.of(
            "UNBOUNDED PRECEDING",
            "3 PRECEDING",
            "1 PRECEDING",
            "CURRENT ROW",
            "1 FOLLOWING",
            "2 FOLLOWING",
            "UNBOUNDED FOLLOWING");

    private final Queries queries;
    private final Scope scope;

    Expressions(Queries queries, Scope scope) {
        this.queries = queries;
        this.scope = scope;
    }

    static String direction(Dice dice) {
        return dice.pick("", " DESC", "", " DESC", " NULLS FIRST", " DESC NULLS FIRST", " ASC NULLS LAST");
    }

    Term any(Dice dice, int depth) {
        Kind kind = dice.pick(Kind.COMPARED);
        return new Term(of(dice, kind, depth), kind);
    }

    String of(Dice parent, Kind kind, int depth) {
        Dice dice = parent.fork();
        if (depth <= 0 || !dice.chance(kind == Kind.BOOLEAN ? 95 : 55)) {
            return dice.chance(15) ? kind.literal(dice) : column(dice, kind);
        }
        if (dice.chance(kind == Kind.BOOLEAN ? 20 : 8) && scope.nesting() > 0 && kind != Kind.LIST) {
            return queries.subquery(dice.fork(), kind, scope);
        }
        String heading = dice.chance(kind == Kind.BOOLEAN ? 5 : 25) && kind != Kind.LIST ? "any" : kind.toString();
        return fill(dice, dice.pick(Grammar.under(heading)), kind, depth - 1);
    }

    /** Returns a column of the kind, now and then an enclosing query's, or a literal if there is none. */
    String column(Dice dice, Kind kind) {
        List<Term> pool = dice.chance(25) && !scope.outer().isEmpty() ? scope.outer() : scope.terms();
        boolean exact = dice.chance(70) && pool.stream().anyMatch(term -> term.kind() == kind);
        List<Term> fitting = pool.stream()
                .filter(term -> exact ? term.kind() == kind : kind.admits(term.kind()))
                .toList();
        return fitting.isEmpty() ? kind.literal(dice) : dice.pick(fitting).sql();
    }

    /** Returns an expression from under a heading that names no kind, such as "risky". */
    String special(Dice dice, String heading) {
        return fill(dice, dice.pick(usable(Grammar.under(heading).stream())), Kind.DOUBLE, 1);
    }

    String aggregate(Dice dice, Kind kind) {
        String call = call(dice, "aggregate", kind);
        return narrowed(dice.chance(20) ? call + " FILTER (WHERE " + of(dice, Kind.BOOLEAN, 1) + ")" : call, kind);
    }

    String window(Dice dice, Kind kind) {
        return narrowed(call(dice, "window", kind), kind);
    }

    /** A sum has 38 digits. Where it meets a decimal with more places, DuckDB silently rounds that one. */
    private static String narrowed(String call, Kind kind) {
        return kind == Kind.DECIMAL && call.startsWith("sum") ? "CAST(" + call + " AS DECIMAL(20, 2))" : call;
    }

    private String call(Dice dice, String family, Kind kind) {
        Stream<String> general =
                kind == Kind.LIST && scope.unique() != null ? Stream.empty() : Grammar.under(family + " any").stream();
        return fill(
                dice, dice.pick(usable(Stream.concat(Grammar.under(family + " " + kind).stream(), general))), kind, 1);
    }

    /** Leaves out what needs a total order, unless there is one. */
    private List<String> usable(Stream<String> templates) {
        return templates
                .filter(template ->
                        scope.unique() != null || !template.contains("{unique}") && !template.contains("{order}"))
                .toList();
    }

    private String fill(Dice dice, String template, Kind asked, int depth) {
        Kind same = dice.pick(Kind.COMPARED);
        String once = template.contains("{once}") ? column(dice.fork(), asked) : "";
        return HOLE.matcher(template).replaceAll(hole -> {
            String word = hole.group(1);
            return Matcher.quoteReplacement(word.equals("once") ? once : hole(dice.fork(), word, asked, same, depth));
        });
    }

    private String hole(Dice dice, String word, Kind asked, Kind same, int depth) {
        if (word.contains("|")) {
            return dice.pick(word.split("\\|", -1));
        }
        if (word.startsWith("lambda")) {
            String result = word.substring(word.indexOf(' ') + 1);
            return lambda(dice, word.startsWith("lambda2") ? 2 : 1, kind(result, asked, same), depth);
        }
        return switch (word) {
            case "unique" -> scope.unique();
            case "type" -> asked.type();
            case "regex", "atom", "format" -> fill(dice, dice.pick(Grammar.under(word)), asked, depth);
            case "open" -> "{";
            case "close" -> "}";
            case "partition" -> partition(dice);
            case "peers" -> "ORDER BY " + sortKeys(dice);
            case "order" -> totalOrder(dice);
            case "rows" -> dice.chance(70) ? bounds(dice, "ROWS") : "";
            case "frame" -> partition(dice.fork()) + frame(dice);
            default -> {
                Kind kind = kind(word.replaceFirst("[#!]", ""), asked, same);
                yield word.startsWith("#")
                        ? kind.literal(dice)
                        : word.startsWith("!") ? column(dice, kind) : of(dice, kind, depth);
            }
        };
    }

    private static Kind kind(String name, Kind asked, Kind same) {
        return name.equals("this") ? asked : name.equals("same") ? same : Kind.valueOf(name.toUpperCase(Locale.ROOT));
    }

    /** The body sees only a few of the columns, so that it mostly reads its parameters. */
    private String lambda(Dice dice, int parameters, Kind result, int depth) {
        List<String> names =
                Stream.of("e", "f").limit(parameters).map(name -> name + depth).toList();
        List<Term> terms = new ArrayList<>();
        names.forEach(name -> terms.add(new Term(name, Kind.SMALL)));
        if (!scope.terms().isEmpty()) {
            terms.addAll(dice.several(4, own -> own.pick(scope.terms())));
        }
        Expressions body = new Expressions(queries, new Scope(terms, scope.outer(), null, scope.rows(), 0));
        return "lambda " + String.join(", ", names) + ": " + body.of(dice, result, depth);
    }

    private String partition(Dice dice) {
        return dice.chance(65) ? "PARTITION BY " + String.join(", ", dice.several(2, this::key)) + " " : "";
    }

    private String sortKeys(Dice dice) {
        return String.join(", ", dice.several(2, own -> key(own) + direction(own)));
    }

    private String key(Dice dice) {
        return dice.pick(scope.terms().stream()
                        .filter(term -> term.kind() != Kind.LIST)
                        .toList())
                .sql();
    }

    private String totalOrder(Dice dice) {
        return "ORDER BY " + (dice.chance(60) ? sortKeys(dice.fork()) + ", " : "") + scope.unique()
                + dice.pick("", " DESC");
    }

    /** A frame of ROWS needs a total order; one of RANGE or GROUPS treats tied rows alike, and so needs none. */
    private String frame(Dice dice) {
        return switch (dice.roll(7)) {
            case 0 -> "";
            case 1 -> "ORDER BY " + sortKeys(dice);
            case 2 ->
                "ORDER BY " + sortKeys(dice) + " RANGE BETWEEN CURRENT ROW AND "
                        + dice.pick("UNBOUNDED FOLLOWING", "CURRENT ROW");
            case 3 ->
                "ORDER BY 0 + " + column(dice, dice.pick(List.of(Kind.SMALL, Kind.MONEY))) + direction(dice)
                        + bounds(dice, "RANGE");
            case 4 -> "ORDER BY " + sortKeys(dice) + bounds(dice, "GROUPS");
            default -> scope.unique() == null ? "" : totalOrder(dice) + bounds(dice, "ROWS");
        };
    }

    private String bounds(Dice dice, String unit) {
        int start = dice.roll(BOUNDS.size() - 1);
        int end = Math.max(1, start + dice.roll(BOUNDS.size() - start));
        return " %s BETWEEN %s AND %s%s"
                .formatted(
                        unit,
                        bound(dice.fork(), start),
                        bound(dice.fork(), end),
                        dice.chance(30) ? " EXCLUDE " + dice.pick("CURRENT ROW", "GROUP", "TIES", "NO OTHERS") : "");
    }

    /** Now and then the offset differs from row to row. */
    private String bound(Dice dice, int index) {
        String bound = BOUNDS.get(index);
        return dice.chance(25) && Character.isDigit(bound.charAt(0))
                ? "(coalesce(abs(%s), 1) %% 4)%s".formatted(column(dice, Kind.SMALL), bound.substring(1))
                : bound;
    }
}
