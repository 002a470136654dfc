package dev.tarn.internal.sql.parse;

import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.text.Token;
import dev.tarn.internal.sql.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Finds the clauses of the queries at one level of a statement, and words DuckDB's additions to them so that the template takes them. */
final class Clauses {
    /** The statements that may hold a query outside any parentheses. */
    private static final Set<String> BEFORE_QUERY =
            Keywords.words("FROM WITH EXPLAIN DESCRIBE DESC CACHE INSERT CREATE");

    private static final Set<String> SET_OPERATIONS = Keywords.words("UNION INTERSECT EXCEPT");
    private static final Set<String> LISTS = Keywords.words("SELECT GROUP ORDER VALUES");
    private static final Set<String> WITH_VALUES = Keywords.words("SELECT WHERE HAVING QUALIFY");
    private static final String HEAD = "";
    private static final String SAMPLE = "SAMPLE";

    private final Draft draft;
    private final Tokens tokens;
    private final Keywords keywords;
    private final Nesting nesting;
    private final Edits edits;
    private final int opener;

    /** The first holds what stands before any keyword, and the last is an empty one at the end. */
    private final List<Start> starts = new ArrayList<>();

    private record Start(String word, int index) {}

    Clauses(Draft draft, int opener) {
        this.draft = draft;
        this.tokens = draft.tokens();
        this.keywords = draft.keywords();
        this.nesting = draft.nesting();
        this.edits = draft.edits();
        this.opener = opener;
    }

    void reword() {
        if (opener != Nesting.STATEMENT && !tokens.is(opener, '(')) {
            return;
        }
        starts.add(new Start(HEAD, opener));
        int end = opener + 1;
        for (; end < nesting.closer(opener) && !tokens.is(end, ';'); end = nesting.next(end)) {
            String word = clauseAt(end);
            if (word != null) {
                starts.add(new Start(word, end));
            }
        }
        starts.add(new Start(HEAD, end));
        for (int clause = 0; clause < starts.size() - 1; clause++) {
            reword(clause);
        }
    }

    private @Nullable String clauseAt(int index) {
        if (!tokens.is(index, Token.Kind.WORD) || tokens.is(index - 1, '.') || keywords.isAlias(index)) {
            return null;
        }
        String word = tokens.word(index);
        boolean starts = switch (word) {
            case "SELECT", "WHERE", "HAVING", "QUALIFY", "LIMIT", "FETCH", "UNION", "INTERSECT" -> true;
            case "GROUP", "ORDER" -> tokens.is(index + 1, "BY");
            case "FROM" ->
                !(tokens.is(index - 1, "DISTINCT") && (tokens.is(index - 2, "IS") || tokens.is(index - 2, "NOT")));
            case "EXCEPT" -> !tokens.is(index - 1, '*');
            case "WINDOW" -> keywords.at(index) != null;
            case "VALUES" -> keywords.at(index) != null && !TableClauses.startsBareValues(tokens, index);
            case "OFFSET" -> keywords.at(index) != null || startsComputedOffset(index);
            case "USING" -> tokens.is(index + 1, SAMPLE) && TableClauses.startsSize(tokens, index + 2);
            default -> false;
        };
        return !starts ? null : word.equals("USING") ? SAMPLE : word;
    }

    private boolean startsComputedOffset(int index) {
        String current = Util.last(starts).word();
        return (current.equals("LIMIT") || current.equals("ORDER"))
                && (keywords.endsOperand(index - 1)
                        || (current.equals("LIMIT") && isPercent(index - 1))
                        || Stream.of("ASC", "DESC", "ALL").anyMatch(word -> tokens.is(index - 1, word)))
                && startsValue(index + 1);
    }

    private boolean startsValue(int index) {
        return keywords.startsOperand(index) || tokens.is(index, '(');
    }

    private String word(int clause) {
        return starts.get(clause).word();
    }

    private int start(int clause) {
        return starts.get(clause).index();
    }

    private int end(int clause) {
        return start(clause + 1);
    }

    /** Returns the tokens of a clause after its first word. */
    private IntStream body(int clause) {
        return IntStream.iterate(start(clause) + 1, index -> index < end(clause), nesting::next);
    }

