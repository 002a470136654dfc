package dev.tarn.internal.sql.parse;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.text.Token;
import dev.tarn.internal.sql.text.Tokens;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Words what DuckDB adds to the tables of FROM. The template has no place there for a production of ours, but it takes one as the
 * argument of a table function. So a table with PIVOT, UNPIVOT or TABLESAMPLE is fed as {@code TABLE(marker(OWN_TABLE table …))}.
 */
final class TableClauses {
    private static final Set<String> SAMPLING_METHODS = Keywords.words("BERNOULLI RESERVOIR SYSTEM");
    private static final Set<String> BEFORE_PIVOT_QUERY =
            Keywords.words("AS UNION INTERSECT EXCEPT ALL DISTINCT NAME EXPLAIN ANALYZE DESCRIBE CACHE");
    private static final Pattern EXTENSION =
            Pattern.compile("(?i)\\.(parquet|csv|tsv|json|jsonl|ndjson)(\\.(gz|zst))?$");

    private TableClauses() {}

    /** @param from the indexes of the tokens after FROM */
    static void rewordSuffixes(Draft draft, int[] from) {
        int table = -1;
        boolean wrapped = false;
        for (int index : from) {
            if (table < 0 || startsTable(draft.tokens(), index)) {
                table = index;
                wrapped = false;
            } else if (startsSuffix(draft, index)) {
                draft.edits().replace(index, "OWN_" + draft.tokens().word(index));
                if (!wrapped) {
                    draft.edits().prepend(table, "TABLE", "(", Operators.OWN_TABLE, "(", "OWN_TABLE");
                }
                wrapped = true;
            }
        }
    }

    /**
     * A path in place of a table is read by the function that its extension suggests. And only inside TABLE(…) does the template
     * take every expression as a function's argument.
     */
    static void rewordFunctions(Draft draft, int[] from) {
        Tokens tokens = draft.tokens();
        for (int index : from) {
            if (index > from[0] && !startsTable(tokens, index)) {
                continue;
            }
            if (startsBareValues(tokens, index)) {
                int last = draft.nesting().closer(index + 1);
                while (tokens.is(last + 1, ',') && tokens.is(last + 2, '(')) {
                    last = draft.nesting().closer(last + 2);
                }
                draft.edits().prepend(index, "(");
                draft.edits().append(last, ")");
            } else if (startsAliasedJoin(draft, index, from[from.length - 1])) {
                draft.edits().append(index, "SELECT", "*", "FROM");
            } else if (tokens.is(index, Token.Kind.STRING)) {
                draft.edits().prepend(index, reader(tokens.get(index)), "(");
                draft.edits().append(index, ")");
            } else if (tokens.is(index, Token.Kind.WORD)
                    && tokens.is(index + 1, '(')
                    && draft.keywords().at(index) == null) {
                draft.edits().prepend(index, "TABLE", "(");
                draft.edits().append(draft.nesting().closer(index + 1), ")");
            }
        }
    }

    /** Returns whether {@code (a JOIN b) name} begins at an index, which the template takes only as a subquery. */
    private static boolean startsAliasedJoin(Draft draft, int index, int last) {
        Tokens tokens = draft.tokens();
        if (!tokens.is(index, '(') || draft.nesting().closer(index) >= last) {
            return false;
        }
        int after = draft.nesting().closer(index) + 1;
        boolean aliased = tokens.is(after, "AS")
                || (draft.keywords().isName(after)
                        && !Refusals.isJoinWord(tokens.word(after))
                        && !startsSuffix(draft, after));
        return aliased
                && draft.nesting().inside(index).anyMatch(i -> tokens.is(i, "JOIN"))
                && draft.nesting().inside(index).noneMatch(i -> tokens.is(i, "FROM"));
    }

    /** Returns whether VALUES stands for a table without parentheses around it. */
    static boolean startsBareValues(Tokens tokens, int index) {
        return tokens.is(index, "VALUES")
                && tokens.is(index + 1, '(')
                && (tokens.is(index - 1, "FROM") || startsTable(tokens, index));
    }

    private static String reader(Token path) {
        Matcher extension = EXTENSION.matcher(path.unquoted());
        if (!extension.find()) {
            throw new SqlError(
                    ErrorKind.SYNTAX,
                    path.start(),
                    "A table is expected here. Its name takes no single quotes, and a file whose extension does not tell its format needs read_parquet, read_csv or read_json.");
        }
        return switch (extension.group(1).toLowerCase(Locale.ROOT)) {
            case "parquet" -> "read_parquet";
            case "csv", "tsv" -> "read_csv";
            default -> "read_json";
        };
    }

    private static boolean startsTable(Tokens tokens, int index) {
        return tokens.is(index - 1, ',') || tokens.is(index - 1, "JOIN");
    }

    /** In {@code t pivot (a, b)} the word is an alias. */
    private static boolean startsSuffix(Draft draft, int index) {
        Tokens tokens = draft.tokens();
        if (tokens.is(index, "TABLESAMPLE")) {
            return draft.keywords().endsOperand(index - 1)
                    && (startsSize(tokens, index + 1) || tokens.is(index + 1, '('));
        }
        if (!(tokens.is(index, "PIVOT") || tokens.is(index, "UNPIVOT"))
                || !draft.keywords().endsOperand(index - 1)) {
            return false;
        }
        int list = tokens.is(index + 2, "NULLS") ? index + 3 : index + 1;
        return tokens.is(list, '(') && draft.nesting().inside(list).anyMatch(i -> tokens.is(i, "IN"));
    }

    static boolean startsSize(Tokens tokens, int index) {
        return tokens.is(index, Token.Kind.NUMBER)
                || tokens.is(index, '?')
                || (SAMPLING_METHODS.contains(tokens.word(index)) && tokens.is(index + 1, '('));
    }

    /** Returns whether {@code PIVOT table ON …} or its like with UNPIVOT begins at an index, and runs at most to an end. */
    static boolean startsPivotQuery(Draft draft, int index, int end) {
        Tokens tokens = draft.tokens();
        if (!tokens.is(index, "PIVOT") && !tokens.is(index, "UNPIVOT")) {
            return false;
        }
        boolean inPlace = tokens.is(index - 1, '(')
                || tokens.is(index - 1, ')')
                || BEFORE_PIVOT_QUERY.contains(tokens.word(index - 1))
                || (tokens.is(0, "INSERT") && draft.keywords().isName(index - 1) && !tokens.is(index - 1, "OVERWRITE"));
        int on = index + 1;
        while (on < end && !tokens.is(on, "ON") && !tokens.is(on, "JOIN")) {
            on = draft.nesting().next(on);
        }
        // After MERGE INTO t USING (…), the word is an alias.
        return index == 0
                || (inPlace
                        && on > index + 1
                        && on < end
                        && tokens.is(on, "ON")
                        && (!tokens.is(0, "MERGE") || tokens.is(index - 1, '(')));
    }

    static void rewordPivotQuery(Draft draft, int index) {
        draft.edits()
                .replace(
                        index,
                        "SELECT",
                        "*",
                        "FROM",
                        "TABLE",
                        "(",
                        Operators.OWN_TABLE,
                        "(",
                        "OWN_" + draft.tokens().word(index));
        rewordFunctions(draft, new int[] {index + 1});
    }
}
