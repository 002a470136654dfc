package dev.tarn.internal.sql.parse;

import dev.tarn.internal.sql.text.Tokens;
import java.util.stream.IntStream;

/** Words DuckDB's {@code ASOF LEFT JOIN t ON c} as the template's {@code LEFT ASOF JOIN t MATCH_CONDITION TRUE ON c}. */
final class AsOfJoins {
    private AsOfJoins() {}

    static void reword(Draft draft, int opener) {
        Tokens tokens = draft.tokens();
        int join = -1;
        for (int i = opener + 1;
                i < draft.nesting().closer(opener);
                i = draft.nesting().next(i)) {
            if (tokens.is(i, "ASOF") && followsTable(draft, i)) {
                join = rewordKind(draft, i);
            } else if (join >= 0 && i > join && (tokens.is(i, "ON") || tokens.is(i, "USING") || tokens.is(i, "JOIN"))) {
                if (tokens.is(i, "ON")) {
                    draft.edits().prepend(i, "MATCH_CONDITION", "TRUE");
                }
                join = -1;
            }
        }
    }

    private static boolean followsTable(Draft draft, int index) {
        Tokens tokens = draft.tokens();
        return (draft.keywords().endsOperand(index - 1)
                        || tokens.is(index - 1, "TRUE")
                        || tokens.is(index - 1, "FALSE"))
                && !Refusals.isJoinWord(tokens.word(index - 1));
    }

    /** Returns the index of the word JOIN, or -1 if this is no join that we have. */
    private static int rewordKind(Draft draft, int asOf) {
        Tokens tokens = draft.tokens();
        boolean left = tokens.is(asOf + 1, "LEFT");
        int join = asOf + (left && tokens.is(asOf + 2, "OUTER") ? 3 : left || tokens.is(asOf + 1, "INNER") ? 2 : 1);
        if (!tokens.is(join, "JOIN")) {
            return -1;
        }
        IntStream.range(asOf, join).forEach(draft.edits()::drop);
        draft.edits().prepend(join, left ? new String[] {"LEFT", "ASOF"} : new String[] {"ASOF"});
        return join;
    }
}