    private void reword(int clause) {
        String word = word(clause);
        // In SELECT a, limit FROM t, the comma ends nothing, and the error should say so.
        boolean misusedWord = tokens.is(end(clause) + 1, "FROM") || tokens.is(end(clause) + 1, ',');
        if (LISTS.contains(word) && tokens.is(end(clause) - 1, ',') && !misusedWord) {
            edits.drop(end(clause) - 1);
        }
        switch (word) {
            case "SELECT" -> selectList(clause);
            case "FROM" -> from(clause);
            case SAMPLE -> sample(clause);
            case "LIMIT", "OFFSET" -> rowCounts(clause);
            case "ORDER" -> positions(clause);
            case "UNION" -> unionByName(start(clause));
            default -> {}
        }
        // After a name, parentheses may hold the declarations of columns.
        boolean groups = tokens.is(opener, '(') && !keywords.isName(opener - 1) && !tokens.is(opener - 2, '.');
        if (WITH_VALUES.contains(word) || (clause == 0 && groups)) {
            body(clause).forEach(this::postfixNotNull);
        }
        if (precedesQuery(clause)) {
            queryHead(clause);
        }
    }

    private void postfixNotNull(int index) {
        if (tokens.is(index, "NOT") && tokens.is(index + 1, "NULL") && keywords.endsOperand(index - 1)) {
            edits.prepend(index, "IS");
        }
    }

    /** As a whole key of a query's ORDER BY, {@code #2} is {@code 2}. */
    private void positions(int clause) {
        if (clause == 1 && opener != Nesting.STATEMENT) {
            return;
        }
        body(clause)
                .filter(i -> tokens.is(i, '#')
                        && (i == start(clause) + 2 || tokens.is(i - 1, ','))
                        && tokens.is(i + 1, Token.Kind.NUMBER)
                        && (i + 2 == end(clause)
                                || tokens.is(i + 2, ',')
                                || Stream.of("ASC", "DESC", "NULLS").anyMatch(word -> tokens.is(i + 2, word))))
                .forEach(edits::drop);
    }

    private boolean precedesQuery(int clause) {
        return clause == 0 || SET_OPERATIONS.contains(word(clause));
    }

    /** Words what stands before a query's first clause: its WITH, or the start of a PIVOT. */
    private void queryHead(int clause) {
        boolean with = false;
        for (int i = start(clause) + 1; i < end(clause); i = nesting.next(i)) {
            with |= tokens.is(i, "WITH");
            if (with && tokens.is(i, "MATERIALIZED") && tokens.is(i + 1, '(')) {
                // A WITH query with a volatile value runs once in any case, and for any other the rows are the same.
                int as = tokens.is(i - 1, "NOT") ? i - 2 : i - 1;
                if (tokens.is(as, "AS")) {
                    IntStream.rangeClosed(as + 1, i).forEach(edits::drop);
                }
            } else if (TableClauses.startsPivotQuery(draft, i, end(clause))) {
                TableClauses.rewordPivotQuery(draft, i);
                return;
            }
        }
        if (clause == 0 && opener != Nesting.STATEMENT) {
            // It may be a join in parentheses.
            TableClauses.rewordSuffixes(draft, body(clause).toArray());
        }
    }

    private void selectList(int clause) {
        int first = start(clause) + 1;
        if (tokens.is(first, "DISTINCT") && tokens.is(first + 1, "ON") && tokens.is(first + 2, '(')) {
            edits.drop(first);
            edits.replace(first + 1, Operators.DISTINCT_ON);
            edits.append(nesting.closer(first + 2), ",");
            first = nesting.next(first + 2);
            if (tokens.is(first, '*') && Shorthands.changesStar(draft, first + 1)) {
                edits.prepend(first, "OWN_STAR");
            }
        } else if (tokens.is(first, "DISTINCT") || tokens.is(first, "ALL")) {
            first++;
        }
        for (int i = first; i < end(clause); i = nesting.next(i)) {
            if ((i == first || tokens.is(i - 1, ','))
                    && keywords.isName(i)
                    && tokens.is(i + 1, ':')
                    && !tokens.isPair(i + 1, ':', ':')) {
                edits.prepend(i, "OWN_ALIAS");
            }
        }
    }

    private void from(int clause) {
        int from = start(clause);
        boolean first = startsWithFrom(clause);
        if (first && word(clause + 1).equals("SELECT")) {
            edits.move(start(clause + 1), end(clause + 1) - 1, edits.predecessor(from));
        } else if (first) {
            edits.prepend(from, "SELECT", "*");
        }
        if (first || word(clause - 1).equals("SELECT") || (opener == Nesting.STATEMENT && tokens.is(0, "UPDATE"))) {
            TableClauses.rewordFunctions(draft, body(clause).toArray());
        }
        TableClauses.rewordSuffixes(draft, body(clause).toArray());
    }

    private boolean startsWithFrom(int clause) {
        if (clause > 1 || opener == Nesting.STATEMENT) {
            return precedesQuery(clause - 1) && (clause > 1 || BEFORE_QUERY.contains(tokens.word(0)));
        }
        return !tokens.is(opener - 1, "TRIM") && (start(clause) == opener + 1 || tokens.is(opener + 1, "WITH"));
    }

    /** The sample is of what FROM gives, wherever it is written, and is fed as one more table there. */
    private void sample(int clause) {
        int from = clause;
        while (!precedesQuery(from) && !word(from).equals("FROM")) {
            from--;
        }
        if (!precedesQuery(from)) {
            edits.replace(start(clause), ",", "TABLE", "(", Operators.OWN_TABLE, "(", "OWN_SAMPLE");
            edits.drop(start(clause) + 1);
            edits.move(start(clause), end(clause) - 1, end(from) - 1);
        }
    }

    /** The template takes only a number after LIMIT and OFFSET. If there is more, both are fed as the last keys of ORDER BY. */
    private void rowCounts(int first) {
        if (isRowCount(first - 1)) {
            return;
        }
        int last = isRowCount(first + 1) ? first + 1 : first;
        if ((isPlainCount(first) && isPlainCount(last))
                || !(startsValue(start(first) + 1) || tokens.is(start(first) + 1, "ALL"))) {
            return;
        }
        for (int clause = first; clause <= last; clause++) {
            int end = end(clause) - 1;
            if (word(clause).equals("LIMIT") && isPercent(end) && body(clause).noneMatch(i -> tokens.is(i, ','))) {
                edits.append(start(clause), Operators.PERCENT, "(");
                edits.replace(end, ")");
            }
            edits.replace(start(clause), word(clause).equals("LIMIT") ? Operators.LIMIT : Operators.OFFSET, "(");
            edits.prepend(
                    start(clause),
                    clause > first || word(clause - 1).equals("ORDER")
                            ? new String[] {","}
                            : new String[] {"ORDER", "BY"});
            if (tokens.is(end, "ALL")) {
                edits.replace(end, "NULL");
            } else if (end > start(clause) + 1 && isRowWord(end)) {
                edits.drop(end);
            }
            edits.append(end, ")");
        }
    }

    private boolean isRowCount(int clause) {
        return word(clause).equals("LIMIT") || word(clause).equals("OFFSET");
    }

    private boolean isPlainCount(int clause) {
        return body(clause)
                .allMatch(i -> tokens.is(i, Token.Kind.NUMBER)
                        || tokens.is(i, '?')
                        || tokens.is(i, ',')
                        || tokens.is(i, "ALL")
                        || isRowWord(i));
    }

    private boolean isPercent(int index) {
        return (tokens.is(index, '%') || tokens.is(index, "PERCENT")) && keywords.endsOperand(index - 1);
    }

    private boolean isRowWord(int index) {
        return tokens.is(index, "ROW") || tokens.is(index, "ROWS");
    }

    /** Feeds {@code a UNION BY NAME b} as {@code a UNION TABLE marker UNION b}. */
    private void unionByName(int union) {
        boolean all = tokens.is(union + 1, "ALL");
        int by = all || tokens.is(union + 1, "DISTINCT") ? union + 2 : union + 1;
        if (tokens.is(by, "BY") && tokens.is(by + 1, "NAME")) {
            edits.replace(by, "TABLE", Operators.BY_NAME);
            edits.replace(by + 1, "UNION", all ? "ALL" : "DISTINCT");
        }
    }
}
